//! What a Kattis package takes along besides cases and checkers, and what each target refuses.

use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

use super::{DOUBLE, SUBTASKS, double_problem, export, listing, result_on_both};
use crate::support::{TestDir, has};

#[test]
fn an_interaction_is_the_sample_and_the_interactors_input_stays_secret() {
    let dir = double_problem("interactor = { path = 'ask.sh', convention = 'testlib' }\n");
    dir.script("problems/p/ask.sh", r#"cat "$1"; read reply; [ "$reply" = "$(cat "$3")" ]"#);
    export(&dir).success().stderr(contains("write one as sample/1.interaction"));
    dir.write("testdata/p/sample/1.interaction", "<3\r\n>6\r\n");
    dir.judge(&["export", "p", "--out", "out", "--force"])
        .assert()
        .success()
        .stderr(contains(".interaction").not());
    assert_eq!(listing(&dir, "out/p/data/sample"), ["1.interaction"]);
    assert_eq!(dir.read("out/p/data/sample/1.interaction"), "<3\n>6\n");
    assert_eq!(dir.read("out/p/data/secret/1-sample-1.in"), "3\n");
}

#[test]
fn attachments_translations_and_the_license_go_along() {
    let dir = double_problem("license = 'CC BY-SA'\nsource = 'A cup'\n");
    dir.write("problems/p/statement.sv.md", "# Dubbelt\n\nDubbla det.\n");
    dir.write("problems/p/attachments/try.in", "1\r\n");
    dir.write("problems/p/attachments/cpp/tool.h", "");
    std::os::unix::fs::symlink(dir.write("private.txt", ""), dir.path("problems/p/attachments/link"))
        .unwrap();
    export(&dir)
        .success()
        .stdout(contains("3 cases"))
        .stderr(contains("cpp/tool.h becomes attachments/cpp-tool.h"))
        .stderr(contains("link is a link out"));
    assert_eq!(listing(&dir, "out/p/attachments"), ["attachments.zip", "cpp-tool.h", "try.in"]);
    assert_eq!(dir.read("out/p/attachments/try.in"), "1\r\n");
    assert!(
        dir.read("out/p/problem_statement/problem.sv.tex").contains("\\problemname{Dubbelt}\n\nDubbla det.")
    );
    assert!(dir.read("out/p/problem.yaml").contains("source: \"A cup\"\nlicense: cc by-sa\nvalidation"));

    for (license, line, said) in
        [("cc0", "\nrights_owner: ", "`source`"), ("MIT", "\n# license: \"MIT\"", "`MIT`")]
    {
        let dir = double_problem(&format!("license = '{license}'\n"));
        export(&dir).success().stderr(contains(said));
        assert!(dir.read("out/p/problem.yaml").contains(line));
    }
}

#[test]
fn a_validator_gets_only_its_subtask_and_testlibs_gets_the_group() {
    let own = "validator = { path = 'any.sh', convention = 'testlib' }\n";
    let dir = double_problem(&format!(
        "{own}{}",
        SUBTASKS.replace("points = 30", "points = 30\nvalidator = 'odd.sh'")
    ));
    dir.script("problems/p/odd.sh", "read n; [ $# = 0 ] && [ $((n % 2)) = 1 ]");
    dir.script("problems/p/any.sh", r#"read n; [ "$*" != '--group små tal' ] || [ $n != 7 ]"#);
    export(&dir).success();
    for (validator, input) in [("odd", "4\n"), ("any", "7\n")] {
        for (flag, code) in [(Some("1-sma_tal"), 43), (Some("2-all"), 42), (None, 42)] {
            let mut run =
                assert_cmd::Command::new(dir.path(&format!("out/p/input_validators/{validator}/run")));
            run.args(flag).write_stdin(input).assert().code(code);
        }
    }
}

#[test]
fn each_case_of_a_summed_subtask_keeps_its_share() {
    if !has(&["python3"]) {
        return;
    }
    let dir =
        double_problem(&format!("scoring = 'sum'\noutput_only = true\n{}", SUBTASKS.replace("70", "60")));
    export(&dir).success().stderr(contains("no output-only problems"));
    assert_eq!(dir.read("out/p/attachments/10.in"), "50\n");
    assert_eq!(result_on_both(&dir, "echo 10"), ("WA".into(), 35.0));
    assert_eq!(result_on_both(&dir, DOUBLE), ("AC".into(), 90.0));
}

#[test]
fn a_submission_that_only_expect_names_is_filed_by_what_it_earns() {
    let expect = "[expect.'part.sh']\nscore = 30\n[expect.'whole.sh']\nscore = 100\n";
    let dir = double_problem(&format!("{SUBTASKS}{expect}"));
    dir.write("problems/p/submissions/part.sh", "read n; echo $((2 * (n % 10)))\n");
    dir.write("problems/p/submissions/whole.sh", DOUBLE);
    export(&dir).success().stderr(contains("[expect] is left out: part.sh, whole.sh"));
    assert_eq!(
        listing(&dir, "out/p/submissions"),
        ["accepted/double.sh", "accepted/whole.sh", "partially_accepted/part.sh"]
    );
}

#[test]
fn a_grader_is_included_with_each_submission() {
    if !has(&["gcc", "python3"]) {
        return;
    }
    let dir = super::graded_problem("");
    export(&dir).success().stderr(contains("allow only c, python3")).stderr(contains("to submit twice.py"));
    assert_eq!(listing(&dir, "out/p/include"), ["c/grader.c", "c/twice.h", "python3/main.py"]);
    assert_eq!(listing(&dir, "out/p/submissions/accepted"), ["fast.c", "short.py/twice.py"]);
    for submission in ["fast.c", "short.py"] {
        dir.judge(&["run", "out/p", &format!("out/p/submissions/accepted/{submission}")]).assert().success();
    }
}

#[test]
fn named_files_become_the_standard_streams_with_a_warning() {
    let dir = TestDir::with(&[
        ("p/problem.toml", "input_file = 'p.in'"),
        ("p/1.in", "4\n"),
        ("p/1.ans", "4\n"),
        ("p/submissions/accepted/a.sh", "cat p.in"),
    ]);
    for target in ["kattis", "domjudge"] {
        let export = dir.judge(&["export", "p", "--to", target, "--out", "out"]).assert();
        export.success().stderr(contains("no named input or output files"));
    }
    assert!(!dir.path("out/p/submissions").exists());
    if has(&["python3"]) {
        dir.judge(&["run", "out/p", "--", "cat"]).assert().success();
    }
}

#[test]
fn what_would_change_verdicts_is_refused_by_name() {
    let manager = "manager = 'any.sh'\n";
    for (settings, targets, named) in [
        (manager, "kattis domjudge", "a manager"),
        ("two_step = true\n", "kattis domjudge cms", "two steps"),
        ("grader = 'grader'\n", "kattis domjudge cms", "the submission"),
        (&format!("{manager}checker = 'any.sh'\n"), "cms", "both a manager and a checker"),
        ("interactor = 'any.sh'\n", "cms", "the interactor any.sh cannot be a manager"),
    ] {
        let dir = double_problem(settings);
        dir.script("problems/p/any.sh", "exit 42");
        if settings.contains("grader") {
            dir.write("problems/p/grader/grader.c", "#include \"p.c\"\n");
        }
        for target in targets.split(' ') {
            dir.judge(&["export", "p", "--to", target, "--out", "out"])
                .assert()
                .code(2)
                .stderr(contains(named));
            assert_eq!(std::fs::read_dir(dir.path("out")).into_iter().flatten().count(), 0);
        }
    }
}
