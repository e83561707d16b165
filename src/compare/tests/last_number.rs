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
        assert!(matches!(error, Error::UnusableAnswer { .. }), "{answer}");
    }
}

#[test]
fn a_package_without_a_tolerance_gets_the_default() {
    let comparison = Comparison { mode: Mode::LastNumber, ..kattis("") };
    assert_verdicts(&comparison, "0.5", &["Svar: 0.500001"], &["0.500002"]);
}

#[test]
fn a_units_power_and_a_group_of_thousands_are_not_numbers() {
    let right = ["Area: 12.57 m^2", "12.57 m/s^2.", "12.57 (s^-1)", "12.57 cm²"];
    assert_outputs("Area: 12.57 m^2", &right, &["Area: 99 m^2", "2", "12.57^2"]);
    assert_outputs("12", &["1 12", "012", "1 0012"], &["1 012", "1 000 012"]);
    assert_outputs("0", &["1 0"], &["1 000"]);
    let message = run(&in_mode(Mode::LastNumber), "12", "1 012").message;
    assert_eq!(message, "expected 12, got 1 012 (not one decimal number)");
}

#[test]
fn last_numbers_compares_as_many_as_the_answer_has() {
    let comparison = in_mode(Mode::LastNumbers);
    let right = ["Tal 1: Tal 2: Area: 28.27\nOmkrets: 18,85 m", "[28.2700001, 18.85]", "a=28.27,o=18.85"];
    let wrong = ["Area: 0\nOmkrets: 18.85", "18.85", "18.85 28.27", "28.27 18.85 1", "28.27 nan 18.85", ""];
    assert_verdicts(&comparison, "Area: 28.27 m^2\nOmkrets: 18.85\n", &right, &wrong);
    assert_eq!(
        run(&comparison, "1 2", "9 1 3").message,
        "number 2 of the last 2: expected 2, got 3 (off by 1)"
    );
    assert!(comparison.compare(&b"1 1/2"[..], &b"7"[..]).is_err());
    let warns = |mode, answer| run(&in_mode(mode), answer, "2").ignores_numbers;
    assert_eq!(
        [warns(Mode::LastNumber, "1 2"), warns(Mode::LastNumber, "2 m^2"), warns(Mode::LastNumbers, "1 2")],
        [true, false, false]
    );
}

#[test]
fn last_tokens_compares_as_many_as_the_answer_has() {
    let comparison = in_mode(Mode::LastTokens);
    let right = ["Name? Age? yes 0.5000001\n\n", "YES\n0.5"];
    assert_verdicts(&comparison, "YES 0.5\n", &right, &["Age?YES 0.5", "0.5", "YES 0.5 bye", "NO 0.5", ""]);
    assert_eq!(run(&comparison, "a b", "x\ny a c").message, "line 2, token 3: expected b, got c");
    assert!(comparison.compare(&b"\n"[..], &b"7"[..]).is_err());
}

#[test]
fn every_mode_gives_the_place_of_the_first_difference() {
    let start = "1 ".repeat(1000);
    for mode in Mode::ALL {
        let (answer, output) = (format!("{start}25\n"), format!("{start}260\n"));
        assert_eq!(
            run(&in_mode(mode), &answer, &output).difference,
            Some([2000..2002, 2000..2003]),
            "{mode:?}"
        );
    }
    let [answer, output] = ["b", "c"].map(|letter| format!("{}{letter}aa", "a".repeat(99)));
    assert_eq!(run(&in_mode(Mode::Tokens), &answer, &output).difference, Some([99..102, 99..102]));
}
