//! A page to hand to one contestant. It reveals no secret case and nothing of anyone else.

use std::io::{self, Write};

use maud::html;

use super::contestant::{Audience, Page};
use super::document::{self, Kind};
use super::{MAX_SUBMISSION_TEXT_BYTES, fetch_row};
use crate::contest::standings::{Fetch, Judged, ProblemInfo, Row, Standings};
use crate::model::{CaseResult, Outcome, Verdict};

/// Shown in place of a judge error's message, which may quote a secret file.
const JUDGE_ERROR: &str = "this could not be judged in full. Ask whoever graded it.";

/// Writes the feedback page of one row.
pub fn write_feedback(
    standings: &Standings,
    row: &Row,
    fetch: &Fetch,
    out: &mut dyn Write,
) -> io::Result<()> {
    let submissions: Vec<_> = (fetch_row(row, fetch)?.into_iter().zip(&standings.problems))
        .map(|(judged, problem)| {
            judged
                .map(|Judged { outcome, files }| Judged { outcome: without_secrets(outcome, problem), files })
        })
        .collect();
    let page = Page {
        standings,
        row,
        submissions: &submissions,
        audience: Audience::Contestant,
        budget: MAX_SUBMISSION_TEXT_BYTES,
    };
    document::write(Kind::Feedback, "Contest feedback", html! {}, out, |out| {
        document::put(html! { div .view.current { (page.markup()) } }, out)
    })
}

/// Removes all that reveals a secret case. Every field is named, so a new one must be reviewed here.
fn without_secrets(outcome: Outcome, problem: &ProblemInfo) -> Outcome {
    let fault = outcome.judge_error().map(|_| JUDGE_ERROR.to_owned());
    let mut secrets = 0;
    let case = |(index, case): (usize, CaseResult)| {
        if !problem.cases.get(index).is_some_and(|known| known.is_sample && known.name == case.name) {
            // Keep only the verdict: a name can describe the input, and a program can leak it through its usage.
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
        guesses: Vec::new(),
        notices: Vec::new(),
    }
}
