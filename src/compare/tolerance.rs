//! How far a number may be from the answer.

use std::fmt;
use std::str::FromStr;

use super::Error;

/// The most significant digits in a bound. More would overflow the `i128` sums of a comparison.
const MAX_DIGITS: usize = 30;
const MAX_EXPONENT: i64 = 300;

/// A number passes if either bound allows it. With neither, as Kattis has it, numbers are text.
#[derive(Debug, Clone, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<Bound>,
    /// A fraction of the answer's magnitude.
    pub relative: Option<Bound>,
}

/// Exactly `digits` × 10^`exponent`.
#[derive(Debug, Clone, PartialEq)]
pub struct Bound {
    pub(super) digits: i128,
    pub(super) exponent: i64,
    nearest: f64,
}

impl Tolerance {
    pub(super) const DEFAULT: Self =
        Self { absolute: Some(Bound { digits: 1, exponent: -6, nearest: 1e-6 }), relative: None };

    /// Giving one bound turns the other off. Giving none means the default.
    pub fn new(absolute: Option<Bound>, relative: Option<Bound>) -> Self {
        if absolute.is_none() && relative.is_none() { Self::default() } else { Self { absolute, relative } }
    }

    /// A warning if a bound is 1 or more, which is probably a typo.
    pub fn warning(&self) -> Option<String> {
        let (kind, bound) = self.bounds().find(|(_, bound)| bound.nearest >= 1.0)?;
        let warning = format!("the {kind} tolerance {bound} is so wide that wrong answers will pass");
        Some(match bound.exponent {
            ..=0 => warning,
            exponent => format!("{warning}; did you mean {}e-{exponent}?", bound.digits),
        })
    }

    fn bounds(&self) -> impl Iterator<Item = (&'static str, &Bound)> {
        let both = [("absolute", &self.absolute), ("relative", &self.relative)];
        both.into_iter().filter_map(|(kind, bound)| Some((kind, bound.as_ref()?)))
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bounds: Vec<_> = self.bounds().map(|(kind, bound)| format!("{kind} {bound}")).collect();
        formatter.pad(&if bounds.is_empty() { "none".to_owned() } else { bounds.join(" or ") })
    }
}

impl Bound {
    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        self.nearest
    }
}

impl FromStr for Bound {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |cause| Error::Bound { text: text.to_owned(), cause };
        let number = text.trim();
        // Of all that Rust reads as a double, only `nan` and `inf` have no digit.
        let nearest = number.parse::<f64>().ok().filter(|_| number.contains(|c: char| c.is_ascii_digit()));
        let nearest = nearest.ok_or_else(|| refuse("is not a number"))?;
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let written: String = mantissa.chars().filter(char::is_ascii_digit).collect();
        let significant = written.trim_matches('0');
        if significant.is_empty() {
            return Ok(Self { digits: 0, exponent: 0, nearest: 0.0 });
        }
        if nearest.is_sign_negative() {
            return Err(refuse("is negative"));
        }
        let digits = significant.parse().ok().filter(|_| significant.len() <= MAX_DIGITS);
        let digits = digits.ok_or_else(|| refuse("has more than 30 significant digits"))?;
        let exponent = exponent.parse::<i64>().ok().filter(|_| nearest.log10().abs() <= MAX_EXPONENT as f64);
        let exponent = exponent.ok_or_else(|| refuse("is neither 0 nor between 1e-300 and 1e300"))?;
        let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let zeros = written.len() - written.trim_end_matches('0').len();
        Ok(Self { digits, exponent: exponent + zeros as i64 - decimals as i64, nearest })
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.digits.to_string();
        let (first, rest) = digits.split_at(1);
        let point = if rest.is_empty() { "" } else { "." };
        formatter.pad(&match self.exponent + rest.len() as i64 {
            -3..=2 if digits.len() <= f64::DIGITS as usize => self.nearest.to_string(),
            power => format!("{first}{point}{rest}e{power}"),
        })
    }
}
