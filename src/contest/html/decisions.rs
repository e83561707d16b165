//! What the teacher changed in the scores, and which sources are identical.

use maud::{Markup, html};

use super::address;
use super::widgets::{self, name};
use crate::base::text::printable;
use crate::base::units::{show_count, show_score};
use crate::contest::standings::{Cell, Decision, Standings};

/// The judged score, the change and the comment, for a submission that has any.
pub fn callout(standings: &Standings, contestant: &str, problem: &str, cell: Cell) -> Markup {
    html! {
        @if let Some(decision) = standings.decision(contestant, problem) {
            p .callout.part {
                (change(decision, cell))
                @if !decision.comment.is_empty() { " " b { "Comment: " } bdi { (printable(&decision.comment)) } }
            }
        }
    }
}

fn change(decision: &Decision, cell: Cell) -> Markup {
    let score = widgets::score(cell.score, None);
    html! {
        @match decision.judged {
            _ if !decision.was_handed_in => "Nothing was handed in.",
            Some(judged) => { "Judged score: " (show_score(judged)) "." },
            None => "The judged score is incomplete.",
        }
        @if decision.is_adjusted { " The teacher set the score to " b { (score) } "." }
        @if let Some(percent) = decision.late_penalty {
            " Late: " (show_score(percent)) "% is taken off"
            @if cell.score.is_some() { ", which leaves " b { (score) } }
            "."
        }
    }
}

/// The lists below the scoreboard. They name other contestants, so no feedback page has them.
pub fn lists(standings: &Standings) -> Markup {
    let link = |contestant: &str, problem: &str| {
        html! { a href={ "#" (address::submission(contestant, problem)) } { (name(contestant)) } }
    };
    let cells = standings.rows.iter().flat_map(|row| {
        let cells = standings.problems.iter().zip(&row.cells);
        cells.filter_map(|(problem, cell)| Some((&row.contestant, &problem.name, (*cell)?)))
    });
    html! {
        @if !standings.decisions.is_empty() {
            section .card {
                h2 { "Adjustments and late work" }
                ul {
                    @for (contestant, problem, cell) in cells {
                        @if let Some(decision) = standings.decision(contestant, problem) {
                            li {
                                (link(contestant, problem)) ", " (name(problem)) ". " (change(decision, cell))
                                " " span .quiet { (name(&decision.comment)) }
                            }
                        }
                    }
                }
            }
        }
        @if !standings.identical.is_empty() {
            section .card {
                // Folded, so that it is neither laid out nor printed with the scoreboard unless asked for.
                details .identical {
                    summary { "Identical sources " span .quiet { (show_count(standings.identical.len(), "group")) } }
                    p .quiet { "These are equal but for whitespace. Short programs can be so by chance." }
                    ul {
                        @for group in &standings.identical {
                            li {
                                (name(&group.problem)) ": "
                                @for (index, contestant) in group.contestants.iter().enumerate() {
                                    @if index > 0 { ", " }
                                    (link(contestant, &group.problem))
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
