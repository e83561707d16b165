//! All that one contestant submitted to a timed contest, in order.

use maud::{Markup, html};

use super::board::show_tries;
use super::submission::Submission;
use super::widgets::{self, badge, name};
use crate::base::units::show_score;
use crate::contest::clock::Time;
use crate::contest::rules::Scoring;
use crate::contest::standings::{Cell, Judged, ProblemInfo, Row};
use crate::contest::timeline::Timeline;

pub struct History<'a> {
    pub timeline: &'a Timeline,
    pub problems: &'a [ProblemInfo],
    pub row: &'a Row,
    /// One for each of the row's attempts.
    pub judged: &'a [Judged],
}

impl History<'_> {
    /// A line for each submission. `address` gives the place of a problem's details.
    pub fn table(&self, address: impl Fn(&ProblemInfo) -> String) -> Markup {
        let has_scores = !self.timeline.rules.is_icpc();
        html! {
            @if !self.judged.is_empty() {
                section .card.history {
                    h2 { "Submissions" }
                    table {
                        thead {
                            tr {
                                th scope="col" { "Time" }
                                th scope="col" { "Problem" }
                                th scope="col" { "Verdict" }
                                @if has_scores { th .number scope="col" { "Score" } }
                            }
                        }
                        tbody {
                            @for &index in self.timeline.attempts_of(self.row) {
                                @let (attempt, cell) = (&self.timeline.attempts[index], self.timeline.cell(index));
                                @let problem = &self.problems[attempt.problem];
                                tr {
                                    td .unbroken { (attempt.time.in_seconds()) }
                                    td { a href={ "#" (address(problem)) } { (name(&problem.name)) } }
                                    td { (badge(cell.verdict)) " " small { (self.exclusion(index)) } }
                                    @if has_scores { td .number { (widgets::score(cell.score, problem.max_score)) } }
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    /// What a problem's card has under `icpc`, in place of a score.
    pub fn tries(&self, problem: usize) -> Markup {
        let tally = &self.timeline.scored(self.row).cells[problem];
        html! {
            @if let Some(time) = tally.scored_at { span .unseen { "solved in minute " } (time.minutes()) " " }
            small { (show_tries(tally)) }
        }
    }

    /// The own result of the submission that a cell shows, and what to say of it.
    pub fn about_shown(&self, problem: usize, cell: Cell) -> (Cell, Markup) {
        let Some(index) = self.timeline.shown(self.row, problem) else { return (cell, html! {}) };
        let (own, is_ioi) = (self.timeline.cell(index), self.timeline.rules.scoring == Scoring::Ioi);
        let remark = html! {
            p .quiet {
                "Submitted at " (self.timeline.attempts[index].time.in_seconds()) "."
                @if let Some(score) = cell.score.filter(|_| is_ioi && cell.score != own.score) {
                    " With the best of each subtask from the other submissions, the problem earns "
                    b { (show_score(score)) } "."
                }
            }
        };
        (own, remark)
    }

    /// The submissions to a problem that its cell does not show, each folded.
    pub fn others(&self, problem: usize, budget: usize) -> Markup {
        let shown = self.timeline.shown(self.row, problem);
        let all = self.timeline.attempts_of(self.row).iter().copied().zip(self.judged);
        let others = all
            .filter(|&(index, _)| self.timeline.attempts[index].problem == problem && Some(index) != shown);
        let problem = &self.problems[problem];
        html! {
            @for (index, judged) in others {
                @let (time, cell) = (self.timeline.attempts[index].time.in_seconds(), self.timeline.cell(index));
                @let (heading, remark) = (html! { "Submitted at " (time) }, html! {});
                details .attempt {
                    summary { "Also at " (time) " " (badge(cell.verdict)) " " small { (self.exclusion(index)) } }
                    div { (Submission { problem, cell, judged, heading, remark, is_adjusted: false, budget }.markup()) }
                }
            }
        }
    }

    /// Why a submission does not count, if it does not.
    fn exclusion(&self, index: usize) -> &'static str {
        let attempt = &self.timeline.attempts[index];
        let tally = &self.timeline.scored(self.row).cells[attempt.problem];
        let is_after_solving =
            tally.is_solved() && tally.deciding.is_some_and(|(solving, _)| solving < index);
        match attempt.time {
            time if time < Time::START => "before the start, so it does not count",
            _ if !self.timeline.counts(index) => "after the end, so it does not count",
            _ if self.timeline.rules.is_icpc() && is_after_solving => "already solved, so it does not count",
            _ => "",
        }
    }
}
