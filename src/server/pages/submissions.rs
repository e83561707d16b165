//! Submitting, the list of submissions, and one submission with its evidence.

use axum::extract::{Multipart, Path, Query};
use axum::response::{Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Frame;
use super::parts::{self, Problems, form, hidden, problem_link};
use crate::contest::html::MAX_SUBMISSION_TEXT_BYTES;
use crate::contest::html::submission::{Submission, sources};
use crate::contest::html::widgets::name;
use crate::contest::standings::Judged;
use crate::contest::{Cell, clics};
use crate::model::Verdict;
use crate::report::secrecy::for_contestant;
use crate::server::api::index_of;
use crate::server::app::App;
use crate::server::http::{Contestant, Member, Shared, User, blocking, read_upload};
use crate::server::refusal::{Refusal, Result};
use crate::server::state::{State, Viewer};

const PER_PAGE: usize = 100;
const VERDICTS: [&str; 9] = ["pending", "AC", "WA", "TLE", "MLE", "OLE", "RTE", "CE", "JE"];

/// An empty one lets all through. Contestants and problems are given by their numbers.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filters {
    contestant: String,
    problem: String,
    verdict: String,
    before: String,
}

pub async fn submit(
    app: Shared,
    Contestant(contestant, user): Contestant,
    fields: Multipart,
) -> Result<Redirect> {
    let upload = read_upload(&app, &user, fields).await?;
    let received = app.state().now();
    let index = blocking(&app, move |app| app.submit(contestant, upload, received)).await?;
    Ok(Redirect::to(&format!("/submissions/{}", clics::number(index))))
}

pub async fn list(
    app: Shared,
    Member(user): Member,
    frame: Frame,
    Query(filters): Query<Filters>,
) -> Response {
    let state = app.state();
    let [contestant, problem, before] =
        [&filters.contestant, &filters.problem, &filters.before].map(|it| index_of(it));
    let passes = |&index: &usize| {
        let (attempt, result) = (&state.attempts[index], state.result(user.viewer, index));
        state.may_open(user.viewer, index)
            && contestant.is_none_or(|wanted| wanted == attempt.contestant)
            && problem.is_none_or(|wanted| wanted == attempt.problem)
            && ["", result.map_or("pending", |result| result.verdict.code())].contains(&&*filters.verdict)
    };
    let mut found = (0..state.attempts.len().min(before.unwrap_or(usize::MAX))).rev().filter(passes);
    let shown = Vec::from_iter(found.by_ref().take(PER_PAGE));
    let main = html! {
        h1 { "Submissions" }
        @if user.viewer == Viewer::Jury { (filter_form(&state, &filters)) }
        section #list .card data-live {
            @if shown.is_empty() && user.viewer == Viewer::Jury && !state.attempts.is_empty() {
                p .quiet { "No submission matches." }
            } @else {
                (parts::submissions(&state, user.viewer, &shown, Problems::Several))
            }
            @if let Some(last) = found.next().and(shown.last()) {
                @let Filters { contestant, problem, verdict, .. } = &filters;
                @let kept = [contestant, problem, verdict].map(|value| parts::encoded(value));
                a href={ "?contestant=" (kept[0]) "&problem=" (kept[1]) "&verdict=" (kept[2]) "&before=" (last + 1) } { "Older" }
            }
        }
    };
    frame.page(&state, &user, "Submissions", main)
}

fn filter_form(state: &State, filters: &Filters) -> Markup {
    let select = |label: &str, field: &str, chosen: &str, options: Vec<(String, &str)>| {
        html! {
            label {
                (label)
                select name=(field) {
                    option value="" { "All" }
                    @for (value, text) in options { option value=(value) selected[value == chosen] { (text) } }
                }
            }
        }
    };
    let numbers = || (0..).map(clics::number);
    html! {
        form .row action="/submissions" {
            (select("Contestant", "contestant", &filters.contestant, numbers().zip(state.names.iter().map(|it| &**it)).collect()))
            (select("Problem", "problem", &filters.problem, numbers().zip(state.problems.iter().map(|it| &*it.name)).collect()))
            (select("Verdict", "verdict", &filters.verdict, VERDICTS.map(|code| (code.to_owned(), code)).into()))
            button { "Show" }
        }
    }
}

pub async fn page(
    app: Shared,
    Member(user): Member,
    frame: Frame,
    Path(number): Path<String>,
) -> Result<Response> {
    let index = index_of(&number).filter(|&index| app.state().may_open(user.viewer, index));
    let index = index.ok_or_else(Refusal::not_found)?;
    blocking(&app, move |app| {
        let evidence = evidence(app, user.viewer, index)?;
        let state = app.state();
        Ok(frame.page(
            &state,
            &user,
            &format!("Submission {}", index + 1),
            view(&state, &user, index, evidence),
        ))
    })
    .await
}

fn evidence(app: &App, viewer: Viewer, index: usize) -> Result<Markup> {
    let (stored, task) = {
        let state = app.state();
        let stored = state.result(viewer, index).and(state.submissions[index].stored);
        (stored, state.tasks[state.attempts[index].problem].clone())
    };
    let judged = stored.map(|id| app.out.store.judged(id)).transpose().map_err(|_| Refusal::internal())?;
    // A rejudging may have ended in `JE` just now.
    let judged = judged.filter(|judged| viewer == Viewer::Jury || judged.outcome.judge_error().is_none());
    let Some(Judged { mut outcome, files }) = judged else {
        return Ok(html! {
            p { (parts::pending()) " The verdict will be shown here." }
            (sources(&app.sources_of(index), MAX_SUBMISSION_TEXT_BYTES))
        });
    };
    let cell = Cell {
        verdict: outcome.verdict,
        score: outcome.judge_error().is_none().then_some(outcome.score.earned),
    };
    if viewer != Viewer::Jury {
        outcome = for_contestant(outcome, &task.prepared.problem, app.shows_grader_output);
    }
    let hides_cases =
        viewer != Viewer::Jury && !matches!(cell.verdict, Verdict::Accepted | Verdict::CompileError);
    let submission = Submission {
        problem: &task.info,
        cell,
        judged: &Judged { outcome, files },
        heading: html! { "Result" },
        remark: html! {
            @if hides_cases { small { "Of a secret case, only the verdict and the likely cause of a failure are shown." } }
        },
        is_adjusted: false,
        budget: MAX_SUBMISSION_TEXT_BYTES,
    };
    Ok(submission.markup())
}

fn view(state: &State, user: &User, index: usize, evidence: Markup) -> Markup {
    let (attempt, number, is_jury) =
        (&state.attempts[index], clics::number(index), user.viewer == Viewer::Jury);
    html! {
        div .heading {
            div {
                h1 { "Submission " (number) }
                p .quiet {
                    (problem_link(attempt.problem, &state.problems[attempt.problem])) " · " (parts::time(state, attempt.time))
                    @if is_jury { " · " (name(&state.names[attempt.contestant])) }
                    " · " a href={ "/api/contests/" (clics::CONTEST_ID) "/submissions/" (number) "/files" } { "Download" }
                }
            }
            @if is_jury {
                (form(user, "/jury/rejudge", html! { (hidden("submission", &number)) (hidden("fresh", "yes")) button { "Rejudge" } }))
            } @else {
                a href={ "/problems/" (parts::encoded(&state.problems[attempt.problem].name)) "#submit" } { "Submit again" }
            }
        }
        article #evidence .card data-live aria-live="polite" { (evidence) }
    }
}
