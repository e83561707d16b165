//! The task types of problem.toml, on the problem of doubling a number.

#[cfg(target_os = "linux")]
mod communication;
mod files;
mod graders;
mod output_only;
mod scoring;

use serde_json::Value;

use crate::support::TestDir;

/// The problem `double`, with one case, and these files.
fn problem(settings: &str, files: &[(&str, &str)]) -> TestDir {
    let own = [("double/problem.toml", settings), ("double/1.in", "21\n"), ("double/1.ans", "42\n")];
    TestDir::with(&[&own, files].concat())
}

/// The verdict must be `expected`, and the report must hold `words`.
#[track_caller]
fn assert_verdict(dir: &TestDir, args: &[&str], expected: &str, words: &str) -> Value {
    let (_, report) = dir.json(&[&["run", "double"], args].concat());
    assert!(report["verdict"] == expected && report.to_string().contains(words), "{args:?}: {report}");
    report
}

#[test]
fn keys_that_do_not_go_together_are_refused_by_name() {
    for (settings, words) in [
        ("two_step = true\ninput_file = 'a'", "`input_file` cannot be combined with `two_step`"),
        ("interactor = '1.in'\nmanager = '1.in'", "`manager` cannot be combined with `interactor`"),
        ("output_file = '../a'", "not a plain file name"),
        ("manager = { path = '1.in', processes = 0 }", "`processes` is 0"),
        ("checker = { path = '1.in', io = 'std' }", "only a `manager`"),
        ("submission_name = 'a'", "only for a problem with a `grader`"),
        ("grader = '.'", "no entry point"),
        ("[[subtasks]]\nname = 'a'\npoints = 1\ninclude = ['b']", "`b`, which is not a subtask"),
    ] {
        let run = problem(settings, &[]).judge(&["run", "double", "--", "cat"]).output().unwrap();
        let message = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.code() == Some(2) && message.contains(words), "{settings}: {message}");
    }
}

#[test]
fn the_library_judges_each_type() {
    let manager = "exec 3<\"$1\" 4>\"$2\"; cat >&4; read n <&3; echo $((n == 42))";
    let grader = "#include <stdio.h>\nint twice(int);\nint main(void) { printf(\"%d\\n\", twice(21)); }";
    for (settings, name, submission) in [
        ("grader = 'grader'", "a.c", "int twice(int n) { return 2 * n; }"),
        ("input_file = 'i'\noutput_file = 'o'", "a.sh", "read n <i; echo $((n * 2)) >o"),
        ("output_only = true", "1.out", "42"),
        ("manager = { path = 'm.sh', io = 'std' }", "a.sh", "read n; echo $((n * 2))"),
        ("two_step = true", "a.sh", "if [ $1 = 0 ]; then cat >$2; else echo $(($(cat $2) * 2)); fi"),
    ] {
        let jurys = if name == "a.c" { ("double/grader/grader.c", grader) } else { ("double/m.sh", manager) };
        let dir = problem(settings, &[jurys, (name, submission)]);
        domare::Run::new(dir.path("double")).judge(dir.path(name)).unwrap().assert_accepted();
    }
}
