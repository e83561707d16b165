//! Logging in and out.

use axum::Form;
use axum::extract::Query;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Frame;
use super::parts::hidden;
use crate::server::http::{Member, Posted, Shared, User, blocking, set_cookie};
use crate::server::refusal::Result;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    username: String,
    password: String,
    /// Where to go afterwards.
    next: String,
}

#[derive(Deserialize)]
pub struct Nothing {}

pub async fn form(app: Shared, user: User, frame: Frame, Query(query): Query<Fields>) -> Response {
    frame.page(&app.state(), &user, "Log in", view(&Fields { next: query.next, ..Fields::default() }, None))
}

/// There is no session yet, and so no token. Posts from other sites are refused for every route.
pub async fn log_in(
    app: Shared,
    user: User,
    frame: Frame,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> Result<Response> {
    let account = match app.authenticate(user.address, &fields.username, &fields.password).await {
        Ok(account) => account,
        Err(refusal) => {
            let page = frame.page(&app.state(), &user, "Log in", view(&fields, Some(&refusal.message)));
            return Ok((refusal.status, page).into_response());
        }
    };
    let cookie = blocking(&app, move |app| app.log_in(account)).await?;
    let next = if is_own_path(&fields.next) { &fields.next } else { "/" };
    Ok((set_cookie(&cookie, &headers), Redirect::to(next)).into_response())
}

pub async fn log_out(
    app: Shared,
    Member(user): Member,
    headers: HeaderMap,
    _: Posted<Nothing>,
) -> Result<Response> {
    blocking(&app, move |app| user.cookie.map_or(Ok(()), |cookie| app.log_out(&cookie))).await?;
    Ok((set_cookie("", &headers), Redirect::to("/login")).into_response())
}

/// A browser takes `//host` and `/\host` for another site.
fn is_own_path(path: &str) -> bool {
    path.starts_with('/')
        && !path.starts_with("//")
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}

fn view(fields: &Fields, refusal: Option<&str>) -> Markup {
    html! {
        form .card.login method="post" action="/login" {
            h1 { "Log in" }
            @if let Some(refusal) = refusal { p .callout.bad role="alert" { (refusal) } }
            label {
                "Username"
                input name="username" value=(fields.username) required autofocus autocomplete="username"
                    autocapitalize="none" spellcheck="false";
            }
            label { "Password" input type="password" name="password" required autocomplete="current-password"; }
            (hidden("next", &fields.next))
            button .primary { "Log in" }
        }
    }
}
