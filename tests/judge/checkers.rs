//! `--checker PATH`, in each convention.

use serde_json::Value;

use crate::support::{TestDir, has};

/// Each accepts any output whose square is the input, so the answer file's root is not the only one.
const CHECKERS: [(&str, &str); 3] = [
    (
        "kattis",
        r#"read -r n < "$1"; read -r x; [ $((x * x)) = "$n" ] && exit 42
           echo "$x is no root" > "$3judgemessage.txt"; exit 43"#,
    ),
    (
        "testlib",
        r#"read -r n < "$1"; read -r x rest < "$2"; [ $((x * x)) = "$n" ] && exit 0
           echo "$x is no root" >&2; exit 1"#,
    ),
    (
        "cms",
        r#"read -r n < "$1"; read -r x < "$3"; [ $((x * x)) = "$n" ] && echo 1.0 && exit
           echo "$x is no root" >&2; echo 0.0"#,
    ),
];

fn judge(checker: &str, output: &str, flags: &[&str]) -> (i32, Value) {
    let dir = TestDir::with(&[("cases/1.in", "9\n"), ("cases/1.ans", "3\n")]);
    dir.script("checker", checker);
    dir.script("program", &format!("echo {output}"));
    dir.json(&[&["run", "cases", "program", "--checker", "checker"], flags].concat())
}

#[test]
fn each_convention_is_found_or_named() {
    for (convention, checker) in CHECKERS {
        for flags in [&[][..], &["--checker-convention", convention]] {
            assert_eq!(judge(checker, "-3", flags).0, 0, "{convention} {flags:?}");
            let (code, report) = judge(checker, "4", flags);
            assert_eq!((code, &report["verdict"]), (1, &"WA".into()), "{convention} {flags:?}");
            assert_eq!(report["cases"][0]["message"], "4 is no root");
        }
    }
}

#[test]
fn a_kattis_score_is_held_to_that_of_the_answer() {
    let scoring = r#"cat > "$3score.txt"; exit 42"#;
    for (output, verdict, words) in [
        ("3.0", "AC", ""),
        ("1.5", "WA", "scores 1.5 of 3"),
        ("4", "AC", "scores 4 of 3"),
        ("-1", "AC", "scores -1 of 3"),
    ] {
        let report = judge(scoring, output, &["--checker-convention", "kattis"]).1;
        assert_eq!(report["verdict"], verdict, "{output}");
        assert_eq!(report["score"], if verdict == "AC" { 100 } else { 0 }, "{output}");
        assert!(report["cases"][0]["message"].as_str().unwrap().contains(words), "{report}");
        assert_eq!(
            report["notices"].to_string().contains("could not be scaled"),
            ["4", "-1"].contains(&output)
        );
    }
}

#[test]
fn a_kattis_interactors_score_is_a_share() {
    let dir = TestDir::with(&[("cases/1.in", "9\n")]);
    dir.script("interactor", r#"read -r score; echo "$score" > "$3score.txt"; exit 42"#);
    dir.write("cases/problem.toml", "interactor = { path = '../interactor', convention = 'kattis' }");
    for (output, verdict) in [("1", "AC"), ("0.5", "WA"), ("100", "AC")] {
        assert_eq!(dir.json(&["run", "cases", "--", "echo", output]).1["verdict"], verdict, "{output}");
    }
}

#[test]
fn a_broken_checker_is_our_fault() {
    let python_crash = "echo 'Traceback (most recent call last):' >&2; exit 1";
    let broken = [
        ("kattis", "exit 0"),
        ("kattis", "exit 1"),
        ("kattis", "kill -SEGV $$"),
        ("kattis", r#"echo many > "$3score.txt"; exit 42"#),
        ("testlib", "echo 'FAIL the answer is wrong' >&2; exit 3"),
        ("testlib", python_crash),
        ("cms", "echo 1.5"),
        ("cms", "echo yes"),
        ("cms", "echo 1; exit 1"),
    ];
    for (convention, checker) in broken {
        let (code, report) = judge(checker, "3", &["--checker-convention", convention]);
        assert_eq!((code, &report["verdict"]), (2, &"JE".into()), "{convention}: {checker}");
        assert!(report["message"].as_str().unwrap().contains("the checker checker"), "{report}");
    }
}

#[test]
fn a_testlib_checker_that_really_crashes_is_our_fault() {
    let crashing = [
        ("bash", "check.sh", "set -u; echo $missing"),
        ("python3", "check.py", "int('x')"),
        ("node", "check.js", "null.x"),
        ("go", "check.go", "package main\nfunc main() { var a []int; _ = a[1] }"),
    ];
    for (_, name, source) in crashing.into_iter().filter(|(tool, ..)| has(&[tool])) {
        let dir = TestDir::with(&[("cases/1.in", "9\n"), ("cases/1.ans", "3\n"), (name, source)]);
        let flags = ["--checker", name, "--checker-convention", "testlib"];
        let (code, report) = dir.json(&[&["run", "cases"], &flags[..], &["--", "echo", "3"]].concat());
        assert_eq!((code, &report["cases"][0]["verdict"]), (2, &"JE".into()), "{report}");
    }
}

#[test]
fn a_checker_that_accepts_anything_by_exiting_is_refused() {
    let (code, report) = judge("exit 0", "4", &[]);
    assert_eq!(code, 2);
    assert!(report["message"].as_str().unwrap().contains("--checker-convention"), "{report}");
}

#[test]
fn a_convention_is_not_guessed_from_a_checker_that_rejects_the_answer() {
    let rejecting =
        [("kattis", "exit 43"), ("testlib", "echo 'wrong answer' >&2; exit 1"), ("cms", "echo 0")];
    for (convention, checker) in rejecting {
        let (code, report) = judge(checker, "3", &[]);
        assert_eq!((code, &report["verdict"]), (2, &"JE".into()), "{convention}");
        let message = report["message"].as_str().unwrap();
        assert!(message.contains("rejects a case's own answer"), "{message}");
        assert!(message.contains(&format!("--checker-convention {convention}")), "{message}");
        assert_eq!(judge(checker, "3", &["--checker-convention", convention]).1["verdict"], "WA");
    }
}

#[test]
fn a_checker_that_would_check_the_answer_file_is_refused() {
    let misplaced = [
        r#"[ "$(cat "$2")" = 3 ] && echo 1 || echo 0"#,
        r#"[ "$(cat "$2")" = 3 ] && exit 42; exit 43"#,
        r#"[ -f "$3" ] && [ "$(cat "$3")" = 3 ] && echo ok >&2"#,
    ];
    for checker in misplaced {
        let (code, report) = judge(checker, "4", &[]);
        assert_eq!((code, &report["verdict"]), (2, &"JE".into()), "{checker}");
        assert!(report["message"].as_str().unwrap().contains("accepts nonsense"), "{report}");
    }
}

#[test]
fn a_checker_that_does_not_compile_is_not_a_compile_error() {
    let dir = TestDir::with(&[("cases/1.in", "9\n"), ("cases/1.ans", "3\n"), ("checker.c", "no C at all")]);
    let (code, report) = dir.json(&["run", "cases", "--checker", "checker.c", "--", "echo", "3"]);
    assert_eq!((code, &report["verdict"]), (2, &"JE".into()));
    assert!(report["message"].as_str().unwrap().contains("checker.c does not compile"), "{report}");
}

#[test]
fn a_checker_never_sees_the_output_of_a_failed_run() {
    let (_, report) = judge("exit 42", "3; exit 5", &[]);
    assert_eq!(report["verdict"], "RTE");
}

#[test]
fn a_hanging_checker_is_our_fault_and_is_not_waited_for_again() {
    let settings = "name: Hang\nvalidation: custom\nlimits:\n  validation_time: 1\n";
    let dir = TestDir::with(&[("hang/problem.yaml", settings)]);
    for file in ["1.in", "1.ans", "2.in", "2.ans"] {
        dir.write(&format!("hang/data/secret/{file}"), file);
    }
    dir.script("hang/output_validators/wait/run", "sleep 30");
    let (code, report) = dir.json(&["run", "hang", "-j", "1", "--time-limit", "1", "--", "cat"]);
    assert_eq!(code, 2);
    assert_eq!([&report["cases"][0]["verdict"], &report["cases"][1]["verdict"]], ["JE", "SKIP"], "{report}");
}

#[test]
fn testlibs_partial_verdict_is_refused_whichever_code_it_exits_with() {
    for figure in [0, 1, 7, 42, 50] {
        let checker = format!("echo 'partially correct ({figure}) so-so' >&2; exit {figure}");
        let (code, report) = judge(&checker, "3", &["--checker-convention", "testlib"]);
        assert_eq!((code, &report["verdict"]), (2, &"JE".into()), "{figure}");
        assert!(report["cases"][0]["message"].as_str().unwrap().contains("`_pc` is not supported"));
    }
}

#[test]
fn a_rejection_that_only_reads_like_a_partial_verdict_stands() {
    let checker = "echo 'partially correct (0 of 1 numbers)' >&2; exit 1";
    assert_eq!(judge(checker, "3", &["--checker-convention", "testlib"]).1["verdict"], "WA");
}
