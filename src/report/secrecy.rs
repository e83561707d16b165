//! What a contestant may see of an outcome.

use crate::model::{CaseResult, Cause, HIDDEN_FILE_HINT, Outcome, Verdict};

/// Shown in place of a judge error's message, which may quote a secret file.
const JUDGE_ERROR: &str = "this could not be judged in full. Ask whoever graded it.";

/// Removes all that reveals a case which is not open, by its index and name.
/// Every field is named, so a new one must be reviewed here.
pub fn without_secrets(outcome: Outcome, is_open: impl Fn(usize, &str) -> bool) -> Outcome {
    let fault = outcome.judge_error().map(|_| JUDGE_ERROR.to_owned());
    let mut secrets = 0;
    let case = |(index, case): (usize, CaseResult)| {
        if !is_open(index, &case.name) {
            // Keep only the verdict and the cause's fixed sentence: a name can describe the input, and a
            // program can leak it through its usage.
            secrets += 1;
            let cause = case.evidence.and_then(|evidence| evidence.cause).map_or("", Cause::sentence);
            CaseResult::new(&format!("secret case {secrets}"), case.verdict, cause)
        } else if case.verdict == Verdict::JudgeError {
            CaseResult { evidence: case.evidence, ..CaseResult::new(&case.name, case.verdict, "") }
        } else {
            CaseResult { message: case.message.replacen(HIDDEN_FILE_HINT, "", 1), ..case }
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
