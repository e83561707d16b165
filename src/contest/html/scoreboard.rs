//! The scoreboard. It is whole without the script, which sorts it by each cell's `data-value`.

use maud::{Markup, html};

use super::widgets::{self, Line, name};
use super::{address, decisions, review};
use crate::base::Level;
use crate::base::units::{show_count, show_score};
use crate::contest::standings::{Cell, ProblemInfo, Row, Standings};

/// If the problems' columns take more characters than this, the table may scroll sideways on any screen.
const CHARS_THAT_FIT: usize = 70;
const MIN_COLUMN_CHARS: usize = 10;

pub fn view(standings: &Standings) -> Markup {
    let Standings { problems, rows, .. } = standings;
    let cells = || rows.iter().flat_map(|row| row.cells.iter().flatten());
    html! {
        section #scoreboard .view.current {
            div .heading {
                div {
                    h1 tabindex="-1" { "Scoreboard" }
                    p .quiet {
                        (show_count(rows.len(), "contestant")) " · "
                        (show_count(problems.len(), "problem")) " · "
                        (show_count(cells().count(), "submission"))
                    }
                }
                input #search type="search" placeholder="Find a contestant" aria-label="Find a contestant"
                    aria-keyshortcuts="/" autocomplete="off" spellcheck="false";
            }
            (cautions(standings, review::count_incomplete(standings)))
            p #found .quiet role="status" {}
            div .board.wide[is_wide(problems)] {
                table {
                    thead { (headers(standings)) }
                    tbody { @for each in rows { (row(each, problems)) } }
                }
            }
            button #more type="button" hidden {}
            (widgets::legend(cells().map(|cell| cell.verdict)))
            (decisions::lists(standings))
        }
    }
}

fn is_wide(problems: &[ProblemInfo]) -> bool {
    // A heading is never broken within a word, and has some padding.
    let width = |problem: &ProblemInfo| (problem.name.chars().count() + 4).max(MIN_COLUMN_CHARS);
    problems.iter().map(width).sum::<usize>() > CHARS_THAT_FIT
}

/// What a reader must know before relying on the scores.
fn cautions(standings: &Standings, incomplete: usize) -> Markup {
    html! {
        @if let Some(shard) = &standings.shard {
            p .callout.open {
                b { "This is only shard " (shard) "." } " Merge the shards for the whole contest."
            }
        }
        @if incomplete > 0 {
            p .callout.open {
                b { (show_count(incomplete, "score")) " incomplete." }
                " A total marked + leaves out a score marked ?, so ranks may change. "
                a href="#warnings" { "See which, and why." }
            }
        }
        @if !standings.warnings.is_empty() {
            p .callout.part {
                "Some of what was handed in needs a look. "
                a href="#warnings" { "See " (show_count(standings.warnings.len(), "file")) " to check." }
            }
        }
        @if standings.sandbox == Level::Off {
            p .callout.part { "The sandbox was off, so a submission could have read the answers." }
        }
        noscript { p .callout.part { "Sorting, searching and the contestants' pages need JavaScript." } }
    }
}

fn headers(standings: &Standings) -> Markup {
    let header = |sort: &str, label: &str, lowest_is_best: bool, max: Option<f64>| {
        let text = html! {
            span { (name(label)) }
            @if let Some(max) = max { " " small { "of " (show_score(max)) } }
        };
        html! {
            th scope="col" data-sort=(Line(sort)) data-best=[lowest_is_best.then_some("lowest")] {
                button type="button" { (text) }
                // A browser does not repeat a button on each printed page.
                div .printed { (text) }
            }
        }
    };
    html! {
        tr {
            (header("rank", "Rank", true, None))
            (header("name", "Contestant", true, None))
            (header("total", "Total", false, widgets::max_total(standings)))
            @for problem in &standings.problems {
                @let sort = format!("score-{}", problem.name);
                (header(&sort, &problem.name, problem.lowest_is_best, problem.max_score))
            }
        }
    }
}

fn row(row: &Row, problems: &[ProblemInfo]) -> Markup {
    html! {
        tr {
            td data-value=(row.rank) { (row.rank) }
            th scope="row" {
                a href={ "#" (address::contestant(&row.contestant)) } { (name(&row.contestant)) }
            }
            td data-value=(row.total) { (show_score(row.total)) @if row.is_incomplete() { "+" } }
            @for (cell, problem) in row.cells.iter().zip(problems) {
                @if let Some(cell) = cell {
                    (score(*cell, &row.contestant, problem))
                } @else {
                    td .none { "–" span .unseen { " nothing handed in" } }
                }
            }
        }
    }
}

fn score(cell: Cell, contestant: &str, problem: &ProblemInfo) -> Markup {
    html! {
        td .(widgets::tone_of_cell(cell, problem)) data-value=[cell.score] {
            a href={ "#" (address::submission(contestant, &problem.name)) } {
                (widgets::score(cell.score, None)) " " small { (cell.verdict.code()) }
            }
        }
    }
}
