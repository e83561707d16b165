//! One contestant's page: a card for each problem, and each submission from its score to its source.

use maud::{Markup, html};

use super::widgets::{self, Line, badge, block, name};
use super::{address, cases, decisions};
use crate::base::text::printable;
use crate::base::units::{show_size, show_time};
use crate::contest::listing::{Listing, cut};
use crate::contest::standings::{Cell, Judged, ProblemInfo, Row, Standings};
use crate::model::{GroupResult, Outcome, Verdict};

/// The limit on a compiler message, judge error or notice.
const MAX_MESSAGE_BYTES: usize = 8 << 10;
/// Source lines shown. Each is an element of its own, to get a line number.
const MAX_SOURCE_LINES: usize = 5000;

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
    pub audience: Audience,
    /// The bytes of source and evidence to show of each submission.
    pub budget: usize,
}

impl Page<'_> {
    pub fn markup(&self) -> Markup {
        let Self { standings, row, .. } = self;
        let problems = || standings.problems.iter().zip(&row.cells);
        let warnings = standings.warnings.iter();
        let outcomes = self.submissions.iter().flatten().map(|judged| &judged.outcome);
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
                    (widgets::score(Some(row.total), widgets::max_total(standings)))
                    @if row.is_incomplete() { small { ", incomplete" } }
                }
            }
            @for warning in warnings.filter(|warning| warning.contestant.as_ref() == Some(&row.contestant)) {
                p .callout.part { b { (name(&warning.path)) } " " (Line(&warning.message)) }
            }
            nav .cards aria-label="Submissions" {
                @for (problem, cell) in problems() { (self.card(problem, *cell)) }
            }
            @for ((problem, cell), judged) in problems().zip(self.submissions) {
                @let id = (self.audience == Audience::Contestant).then(|| address::problem(&problem.name));
                article .card id=[id] data-problem=(address::part(&problem.name)) {
                    @if let (Some(cell), Some(judged)) = (cell, judged) {
                        (self.submission(problem, *cell, judged))
                    } @else {
                        div { h2 { (widgets::title(problem)) } p .quiet { "Nothing was handed in." } }
                    }
                }
            }
            (widgets::legend(verdicts))
            @if self.audience == Audience::Contestant && !standings.is_revealed {
                p { small { "Of a secret case, only the verdict and the likely cause of a failure are shown." } }
            }
        }
    }

    fn card(&self, problem: &ProblemInfo, cell: Option<Cell>) -> Markup {
        let address = match self.audience {
            Audience::Jury => address::submission(&self.row.contestant, &problem.name),
            Audience::Contestant => address::problem(&problem.name),
        };
        html! {
            a href={ "#" (address) } {
                (name(&problem.name)) " "
                @if let Some(cell) = cell {
                    b { (widgets::score(cell.score, problem.max_score)) } " " (badge(cell.verdict))
                } @else {
                    small { "nothing handed in" }
                }
            }
        }
    }

    fn submission(&self, problem: &ProblemInfo, cell: Cell, Judged { outcome, files }: &Judged) -> Markup {
        let decision = self.standings.decision(&self.row.contestant, &problem.name);
        let is_adjusted = decision.is_some_and(|decision| decision.is_adjusted);
        let message = |text| cut(text, MAX_MESSAGE_BYTES.min(self.budget / 2));
        html! {
            div .heading {
                div {
                    h2 { (widgets::title(problem)) }
                    p .quiet {
                        (name(&outcome.submission)) " · "
                        @if let Some(language) = &outcome.language { (Line(language)) " · " }
                        span .unbroken {
                            "limits " (show_time(outcome.limits.cpu))
                            " and " (show_size(outcome.limits.memory))
                        }
                    }
                }
                p {
                    (badge(cell.verdict)) " " (widgets::meaning(cell.verdict)) " · "
                    b { (widgets::score(cell.score, problem.max_score)) }
                }
            }
            (decisions::callout(self.standings, &self.row.contestant, &problem.name, cell))
            @if let Some(reason) = outcome.judge_error().filter(|_| !is_adjusted) {
                p .callout.open { b { "The score is incomplete: " } (printable(&message(reason))) }
            }
            @for notice in outcome.notices.iter().filter(|notice| !problem.notices.contains(notice)) {
                p .callout.part { (printable(&message(notice))) }
            }
            @if !outcome.compile_message.trim().is_empty() {
                details open[outcome.verdict == Verdict::CompileError] {
                    summary { "Compiler message" }
                    (block(&message(&outcome.compile_message)))
                }
            }
            @if outcome.cases.iter().any(|case| case.verdict != Verdict::Skipped) {
                (subtasks(outcome))
                (cases::sections(&outcome.cases, self.budget / 2))
            }
            (sources(files, self.budget / 2))
        }
    }
}

fn subtasks(outcome: &Outcome) -> Markup {
    let subtask = |group: &GroupResult| {
        let cases = || group.cases.iter().filter_map(|&case| outcome.cases.get(case));
        let score = (group.verdict != Verdict::JudgeError).then_some(group.score);
        html! {
            tr {
                th scope="row" { (badge(group.verdict)) " " (name(&group.name)) }
                td .quiet {
                    (cases::tally(cases()))
                    @if let Some(case) = cases().find(|case| case.verdict.is_failure()) {
                        ", failing first on " (name(&case.name))
                    }
                }
                td .number { (widgets::score(score, Some(group.max_score))) }
            }
        }
    };
    html! {
        @if !outcome.score.groups.is_empty() {
            table {
                thead {
                    tr {
                        th scope="col" { "Subtask" }
                        th scope="col" { "Cases" }
                        th .number scope="col" { "Score" }
                    }
                }
                tbody { @for group in &outcome.score.groups { (subtask(group)) } }
            }
        }
    }
}

fn sources(files: &[Listing], mut budget: usize) -> Markup {
    let mut source = |text: &str| {
        let lines_end =
            text.match_indices('\n').nth(MAX_SOURCE_LINES - 1).map_or(text.len(), |(at, _)| at + 1);
        let shown = &text[..text.floor_char_boundary(budget.min(lines_end))];
        budget -= shown.len();
        html! {
            pre .source { @for line in printable(shown).lines() { span { (line) "\n" } } }
            @if shown.len() < text.len() { p .quiet { "The rest is left out, to keep this page small." } }
        }
    };
    html! {
        @for file in files {
            details open[files.len() == 1] {
                summary { "Source " span .quiet { (name(&file.name)) } }
                @if let Some(text) = &file.text {
                    (source(text))
                } @else {
                    p .quiet { "This file is not text." }
                }
            }
        }
    }
}
