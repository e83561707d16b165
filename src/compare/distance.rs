//! Decides whether two numbers are within a tolerance: in doubles where that is safe, else exactly.

use std::fmt;
use std::ops::Range;

use super::Tolerance;
use super::number::{MAX_EXPONENT, Number};
use crate::base::units;

/// A tolerance in doubles. A bound that is off is 0.
#[derive(Clone, Copy)]
pub struct FloatTolerance {
    absolute: f64,
    relative: f64,
    /// Covers what underflow can lose.
    floor: f64,
}

impl FloatTolerance {
    pub fn new(tolerance: &Tolerance) -> Self {
        let [absolute, relative] = [&tolerance.absolute, &tolerance.relative]
            .map(|bound| bound.as_ref().map_or(0.0, |b| b.to_f64()));
        Self { absolute, relative, floor: f64::MIN_POSITIVE * (1.0 + relative) }
    }

    #[inline]
    pub fn allowed(&self, answer: f64) -> f64 {
        self.absolute.max(self.relative * answer.abs())
    }

    /// The error as a fraction of the tolerance, if the numbers that round to these doubles are certainly within it.
    #[inline]
    pub fn share(&self, answer: f64, output: f64) -> Option<f64> {
        let (error, allowed) = ((answer - output).abs(), self.allowed(answer));
        // Bounds the rounding error: each is at most EPSILON / 2 of its result, and this is over twice their sum.
        let rounding_error = f64::EPSILON * (answer.abs() + output.abs() + 6.0 * allowed) + self.floor;
        // An infinity or a NaN anywhere makes the left side one too, and this false.
        (error + rounding_error < allowed).then(|| error / allowed)
    }
}

pub struct Distance {
    /// The output minus the answer.
    pub error: Estimate,
    pub within_absolute: bool,
    pub within_relative: bool,
    /// The error as an approximate fraction of the wider bound.
    pub share: f64,
}

impl Distance {
    pub fn between(answer: &Number, output: &Number, tolerance: &Tolerance) -> Self {
        let mut output = output.clone();
        output.align_with(answer);
        let error = sum(&[Term::signed(1, &output), Term::signed(-1, answer)]);
        let side = error.digits.signum();
        if side == 0 {
            return Self { error, within_absolute: true, within_relative: true, share: 0.0 };
        }
        let mut share = f64::INFINITY;
        let bounds = [(&tolerance.absolute, &Number::ONE), (&tolerance.relative, answer)];
        let [within_absolute, within_relative] = bounds.map(|(bound, unit)| {
            let Some(bound) = bound else { return false };
            let allowed = || Term::new(bound.digits, unit, bound.exponent);
            share = share.min(error.ratio_to(sum(&[allowed()])));
            sum(&[allowed(), Term::signed(-side, &output), Term::signed(side, answer)]).digits >= 0
        });
        Self { error, within_absolute, within_relative, share }
    }

    pub fn is_within(&self) -> bool {
        self.within_absolute || self.within_relative
    }
}

/// `factor` × |`number`| × 10^`shift`.
struct Term<'a> {
    factor: i128,
    number: &'a Number<'a>,
    shift: i64,
    /// Where it has digits, after the shift.
    powers: Option<Range<i64>>,
}

impl<'a> Term<'a> {
    fn new(factor: i128, number: &'a Number, shift: i64) -> Self {
        let powers = number.powers().map(|powers| powers.start + shift..powers.end + shift);
        Self { factor, number, shift, powers }
    }

    fn signed(factor: i128, number: &'a Number) -> Self {
        Self::new(if number.is_negative { -factor } else { factor }, number, 0)
    }

    #[inline]
    fn at(&self, power: i64) -> i128 {
        match &self.powers {
            Some(powers) if powers.contains(&power) => {
                self.factor * i128::from(self.number.digit(power - self.shift))
            }
            _ => 0,
        }
    }

    /// The highest power under `power` at which it has a digit.
    fn next_below(&self, power: i64) -> Option<i64> {
        self.powers.as_ref().filter(|powers| powers.start < power).map(|powers| powers.end.min(power) - 1)
    }
}

/// `digits` × 10^`power`: the sign is exact, and the size good to a part in 10,000.
#[derive(Clone, Copy)]
pub struct Estimate {
    digits: i128,
    power: i64,
}

/// Adds from the top digit down, in one pass. The remaining digits are worth less than the factors' sum, so
/// it stops once the total is well beyond that. A total of 0 jumps over a gap between the numbers' digits;
/// any other total soon grows large enough in one.
fn sum(terms: &[Term]) -> Estimate {
    let decisive = 10_000 * terms.iter().map(|term| term.factor.abs()).sum::<i128>();
    let (mut digits, mut power) = (0_i128, i64::MAX);
    while digits.abs() <= decisive
        && let Some(next) = terms.iter().filter_map(|term| term.next_below(power)).max()
    {
        power = if digits == 0 { next } else { power - 1 };
        digits = 10 * digits + terms.iter().map(|term| term.at(power)).sum::<i128>();
    }
    Estimate { digits, power: if digits == 0 { 0 } else { power } }
}

impl Estimate {
    pub fn is_zero(self) -> bool {
        self.digits == 0
    }

    /// False where a clamped exponent may have changed the size.
    pub fn is_reliable(self) -> bool {
        self.power.abs() < MAX_EXPONENT / 8
    }

    fn ratio_to(self, other: Self) -> f64 {
        let scale = 10_f64.powi((self.power - other.power).clamp(-200, 200) as i32);
        (self.digits as f64 / other.digits as f64).abs() * scale
    }
}

/// Its size, as `2.8e-2` or `3`.
impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.ratio_to(Self { digits: 1, power: 0 });
        if (1.0..10_000.0).contains(&size) {
            return formatter.write_str(&units::show_score((size * 100.0).round() / 100.0));
        }
        let rounded = format!("{:.1e}", self.digits.abs());
        let (mantissa, power) = rounded.split_once('e').ok_or(fmt::Error)?;
        write!(formatter, "{mantissa}e{}", self.power + power.parse::<i64>().map_err(|_| fmt::Error)?)
    }
}
