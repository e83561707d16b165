//! Gives every refusal its form: JSON for the API, and otherwise a page.

use axum::Json;
use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use crate::server::pages;

const MAX_MESSAGE_BYTES: usize = 64 << 10;

pub async fn explain(request: Request, next: Next) -> Response {
    let path = request.uri().path().to_owned();
    let is_link = request.method() == Method::GET && !request.headers().contains_key(header::AUTHORIZATION);
    let response = next.run(request).await;
    let (status, kind) = (response.status(), response.headers().get(header::CONTENT_TYPE));
    if status.as_u16() < 400 || kind.is_some_and(|kind| !kind.as_bytes().starts_with(b"text/plain")) {
        return response;
    }
    let allowed = response.headers().get(header::ALLOW).cloned();
    let text = axum::body::to_bytes(response.into_body(), MAX_MESSAGE_BYTES).await.unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let message = if text.is_empty() { status.canonical_reason().unwrap_or_default() } else { &text };

    let is_api = path == "/api" || path.starts_with("/api/");
    let mut response = match status {
        _ if is_api => (status, Json(json!({"code": status.as_u16(), "message": message}))).into_response(),
        StatusCode::UNAUTHORIZED if is_link => {
            Redirect::to(&format!("/login?next={}", utf8_percent_encode(&path, NON_ALPHANUMERIC)))
                .into_response()
        }
        _ => (status, pages::refusal(status, message)).into_response(),
    };
    if is_api && status == StatusCode::UNAUTHORIZED {
        response
            .headers_mut()
            .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Basic realm=\"domare\""));
    }
    response.headers_mut().extend(allowed.map(|methods| (header::ALLOW, methods)));
    response
}
