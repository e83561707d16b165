//! Seeded comparisons with a naive implementation that holds everything in memory and computes in fractions.

use std::io::{self, Read};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{in_mode, kattis, within};
use crate::compare::spool::BufferSizes;
use crate::compare::{Compared, Comparison, Mode};

/// A reader that returns at most this many bytes a call.
struct ShortReads<'a>(&'a [u8], usize);

impl Read for ShortReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}

/// The result, having checked that it is the same in small steps and with tokens on disk.
fn streamed(comparison: &Comparison, answer: &str, output: &str, step: usize) -> Compared {
    let whole = comparison.compare(answer.as_bytes(), output.as_bytes()).unwrap();
    let (mut answer, mut output) =
        (ShortReads(answer.as_bytes(), step), ShortReads(output.as_bytes(), step + 2));
    let chunked =
        comparison.compare_with_sizes(&mut answer, &mut output, BufferSizes { block: 7, spool: 16 }).unwrap();
    assert_eq!(
        (whole.accepted, &whole.message, whole.forgiven),
        (chunked.accepted, &chunked.message, chunked.forgiven)
    );
    whole
}

fn fraction(token: &str) -> Option<BigRational> {
    token.parse::<f64>().ok().filter(|_| token.contains(|c: char| c.is_ascii_digit()))?;
    let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((token, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: BigInt = format!("{whole}{decimals}").parse().unwrap();
    Some(ten_to(exponent.parse::<i32>().unwrap() - decimals.len() as i32) * digits)
}

fn ten_to(power: i32) -> BigRational {
    BigRational::from(BigInt::from(10)).pow(power)
}

/// Writes a finite decimal with `places` digits after the point, and the exponent that this needs.
fn spell(value: &BigRational, places: usize) -> String {
    let scale = value.denom().bits() as usize;
    let digits = (value.abs() * ten_to(scale as i32)).to_integer().to_string();
    let significant = digits.trim_end_matches('0');
    let exponent = (digits.len() - significant.len() + places) as i64 - scale as i64;
    let padded = format!("{significant:0>width$}", width = places + 1);
    let (whole, decimals) = padded.split_at(padded.len() - places);
    format!("{}{whole}.{decimals}e{exponent}", if value.is_negative() { "-" } else { "" })
}

fn allowed(comparison: &Comparison, answer: &BigRational) -> BigRational {
    let tolerance = &comparison.tolerance;
    let [absolute, relative] = [&tolerance.absolute, &tolerance.relative]
        .map(|bound| bound.as_ref().map_or(BigRational::zero(), |b| fraction(&b.to_string()).unwrap()));
    absolute.max(relative * answer.abs())
}

fn naive(comparison: &Comparison, answer: &str, output: &str) -> bool {
    if comparison.mode == Mode::Exact {
        let tidy = |text: &str| {
            let text = text.trim_end().replace("\r\n", "\n");
            text.split(['\r', '\n']).map(|line| line.trim_end().to_owned()).collect::<Vec<_>>()
        };
        return tidy(answer) == tidy(output);
    }
    let rules = comparison.kattis.unwrap_or_default();
    let has_tolerance = comparison.tolerance.absolute.is_some() || comparison.tolerance.relative.is_some();
    let matches = |(expected, got): (&&str, &&str)| {
        let padded = expected.len() > 1
            && expected.starts_with('0')
            && !expected.contains(|c: char| !c.is_ascii_digit());
        match fraction(expected).filter(|_| has_tolerance && !(padded && comparison.kattis.is_none())) {
            Some(a) => fraction(got).is_some_and(|b| (b - &a).abs() <= allowed(comparison, &a)),
            None if rules.case_sensitive => expected == got,
            None => expected.eq_ignore_ascii_case(got),
        }
    };
    let [expected, got]: [Vec<&str>; 2] = [answer, output].map(|text| match rules.space_change_sensitive {
        true => text.split(char::is_whitespace).collect(),
        false => text.split_whitespace().collect(),
    });
    let spaces = |text: &str| text.matches(char::is_whitespace).collect::<String>();
    (!rules.space_change_sensitive || spaces(answer) == spaces(output))
        && expected.len() == got.len()
        && expected.iter().zip(&got).all(matches)
}

fn bound() -> impl Strategy<Value = Option<String>> {
    proptest::option::of(prop_oneof!["1e-[0-9]", "[0-9]{1,3}e-[0-9]", "[0-9]{30}e-3[0-9]"])
}

fn any_rules() -> impl Strategy<Value = Comparison> {
    let flags =
        ["", "case_sensitive", "space_change_sensitive", "float_tolerance 0.1 space_change_sensitive"];
    select([flags.map(kattis).to_vec(), vec![Comparison::default(), in_mode(Mode::Exact)]].concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn numbers_at_the_bound_get_the_naive_verdict(
        answer in "[-+]?([0-9]{1,18}\\.[0-9]{0,18}|\\.[0-9]{1,3}|[1-9]|0)([eE][-+]?[0-3]?[0-9])?",
        (absolute, relative) in (bound(), bound()),
        (side, nudge, depth) in (select(vec![-1, 1]), -1..=1_i32, 0..45_i32),
        (places, step) in (0..25_usize, 1..9_usize),
    ) {
        let comparison = within(absolute.as_deref(), relative.as_deref());
        let value = fraction(&answer).unwrap();
        let reach = allowed(&comparison, &value);
        let unit = if reach.is_zero() { ten_to(0) } else { reach.clone() };
        let error = reach + unit * ten_to(-depth) * BigInt::from(nudge);
        let output = spell(&(value + error * BigInt::from(side)), places);
        // After a first close number, and well before the end, a faster loop takes over.
        let (answer, output) = (format!("0.5 {answer:60}\n"), format!("0.50 {output:60}\n"));
        let compared = streamed(&comparison, &answer, &output, step);
        prop_assert_eq!(compared.accepted, naive(&comparison, &answer, &output), "{}", output);
        let share = compared.precision.share;
        let is_sound = if compared.accepted { (0.0..=1.0).contains(&share) } else { share == 0.0 || share > 1.0 };
        prop_assert!(is_sound, "{}", share);
    }

    #[test]
    fn texts_with_one_edit_get_the_naive_verdict(
        comparison in any_rules(),
        answer in "(([01]{1,2}|[aA]|-?[01]\\.[05]|1e1|nan|\0)( |  |\n|\r\n|\r| \n|\t|\x0b)){0,90}",
        (at, removed, inserted) in (any::<prop::sample::Index>(), 0..2_usize, "[ \n\r\t01.aAe+-]{0,2}"),
        step in 1..9_usize,
    ) {
        let mut output = answer.clone();
        let at = at.index(answer.len() + 1);
        output.replace_range(at..answer.len().min(at + removed), &inserted);
        prop_assert_eq!(streamed(&comparison, &answer, &output, step).accepted, naive(&comparison, &answer, &output));
    }

    #[test]
    fn a_last_word_that_is_a_number_decides_whatever_comes_before(
        before in "[ 0-9.,eP:/#å−+-]{0,30}",
        last in "-?[01][.,]00000[012]|1e-[567]",
        step in 1..9_usize,
    ) {
        let compared = streamed(&in_mode(Mode::LastNumber), "0", &format!("{before} {last}\n"), step);
        prop_assert_eq!(compared.accepted, naive(&Comparison::default(), "0", &last.replace(',', ".")));
    }
}
