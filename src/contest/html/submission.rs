//! One submission, from its score to its source.

use maud::{Markup, html};

use super::cases;
use super::widgets::{self, Line, badge, block, name};
use crate::base::text::printable;
use crate::base::units::{show_size, show_time};
use crate::contest::listing::{Listing, cut};
use crate::contest::standings::{Cell, Judged, ProblemInfo};
use crate::model::{GroupResult, Outcome, Verdict};

/// The limit on a compiler message, judge error or notice.
const MAX_MESSAGE_BYTES: usize = 8 << 10;
/// Source lines shown. Each is an element of its own, to get a line number.
const MAX_SOURCE_LINES: usize = 5000;

pub struct Submission<'a> {
    pub problem: &'a ProblemInfo,
    pub cell: Cell,
    /// All of it is shown, so it holds only what the reader may see.
    pub judged: &'a Judged,
    pub heading: Markup,
    /// Goes below the heading.
    pub remark: Markup,
    /// Whether the teacher gave the score, which is then complete.
    pub is_adjusted: bool,
    /// The bytes of source and evidence to show.
    pub budget: usize,
}

impl Submission<'_> {
    pub fn markup(self) -> Markup {
        let Self { problem, cell, judged: Judged { outcome, files }, heading, remark, is_adjusted, budget } =
            self;
        let message = |text| cut(text, MAX_MESSAGE_BYTES.min(budget / 2));
        html! {
            div .heading {
                div {
                    h2 { (heading) }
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
            (remark)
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
                (cases::sections(&outcome.cases, budget / 2))
            }
            (sources(files, budget / 2))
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

pub fn sources(files: &[Listing], mut budget: usize) -> Markup {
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
