//! Scores by the 2025-09 Kattis rules: `max_score`, `score_aggregation` and `require_pass`.

use super::{EPSILON, Error, FULL_MARKS, rounded, verdict_of_group};
use crate::base::units::show_score;
use crate::model::Verdict::*;
use crate::model::{Aggregation, CaseResult, GroupResult, GroupScoring, Points, Score, ScoreGroup};

pub fn fold(scoring: &GroupScoring, results: &[CaseResult]) -> Result<Score, Error> {
    let GroupScoring { is_scored, samples, secret, groups } = scoring;
    if !is_scored {
        let verdict = verdict_of_group(0..results.len(), results);
        let earned = if verdict == Accepted { FULL_MARKS } else { 0.0 };
        return Ok(Score { earned, max: FULL_MARKS, package_verdict: Some(verdict), groups: Vec::new() });
    }
    let scored = if groups.is_empty() { std::slice::from_ref(secret) } else { groups };
    let mut shown =
        scored.iter().map(|group| score_group(scoring, group, results)).collect::<Result<Vec<_>, _>>()?;
    let earned = match secret.aggregation {
        _ if groups.is_empty() => shown[0].score,
        Aggregation::PassFail if shown.iter().all(|group| group.verdict == Accepted) => secret.max_score,
        aggregation => aggregate(aggregation, shown.iter().map(|group| group.score)),
    };
    check_bound(secret, earned)?;
    if !samples.is_empty() {
        let verdict = verdict_of_group(samples.clone(), results);
        let cases = samples.clone().collect();
        shown.insert(0, GroupResult { name: "sample".into(), verdict, score: 0.0, max_score: 0.0, cases });
    }
    let package_verdict = match verdict_of_group(0..results.len(), results) {
        verdict if verdict != JudgeError && earned > 0.0 => Accepted,
        verdict => verdict,
    };
    Ok(Score { earned, max: secret.max_score, package_verdict: Some(package_verdict), groups: shown })
}

fn score_group(
    scoring: &GroupScoring,
    group: &ScoreGroup,
    results: &[CaseResult],
) -> Result<GroupResult, Error> {
    let mut shown = GroupResult {
        name: group.name.clone(),
        verdict: Skipped,
        score: 0.0,
        max_score: group.max_score,
        cases: group.cases.clone().collect(),
    };
    if group.requires.iter().cloned().flatten().any(|case| results[case].verdict != Accepted) {
        return Ok(shown);
    }
    let scores = group.cases.clone().map(|case| score_case(scoring, case, &results[case]).unwrap_or(0.0));
    shown.verdict = verdict_of_group(group.cases.clone(), results);
    shown.score = match group.aggregation {
        Aggregation::PassFail if shown.verdict == Accepted => group.max_score,
        aggregation => aggregate(aggregation, scores),
    };
    check_bound(group, shown.score)?;
    Ok(shown)
}

/// The group that a case is in, or else `secret`. A sample is in none.
fn group_of(scoring: &GroupScoring, case: usize) -> Option<&ScoreGroup> {
    scoring.groups.iter().chain([&scoring.secret]).find(|group| group.cases.contains(&case))
}

/// A case's score, or what its checker did wrong.
pub fn score_case(scoring: &GroupScoring, case: usize, result: &CaseResult) -> Result<f64, String> {
    let worth = match group_of(scoring, case) {
        _ if !scoring.is_scored => None,
        // A checker need not know samples from other cases.
        None => return Ok(0.0),
        Some(ScoreGroup { aggregation: Aggregation::PassFail, .. }) => None,
        Some(ScoreGroup { aggregation: Aggregation::Sum, max_score, cases, .. }) => {
            Some(max_score / cases.len() as f64)
        }
        Some(ScoreGroup { aggregation: Aggregation::Min, max_score, .. }) => Some(*max_score),
    };
    match (result.verdict, result.points, worth) {
        (WrongAnswer, Some(_), _) => Err("gave a score to an output that it rejected".into()),
        (Accepted, Some(_), None) => Err("gave a score to a case that can only pass or fail".into()),
        (Accepted, None | Some(Points::Fraction(_)), Some(f64::INFINITY)) => {
            Err("must write score.txt for a case whose max_score is unbounded".into())
        }
        (Accepted, None, Some(worth)) => Ok(worth),
        (Accepted, Some(Points::Fraction(share)), Some(worth)) => match share {
            0.0..=1.0 => Ok(share * worth),
            _ => Err(format!("wrote {share} in score_multiplier.txt, which must be from 0 to 1")),
        },
        (Accepted, Some(Points::Absolute(score)), Some(worth)) => {
            if score.is_finite() && (0.0..=worth + EPSILON).contains(&score) {
                Ok(score.min(worth))
            } else {
                Err(format!("wrote {score} in score.txt, which must be from 0 to {}", show_score(worth)))
            }
        }
        _ => Ok(0.0),
    }
}

/// The score of a group that has not simply passed.
fn aggregate(aggregation: Aggregation, scores: impl Iterator<Item = f64>) -> f64 {
    rounded(match aggregation {
        Aggregation::PassFail => 0.0,
        Aggregation::Sum => scores.sum(),
        Aggregation::Min => scores.reduce(f64::min).unwrap_or(0.0),
    })
}

fn check_bound(group: &ScoreGroup, score: f64) -> Result<(), Error> {
    if score > group.max_score + EPSILON {
        return Err(Error::OutOfRange {
            group: group.name.clone(),
            score,
            least: 0.0,
            most: group.max_score,
        });
    }
    Ok(())
}

pub fn can_matter(scoring: &GroupScoring, case: usize, has_failed: &dyn Fn(usize) -> bool) -> bool {
    group_of(scoring, case).is_none_or(|group| !group.requires.iter().cloned().flatten().any(has_failed))
}
