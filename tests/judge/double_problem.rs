//! The problem that the tests of languages and builds share: read a number, and print twice that.

use std::process::Command;

use serde_json::Value;

use crate::matrix::{Setting, report_of};
use crate::support::{TestDir, judge_in};

pub const IN_C: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";

/// A folder with these files, and the problem in `double`.
pub fn test_dir(files: &[(&str, &str)]) -> TestDir {
    TestDir::with(&[&[("double/1.in", "21\n"), ("double/1.ans", "42\n")], files].concat())
}

/// `judge run double`, with the folder's `domare/languages.toml` as the user's table.
pub fn run(dir: &TestDir, args: &[&str]) -> Command {
    with_table(dir, judge_in(dir.root(), &arguments(args)))
}

pub fn run_as(setting: Setting, dir: &TestDir, args: &[&str]) -> Command {
    with_table(dir, setting.judge(dir, &arguments(args)))
}

fn arguments<'a>(args: &[&'a str]) -> Vec<&'a str> {
    [&["run", "--format", "json", "--time-limit", "30", "double"], args].concat()
}

fn with_table(dir: &TestDir, mut command: Command) -> Command {
    command.env("XDG_CONFIG_HOME", dir.root());
    command
}

/// Returns the report.
#[track_caller]
pub fn assert_verdict(verdict: &str, command: &mut Command) -> Value {
    let report = report_of(command);
    assert_eq!(report["verdict"], verdict, "{command:?}: {report}");
    report
}

#[track_caller]
pub fn assert_contains(text: &Value, words: &str) {
    assert!(text.as_str().unwrap().contains(words), "{text} lacks {words:?}");
}
