//! What holds a subtask's cases to its bounds, and inputs to their layout.

use super::{add_cases, own, submit, verify};
use crate::support::TestDir;

/// `small` has these cases, and `all` has one more.
fn with_small(top: &str, keys: &str, cases: &[&str]) -> TestDir {
    let subtasks = format!(
        "[[subtasks]]\nname = 'small'\npoints = 30\ncases = ['small']\n{keys}\n[[subtasks]]\nname = 'all'\npoints = 70"
    );
    let dir = own(&format!("{top}\n{subtasks}"), &["99"]);
    add_cases(&dir, "p/testdata/small", cases);
    dir
}

#[test]
fn a_subtasks_validator_checks_its_cases_alone() {
    let verified = |cases| {
        let dir = with_small("", "validator = 'digit'", cases);
        dir.script("p/digit", r#"read n; [ "$n" -le 9 ]"#);
        (verify(&dir, &[]), dir.json(&["run", "p", "--", "cat"]).0)
    };
    verified(&["1", "9"]).0.assert_clean();
    let (rejected, exit_of_run) = verified(&["1", "10"]);
    rejected.assert(1, &["inputs error: small/2 is invalid: *digit of subtask small"]);
    assert_eq!(exit_of_run, 2);
}

#[test]
fn a_testlib_validator_is_told_each_group() {
    let source = r#"#include "testlib.h"
        int main(int argc, char **argv) { int n; registerValidation(argc, argv); return scanf("%d", &n) != 1 || n > most; }"#;
    let header = r#"#include <stdio.h>
        #include <string.h>
        int most = 99;
        void registerValidation(int argc, char **argv) { if (argc == 3 && !strcmp(argv[1], "--group") && !strcmp(argv[2], "small")) most = 9; }"#;
    let verified = |validator: &str, cases| {
        let dir = with_small(&format!("validator = {validator}"), "", cases);
        dir.write("p/programs/validate.c", source);
        dir.write("p/testlib.h", header);
        verify(&dir, &[])
    };
    assert!(verified("'programs/validate.c'", &["9"]).assert_clean().mentions("gets `--group SUBTASK`"));
    verified("'programs/validate.c'", &["10"]).assert(1, &["small/1 is invalid: given `--group small`"]);
    verified("{ path = 'programs/validate.c', convention = 'kattis' }", &["10"]).assert_clean();
}

#[test]
fn a_case_that_its_only_subtask_excludes_is_a_warning() {
    let (top, cases) = ("input = 'int n in 1..99'", ["1", "9", "10"]);
    let dir = with_small(top, "where = 'n <= 9'", &cases);
    verify(&dir, &[]).assert(0, &["problem warning: *breaks its subtask's `where`*small/3 in small"]);
    submit(&dir, "partially_accepted/digit", "cut -c 1");
    assert_eq!(verify(&dir, &[]).submission("partially_accepted/digit")["score"].as_f64(), Some(30.0));

    let shared = "where = 'n <= 9'\n[[subtasks]]\nname = 'other'\npoints = 0\ncases = ['small']";
    verify(&with_small(top, shared, &cases), &[]).assert_clean();
}

#[test]
fn an_input_that_is_not_laid_out_as_declared_is_a_warning() {
    let verified = |input: &str| {
        let dir = own("input = \"int n in 2..2\\nint a[n] in 7..7\"", &["0"]);
        dir.write("p/testdata/1.in", input);
        verify(&dir, &[])
    };
    for clean in ["2\n7 7\n", "\u{feff}2\r\n7 7"] {
        verified(clean).assert_clean();
    }
    for (input, line) in
        [("2 7 7\n", 1), ("2\n7\t7\n", 2), ("2\n\n7 7\n", 2), ("2\n7 7 \n", 2), ("2\n7 7\n\n", 3)]
    {
        verified(input)
            .assert(0, &[&format!("inputs warning: 1 is not laid out as declared, from line {line};")]);
    }
}

#[test]
fn a_missing_time_limit_gets_a_suggestion() {
    for (settings, is_suggested) in [("", true), ("time_limit = 2", false)] {
        let dir = own(settings, &["1"]);
        submit(&dir, "accepted/cat", "cat");
        assert_eq!(verify(&dir, &[]).assert_clean().mentions("which suggests `time_limit = "), is_suggested);
    }
}

#[test]
fn precision_counts_an_accepted_submission_that_is_over_the_tolerance() {
    let dir = own("", &["0.5000000"]);
    submit(&dir, "accepted/off", "echo 0.5000067");
    let verified = verify(&dir, &[]).assert(1, &["off got WA", "off uses 670% of the tolerance"]);
    assert_eq!(verified.submission("accepted/off")["tolerance_share"].as_f64().map(f64::round), Some(7.0));
}

#[test]
fn an_included_case_must_meet_the_where_of_the_subtask_that_gets_it() {
    let verified = |most: u8| {
        let medium = format!("[[subtasks]]\nname = 'medium'\npoints = 0\nwhere = 'n <= {most}'");
        let keys = format!("{medium}\ninclude = ['small']");
        verify(&with_small("input = 'int n in 1..99'", &keys, &["1", "5", "9"]), &[])
    };
    assert!(verified(9).assert_clean().mentions("note: the subtasks small and medium have the same cases"));
    verified(5).assert(0, &["problem warning: `include` gives*small/3 in medium"]);
}
