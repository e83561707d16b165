//! The pages. Each is rendered here, and works with no script. `live.js` keeps the parts marked `data-live` current.

pub mod accounts;
pub mod assets;
mod frame;
pub mod jury;
pub mod login;
mod parts;
pub mod problems;
pub mod questions;
pub mod scoreboard;
pub mod submissions;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub use self::frame::refusal;

/// A file to save. A browser never shows it, so nothing in it can run as one of our pages.
pub fn attachment(name: &str, content: Vec<u8>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("zip") => "application/zip",
        Some("pdf") => "application/pdf",
        _ => "application/octet-stream",
    };
    let disposition = format!("attachment; filename*=UTF-8''{}", utf8_percent_encode(name, NON_ALPHANUMERIC));
    ([(header::CONTENT_TYPE, kind.to_owned()), (header::CONTENT_DISPOSITION, disposition)], content)
        .into_response()
}
