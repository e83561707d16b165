//! Scores pass-fail problems and plain subtasks.

use super::{FULL_MARKS, rounded, to_decimals, verdict_of_group};
use crate::model::{CaseResult, GroupResult, Points, Rounding, Score, Subtask, SubtaskScoring, Verdict};

pub fn pass_fail(results: &[CaseResult]) -> Score {
    let passed = !results.is_empty() && results.iter().all(|result| share(result) == 1.0);
    Score { earned: if passed { FULL_MARKS } else { 0.0 }, max: FULL_MARKS, ..Score::default() }
}

pub fn fold(subtasks: &[Subtask], results: &[CaseResult]) -> Score {
    let mut score = Score::default();
    for Subtask { name, points, cases, rule } in subtasks {
        let shares = cases.iter().map(|&case| share(&results[case]));
        let earned = points
            * match rule {
                _ if cases.is_empty() => 0.0,
                SubtaskScoring::Min => shares.fold(1.0, f64::min),
                SubtaskScoring::Sum => shares.sum::<f64>() / cases.len() as f64,
                SubtaskScoring::Mul => shares.product(),
                SubtaskScoring::Threshold(most) => {
                    f64::from(cases.iter().all(|&case| is_within(&results[case], *most)))
                }
            };
        score.earned += earned;
        score.max += points;
        score.groups.push(GroupResult {
            name: name.clone(),
            verdict: verdict_of_group(cases.iter().copied(), results),
            score: earned,
            max_score: *points,
            cases: cases.clone(),
        });
    }
    Score { earned: rounded(score.earned), max: rounded(score.max), ..score }
}

/// What can be earned is rounded too, so that passing every case still gives full marks.
pub fn round(mut score: Score, rounding: Option<Rounding>) -> Score {
    let Some(Rounding { decimals, is_by_subtask }) = rounding else { return score };
    let round = |points: f64| to_decimals(points, decimals);
    if is_by_subtask {
        (score.earned, score.max) = (0.0, 0.0);
        for group in &mut score.groups {
            (group.score, group.max_score) = (round(group.score), round(group.max_score));
            score.earned += group.score;
            score.max += group.max_score;
        }
    }
    Score { earned: round(score.earned), max: round(score.max), ..score }
}

/// Until something has failed, even a case in no subtask decides the verdict.
pub fn can_matter(subtasks: &[Subtask], case: usize, earned_nothing: &dyn Fn(usize) -> bool) -> bool {
    let is_open = |subtask: &Subtask| {
        subtask.rule == SubtaskScoring::Sum || !subtask.cases.iter().any(|&other| earned_nothing(other))
    };
    !(0..case).any(earned_nothing)
        || subtasks.iter().any(|subtask| is_open(subtask) && subtask.cases.contains(&case))
}

/// Refuses a checker's points in a package that has none, since they cannot be scaled.
pub fn checker_fault(result: &CaseResult) -> Option<&'static str> {
    let Some(Points::Absolute(points)) = result.points else { return None };
    (result.verdict == Verdict::Accepted || points != 0.0).then_some(
        "gave points, but the package has none; give its tests points, or use a checker that only accepts or rejects",
    )
}

/// In a subtask with a threshold, an outcome is a measure and not a share, and the threshold decides the verdict.
/// Returns whether the case is in such a subtask.
pub fn apply_thresholds(subtasks: &[Subtask], case: usize, result: &mut CaseResult) -> bool {
    let threshold = |subtask: &Subtask| match subtask.rule {
        SubtaskScoring::Threshold(most) if subtask.cases.contains(&case) => Some(most),
        _ => None,
    };
    let Some(most) = subtasks.iter().filter_map(threshold).reduce(f64::min) else { return false };
    if matches!(result.verdict, Verdict::Accepted | Verdict::WrongAnswer) {
        result.points = Some(Points::Fraction(outcome(result)));
        result.verdict = if is_within(result, most) { Verdict::Accepted } else { Verdict::WrongAnswer };
    }
    true
}

fn is_within(result: &CaseResult, most: f64) -> bool {
    outcome(result) > 0.0 && outcome(result) <= most
}

/// How much of its worth a case earned, from 0 to 1.
fn share(result: &CaseResult) -> f64 {
    outcome(result).min(1.0)
}

fn outcome(result: &CaseResult) -> f64 {
    match (result.verdict, result.points) {
        (Verdict::Accepted | Verdict::WrongAnswer, Some(Points::Fraction(share))) if share >= 0.0 => share,
        (Verdict::Accepted, None | Some(Points::Absolute(_))) => 1.0,
        _ => 0.0,
    }
}
