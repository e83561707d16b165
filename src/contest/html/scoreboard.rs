//! The scoreboard. It is whole without the script, which sorts it by each cell's `data-value`.

use maud::{Markup, html};

use super::board::Board;
use super::widgets::{self, Line, name};
use super::{address, decisions, leaders, review};
use crate::base::Level;
use crate::base::units::{show_count, show_score};
use crate::contest::scoring::View;
use crate::contest::standings::{Cell, ProblemInfo, Row, Standings};

/// If the problems' columns take more characters than this, the table may scroll sideways on any screen.
const CHARS_THAT_FIT: usize = 70;
const MIN_COLUMN_CHARS: usize = 10;

pub fn view(standings: &Standings) -> Markup {
    let Standings { problems, rows, .. } = standings;
    let cells = || rows.iter().flat_map(|row| row.cells.iter().flatten());
    let board = standings.timeline.as_ref().map(|timeline| Board {
        rules: &timeline.rules,
        problems,
        contestants: &timeline.contestants,
        rows: &timeline.board,
    });
    html! {
        section #scoreboard .view.current {
            div .heading {
                div {
                    h1 tabindex="-1" { "Scoreboard" }
                    p .quiet {
                        (show_count(rows.len(), "contestant")) " · "
                        (show_count(problems.len(), "problem")) " · "
                        (show_count(standings.count_submissions(), "submission"))
                    }
                }
                input #search type="search" placeholder="Find a contestant" aria-label="Find a contestant"
                    aria-keyshortcuts="/" autocomplete="off" spellcheck="false";
            }
            (cautions(standings, review::count_incomplete(standings)))
            p #found .quiet role="status" {}
            div .board.timed[board.is_some()].wide[board.as_ref().map_or_else(|| is_wide(problems), Board::is_wide)] {
                table {
                    thead { (headers(standings, board.as_ref())) }
                    tbody {
                        @match &board {
                            Some(board) => (board.body(&|contestant, problem| Some(link(board, contestant, problem)))),
                            None => @for each in rows { (row(each, problems)) },
                        }
                    }
                }
            }
            button #more type="button" hidden {}
            @if let (Some(board), Some(timeline)) = (&board, &standings.timeline) {
                (board.legend())
                (leaders::chart(timeline.contest(problems), board.contestants, board.rows, View::JURY))
            } @else {
                (widgets::legend(cells().map(|cell| cell.verdict)))
            }
            (decisions::lists(standings))
        }
    }
}

fn link(board: &Board, contestant: usize, problem: Option<usize>) -> String {
    let contestant = &board.contestants[contestant];
    let to_cell = |problem: usize| address::submission(contestant, &board.problems[problem].name);
    format!("#{}", problem.map_or_else(|| address::contestant(contestant), to_cell))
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

fn headers(standings: &Standings, board: Option<&Board>) -> Markup {
    let text = |label: &str, max: Option<f64>| {
        html! {
            span { (name(label)) }
            @if let Some(max) = max { " " small { "of " (show_score(max)) } }
        }
    };
    let header = |sort: &str, lowest_is_best: bool, text: Markup| {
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
            (header("rank", true, text("Rank", None)))
            (header("name", true, text("Contestant", None)))
            @let max_total = widgets::max_total(standings).filter(|_| !standings.is_icpc());
            (header("total", false, text(board.map_or("Total", Board::sum_heading), max_total)))
            @for (index, problem) in standings.problems.iter().enumerate() {
                @let text = board.map_or_else(|| text(&problem.name, problem.max_score), |board| board.heading(index));
                (header(&format!("score-{}", problem.name), problem.lowest_is_best && !standings.is_icpc(), text))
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
