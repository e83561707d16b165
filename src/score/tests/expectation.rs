//! Jury submissions that meet their expectations, and ones that do not.

use super::*;
use crate::base::Level;
use crate::formats::fixtures::NEW;
use crate::model::{Category, Expectation, Outcome};
use crate::score::shortfall;

/// Each row is a jury submission, its results, and its errors followed by its warnings in brackets.
#[track_caller]
fn assert_shortfalls(problem: &Problem, rows: &[(&str, &str, &str)]) {
    for (name, words, expected) in rows {
        let mut cases = results(problem, words);
        cases[0].message = "too few lines".to_owned();
        let outcome = Outcome {
            problem: problem.name.clone(),
            submission: (*name).to_owned(),
            language: None,
            sandbox: Level::Off,
            limits: problem.limits,
            score: try_fold(problem, &mut cases).unwrap(),
            verdict: Verdict::of_all(cases.iter().map(|case| case.verdict)),
            compile_message: String::new(),
            fault: None,
            cases,
            guesses: Vec::new(),
            notices: Vec::new(),
        };
        let jury =
            problem.authoring.jury_submissions.iter().find(|jury| jury.name.starts_with(name)).unwrap();
        let found = shortfall(problem, jury, &outcome);
        let warnings = found.warnings.iter().map(|warning| format!("({warning})"));
        let found: Vec<_> = found.errors.into_iter().map(|error| error.text).chain(warnings).collect();
        assert_eq!(found.join("; "), *expected, "{name} {words}");
    }
}

fn with_jury(package: Package) -> Package {
    let folders = Category::ALL.map(Category::folder).into_iter().chain(["rejected", "brute_force", "mixed"]);
    folders.fold(package, |package, folder| package.with(&format!("submissions/{folder}/a.c"), ""))
}

#[test]
fn our_own_folders_mean_the_first_failure_and_the_score() {
    let mut problem = with_jury(legacy_subtasks("")).load();
    for (jury, category) in problem.authoring.jury_submissions.iter_mut().zip(Category::ALL) {
        jury.expectation = Expectation::Category(category);
    }
    assert_shortfalls(
        &problem,
        &[
            ("accepted", "A A A A A", ""),
            ("accepted", "A A A T A", "got TLE on secret/b/1, but accepted means AC"),
            ("partially", "A A A T A", ""),
            (
                "partially",
                "A A A A A",
                "scored 100 of 100, but partially_accepted means some points and not all",
            ),
            (
                "partially",
                "A W A W A",
                "scored 0 of 100, but partially_accepted means some points and not all",
            ),
            ("wrong", "A A A W T", ""),
            ("time", "A A A W T", "got WA on secret/b/1, but time_limit_exceeded means TLE"),
            ("run", "A M A A A", ""),
            ("run", "J R A A A", "could not be judged: sample/1: too few lines"),
        ],
    );
}

#[test]
fn legacy_folders_mean_the_packages_verdict() {
    assert_shortfalls(
        &with_jury(legacy_subtasks("")).load(),
        &[
            ("accepted", "A A A A A", ""),
            ("accepted", "A A A T A", "(scored 40 of 100; it may belong in partially_accepted)"),
            ("accepted", "W A A A A", "(got WA on sample/1, which the package's rules overlook)"),
            ("partially", "A A A T A", ""),
            ("partially", "A A A A A", "(scored 100 of 100; it may belong in accepted)"),
            ("partially", "A W A T A", "got WA on secret/a/1, but partially_accepted means a partial score"),
            ("time", "W T A W A", ""),
            ("wrong", "A A A W A", "scored 40 of 100, which the package calls AC, but wrong_answer means WA"),
            ("run", "A M A W A", ""),
        ],
    );
}

#[test]
fn the_lowest_score_is_the_best_when_the_objective_is_min() {
    let problem = with_jury(legacy_subtasks("grading: {objective: min, accept_score: 0}")).load();
    assert!(problem.scoring.is_minimised());
    assert_shortfalls(&problem, &[("accepted", "A A A A A", "")]);
}

#[test]
fn new_folders_hold_every_case_to_their_rules() {
    let package = with_jury(Package::kattis(NEW, "secret/1 secret/2"));
    assert_shortfalls(
        &package.load(),
        &[
            ("wrong", "A W", ""),
            ("wrong", "W T", "got TLE on secret/2, but wrong_answer permits only AC or WA"),
            ("time", "A A", "never got TLE, which time_limit_exceeded requires"),
            ("run", "A M", ""),
            ("rejected", "T W", ""),
            ("brute", "T R", ""),
            (
                "brute",
                "T W",
                "got WA on secret/2, but brute_force permits only AC or TLE or RTE or MLE or OLE",
            ),
        ],
    );
    let rules = "time_limit_exceeded: {permitted: [AC, WA, TLE]}\nwrong_answer/*: {permitted: [AC, WA, TLE]}";
    assert_shortfalls(
        &package.with("submissions/submissions.yaml", rules).load(),
        &[
            ("time", "W T", ""),
            ("time", "W A", "never got TLE, which time_limit_exceeded requires"),
            ("wrong", "W T", "got TLE on secret/2, but wrong_answer permits only AC or WA"),
        ],
    );
}

#[test]
fn submissions_yaml_asks_for_scores_and_messages_by_group() {
    let rules = "mixed:\n  score: [30, 50]\n  secret/a: {score: 40, message: few}\n  secret/{b,c}: {required: [TLE]}\n\
                 rejected/a.*: {secret/b: {message: few}}";
    let package = Package::kattis(&format!("{NEW}type: scoring"), "secret/a/1 secret/b/1")
        .with("data/secret/a/test_group.yaml", "max_score: 40")
        .with("data/secret/b/test_group.yaml", "max_score: 60")
        .with("submissions/submissions.yaml", rules);
    assert_shortfalls(
        &with_jury(package).load(),
        &[
            ("mixed", "A T", ""),
            ("mixed", "A W", "never got TLE in secret/{b,c}, which `mixed` in submissions.yaml requires"),
            (
                "mixed",
                "T T",
                "scored 0, but `mixed` in submissions.yaml requires 30 to 50; \
                          scored 0 in secret/a, but `mixed` in submissions.yaml requires 40",
            ),
            (
                "rejected",
                "W W",
                "never got the message `few` in secret/b, which `rejected/a.*` in submissions.yaml requires",
            ),
            ("partially", "W A", ""),
        ],
    );
}

#[test]
fn polygon_tags_permit_and_require_verdicts() {
    let tags = ["wrong-answer", "time-limit-exceeded-or-accepted", "memory-limit-exceeded", "rejected"];
    let extra = r#"<extra-tags><extra-tag group="small" tag="accepted"/></extra-tags>"#;
    let solutions =
        tags.map(|tag| format!(r#"<solution tag="{tag}"><source path="a.c"/>{extra}</solution>"#)).concat();
    let package =
        Package::polygon(&[r#"group="small""#, ""], "", &format!("<solutions>{solutions}</solutions>"));
    assert_shortfalls(
        &package.with("a.c", "").load(),
        &[
            ("wrong", "A W", ""),
            ("wrong", "A A", "never got WA, which the tag wrong-answer requires"),
            ("time", "A A", ""),
            ("time", "A T", ""),
            ("memory", "A M", ""),
            ("rejected", "A R", ""),
            ("rejected", "W R", "got WA on 01, but the tag accepted permits only AC in group small"),
        ],
    );
}
