//! Turns case results into a score, and checks a score against an expectation. It runs nothing.

mod aggregated;
mod expectation;
mod graded;
mod subtasks;
mod test_points;
#[cfg(test)]
mod tests;

pub use expectation::{Mismatch, Shortfall, shortfall};

use crate::base::units::show_score;
use crate::model::{CaseResult, FULL_MARKS, Points, Problem, Score, Scoring, Source, Verdict};

/// Scores are shown to six decimals, and closer ones count as equal.
const EPSILON: f64 = 1e-6;

/// Runs a package's scorer with these arguments and this stdin. Gives its stdout, or why it failed.
pub type RunScorer<'a> = dyn FnMut(&Source, &[String], &str) -> Result<String, String> + 'a;

/// A fault in a problem's scoring that no single case causes. It makes the verdict `JE`.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the package's grader failed on {group}: {cause}")]
    GroupScorer { group: String, cause: String },
    #[error(
        "{group} scored {}, outside the range {} to {} that the package sets; correct the range or the points",
        show_score(*score), show_score(*least), show_score(*most)
    )]
    OutOfRange { group: String, score: f64, least: f64, most: f64 },
}

/// A warning if a checker's score could not be scaled, so that its case got full points.
pub fn unscaled_notice(problem: &Problem, results: &[CaseResult]) -> Option<String> {
    let is_unscaled = |result: &&CaseResult| matches!(result.points, Some(Points::Absolute(_)));
    let case = &results.iter().find(is_unscaled).filter(|_| !problem.policy.absolute_points)?.name;
    Some(format!(
        "the checker's score for {case} could not be scaled to 0-1, so the case got full points; to give a \
         share, write score_multiplier.txt and no score.txt"
    ))
}

/// Applies the scoring's rules for a checker's points to one case. Doing it again changes nothing.
///
/// Points that break the rules make the case `JE`, and Polygon's points decide between `AC` and `WA`.
pub fn apply_points(problem: &Problem, case: usize, result: &mut CaseResult) {
    let fault = match &problem.scoring {
        Scoring::Subtasks(subtasks) if subtasks::apply_thresholds(subtasks, case, result) => None,
        Scoring::PassFail | Scoring::Subtasks(_) => {
            subtasks::checker_fault(result).filter(|_| problem.policy.absolute_points).map(str::to_owned)
        }
        Scoring::Graded(grading) => graded::checker_fault(grading, result).map(str::to_owned),
        Scoring::Aggregated(aggregation) => aggregated::score_case(aggregation, case, result).err(),
        Scoring::TestPoints(points) => test_points::apply_points(points, case, result).err(),
    };
    if let Some(fault) = fault {
        result.verdict = Verdict::JudgeError;
        result.message = format!("the checker {fault}");
        result.points = None;
    }
}

/// Applies points to `results` and scores them, one for each of the problem's cases. What was not run earns nothing.
pub fn fold(
    problem: &Problem,
    results: &mut [CaseResult],
    run_scorer: &mut RunScorer,
) -> Result<Score, Error> {
    for (case, result) in results.iter_mut().enumerate() {
        apply_points(problem, case, result);
    }
    match &problem.scoring {
        Scoring::PassFail => Ok(subtasks::pass_fail(results)),
        Scoring::Subtasks(subtasks) => {
            Ok(subtasks::round(subtasks::fold(subtasks, results), problem.rounding))
        }
        Scoring::Graded(grading) => graded::fold(grading, results, run_scorer),
        Scoring::Aggregated(aggregation) => aggregated::fold(aggregation, results),
        Scoring::TestPoints(points) => Ok(test_points::fold(points, results)),
    }
}

/// Whether the problem's rules still count a case, given the verdicts that are known of earlier ones.
pub fn can_matter(problem: &Problem, case: usize, verdict_of: &dyn Fn(usize) -> Option<Verdict>) -> bool {
    let has_failed = |earlier| earlier < case && verdict_of(earlier).is_some_and(Verdict::is_failure);
    match &problem.scoring {
        Scoring::PassFail => !(0..case).any(has_failed),
        Scoring::Subtasks(subtasks) => {
            // A checker may still give a share to an answer that it rejects.
            let has_checker = problem.task.programs().next().is_some();
            let may_share = |earlier| has_checker && verdict_of(earlier) == Some(Verdict::WrongAnswer);
            subtasks::can_matter(subtasks, case, &|earlier| has_failed(earlier) && !may_share(earlier))
        }
        Scoring::Graded(grading) => graded::can_matter(&grading.root, case, &has_failed),
        Scoring::Aggregated(aggregation) => aggregated::can_matter(aggregation, case, &has_failed),
        Scoring::TestPoints(points) => test_points::can_matter(points, case, &has_failed),
    }
}

/// The verdict of a group: that of its first failure, and `AC` only once all of it has run.
fn verdict_of_group(cases: impl Iterator<Item = usize> + Clone, results: &[CaseResult]) -> Verdict {
    let mut verdicts = cases.map(|case| results[case].verdict);
    match Verdict::of_all(verdicts.clone()) {
        Verdict::Accepted if verdicts.any(|verdict| verdict == Verdict::Skipped) => Verdict::Skipped,
        verdict => verdict,
    }
}

/// Rounds to six decimals, so that thirds add up to a whole.
pub fn rounded(score: f64) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    if score.abs() < 1e9 { (score * 1e6).round() / 1e6 + 0.0 } else { score }
}

/// Formatting rounds the exact value, as Python's `round` does for CMS.
pub fn to_decimals(score: f64, decimals: u8) -> f64 {
    format!("{score:.0$}", decimals.into()).parse().unwrap_or(score)
}
