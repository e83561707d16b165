//! Asking, answering and announcing.

use axum::response::{Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Frame;
use super::parts::{form, hidden, problem_title};
use crate::base::text::printable;
use crate::contest::clics;
use crate::contest::html::widgets::name;
use crate::server::api::index_of;
use crate::server::http::{Contestant, Jury, Member, Posted, Shared, User, blocking};
use crate::server::limits::QUESTION_CHARS;
use crate::server::refusal::{Refusal, Result};
use crate::server::state::{State, Viewer};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    text: String,
    problem: String,
    /// The number of what is answered. Empty for an announcement.
    question: String,
    everyone: Option<String>,
}

pub async fn page(app: Shared, Member(user): Member, frame: Frame) -> Response {
    let state = app.state();
    let readable = (0..state.clarifications.len()).filter(|&index| state.may_read(user.viewer, index));
    let readable = Vec::from_iter(readable);
    // An answer is shown under its question, for those who can see that.
    let parent =
        |index: usize| state.clarifications[index].reply_to.filter(|&it| state.may_read(user.viewer, it));
    let (mut threads, unanswered) =
        (Vec::from_iter(readable.iter().copied().filter(|&it| parent(it).is_none())), state.unanswered());
    threads.sort_by_key(|index| std::cmp::Reverse((unanswered.contains(index), *index)));
    let main = html! {
        h1 { "Questions" }
        section .card { @if user.viewer == Viewer::Jury { (announce_form(&user)) } @else { (ask_form(&state, &user)) } }
        div #threads .view.current data-live {
            @for index in threads {
                article .card.thread {
                    (message(&state, user.viewer, index))
                    @for &answer in readable.iter().filter(|&&answer| parent(answer) == Some(index)) {
                        (message(&state, user.viewer, answer))
                    }
                    @if unanswered.contains(&index) {
                        @if user.viewer == Viewer::Jury { (answer_form(&user, index)) } @else { p .quiet { "Not answered yet." } }
                    }
                }
            }
        }
    };
    frame.page(&state, &user, "Questions", main)
}

fn message(state: &State, viewer: Viewer, index: usize) -> Markup {
    let own = &state.clarifications[index];
    let problem = own
        .problem
        .as_ref()
        .and_then(|name| state.problem_named(name))
        .filter(|_| state.may_see_problems(viewer));
    html! {
        div {
            p .quiet {
                b {
                    @match (own.from, own.to) {
                        (Some(asker), _) => (name(&state.names[asker])),
                        (None, Some(asker)) => { "The jury, to " (name(&state.names[asker])) },
                        (None, None) => "The jury, to everyone",
                    }
                }
                " · " (own.time.in_seconds())
                @if let Some(problem) = problem { " · " (problem_title(problem, &state.problems[problem])) }
            }
            p .text dir="auto" { (printable(&own.text)) }
        }
    }
}

fn text_field(label: &str) -> Markup {
    html! { label { (label) textarea .prose name="text" rows="3" required maxlength=(QUESTION_CHARS) {} } }
}

fn ask_form(state: &State, user: &User) -> Markup {
    let fields = html! {
        (text_field("Ask the jury"))
        div .row {
            label {
                "About"
                select name="problem" {
                    option value="" { "The contest" }
                    @for problem in state.problems_for(user.viewer) { option value=(problem.name) { (problem.name) } }
                }
            }
            button .primary { "Ask" }
        }
    };
    form(user, "/questions", fields)
}

fn announce_form(user: &User) -> Markup {
    form(user, "/jury/answer", html! { (text_field("Announce to everyone")) button .primary { "Announce" } })
}

fn answer_form(user: &User, question: usize) -> Markup {
    let fields = html! {
        (hidden("question", clics::number(question)))
        (text_field("Answer"))
        div .row {
            button .primary { "Answer" }
            label .check { input type="checkbox" name="everyone"; "Show the question and the answer to everyone" }
        }
    };
    form(user, "/jury/answer", fields)
}

pub async fn ask(
    app: Shared,
    Contestant(contestant, _): Contestant,
    Posted(fields): Posted<Fields>,
) -> Result<Redirect> {
    blocking(&app, move |app| app.ask(contestant, &fields.problem, &fields.text)).await?;
    Ok(Redirect::to("/questions"))
}

pub async fn answer(app: Shared, _: Jury, Posted(fields): Posted<Fields>) -> Result<Redirect> {
    blocking(&app, move |app| match &*fields.question {
        "" => app.announce(&fields.text),
        number => app.answer(
            index_of(number).ok_or_else(Refusal::not_found)?,
            &fields.text,
            fields.everyone.is_some(),
        ),
    })
    .await?;
    Ok(Redirect::to("/questions"))
}
