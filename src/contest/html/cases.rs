//! A submission's cases: the first failure in full, and a line for each that opens on its evidence.

use maud::{Markup, html};

use super::widgets::{Line, badge, block, name};
use crate::base::text::printable;
use crate::base::units::{MIB, show_count, show_score};
use crate::contest::listing::cut;
use crate::model::{CaseResult, Evidence, Mark, Points, Verdict};
use crate::report::run_remark;

/// A longer list starts folded.
const SHORT_LIST: usize = 12;
const MAX_LINE_BYTES: usize = 200;
const MAX_BLOCK_BYTES: usize = 4 << 10;

/// Evidence is shown, in the order of the cases, until it has taken `budget` bytes.
pub fn sections(cases: &[CaseResult], mut budget: usize) -> Markup {
    let passed = cases.iter().filter(|case| case.verdict == Verdict::Accepted).count();
    let first_failure = cases.iter().find(|case| case.verdict.is_failure() && case.evidence.is_some());
    let mut left_out = 0;
    let mut items = Vec::with_capacity(cases.len());
    for case in cases {
        let has_more = case.evidence.is_some() || case.message != first_line(&case.message);
        left_out += usize::from(has_more && budget == 0);
        items.push(if has_more && budget > 0 {
            let evidence = evidence(case);
            budget = budget.saturating_sub(evidence.0.len());
            html! { details { summary .case { (line(case)) } (evidence) } }
        } else {
            html! { div .case { (line(case)) } }
        });
    }
    html! {
        @if let Some(case) = first_failure {
            section {
                h3 { "Failure on " (name(&case.name)) }
                p { (badge(case.verdict)) " " (Line(&first_line(&case.message))) }
                (evidence(case))
            }
        }
        details open[cases.len() <= SHORT_LIST] {
            summary { "Cases " span .quiet { (passed) " of " (cases.len()) " passed" } }
            ol .cases { @for item in items { li { (item) } } }
            @if left_out > 0 {
                p .quiet {
                    "To keep this page small, it leaves out the details of "
                    (show_count(left_out, "case")) "."
                }
            }
        }
    }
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

fn evidence(case: &CaseResult) -> Markup {
    let figure = |caption: &str, text: &str, is_across: bool| {
        html! { figure .across[is_across] { figcaption { (caption) } (block(&cut(text, MAX_BLOCK_BYTES))) } }
    };
    let marked = |caption: &str, text: &str, mark: Option<Mark>| {
        let Some([before, inside, after]) = mark.filter(|_| !text.is_empty()).map(|mark| mark.split(text))
        else {
            return figure(caption, text, false);
        };
        // Whatever is cut, the mark stays.
        let hidden = before.floor_char_boundary(before.len().saturating_sub(MAX_BLOCK_BYTES));
        let before = format!("{}{}", if hidden > 0 { "…" } else { "" }, &before[hidden..]);
        let (inside, after) = (cut(inside, MAX_LINE_BYTES), cut(after, MAX_BLOCK_BYTES));
        html! {
            figure { figcaption { (caption) } pre { "\n" (printable(&before)) mark { (printable(&inside)) } (printable(&after)) } }
        }
    };
    let stderr = case.evidence.as_ref().map_or("", |evidence| &evidence.stderr);
    let message = case.message.strip_suffix(stderr).unwrap_or(&case.message).trim_end();
    html! {
        div .evidence {
            @if message != first_line(&case.message) && !message.is_empty() {
                (figure("Message", message, true))
            }
            @if let Some(Evidence { input, expected, output, transcript, expected_mark, output_mark, .. }) = case.evidence.as_deref() {
                (figure("Input", input, transcript.is_some()))
                @if let Some(transcript) = transcript {
                    (figure("Transcript of a replay, which may differ from the run", transcript, true))
                } @else {
                    (marked("Expected", expected, *expected_mark))
                    (marked("Output", output, *output_mark))
                }
            }
            @if !stderr.is_empty() { (figure("Standard error", stderr, true)) }
        }
    }
}
