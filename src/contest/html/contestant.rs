//! One contestant's page: a card for each problem, and the submissions.

use maud::{Markup, html};

use super::history::History;
use super::submission::Submission;
use super::widgets::{self, Line, badge, name};
use super::{address, decisions};
use crate::contest::standings::{Cell, Judged, ProblemInfo, Row, Standings};

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Jury,
    Contestant,
}

pub struct Page<'a> {
    pub standings: &'a Standings,
    pub row: &'a Row,
    /// One for each of the row's cells. All of it may be shown, so it holds only what the reader may see.
    pub submissions: &'a [Option<Judged>],
    /// In a timed contest, one for each of the row's attempts. The same holds for them.
    pub attempts: &'a [Judged],
    pub audience: Audience,
    /// The bytes of source and evidence to show of each submission.
    pub budget: usize,
}

impl Page<'_> {
    pub fn markup(&self) -> Markup {
        let Self { standings, row, .. } = self;
        let problems = || standings.problems.iter().zip(&row.cells);
        let warnings = standings.warnings.iter();
        let outcomes = self.submissions.iter().flatten().chain(self.attempts).map(|judged| &judged.outcome);
        let verdicts =
            outcomes.flat_map(|each| each.cases.iter().map(|case| case.verdict).chain([each.verdict]));
        html! {
            div .heading {
                div {
                    h1 tabindex="-1" { (name(&row.contestant)) }
                    @if self.audience == Audience::Jury {
                        p .quiet { "Rank " (row.rank) " of " (standings.rows.len()) }
                    }
                }
                p .figure {
                    span .unseen { "Total " }
                    @if let Some(history) = self.history().filter(|_| standings.is_icpc()) {
                        @let scored = history.timeline.scored(row);
                        (scored.solved) small { " solved, penalty " (scored.penalty) }
                    } @else {
                        (widgets::score(Some(row.total), widgets::max_total(standings)))
                    }
                    @if row.is_incomplete() { small { ", incomplete" } }
                }
            }
            @for warning in warnings.filter(|warning| warning.contestant.as_ref() == Some(&row.contestant)) {
                p .callout.part { b { (name(&warning.path)) } " " (Line(&warning.message)) }
            }
            nav .cards aria-label="Submissions" {
                @for (index, (problem, cell)) in problems().enumerate() { (self.card(index, problem, *cell)) }
            }
            @if let Some(history) = self.history() { (history.table(|problem| self.address(problem))) }
            @for (index, ((problem, cell), judged)) in problems().zip(self.submissions).enumerate() {
                @let id = (self.audience == Audience::Contestant).then(|| address::problem(&problem.name));
                article .card id=[id] data-problem=(address::part(&problem.name)) {
                    @if let (Some(cell), Some(judged)) = (cell, judged) {
                        (self.submission(index, *cell, judged))
                    } @else {
                        div { h2 { (widgets::title(problem)) } p .quiet { "Nothing " @if self.is_tried(index) { "counts." } @else { "was handed in." } } }
                    }
                    @if let Some(history) = self.history() { (history.others(index, self.budget)) }
                }
            }
            (widgets::legend(verdicts))
            @if self.audience == Audience::Contestant && !standings.is_revealed {
                p { small { "Of a secret case, only the verdict and the likely cause of a failure are shown." } }
            }
        }
    }

    fn card(&self, index: usize, problem: &ProblemInfo, cell: Option<Cell>) -> Markup {
        let icpc = self.history().filter(|_| self.standings.is_icpc());
        html! {
            a href={ "#" (self.address(problem)) } {
                (name(&problem.name)) " "
                @if let Some(cell) = cell {
                    b {
                        @match icpc {
                            Some(history) => (history.tries(index)),
                            None => (widgets::score(cell.score, problem.max_score)),
                        }
                    }
                    " " (badge(cell.verdict))
                } @else {
                    small { @if self.is_tried(index) { "nothing counts" } @else { "nothing handed in" } }
                }
            }
        }
    }

    fn submission(&self, index: usize, cell: Cell, judged: &Judged) -> Markup {
        let Self { standings, row, budget, .. } = *self;
        let (problem, heading) = (&standings.problems[index], widgets::title(&standings.problems[index]));
        let decision = standings.decision(&row.contestant, &problem.name);
        let is_adjusted = decision.is_some_and(|decision| decision.is_adjusted);
        let (cell, remark) = match self.history() {
            Some(history) => history.about_shown(index, cell),
            None => (cell, decisions::callout(standings, &row.contestant, &problem.name, cell)),
        };
        Submission { problem, cell, judged, heading, remark, is_adjusted, budget }.markup()
    }

    /// Whether there is a timed submission to the problem, within the contest or not.
    fn is_tried(&self, problem: usize) -> bool {
        self.standings.timeline.as_ref().is_some_and(|timeline| {
            timeline.attempts_of(self.row).iter().any(|&index| timeline.attempts[index].problem == problem)
        })
    }

    fn history(&self) -> Option<History<'_>> {
        let (timeline, problems) = (self.standings.timeline.as_ref()?, &self.standings.problems);
        Some(History { timeline, problems, row: self.row, judged: self.attempts })
    }

    fn address(&self, problem: &ProblemInfo) -> String {
        match self.audience {
            Audience::Jury => address::submission(&self.row.contestant, &problem.name),
            Audience::Contestant => address::problem(&problem.name),
        }
    }
}
