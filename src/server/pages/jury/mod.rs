//! The jury's first page, and its downloads.

mod clock;
mod rejudging;

use axum::extract::Path;
use axum::response::Response;
use maud::html;

pub use self::clock::adjust;
pub use self::rejudging::{rejudge, rejudging};
use super::attachment;
use super::frame::Frame;
use super::parts::{self, Problems, form, hidden, problem_link};
use crate::base::text::printable;
use crate::base::units::show_count;
use crate::contest::clics;
use crate::server::http::{Jury, Shared, blocking};
use crate::server::refusal::Result;
use crate::server::reports::DOWNLOADS;
use crate::server::state::Viewer;

const ERRORS_SHOWN: usize = 20;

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
                    (parts::submissions(&state, Viewer::Jury, &errors, Problems::Several))
                    (form(&user, "/jury/rejudge", html! { button .primary { "Rejudge the judge errors" } }))
                }
            }
        }
        section #times .card data-live { h2 { "Time" } (clock::times(&state, &user)) }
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
            (rejudging::list(&state))
        }
        section .card {
            h2 { "Downloads" }
            ul .links { @for (file, what) in DOWNLOADS { li { a href={ "/jury/download/" (file) } { (file) } " " small { (what) } } } }
        }
    };
    frame.page(&state, &user, "Jury", main)
}

pub async fn download(app: Shared, _: Jury, Path(name): Path<String>) -> Result<Response> {
    blocking(&app, move |app| Ok(attachment(&name, app.report(&name)?))).await
}
