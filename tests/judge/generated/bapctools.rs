//! BAPCtools' `generators.yaml`, and Kattis's `submit-answer`.

use super::{DOUBLE, assert_fault, assert_refused, edit, run, verdicts};
use crate::support::TestDir;

fn package(data: &str) -> TestDir {
    let dir = TestDir::with(&[
        ("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 10}\nconstants: {most: 9}"),
        ("p/generators/generators.yaml", &format!("solution: /submissions/accepted/a.sh\ndata:\n{data}")),
        ("p/generators/manual/five.in", "5\n"),
    ]);
    dir.script("p/generators/stdout.py", "echo $1");
    dir.script("p/generators/file.sh", "echo $2 >$1; echo noise");
    dir.script("p/submissions/accepted/a.sh", DOUBLE);
    dir
}

#[test]
fn cases_are_numbered_generated_copied_and_included() {
    let dir = package(
        "  sample:
    data:
    - : {in: '1', ans: '2'}
  secret:
    data:
    - small:
        data:
        - file: file.sh {name}.in {{most}}
        - old: manual/five.in
        - stored: file.sh {name}.in 1000
    - large:
        include: [old]
        test_group.yaml: {output_validator_args: [float_absolute_tolerance, '1']}
        data:
        - range: {generate: 'file.sh {name}.in {count}', count: 9..=10}
  invalid_input:
    data:
    - '': {in: x, count: 4}",
    );
    dir.write("p/data/secret/1-small/04-stored.in", "3\n");
    let by_heart = "read n; case $n in 1) echo 2;; 9) echo 18;; 5) echo 11;; 3) echo 6;; 10) echo 20;; esac";
    assert_eq!(
        verdicts(&run(&dir, "p", by_heart)),
        "sample/01:AC secret/1-small/02-file:AC secret/1-small/03-old:WA secret/1-small/04-stored:AC \
         secret/2-large/03-old:AC secret/2-large/05-range-09:AC secret/2-large/06-range-10:AC"
    );
    assert!(!dir.path("p/data/sample").exists());
}

#[test]
fn a_generator_gets_the_seed_that_bapctools_gives() {
    if !crate::support::has(&["python3"]) {
        return;
    }
    let dir = package("  secret:\n    random_salt: bob\n    data:\n      a: stdout.py {seed:42}");
    dir.write("p/generators/stdout.py", "import sys\nprint(sys.argv[1])");
    assert_eq!(verdicts(&run(&dir, "p", "echo $((2 * 593058468))")), "secret/a:AC");
}

#[test]
fn a_compiled_generator_can_tell_from_its_path_that_it_is_one() {
    let dir = package("  secret:\n    data:\n      a: both");
    let code = "#include <stdio.h>\n#include <string.h>\n\
        int main(int count, char **args) { puts(strstr(args[0], \"generat\") ? \"1\" : \"0\"); }";
    dir.write("p/generators/both/both.c", code);
    assert_eq!(verdicts(&run(&dir, "p", "echo 2")), "secret/a:AC");
}

#[test]
fn what_cannot_be_generated_rightly_is_named() {
    for (case, words) in [
        ("{in: '1', generate: file.sh x 1}", "both a generator and an input"),
        ("{in: '1', retries: 0}", "a whole number from 1"),
        ("{in: '1', count: 101}", "of 1 to 100 cases"),
        ("{in: '1', salt: a}", "unknown key `salt`"),
        ("{copy: manual/six}", "the input of secret/2-b is missing"),
        ("{include: [c]}", "one earlier case or folder"),
        ("../../elsewhere.sh", "missing from the package"),
    ] {
        assert_refused(
            &package(&format!("  secret:\n    data:\n    - a: {{in: '1'}}\n    - b: {case}")),
            "p",
            words,
        );
    }
    let dir =
        package("  secret:\n    data:\n    - a: {in: '1', solution: }\n    - b: file.sh {name}.yaml args:x");
    assert_fault(&run(&dir, "p", DOUBLE), &["1-a", "has no answer", "wrote settings in testcase.yaml"]);
    dir.write("p/data/secret/01-a.in", "1\n");
    assert_refused(&dir, "p", "numbered otherwise");
}

#[test]
fn an_answer_is_the_written_one_or_the_generators_or_its_own_solutions() {
    let dir = package(
        "  secret:
    data:
      a: both.sh 1
      b: {generate: both.sh 2, ans: '20'}
      c: {in: '3', solution: /generators/triple.sh}
      d: {in: '4'}
      e: {in: '5'}
      f: both.sh 6",
    );
    dir.script("p/generators/both.sh", "echo $1; echo -$1 >testcase.ans; echo 'hint: a' >testcase.yaml");
    dir.script("p/generators/triple.sh", "read n; echo $((3 * n))");
    dir.write("p/data/secret/f.in", "6\n");
    dir.write("p/data/secret/unlisted.in", "7\n");
    let by_heart = "read n; case $n in 1|6) echo -$n;; 2) echo 20;; 3) echo 9;; *) echo $((2 * n));; esac";
    // The second run takes them from the cache.
    for _ in 0..2 {
        assert_eq!(
            verdicts(&run(&dir, "p", by_heart)),
            "secret/a:AC secret/b:AC secret/c:AC secret/d:AC secret/e:AC secret/f:AC secret/unlisted:AC"
        );
    }
    dir.write("p/data/secret/f.in", "8\n");
    assert_fault(&run(&dir, "p", by_heart), &["writes one for another input"]);
}

#[test]
fn a_package_that_lacks_only_answers_gets_them() {
    let dir = package("  secret:\n    data:\n      a:");
    dir.write("p/data/secret/a.in", "4\n");
    assert_eq!(verdicts(&run(&dir, "p", "echo 8")), "secret/a:AC");
    edit(
        &dir,
        "p/problem.yaml",
        "constants:",
        "verified: Ann\ncomment: easy\nans_is_output: false\nconstants:",
    );
    assert_fault(&run(&dir, "p", "echo 8"), &["has no answer"]);
}

#[test]
fn each_retry_has_the_next_seed() {
    if !crate::support::has(&["python3"]) {
        return;
    }
    let dir = package("  secret:\n    retries: 3\n    data:\n      a: stdout.py {seed}");
    dir.write("p/generators/stdout.py", "import sys\nassert sys.argv[1] == '162981472'\nprint(1)");
    assert_eq!(verdicts(&run(&dir, "p", "echo 2")), "secret/a:AC");
    edit(&dir, "p/generators/generators.yaml", "retries: 3", "retries: 2");
    assert_fault(&run(&dir, "p", "echo 2"), &["`stdout.py 162981471`, in attempt 2", "AssertionError"]);

    dir.write("p/generators/stdout.py", "import no_such_module");
    assert_fault(&run(&dir, "p", "echo 2"), &["needs the Python module no_such_module; install"]);
}

#[test]
fn a_generator_that_hangs_has_the_packages_generator_time() {
    let dir = package("  secret:\n    data:\n      a: {generate: hang.sh, retries: 1000, count: 2}");
    edit(&dir, "p/problem.yaml", "time_limit: 10", "time_limit: 10, generator_time: 0.1");
    dir.script("p/generators/hang.sh", "echo stuck >&2; while :; do :; done");
    let (_, report) = dir.json(&["run", "p", "-j1", "--", "cat"]);
    assert_fault(&report, &["skipped after another case: `hang.sh`: ", "(it has 0.1 s)"]);
}

#[test]
fn older_files_number_each_list_and_call_the_command_input() {
    let dir = package(
        "  sample:
    type: directory
    data:
    - '': manual/five.in
  secret:
    type: directory
    unknown:
    data:
    - a: {input: 'file.sh {name}.in 1'}
    - b:",
    );
    dir.write("p/data/secret/2-b.in", "2\n");
    assert_eq!(verdicts(&run(&dir, "p", DOUBLE)), "sample/1:AC secret/1-a:AC secret/2-b:AC");
    edit(&dir, "p/generators/generators.yaml", "- b:", "- b:\n      c: manual/five.in");
    assert_eq!(verdicts(&run(&dir, "p", DOUBLE)), "sample/1:AC secret/1-a:AC secret/2-b:AC secret/2-c:AC");
}

#[test]
fn quotes_join_words_unless_the_file_is_older_than_that() {
    for (mark, words) in
        [("", 1), ("version: 2025-12", 1), ("    type: directory", 2), ("version: 2024-11", 2)]
    {
        let dir = package(&format!("  secret:\n    data:\n      a: words.sh 'x y'\n{mark}"));
        dir.script("p/generators/words.sh", "echo $#");
        assert_eq!(verdicts(&run(&dir, "p", &format!("echo {}", 2 * words))), "secret/a:AC", "{mark}");
    }
}

#[test]
fn verify_generates_the_cases_that_test_validators() {
    let dir = package(
        "  secret:
    data:
      a: {in: '1'}
  invalid_inputs:
    data:
      word: file.sh {name}.in x
  invalid_output:
    data:
      off: {in: '1', ans: '2', out: '3'}
  valid_output:
    data:
      spaced: {in: '1', ans: '2', out: ' 2'}",
    );
    dir.script("p/input_validators/digit.sh", "read n; case $n in [0-9]) exit 42;; *) exit 43;; esac");
    let (code, report) = dir.json(&["verify", "p"]);
    assert!(code == 0 && !report.to_string().contains("not generated"), "{report}");
    for (old, new) in [(".in x", ".in 7"), ("out: '3'", "out: '2'"), ("' 2'", "'4'")] {
        edit(&dir, "p/generators/generators.yaml", old, new);
    }
    let (code, report) = dir.json(&["verify", "p"]);
    let missed = ["word should be invalid", "off should be rejected", "spaced should be accepted"];
    assert!(code == 1 && missed.iter().all(|words| report.to_string().contains(words)), "{report}");
}

#[test]
fn verify_calls_a_failing_generator_a_judge_error() {
    let dir = package("  secret:\n    data:\n      a: {in: '1'}\n      b: broken.sh 7 'x y'");
    dir.script("p/generators/broken.sh", "echo no such graph >&2; exit 3");
    for skipped in ["strength", "inputs"] {
        let (code, report) = dir.json(&["verify", "p", "--skip", skipped]);
        let text = report.to_string();
        assert!(code == 2 && !text.contains("is invalid"), "{report}");
        assert!(text.contains("`broken.sh 7 'x y'`") && text.contains("no such graph"), "{report}");
    }
}

#[test]
fn a_submit_answer_package_takes_outputs_or_a_program() {
    let dir = package("  secret:\n    data:\n      a: {in: '1'}\n      b: {in: '2'}");
    dir.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: submit-answer\nlimits: {time_limit: 10}",
    );
    dir.write("mine/a.out", "2\n");
    dir.write("mine/b.out", "5\n");
    assert_eq!(verdicts(&dir.json(&["run", "p", "mine"]).1), "secret/a:AC secret/b:WA");
    assert_eq!(verdicts(&run(&dir, "p", DOUBLE)), "secret/a:AC secret/b:AC");

    dir.write("p/submissions/accepted/by_hand/a.ans", "2\n");
    let (code, report) = dir.json(&["verify", "p"]);
    assert!(code == 1 && report.to_string().contains("accepted/by_hand"), "{report}");
    dir.write("p/submissions/accepted/by_hand/b.ans", "4\n");
    let (code, report) = dir.json(&["verify", "p"]);
    assert_eq!(code, 0, "{report}");
}
