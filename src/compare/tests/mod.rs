//! Examples with known verdicts. The comparison with a naive implementation is in `naive`.

mod last_number;
mod naive;

use super::*;

fn kattis(flags: &str) -> Comparison {
    let flags: Vec<String> = flags.split_whitespace().map(str::to_owned).collect();
    Comparison::from_kattis_flags(&flags).unwrap()
}

fn within(absolute: Option<&str>, relative: Option<&str>) -> Comparison {
    let [absolute, relative] = [absolute, relative].map(|bound| bound.map(|text| text.parse().unwrap()));
    Comparison::new(Mode::Tokens, Tolerance::new(absolute, relative))
}

fn in_mode(mode: Mode) -> Comparison {
    Comparison::new(mode, Tolerance::default())
}

fn run(comparison: &Comparison, answer: &str, output: &str) -> Compared {
    comparison.compare(answer.as_bytes(), output.as_bytes()).unwrap()
}

#[track_caller]
fn assert_verdicts(comparison: &Comparison, answer: &str, right: &[&str], wrong: &[&str]) {
    for (outputs, accepted) in [(right, true), (wrong, false)] {
        for output in outputs {
            let compared = run(comparison, answer, output);
            assert_eq!(compared.accepted, accepted, "{answer:.80} against {output:.80}: {compared:?}");
            assert_eq!(compared.message.is_empty(), accepted);
            if comparison.mode == Mode::Tokens && comparison.tolerance_in_force().is_some() {
                // After a first close number, and well before the end, a faster loop takes over.
                let later = run(comparison, &format!("0.5 {answer:60}\n"), &format!("0.50 {output:60}\n"));
                assert_eq!((later.accepted, later.forgiven), (accepted, compared.forgiven), "{output:.80}");
            }
        }
    }
}

#[test]
fn the_bound_is_inclusive_and_decided_on_the_text() {
    let tokens = Comparison::default();
    let wrong = ["0.5000011", "nan", "inf", "0x1p-1", "0.5x", "0.5 0.5", "", "0,5", "0.5e", "0.5e+", "."];
    assert_verdicts(&tokens, "0.5", &["0.500001", "0.499999", "5e-1", "5.0E-01", "+.5"], &wrong);
    assert_verdicts(&tokens, "0.5", &[], &["0.50000100000000000000000000000000000000001"]);
    assert_verdicts(&tokens, "0", &["-0.000000", "1e-999999999", "0e999999999"], &["1e999999999", "-", "e0"]);
    assert_verdicts(&tokens, "9007199254740993", &["9007199254740993.000001"], &["9007199254740992"]);
    assert_verdicts(&tokens, "1e-6", &["1e-999999999"], &["-1e-999999999"]);
    assert_verdicts(&tokens, "1e999", &["10e998"], &["2e999", "inf"]);
}

#[test]
fn exponents_of_any_length_keep_their_order() {
    let (nines, relative) = ("9".repeat(60), within(None, Some("0.5")));
    for sign in ["", "-"] {
        let number = |digits: &str, last: u8| format!("{digits}e{sign}{nines}{last}");
        let same = number(if sign.is_empty() { "10" } else { ".1" }, 4);
        let wrong = [number("1", 4), number("1", 6), number("1.51", 5), format!("1e{sign}{nines}")];
        let wrong = wrong.each_ref().map(String::as_str);
        assert_verdicts(&relative, &number("1", 5), &[&same, &number("1.5", 5)], &wrong);
    }
    let tiny = format!("1e-{nines}");
    assert_verdicts(&Comparison::default(), &tiny, &[&format!("{tiny}9"), "0"], &[&format!("1e{nines}")]);
}

#[test]
fn other_tokens_are_compared_as_text() {
    let tokens = Comparison::default();
    assert_verdicts(&tokens, "inf", &["INF"], &["0", "infinity", "1e999"]);
    assert_verdicts(&tokens, "nan", &["NaN"], &["0"]);
    assert_verdicts(&tokens, "0011", &["0011"], &["11", "011", "0011.0"]);
    assert_verdicts(&tokens, "2", &["\x0b2\x0c"], &["2\0more", "2\0", "2 \0"]);
    assert_verdicts(&tokens, "Å", &[], &["å"]);
    assert_verdicts(&tokens, "", &["", " \n"], &["0"]);
}

#[test]
fn only_letter_case_and_the_spelling_of_integers_are_noticed() {
    let forgiven = |answer, output| run(&Comparison::default(), answer, output).forgiven;
    assert!(forgiven("YES 2", "yes\r\n2.0 ") && forgiven("YES", "Yes") && forgiven("-2", "-02"));
    assert!(!forgiven("YES 2", "YES\r\n2 ") && !forgiven("0.5", "0.50") && !forgiven("2", "2.0000001"));
    assert!(!forgiven("YES 2", "yes 3") && !run(&kattis(""), "YES", "yes").forgiven);
}

#[test]
fn either_bound_passes_a_number_and_one_turns_the_other_off() {
    let (relative, both) = (within(None, Some("1e-3")), within(Some("0.5"), Some("1e-3")));
    assert_verdicts(&relative, "-1000", &["-1001", "-999"], &["-1001.0000000000000000001", "-998.9999"]);
    assert_verdicts(&relative, "0", &["-0.0"], &["1e-400"]);
    assert_verdicts(&relative, "1e-400", &["1.001e-400"], &["1.0011e-400", "0"]);
    assert_verdicts(&both, "1 1000", &["1.5 1001"], &["1.6 1000", "1 1001.1"]);
    assert_verdicts(&within(Some("0"), None), "0.1", &["0.10", "1e-1"], &["0.1000000000000000000001"]);
}

#[test]
fn exact_forgives_only_line_endings_and_trailing_whitespace() {
    let right = ["a  1\n\n b", "a  1 \t\r\n \r\n b \n\n\n", "a  1\r\r b\r"];
    let wrong = ["a 1\n\n b", "a  1\n b", "a  1\n\nb", "A  1\n\n b", "a  1.0\n\n b", "\na  1\n\n b", "a  1"];
    assert_verdicts(&in_mode(Mode::Exact), "a  1\n\n b\n", &right, &wrong);
}

#[test]
fn kattis_flags_keep_their_meaning() {
    assert_verdicts(&kattis(""), "Yes 1", &["yES\n1"], &["Yes 1.0", "Yes 01"]);
    assert_verdicts(&kattis("case_sensitive"), "Yes", &["Yes\n"], &["yes"]);
    assert_verdicts(&kattis("space_change_sensitive"), "a b\n", &["A B\n"], &["a b", "a b\r\n", " a b\n"]);
    assert_verdicts(&kattis("float_tolerance 0"), "0011", &["11", "1.1e1"], &["11.0000001"]);
    assert_verdicts(&kattis("float_tolerance 1e-6"), "1000000 0", &["1000001 1e-6"], &["1000002 0"]);
    assert_verdicts(&kattis("float_absolute_tolerance 1e-6"), "1000000", &[], &["1000001"]);
    assert_verdicts(&kattis("float_relative_tolerance 0.5"), "2", &["1", "3"], &["4"]);
    assert_eq!(kattis("float_tolerance 1 float_tolerance 1E-2"), kattis("float_tolerance 0.010"));
    assert_eq!(kattis("float_tolerance -1"), kattis(""));
    for flags in [&["case_insensitive"][..], &["float_tolerance"], &["float_tolerance", "nan"]] {
        let flags: Vec<String> = flags.iter().map(|&flag| flag.to_owned()).collect();
        let error = Comparison::from_kattis_flags(&flags).unwrap_err().to_string();
        assert!(error.contains(flags.last().unwrap()), "{error}");
    }
}

#[test]
fn messages_say_what_differs_and_where() {
    let (tokens, exact) = (Comparison::default(), in_mode(Mode::Exact));
    let rows = [
        (&tokens, "0.5819179", "0.61\n", "expected 0.5819179, got 0.61 (off by 2.8e-2)"),
        (
            &tokens,
            "0.5",
            "0.50000101",
            "expected 0.5, got 0.50000101 (off by 1.0e-6, just over the tolerance)",
        ),
        (&tokens, "0.5", "0,5", "expected 0.5, got 0,5 (a decimal comma; print a point)"),
        (&tokens, "-1", "−1", "expected -1, got −1 (a Unicode minus sign; print a hyphen)"),
        (&tokens, "1 2 3", "1\n\n2 5", "line 3, token 2: expected 3, got 5 (off by 2)"),
        (&tokens, "a b", "c b", "line 1, token 1: expected a, got c"),
        (&tokens, "1\n2", "1", "line 2, token 1: expected 2, got the end of the output"),
        (&tokens, "1", "1 x", "line 1, token 2: expected the end of the output, got x"),
        (&tokens, "1", "", "expected 1, got the end of the output"),
        (&tokens, "1", "1\u{a0}", "expected 1, got 1\\u{a0} (not a decimal number)"),
        (&tokens, "01", "1", "expected 01, got 1 (an answer with a leading zero is text)"),
        (&exact, "1", "1.0", "expected 1, got 1.0 (numbers are compared as text here)"),
        (&exact, "a", "A", "expected a, got A (letter case matters here)"),
        (&exact, "a\nb", "a b", "line 1, after token 1: expected a line break, got text"),
        (&exact, "a\nb", "a\n\tb", "start of line 2: expected text, got a tab"),
    ];
    for (comparison, answer, output, message) in rows {
        assert_eq!(run(comparison, answer, output).message, message);
    }
}

#[test]
fn a_long_token_is_shown_around_its_first_difference() {
    let (long, shown) = ("ä".repeat(5000), "ä".repeat(12));
    let compared = run(&Comparison::default(), &format!("{long}x{long}"), &format!("{long}y{long}"));
    assert_eq!(compared.message, format!("expected …{shown}x{shown}…, got …{shown}y{shown}…"));
}

#[test]
fn positions_stay_right_past_long_identical_stretches() {
    let start = "10 20  30\n".repeat(9000) + &"7 ".repeat(50_000);
    let compared = run(&Comparison::default(), &format!("{start}a"), &format!("{start}b"));
    assert_eq!(compared.message, "line 9001, token 50001: expected a, got b");
}

#[test]
fn the_last_of_very_many_digits_decides() {
    let (zeros, nines) = ("0".repeat(200_000), "9".repeat(200_000));
    let rows = [
        (Comparison::default(), format!("0.500000{nines}"), format!("0.500001{zeros}1")),
        (within(None, Some("2e-6")), format!("499999{zeros}1e-200007"), format!("0.499998{nines}")),
    ];
    for (comparison, right, wrong) in rows {
        for (output, accepted) in [(right, true), (wrong, false)] {
            let sizes = BufferSizes { block: 4096, spool: 10_000 };
            let compared =
                comparison.compare_with_sizes(&mut &b"0.5"[..], &mut output.as_bytes(), sizes).unwrap();
            assert_eq!(compared.accepted, accepted, "{}", compared.message);
        }
    }
}

#[test]
fn precision_is_the_largest_share_of_the_tolerance() {
    let precision = run(&Comparison::default(), "1.0 2.0 3.0", "1.0000001 1.9999996 3.0").precision;
    assert!((precision.share - 0.4).abs() < 1e-6 && precision.has_more_digits, "{precision:?}");
    assert!(
        (run(&Comparison::default(), "1e20", "100000000000000000000.0000005").precision.share - 0.5).abs()
            < 1e-3
    );

    let unequal = |flags, output| run(&kattis(flags), "9007199254740993", output).precision.unequal_integers;
    let pair = ("9007199254740993".to_owned(), "9007199254740992".to_owned());
    assert_eq!(unequal("float_tolerance 1e-6", &pair.1), Some(Box::new(pair.clone())));
    assert_eq!(unequal("float_tolerance 1e-6", "9007199254740993.5"), None);
    assert_eq!(unequal("float_tolerance 1", &pair.1), None);
}

#[test]
fn bounds_are_read_exactly_or_refused() {
    for (text, shown) in
        [("0.000001", "1e-6"), ("2.50E-7", "2.5e-7"), ("+.5", "0.5"), ("-0", "0"), ("100", "100")]
    {
        assert_eq!(text.parse::<Bound>().unwrap().to_string(), shown);
    }
    for text in ["-1", "-1e-999", "nan", "inf", "", "1,5", "1e-999", "1e999", &"1".repeat(31)] {
        assert!(text.parse::<Bound>().is_err(), "{text}");
    }
    assert!(within(Some("1e6"), None).tolerance.warning().unwrap().ends_with("did you mean 1e-6?"));
    assert_eq!(within(Some("0.5"), Some("1e-2")).tolerance.warning(), None);
}

#[test]
fn a_failed_read_is_an_error_not_a_verdict() {
    let folder = std::fs::File::open("/").unwrap();
    let error = Comparison::default().compare(&b"1"[..], folder).unwrap_err();
    assert!(matches!(error, Error::Read { side: "output", .. }));
}
