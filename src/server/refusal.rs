//! Why a request is not carried out, in words for whoever made it.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    /// Also for what exists but may not be seen.
    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "There is no such page, or it is not yours to see.")
    }

    pub fn not_logged_in() -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "This needs a username and a password.")
    }

    /// The cause may name the server's files, so it goes to the jury alone.
    pub fn unsaved() -> Self {
        let message = "Nothing was saved: the server's disk is full, or cannot be written. Tell the jury, and try again.";
        Self::new(StatusCode::INSUFFICIENT_STORAGE, message)
    }

    pub fn internal() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "The server failed. Try again, and tell the jury if it fails again.",
        )
    }
}

/// Plain text, which `http::errors` turns into a page or into JSON.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, self.message).into_response()
    }
}
