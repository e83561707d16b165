//! How names, verdicts and scores look, wherever they stand.

use std::collections::BTreeSet;

use maud::{Markup, Render, html};

use crate::base::text::{printable, printable_line};
use crate::base::units::show_score;
use crate::contest::standings::{Cell, Column, Standings};
use crate::model::Verdict;

/// Someone else's text on one line, with what is invisible spelled out.
pub struct Line<'a>(pub &'a str);

impl Render for Line<'_> {
    fn render_to(&self, buffer: &mut String) {
        printable_line(self.0).render_to(buffer);
    }
}

/// Someone else's text as a block. A parser drops the newline after `<pre>`, so it gets one to drop.
pub fn block(text: &str) -> Markup {
    html! { pre { "\n" @if text.is_empty() { i { "nothing" } } @else { (printable(text)) } } }
}

/// A name, isolated so that one written right to left does not reorder its neighbours.
pub fn name(name: &str) -> Markup {
    html! { bdi { (Line(name)) } }
}

pub fn title(column: &Column) -> Markup {
    name(column.title.as_deref().unwrap_or(&column.name))
}

/// `40 / 100`, or `?` for a score that is incomplete.
pub fn score(score: Option<f64>, max: Option<f64>) -> Markup {
    html! {
        (score.map_or("?".to_owned(), show_score))
        @if let Some(max) = max.filter(|max| max.is_finite()) { small { " / " (show_score(max)) } }
    }
}

pub fn max_total(standings: &Standings) -> Option<f64> {
    standings.problems.iter().map(|column| column.max_score).sum()
}

pub fn badge(verdict: Verdict) -> Markup {
    html! { b .badge.(tone(verdict)) { (verdict.code()) } }
}

pub fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::TimeLimit => "time limit exceeded",
        Verdict::MemoryLimit => "memory limit exceeded",
        Verdict::OutputLimit => "output limit exceeded",
        Verdict::RunTimeError => "run-time error",
        Verdict::CompileError => "does not compile",
        Verdict::JudgeError => "could not be judged",
        Verdict::Skipped => "not run",
    }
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
pub fn tone_of_cell(cell: Cell, column: &Column) -> &'static str {
    match (cell.score, column.max_score) {
        (None, _) => tone(Verdict::JudgeError),
        _ if column.lowest_is_best => tone(cell.verdict),
        (Some(score), Some(max)) if max > 0.0 && score >= max => tone(Verdict::Accepted),
        (Some(score), Some(_)) if score > 0.0 => "part",
        _ => tone(cell.verdict),
    }
}
