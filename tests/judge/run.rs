//! `judge run`: its flags, reports and exit codes.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::support::{SOLVER, TestDir};

/// Cases whose answers are their inputs, but for `b/2` and `b/10`.
fn mostly_echoes() -> TestDir {
    let dir = TestDir::new();
    for (name, answer) in [("a/1", "5"), ("b/1", "5"), ("b/2", "5.25"), ("b/10", "7"), ("c", "5")] {
        dir.write(&format!("cases/{name}.in"), "5\n");
        dir.write(&format!("cases/{name}.ans"), answer);
    }
    dir
}

fn verdicts(report: &Value) -> String {
    let cases = report["cases"].as_array().unwrap().iter();
    Vec::from_iter(cases.map(|case| case["verdict"].as_str().unwrap())).join(" ")
}

fn cat(dir: &TestDir, flags: &[&str]) -> (i32, Value) {
    dir.json(&[&["run", "cases"], flags, &["--", "cat"]].concat())
}

#[test]
fn a_bundled_problem_works_from_an_empty_folder() {
    let (code, report) = TestDir::new().json(&["run", "football", SOLVER, "--case", "sample"]);
    assert_eq!((code, &report["verdict"], &report["problem"]), (0, &"AC".into(), &"football".into()));
}

#[test]
fn json_has_the_promised_fields() {
    let (code, report) = cat(&mostly_echoes(), &[]);
    assert_eq!((code, verdicts(&report)), (1, "AC AC WA WA AC".into()));
    for (field, value) in [("version", 1), ("score", 0), ("max_score", 100)] {
        assert_eq!(report[field], value);
    }
    for (field, value) in
        [("problem", "cases"), ("submission", "cat"), ("verdict", "WA"), ("compile_message", "")]
    {
        assert_eq!(report[field], value);
    }
    assert!(
        ["full", "basic", "off"].contains(&report["sandbox"].as_str().unwrap())
            && report["groups"].is_array()
    );
    let case = &report["cases"][2];
    assert_eq!([&case["name"], &case["message"]], ["b/2", "expected 5.25, got 5 (off by 2.5e-1)"]);
    assert!(case["cpu_s"].is_f64() && case["wall_s"].is_f64() && case["memory_kib"].as_u64() > Some(0));
}

#[test]
fn failing_fast_gives_the_same_report_at_every_width() {
    let dir = mostly_echoes();
    for jobs in ["1", "2", "8"] {
        assert_eq!(verdicts(&cat(&dir, &["--fail-fast", "-j", jobs]).1), "AC AC WA SKIP SKIP");
    }
}

#[test]
fn cases_are_chosen_by_glob_folder_or_last_part() {
    let dir = mostly_echoes();
    for (pattern, code, expected) in [
        ("b/1*", 1, "SKIP AC SKIP WA SKIP"),
        ("b", 1, "SKIP AC WA WA SKIP"),
        ("1", 0, "AC AC SKIP SKIP SKIP"),
    ] {
        let (exit, report) = cat(&dir, &["--case", pattern]);
        assert_eq!((exit, verdicts(&report)), (code, expected.into()), "{pattern}");
    }
    dir.judge(&["run", "cases", "--case", "d*", "--", "cat"])
        .assert()
        .code(2)
        .stderr(contains("matches `d*`"));
}

#[test]
fn giving_one_tolerance_turns_the_other_off() {
    let dir = mostly_echoes();
    assert_eq!(verdicts(&cat(&dir, &["--abs-tol", "0.25"]).1), "AC AC AC WA AC");
    assert_eq!(verdicts(&cat(&dir, &["--rel-tol", "0.3"]).1), "AC AC AC AC AC");
    dir.write("cases/c.ans", "5.0000001");
    assert_eq!(verdicts(&cat(&dir, &["--rel-tol", "1e-9"]).1), "AC AC WA WA WA");
}

#[test]
fn a_tolerance_that_passes_everything_is_warned_of() {
    let command = ["run", "cases", "--abs-tol", "1e6", "--", "cat"];
    mostly_echoes().judge(&command).assert().success().stderr(contains("warning").and(contains("1e-6")));
}

#[test]
fn a_tolerance_that_the_checker_cannot_use_is_warned_of() {
    let (_, report) = cat(&mostly_echoes(), &["--checker", "exact", "--abs-tol", "0.5"]);
    assert_eq!(report["notices"][0], "the tolerance is not used, since the checker is `exact`");
}

#[test]
fn forgiven_spelling_is_noticed_once() {
    let dir = TestDir::with(&[("cases/1.in", "yes 2.0"), ("cases/1.ans", "YES 2"), ("cases/2.in", "no")]);
    dir.write("cases/2.ans", "NO");
    let once = predicate::function(|said: &str| said.matches("--checker exact").count() == 1);
    dir.judge(&["run", "cases", "--", "cat"]).assert().success().stderr(once);
    assert_eq!(verdicts(&cat(&dir, &["--checker", "exact"]).1), "WA WA");
}

#[test]
fn a_fault_of_ours_outranks_a_wrong_answer() {
    let dir = mostly_echoes();
    dir.write("cases/d.in", "6\n");
    let command = ["run", "cases", "--", "cat"];
    dir.judge(&command).assert().code(2).stderr(contains("d.in"));
    dir.script("reference", "cat");
    assert_eq!(verdicts(&cat(&dir, &["--reference", "reference"]).1), "AC AC WA WA AC AC");
    dir.script("reference", "exit 3");
    let (code, report) = cat(&dir, &["--reference", "reference"]);
    assert_eq!((code, &report["verdict"], verdicts(&report)), (2, &"JE".into(), "AC AC WA WA AC JE".into()));
    assert!(!dir.path("cases/d.ans").exists());
}

#[test]
fn bad_usage_is_exit_2_with_nothing_on_stdout() {
    let dir = mostly_echoes();
    for (args, said) in [
        (&["run", "cases", "gone.cpp"][..], "gone.cpp"),
        (&["run", "fotball", SOLVER], "football"),
        (&["run", "cases", SOLVER, "--time-limit", "-1"], "--time-limit"),
        (&["run", "cases", SOLVER, "--memory-limit", "lots"], "--memory-limit"),
        (&["run", "cases", SOLVER, "--abs-tol", "nan"], "--abs-tol"),
        (&["run", "cases", SOLVER, "--checker", "token"], "last-number"),
        (&["run", "cases", SOLVER, "--time-factor", "pyton=3"], "pyton"),
        (&["run", "cases", SOLVER, "-j", "0"], "--jobs"),
        (&["run", "cases", "python3", "sum.py"], "`-- python3 sum.py`"),
        (&["run", "cases", "--", "sh sum.sh"], "leave out the quotes"),
        (&["run", "cases", "--", "DEBUG=1", "cat"], "`-- env DEBUG=1 cat`"),
    ] {
        dir.judge(args).assert().code(2).stdout("").stderr(contains(said));
    }
}

#[test]
fn a_command_that_is_not_there_is_not_the_programs_fault() {
    let command = ["run", "cases", "--", "no-such-program"];
    mostly_echoes().judge(&command).assert().code(2).stderr(contains("no-such-program"));
}

#[test]
fn a_script_that_is_not_there_is_not_the_programs_fault() {
    let dir = mostly_echoes();
    for command in [&["sh", "gone.sh"][..], &["sh", "-x", "sub/gone.sh"]] {
        let args = [&["run", "cases", "--"], command].concat();
        dir.judge(&args).assert().code(2).stderr(contains("gone.sh"));
    }
    dir.judge(&["run", "cases", "--", "sh", "-c", "exit 1", "gone.sh"]).assert().code(1);
}

#[test]
fn a_zipped_submission_is_named_as_one() {
    let dir = mostly_echoes();
    dir.write("mine.zip", b"PK\x03\x04\0\0");
    dir.judge(&["run", "cases", "mine.zip"]).assert().code(2).stderr(contains("mine.zip is an archive"));
}

#[test]
fn a_time_factor_scales_one_language() {
    let dir = mostly_echoes();
    dir.write("echo.c", "#include <stdio.h>\nint main(void) { return puts(\"5\") < 0; }\n");
    for (factor, limit) in [("c=3", 1.5), ("python=3", 0.5)] {
        let (_, report) =
            dir.json(&["run", "cases", "echo.c", "--time-limit", "500ms", "--time-factor", factor]);
        assert_eq!(report["time_limit_s"], limit);
    }
}

#[test]
fn keep_saves_whole_outputs() {
    let dir = mostly_echoes();
    dir.judge(&["run", "cases", "--keep", "kept", "--", "sh", "-c", "seq 30000; echo hm >&2"])
        .assert()
        .code(1);
    assert_eq!(dir.read("kept/b/10.stdout").lines().last(), Some("30000"));
    assert_eq!(dir.read("kept/b/10.stderr"), "hm\n");
}

#[test]
fn colour_follows_the_terminal_and_the_environment() {
    let dir = mostly_echoes();
    let run = || dir.judge(&["run", "cases", "--", "cat"]);
    run().assert().stdout(contains("\x1b[").not());
    run().env("CLICOLOR_FORCE", "1").assert().stdout(contains("\x1b["));
    run().env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1").assert().stdout(contains("\x1b[").not());
}

#[test]
fn what_a_program_prints_stays_text_in_every_report() {
    let dir = TestDir::with(&[("cases/1.in", "\x1b]0;title\x07<b>]]>&=1+1\n"), ("cases/1.ans", "1\n")]);
    let report = |format| {
        let mut run = dir.judge(&["run", "cases", "--format", format, "--", "cat"]);
        String::from_utf8(run.env("CLICOLOR_FORCE", "1").output().unwrap().stdout).unwrap()
    };
    let (text, junit) = (report("text"), report("junit"));
    assert!(text.contains(r"\x1b]0;title\x07<b>]]>&=1+1") && !text.contains("\x1b]"), "{text}");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let failure = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains("<b>]]>&=1+1"));
    assert_eq!(cat(&dir, &[]).1["cases"][0]["output"], dir.read("cases/1.in"));
}

#[test]
fn every_command_has_an_example_a_completion_and_a_place_in_the_manual() {
    let dir = TestDir::new();
    let printed = |args: &[&str]| {
        String::from_utf8(dir.judge(args).assert().success().get_output().stdout.clone()).unwrap()
    };
    let (completions, manual) = (printed(&["completions", "bash"]), printed(&["man"]));
    for command in "run check gen list doctor verify grade merge stress new export completions man".split(' ')
    {
        let help = printed(&[command, "--help"]);
        let (_, examples) = help.split_once("Example").unwrap_or_else(|| panic!("{command} has no example"));
        assert!(examples.contains(&format!("judge {command}")), "{help}");
        assert!(completions.contains(&format!("judge,{command})")) && manual.contains(command), "{command}");
    }
}
