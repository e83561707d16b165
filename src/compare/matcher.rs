//! Decides whether one token matches another, and records the largest error among the matches.

use std::ops::Range;

use super::distance::{Distance, FloatTolerance};
use super::double::{self, Double};
use super::message::{self, excerpt};
use super::number::{self, Number, Spelling};
use super::spool::Text;
use super::stream::Stream;
use super::{Compared, Comparison, Mode, Precision, Tolerance};

/// Keeps the share finite, as JSON needs.
const MAX_SHARE: f64 = 1e9;

pub struct Matcher<'a> {
    /// `None` where numbers are text.
    tolerance: Option<&'a Tolerance>,
    approx: FloatTolerance,
    case_sensitive: bool,
    /// Whether these are our own rules, and not ones that a package asked for.
    own_rules: bool,
    forgiven: bool,
    precision: Precision,
}

impl<'a> Matcher<'a> {
    pub fn new(comparison: &'a Comparison) -> Self {
        let tolerance = comparison.tolerance_in_force();
        Self {
            tolerance,
            approx: FloatTolerance::new(tolerance.unwrap_or(&comparison.tolerance)),
            case_sensitive: matches!(comparison.mode, Mode::Exact | Mode::WhiteDiff)
                || comparison.kattis.is_some_and(|k| k.case_sensitive),
            own_rules: comparison.kattis.is_none(),
            forgiven: false,
            precision: Precision::default(),
        }
    }

    /// Skips the numbers that certainly match as doubles. This is the hot loop of comparing floats.
    pub fn skip_close(&mut self, answer: &mut Stream, output: &mut Stream) {
        let Some(tolerance) = self.tolerance else { return };
        let (mut in_answer, mut in_output) = (answer.cursor(), output.cursor());
        while let Some((expected, after_expected)) = in_answer.number()
            && let Some((got, after_got)) = in_output.number()
            && self.is_certainly_close(tolerance, expected, got)
        {
            (in_answer, in_output) = (after_expected, after_got);
        }
        let marks = (in_answer.mark(), in_output.mark());
        answer.resume(marks.0);
        output.resume(marks.1);
    }

    /// False means that the exact comparison has to decide.
    #[inline(always)]
    fn is_certainly_close(&mut self, tolerance: &Tolerance, expected: Double, got: Double) -> bool {
        let Some(share) = self.approx.share(expected.value, got.value) else { return false };
        if !expected.has_point
            && self.needs_exact_path(tolerance, Text::Memory(expected.token), Text::Memory(got.token), share)
        {
            return false;
        }
        self.record(share, got.token.len() > expected.token.len());
        true
    }

    /// Whether a close number needs the exact path anyway: for a zero-padded answer, or a notice about integers.
    #[inline(never)]
    fn needs_exact_path(&self, tolerance: &Tolerance, answer: Text, output: Text, share: f64) -> bool {
        let watches_relative = tolerance.relative.is_some() && self.precision.unequal_integers.is_none();
        (self.own_rules && number::is_zero_padded(answer))
            || (self.own_rules && share == 0.0 && !self.forgiven && number::is_integer(answer))
            || (watches_relative && number::is_integer(answer) && number::is_integer(output))
    }

    /// Compares tokens whose bytes differ. The error says how they differ.
    pub fn tokens(&mut self, answer: Text, output: Text) -> Result<(), String> {
        if let (Some(tolerance), Some(expected), Some(got)) =
            (self.tolerance, double::parse(answer), double::parse(output))
            && self.is_certainly_close(tolerance, expected, got)
        {
            return Ok(());
        }
        let is_padded = self.own_rules && number::is_zero_padded(answer);
        let tolerance = self.tolerance.filter(|_| !is_padded);
        let Some((tolerance, expected)) =
            tolerance.and_then(|t| Some((t, Number::parse(answer, Spelling::Plain)?)))
        else {
            return self.as_text(answer, output);
        };
        let Some(got) = Number::parse(output, Spelling::Plain) else {
            return Err(message::mismatch(answer, output, Some(message::why_not_a_number(output))));
        };
        let distance = Distance::between(&expected, &got, tolerance);
        if !distance.is_within() {
            if !number::is_integer(answer) {
                self.precision.share = distance.share.min(MAX_SHARE);
            }
            return Err(message::mismatch(answer, output, message::off_by(&distance).as_deref()));
        }
        self.record(distance.share, output.len() > answer.len());
        if number::is_integer(answer) {
            self.forgiven |= distance.error.is_zero();
            if !distance.within_absolute && number::is_integer(output) {
                let pair = || Box::new((excerpt(answer, 0), excerpt(output, 0)));
                self.precision.unequal_integers.get_or_insert_with(pair);
            }
        }
        Ok(())
    }

    fn as_text(&mut self, answer: Text, output: Text) -> Result<(), String> {
        if !answer.equals_ignoring_case(output) {
            return Err(message::mismatch(answer, output, self.why_text(answer, output)));
        }
        if self.case_sensitive {
            return Err(message::mismatch(answer, output, Some("letter case matters here")));
        }
        self.forgiven = true;
        Ok(())
    }

    /// Explains why equal numbers did not match.
    fn why_text(&self, answer: Text, output: Text) -> Option<&'static str> {
        let (expected, got) =
            (Number::parse(answer, Spelling::Plain)?, Number::parse(output, Spelling::Local)?);
        let is_equal = Distance::between(&expected, &got, &Tolerance::DEFAULT).error.is_zero();
        is_equal.then_some(match (Number::parse(output, Spelling::Plain), self.tolerance) {
            (None, _) => message::why_not_a_number(output),
            (_, Some(_)) => "an answer with a leading zero is text",
            (_, None) => "numbers are compared as text here",
        })
    }

    #[inline]
    fn record(&mut self, share: f64, is_longer: bool) {
        if share > self.precision.share {
            self.precision.share = share.min(1.0);
        }
        self.precision.has_more_digits |= is_longer;
    }

    pub fn reject(self, message: String, difference: [Range<u64>; 2]) -> Compared {
        let share = if self.precision.share > 1.0 { self.precision.share } else { 0.0 };
        Compared {
            precision: Precision { share, ..Precision::default() },
            ..Compared::rejected(message, difference)
        }
    }

    pub fn accept(self) -> Compared {
        let forgiven = self.forgiven && self.own_rules;
        Compared { accepted: true, forgiven, precision: self.precision, ..Compared::default() }
    }
}
