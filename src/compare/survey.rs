//! Scans an answer for numbers that its tolerance does not suit.

use std::io::Read;

use super::distance::FloatTolerance;
use super::number::is_integer;
use super::spool::{BufferSizes, Spool, Text};
use super::stream::Stream;
use super::{Comparison, Error, Mode, double, last_number};

/// A number is too coarse if its rounding can use more of the tolerance than this, leaving a right solution
/// too little.
const COARSE_SHARE: f64 = 0.25;
/// With fewer decimals, a number is taken to be exact, as a price is.
const ROUNDED_DECIMALS: i32 = 3;
/// With fewer digits, a number is not taken to have filled a format such as `%g`.
const ROUNDED_DIGITS: i32 = 5;

#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct AnswerScan {
    /// A format fixes either the decimals or the significant digits.
    pub widest: [Widest; 2],
    /// A real number at whose size doubles are further apart than the tolerance, and how far.
    pub beyond_doubles: Option<(String, f64)>,
    /// An integer so large that the relative bound passes the next one too.
    pub loose_integer: Option<String>,
}

/// The numbers written with the most digits. A shorter one beside them is taken to be exact.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Widest {
    pub width: i32,
    /// The worst of those that look rounded, and the share of the tolerance that rounding can take.
    pub coarse: Option<(String, f64)>,
}

impl Comparison {
    /// Finds nothing where numbers are compared as text.
    pub fn survey(&self, mut answer: impl Read) -> Result<AnswerScan, Error> {
        let mut survey = AnswerScan::default();
        let Some(approx) = self.tolerance_in_force().map(FloatTolerance::new) else { return Ok(survey) };
        let mut stream = Stream::new(&mut answer, "answer", BufferSizes::DEFAULT);
        if matches!(self.mode, Mode::LastNumber | Mode::LastNumbers) {
            let (text, mut number) = (stream.rest()?, Spool::new(BufferSizes::DEFAULT));
            for place in last_number::numbers(text).skip(last_number::counted(text, self.mode).1) {
                last_number::extract(text, place, &mut number)?;
                survey.add(number.text(), approx);
                number.clear()?;
            }
        }
        while let token = stream.token()?
            && token.len() > 0
        {
            survey.add(token, approx);
        }
        stream.finish().map(|()| survey)
    }
}

impl AnswerScan {
    fn add(&mut self, token: Text, approx: FloatTolerance) -> Option<()> {
        let number = double::parse(token)?;
        let (text, size) = (str::from_utf8(number.token).ok()?, number.value.abs());
        let allowed = Some(approx.allowed(size)).filter(|&allowed| allowed > 0.0 && size.is_finite())?;
        if is_integer(token) {
            if allowed >= 1.0 && approx.allowed(0.0) < 1.0 {
                self.loose_integer.get_or_insert_with(|| text.to_owned());
            }
            return None;
        }
        if size.next_up() - size > allowed {
            self.beyond_doubles.get_or_insert_with(|| (text.to_owned(), size.next_up() - size));
        }

        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let fraction = mantissa.split_once('.').map_or("", |(_, fraction)| fraction);
        let exponent = i32::from(exponent.parse::<i16>().ok()?);
        let decimals = fraction.len() as i32 - exponent;
        let digits =
            mantissa.trim_start_matches(['+', '-', '0', '.']).bytes().filter(u8::is_ascii_digit).count()
                as i32;

        let needed = fraction.trim_end_matches('0').len() as i32 - exponent;
        let is_binary_fraction = (size * 2_f64.powi(needed)).fract() == 0.0;
        let share = 0.5 * 10_f64.powi(-decimals) / allowed;
        let is_coarse = needed >= ROUNDED_DECIMALS && !is_binary_fraction && share > COARSE_SHARE;
        self.widest[0].add(decimals, is_coarse.then_some((text, share)));
        self.widest[1].add(digits, (is_coarse && digits >= ROUNDED_DIGITS).then_some((text, share)));
        Some(())
    }
}

impl Widest {
    fn add(&mut self, width: i32, coarse: Option<(&str, f64)>) {
        if width > self.width {
            *self = Self { width, coarse: None };
        }
        if let Some((text, share)) = coarse
            && width == self.width
            && self.coarse.as_ref().is_none_or(|(_, worst)| share > *worst)
        {
            self.coarse = Some((text.to_owned(), share));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::compare::Comparison;

    fn coarse(answer: &str) -> Option<String> {
        let survey = Comparison::default().survey(answer.as_bytes()).unwrap();
        survey.widest.into_iter().find_map(|widest| Some(widest.coarse?.0))
    }

    #[test]
    fn a_rounded_answer_is_coarse_and_an_exact_one_is_not() {
        assert_eq!(coarse("0.5000 0.3333").as_deref(), Some("0.3333"));
        assert_eq!(coarse("x 0.333333").as_deref(), Some("0.333333"));
        assert_eq!(coarse("0.00333333 333.333").as_deref(), Some("333.333"));
        assert_eq!(coarse("3.333e-1").as_deref(), Some("3.333e-1"));
        for fine in
            ["0.5", "19.99", "0.0625", "0.100000", "12345678", "0.3333333", "0.123 0.333333333", "nan"]
        {
            assert_eq!(coarse(fine), None, "{fine}");
        }
    }

    #[test]
    fn doubles_run_out_of_six_decimals_at_two_to_the_33rd() {
        let is_beyond =
            |answer: &str| Comparison::default().survey(answer.as_bytes()).unwrap().beyond_doubles.is_some();
        assert!(is_beyond("8589934592.5") && !is_beyond("8589934591.5") && !is_beyond("1000000000000000000"));
    }
}
