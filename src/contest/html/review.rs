//! The one list of what the jury must look into: incomplete scores, and files that were not judged.

use std::collections::HashSet;

use maud::{Markup, html};

use super::address;
use super::widgets::{Line, name};
use crate::contest::listing::cut;
use crate::contest::standings::Standings;
use crate::model::Outcome;

/// The submission's own page has more of it.
const MAX_REASON_BYTES: usize = 400;

pub fn count_incomplete(standings: &Standings) -> usize {
    standings
        .rows
        .iter()
        .flat_map(|row| row.cells.iter().flatten())
        .filter(|cell| cell.score.is_none())
        .count()
}

/// The link in the navigation, if there is anything to list.
pub fn link(standings: &Standings) -> Markup {
    let count = count_incomplete(standings) + standings.warnings.len();
    html! { @if count > 0 { a href="#warnings" { "Warnings (" (count) ")" } } }
}

/// The entry for one incomplete score.
pub fn incomplete(contestant: &str, problem: &str, outcome: &Outcome) -> Markup {
    let reason = outcome.judge_error().and_then(|reason| reason.lines().next()).unwrap_or_default();
    html! {
        li {
            a href={ "#" (address::submission(contestant, problem)) } { (name(contestant)) " · " (name(problem)) }
            p { (Line(&cut(reason, MAX_REASON_BYTES))) }
        }
    }
}

pub fn view(standings: &Standings, incomplete: &[Markup]) -> Markup {
    let contestants = HashSet::<&String>::from_iter(standings.rows.iter().map(|row| &row.contestant));
    let files = standings.warnings.iter().map(|warning| {
        html! {
            li {
                @if let Some(whose) = warning.contestant.as_ref().filter(|whose| contestants.contains(whose)) {
                    a href={ "#" (address::contestant(whose)) } { (name(whose)) }
                }
                p { b { (name(&warning.path)) } " " (Line(&warning.message)) }
            }
        }
    });
    let list = |heading: &str, entries: &[Markup]| {
        html! {
            @if !entries.is_empty() {
                section .card {
                    h2 { (heading) " (" (entries.len()) ")" }
                    ul .review { @for entry in entries { (entry) } }
                }
            }
        }
    };
    html! {
        @if !incomplete.is_empty() || !standings.warnings.is_empty() {
            section #warnings .view {
                h1 tabindex="-1" { "Warnings" }
                (list("Incomplete scores", incomplete))
                (list("Files to check", &Vec::from_iter(files)))
            }
        }
    }
}
