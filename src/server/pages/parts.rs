//! The markup that several pages share.

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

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

/// Such as `A. Fotbollsmatchen`.
pub fn problem_title(index: usize, problem: &ProblemInfo) -> Markup {
    html! { (label(index)) ". " (widgets::title(problem)) }
}

pub fn problem_link(index: usize, problem: &ProblemInfo) -> Markup {
    html! { a href={ "/problems/" (encoded(&problem.name)) } { (problem_title(index, problem)) } }
}

/// A verdict, with the score if the contest has scores.
pub fn result(state: &State, problem: usize, cell: Option<Cell>) -> Markup {
    html! {
        @match cell {
            None => b .badge.open data-pending { "Pending" },
            Some(cell) => {
                (badge(cell.verdict)) " "
                @if state.rules.is_icpc() || cell.score.is_none() {
                    small { (widgets::meaning(cell.verdict)) }
                } @else {
                    span .unbroken { (widgets::score(cell.score, state.problems[problem].max_score)) }
                }
            },
        }
    }
}

/// A table of submissions that the viewer may open.
pub fn submissions(state: &State, viewer: Viewer, indices: &[usize]) -> Markup {
    if indices.is_empty() {
        return html! { p .quiet { "There are no submissions yet." } };
    }
    html! {
        table .submissions {
            thead {
                tr {
                    th scope="col" { "Submission" }
                    th scope="col" { "Time" }
                    @if viewer == Viewer::Jury { th scope="col" { "Contestant" } }
                    th scope="col" { "Problem" }
                    th scope="col" { "Result" }
                }
            }
            tbody {
                @for &index in indices {
                    @let attempt = &state.attempts[index];
                    tr {
                        th scope="row" { (submission_link(index)) }
                        td .unbroken { (attempt.time.in_seconds()) }
                        @if viewer == Viewer::Jury { td { (name(&state.names[attempt.contestant])) } }
                        td { (label(attempt.problem)) ". " (name(&state.problems[attempt.problem].name)) }
                        td { (result(state, attempt.problem, state.result(viewer, index).and(state.cell(index)))) }
                    }
                }
            }
        }
    }
}

pub fn submission_link(index: usize) -> Markup {
    html! { a .unbroken href={ "/submissions/" (clics::number(index)) } { "No. " (clics::number(index)) } }
}
