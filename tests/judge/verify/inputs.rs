//! Declarations and validator programs, under `verify` and under `run`.

use predicates::str::contains;

use super::{own, package, submit, verify};
use crate::support::TestDir;

const AT_MOST_NINE: &str = "read n; [ \"$n\" -le \"${1:-9}\" ] && exit 42; echo too large >&2; exit 43";

fn validated(cases: &[&str]) -> TestDir {
    let dir = own("validator = 'validate'", cases);
    dir.script("p/validate", AT_MOST_NINE);
    dir
}

#[test]
fn an_input_outside_the_declaration_is_an_error() {
    let declared = |cases| verify(&own("input = 'int n in 1..9'", cases), &[]);
    declared(&["1", "9"]).assert_clean();
    declared(&["1", "9", "10"]).assert(1, &["inputs error: 3 is invalid: *3.in*10"]);
}

#[test]
fn an_input_that_the_validator_rejects_is_an_error_and_no_examples_fault() {
    let dir = validated(&["1", "9"]);
    submit(&dir, "accepted/first-digit", "read n; echo ${n%0}");
    verify(&dir, &[]).assert_clean();

    super::add_cases(&dir, "p/testdata/more", &["10"]);
    let verified = verify(&dir, &[]).assert(1, &["inputs error: more/1 is invalid: *validate*too large"]);
    assert_eq!(verified.submission("accepted/first-digit")["status"], "not_judged");
}

#[test]
fn run_gives_je_for_an_input_that_our_own_validator_rejects() {
    let dir = validated(&["1", "9"]);
    let run = || dir.json(&["run", "p", "--", "cat"]);
    assert_eq!([run().0, run().0], [0, 0]);

    // Neither a changed input nor a changed validator may pass on the strength of an earlier run.
    dir.write("p/testdata/2.in", "10\n");
    for (exit, report) in [run(), run()] {
        assert_eq!(
            (exit, &report["cases"][0]["verdict"], &report["cases"][1]["verdict"]),
            (2, &"AC".into(), &"JE".into())
        );
        let message = report["cases"][1]["message"].as_str().unwrap();
        assert!(message.contains("2.in is invalid") && message.contains("too large"), "{message}");
    }
    dir.write("p/testdata/2.in", "9\n");
    dir.script("p/validate", "exit 1");
    assert_eq!(run().0, 2);
}

#[test]
fn a_packages_validator_gets_its_groups_flags_and_only_verify_runs_it() {
    let dir = package("", &["5", "10"]);
    dir.script("p/input_validators/validate", AT_MOST_NINE);
    verify(&dir, &[]).assert(1, &["inputs error: secret/2 is invalid"]);
    verify(&dir, &["--skip", "inputs"]).assert_clean();
    dir.judge(&["run", "p", "--", "cat"]).assert().code(0);

    dir.write("p/data/secret/testdata.yaml", "input_validator_flags: '10'");
    verify(&dir, &[]).assert_clean();
}

#[test]
fn an_input_meant_to_be_invalid_must_be_rejected() {
    let dir = package("problem_format_version: 2025-09\nname: P", &["5"]);
    dir.script("p/input_validators/validate", AT_MOST_NINE);
    dir.write("p/data/invalid_input/large.in", "10\n");
    verify(&dir, &[]).assert_clean();
    dir.write("p/data/invalid_input/large.in", "9\n");
    verify(&dir, &[]).assert(1, &["inputs error: invalid_input/large should be invalid"]);
}

#[test]
fn inputs_that_nothing_checks_get_a_note() {
    assert!(verify(&own("", &["1"]), &[]).assert_clean().mentions("no declaration or validator"));
    let dir = validated(&["1"]);
    let verified = verify(&dir, &[]);
    assert!(!verified.mentions("no declaration or validator") && !verified.mentions("random bytes"));
    dir.script("p/validate", "exit 0");
    verify(&dir, &[]).assert(0, &["inputs warning: *accepts random bytes"]);
}

#[test]
fn a_validator_that_cannot_be_built_is_a_judge_error() {
    let dir = own("validator = 'validate.c'", &["1"]);
    dir.write("p/validate.c", "not C");
    verify(&dir, &[]).assert(2, &["inputs judge_error: the validator validate.c does not compile"]);
    dir.judge(&["run", "p", "--", "cat"]).assert().code(2).stderr(contains("validate.c does not compile"));
}

#[test]
fn a_validator_that_hangs_is_one_judge_error() {
    let dir = package("limits: {validation_time: 0.1}", &["1", "2", "3", "4"]);
    dir.script("p/input_validators/validate", "sleep 30");
    verify(&dir, &[]).assert(2, &["inputs judge_error: *could not be validated"]);
}

#[test]
fn a_checktestdata_script_is_reported_as_not_run_without_its_interpreter() {
    let dir = package("", &["10"]);
    dir.write("p/input_validators/format.ctd", "INT(1, 9) NEWLINE\n");
    let verify = || dir.judge(&["verify", "p"]).env("PATH", dir.path("no-programs")).assert();
    verify().code(0).stdout(contains("warning: format.ctd was not run"));
}
