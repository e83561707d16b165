//! Starting a rejudging, and what it changed.

use axum::extract::Path;
use axum::response::{Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use crate::base::units::show_count;
use crate::contest::html::widgets::name;
use crate::server::api::index_of;
use crate::server::http::{Jury, Posted, Shared, blocking};
use crate::server::judging::Scope;
use crate::server::pages::frame::Frame;
use crate::server::pages::parts;
use crate::server::record::{Change, Rejudging};
use crate::server::refusal::{Refusal, Result};
use crate::server::state::State;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    /// With neither of these numbers, the judge errors are rejudged.
    submission: String,
    problem: String,
    fresh: Option<String>,
}

pub async fn rejudge(app: Shared, _: Jury, Posted(fields): Posted<Fields>) -> Result<Redirect> {
    let scope = match (&*fields.submission, &*fields.problem) {
        ("", "") => Some(Scope::JudgeErrors),
        ("", number) => index_of(number).map(Scope::Problem),
        (number, _) => index_of(number).map(Scope::Submission),
    };
    let scope = scope.ok_or_else(Refusal::not_found)?;
    let index = blocking(&app, move |app| app.rejudge(scope, fields.fresh.is_some())).await?;
    Ok(Redirect::to(&format!("/jury/rejudgings/{}", index + 1)))
}

fn has_changed(change: &&Change) -> bool {
    change.after.is_some() && change.after != change.before
}

fn outcome(Rejudging { changes, .. }: &Rejudging) -> String {
    let (changed, left) =
        (changes.iter().filter(has_changed).count(), changes.iter().filter(|it| it.after.is_none()).count());
    let rest = if left > 0 { format!(", and {left} left to judge") } else { String::new() };
    format!("{changed} of {} changed{rest}.", show_count(changes.len(), "result"))
}

pub async fn rejudging(
    app: Shared,
    Jury(user): Jury,
    frame: Frame,
    Path(number): Path<String>,
) -> Result<Response> {
    let state = app.state();
    let rejudging =
        index_of(&number).and_then(|index| state.rejudgings.get(index)).ok_or_else(Refusal::not_found)?;
    let changed = Vec::from_iter(rejudging.changes.iter().filter(has_changed));
    let main = html! {
        h1 { "Rejudging of " (name(&rejudging.title)) }
        section #changes .card data-live {
            p role="status" { (outcome(rejudging)) }
            @if !changed.is_empty() {
                table .submissions {
                    thead { tr { @for heading in ["No.", "Contestant", "Before", "After"] { th scope="col" { (heading) } } } }
                    tbody {
                        @for Change { submission, before, after } in changed {
                            @let attempt = &state.attempts[*submission];
                            tr {
                                th scope="row" { (parts::submission_link(*submission)) }
                                td { (name(&state.names[attempt.contestant])) }
                                @for cell in [before, after] { td { (parts::result(&state, attempt.problem, *cell)) } }
                            }
                        }
                    }
                }
            }
        }
    };
    Ok(frame.page(&state, &user, "Rejudging", main))
}

/// The rejudgings so far, the latest first.
pub fn list(state: &State) -> Markup {
    html! {
        ul #rejudgings data-live {
            @for (index, rejudging) in state.rejudgings.iter().enumerate().rev() {
                li {
                    a href={ "/jury/rejudgings/" (index + 1) } { "Rejudging of " (name(&rejudging.title)) }
                    " at " (parts::time(state, rejudging.time)) ": " (outcome(rejudging))
                }
            }
        }
    }
}
