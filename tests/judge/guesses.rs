//! Every guess is shown and can be overridden, and `--log debug` tells the rest.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::TestDir;

const DOUBLE: &str = "read n; echo $((n * 2))";

/// A Kattis interactor that sends the input, and wants back what the answer file holds.
fn interactive(settings: &str) -> TestDir {
    let dir = TestDir::with(&[("p/1.in", "21\n"), ("p/1.ans", "42\n"), ("p/problem.toml", settings)]);
    let body = "# does not need testlib.h\ncat \"$1\"; read -r reply; [ \"$reply\" = \"$(cat \"$2\")\" ] && exit 42; exit 43";
    dir.script("p/interactor.sh", body);
    dir.script("p/double.sh", DOUBLE);
    dir
}

#[test]
fn a_comment_does_not_change_an_interactors_convention() {
    let dir = interactive("interactor = 'interactor.sh'");
    let run = |flags: &[&str]| dir.judge(&[&["run", "p", "p/double.sh"], flags].concat()).assert();
    run(&[])
        .code(0)
        .stderr(contains("note: the interactor interactor.sh is called in the kattis convention"));
    run(&["--checker-convention", "kattis"]).code(0).stderr("");
    run(&["--checker-convention", "testlib"]).code(1);
    let (code, verified) = dir.json(&["verify", "p", "--strict"]);
    let is_shown =
        |finding: &serde_json::Value| finding["severity"] == "note" && finding.to_string().contains("kattis");
    assert!(
        code == 0 && verified["problems"][0]["findings"].as_array().unwrap().iter().any(is_shown),
        "{verified}"
    );
}

#[test]
fn a_checkers_convention_is_shown_unless_it_is_declared() {
    let dir = TestDir::with(&[("p/1.in", "21\n"), ("p/1.ans", "42\n"), ("in/owls/p.sh", DOUBLE)]);
    dir.script("check.sh", "cmp -s \"$2\" - && exit 42; exit 43");
    let run = ["run", "p", "in/owls/p.sh", "--checker", "check.sh"];
    assert!(dir.json(&run).1["guesses"][0].as_str().unwrap().contains("the kattis convention"));
    assert!(dir.json(&[&run[..], &["--checker-convention", "kattis"]].concat()).1["guesses"].is_null());
    let grade = ["grade", "p", "--checker", "check.sh", "--submissions", "in", "--out", "out"];
    dir.judge(&grade).assert().code(0).stderr(contains("note: p: the checker check.sh is called"));
}

#[test]
fn what_counts_as_a_checkers_crash_is_in_the_language_table() {
    let dir = TestDir::with(&[("p/1.in", "21\n"), ("p/1.ans", "42\n")]);
    dir.script("check.sh", "echo 'Fatal error: exception in row 1' >&2; exit 1");
    let run = || {
        let mut run =
            dir.judge(&["run", "p", "--checker", "check.sh", "--checker-convention", "testlib", "--", "cat"]);
        run.env("XDG_CONFIG_HOME", dir.root()).assert()
    };
    run().code(2).stdout(contains("`crash_reports`"));
    dir.write("domare/languages.toml", "crash_reports = ['^Traceback']");
    run().code(1);
}

#[test]
fn an_interactors_answers_are_guessed_aloud_or_declared() {
    let settings = "interactor = 'interactor.sh'\nreference = 'double.sh'\ninput = 'int n in 1..99'\n";
    let stress = ["stress", "p", "p/double.sh", "--tries", "3"];
    let dir = interactive(settings);
    dir.judge(&stress).assert().code(0).stderr(contains("taken to be what the reference prints"));
    dir.judge(&[&stress[..], &["--answers", "input"]].concat())
        .assert()
        .code(2)
        .stdout(contains("reference failed too"));

    let dir = interactive(&format!("{settings}answers = 'reference'"));
    dir.judge(&stress).assert().code(0).stderr(contains("taken to be").not());
    dir.write("p/2.in", "50\n");
    dir.judge(&["run", "p", "p/double.sh"]).assert().code(0);
    dir.judge(&["gen", "p"]).assert().code(0);
    assert_eq!(dir.read("p/2.ans"), "100\n");
}

#[test]
fn whether_an_exported_checker_scores_is_guessed_aloud_or_declared() {
    let dir = TestDir::with(&[("p/1.in", "21\n"), ("p/1.ans", "42\n")]);
    dir.script("p/check.sh", "# writes no score.txt\ncmp -s \"$2\" - && exit 42; exit 43");
    for (scores, is_guessed) in [("", true), (", scores = false", false)] {
        let checker = format!("checker = {{ path = 'check.sh', convention = 'kattis'{scores} }}");
        dir.write("p/problem.toml", format!("{checker}\n[[subtasks]]\nname = 'all'\npoints = 100"));
        let output = dir.judge(&["export", "p", "--out", "out", "--force"]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("`scores = false`"), is_guessed);
        assert_eq!(dir.read("out/p/problem.yaml").contains("custom score"), is_guessed);
    }
}

#[test]
fn the_log_tells_what_was_made_and_what_was_reused() {
    let dir = TestDir::with(&[("p\x1b[2J/1.in", "21\n"), ("double.sh", DOUBLE)]);
    let log = |level| {
        let mut run =
            dir.judge(&["run", "p\x1b[2J", "double.sh", "--reference", "double.sh", "--log", level]);
        let output = run.env("XDG_CACHE_HOME", dir.path("cache")).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    let first = log("debug");
    assert!(
        first.contains("as loose cases") && first.contains("1: made") && !first.contains('\x1b'),
        "{first}"
    );
    let is_confined = !first.contains("sandbox off");
    assert_eq!(log("debug").contains("1: reusing"), is_confined);
    assert!(!log("off").contains("DEBUG"));
}

#[test]
fn gen_and_verify_run_the_programs_that_they_check_every_time() {
    let dir = TestDir::with(&[(
        "p/problem.toml",
        "generator = 'now.sh'\nreference = 'now.sh'\n[generate]\nrandom = 1",
    )]);
    dir.script("p/now.sh", "date +%s%N");
    dir.judge(&["gen", "p"]).assert().code(0);
    dir.judge(&["verify", "p"]).assert().code(1).stdout(contains("the reference disagrees"));
    dir.judge(&["gen", "p", "--check"]).assert().code(1).stdout(contains("seed-01.in"));
}

#[test]
fn a_cached_answer_is_not_used_once_the_reference_or_the_input_changes() {
    let dir = TestDir::with(&[("p/1.in", "21\n"), ("reference.sh", DOUBLE)]);
    let expected = || {
        dir.json(&["run", "p", "--reference", "reference.sh", "--", "true"]).1["cases"][0]["expected"].clone()
    };
    assert_eq!(expected(), "42\n");
    dir.write("p/1.in", "22\n");
    assert_eq!(expected(), "44\n");
    dir.write("reference.sh", "read n; echo $((n * 3))");
    assert_eq!(expected(), "66\n");
}
