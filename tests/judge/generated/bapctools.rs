//! BAPCtools' `generators.yaml`, and Kattis's `submit-answer`.

use super::{DOUBLE, assert_fault, assert_refused, run, verdicts};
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
    assert_refused(&dir, "p", "both a generator and an input");
    dir.write("p/data/secret/1-small/04-stored.ans", "6\n");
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
        ("{in: '1', solution: }", "no answer and no `solution`"),
        ("{in: '1', solution: /generators/file.sh}", "more than one `solution`"),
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
    let dir = package("  secret:\n    data:\n    - a: {in: '1'}\n    - b: file.sh {name}.ans 1");
    assert_fault(&run(&dir, "p", DOUBLE), &["wrote testcase.ans"]);
    dir.write("p/data/secret/01-a.in", "1\n");
    assert_refused(&dir, "p", "numbered otherwise");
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
