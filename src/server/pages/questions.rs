//! Asking, answering and announcing.

use axum::response::{Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Frame;
use super::parts::{self, form, hidden, problem_title};
use crate::base::text::printable;
use crate::contest::clics;
use crate::contest::html::widgets::{Line, name};
use crate::contest::standings::label;
use crate::server::api::index_of;
use crate::server::http::{Contestant, Jury, Member, Posted, Shared, User, blocking};
use crate::server::limits::QUESTION_CHARS;
use crate::server::record::Clarification;
use crate::server::refusal::{Refusal, Result};
use crate::server::state::{State, Viewer};

/// How much of a quoted question, and of the jury's own words, is shown on other pages.
const SUMMARY_CHARS: [usize; 2] = [100, 300];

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
    // Open questions come first, the oldest on top. The rest go by their latest message.
    let latest =
        |index: usize| readable.iter().copied().rfind(|&it| it == index || parent(it) == Some(index));
    threads.sort_by_cached_key(|&index| match unanswered.contains(&index) {
        true => (None, index),
        false => (Some(std::cmp::Reverse(latest(index))), index),
    });
    let main = html! {
        h1 { "Questions" }
        section .card { @if user.viewer == Viewer::Jury { (announce_form(&user)) } @else { (ask_form(&state, &user)) } }
        div #threads .view.current data-live {
            @for index in threads {
                article .card.thread id={ "thread-" (clics::number(index)) } {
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
    let (quote, text) = quote_and_text(own);
    let is_under_its_question = own.reply_to.is_some_and(|question| state.may_read(viewer, question));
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
                " · " (parts::time(state, own.time))
                @if let Some(problem) = problem { " · " (problem_title(problem, &state.problems[problem])) }
            }
            @if let Some(quote) = quote.filter(|_| !is_under_its_question) {
                blockquote .text { (printable(&quote)) }
            }
            p .text { (printable(text)) }
        }
    }
}

/// An answer to everyone starts with its question, each line after `> `.
fn quote_and_text(message: &Clarification) -> (Option<String>, &str) {
    let is_public_answer = message.reply_to.is_some() && message.to.is_none();
    match message.text.strip_prefix("> ").and_then(|text| text.split_once("\n\n")) {
        Some((quote, text)) if is_public_answer => (Some(quote.replace("\n> ", "\n")), text),
        _ => (None, &message.text),
    }
}

/// A message on one line. A long question does not crowd out its answer.
pub(super) fn summary(message: &Clarification) -> Markup {
    let shortened = |text: &str, most: usize| {
        let line = Vec::from_iter(text.split_whitespace()).join(" ");
        let end = line.char_indices().nth(most).map(|(end, _)| end);
        name(&end.map_or(line.clone(), |end| format!("{}…", &line[..end])))
    };
    let (quote, text) = quote_and_text(message);
    html! {
        @if let Some(quote) = quote { q { (shortened(&quote, SUMMARY_CHARS[0])) } " " }
        (shortened(text, SUMMARY_CHARS[1]))
    }
}

fn text_field(label: &str) -> Markup {
    html! { label { (label) textarea .prose dir="auto" name="text" rows="3" required maxlength=(QUESTION_CHARS) {} } }
}

fn ask_form(state: &State, user: &User) -> Markup {
    let fields = html! {
        (text_field("Ask the jury"))
        div .row {
            label {
                "About"
                select #about name="problem" data-live {
                    option value="" { "The contest" }
                    @for (index, problem) in state.problems_for(user.viewer).iter().enumerate() {
                        option value=(problem.name) {
                            (label(index)) ". " (Line(problem.title.as_ref().unwrap_or(&problem.name)))
                        }
                    }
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
