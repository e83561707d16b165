//! The jury's list of accounts, and the slips to hand out.

use axum::extract::Query;
use axum::http::{HeaderMap, header};
use axum::response::{Redirect, Response};
use maud::html;
use serde::Deserialize;

use super::frame::Frame;
use super::parts::{form, hidden};
use crate::contest::html::widgets::{Line, name};
use crate::server::http::{Jury, Posted, Shared, blocking};
use crate::server::limits::NAME_CHARS;
use crate::server::refusal::{Refusal, Result};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    name: String,
    /// A contestant's number.
    account: String,
}

pub async fn list(app: Shared, Jury(user): Jury, frame: Frame) -> Response {
    let state = app.state();
    let add = html! {
        div .row {
            label { "A latecomer's name" input name="name" required maxlength=(NAME_CHARS) autocomplete="off"; }
            button .primary { "Add" }
        }
    };
    let main = html! {
        div .heading { h1 { "Accounts" } a href="/jury/slips" { "Login slips to print" } }
        section .card { (form(&user, "/jury/accounts", add)) }
        section .card {
            table .accounts {
                thead { tr { th scope="col" { "Contestant" } th scope="col" { "Username" } th scope="col" { "Password" } } }
                tbody {
                    @for (number, (contestant, account)) in (1..).zip(state.names.iter().zip(&state.accounts[1..])) {
                        tr {
                            th scope="row" { (name(contestant)) }
                            td { a href={ "/jury/slips?account=" (number) } { (account.username) } }
                            td {
                                (form(&user, "/jury/password", html! {
                                    (hidden("account", number))
                                    button aria-label={ "Reset the password of " (Line(contestant)) }
                                        data-confirm={ "Give " (Line(contestant)) " a new password, and log them out?" } { "Reset" }
                                }))
                            }
                        }
                    }
                }
            }
        }
    };
    frame.page(&state, &user, "Accounts", main)
}

pub async fn add(app: Shared, _: Jury, Posted(fields): Posted<Fields>) -> Result<Redirect> {
    Ok(to_slip(blocking(&app, move |app| app.add_contestant(&fields.name)).await?))
}

pub async fn reset(app: Shared, _: Jury, Posted(fields): Posted<Fields>) -> Result<Redirect> {
    let account =
        fields.account.parse().ok().filter(|&account| account > 0).ok_or_else(Refusal::not_found)?;
    blocking(&app, move |app| app.reset_password(account)).await?;
    Ok(to_slip(account))
}

fn to_slip(account: usize) -> Redirect {
    Redirect::to(&format!("/jury/slips?account={account}"))
}

/// The address on a slip is the one by which the jury reached the server.
pub async fn slips(
    app: Shared,
    Jury(user): Jury,
    frame: Frame,
    headers: HeaderMap,
    Query(only): Query<Fields>,
) -> Result<Response> {
    let slips = blocking(&app, |app| Ok(app.slips())).await?;
    let text = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let host = text(header::HOST.as_str()).unwrap_or_default();
    let scheme = if text("x-forwarded-proto") == Some("https") { "https" } else { "http" };
    let is_local = ["localhost", "127.", "0.0.0.0", "[::"].iter().any(|start| host.starts_with(start));
    let is_wanted =
        |account: usize| account > 0 && (only.account.is_empty() || only.account.parse() == Ok(account));
    let state = app.state();
    let main = html! {
        div .heading.unprinted { h1 { "Login slips" } button .primary data-print hidden { "Print" } }
        @if is_local {
            p .callout.part.unprinted {
                "This address works only on this machine. Open the page by the address that contestants will use, and the slips show that."
            }
        }
        div .slips {
            @for (_, slip) in slips.iter().enumerate().filter(|&(account, _)| is_wanted(account)) {
                section .card {
                    div { small { (Line(state.rules.title())) } h2 { (name(&slip.name)) } }
                    dl {
                        dt { "Address" } dd { (scheme) "://" (host) }
                        dt { "Username" } dd { code { (slip.username) } }
                        dt { "Password" }
                        dd { @if slip.password.is_empty() { "not in accounts.csv; reset it" } @else { code { (slip.password) } } }
                    }
                }
            }
        }
    };
    Ok(frame.page(&state, &user, "Login slips", main))
}
