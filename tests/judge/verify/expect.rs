//! `[expect]`, the matrix, and `run --subtask`.

use predicates::str::{contains, is_match};
use serde_json::json;

use super::{add_cases, own, submit, verify};
use crate::support::TestDir;

const SUBTASKS: &str = "[[subtasks]]\nname = 'small'\npoints = 30\ncases = ['small']\n\
                        [[subtasks]]\nname = 'large'\npoints = 70\ncases = ['large']\n";

/// Its one jury submission gets `small`, and crashes in `large`.
fn expecting(name: &str, expect: &str) -> TestDir {
    let dir = own(&format!("{SUBTASKS}{expect}"), &[]);
    add_cases(&dir, "p/testdata/small", &["1", "2"]);
    add_cases(&dir, "p/testdata/large", &["10", "20"]);
    submit(&dir, name, "read n; [ $n -lt 10 ] && echo $n");
    dir
}

fn partial(expect: &str) -> TestDir {
    expecting("partially_accepted/a", &format!("[expect.'partially_accepted/a']\n{expect}"))
}

#[test]
fn a_score_and_each_subtasks_verdict_are_checked() {
    for right in [
        "score = 30\nsubtasks = { small = 'AC', large = 'RTE' }",
        "score = [20, 30.5]\nsubtasks.large = ['TLE', 'RTE']",
    ] {
        verify(&partial(right), &[]).assert_clean();
    }
    verify(&partial("score = 70"), &[]).assert(1, &["a scored 30, but [expect] requires 70"]);
    verify(&partial("subtasks = { small = 'WA', large = 'TLE' }"), &[]).assert(
        1,
        &["a got AC in subtask small, but [expect] requires WA", "a got RTE in subtask large*TLE*large/1"],
    );
}

#[test]
fn an_expected_submission_needs_no_category_and_must_exist() {
    for name in ["brute", "partial/brute"] {
        verify(&expecting(name, &format!("[expect.'{name}']\nscore = 30")), &[]).assert_clean();
        verify(&expecting(name, &format!("[expect.'{name}']\nscore = 0")), &[])
            .assert(1, &["brute scored 30"]);
    }
    let misnamed = expecting("partially_accepted/a", "[expect.a]\nscore = 30");
    verify(&misnamed, &[]).assert(1, &["[expect] names `a`*did you mean `partially_accepted/a`"]);
}

#[test]
fn a_mistake_in_the_table_names_its_line() {
    for (wrong, cause) in [
        ("subtasks.smal = 'AC'", "line 10: `smal` is not a subtask; the problem has small, large"),
        ("subtasks.small = 'OK'", "line 10: give `small` one of AC, WA"),
        ("score = [30, 20]", "line 10: `score` is a number"),
        ("points = 30", "line 10: unknown key `points`"),
    ] {
        verify(&partial(wrong), &[]).assert(2, &[cause]);
    }
}

#[test]
fn kattis_rules_beside_a_problem_toml_point_to_the_table() {
    let dir = partial("score = 30");
    dir.write("p/submissions/submissions.yaml", "partially_accepted/a: {score: 70}");
    verify(&dir, &[]).assert(0, &["problem warning: submissions/submissions.yaml *[expect]"]);
}

#[test]
fn the_matrix_has_points_and_a_time_for_each_subtask() {
    let row = is_match(r"partially_accepted/a +RTE +AC +30 \d+\.\d\ds +RTE +0 \d+\.\d\ds +30 ").unwrap();
    partial("").judge(&["verify", "p"]).assert().stdout(row).stdout(contains("ok    submissions  1 of 1"));
}

#[test]
fn run_takes_one_subtask() {
    let dir = partial("");
    let run = |subtask| ["run", "p", "p/submissions/partially_accepted/a", "--subtask", subtask];
    let summary = |subtask| {
        let (exit, report) = dir.json(&run(subtask));
        let cases = report["cases"].as_array().unwrap().iter().filter(|case| case["verdict"] != "SKIP");
        json!([exit, report["score"].as_f64(), Vec::from_iter(cases.map(|case| &case["name"]))])
    };
    assert_eq!(summary("small"), json!([0, 30.0, ["small/1", "small/2"]]));
    assert_eq!(summary("large"), json!([1, 0.0, ["large/1", "large/2"]]));
    dir.judge(&run("tiny")).assert().code(2).stderr(contains("which has small, large"));
}
