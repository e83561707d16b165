//! Scores for small packages, worked out from each format's rules.

mod expectation;
mod formats;
mod twin;

use super::{Error, can_matter, fold};
use crate::base::units::show_score;
use crate::formats::fixtures::Package;
use crate::model::Verdict::*;
use crate::model::{CaseResult, GroupResult, Points, Problem, Score, Verdict};

/// Reads one word for each case: a letter, `-` if skipped, then `=SCORE` or `*SHARE` from the checker.
fn results(problem: &Problem, words: &str) -> Vec<CaseResult> {
    assert_eq!(words.split(' ').count(), problem.cases.len(), "{words}");
    let verdicts = [Accepted, WrongAnswer, TimeLimit, MemoryLimit, RunTimeError, JudgeError];
    let read = |(word, case): (&str, &crate::model::Case)| {
        let verdict = verdicts.into_iter().find(|verdict| verdict.code().starts_with(&word[..1]));
        let number = |sign| word.split_once(sign).map(|(_, number)| number.parse().unwrap());
        let points = number('=').map(Points::Absolute).or(number('*').map(Points::Fraction));
        CaseResult { points, ..CaseResult::new(&case.name, verdict.unwrap_or(Skipped), "") }
    };
    words.split(' ').zip(&problem.cases).map(read).collect()
}

fn try_fold(problem: &Problem, results: &mut [CaseResult]) -> Result<Score, Error> {
    fold(problem, results, &mut |_, _, _| unreachable!("no scorer is named"))
}

/// Such as `AC 40/100`, with the package's verdict if it has one and otherwise the judge's.
fn summary(problem: &Problem, words: &str) -> String {
    let mut results = results(problem, words);
    let score = try_fold(problem, &mut results).unwrap();
    let verdict =
        score.package_verdict.unwrap_or(Verdict::of_all(results.iter().map(|result| result.verdict)));
    format!("{verdict} {}/{}", show_score(score.earned), show_score(score.max))
}

#[track_caller]
fn assert_scores(problem: &Problem, rows: &[(&str, &str)]) {
    for (words, expected) in rows {
        assert_eq!(summary(problem, words), *expected, "{words}");
    }
}

#[track_caller]
fn assert_fault(problem: &Problem, words: &str, start: &str) {
    let fault = try_fold(problem, &mut results(problem, words)).unwrap_err().to_string();
    assert!(fault.starts_with(start), "{fault}");
}

fn groups(problem: &Problem, words: &str) -> String {
    let score = try_fold(problem, &mut results(problem, words)).unwrap();
    let show = |row: &GroupResult| format!("{} {} {}/{}", row.name, row.verdict, row.score, row.max_score);
    score.groups.iter().map(show).collect::<Vec<_>>().join(", ")
}

/// The results after skipping each case that cannot matter.
fn as_run(problem: &Problem, mut results: Vec<CaseResult>) -> Vec<CaseResult> {
    for case in 0..results.len() {
        if !can_matter(problem, case, &|earlier| Some(results[earlier].verdict)) {
            results[case].verdict = Skipped;
        }
    }
    results
}

fn skipped(problem: &Problem, words: &str) -> Vec<usize> {
    let results = as_run(problem, results(problem, words));
    (0..results.len()).filter(|&case| results[case].verdict == Skipped).collect()
}

/// The usual legacy recipe: a sample, and subtasks of two cases for 40 and 60 points.
fn legacy_subtasks(metadata: &str) -> Package {
    Package::kattis(
        &format!("type: scoring\n{metadata}"),
        "sample/1 secret/a/1 secret/a/2 secret/b/1 secret/b/2",
    )
    .with("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample")
    .with("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted")
    .with("data/secret/a/testdata.yaml", "on_reject: break\ngrader_flags: min\naccept_score: 40\nrange: 0 40")
    .with("data/secret/b/testdata.yaml", "on_reject: break\ngrader_flags: min\naccept_score: 60\nrange: 0 60")
}
