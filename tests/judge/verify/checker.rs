//! Checkers and validators that accept junk, or crash on it.

use super::{own, verify};
use crate::support::TestDir;

/// A Kattis checker that finds the answer in `$answer` and the output in `$output`.
fn checked(rule: &str) -> TestDir {
    let dir = own("checker = { path = 'check', convention = 'kattis' }", &["1 2 3 4", "5 6"]);
    dir.script("p/check", &format!("answer=$(cat $2); output=$(cat); {rule}"));
    dir
}

#[test]
fn a_checker_must_reject_empty_truncated_and_junk_outputs() {
    let exact = r#"[ "$output" = "$answer" ] && exit 42"#;
    verify(&checked(&format!("{exact}; exit 43")), &["--strict"]).assert_clean();
    let prefix = r#"case $answer in "$output"*) exit 42;; esac; exit 43"#;
    let lax = ["checker warning: *accepts an empty output on 1", "accepts*first half", "accepts*last token"];
    verify(&checked(prefix), &[]).assert(0, &lax);
    verify(&checked(prefix), &["--skip", "checker"]).assert_clean();
    let anything = verify(&checked("exit 42"), &["--strict"]);
    assert!(anything.exit == 1 && anything.mentions("checker error: the checker accepts random bytes"));
    let crashes = format!(r#"{exact}; [ -z "$output" ] && kill -SEGV $$; exit 43"#);
    verify(&checked(&crashes), &[]).assert(0, &["checker warning: the checker crashes on an empty output"]);
}

#[test]
fn an_empty_answer_is_not_junk() {
    let dir = checked(r#"[ "$output" = "$answer" ] && exit 42; exit 43"#);
    dir.write("p/testdata/1.ans", "\n");
    verify(&dir, &["--strict"]).assert_clean();
}

#[test]
fn each_validator_must_reject_random_bytes() {
    let dir = own("validator = 'all'\n[[subtasks]]\nname = 's'\npoints = 100\nvalidator = 'one'", &["1"]);
    let [strict, lax] = [r#"[ "$(cat)" = 1 ]"#, "true"];
    let verified = |all, one| {
        dir.script("p/all", all);
        dir.script("p/one", one);
        verify(&dir, &[])
    };
    verified(strict, strict).assert_clean();
    verified(lax, strict).assert(0, &["inputs warning: validation by all accepts random bytes"]);
    verified(strict, lax).assert(0, &["inputs warning: validation by one of subtask s accepts random bytes"]);
}

#[test]
fn a_crash_on_bytes_that_are_not_text_is_a_note() {
    let rule = r#"[ "$output" = "$answer" ] && exit 42; case $output in a*) exit 1;; esac; exit 43"#;
    let verified = verify(&checked(rule), &["--strict"]).assert(0, &[]);
    assert!(verified.mentions("checker note: the checker crashes on bytes that are not UTF-8"));
}

#[test]
fn an_interactor_must_reject_silence_and_junk() {
    let dir = own("interactor = { path = 'talk', convention = 'kattis' }", &["1", "2"]);
    let verified = |silence: u8, junk: u8| {
        let rule = format!(r#"read said || exit {silence}; [ "$said" = "$(cat $1)" ] || exit {junk}"#);
        dir.script("p/talk", &format!("cat $1; {rule}; exit 42"));
        verify(&dir, &[])
    };
    verified(43, 43).assert_clean();
    verified(42, 43).assert(0, &["checker warning: the interactor accepts a program that prints nothing"]);
    verified(43, 1)
        .assert(0, &["checker warning: the interactor crashes on a program that prints junk on 1"]);
}
