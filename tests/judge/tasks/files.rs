//! Named input and output files, and two-step tasks.

use super::*;
use crate::matrix::{every_setting, report_of};

const NAMED: &str = "input_file = 'double.in'\noutput_file = 'double.out'\noutput_limit = 1\n";
const BY_FILES: &str = "read n < double.in; echo $((n * 2)) > double.out";

#[test]
fn named_files_work_in_every_setting() {
    for setting in every_setting() {
        let dir = problem(NAMED, &[("a.sh", BY_FILES)]);
        let report = report_of(&mut setting.judge(&dir, &["run", "double", "a.sh", "--format", "json"]));
        assert_eq!(report["verdict"], "AC", "{report}");
    }
}

#[test]
fn only_the_named_output_counts() {
    let dir = problem(NAMED, &[]);
    for (script, expected, words) in [
        ("echo 42", "WA", "did not write the output file double.out"),
        ("echo 42 > real; ln -s real double.out", "WA", "did not write"),
        ("read n; echo $((n * 2)) > double.out", "WA", "expected 42, got 0"),
        ("head -c 2000000 /dev/zero > double.out", "OLE", "output limit"),
        ("echo 42 > double.out; exit 3", "RTE", "code 3"),
    ] {
        dir.write("a.sh", script);
        assert_verdict(&dir, &["a.sh"], expected, words);
    }
}

#[test]
fn the_reference_and_stress_use_the_named_files_too() {
    let settings = format!("{NAMED}reference = 'r.sh'\ninput = 'int n in 1..30'");
    let wrong = "read n < double.in; echo $((n > 6 ? 0 : n * 2)) > double.out";
    let dir = problem(&settings, &[("double/r.sh", BY_FILES), ("double/2.in", "5\n"), ("wrong.sh", wrong)]);
    assert_verdict(&dir, &["double/r.sh"], "AC", "");
    assert_eq!(dir.json(&["stress", "double", "wrong.sh"]).1["failure"]["input"], "7\n");
}

#[test]
fn only_the_message_passes_between_two_steps() {
    let dir = problem("two_step = true\noutput_limit = 1", &[]);
    for (first, second, expected, words) in [
        ("cat > \"$2\"", "read n < \"$2\"; echo $((n * 2))", "AC", ""),
        (":", "read n; echo $((n * 2))", "WA", "got 0"),
        ("cat > other", "read n < other; echo $((n * 2))", "WA", "got 0"),
        ("cat > \"$TMPDIR/other\"", "read n < \"$TMPDIR/other\"; echo $((n * 2))", "WA", "got 0"),
        ("echo 42", ":", "WA", "the end of the output"),
        ("exit 3", "echo 42", "RTE", "the first step exited with code 3"),
        (":", "exit 3", "RTE", "the second step"),
        ("head -c 2000000 /dev/zero > \"$2\"", "echo 42", "OLE", "the first step"),
    ] {
        dir.write("a.sh", format!("if [ $1 = 0 ]; then {first}; else {second}; fi"));
        assert_verdict(&dir, &["a.sh"], expected, words);
    }
}
