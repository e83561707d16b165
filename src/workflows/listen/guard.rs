//! Refuses what a web page could have sent. Any page can make a browser post to the loopback address.

use axum::http::header::{CONTENT_TYPE, HOST, HeaderName, ORIGIN};
use axum::http::{HeaderMap, Method};

use super::Refusal;

/// The extension posts from its background script, so the origin is its own. Firefox gives each installation
/// another id, so only the scheme can be checked.
const EXTENSION_SCHEMES: [&str; 2] = ["chrome-extension://", "moz-extension://"];
const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub fn admit(method: &Method, headers: &HeaderMap) -> Result<(), Refusal> {
    // Repeated headers are joined, which no allowed value survives.
    let value = |name: HeaderName| {
        let values = headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
        Vec::from_iter(values).join(", ")
    };
    // A page whose own name was pointed at 127.0.0.1 still sends that name.
    let host = value(HOST);
    if !is_loopback(&host) {
        return Err(Refusal::Host(host));
    }
    let origin = value(ORIGIN);
    if headers.contains_key(ORIGIN) && !is_extension(&origin) {
        return Err(Refusal::Origin(origin));
    }
    if method != Method::POST {
        return Err(Refusal::Method);
    }
    // A page may send this type only if the server agrees beforehand, and this one never does.
    let content_type = value(CONTENT_TYPE);
    let essence = content_type.split(';').next().unwrap_or_default().trim();
    if !essence.eq_ignore_ascii_case("application/json") || content_type.contains(',') {
        return Err(Refusal::ContentType(content_type));
    }
    Ok(())
}

/// The port may be any, since it may have been forwarded.
fn is_loopback(host: &str) -> bool {
    let without_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = without_port.map_or(host, |(name, _)| name);
    LOOPBACK_NAMES.iter().any(|own| own.eq_ignore_ascii_case(name))
}

fn is_extension(origin: &str) -> bool {
    let id = EXTENSION_SCHEMES.iter().find_map(|scheme| origin.strip_prefix(scheme));
    id.is_some_and(|id| id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
}
