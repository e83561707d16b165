//! A decimal number of any length, parsed in place without copying its digits.

use std::ops::Range;

use super::spool::Text;

/// Exponents are clamped to this, far beyond the length of any text.
pub const MAX_EXPONENT: i64 = 100_000_000_000_000_000;
/// U+2212, which Java prints in Swedish, Norwegian and Finnish locales.
pub const MINUS_SIGN: &str = "−";

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// `-1.5e3`, `5.` and `+.5`.
    Plain,
    /// Also with a decimal comma or a [`MINUS_SIGN`].
    Local,
}

#[derive(Clone)]
pub struct Number<'a> {
    text: Text<'a>,
    pub is_negative: bool,
    /// From the first to the last digit that is not 0. Empty for zero.
    significant: Range<usize>,
    /// Where the point is, or would be.
    point: usize,
    exponent: i64,
    exponent_digits: Range<usize>,
}

impl<'a> Number<'a> {
    pub const ONE: Self = Self {
        text: Text::Memory(b"1"),
        is_negative: false,
        significant: 0..1,
        point: 1,
        exponent: 0,
        exponent_digits: 0..0,
    };

    pub fn parse(text: Text<'a>, spelling: Spelling) -> Option<Self> {
        Self::parse_part(text, 0..text.len(), spelling)
    }

    pub fn parse_part(text: Text<'a>, part: Range<usize>, spelling: Spelling) -> Option<Self> {
        let local = spelling == Spelling::Local;
        let byte = |at: usize| (at < part.end).then(|| text.at(at));
        let sign = |at: usize| match byte(at) {
            Some(sign @ (b'+' | b'-')) => (sign == b'-', at + 1),
            Some(_) if local && text.has_at(at, MINUS_SIGN.as_bytes()) => (true, at + MINUS_SIGN.len()),
            _ => (false, at),
        };
        let digits = |from: usize| {
            from..(from..part.end).find(|&at| !text.at(at).is_ascii_digit()).unwrap_or(part.end)
        };

        let (is_negative, start) = sign(part.start);
        let whole = digits(start);
        let has_point = byte(whole.end).is_some_and(|mark| mark == b'.' || (local && mark == b','));
        let decimals = digits(whole.end + usize::from(has_point));
        let (mut exponent_is_negative, mut exponent_digits) = (false, decimals.end..decimals.end);
        if let Some(b'e' | b'E') = byte(decimals.end) {
            let (negative, from) = sign(decimals.end + 1);
            (exponent_is_negative, exponent_digits) =
                (negative, Some(digits(from)).filter(|d| !d.is_empty())?);
        }
        if exponent_digits.end != part.end || (whole.is_empty() && decimals.is_empty()) {
            return None;
        }

        let counts = |at: &usize| text.at(*at) > b'0';
        let first = (start..decimals.end).find(counts).unwrap_or(decimals.end);
        let end = (first..decimals.end).rfind(counts).map_or(first, |last| last + 1);
        let size =
            exponent_digits.clone().fold(0, |size, at| (10 * size + digit_at(text, at)).min(MAX_EXPONENT));
        let exponent = if exponent_is_negative { -size } else { size };
        Some(Self { text, is_negative, significant: first..end, point: whole.end, exponent, exponent_digits })
    }

    /// The powers of ten at which it has significant digits. `None` for zero.
    pub fn powers(&self) -> Option<Range<i64>> {
        let power = |at: usize| self.exponent + self.point as i64 - at as i64 - i64::from(at < self.point);
        let Range { start, end } = self.significant;
        (start < end).then(|| power(end - 1)..power(start) + 1)
    }

    /// The digit at one of its [`Self::powers`].
    #[inline]
    pub fn digit(&self, power: i64) -> i64 {
        let place = power - self.exponent;
        digit_at(self.text, (self.point as i64 - place - i64::from(place >= 0)) as usize)
    }

    /// Where both exponents are huge, restores the distance between them that clamping lost.
    /// Only that distance can matter then.
    pub fn align_with(&mut self, other: &Number) {
        let sign = self.exponent.signum();
        if self.exponent * sign < MAX_EXPONENT / 2 || other.exponent * sign < MAX_EXPONENT / 2 {
            return;
        }
        let digit = |number: &Number, place: usize| {
            let digits = &number.exponent_digits;
            if place < digits.len() { digit_at(number.text, digits.end - 1 - place) } else { 0 }
        };
        let places = (0..self.exponent_digits.len().max(other.exponent_digits.len())).rev();
        let distance = places.fold(0, |distance: i64, place| {
            (10 * distance + digit(self, place) - digit(other, place))
                .clamp(-MAX_EXPONENT / 4, MAX_EXPONENT / 4)
        });
        self.exponent = other.exponent + sign * distance;
    }
}

#[inline]
fn digit_at(text: Text, at: usize) -> i64 {
    i64::from(text.at(at) - b'0')
}

/// Whether it is digits alone, perhaps after a minus.
#[inline]
pub fn is_integer(text: Text) -> bool {
    let sign = usize::from(text.len() > 0 && text.at(0) == b'-');
    text.len() > sign && text.bytes().skip(sign).all(|byte| byte.is_ascii_digit())
}

/// Whether it is digits alone with a leading zero, as a bit string or a phone number is.
#[inline]
pub fn is_zero_padded(text: Text) -> bool {
    text.len() > 1 && text.at(0) == b'0' && text.bytes().all(|byte| byte.is_ascii_digit())
}
