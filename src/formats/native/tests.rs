//! problem.toml files, right and wrong.

use std::time::Duration;

use proptest::prelude::*;

use crate::base::units::{GIB, MIB};
use crate::formats::fixtures::*;
use crate::model::{Convention, Problem, Scoring};

const WHOLE: &str = r#"version = 1
title = "Räkna"
time_limit = "500ms"
memory_limit = "1G"
output_limit = 8
time_factor = { python = 3 }
checker = { path = "check.cpp", convention = "testlib" }

[[subtasks]]
name = "easy"
points = 30
cases = ["easy"]

[[subtasks]]
name = "all"
points = 70
"#;

/// Loads `problems/sum`. `files` are paths from the project's root, with spaces between.
fn load(settings: impl AsRef<[u8]>, files: &str) -> Result<Problem, String> {
    let project = Package::empty().with_files("", files).with("problems/sum/check.cpp", "");
    let project = project.with("problems/sum/problem.toml", settings);
    super::load(&project.path("problems/sum")).map_err(|error| error.to_string())
}

#[test]
fn settings_read_the_same_however_they_were_saved() {
    for settings in encodings(WHOLE) {
        let problem = load(settings, "testdata/sum/easy/1.in testdata/sum/hard/1.in").unwrap();
        let limits = (problem.limits.cpu, problem.limits.memory, problem.limits.output);
        assert_eq!(limits, (Duration::from_millis(500), GIB, 8 * MIB));
        assert_eq!((problem.title.as_deref(), problem.timing.factors["python"]), (Some("Räkna"), 3.0));
        assert_eq!(problem.task.checkers()[0].convention, Some(Convention::Testlib));
        let Scoring::Subtasks(subtasks) = problem.scoring else { panic!("no subtasks") };
        let subtasks: Vec<_> = subtasks.into_iter().map(|subtask| (subtask.points, subtask.cases)).collect();
        assert_eq!(subtasks, [(30.0, vec![0]), (70.0, vec![0, 1])]);
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_its_remedy() {
    let subtask = "[[subtasks]]\nname = 'a'\npoints = 1\n";
    for (settings, words) in [
        ("\ntimelimit = 1", "line 2: unknown key `timelimit`; did you mean `time_limit`?"),
        ("Memory-Limit = 1", "did you mean `memory_limit`?"),
        ("tolerance = 1e-6", "did you mean `abs_tol` or `rel_tol`?"),
        ("colour = 1", "the keys here are version, title"),
        ("checker = { pth = 'check.cpp' }", "did you mean `path`?"),
        ("[[subtask]]", "did you mean `subtasks`?"),
        (&format!("{subtask}case = []"), "line 4: unknown key `case`; did you mean `cases`?"),
        (&format!("{subtask}time_limit = 1"), "`time_limit` belongs above the first [table]"),
        ("[time_factor]\npython = 3\ntime_limit = 1", "line 3: `time_limit` belongs above the first [table]"),
        (&subtask.repeat(2), "line 5: `a`: give each subtask a name of its own"),
        (&subtask.replace('1', "-1"), "`points` is -1"),
        (&format!("{subtask}cases = ['[']"), "line 4"),
        ("time_limit = 1,5", "write a decimal point"),
        ("time_limit = 2s", "in quotes"),
        ("time_limit = 0", "`0` is not a time"),
        ("memory_limit = 268435456", "write MiB"),
        ("title = “Sum”", "straight quotes"),
        ("title =\u{a0}'Sum'", "no-break space"),
        (&subtask.replace('1', "'1'"), "expected a number"),
        ("abs_tol = -1e-6", "-1e-6"),
        ("rel_tol = nan", "nan"),
        ("checker = 'last_numbr'", "did you mean `last-number`?"),
        ("checker = 'gone.cpp'", "cannot find `gone.cpp`"),
        ("reference = {}", "either a `path` or a `solver`"),
        ("new_key = 1\nversion = 2", "line 2: this is version 2 of the format"),
        (&format!("title = {}", "[".repeat(100_000)), "line 1"),
    ] {
        assert_error(load(settings, ""), &["problem.toml: ", words]);
    }
}

#[test]
fn test_data_lies_beside_problems_or_in_the_folder() {
    let own = "problems/sum/own.in problems/sum/submissions/accepted/a/9.in";
    assert_eq!(case_names(&load("", own).unwrap()), "own");
    let inside = format!("{own} problems/sum/testdata/inside.in");
    assert_eq!(case_names(&load("", &inside).unwrap()), "inside");
    let problem = load("", &format!("{inside} testdata/sum/beside.in")).unwrap();
    assert_eq!(case_names(&problem), "beside");
    assert_notice(&problem, "is not judged: own, testdata/inside");
}

#[test]
fn what_has_no_effect_gets_a_notice() {
    let settings =
        "checker = 'exact'\nabs_tol = 1e-6\n[[subtasks]]\nname = 'big'\npoints = 1\ncases = ['big*']";
    let problem = load(settings, "testdata/sum/small.in problems/sum/submissions/acepted/a.c").unwrap();
    for words in ["has no effect", "`judge gen`: big", "not for the score: small", "did you mean `accepted`?"]
    {
        assert_notice(&problem, words);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn damaged_settings_load_or_are_refused_by_line(edits in edits()) {
        if let Err(refusal) = load(damaged(WHOLE, &edits), "testdata/sum/easy/1.in") {
            prop_assert!(refusal.contains("problem.toml: line "), "{refusal}");
        }
    }
}
