//! Interactive problems: whose ending counts, and the transcript.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::support::TestDir;

fn game(style: &str, secrets: impl IntoIterator<Item = i32>) -> TestDir {
    let player = format!("#define STYLE {style:?}\n{}", include_str!("../fixtures/guess_player.c"));
    let dir = TestDir::with(&[
        ("interactor.c", include_str!("../fixtures/guess_interactor.c")),
        ("player.c", &player),
    ]);
    for (case, secret) in secrets.into_iter().enumerate() {
        dir.write(&format!("cases/{case}.in"), format!("{secret}\n"));
    }
    dir
}

const PLAY: [&str; 7] = ["run", "cases", "player.c", "--interactor", "interactor.c", "--time-limit", "0.5"];

/// The exit code, and the first case. Every case must have the same verdict.
fn play(style: &str, secrets: impl IntoIterator<Item = i32>) -> (i32, Value) {
    let (code, report) = game(style, secrets).json(&PLAY);
    let cases = report["cases"].as_array().unwrap();
    cases.iter().for_each(|case| assert_eq!(case["verdict"], cases[0]["verdict"], "{style}: {case}"));
    (code, cases[0].clone())
}

#[test]
fn a_good_player_is_accepted_with_no_answer_files() {
    let (code, case) = play("plays", [1, 500, 777, 1000]);
    assert_eq!((code, &case["verdict"]), (0, &"AC".into()));
}

#[test]
fn a_case_that_alone_lacks_its_answer_is_named() {
    let dir = game("plays", [1, 2]);
    assert_eq!(dir.json(&PLAY).1["notices"], serde_json::json!([]));
    dir.write("cases/sample/1.in", "1\n");
    dir.write("cases/sample/1.ans", "1\n");
    dir.judge(&PLAY).assert().code(0).stderr(contains("0.in has no answer file"));
    dir.write("cases/0.ans", "1\n");
    dir.judge(&PLAY).assert().code(0).stderr(contains("1.in has no answer file"));
}

#[test]
fn a_crash_after_a_rejection_is_a_wrong_answer_every_time() {
    let (code, case) = play("errs and crashes", 1..=1000);
    assert_eq!((code, &case["verdict"], &case["message"]), (1, &"WA".into(), &"0 is out of range".into()));
}

#[test]
fn a_wrong_move_counts_whatever_the_program_does_next() {
    for style in ["errs and crashes at once", "errs and spins"] {
        assert_eq!(play(style, 1..=100).1["verdict"], "WA", "{style}");
    }
}

#[test]
fn a_crash_with_no_wrong_move_is_a_run_time_error() {
    for style in ["crashes first", "guesses and crashes", "wins and exits 3"] {
        assert_eq!(play(style, 1..=30).1["verdict"], "RTE", "{style}");
    }
}

#[test]
fn leaving_while_the_interactor_writes_is_a_wrong_answer() {
    let (code, case) = play("silent", [-2]);
    assert_eq!((code, &case["verdict"], &case["message"]), (1, &"WA".into(), &"no guess".into()));
}

#[test]
fn waiting_for_each_other_runs_out_of_time() {
    let (code, case) = play("unflushed", [7]);
    assert_eq!((code, &case["verdict"]), (1, &"TLE".into()));
    assert!(case["message"].as_str().unwrap().contains("idle"), "{case}");
    assert!(case["message"].as_str().unwrap().contains("flush the output"), "{case}");
}

#[test]
fn a_crashing_interactor_is_our_fault() {
    for style in ["plays", "silent", "crashes first"] {
        let (code, case) = play(style, [-1]);
        assert_eq!((code, &case["verdict"]), (2, &"JE".into()), "{style}: {case}");
    }
}

#[test]
fn a_failure_shows_a_transcript_that_is_labelled_a_replay() {
    let shown = game("errs and crashes", [7]).judge(&PLAY).assert().code(1);
    shown.stdout(contains("replay")).stdout(contains("program:    0")).stdout(contains("interactor: out"));
}

#[test]
fn an_accepted_case_has_a_transcript_if_it_is_asked_for() {
    let dir = TestDir::with(&[("cases/1.in", "3\n"), ("cases/2.in", "40\n")]);
    dir.script(
        "interactor",
        r#"for i in $(seq "$(cat "$1")"); do echo "$i"; read -r _; done; echo 0; exit 42"#,
    );
    dir.script("player", r#"while read -r n && [ "$n" != 0 ]; do echo "got $n"; done"#);
    let run = |flags: &[&str]| {
        dir.judge(&[&["run", "cases", "player", "--interactor", "interactor"], flags].concat())
            .assert()
            .code(0)
    };
    run(&["-v"]).stdout(contains("program:    got 3")).stdout(contains("program:    got 40"));
    run(&["--keep", "cases"]).stdout(contains("got").not());
    assert_eq!(dir.read("cases/1.transcript"), "<1\n>got 1\n<2\n>got 2\n<3\n>got 3\n<0\n");
    assert_eq!(dir.read("cases/2.transcript").lines().count(), 81);
    run(&[]).stdout(contains("got").not()).stderr(contains("warning").not());
}

#[test]
fn an_interactor_that_accepts_with_0_is_told_of_the_other_convention() {
    let dir = TestDir::with(&[("cases/1.in", "3\n")]);
    dir.script("interactor", "exit 0");
    dir.script("player", "");
    let (code, report) = dir.json(&["run", "cases", "player", "--interactor", "interactor"]);
    let message = report["cases"][0]["message"].as_str().unwrap();
    assert!(code == 2 && message.contains("--checker-convention testlib"), "{message}");
}

#[test]
fn a_testlib_interactor_hands_over_to_the_checker() {
    let dir = TestDir::with(&[("cases/1.in", "3\n"), ("cases/1.ans", "9\n")]);
    dir.script("interactor", r#"cat "$1"; read -r reply; echo "$reply" > "$2""#);
    dir.script("checker", r#"cmp -s "$2" "$3" || { echo "wrong answer not a square" >&2; exit 1; }"#);
    let flags = ["--interactor", "interactor", "--checker", "checker", "--checker-convention", "testlib"];
    for (reply, verdict) in [("n * n", "AC"), ("n + n", "WA")] {
        dir.script("player", &format!("read -r n; echo $(({reply}))"));
        assert_eq!(dir.json(&[&["run", "cases", "player"], &flags[..]].concat()).1["verdict"], verdict);
    }
}

#[test]
fn a_built_in_checker_that_is_named_judges_what_a_testlib_interactor_writes() {
    let dir = TestDir::with(&[("cases/1.in", "3\n"), ("cases/1.ans", "9\n"), ("cases/2.in", "4\n")]);
    dir.script("interactor", r#"cat "$1"; read -r reply; echo "$reply" > "$2""#);
    dir.script("right", "read -r n; echo $((n * n)).0");
    dir.script("wrong", "read -r n; echo $((n == 4 ? 0 : n * n))");
    let flags = ["--interactor", "interactor", "--checker-convention", "testlib"];
    let judge = |player, more: &[&str]| dir.json(&[&["run", "cases", player], &flags[..], more].concat()).1;
    let checked = ["--checker", "tokens", "--reference", "right"];
    assert_eq!(judge("right", &checked)["verdict"], "AC");
    assert_eq!(judge("wrong", &checked)["verdict"], "WA");
    assert_eq!(judge("right", &["--checker", "exact", "--case", "1"])["verdict"], "WA");
    assert_eq!(judge("right", &["--checker", "tokens"])["verdict"], "JE");
    assert!(judge("wrong", &[])["notices"].to_string().contains("the interactor judges alone"));
}

#[test]
fn a_kattis_interactor_has_the_last_word_whatever_built_in_checker_is_named() {
    let dir = game("plays", [7]);
    dir.write("cases/0.ans", "7\n");
    assert_eq!(dir.json(&[&PLAY[..], &["--checker", "tokens"]].concat()).1["verdict"], "AC");
}

#[test]
fn a_kattis_interactor_needs_no_reference_whatever_built_in_checker_is_named() {
    let dir = TestDir::with(&[
        ("game/problem.toml", "interactor = 'ask.sh'\nchecker = 'exact'\ngenerator = 'draw.sh'"),
        ("game/ask.sh", r#"cat "$1"; read x; [ "$x" = 10 ] && exit 42; exit 43"#),
        ("game/draw.sh", "echo 5"),
        ("game/data/1.in", "5\n"),
        ("player.sh", "read n; echo $((2 * n))"),
    ]);
    dir.judge(&["gen", "game"]).assert().success();
    dir.judge(&["stress", "game", "player.sh", "--tries", "3"]).assert().success();
}
