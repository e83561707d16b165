//! Tasks of CMS and task-maker, on the problem of doubling a number.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{TestDir, has};

const SETTINGS: &str = "name: twice\ntime_limit: 2\nmemory_limit: 256\n";
const STREAMS: &str = "infile: ''\noutfile: ''\n";
const LIST: &str =
    "#ST: 30\n#STNAME: small\n#COPY: gen/one.txt\n2\n#ST: 70\n#STNAME: large\n#STDEP: small\n50\n";
const GENERATOR: &str = "#include <stdio.h>\nint main(int n, char **args) { puts(args[1]); }";
/// Holds the first subtask to the limit in `limiti.yaml`.
const VALIDATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **args) { int most;\n\
    fscanf(fopen(args[1], \"r\"), \"%d\", &n); fscanf(fopen(\"limiti.yaml\", \"r\"), \"most: %d\", &most);\n\
    return atoi(args[2]) != atoi(getenv(\"TM_SUBTASK\")) + 1 || (args[2][0] == '1' && n > most); }";
const GRADER: &str = "#include <stdio.h>\nint twice(int);\nint main(void) { int n;\n#ifdef EVAL\n\
    freopen(\"input.txt\", \"r\", stdin); freopen(\"output.txt\", \"w\", stdout);\n#endif\n\
    scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
const WEAK: &str = "int twice(int n) { return n < 9 ? 2 * n : 0; }";
/// The outcome is what the submission printed.
const CHECKER: &str = "#include <stdio.h>\nint main(int n, char **args) { double outcome;\n\
    fscanf(fopen(args[3], \"r\"), \"%lf\", &outcome); printf(\"%f\\n\", outcome); }";

fn unbuilt() -> TestDir {
    TestDir::with(&[
        ("t/task.yaml", SETTINGS),
        ("t/gen/GEN", LIST),
        ("t/gen/one.txt", "1\n"),
        ("t/gen/limiti.yaml", "most: 9\n"),
        ("t/gen/generatore.c", GENERATOR),
        ("t/gen/valida.c", VALIDATOR),
        ("t/sol/grader.c", GRADER),
        ("t/sol/soluzione.c", "int twice(int n) { return 2 * n; }"),
        ("t/sol/weak.c", &format!("// @check-accepted: sm*\n// @check-wrong-answer: large\n{WEAK}")),
    ])
}

/// A task with these inputs and answers, on the standard streams.
fn built(settings: &str, tests: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with(&[("t/task.yaml", &format!("{SETTINGS}{STREAMS}{settings}"))]);
    for (test, (input, answer)) in tests.iter().enumerate() {
        dir.write(&format!("t/input/input{test}.txt"), input);
        dir.write(&format!("t/output/output{test}.txt"), answer);
    }
    dir
}

#[track_caller]
fn assert_verified(dir: &TestDir, code: i32, words: &str) {
    let (found, report) = dir.json(&["verify", "t"]);
    assert!(found == code && report.to_string().contains(words), "{found}: {report}");
}

#[test]
fn a_task_is_generated_judged_and_verified_as_it_lies() {
    let dir = unbuilt();
    assert_eq!(dir.json(&["run", "t", "t/sol/weak.c"]).1["score"], 30);
    assert!(!dir.path("t/input").exists());
    assert_verified(&dir, 0, "sol/weak.c");
    dir.write("t/gen/GEN", LIST.replace("\n2\n", "\n10\n"));
    assert_verified(&dir, 1, "gen/valida.c exited with code 1");
    assert_verified(&dir, 1, "@check-accepted permits only AC in subtask small");
}

#[test]
fn with_no_checker_only_blanks_are_free() {
    let outputs =
        [" a \t b \r\n1\n\n", "a b\n1", "a\nb\n1\n", "A b\n1\n", "a b\n\n1\n", "a b\n1.0\n", "ab\n1\n"];
    let dir = built("", &outputs.map(|output| (output, "a b\n1\n")));
    let (_, report) = dir.json(&["run", "t", "--", "cat"]);
    let verdicts = report["cases"].as_array().unwrap().iter().map(|case| case["verdict"].as_str().unwrap());
    assert_eq!(Vec::from_iter(verdicts), ["AC", "AC", "WA", "WA", "WA", "WA", "WA"]);
}

#[test]
fn a_threshold_takes_outcomes_as_measures() {
    let settings =
        "n_input: 3\nscore_type: GroupThreshold\nscore_type_parameters: [[1, 1, 5], [10, 1, 5], [100, 1, 5]]";
    let dir = built(settings, &[("5", ""), ("6", ""), ("0", "")]);
    dir.write("t/check/checker.c", CHECKER);
    assert_eq!(dir.json(&["run", "t", "--", "cat"]).1["score"], 1);
}

#[test]
fn an_outcome_above_one_is_a_fault_without_a_threshold() {
    let dir = built("", &[("2", "")]);
    dir.write("t/check/checker.c", CHECKER);
    let (_, report) = dir.json(&["run", "t", "--", "cat"]);
    assert!(report["verdict"] == "JE" && report.to_string().contains("not between 0 and 1"), "{report}");
}

#[test]
fn scores_are_rounded_where_the_task_says_so() {
    for (settings, expected) in [
        ("", 25.0),
        ("score_precision: 0", 25.0),
        ("score_precision: 0\nscore_mode: max_subtask", 24.0),
        ("score_precision: 1\nscore_mode: max_subtask", 25.0),
    ] {
        let dir = built(settings, &[("0.25", ""), ("0.25", "")]);
        dir.write("t/gen/GEN", "#ST: 50\n1\n#ST: 50\n2\n");
        dir.write("t/check/checker.sh", "cat \"$3\"");
        assert_eq!(dir.json(&["run", "t", "--", "cat"]).1["score"], expected, "{settings}");
    }
    let thirds = built("score_precision: 2", &[("1", "1"), ("1", "0"), ("1", "0")]);
    assert_eq!(thirds.json(&["run", "t", "--", "cat"]).1["score"], 33.33);
}

#[test]
fn a_generator_finds_the_statement_and_the_files_that_its_arguments_name() {
    let dir = TestDir::with(&[
        ("t/task.yaml", &format!("{SETTINGS}{STREAMS}")),
        ("t/gen/GEN", "example\nhand/big.txt\n"),
        ("t/gen/generatore.sh", "[ $1 = example ] && set \"testo/$(basename $(pwd)).tex\"; cat $1"),
        ("t/testo/t.tex", "1\n"),
        ("t/hand/big.txt", "50\n"),
        ("t/output/output0.txt", "1\n"),
        ("t/output/output1.txt", "50\n"),
    ]);
    assert_eq!(dir.json(&["run", "t", "--", "cat"]).1["score"], 100);
    dir.write("t/hand/big.txt", "51\n");
    assert_eq!(dir.json(&["run", "t", "--", "cat"]).1["score"], 50);
}

#[test]
fn checks_tell_a_partial_score_from_a_wrong_answer() {
    let dir = built("", &[("1", "1")]);
    dir.write("t/check/checker.c", CHECKER);
    for (kind, outcome, code) in [("partial-score", "0.5", 0), ("partial-score", "0", 1), ("zero", "0.5", 1)]
    {
        dir.write("t/sol/a.sh", format!("# @check-{kind}: *\necho {outcome}"));
        assert_verified(&dir, code, "sol/a.sh");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs inotify")]
fn a_manager_talks_to_the_stub() {
    let manager = "#include <stdio.h>\nint main(int n, char **args) { int got = 0; scanf(\"%d\", &n);\n\
        FILE *up = fopen(args[1], \"r\"), *down = fopen(args[2], \"w\"); fprintf(down, \"%d\\n\", n); fflush(down);\n\
        fscanf(up, \"%d\", &got); printf(\"%d\\n\", got == 2 * n); }";
    let stub = "#include <stdio.h>\nint twice(int);\nint main(int n, char **args) {\n\
        FILE *up = fopen(args[2], \"w\"); fscanf(fopen(args[1], \"r\"), \"%d\", &n); fprintf(up, \"%d\\n\", twice(n)); }";
    let dir = built("", &[("1", ""), ("50", "")]);
    for (name, source) in [("t/cor/manager.c", manager), ("t/sol/stub.c", stub), ("a.c", WEAK)] {
        dir.write(name, source);
    }
    assert_eq!(dir.json(&["run", "t", "a.c"]).1["score"], 50);
}

#[test]
fn a_link_out_of_the_task_must_lead_to_a_tracked_file() {
    if !has(&["git"]) {
        return;
    }
    let dir = unbuilt();
    dir.write("t/gen/generatore.c", "#include \"common.h\"");
    symlink(dir.write("common.h", GENERATOR), dir.path("t/gen/common.h")).unwrap();
    let git = |args: &[&str]| {
        assert!(Command::new("git").args(args).current_dir(dir.root()).output().unwrap().status.success());
    };
    git(&["init"]);
    let refused = dir.judge(&["run", "t", "t/sol/weak.c"]).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("common.h leads outside"), "{refused:?}");
    git(&["add", "common.h"]);
    assert_eq!(dir.json(&["run", "t", "t/sol/weak.c"]).1["score"], 30);
}
