//! The style sheet and the script, which are in the binary.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use crate::contest::html;
use crate::server::refusal::{Refusal, Result};
use crate::statement;

const SCRIPT: &str = include_str!("live.js");

static STYLE: LazyLock<String> = LazyLock::new(|| {
    format!("{}\n.statement {{\n{}}}\n{}", html::style(), statement::STYLE, include_str!("serve.css"))
});

/// It is in their addresses, so that a browser may keep them.
pub static VERSION: LazyLock<String> =
    LazyLock::new(|| blake3::hash([&STYLE, SCRIPT].concat().as_bytes()).to_hex()[..8].to_owned());

pub async fn file(Path(name): Path<String>) -> Result<Response> {
    let (kind, text) = match &*name {
        "style.css" => ("text/css; charset=utf-8", &**STYLE),
        "live.js" => ("text/javascript; charset=utf-8", SCRIPT),
        _ => return Err(Refusal::not_found()),
    };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=86400")], text).into_response())
}
