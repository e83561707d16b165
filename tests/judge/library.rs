//! The library, as another project's tests use it.

use std::time::Duration;

use domare::{Checker, Run, Verdict};

use crate::support::{PROJECT, SOLVER, TestDir};

#[test]
fn a_project_judges_its_own_binary_on_its_own_cases() -> Result<(), domare::Error> {
    Run::new(format!("{PROJECT}/testdata/football/sample")).judge(SOLVER)?.assert_accepted();
    Ok(())
}

#[test]
fn settings_decide_the_verdicts_and_the_report_tells_them() {
    let dir = TestDir::with(&[("1.in", "x 0.5"), ("1.ans", "0.6"), ("2.in", "x 0.5"), ("2.ans", "0.61")]);
    let run =
        Run::new(dir.root()).checker(Checker::LastNumber).abs_tol(0.1).time_limit(Duration::from_secs(5));
    let report = run.judge_command(["cat"]).unwrap();
    assert_eq!((report.verdict(), report.score(), report.max_score()), (Verdict::WrongAnswer, 0.0, 100.0));
    let cases = Vec::from_iter(report.cases().map(|case| (case.name(), case.verdict())));
    assert_eq!(cases, [("1", Verdict::Accepted), ("2", Verdict::WrongAnswer)]);
    assert!(report.to_string().contains("expected 0.61, got 0.5"), "{report}");
}

#[test]
#[should_panic(expected = "expected 2, got 1")]
fn a_failed_assertion_shows_the_report() {
    let dir = TestDir::with(&[("1.in", "1"), ("1.ans", "2")]);
    Run::new(dir.root()).judge_command(["cat"]).unwrap().assert_accepted();
}

#[test]
fn what_keeps_judging_from_starting_is_an_error() {
    let dir = TestDir::with(&[("1.in", "1"), ("1.ans", "2")]);
    let message = |run: Run, submission| run.judge(submission).unwrap_err().to_string();
    assert!(message(Run::new(dir.path("gone")), SOLVER).contains("gone"));
    assert!(message(Run::new(dir.root()).abs_tol(-1.0), SOLVER).contains("-1"));
}
