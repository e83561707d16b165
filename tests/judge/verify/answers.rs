//! Answers, against the checker and the reference.

use super::{add_cases, own, package, verify};

#[test]
fn an_answer_that_the_reference_disagrees_with_is_an_error() {
    let dir = own("reference = 'solve'", &["1", "0.5"]);
    dir.script("p/solve", "cat");
    dir.write("p/testdata/2.ans", "0.5000001\n");
    verify(&dir, &[]).assert_clean();
    dir.write("p/testdata/2.ans", "0.51\n");
    verify(&dir, &[]).assert(1, &["answers error: 2 *reference disagrees*2.ans*expected 0.51, got 0.5"]);
    verify(&dir, &["--skip", "answers"]).assert_clean();
}

#[test]
fn a_missing_answer_is_an_error_unless_the_reference_computes_it() {
    let dir = own("", &["1"]);
    dir.write("p/testdata/2.in", "2\n");
    verify(&dir, &[]).assert(1, &["answers error: 2 *2.in has no answer"]);
    dir.script("solve", "cat");
    verify(&dir, &["--reference", "solve"]).assert_clean();
}

#[test]
fn a_reference_that_crashes_is_a_judge_error() {
    let dir = own("reference = 'solve'", &["1"]);
    dir.write("p/testdata/2.in", "2\n");
    dir.script("p/solve", "exit 3");
    verify(&dir, &[])
        .assert(2, &["answers judge_error: 2 *reference failed", "answers judge_error: 1 *reference"]);
}

#[test]
fn the_checker_must_accept_the_answers_but_for_a_packages_secret_ones() {
    let dir = package("validation: custom", &["1", "2"]);
    add_cases(&dir, "p/data/sample", &["3"]);
    let rejecting = |number: u8| {
        dir.script(
            "p/output_validators/check",
            &format!(
                "n=$(cat); [ \"$n\" = {number} ] && exit 43; [ \"$n\" = $(cat $2) ] && exit 42; exit 43"
            ),
        );
        verify(&dir, &[])
    };
    rejecting(0).assert_clean();
    rejecting(2).assert(0, &["answers warning: secret/2 *checker rejects"]);
    rejecting(3).assert(1, &["answers error: sample/1 *checker rejects"]);
}

#[test]
fn a_checker_that_crashes_is_a_judge_error() {
    let dir = own("checker = { path = 'check', convention = 'kattis' }", &["1"]);
    dir.script("p/check", r#"[ "$(cat)" = 1 ] && exit 42; exit 43"#);
    verify(&dir, &[]).assert_clean();
    dir.script("p/check", "exit 5");
    verify(&dir, &[]).assert(2, &["answers judge_error: 1 *cannot be checked"]);
}

#[test]
fn example_outputs_must_get_their_folders_verdict() {
    let dir = package("problem_format_version: 2025-09\nname: P", &["1"]);
    let with_outputs = |valid: &str, invalid: &str| {
        for (folder, output) in [("p/data/valid_output", valid), ("p/data/invalid_output", invalid)] {
            add_cases(&dir, folder, &["yes"]);
            dir.write(&format!("{folder}/1.out"), output);
        }
        verify(&dir, &[])
    };
    with_outputs("YES", "no").assert_clean();
    with_outputs("no", "no").assert(1, &["answers error: valid_output/1 should be accepted"]);
    with_outputs("YES", "YES").assert(1, &["answers error: invalid_output/1 should be rejected"]);
}
