//! The scoreboard of a timed contest. It shows only what its rows hold, so the public's gives nothing away.

use maud::{Markup, html};

use super::widgets::{self, name};
use crate::base::units::{show_count, show_score};
use crate::contest::rules::Rules;
use crate::contest::scoring::{Row, Tally};
use crate::contest::standings::{ProblemInfo, label};

pub struct Board<'a> {
    pub rules: &'a Rules,
    pub problems: &'a [ProblemInfo],
    pub contestants: &'a [String],
    pub rows: &'a [Row],
}

/// Where the name of the contestant with this index leads, or their cell for a problem.
pub type Link<'a> = dyn Fn(usize, Option<usize>) -> Option<String> + 'a;

impl Board<'_> {
    /// The whole table, with no script.
    pub fn table(&self, link: &Link) -> Markup {
        html! {
            div .board.timed.wide[self.is_wide()] role="region" aria-label="Scoreboard" tabindex="0" {
                table {
                    thead {
                        tr {
                            @for heading in ["Rank", "Contestant", self.sum_heading()] {
                                th scope="col" { div { (heading) } }
                            }
                            @for index in 0..self.problems.len() { th scope="col" { div { (self.heading(index)) } } }
                        }
                    }
                    tbody .whole { (self.body(link)) }
                }
            }
            (self.legend())
        }
    }

    pub fn is_wide(&self) -> bool {
        self.problems.len() > 8
    }

    pub fn sum_heading(&self) -> &'static str {
        if self.rules.is_icpc() { "Solved" } else { "Total" }
    }

    pub fn heading(&self, problem: usize) -> Markup {
        let info = &self.problems[problem];
        html! {
            span { (label(problem)) }
            @if !info.name.eq_ignore_ascii_case(&label(problem)) {
                " " small title=(widgets::Line(&info.name)) { (name(&info.name)) }
            }
        }
    }

    pub fn body(&self, link: &Link) -> Markup {
        html! {
            @for row in self.rows {
                tr data-contestant=(row.contestant) {
                    td data-value=(row.rank) { (row.rank) }
                    th scope="row" { a href=[link(row.contestant, None)] { (name(&self.contestants[row.contestant])) } }
                    (self.sum(row))
                    @for (problem, tally) in row.cells.iter().enumerate() {
                        @if tally.is_empty() {
                            td .none {}
                        } @else {
                            (self.cell(tally, &self.problems[problem], link(row.contestant, Some(problem))))
                        }
                    }
                }
            }
        }
    }

    fn sum(&self, row: &Row) -> Markup {
        let more = if row.is_incomplete() { "+" } else { "" };
        html! {
            @if self.rules.is_icpc() {
                td data-value={ "-" (row.rank) } {
                    (row.solved) (more) " " small { span .unseen { "penalty " } (row.penalty) }
                }
            } @else {
                td data-value=(row.total) { (show_score(row.total)) (more) }
            }
        }
    }

    fn cell(&self, tally: &Tally, problem: &ProblemInfo, link: Option<String>) -> Markup {
        let is_icpc = self.rules.is_icpc();
        let is_full =
            tally.is_solved() || problem.max_score.is_some_and(|max| max > 0.0 && tally.score >= max);
        let tone = match tally.scored_at {
            _ if tally.pending > 0 => "open",
            _ if tally.is_first => "good first",
            _ if is_full => "good",
            Some(_) => "part",
            None if tally.tries == 0 => "none",
            None => "bad",
        };
        let minute = tally.scored_at.map(|time| time.minutes());
        // The report sorts by it, the highest first.
        let value = if is_icpc { minute.map(|minute| -minute as f64) } else { Some(tally.score) };
        html! {
            td class=(tone) data-value=[value] {
                a href=[link] {
                    @match minute {
                        Some(minute) if is_icpc => { span .unseen { "solved in minute " } (minute) },
                        None if tally.pending > 0 => "?",
                        _ if is_icpc => { "–" span .unseen { " not solved" } },
                        _ => (show_score(tally.score)),
                    }
                    " " small { @if tally.is_first { "★ " span .unseen { "first to solve, " } } (show_tries(tally)) }
                    @if tally.pending > 0 { span .unseen { " pending" } }
                }
            }
        }
    }

    pub fn legend(&self) -> Markup {
        let entry =
            |sign: &str, meaning: &str| html! { div { dt .unbroken { b { (sign) } } dd { (meaning) } } };
        let has_pending = self.rows.iter().flat_map(|row| &row.cells).any(|tally| tally.pending > 0);
        html! {
            dl .legend {
                @if self.rules.is_icpc() {
                    @let cost = show_count(self.rules.penalty as usize, "minute");
                    (entry("Solved", &format!("with the penalty: the minute of each solve, and {cost} for each rejected try before it")))
                    (entry("★", "first to solve"))
                }
                @if has_pending { (entry("2 + 1", "two tries, and one whose result is not shown yet")) }
            }
        }
    }
}

pub(super) fn show_tries(tally: &Tally) -> String {
    match (tally.tries, tally.pending) {
        (1, 0) => "1 try".to_owned(),
        (tries, 0) => format!("{tries} tries"),
        (tries, pending) => format!("{tries} + {pending}"),
    }
}
