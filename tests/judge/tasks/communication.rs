//! A manager and copies of the submission.

use super::*;
use crate::matrix::{every_setting, report_of};

/// Opens each copy's FIFOs as `open` says, passes the number through the copies, and wants it doubled by each.
fn manager(open: &str) -> String {
    format!(
        "read n; want=$n; while [ $# -gt 1 ]; do {open}; echo $n >&4; read n <&3; want=$((want * 2)); shift 2; done\n\
         if [ \"$n\" = $want ]; then echo 1; else echo 0; echo \"got $n\" >&2; fi"
    )
}

const AS_CMS: &str = "exec 3<\"$1\" 4>\"$2\"";
const PLAY: &str = "read n <&3; echo $((n * 2)) >&4";
const OPEN: &str = "exec 4>\"$2\" 3<\"$1\"";

fn task(keys: &str, manager: &str, copy: &str) -> TestDir {
    let settings = format!("time_limit = 0.5\nmanager = {{ path = 'm.sh'{keys} }}");
    problem(&settings, &[("double/m.sh", manager), ("a.sh", copy)])
}

#[test]
fn copies_talk_over_fifos_or_streams_in_every_setting() {
    let by_fifo = format!("{OPEN}; [ $3 -lt 3 ] && {PLAY}");
    for setting in every_setting() {
        for (keys, copy) in
            [(", processes = 3", &*by_fifo), (", processes = 2, io = 'std'", "read n; echo $((n * 2))")]
        {
            let dir = task(keys, &manager(AS_CMS), copy);
            let report = report_of(&mut setting.judge(&dir, &["run", "double", "a.sh", "--format", "json"]));
            assert_eq!(report["verdict"], "AC", "{keys}: {report}");
        }
    }
}

#[test]
fn the_fifos_may_be_opened_in_any_order_and_direction() {
    for (of_manager, of_copy) in [
        (AS_CMS, "exec 3<\"$1\" 4>\"$2\""),
        ("exec 4>\"$2\" 3<\"$1\"", OPEN),
        ("exec 4>\"$1\" 3<\"$2\"", "exec 3<\"$2\" 4>\"$1\""),
    ] {
        assert_verdict(&task("", &manager(of_manager), &format!("{of_copy}; {PLAY}")), &["a.sh"], "AC", "");
    }
}

#[test]
fn a_copy_sees_the_end_of_its_input_when_the_manager_closes_it() {
    let manager = format!("{AS_CMS}; cat >&4; exec 4>&-; read n <&3; echo $((n == 21))");
    assert_verdict(&task("", &manager, &format!("{OPEN}; n=$(cat <&3); echo $n >&4")), &["a.sh"], "AC", "");
}

#[test]
fn the_side_that_fails_first_is_blamed() {
    let (sound, fragile) = (manager(AS_CMS), format!("{AS_CMS}; read n <&3 || exit 9; echo 1"));
    for (manager, copy, expected, words) in [
        (&*sound, "exit 3".to_owned(), "RTE", "code 3"),
        (&sound, "exit 0".to_owned(), "WA", ""),
        (&sound, format!("{OPEN}; echo 1 >&4; while :; do :; done"), "WA", "got 1"),
        (&sound, format!("{OPEN}; {PLAY}; exit 3"), "RTE", "code 3"),
        (&sound, format!("{OPEN}; read n <&3; read n <&3"), "TLE", "idle"),
        (&fragile, format!("{OPEN}; exit 3"), "RTE", "code 3"),
        ("exit 9", format!("{OPEN}; read n <&3 || exit 3"), "JE", "the manager m.sh exited with code 9"),
        (&format!("{AS_CMS}; exit 9"), format!("{OPEN}; read n <&3 || exit 3"), "JE", "code 9"),
        ("echo 2", ":".to_owned(), "JE", "not between 0 and 1"),
        ("echo fine", ":".to_owned(), "JE", "should be a number"),
    ] {
        assert_verdict(&task("", manager, &copy), &["a.sh"], expected, words);
    }
}

#[test]
fn a_manager_that_ignores_sigpipe_is_not_blamed_for_a_copy_that_left() {
    // It writes until the copy has gone, and then fails as Python would.
    let manager = format!(
        "trap '' PIPE; {AS_CMS}; read n <&3; while echo 1 >&4; do :; done; echo Broken pipe >&2; exit 1"
    );
    assert_verdict(&task("", &manager, OPEN), &["a.sh"], "WA", "stopped reading");
}

#[test]
fn the_time_that_the_manager_computes_is_not_the_submissions() {
    // The wall limit is 1.2 s.
    let manager = "#include <stdio.h>\n#include <time.h>\nint main(int n, char **args) { FILE *down = fopen(args[2], \"w\");\n\
        while (clock() < CLOCKS_PER_SEC * 1.3) {} fputs(\"21\\n\", down); fflush(down);\n\
        fscanf(fopen(args[1], \"r\"), \"%d\", &n); printf(\"%d\\n\", n == 42); }";
    let files = [("double/m.c", manager), ("a.sh", "read n; echo $((n * 2))")];
    let dir = problem("time_limit = 0.1\nmanager = { path = 'm.c', io = 'std' }", &files);
    assert_verdict(&dir, &["a.sh"], "AC", "");
}

#[test]
fn stress_needs_no_reference_where_the_manager_judges() {
    let dir = task("", &manager(AS_CMS), &format!("{OPEN}; read n <&3; echo 42 >&4"));
    let args = ["stress", "double", "a.sh", "--input", "int n in 1..1", "--tries", "1"];
    let (code, report) = dir.json(&args);
    assert!(code == 1 && report.to_string().contains("got 42"), "{report}");
}

#[test]
fn the_cpu_time_of_the_copies_is_summed() {
    let source = "#include <stdio.h>\n#include <time.h>\nint main(void) { int n; scanf(\"%d\", &n);\n\
        while (clock() < CLOCKS_PER_SEC / 5) {} printf(\"%d\\n\", 2 * n); }";
    for (processes, expected) in [(1, "AC"), (3, "TLE")] {
        let dir = task(&format!(", processes = {processes}, io = 'std'"), &manager(AS_CMS), "");
        dir.write("a.c", source);
        assert_verdict(&dir, &["a.c"], expected, "");
    }
}

#[test]
fn with_a_checker_the_managers_output_is_what_is_checked() {
    let manager = format!("{AS_CMS}; cat >&4; read n <&3; echo $n");
    let dir = task("", &manager, &format!("{OPEN}; {PLAY}"));
    dir.write("double/2.in", "5\n");
    dir.write("wrong.sh", format!("{OPEN}; read n <&3; echo 42 >&4"));
    assert_verdict(&dir, &["a.sh", "--checker", "exact", "--reference", "a.sh"], "AC", "");
    assert_verdict(
        &dir,
        &["wrong.sh", "--checker", "exact", "--reference", "a.sh"],
        "WA",
        "expected 10, got 42",
    );
}
