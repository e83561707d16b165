//! A page to hand to one contestant. It shows nothing of anyone else, and no secret case until those are revealed.

use std::io::{self, Write};

use maud::html;

use super::contestant::{Audience, Page};
use super::document::{self, Kind};
use super::{MAX_SUBMISSION_TEXT_BYTES, fetch_attempts, fetch_row};
use crate::contest::standings::{Fetch, Judged, ProblemInfo, Row, Standings};
use crate::model::Outcome;
use crate::report::secrecy::{without_advice_on_flags, without_secrets};

/// Writes the feedback page of one row.
pub fn write_feedback(
    standings: &Standings,
    row: &Row,
    fetch: &Fetch,
    out: &mut dyn Write,
) -> io::Result<()> {
    let submissions: Vec<_> = (fetch_row(row, fetch)?.into_iter().zip(&standings.problems))
        .map(|(judged, problem)| {
            judged.map(|Judged { outcome, files }| Judged {
                outcome: shown(outcome, problem, standings.is_revealed),
                files,
            })
        })
        .collect();
    let attempts =
        Vec::from_iter(fetch_attempts(standings, row, fetch)?.into_iter().map(|(problem, judged)| Judged {
            outcome: shown(judged.outcome, problem, standings.is_revealed),
            ..judged
        }));
    let page = Page {
        attempts: &attempts,
        standings,
        row,
        submissions: &submissions,
        audience: Audience::Contestant,
        budget: MAX_SUBMISSION_TEXT_BYTES,
    };
    document::write(Kind::Plain, "Contest feedback", html! {}, out, |out| {
        document::put(html! { div .view.current { (page.markup()) } }, out)
    })
}

fn shown(mut outcome: Outcome, problem: &ProblemInfo, is_revealed: bool) -> Outcome {
    let is_sample = |index: usize, name: &str| {
        problem.cases.get(index).is_some_and(|known| known.is_sample && known.name == name)
    };
    outcome.compile_message = without_advice_on_flags(&outcome.compile_message);
    without_secrets(outcome, |index, name| is_revealed || is_sample(index, name))
}
