//! The markup for names, verdicts and scores that every view shares.

use std::collections::BTreeSet;

use maud::{Markup, Render, html};

use crate::base::text::{printable, printable_line};
use crate::base::units::show_score;
use crate::contest::standings::{Cell, ProblemInfo, Standings};
use crate::model::Verdict;
pub use crate::report::meaning;

/// Untrusted text on one line, with control characters escaped.
pub struct Line<'a>(pub &'a str);

impl Render for Line<'_> {
    fn render_to(&self, buffer: &mut String) {
        printable_line(self.0).render_to(buffer);
    }
}

/// Untrusted text as a block. It starts with a newline, since an HTML parser drops the first in `<pre>`.
pub fn block(text: &str) -> Markup {
    html! { pre { "\n" @if text.is_empty() { i { "nothing" } } @else { (printable(text)) } } }
}

/// A name, isolated so that one written right to left does not reorder its neighbours.
pub fn name(name: &str) -> Markup {
    html! { bdi { (Line(name)) } }
}

pub fn title(problem: &ProblemInfo) -> Markup {
    name(problem.title.as_deref().unwrap_or(&problem.name))
}

/// `40 / 100`, or `?` for a score that is incomplete.
pub fn score(score: Option<f64>, max: Option<f64>) -> Markup {
    html! {
        (score.map_or("?".to_owned(), show_score))
        @if let Some(max) = max.filter(|max| max.is_finite()) { small { " / " (show_score(max)) } }
    }
}

pub fn max_total(standings: &Standings) -> Option<f64> {
    standings.problems.iter().map(|problem| problem.max_score).sum()
}

pub fn badge(verdict: Verdict) -> Markup {
    html! { b .badge.(tone(verdict)) { (verdict.code()) } }
}

/// Spells out these verdicts' codes, each once.
pub fn legend(verdicts: impl Iterator<Item = Verdict>) -> Markup {
    html! {
        dl .legend {
            @for verdict in verdicts.collect::<BTreeSet<_>>() {
                div { dt { b { (verdict.code()) } } dd { (meaning(verdict)) } }
            }
        }
    }
}

/// The class in theme.css that colours a verdict.
pub fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "good",
        Verdict::JudgeError => "open",
        Verdict::Skipped => "none",
        _ => "bad",
    }
}

/// Like [`tone`], but a score between nothing and full marks has one of its own.
pub fn tone_of_cell(cell: Cell, problem: &ProblemInfo) -> &'static str {
    match (cell.score, problem.max_score) {
        (None, _) => tone(Verdict::JudgeError),
        _ if problem.lowest_is_best => tone(cell.verdict),
        (Some(score), Some(max)) if max > 0.0 && score >= max => tone(Verdict::Accepted),
        (Some(score), Some(_)) if score > 0.0 => "part",
        _ => tone(cell.verdict),
    }
}
