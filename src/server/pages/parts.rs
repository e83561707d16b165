//! The markup that several pages share.

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

use crate::contest::clock::Time;
use crate::contest::html::widgets::{self, badge, name};
use crate::contest::standings::{ProblemInfo, label};
use crate::contest::{Cell, clics};
use crate::server::http::User;
use crate::server::state::{State, Viewer};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');

/// A name as a part of an address.
pub fn encoded(name: &str) -> PercentEncode<'_> {
    utf8_percent_encode(name, ESCAPED)
}

pub fn token_field(user: &User) -> Markup {
    html! { @if let Some(token) = user.form_token() { input type="hidden" name="token" value=(token.to_hex().as_str()); } }
}

/// A form with the token, and a place for the script to say why it was refused.
pub fn form(user: &User, action: &str, fields: Markup) -> Markup {
    html! { form method="post" action=(action) data-send { (token_field(user)) (fields) (refusal_place()) } }
}

pub fn refusal_place() -> Markup {
    html! { p .callout.bad.refusal role="alert" hidden {} }
}

pub fn hidden(name: &str, value: impl maud::Render) -> Markup {
    html! { input type="hidden" name=(name) value=(value); }
}

/// A time of the contest as a date, in the zone of its start.
pub fn date(state: &State, time: Time) -> String {
    time.after(state.schedule.start).format("%F %T %:z").to_string()
}

/// The time since the start, with the date for whoever points at it.
pub fn time(state: &State, time: Time) -> Markup {
    html! { span .unbroken title=(date(state, time)) { (time.in_seconds()) } }
}

/// Such as `A. Fotbollsmatchen`.
pub fn problem_title(index: usize, problem: &ProblemInfo) -> Markup {
    html! { (label(index)) ". " (widgets::title(problem)) }
}

pub fn problem_link(index: usize, problem: &ProblemInfo) -> Markup {
    html! { a href={ "/problems/" (encoded(&problem.name)) } { (problem_title(index, problem)) } }
}

/// While a page has one, its script asks for news more often.
pub fn pending() -> Markup {
    html! { b .badge.open data-pending { "Pending" } }
}

/// A verdict, with the score if the contest has scores.
pub fn result(state: &State, problem: usize, cell: Option<Cell>) -> Markup {
    html! {
        @match cell {
            None => (pending()),
            Some(cell) => {
                (badge(cell.verdict)) " "
                @if state.rules.is_icpc() || cell.score.is_none() {
                    small .wordy { (widgets::meaning(cell.verdict)) }
                } @else {
                    span .unbroken { (widgets::score(cell.score, state.problems[problem].max_score)) }
                }
            },
        }
    }
}

/// Whether a table of submissions needs a column for the problem.
#[derive(Clone, Copy, PartialEq)]
pub enum Problems {
    One,
    Several,
}

/// A table of submissions that the viewer may open.
pub fn submissions(state: &State, viewer: Viewer, indices: &[usize], problems: Problems) -> Markup {
    if indices.is_empty() {
        return html! { p .quiet { "There are none yet." } };
    }
    html! {
        table .submissions {
            thead {
                tr {
                    th scope="col" { "No." }
                    th scope="col" { "Time" }
                    @if viewer == Viewer::Jury { th scope="col" { "Contestant" } }
                    @if problems == Problems::Several { th scope="col" { "Problem" } }
                    th scope="col" { "Result" }
                }
            }
            tbody {
                @for &index in indices {
                    @let attempt = &state.attempts[index];
                    tr {
                        th scope="row" { (submission_link(index)) }
                        td { (time(state, attempt.time)) }
                        @if viewer == Viewer::Jury { td { (name(&state.names[attempt.contestant])) } }
                        @if problems == Problems::Several {
                            td { (label(attempt.problem)) span .wordy { ". " (widgets::title(&state.problems[attempt.problem])) } }
                        }
                        td { (result(state, attempt.problem, state.result(viewer, index).and(state.cell(index)))) }
                    }
                }
            }
        }
    }
}

pub fn submission_link(index: usize) -> Markup {
    let number = clics::number(index);
    html! { a .unbroken href={ "/submissions/" (number) } aria-label={ "Submission " (number) } { "#" (number) } }
}
