//! Packages whose cases the judge generates, on the problem of doubling a number.

mod bapctools;
mod library_checker;
mod polygon;

use serde_json::Value;

use crate::support::TestDir;

const DOUBLE: &str = "read n; echo $((2 * n))";

/// Judges a shell command on the problem in `folder`.
fn run(dir: &TestDir, folder: &str, script: &str) -> Value {
    dir.json(&["run", folder, "--", "sh", "-c", script]).1
}

/// Each case as `name:verdict`.
fn verdicts(report: &Value) -> String {
    let cases = report["cases"].as_array().unwrap_or_else(|| panic!("{report}")).iter();
    let cases =
        cases.map(|case| format!("{}:{}", case["name"].as_str().unwrap(), case["verdict"].as_str().unwrap()));
    Vec::from_iter(cases).join(" ")
}

#[track_caller]
fn assert_fault(report: &Value, words: &[&str]) {
    let text = report.to_string();
    assert!(report["verdict"] == "JE" && words.iter().all(|word| text.contains(word)), "{words:?}: {report}");
}

#[track_caller]
fn assert_refused(dir: &TestDir, folder: &str, words: &str) {
    let run = dir.judge(&["run", folder, "--", "cat"]).output().unwrap();
    let message = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.code() == Some(2) && message.contains(words), "{words}: {message}");
}

fn edit(dir: &TestDir, name: &str, old: &str, new: &str) {
    let text = dir.read(name);
    assert!(text.contains(old), "{name} lacks {old}");
    dir.write(name, text.replace(old, new));
}
