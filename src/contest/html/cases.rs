//! A submission's cases: the first failure in full, and a line for each that opens on its evidence.

use maud::{Markup, html};

use super::widgets::{Line, badge, name};
use super::{address, evidence};
use crate::base::units::{MIB, show_count, show_score};
use crate::contest::listing::cut;
use crate::engine::MAX_SAMPLE_BYTES;
use crate::model::{CaseResult, Points, Verdict};
use crate::report::run_remark;

/// A longer list starts folded.
const SHORT_LIST: usize = 12;
const MAX_LINE_BYTES: usize = 200;
/// A text gets this much however small the budget.
const MIN_TEXT_BYTES: usize = 2 << 10;

/// The list shows each case's evidence that still fits in `budget` bytes, in the order of the cases.
pub fn sections(cases: &[CaseResult], mut budget: usize) -> Markup {
    let max_text_bytes = (budget / 4).clamp(MIN_TEXT_BYTES, MAX_SAMPLE_BYTES as usize);
    let details = |case: &CaseResult| evidence::view(case, &first_line(&case.message), max_text_bytes);
    let has_details =
        |case: &CaseResult| case.evidence.is_some() || case.message != first_line(&case.message);
    let mut left_out = 0;
    let mut items = Vec::with_capacity(cases.len());
    for case in cases {
        let shown = has_details(case).then(|| details(case)).filter(|shown| shown.0.len() <= budget);
        left_out += usize::from(has_details(case) && shown.is_none());
        budget -= shown.as_ref().map_or(0, |shown| shown.0.len());
        items.push(html! {
            li data-case=(address::part(&case.name)) {
                @if let Some(shown) = shown {
                    details { summary .case { (line(case)) } (shown) }
                } @else {
                    div .case { (line(case)) }
                }
            }
        });
    }
    html! {
        @if let Some(case) = first_failure(cases) {
            section {
                h3 {
                    @if case.verdict == Verdict::JudgeError { "No verdict on " } @else { "Failure on " }
                    (name(&case.name))
                }
                p { (badge(case.verdict)) " " (Line(&first_line(&case.message))) }
                @if has_details(case) { (details(case)) }
            }
        }
        details open[cases.len() <= SHORT_LIST] {
            summary { "Cases " span .quiet { (tally(cases.iter())) } }
            @if cases.iter().any(|case| case.verdict == Verdict::Skipped) {
                p .quiet { "A case was skipped if it could no longer change the score." }
            }
            ol .cases { @for item in items { (item) } }
            @if left_out > 0 {
                p .quiet {
                    "To keep this page small, it leaves out the details of "
                    (show_count(left_out, "case")) "."
                }
            }
        }
    }
}

/// Such as `2 of 9 passed, 6 skipped`.
pub fn tally<'a>(cases: impl Iterator<Item = &'a CaseResult>) -> Markup {
    let verdicts = Vec::from_iter(cases.map(|case| case.verdict));
    let count = |verdict| verdicts.iter().filter(|&&each| each == verdict).count();
    html! {
        (count(Verdict::Accepted)) " of " (verdicts.len()) " passed"
        @if count(Verdict::Skipped) > 0 { ", " (count(Verdict::Skipped)) " skipped" }
    }
}

/// The first that has evidence, or else the first that has a message. A judge error's is shown elsewhere.
fn first_failure(cases: &[CaseResult]) -> Option<&CaseResult> {
    let failures = || cases.iter().filter(|case| case.verdict.is_failure());
    (failures().find(|case| case.evidence.is_some()))
        .or_else(|| failures().find(|case| case.verdict != Verdict::JudgeError && !case.message.is_empty()))
}

fn first_line(message: &str) -> std::borrow::Cow<'_, str> {
    cut(message.lines().next().unwrap_or_default(), MAX_LINE_BYTES)
}

fn line(case: &CaseResult) -> Markup {
    let was_measured = !case.usage.wall.is_zero();
    let points = case.points.map(|points| match points {
        Points::Absolute(points) => format!("points: {}", show_score(points)),
        Points::Fraction(share) => format!("{}% of the points", show_score(share * 100.0)),
    });
    html! {
        (badge(case.verdict)) " " (name(&case.name)) " "
        @if was_measured {
            span { (format_args!("{:.3}", case.usage.cpu.as_secs_f64())) " s" } " "
            span { (format_args!("{:.1}", case.usage.memory as f64 / MIB as f64)) " MiB" } " "
        } @else {
            span {} span {}
        }
        span {
            (Line(&first_line(&case.message)))
            @for remark in [points.as_deref(), run_remark(case)].into_iter().flatten() {
                " (" (remark) ")"
            }
        }
    }
}
