//! What is, and is not, the last number of an output.

use super::{assert_verdicts, in_mode, kattis, run};
use crate::compare::{Comparison, Error, Mode};

#[track_caller]
fn assert_outputs(answer: &str, right: &[&str], wrong: &[&str]) {
    assert_verdicts(&in_mode(Mode::LastNumber), answer, right, wrong);
}

#[test]
fn prompts_and_punctuation_are_skipped() {
    let right = [
        "n ? P1 ? P2 ? \nSvar: 0.55",
        "Svar:0,55",
        "Svaret är 0.55.",
        "Svar=.55",
        "Svar: ,55",
        "ca.0,55",
        "Svaret är...0.55...",
        "(≈0.550001)",
        "**0.55**",
        "P1->0.55",
        "P1,0.55",
        "0.55,klart",
        "5.5E-1",
        "55e-2",
        "55.e-2",
        "5,5E−1",
        "\x1b[1;32m0.55\x1b[0;39m",
    ];
    assert_outputs("0.55", &right, &["0.55 0.7", "0.5500011", "-0.55", "55%", "0.55\n0"]);
    assert_outputs("Svar: 0,00001\n", &["Svar: 1.0E-5"], &["1.0E-4", "5"]);
    assert_outputs("-0.5", &["Svar: -0.5", "P1=-.5", "−0,5"], &["0.5", "- 0.5"]);
    assert_outputs("50", &["Case #50", "50%", "5e1", "5.e1", "0.5e+2"], &[]);
}

#[test]
fn digits_joined_to_a_letter_are_not_a_number() {
    assert_outputs(
        "1.0",
        &["1 P2", "1 på 12.5ms"],
        &["n ? P1 ? ", "å1", "a\u{30a}1", "x_1", "1x", "1.0x", "1e", "1²"],
    );
    assert_outputs("1.0", &[], &["\x1b[1;31mfel\x1b[0m", "1.0e-5x"]);
    assert_eq!(run(&in_mode(Mode::LastNumber), "1.0", "n ? P1 ? ").message, "expected 1.0, got no number");
    assert!(!in_mode(Mode::LastNumber).compare(&b"1"[..], &b"\xe51"[..]).unwrap().accepted);
}

#[test]
fn nan_and_infinity_are_numbers_and_wrong() {
    let wrong =
        ["P1 ? 0.55 Svar: NaN", "0.55 -nan(ind)", "0.55 inf.", "0.55 -Infinity", "0.55 ∞", "0.55 1.#QNAN"];
    assert_outputs("0.55", &["0.55 information", "0.55 banan", "0.55 inför"], &wrong);
    assert_outputs("1", &[], &["1.#IND", "1.#INF00"]);
}

#[test]
fn an_ambiguous_number_matches_neither_reading() {
    let rows: [(&str, &[&str]); 9] = [
        ("P1-0.5", &["0.5", "-0.5", "1"]),
        ("–0.5", &["0.5", "-0.5"]),
        ("1/2", &["1", "2", "0.5"]),
        ("10^-5", &["10", "5", "-5"]),
        ("1,234.5", &["1.234", "234.5", "5"]),
        ("1\u{a0}000", &["0", "1"]),
        ("Svar.5", &["5", "0.5"]),
        ("Svar0.5", &["5", "0.5"]),
        ("0x1p-1", &["-1", "1", "0"]),
    ];
    for (output, answers) in rows {
        for answer in answers {
            assert_outputs(answer, &[], &[output, &format!("{answer} {output}")]);
        }
    }
}

#[test]
fn an_answer_without_a_number_is_not_the_outputs_fault() {
    for answer in ["", "ja", "nan", "1/2"] {
        let error = in_mode(Mode::LastNumber).compare(answer.as_bytes(), answer.as_bytes()).unwrap_err();
        assert!(matches!(error, Error::AnswerWithoutNumber(_)), "{answer}");
    }
}

#[test]
fn a_package_without_a_tolerance_gets_the_default() {
    let comparison = Comparison { mode: Mode::LastNumber, ..kattis("") };
    assert_verdicts(&comparison, "0.5", &["Svar: 0.500001"], &["0.500002"]);
}
