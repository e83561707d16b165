//! A page to hand to one contestant. It reveals no secret case and nothing of anyone else.

use std::io::{self, Write};

use maud::html;

use super::contestant::{Page, Reader};
use super::document::{self, Kind};
use super::{MAX_TEXT, fetch_row};
use crate::contest::standings::{Column, Fetch, Judged, Row, Standings};
use crate::model::{CaseResult, Outcome, Verdict};

/// Stands for the true reason, which may quote a secret file.
const JUDGE_ERROR: &str = "this could not be judged in full. Ask whoever graded it.";

/// Writes the feedback page of one row.
pub fn write_feedback(
    standings: &Standings,
    row: &Row,
    fetch: &Fetch,
    out: &mut dyn Write,
) -> io::Result<()> {
    let submissions: Vec<_> = (fetch_row(row, fetch)?.into_iter().zip(&standings.problems))
        .map(|(judged, column)| {
            judged
                .map(|Judged { outcome, files }| Judged { outcome: without_secrets(outcome, column), files })
        })
        .collect();
    let page = Page { standings, row, submissions: &submissions, reader: Reader::Contestant, room: MAX_TEXT };
    document::write(Kind::Feedback, "Contest feedback", html! {}, out, |out| {
        document::put(html! { div .view.current { (page.markup()) } }, out)
    })
}

/// Every field is named, so that a new one does not compile until someone has judged it safe.
fn without_secrets(outcome: Outcome, column: &Column) -> Outcome {
    let fault = outcome.judge_error().map(|_| JUDGE_ERROR.to_owned());
    let mut secrets = 0;
    let case = |(index, case): (usize, CaseResult)| {
        if !column.cases.get(index).is_some_and(|known| known.is_sample && known.name == case.name) {
            // A name can describe its input, and a program can spell the input in its time or memory.
            secrets += 1;
            CaseResult::new(&format!("secret case {secrets}"), case.verdict, "")
        } else if case.verdict == Verdict::JudgeError {
            CaseResult::new(&case.name, case.verdict, "")
        } else {
            case
        }
    };
    Outcome {
        problem: outcome.problem,
        submission: outcome.submission,
        language: outcome.language,
        sandbox: outcome.sandbox,
        limits: outcome.limits,
        verdict: outcome.verdict,
        score: outcome.score,
        compile_message: outcome.compile_message,
        fault,
        cases: outcome.cases.into_iter().enumerate().map(case).collect(),
        notices: Vec::new(),
    }
}
