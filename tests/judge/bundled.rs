//! The bundled problems, with whatever has been dropped into `testdata/`.
//!
//! The snapshots hold only the three samples and what `judge gen` makes, so a dropped case changes none.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{PROJECT, SOLVER, TestDir, judge_in, skip};

const PROBLEMS: [&str; 6] = ["bridge", "darts", "football", "memory", "memory-match", "poker"];

/// Verifies a problem, and gives what is wrong with it. An example in a language that is missing is skipped.
fn faults(project: &Path, problem: &str) -> Vec<String> {
    let run = judge_in(project, &["verify", "--rejudge", "--format", "json", &format!("problems/{problem}")])
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&run.stdout).expect("a report");
    let verified = &report["problems"][0];
    let mut errors = verified["findings"].as_array().unwrap().clone();
    errors.retain(|found| !["note", "warning"].contains(&found["severity"].as_str().unwrap()));
    assert_eq!(errors.is_empty(), run.status.success(), "{report}");
    let examples = verified["submissions"].as_array().unwrap().iter();
    let (unjudged, judged): (Vec<_>, Vec<_>) =
        examples.partition(|example| example["status"] == "missing_language");
    for name in unjudged.iter().map(|example| &example["submission"]) {
        skip(&format!("the language of {name} is not installed"));
        errors.retain(|found| found["severity"] != "judge_error" || found["subject"] != *name);
    }
    for example in judged {
        assert!(example["status"] == "met" || !errors.is_empty(), "{example}");
    }
    errors.iter().map(|found| found["message"].as_str().unwrap().to_owned()).collect()
}

/// Every input is within bounds, every answer agrees with the solver, and each example earns its folder's verdict.
fn assert_sound(problem: &str) {
    let faults = faults(PROJECT.as_ref(), problem);
    assert!(faults.is_empty(), "in problems/{problem} and testdata/{problem}:\n{}", faults.join("\n"));
}

#[test]
fn bridge_is_sound() {
    assert_sound("bridge");
}

#[test]
fn darts_is_sound() {
    assert_sound("darts");
}

#[test]
fn football_is_sound() {
    assert_sound("football");
}

#[test]
fn memory_is_sound() {
    assert_sound("memory");
}

#[test]
fn memory_match_is_sound() {
    assert_sound("memory-match");
}

#[test]
fn poker_is_sound() {
    assert_sound("poker");
}

#[test]
fn any_further_problem_is_sound() {
    let folders =
        fs::read_dir(Path::new(PROJECT).join("problems")).unwrap().map(|entry| entry.unwrap().path());
    for folder in folders.filter(|folder| folder.join("problem.toml").exists()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        if !PROBLEMS.contains(&name) {
            assert_sound(name);
        }
    }
}

/// A copy of the problem's settings and its three samples.
fn bare_copy(problem: &str) -> TestDir {
    let dir = TestDir::new();
    let samples = ["1.in", "1.ans", "2.in", "2.ans", "3.in", "3.ans"]
        .map(|file| format!("testdata/{problem}/sample/{file}"));
    for file in samples.into_iter().chain([format!("problems/{problem}/problem.toml")]) {
        dir.write(&file, fs::read(Path::new(PROJECT).join(&file)).unwrap());
    }
    dir
}

#[test]
fn a_dropped_file_is_a_case_and_a_bad_one_is_named() {
    let dir = bare_copy("football");
    dir.write("testdata/football/mine/deep/lone.in", "\u{feff}7\r\n.5\r\n1e-1");
    dir.write("testdata/football/right.in", "1 0.25 0\n");
    dir.write("testdata/football/right.ans", "0.25\n");
    assert_eq!(faults(dir.root(), "football"), [""; 0]);

    dir.write("testdata/football/mine/wrong.in", "1 0.75 0\n");
    dir.write("testdata/football/mine/wrong.ans", "0.25\n");
    dir.write("testdata/football/sample/large.in", "101 0.5 0.5\n");
    let faults = faults(dir.root(), "football");
    let names = |parts: [&str; 2]| faults.iter().any(|fault| parts.iter().all(|part| fault.contains(part)));
    assert!(names(["mine/wrong.ans", "0.75"]) && names(["sample/large.in", "1..100"]), "{faults:#?}");
}

#[test]
fn the_samples_are_run_and_accepted() {
    for problem in PROBLEMS {
        let dir = bare_copy(problem);
        let run = dir
            .judge(&["run", problem, "--keep", "kept", "--format", "json", "--", SOLVER, problem])
            .assert();
        let report: Value = serde_json::from_slice(&run.success().get_output().stdout).unwrap();
        let shown = report["cases"].as_array().unwrap().iter().map(|case| {
            let name = case["name"].as_str().unwrap();
            let input = dir.read(&format!("testdata/{problem}/{name}.in"));
            format!("{name}: {}\n{input}=>\n{}\n", case["verdict"], dir.read(&format!("kept/{name}.stdout")))
        });
        insta::assert_snapshot!(format!("{problem}_samples"), String::from_iter(shown));
    }
}

#[test]
fn the_generated_cases_are_what_gen_makes() {
    for problem in PROBLEMS {
        let (dir, folder) = (bare_copy(problem), format!("testdata/{problem}/generated"));
        dir.judge(&["gen", problem]).assert().success();
        let files = fs::read_dir(dir.path(&folder)).unwrap().map(|entry| entry.unwrap().file_name());
        let mut edges = String::new();
        // The bundled test data holds cases alone, with no record of what `gen` wrote.
        let files = files.filter(|name| name != ".written");
        for file in BTreeSet::from_iter(files.map(|name| name.into_string().unwrap())) {
            let path = format!("{folder}/{file}");
            let kept = fs::read_to_string(Path::new(PROJECT).join(&path)).unwrap_or_default();
            assert_eq!(kept, dir.read(&path), "{path} is out of date; run `judge gen {problem}`");
            if let Some(name) = file.strip_suffix(".in").filter(|name| name.starts_with("edge-")) {
                let answer = dir.read(&format!("{folder}/{name}.ans"));
                edges += &format!(
                    "{name}: {} => {}\n",
                    kept.trim().replace('\n', " / "),
                    answer.trim().replace('\n', " / ")
                );
            }
        }
        insta::assert_snapshot!(format!("{problem}_edges"), edges);
    }
}

#[test]
fn the_binary_holds_every_case_for_use_in_any_folder() {
    for problem in PROBLEMS {
        let names = |folder: &Path| {
            let args = ["run", problem, "--fail-fast", "--format", "json", "--", "true"];
            let report: Value =
                serde_json::from_slice(&judge_in(folder, &args).output().unwrap().stdout).unwrap();
            let cases = report["cases"].as_array().unwrap().iter();
            BTreeSet::from_iter(cases.map(|case| case["name"].as_str().unwrap().to_owned()))
        };
        // A link to a folder is not followed when the problems are bundled.
        let data = Path::new(PROJECT).join("testdata").join(problem);
        let mut own = names(PROJECT.as_ref());
        own.retain(|name| !Path::new(name).ancestors().skip(1).any(|folder| data.join(folder).is_symlink()));
        assert_eq!(names(TestDir::new().root()), own);
    }
}
