//! Refuses posts from other sites, and adds the headers that keep a browser from running or loading anything else.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::server::refusal::Refusal;

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; \
                      form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Marks the answer of a page with a statement, whose formulas and tables have `style` attributes.
#[derive(Clone, Copy)]
pub struct HasStyleAttributes;

pub async fn refuse_other_sites(request: Request, next: Next) -> Response {
    if !request.method().is_safe() && is_from_another_site(request.headers()) {
        return Refusal::forbidden("A page of another site cannot post here.").into_response();
    }
    next.run(request).await
}

/// Browsers send `Sec-Fetch-Site` only over HTTPS and to loopback, and `Origin` with every post. Other clients send neither.
fn is_from_another_site(headers: &HeaderMap) -> bool {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    match (text("sec-fetch-site"), text("origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin.split_once("://").is_none_or(|(_, host)| Some(host) != text("host")),
        (None, None) => false,
    }
}

pub async fn add_headers(mut response: Response) -> Response {
    let policy = match response.extensions().get::<HasStyleAttributes>() {
        Some(_) => HeaderValue::try_from(format!("{POLICY}; style-src-attr 'unsafe-inline'")).ok(),
        None => None,
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, policy.unwrap_or(HeaderValue::from_static(POLICY)));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // With `no-referrer`, a browser would send `Origin: null` with our own forms.
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
