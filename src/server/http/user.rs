//! Who a request is from. A handler says whom it serves by the type that it takes.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Form;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, header};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::connections::Peer;
use crate::server::app::App;
use crate::server::logins::session_of;
use crate::server::refusal::{Refusal, Result};
use crate::server::state::Viewer;

const COOKIE: &str = "domare";

/// Anyone, logged in or not.
#[derive(Clone)]
pub struct User {
    pub viewer: Viewer,
    pub address: IpAddr,
    /// Set if it is known by its session, and not by a password in the request.
    pub cookie: Option<String>,
}

/// A contestant or the jury.
pub struct Member(pub User);
/// With the contestant's index.
pub struct Contestant(pub usize, pub User);
pub struct Jury(pub User);

/// A form from one of our own pages.
pub struct Posted<T>(pub T);

impl User {
    /// What a form must carry. Another site can make a browser send the cookie, but cannot know this.
    pub fn form_token(&self) -> Option<blake3::Hash> {
        Some(blake3::derive_key("domare form token", self.cookie.as_ref()?.as_bytes()).into())
    }

    pub fn check_form_token(&self, token: &str) -> Result<()> {
        if self.form_token().is_none_or(|own| blake3::Hash::from_hex(token).is_ok_and(|given| given == own)) {
            return Ok(());
        }
        Err(Refusal::forbidden(
            "The form is from an earlier login or from another site. Reload the page, and try again.",
        ))
    }
}

/// The header that starts a session, or with an empty value ends it.
pub fn set_cookie(value: &str, request: &HeaderMap) -> [(HeaderName, String); 1] {
    let is_https = request.get("x-forwarded-proto").is_some_and(|protocol| protocol == "https");
    let (secure, expiry) =
        (if is_https { "; Secure" } else { "" }, if value.is_empty() { "; Max-Age=0" } else { "" });
    [(header::SET_COOKIE, format!("{COOKIE}={value}; Path=/; HttpOnly; SameSite=Lax{secure}{expiry}"))]
}

fn basic_credentials(value: &[u8]) -> Option<(String, String)> {
    let (scheme, encoded) = str::from_utf8(value).ok()?.split_once(' ')?;
    let decoded =
        BASE64_STANDARD.decode(encoded.trim()).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
    let (username, password) = str::from_utf8(&decoded).ok()?.split_once(':')?;
    Some((username.to_owned(), password.to_owned()))
}

fn cookie(headers: &HeaderMap) -> Option<String> {
    let lines =
        headers.get_all(header::COOKIE).into_iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let own = |pair: &str| Some(pair.trim().strip_prefix(COOKIE)?.strip_prefix('=')?.to_owned());
    lines.filter_map(|line| line.split(';').find_map(own)).next()
}

/// A reverse proxy on this machine adds the client's address last.
fn address(parts: &Parts) -> Result<IpAddr> {
    let Peer(peer) = *parts.extensions.get().ok_or_else(Refusal::internal)?;
    let forwarded =
        parts.headers.get_all("x-forwarded-for").into_iter().next_back().filter(|_| peer.is_loopback());
    let client = forwarded.and_then(|line| line.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    Ok(client.unwrap_or(peer))
}

impl FromRequestParts<Arc<App>> for User {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let address = address(parts)?;
        if let Some(value) = parts.headers.get(header::AUTHORIZATION) {
            let (username, password) =
                basic_credentials(value.as_bytes()).ok_or_else(Refusal::not_logged_in)?;
            let account = app.authenticate(address, &username, &password).await?;
            return Ok(Self { viewer: Viewer::of_account(account), address, cookie: None });
        }
        let cookie = cookie(&parts.headers);
        let account =
            cookie.as_ref().and_then(|cookie| app.state().sessions.get(&session_of(cookie)).copied());
        Ok(Self {
            viewer: account.map_or(Viewer::Public, Viewer::of_account),
            address,
            cookie: account.and(cookie),
        })
    }
}

impl FromRequestParts<Arc<App>> for Member {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let user = User::from_request_parts(parts, app).await?;
        if user.viewer == Viewer::Public { Err(Refusal::not_logged_in()) } else { Ok(Self(user)) }
    }
}

impl FromRequestParts<Arc<App>> for Contestant {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        match Member::from_request_parts(parts, app).await? {
            Member(user @ User { viewer: Viewer::Contestant(index), .. }) => Ok(Self(index, user)),
            _ => Err(Refusal::forbidden("Only a contestant can do this.")),
        }
    }
}

impl FromRequestParts<Arc<App>> for Jury {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        match Member::from_request_parts(parts, app).await? {
            Member(user @ User { viewer: Viewer::Jury, .. }) => Ok(Self(user)),
            _ => Err(Refusal::forbidden("This is for the jury only.")),
        }
    }
}

impl<T: DeserializeOwned> FromRequest<Arc<App>> for Posted<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Signed<T> {
            #[serde(default)]
            token: String,
            #[serde(flatten)]
            fields: T,
        }
        let (mut parts, body) = request.into_parts();
        let user = User::from_request_parts(&mut parts, app).await?;
        let form = Form::<Signed<T>>::from_request(Request::from_parts(parts, body), app).await;
        let Form(Signed { token, fields }) =
            form.map_err(|cause| Refusal::new(cause.status(), cause.body_text()))?;
        user.check_form_token(&token)?;
        Ok(Self(fields))
    }
}
