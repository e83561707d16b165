//! The table, JUnit, and the exit code over several problems.

use predicates::str::contains;

use super::{add_cases, own, submit, verify};
use crate::support::TestDir;

fn stdout(dir: &TestDir, args: &[&str]) -> String {
    String::from_utf8(dir.judge(args).output().unwrap().stdout).unwrap()
}

#[test]
fn the_table_shows_each_example_by_group() {
    let settings =
        "subtasks = [{ name = 'small', points = 30, cases = ['1'] }, { name = 'large', points = 70 }]";
    let dir = own(settings, &["1", "2", "3"]);
    submit(&dir, "accepted/a", "cat");
    submit(&dir, "partially_accepted/b", "echo 1");
    submit(&dir, "wrong_answer/c", "exit 1");
    let text = stdout(&dir, &["verify", "p"]);
    let is_time = |word: &&str| word.contains('.') || *word == "s";
    let row = |line: &str| Vec::from_iter(line.split_whitespace().filter(|word| !is_time(word))).join(" ");
    let table = [
        "submission verdict small large score time",
        "ok accepted/a AC AC 30 AC 70 100",
        "ok partially_accepted/b WA AC 30 WA 0 30",
        "FAIL wrong_answer/c RTE RTE 0 RTE 0 0",
    ];
    assert_eq!(Vec::from_iter(text.lines().skip(1).take(4).map(row)), table, "{text}");
    assert!(text.ends_with("p failed, 1 error\n"), "{text}");
}

#[test]
fn junit_has_a_test_for_each_check_and_example_and_no_report_passes_on_escapes() {
    let dir = own("", &["1", "1"]);
    submit(&dir, "accepted/right", "cat");
    submit(&dir, "accepted/wrong", r"printf '\033[2J<b>'");
    let junit = stdout(&dir, &["verify", "p", "--format", "junit", "--skip", "precision"]);
    let document = roxmltree::Document::parse(&junit).unwrap();
    let child = |name| {
        let test = document.descendants().find(|node| node.attribute("name") == Some(name)).unwrap();
        test.first_element_child().map(|child| child.tag_name().name())
    };
    assert_eq!([child("answers"), child("accepted/right")], [None, None]);
    assert_eq!(child("accepted/wrong"), Some("failure"));
    assert_eq!([child("precision"), child("strength")], [Some("skipped"), Some("system-out")]);

    for report in [junit.clone(), stdout(&dir, &["verify", "p"])] {
        assert!(report.contains("\\x1b[2J") && !report.contains('\x1b'), "{report}");
    }
}

#[test]
fn strict_fails_on_a_warning() {
    let dir = own("", &["1", "1"]);
    assert_eq!(verify(&dir, &[]).problem["status"], "passed");
    assert_eq!(verify(&dir, &["--strict"]).assert(1, &["strength error"]).problem["status"], "failed");
    verify(&own("", &["1", "2"]), &["--strict"]).assert_clean();
}

#[test]
fn every_problem_is_verified_and_the_worst_sets_the_exit_code() {
    let dir = own("", &["1"]);
    add_cases(&dir, "q", &["1"]);
    dir.write("q/2.in", "2\n");
    dir.judge(&["verify", "q", "p"]).assert().code(1).stdout(contains("1 of 2 problems passed; not q"));

    let (exit, report) = dir.json(&["verify", "./absent", "q", "p"]);
    let statuses = [0, 1, 2].map(|index| report["problems"][index]["status"].as_str().unwrap());
    assert_eq!((exit, statuses), (2, ["judge_error", "failed", "passed"]));
}
