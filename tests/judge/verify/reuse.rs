//! A second `verify` runs only what changed, and an earlier result never hides a change.

use std::fs::{self, File};
use std::time::Duration;

use serde_json::Value;

use super::{Verified, add_cases, own, package, submit, verify};
use crate::support::TestDir;

impl Verified {
    /// How many cases were run, and how many reused.
    fn counts(&self) -> [u64; 2] {
        ["cases_run", "cases_reused"].map(|field| self.problem[field].as_u64().unwrap())
    }

    /// A field of each of a submission's cases.
    fn of_cases(&self, submission: &str, field: &str) -> Vec<&Value> {
        self.submission(submission)["cases"].as_array().unwrap().iter().map(|case| &case[field]).collect()
    }
}

/// Changes a file, but neither its size nor its modification time.
fn edit_in_place(dir: &TestDir, name: &str, from: &str, to: &str) {
    let before = dir.path(name).metadata().unwrap();
    dir.write(name, dir.read(name).replacen(from, to, 1));
    File::open(dir.path(name)).unwrap().set_modified(before.modified().unwrap()).unwrap();
    assert_eq!(dir.path(name).metadata().unwrap().len(), before.len());
}

#[test]
#[cfg_attr(posix_backend, ignore = "only a confined run is reused")]
fn only_a_changed_submission_or_a_new_case_is_run() {
    for (dir, cases) in [(own("", &["1", "2"]), "p/testdata"), (package("", &["1", "2"]), "p/data/secret")] {
        submit(&dir, "accepted/a", "cat");
        submit(&dir, "accepted/b", "head -n 1");
        let limit = ["--time-limit", "5"];
        let first = verify(&dir, &limit);
        assert_eq!(first.counts(), [4, 0]);
        assert_eq!(first.of_cases("accepted/a", "reused"), [&Value::Null; 2]);

        let second = verify(&dir, &limit);
        assert_eq!(second.counts(), [0, 4]);
        assert_eq!(second.of_cases("accepted/a", "reused"), [true; 2]);
        assert_eq!(second.of_cases("accepted/a", "wall_s"), first.of_cases("accepted/a", "wall_s"));

        submit(&dir, "accepted/b", "tail -n 1");
        assert_eq!(verify(&dir, &limit).counts(), [2, 2]);
        add_cases(&dir, &format!("{cases}/more"), &["3"]);
        assert_eq!(verify(&dir, &limit).counts(), [2, 4]);

        let rejudged = verify(&dir, &["--time-limit", "5", "--rejudge"]);
        assert_eq!(rejudged.counts(), [6, 0]);
        assert_eq!(
            verify(&dir, &limit).of_cases("accepted/a", "wall_s"),
            rejudged.of_cases("accepted/a", "wall_s")
        );
    }
}

#[test]
#[cfg_attr(posix_backend, ignore = "only a confined run is reused")]
fn the_runs_that_measured_a_limit_are_reused_and_marked_but_not_by_run() {
    let dir = package("", &["1", "2"]);
    submit(&dir, "accepted/a", &format!("cat # {}", dir.root().display()));
    let run = || dir.json(&["run", "p", "p/submissions/accepted/a"]).1["cases"][0]["reused"].clone();
    run();
    assert_eq!(verify(&dir, &[]).counts(), [2, 0]);
    let note = " s*\n  * from an earlier run: 2 cases reused, 0 run; --rejudge runs them all\n";
    dir.judge(&["verify", "p"]).assert().stdout(predicates::str::contains(note));
    assert_eq!(run(), Value::Null);
}

/// Each program puts the time into its finding, so a finding that stays the same was not made again.
#[test]
#[cfg_attr(posix_backend, ignore = "only a confined run is reused")]
fn no_program_of_the_problem_runs_again_until_rejudge() {
    let settings =
        "validator = 'valid'\nreference = 'reference'\nchecker = { path = 'check', convention = 'kattis' }";
    let dir = own(settings, &["1", "2"]);
    dir.script("p/valid", "date +%N >&2; [ $(cat) != 2 ]");
    dir.script("p/reference", "date +%N");
    dir.script("p/check", "{ cat; date +%N; } > $3/judgemessage.txt; exit 43");
    submit(&dir, "accepted/a", "date +%N");
    let findings =
        |flags| Vec::from_iter(verify(&dir, flags).findings().filter(|it| it.contains(" error: ")));
    let first = findings(&[]);
    for part in ["2 is invalid", "the checker rejects", "the reference disagrees"] {
        assert!(first.iter().any(|finding| finding.contains(part)), "{first:#?}");
    }
    assert_eq!(findings(&[]), first);
    let rejudged = findings(&["--rejudge"]);
    assert!(rejudged.len() == first.len() && rejudged.iter().all(|it| !first.contains(it)), "{rejudged:#?}");
}

#[test]
fn a_change_of_checker_tolerance_or_limit_is_seen() {
    let dir = own("", &["1.5"]);
    submit(&dir, "accepted/a", "echo 1.6");
    let verdict = |flags: &[&str]| verify(&dir, flags).submission("accepted/a")["verdict"].clone();
    assert_eq!([verdict(&[]), verdict(&["--abs-tol", "0.2"])], ["WA", "AC"]);
    let checker = ["--checker", "check", "--checker-convention", "kattis"];
    for (exit, expected) in [(42, "AC"), (43, "WA")] {
        dir.script("check", &format!("exit {exit}"));
        assert_eq!(verdict(&checker), expected);
    }
    submit(&dir, "accepted/a", "yes ' ' | head -c 2000000; echo 1.5");
    assert_eq!([verdict(&[]), verdict(&["--output-limit", "1"])], ["AC", "OLE"]);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen_in_a_case_a_header_and_an_exposed_file() {
    let large = format!("7{}", " 0".repeat(1 << 16));
    let dir = own("input = '''int n in 7..8\nint a[65536] in 0..0'''", &[&large]);
    dir.write("p/testdata/1.ans", "7\n");
    dir.write("p/submissions/accepted/seven.h", "#define SEVEN \"7\"\n");
    dir.write(
        "p/submissions/accepted/a.c",
        "#include <stdio.h>\n#include \"seven.h\"\nint main() { puts(SEVEN); }",
    );
    submit(&dir, "accepted/b", "head -c 1");
    submit(&dir, "accepted/c", &format!("cat {}", dir.write("shown", "7").display()));
    // Only the hash of a file that has been left alone for this long is kept.
    std::thread::sleep(Duration::from_secs(2));
    let verdicts = || {
        let verified = verify(&dir, &["--expose", "shown"]);
        ["a.c", "b", "c"].map(|name| verified.submission(&format!("accepted/{name}"))["verdict"].clone())
    };
    assert_eq!(verdicts(), ["AC", "AC", "AC"]);
    edit_in_place(&dir, "p/testdata/1.in", "7", "8");
    edit_in_place(&dir, "p/submissions/accepted/seven.h", "7", "8");
    assert_eq!(verdicts(), ["WA", "WA", "AC"]);
    edit_in_place(&dir, "shown", "7", "8");
    assert_eq!(verdicts(), ["WA", "WA", "WA"]);
    edit_in_place(&dir, "p/testdata/1.in", "8", "9");
    assert_eq!(verdicts(), ["JE", "JE", "JE"]);
}

#[test]
#[cfg_attr(posix_backend, ignore = "only a confined run is reused")]
fn a_judge_error_a_missing_file_and_an_unconfined_run_are_never_reused() {
    let dir = own("checker = { path = 'check', convention = 'kattis' }", &["1"]);
    dir.script("p/check", "grep -q 1 && exit 42");
    submit(&dir, "wrong_answer/crashes_the_checker", "echo 2");
    submit(&dir, "run_time_error/needs_a_tool", "no-such-tool");
    submit(&dir, "accepted/a", "cat");
    assert_eq!([(); 2].map(|()| verify(&dir, &[]).counts()), [[3, 0], [2, 1]]);
    assert_eq!([(); 2].map(|()| verify(&dir, &["--sandbox", "off"]).counts()), [[3, 0]; 2]);
}

#[test]
#[cfg_attr(posix_backend, ignore = "only a confined run is reused")]
fn a_guess_and_a_compile_error_are_reported_again_with_no_compiler_run() {
    let dir = own("", &["1"]);
    dir.write("p/submissions/accepted/broken.c", "int main() { return oops; }");
    dir.script("p/submissions/accepted/two/first.sh", "cat");
    dir.script("p/submissions/accepted/two/second.sh", "cat");
    let first = verify(&dir, &[]);
    assert!(first.mentions("broken.c:1") && first.mentions("--entry"), "{}", first.problem["findings"]);
    assert_eq!(verify(&dir, &[]).problem["findings"], first.problem["findings"]);
    let log = dir.judge(&["verify", "p", "--log", "debug"]).output().unwrap().stderr;
    assert!(!String::from_utf8_lossy(&log).contains("running the compiler"));
    fs::remove_file(dir.path("p/submissions/accepted/broken.c")).unwrap();
    assert_eq!(verify(&dir, &[]).exit, 0);
}

#[test]
fn an_ignored_sample_is_judged_without_extra_time() {
    let dir = package("type: scoring", &["1"]);
    add_cases(&dir, "p/data/sample", &["2"]);
    dir.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    submit(&dir, "wrong_answer/a", "read n; [ $n = 1 ] || while :; do :; done");
    let verified = verify(&dir, &["--time-limit", "0.2"]);
    assert_eq!(verified.of_cases("wrong_answer/a", "verdict"), ["TLE", "WA"]);
    assert_eq!(verified.of_cases("wrong_answer/a", "message")[0], "stopped past the time limit of 0.2 s");
}

#[test]
fn extra_time_ends_with_the_first_tle_but_a_later_wrong_answer_is_found() {
    let dir = package(
        "problem_format_version: 2025-09\nlimits: { time_limit: 0.2, time_resolution: 0.1 }",
        &["1", "2", "3"],
    );
    submit(&dir, "time_limit_exceeded/a", "read n; [ $n = 3 ] || while :; do :; done");
    let verified = verify(&dir, &[]);
    assert!(verified.mentions("got WA on secret/3"), "{}", verified.problem["findings"]);
    let messages = verified.of_cases("time_limit_exceeded/a", "message");
    let had_extra_time =
        messages.iter().map(|message| message.as_str().unwrap().contains("and over 0.3 s too"));
    assert_eq!(Vec::from_iter(had_extra_time), [true, false, false], "{messages:?}");
}

#[test]
fn a_compiler_that_is_replaced_by_one_of_the_same_version_is_seen() {
    let dir = own("", &["1"]);
    dir.write("p/submissions/accepted/a.c", "#include <stdio.h>\nint main() { printf(\"%d\", VALUE); }");
    let path = format!("{}:{}", dir.path("bin").display(), std::env::var("PATH").unwrap());
    for (value, exit) in [("oops", 1), ("1", 0), ("2", 1)] {
        let real = which::which("cc").unwrap().canonicalize().unwrap();
        dir.script("bin/gcc", &format!("exec {} -DVALUE={value} \"$@\"", real.display()));
        dir.judge(&["verify", "p"]).env("PATH", &path).assert().code(exit);
    }
}
