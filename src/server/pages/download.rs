//! Answers that are files.

use std::io::{self, Read};
use std::path::Path;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::base::text;

const PART_BYTES: u64 = 64 << 10;

/// A file to save. A browser never shows it, so nothing in it can run as one of our pages.
pub fn attachment(name: &str, content: impl IntoResponse) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("zip") => "application/zip",
        Some("pdf") => "application/pdf",
        _ => "application/octet-stream",
    };
    let disposition = format!("attachment; filename*=UTF-8''{}", utf8_percent_encode(name, NON_ALPHANUMERIC));
    ([(header::CONTENT_TYPE, kind.to_owned()), (header::CONTENT_DISPOSITION, disposition)], content)
        .into_response()
}

/// It is read a part at a time, since everyone may fetch a large input at once.
pub fn streamed(name: &str, path: &Path) -> io::Result<Response> {
    let (file, length) = text::open_sized(path)?;
    let parts = futures_util::stream::try_unfold(file.take(length), async |mut rest| {
        let read = move || {
            let mut part = Vec::new();
            rest.by_ref().take(PART_BYTES).read_to_end(&mut part)?;
            io::Result::Ok((!part.is_empty()).then_some((part, rest)))
        };
        tokio::task::spawn_blocking(read).await?
    });
    Ok(attachment(name, ([(header::CONTENT_LENGTH, length)], Body::from_stream(parts))))
}
