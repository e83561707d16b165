//! The list of problems, and one problem with its statement and the form to submit.

use axum::Extension;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, PreEscaped, html};
use serde::Deserialize;

use super::download::streamed;
use super::frame::Frame;
use super::parts::{self, Problems, encoded, hidden, problem_link};
use crate::base::units::{show_score, show_size};
use crate::contest::html::widgets::{self, Line, name};
use crate::contest::scoring::{Contest, Tally, View};
use crate::server::app::App;
use crate::server::http::{HasStyleAttributes, Member, Shared, User, blocking};
use crate::server::refusal::{Refusal, Result};
use crate::server::state::{State, Viewer};
use crate::server::tasks::Task;

const LATEST: usize = 10;

#[derive(Deserialize)]
pub struct Wanted {
    language: Option<String>,
}

pub async fn overview(app: Shared, user: User, frame: Frame) -> Response {
    let contestant = match user.viewer {
        Viewer::Public => return super::login::form(app, user, frame, Query(Default::default())).await,
        Viewer::Jury => return Redirect::to("/jury").into_response(),
        Viewer::Contestant(contestant) => contestant,
    };
    let state = app.state();
    let latest = Vec::from_iter(own(&state, contestant).take(LATEST));
    let main = html! {
        h1 { "Problems" }
        div #problems .view.current data-live {
            @if state.may_see_problems(user.viewer) {
                ul .card.problems {
                    @for (index, (problem, tally)) in state.problems.iter().zip(tallies(&state, contestant)).enumerate() {
                        li { (problem_link(index, problem)) " " span { (progress(&state, index, &tally)) } }
                    }
                }
                section .card { h2 { "Your latest submissions" } (parts::submissions(&state, user.viewer, &latest, Problems::Several)) }
            } @else {
                p .card { "The problems will be shown here when the contest starts." }
            }
        }
    };
    frame.page(&state, &user, "Problems", main)
}

/// A contestant's submissions, the latest first.
fn own(state: &State, contestant: usize) -> impl Iterator<Item = usize> {
    (0..state.attempts.len()).rev().filter(move |&index| state.attempts[index].contestant == contestant)
}

/// A contestant's own results, which no freeze hides from them.
fn tallies(state: &State, contestant: usize) -> Vec<Tally> {
    let mut attempts = Vec::from_iter(own(state, contestant).map(|index| state.attempts[index].clone()));
    attempts.reverse();
    attempts.iter_mut().for_each(|attempt| attempt.contestant = 0);
    let contest =
        Contest { rules: &state.rules, problems: &state.problems, contestants: 1, attempts: &attempts };
    contest.scoreboard(View::JURY).into_iter().flat_map(|row| row.cells).collect()
}

fn progress(state: &State, problem: usize, tally: &Tally) -> Markup {
    let max = state.problems[problem].max_score;
    let tone = if tally.is_solved() || Some(tally.score) == max {
        "good"
    } else if tally.score > 0.0 {
        "part"
    } else {
        "bad"
    };
    html! {
        @match (tally.deciding, state.rules.is_icpc()) {
            (None, _) if tally.pending > 0 => (parts::pending()),
            (None, true) => {},
            (None, false) => @if let Some(max) = max { small { (show_score(max)) " points" } },
            (Some(_), true) => b .badge.(tone) { @if tally.is_solved() { "Solved" } @else { "Not solved" } },
            (Some(_), false) => b .badge.(tone) { (show_score(tally.score)) @if let Some(max) = max { " / " (show_score(max)) } },
        }
    }
}

fn find(state: &State, viewer: Viewer, name: &str) -> Result<usize> {
    state.problem_named(name).filter(|_| state.may_see_problems(viewer)).ok_or_else(Refusal::not_found)
}

pub async fn statement(
    app: Shared,
    Member(user): Member,
    frame: Frame,
    Path(problem): Path<String>,
    Query(wanted): Query<Wanted>,
) -> Result<Response> {
    let state = app.state();
    let index = find(&state, user.viewer, &problem)?;
    let task = &state.tasks[index];
    let shown =
        task.statements.iter().find(|(language, _)| *language == wanted.language).or(task.statements.first());
    let main = html! {
        div .problem {
            div .card {
                @if task.statements.len() > 1 {
                    nav .choices aria-label="Languages" {
                        @for (language, _) in &task.statements {
                            @let query = language.as_ref().map(|code| format!("?language={}", encoded(code)));
                            @let is_shown = shown.is_some_and(|(own, _)| own == language);
                            a href={ "/problems/" (encoded(&problem)) (query.unwrap_or_default()) } aria-current=[is_shown.then_some("true")] {
                                (language.as_deref().unwrap_or("original"))
                            }
                        }
                    }
                }
                div #statement .view.current data-live {
                    (printed_statements(task))
                    @match shown {
                        // `statement` has escaped the setter's text.
                        Some((_, element)) => (PreEscaped(element)),
                        None => h1 { (widgets::title(&task.info)) },
                    }
                }
            }
            div .view.current {
                div #files data-live { (files(task)) }
                @if let Viewer::Contestant(contestant) = user.viewer {
                    @let latest = own(&state, contestant).find_map(|it| state.submissions[it].record.detected.as_deref());
                    (submit_form(&app, &state, &user, task, latest))
                    @let own = Vec::from_iter(own(&state, contestant).filter(|&it| state.attempts[it].problem == index));
                    section #own .card data-live {
                        h2 { "Your submissions" }
                        (parts::submissions(&state, user.viewer, &own, Problems::One))
                    }
                }
            }
        }
    };
    let title = task.info.title.as_ref().unwrap_or(&task.info.name);
    Ok((Extension(HasStyleAttributes), frame.page(&state, &user, title, main)).into_response())
}

fn file_address(task: &Task, file: &str) -> String {
    format!("/problems/{}/files/{}", encoded(&task.info.name), encoded(file))
}

/// Where the text is, if it is not on the page.
fn printed_statements(task: &Task) -> Markup {
    html! {
        @if !task.printed.is_empty() {
            p .callout.open {
                "The statement as PDF:"
                @for file in &task.printed {
                    " " a href=(file_address(task, file)) { (name(file.rsplit_once("/.pdf/").map_or(base_name(file), |(_, rest)| rest))) }
                }
            }
        } @else if !task.has_text {
            p .callout.part { "The statement is not on this server. Ask the jury if you have not been given it." }
        }
    }
}

fn base_name(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or_default()
}

fn files(task: &Task) -> Markup {
    let files = Vec::from_iter(task.files.keys().filter(|file| !task.printed.contains(file)));
    html! {
        @if !files.is_empty() {
            section .card {
                h2 { "Files" }
                ul .choices { @for file in files { li { a href=(file_address(task, file)) { (name(file)) } } } }
            }
        }
    }
}

/// `latest` is the language that the contestant last used, which the script chooses for pasted code.
fn submit_form(app: &App, state: &State, user: &User, task: &Task, latest: Option<&str>) -> Markup {
    let (rules, table) = (&task.prepared.problem.submissions, app.judge.builder().languages());
    let is_allowed =
        |key: &str| rules.languages.is_empty() || rules.languages.iter().any(|name| table.matches(name, key));
    let limit = task.upload_limit();
    html! {
        form #submit .card method="post" action="/submissions" enctype="multipart/form-data" data-send {
            h2 { "Submit" }
            div #closed data-live {
                @if state.now() >= state.rules.end() { p .callout.part { "The contest is over." } }
            }
            (parts::token_field(user)) (hidden("problem", &task.info.name))
            label {
                span {
                    @if task.takes_outputs() { "Upload your outputs, or a zip of them " } @else { "Upload a file " }
                    small { "at most " (show_size(limit)) }
                }
                input type="file" name="code[]" multiple data-limit=(limit);
            }
            @if let Some(case) = task.prepared.problem.cases.first().filter(|_| task.takes_outputs()) {
                @let stem = base_name(&case.name);
                small { "Name each after its input: " code { (Line(stem)) ".out" } " for " code { (Line(stem)) ".in" } "." }
            }
            label { "Or paste the code" textarea name="source" rows="8" spellcheck="false" autocapitalize="none" wrap="off" {} }
            label {
                "Language"
                select name="language" data-latest=[latest] {
                    option value="" { "By the file's name" }
                    @for language in app.languages.iter().filter(|language| is_allowed(&language.key)) {
                        option value=(language.key) { (Line(&language.name)) }
                    }
                }
            }
            (parts::refusal_place())
            button .primary { "Submit" }
        }
    }
}

pub async fn file(
    app: Shared,
    Member(user): Member,
    Path((problem, file)): Path<(String, String)>,
) -> Result<Response> {
    let path = {
        let state = app.state();
        state.tasks[find(&state, user.viewer, &problem)?]
            .files
            .get(&file)
            .cloned()
            .ok_or_else(Refusal::not_found)?
    };
    blocking(&app, move |_| streamed(base_name(&file), &path).map_err(|_| Refusal::not_found())).await
}
