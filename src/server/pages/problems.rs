//! The list of problems, and one problem with its statement and the form to submit.

use std::fs;

use axum::Extension;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, PreEscaped, html};
use serde::Deserialize;

use super::attachment;
use super::frame::Frame;
use super::parts::{self, encoded, hidden, problem_link};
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
                section .card { h2 { "Your latest submissions" } (parts::submissions(&state, user.viewer, &latest)) }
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
                            a href={ "/problems/" (encoded(&problem)) (query.unwrap_or_default()) } {
                                (language.as_deref().unwrap_or("original"))
                            }
                        }
                    }
                }
                div #statement data-live {
                    @match shown {
                        // `statement` has escaped the setter's text.
                        Some((_, element)) => (PreEscaped(element)),
                        None => h1 { (widgets::title(&task.info)) },
                    }
                }
            }
            div .view.current {
                (files(task))
                @if let Viewer::Contestant(contestant) = user.viewer {
                    (submit_form(&app, &state, &user, task))
                    @let own = Vec::from_iter(own(&state, contestant).filter(|&it| state.attempts[it].problem == index));
                    section #own .card data-live { h2 { "Your submissions" } (parts::submissions(&state, user.viewer, &own)) }
                }
            }
        }
    };
    let title = task.info.title.as_ref().unwrap_or(&task.info.name);
    Ok((Extension(HasStyleAttributes), frame.page(&state, &user, title, main)).into_response())
}

fn files(task: &Task) -> Markup {
    html! {
        @if !task.files.is_empty() {
            section .card {
                h2 { "Files" }
                ul {
                    @for file in task.files.keys() {
                        li { a href={ "/problems/" (encoded(&task.info.name)) "/files/" (encoded(file)) } { (name(file)) } }
                    }
                }
            }
        }
    }
}

fn submit_form(app: &App, state: &State, user: &User, task: &Task) -> Markup {
    let (rules, table) = (&task.prepared.problem.submissions, app.judge.builder().languages());
    let is_allowed =
        |key: &str| rules.languages.is_empty() || rules.languages.iter().any(|name| table.matches(name, key));
    let limit = task.upload_limit();
    html! {
        form .card method="post" action="/submissions" enctype="multipart/form-data" data-send {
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
            label { "Or paste the code" textarea name="source" rows="8" spellcheck="false" autocapitalize="none" wrap="off" {} }
            label {
                "Language"
                select name="language" {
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
    let content = blocking(&app, move |_| fs::read(path).map_err(|_| Refusal::not_found())).await?;
    Ok(attachment(file.rsplit('/').next().unwrap_or_default(), content))
}
