//! Scores by Polygon's rules: points for each test, group policies and dependencies.

use super::{EPSILON, rounded, verdict_of_group};
use crate::base::units::show_score;
use crate::model::Verdict::*;
use crate::model::{CaseResult, GroupResult, Points, Score, TestGroup, TestPoints};

pub fn fold(points: &TestPoints, results: &[CaseResult]) -> Score {
    let shares: Vec<f64> =
        (0..results.len()).map(|case| share(points, case, &results[case]).unwrap_or(0.0)).collect();
    let least_share = |group: &TestGroup| group.cases.iter().map(|&case| shares[case]).fold(1.0, f64::min);
    let score_group = |group: &TestGroup| {
        let cases = group.cases.iter().copied();
        // Percentages cap what depends on them. Otherwise a dependency has passed or failed.
        let cap = group.requires.iter().map(|&other| least_share(&points.groups[other])).fold(1.0, f64::min);
        let cap = if points.checker_gives_percent { cap } else { cap.floor() };
        let score = if group.is_indivisible {
            group.points * least_share(group).min(cap)
        } else {
            cases.clone().map(|case| points.worth[case] * shares[case].min(cap)).sum()
        };
        GroupResult {
            name: group.name.clone(),
            verdict: if cap > 0.0 { verdict_of_group(cases, results) } else { Skipped },
            score: rounded(score),
            max_score: rounded(group.points),
            cases: group.cases.clone(),
        }
    };
    let groups: Vec<GroupResult> = points.groups.iter().map(score_group).collect();
    Score {
        earned: rounded(groups.iter().map(|group| group.score).sum()),
        max: rounded(groups.iter().map(|group| group.max_score).sum()),
        package_verdict: None,
        groups,
    }
}

/// Sets `AC` or `WA` from the points, since a checker that gives points gives no verdict.
pub fn apply_points(points: &TestPoints, case: usize, result: &mut CaseResult) -> Result<(), String> {
    if matches!(result.verdict, Accepted | WrongAnswer) {
        result.verdict = if share(points, case, result)? == 1.0 { Accepted } else { WrongAnswer };
    }
    Ok(())
}

/// How much of its worth a test earned, or what its checker did wrong.
fn share(points: &TestPoints, case: usize, result: &CaseResult) -> Result<f64, String> {
    let given = match (result.verdict, result.points) {
        (Accepted, None) => return Ok(1.0),
        (Accepted | WrongAnswer, Some(Points::Fraction(share))) => return Ok(share.clamp(0.0, 1.0)),
        (Accepted | WrongAnswer, Some(Points::Absolute(given))) => given,
        _ => return Ok(0.0),
    };
    let full = match (points.worth[case], group_of(points, case)) {
        _ if points.checker_gives_percent => 100.0,
        // In an indivisible group, it is usual for one test to carry all the points.
        (0.0, Some(group)) if group.is_indivisible => group.points,
        (worth, _) => worth,
    };
    if full == 0.0 {
        // A test worth nothing, such as a sample, passes with any points. Zero points is a rejection.
        Ok(f64::from(given > 0.0))
    } else if (0.0..=full + EPSILON).contains(&given) {
        Ok(if given >= full - EPSILON { 1.0 } else { given / full })
    } else {
        Err(format!("gave {given} points, not from 0 to {}", show_score(full)))
    }
}

fn group_of(points: &TestPoints, case: usize) -> Option<&TestGroup> {
    points.groups.iter().find(|group| group.cases.binary_search(&case).is_ok())
}

pub fn can_matter(points: &TestPoints, case: usize, has_failed: &dyn Fn(usize) -> bool) -> bool {
    let required = group_of(points, case).into_iter().flat_map(|group| &group.requires);
    points.checker_gives_percent
        || !required.flat_map(|&group| &points.groups[group].cases).any(|&case| has_failed(case))
}
