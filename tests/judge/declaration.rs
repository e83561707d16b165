//! A declaration in problem.toml, as `judge run` uses it. src/declaration tests the notation itself.

use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

use crate::support::TestDir;

const SETTINGS: &str = r#"input = """
int n in 1..5
int a[n] in -9..9
"""

[[subtasks]]
name = "positive"
points = 30
where = "a > 0"

[[subtasks]]
name = "all"
points = 70
"#;

#[test]
fn a_case_outside_the_bounds_is_the_judges_fault() {
    let dir = TestDir::with(&[("p/problem.toml", SETTINGS), ("p/1.in", "2\n3 10\n"), ("p/1.ans", "")]);
    let (code, report) = dir.json(&["run", "p", "--", "true"]);
    assert_eq!((code, &report["verdict"]), (2, &"JE".into()));
    let message = report["cases"][0]["message"].as_str().unwrap();
    assert!(message.ends_with("1.in, line 2, column 3: a is 10, outside -9..9"), "{message}");
}

#[test]
fn a_case_is_filed_in_each_subtask_that_it_satisfies_however_it_was_saved() {
    let dir = TestDir::with(&[
        ("p/problem.toml", SETTINGS),
        ("p/1.in", "\u{feff}2\r\n3 4"),
        ("p/1.ans", ""),
        ("p/2.in", "2 3 -4\n"),
        ("p/2.ans", "something"),
    ]);
    let (code, report) = dir.json(&["run", "p", "--", "true"]);
    assert_eq!((code, &report["score"]), (1, &30.into()));
}

#[test]
fn a_fault_in_the_declaration_is_placed_on_its_line_of_the_file() {
    for (right, wrong, complaint) in [
        ("a[n]", "a[m]", "line 3: in `input`, `m` is not declared"),
        ("1..5", "5..1", "line 1: the bounds in `input` cannot be met"),
        ("a > 0", "n > 5", "line 9: the condition of subtask `positive`: no input can meet `n > 5`"),
        ("points = 70", "points = 70\n[[generate.cross]]\nk = [1]", "`cross` names `k`"),
    ] {
        let dir = TestDir::with(&[("p/problem.toml", &SETTINGS.replace(right, wrong))]);
        dir.judge(&["run", "p", "--", "true"]).assert().code(2).stderr(contains(complaint));
    }
}

/// No drawn permutation has so small a sum of differences, unless it is tiny.
const HARD_TO_DRAW: &str = r#"reference = "echo"
input = """
int n in 1..60
int p[i in 1..n] in 1..n distinct
"""
generate = { random = 2 }
subtasks = [{ name = "near", points = 30, where = "sum(abs(p-i)) == 2" }, { name = "all", points = 70 }]
"#;

#[test]
fn gen_and_verify_name_a_subtask_without_a_large_case_until_it_has_one() {
    let dir = TestDir::with(&[("p/problem.toml", HARD_TO_DRAW)]);
    dir.script("p/echo", "echo 1");
    let warning = || contains("subtask near has no large case: n is at most");
    dir.judge(&["gen", "p"]).assert().success().stderr(warning());
    dir.judge(&["verify", "p", "--strict"]).assert().code(1).stdout(warning());

    let rest = String::from_iter((3..=55).map(|value| format!(" {value}")));
    dir.write("p/large.in", format!("55\n2 1{rest}\n"));
    dir.judge(&["gen", "p"]).assert().success().stderr(warning().not());
    dir.judge(&["verify", "p", "--strict"]).assert().success();
}

#[test]
fn rows_to_the_end_of_the_file_are_generated_and_verified() {
    let settings = r#"reference = "count"
input = """
repeat rows in 0..9 until eof: word op in add|pop|del
  if op != pop: int x in 1..99
"""
generate = { random = 2 }
subtasks = [{ name = "few", points = 30, where = "op != add and rows <= 4 and x <= 9" }, { name = "all", points = 70 }]
"#;
    let dir = TestDir::with(&[("p/problem.toml", settings), ("p/testdata/own.in", "add 5\npop\n")]);
    dir.script("p/count", "wc -l");
    dir.judge(&["gen", "p"]).assert().success();
    assert_eq!(dir.read("p/testdata/generated/edge-few-max.in"), "del 9\n".repeat(4));
    dir.judge(&["verify", "p", "--strict"]).assert().success();
}
