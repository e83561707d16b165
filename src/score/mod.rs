//! Turns case results into a score. It runs nothing and reads no file.

mod subtasks;

use crate::outcome::{CaseResult, Score};
use crate::problem::{Problem, Scoring};
use crate::source::Source;
use crate::verdict::Verdict;

/// Runs a package's grader with these arguments and this stdin. Gives its stdout, or why it failed.
pub type Grader<'a> = dyn FnMut(&Source, &[String], &str) -> Result<String, String> + 'a;

/// A fault in a problem's scoring that no single case is the reason for. It makes the verdict `JE`.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the grader failed on group {group}: {cause}")]
    Grader { group: String, cause: String },
}

/// Scores `results`, one for each of the problem's cases. What was not run earns nothing.
///
/// A case whose checker broke the scoring's rules is turned into `JE`.
pub fn fold(problem: &Problem, results: &mut [CaseResult], _grader: &mut Grader) -> Result<Score, Error> {
    Ok(match &problem.scoring {
        Scoring::PassFail => subtasks::pass_fail(results),
        Scoring::Subtasks(subtasks) => subtasks::fold(subtasks, results),
    })
}

/// Whether a case can still change the score, given the verdicts that are known so far.
pub fn can_matter(problem: &Problem, _case: usize, _verdict_of: &dyn Fn(usize) -> Option<Verdict>) -> bool {
    match problem.scoring {
        Scoring::PassFail | Scoring::Subtasks(_) => true,
    }
}

/// The verdict of a group: that of its first failure, and `AC` only once all of it has run.
fn verdict_of_group(cases: &[usize], results: &[CaseResult]) -> Verdict {
    let verdicts = || cases.iter().map(|&case| results[case].verdict);
    match Verdict::of_all(verdicts()) {
        Verdict::Accepted if verdicts().any(|verdict| verdict == Verdict::Skipped) => Verdict::Skipped,
        verdict => verdict,
    }
}
