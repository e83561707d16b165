//! Polygon's standard package, with named files and graders.

use super::{DOUBLE, assert_fault, assert_refused, edit, run, verdicts};
use crate::support::TestDir;

fn package(tests: &str) -> TestDir {
    let descriptor = format!(
        r#"<problem><judging input-file="" output-file=""><testset name="tests">
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual"/>{tests}</tests></testset></judging>
<files><resources/><executables><executable><source path="files/gen.sh"/></executable></executables></files>
<assets><validators><validator><source path="files/check.sh"/></validator></validators>
<solutions><solution tag="main"><source path="main.sh"/></solution></solutions></assets></problem>"#
    );
    let dir = TestDir::with(&[("p/problem.xml", &descriptor), ("p/tests/01", "1\r\n")]);
    let generator = "case $1 in files) echo 30 >3; echo 40 >04; echo noise;; fail) echo oops >&2; exit 3;; \
        silent) ;; *) echo $1;; esac";
    dir.script("p/files/gen.sh", generator);
    dir.script("p/files/check.sh", "read n; [ $n -lt 100 ]");
    dir.script("p/main.sh", DOUBLE);
    dir
}

#[test]
fn missing_tests_are_printed_or_written_and_stored_ones_win() {
    let dir =
        package(r#"<test cmd="gen 20"/><test cmd="gen files"/><test cmd="gen files"/><test cmd="gen 50"/>"#);
    dir.write("p/tests/05", "7\n");
    dir.write("p/tests/02.a", "the answer to another input\n");
    let by_heart =
        "read n; case $n in 1) echo 2;; 20) echo 40;; 30) echo 60;; 40) echo 81;; 7) echo 14;; esac";
    assert_eq!(verdicts(&run(&dir, "p", by_heart)), "01:AC 02:AC 03:AC 04:WA 05:AC");
    assert!(!dir.path("p/tests/02").exists());
}

#[test]
fn a_generators_fault_is_never_the_submissions() {
    for (tests, words) in [
        (r#"<test cmd="gen fail 1"/>"#, &["`gen.sh fail 1`", "oops"][..]),
        (r#"<test cmd="gen silent"/>"#, &["wrote no input"]),
        (r#"<test cmd="gen files"/><test cmd="gen files"/>"#, &["wrote no input in the file 2"]),
        (r#"<test cmd="gen 100"/>"#, &["is invalid"]),
    ] {
        assert_fault(&run(&package(tests), "p", DOUBLE), words);
    }
}

#[test]
fn named_files_serve_the_main_solution_and_submissions() {
    let dir = package(r#"<test cmd="gen 20"/>"#);
    edit(
        &dir,
        "p/problem.xml",
        r#"input-file="" output-file="""#,
        r#"input-file="a.in" output-file="a.out""#,
    );
    dir.script("p/main.sh", "read n <a.in; echo $((2 * n)) >a.out");
    assert_eq!(verdicts(&run(&dir, "p", "read n <a.in; echo $((n + 1)) >a.out")), "01:AC 02:WA");
    assert_eq!(verdicts(&run(&dir, "p", "echo 2")), "01:WA 02:WA");
}

#[test]
fn a_grader_is_built_with_the_main_solution_and_submissions() {
    let dir = package(r#"<test cmd="gen 20"/>"#);
    let grader = r#"<resources><file path="files/grader.c" for-types="c.*"><stages><stage name="compile"/></stages>
        <assets><asset name="solution"/></assets></file></resources>"#;
    edit(&dir, "p/problem.xml", "<resources/>", grader);
    edit(&dir, "p/problem.xml", "main.sh", "good.c");
    let code = "#include <stdio.h>\nint twice(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
    dir.write("p/files/grader.c", code);
    dir.write("p/good.c", "int twice(int n) { return 2 * n; }");
    dir.write("mine.c", "int twice(int n) { return n + 1; }");
    assert_eq!(verdicts(&dir.json(&["run", "p", "mine.c"]).1), "01:AC 02:WA");
}

#[test]
fn double_quotes_join_a_commands_words() {
    let dir = package(r#"<test cmd="gen &quot;a  'b&quot; c"/>"#);
    dir.script("p/files/gen.sh", "echo ${#1}$#");
    assert_eq!(verdicts(&run(&dir, "p", "read n; [ $n = 52 ] && echo 104 || echo 0")), "01:WA 02:AC");
    for command in ["gen 'a b'", "gen &quot;a", r"gen &quot;a\&quot;b&quot;"] {
        assert_refused(&package(&format!(r#"<test cmd="{command}"/>"#)), "p", "would split differently");
    }
}

#[test]
fn an_interactive_tests_answer_is_what_the_interactor_writes_for_the_main_solution() {
    let dir = package(r#"<test cmd="gen 20"/>"#);
    let programs = r#"<assets><interactor><source path="files/talk.sh"/></interactor>
        <checker><source path="files/same.sh"/></checker>"#;
    edit(&dir, "p/problem.xml", "<assets>", programs);
    dir.script("p/files/talk.sh", "cat $1; read reply; echo \"got $reply\" >$2");
    dir.script("p/files/same.sh", "cmp -s $2 $3");
    assert_eq!(verdicts(&run(&dir, "p", "read n; echo $((n + 1))")), "01:AC 02:WA");
}
