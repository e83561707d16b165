//! The HTTP server, on the calling thread.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::{Method, StatusCode};

use super::posted::Posted;
use super::{Error, Refusal, Saved, folder, guard};
use crate::base::units::MIB;
use crate::sandbox;

pub const MAX_BODY_BYTES: usize = 32 * MIB as usize;
const INTERRUPT_POLL: Duration = Duration::from_millis(100);

pub fn run(
    socket: std::net::TcpListener,
    out: PathBuf,
    tell: fn(Result<&Saved, &Refusal>),
) -> io::Result<()> {
    let answer = move |request: Request| async move {
        // Someone who opens the address in a browser reads the refusal there.
        let is_visit = request.method() == Method::GET;
        let taken = take(request, &out).await;
        if !is_visit {
            tell(taken.as_ref());
        }
        match taken {
            Ok(_) => (StatusCode::OK, String::new()),
            Err(refusal) => (status(&refusal), format!("judge listen refused the request: {refusal}\n")),
        }
    };
    let router = Router::new().fallback(answer).layer(DefaultBodyLimit::max(MAX_BODY_BYTES));
    socket.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(socket)?, router).into_future());
        while !sandbox::is_interrupted() {
            tokio::time::sleep(INTERRUPT_POLL).await;
        }
        Ok(())
    })
}

/// Nothing is awaited once the body is read, so neither a client that leaves nor Ctrl-C cuts the writing short.
async fn take(request: Request, out: &Path) -> Result<Saved, Refusal> {
    guard::admit(request.method(), request.headers())?;
    let body = Bytes::from_request(request, &()).await.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::TooLarge,
        _ => Refusal::Malformed(rejection.body_text()),
    })?;
    let posted = Posted::parse(&body).map_err(|cause| Refusal::Malformed(cause.to_string()))?;
    folder::save(posted, out)
        .map_err(|cause| Refusal::NotWritten(Error::Folder { folder: out.to_owned(), cause }))
}

fn status(refusal: &Refusal) -> StatusCode {
    match refusal {
        Refusal::Origin(_) | Refusal::Host(_) => StatusCode::FORBIDDEN,
        Refusal::Method => StatusCode::METHOD_NOT_ALLOWED,
        Refusal::ContentType(_) => StatusCode::UNSUPPORTED_MEDIA_TYPE,
        Refusal::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Refusal::Malformed(_) => StatusCode::BAD_REQUEST,
        Refusal::NotWritten(_) => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
