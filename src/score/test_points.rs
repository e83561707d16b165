//! Scores by Polygon's rules: points for each test, group policies and dependencies.

use super::{SLACK, blame_checker, rounded, verdict_of_group};
use crate::outcome::{CaseResult, GroupResult, Points, Score};
use crate::problem::{TestGroup, TestPoints};
use crate::units::show_score;
use crate::verdict::Verdict::*;

pub fn fold(points: &TestPoints, results: &mut [CaseResult]) -> Score {
    let mut shares = vec![0.0; results.len()];
    for group in &points.groups {
        for &case in &group.cases {
            // In an indivisible group, it is usual for one test to carry all the points.
            let full = match points.worth[case] {
                _ if points.checker_gives_percent => 100.0,
                0.0 if group.is_indivisible => group.points,
                worth => worth,
            };
            shares[case] = share(&mut results[case], full);
        }
    }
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

/// How much of its worth a test earned, where a checker's `full` points are all of it.
///
/// A checker that gives points gives no verdict, so the share decides that too.
fn share(result: &mut CaseResult, full: f64) -> f64 {
    let share = match (result.verdict, result.points) {
        (Accepted, None) => return 1.0,
        (Accepted | WrongAnswer, Some(Points::Fraction(share))) => share.clamp(0.0, 1.0),
        // A test worth nothing, such as a sample, passes with any points.
        (Accepted | WrongAnswer, Some(Points::Absolute(given))) if full == 0.0 => f64::from(given > 0.0),
        (Accepted | WrongAnswer, Some(Points::Absolute(given))) => {
            if !(0.0..=full + SLACK).contains(&given) {
                blame_checker(result, format!("gave {given} points, not from 0 to {}", show_score(full)));
                return 0.0;
            }
            if given >= full - SLACK { 1.0 } else { given / full }
        }
        _ => return 0.0,
    };
    result.verdict = if share == 1.0 { Accepted } else { WrongAnswer };
    share
}

pub fn can_matter(points: &TestPoints, case: usize, has_failed: &dyn Fn(usize) -> bool) -> bool {
    let group = points.groups.iter().find(|group| group.cases.binary_search(&case).is_ok());
    let required = group.into_iter().flat_map(|group| &group.requires);
    points.checker_gives_percent
        || !required.flat_map(|&group| &points.groups[group].cases).any(|&case| has_failed(case))
}
