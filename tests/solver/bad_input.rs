//! What the solver refuses: one line on stderr, nothing on stdout, and exit code 2.

use std::fs::File;

use assert_cmd::Command;
use assert_cmd::assert::{Assert, OutputAssertExt};

use crate::support::SOLVER;

#[track_caller]
fn assert_refusal(run: Assert, message: &str) {
    run.code(2).stdout("").stderr(format!("solver: {message}\n"));
}

#[track_caller]
fn refuses(problem: &str, input: impl Into<Vec<u8>>, message: &str) {
    assert_refusal(Command::new(SOLVER).arg(problem).write_stdin(input).assert(), message);
}

#[test]
fn every_bound_is_held() {
    const WHOLE: &str = "a whole number";
    const REAL: &str = "a number";
    let bounds = [
        ("football", "_ 0.5 0.5", "n", WHOLE, 1, 100),
        ("football", "5 _ 0.5", "P1", REAL, 0, 1),
        ("football", "5 0.5 _", "P2", REAL, 0, 1),
        ("memory", "_ 1", "n", WHOLE, 1, 1000),
        ("memory", "7 _", "u", WHOLE, 0, 7),
        ("memory-match", "_ 0 0", "n", WHOLE, 2, 50),
        ("memory-match", "7 _ 0", "c", WHOLE, 0, 5),
        ("memory-match", "7 0 _", "d", WHOLE, -100, 100),
        ("poker", "_", "k", WHOLE, 0, 7),
        ("bridge", "_ 0.5", "m", WHOLE, 2, 6),
        ("bridge", "2 _", "q", REAL, 0, 1),
        ("darts", "_ 0 1 1 0", "x", REAL, -120, 120),
        ("darts", "0 _ 1 1 0", "y", REAL, -120, 120),
        ("darts", "0 0 _ 1 0", "h", REAL, 1, 170),
        ("darts", "0 0 1 _ 0", "v", REAL, 1, 170),
        ("darts", "0 0 1 1 _", "t", WHOLE, 0, 1000),
    ];
    for (problem, template, name, kind, low, high) in bounds {
        let step = if kind == WHOLE { 1.0 } else { 1e-9 };
        for value in [f64::from(low) - step, f64::from(high) + step] {
            let message = format!("{name} must be {kind} from {low} to {high}, not '{value}'");
            refuses(problem, template.replace('_', &value.to_string()), &message);
        }
    }
}

#[test]
fn words_that_are_not_numbers() {
    for word in
        ["nan", "NaN", "inf", "-infinity", "1e999", "0x1p-1", "0.5x", "0,5,", "0.5.", "55%", "1/2", ".", "-"]
    {
        refuses(
            "football",
            format!("5 {word} 0.5"),
            &format!("P1 must be a number from 0 to 1, not '{word}'"),
        );
    }
    for word in ["2.5", "fem", "4294967301", "99999999999999999999999", "5,0.5,0.5"] {
        refuses(
            "football",
            format!("{word} 0.5 0.5"),
            &format!("n must be a whole number from 1 to 100, not '{word}'"),
        );
    }
}

#[test]
fn missing_values() {
    refuses("football", "", "n is missing; it must be a whole number from 1 to 100");
    refuses("football", "5 0.5\n\n", "P2 is missing; it must be a number from 0 to 1");
    refuses("memory", "9", "u is missing; it must be a whole number from 0 to 9");
    refuses("poker", "2 AS", "card 2 is missing; it must be a rank of 23456789TJQKA and then a suit of CDHS");
}

#[test]
fn values_left_over() {
    refuses("football", "5 0.5 0.5\n\n7\n", "'7' is left over; the input ends with P2");
    refuses("poker", "1 AS KS", "'KS' is left over; the input ends with card 1");
}

#[test]
fn bad_cards() {
    refuses("poker", "3 AS 2D as", "card 3 repeats AS; the cards must differ");
    for word in ["1S", "10S", "AX", "A", "SA", "ASS", "Å", "A♠"] {
        let message = format!("card 1 must be a rank of 23456789TJQKA and then a suit of CDHS, not '{word}'");
        refuses("poker", format!("1 {word}"), &message);
    }
}

#[test]
fn a_bad_word_is_shown_short_and_harmless() {
    refuses("bridge", "2 \x1b[2J\0", r"q must be a number from 0 to 1, not '\u{1b}[2J\0'");
    let message = format!("q must be a number from 0 to 1, not '{}...'", "ö".repeat(40));
    refuses("bridge", format!("2 {}", "ö".repeat(9999)), &message);
}

#[test]
fn input_that_is_not_text() {
    for bytes in [b"5 0.5 \xe5".as_slice(), b"\xff\xfe5\0 ", b"\xff\xfe\0\xd8"] {
        refuses(
            "football",
            bytes,
            "the input is not text; it must be UTF-8, or UTF-16 with a byte order mark",
        );
    }
}

#[test]
fn endless_input() {
    let run = std::process::Command::new(SOLVER).stdin(File::open("/dev/zero").unwrap()).output().unwrap();
    assert_refusal(run.assert(), "the input is longer than 1 MiB; it must be just the problem's few values");
}

#[test]
fn bad_arguments() {
    let message =
        "unknown problem 'chess'; choose one of football, memory, memory-match, poker, bridge, darts";
    refuses("chess", "", message);
    let run = Command::new(SOLVER).args(["football", "1.in"]).assert();
    assert_refusal(run, "unexpected argument '1.in'; give the input on stdin");
}
