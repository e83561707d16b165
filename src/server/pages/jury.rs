//! The jury's first page: the clock, rejudging and the reports.

use axum::extract::Path;
use axum::response::{Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::attachment;
use super::frame::Frame;
use super::parts::{self, form, hidden, problem_link};
use crate::base::text::printable;
use crate::base::units::show_count;
use crate::contest::clics;
use crate::contest::clock::Time;
use crate::contest::html::widgets::name;
use crate::server::api::index_of;
use crate::server::http::{Jury, Posted, Shared, User, blocking};
use crate::server::judging::Scope;
use crate::server::record::{Change, Rejudging};
use crate::server::refusal::{Refusal, Result};
use crate::server::reports::DOWNLOADS;
use crate::server::schedule::Adjustment;
use crate::server::state::{State, Viewer};

const ERRORS_SHOWN: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    change: String,
    minutes: String,
    /// With neither of these numbers, the judge errors are rejudged.
    submission: String,
    problem: String,
    fresh: Option<String>,
}

pub async fn overview(app: Shared, Jury(user): Jury, frame: Frame) -> Response {
    let state = app.state();
    let (errors, waiting) = (
        Vec::from_iter(state.judge_errors().take(ERRORS_SHOWN)),
        state.submissions.iter().filter(|it| it.job.is_some()),
    );
    let tile = |term: &str, path: &str, count: usize| html! { div .card { dt { (term) } dd .figure { a href=(path) { (count) } } } };
    let main = html! {
        h1 { "Jury" }
        dl #figures .tiles data-live {
            (tile("Contestants", "/jury/accounts", state.names.len()))
            (tile("Submissions", "/submissions", state.attempts.len()))
            (tile("Being judged", "/submissions?verdict=pending", waiting.count()))
            (tile("Open questions", "/questions", state.unanswered().len()))
        }
        div #errors data-live {
            @if !errors.is_empty() {
                section .card {
                    div { h2 { "Judge errors" } small { "Open one to see the cause. Mend that, and then rejudge." } }
                    (parts::submissions(&state, Viewer::Jury, &errors))
                    (form(&user, "/jury/rejudge", html! { button .primary { "Rejudge the judge errors" } }))
                }
            }
        }
        section #times .card data-live { h2 { "Time" } (times(&state, &user)) }
        section .card {
            div {
                h2 { "Problems" }
                small { "Rejudging reads a problem's folder again, so first drop in the new case or mend the checker." }
            }
            @for (index, task) in state.tasks.iter().enumerate() {
                div .task {
                    div { (problem_link(index, &task.info)) " " small { (show_count(task.info.cases.len(), "case")) } }
                    (form(&user, "/jury/rejudge", html! {
                        (hidden("problem", clics::number(index)))
                        div .row {
                            label .check { input type="checkbox" name="fresh"; "Run unchanged cases too" }
                            button aria-label={ "Rejudge " (task.info.name) } { "Rejudge" }
                        }
                    }))
                    @if let Some(fault) = &task.fault { p .callout.bad { (printable(fault)) } }
                    @if let Some(notice) = state.outdated(index) { p .callout.bad { (printable(&notice)) } }
                    @for notice in &task.notices { p .callout.part { (printable(notice)) } }
                }
            }
            ul #rejudgings data-live {
                @for (index, rejudging) in state.rejudgings.iter().enumerate().rev() {
                    li {
                        a href={ "/jury/rejudgings/" (index + 1) } { "Rejudging of " (name(&rejudging.title)) }
                        " at " (rejudging.time.in_seconds()) ": " (outcome(rejudging))
                    }
                }
            }
        }
        section .card {
            h2 { "Downloads" }
            ul { @for (file, what) in DOWNLOADS { li { a href={ "/jury/download/" (file) } { (file) } " " small { (what) } } } }
        }
    };
    frame.page(&state, &user, "Jury", main)
}

fn times(state: &State, user: &User) -> Markup {
    let (phase, rules) = (state.phase(), &state.rules);
    let moment = |time: Time| time.after(state.schedule.start).format("%F %T %:z").to_string();
    let button = |change: &str, text: &str, question: &str| {
        form(
            user,
            "/jury/clock",
            html! { (hidden("change", change)) button data-confirm=(question) { (text) } },
        )
    };
    let extend = html! {
        (hidden("change", "extend"))
        div .row { label { "Minutes" input type="number" name="minutes" min="1" required; } button { "Extend" } }
    };
    html! {
        dl .facts {
            dt { "Start" } dd { (moment(Time::START)) }
            @if let Some(time) = rules.freeze_start() { dt { "Freeze" } dd { (moment(time)) } }
            @if let Some(time) = rules.duration { dt { "End" } dd { (moment(time)) } }
            @if let Some(time) = phase.thawed { dt { "Thaw" } dd { (moment(time)) } }
        }
        @if phase.thawed.is_none() {
            div .row {
                @if rules.duration.is_some() { (form(user, "/jury/clock", extend)) }
                @if rules.is_running_at(state.now()) { (button("end", "End now", "End the contest now?")) }
                @if phase.ended.and(phase.frozen).is_some() {
                    (button("thaw", "Thaw the scoreboard", "Show the final results to everyone? This cannot be undone."))
                }
            }
        }
    }
}

pub async fn adjust(app: Shared, _: Jury, Posted(fields): Posted<Fields>) -> Result<Redirect> {
    let adjustment = match &*fields.change {
        "extend" => {
            Adjustment::Extend(Time::from_minutes(fields.minutes.trim().parse::<u32>().unwrap_or(0).into()))
        }
        "end" => Adjustment::EndNow,
        "thaw" => Adjustment::Thaw,
        _ => return Err(Refusal::invalid("`change` is one of extend, end and thaw.")),
    };
    blocking(&app, move |app| app.adjust(adjustment)).await?;
    Ok(Redirect::to("/jury"))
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
                table {
                    thead { tr { @for heading in ["Submission", "Contestant", "Before", "After"] { th scope="col" { (heading) } } } }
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

pub async fn download(app: Shared, _: Jury, Path(name): Path<String>) -> Result<Response> {
    blocking(&app, move |app| Ok(attachment(&name, app.report(&name)?))).await
}
