//! Exact numbers, and how an input may spell them.

use std::cmp::Ordering;
use std::fmt;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, Pow, RoundingMode, ToPrimitive};

/// The most characters in a number.
pub const MAX_NUMBER_CHARS: usize = 64;
/// The most that an exponent may be either way, which keeps a real within a double's range.
pub const MAX_EXPONENT: i64 = 240;
/// The most bits in the result of `^`.
pub const MAX_POWER_BITS: u64 = 4096;
/// The greatest power of ten in an `i128`.
const MAX_I128_DIGITS: u32 = 38;

/// A decimal of any size. Each value has one representation, so the derived equality is exact.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Number {
    Small(i128),
    /// `units` steps of 10^-`decimals`. It has from 1 to [`MAX_I128_DIGITS`], and the last is not 0.
    Fraction {
        units: i128,
        decimals: u32,
    },
    /// What fits neither of the others. It is many times slower.
    Big(Box<BigDecimal>),
}

/// Why a token is not a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("which is not an integer")]
    NotInteger,
    #[error("which is not a number")]
    NotReal,
    #[error("with a decimal comma; write a point")]
    Comma,
    #[error("with a leading zero, which some programs read as octal")]
    LeadingZero,
    #[error("longer than the limit of {MAX_NUMBER_CHARS} characters for a number")]
    Long,
    #[error("with an exponent past the limit of {MAX_EXPONENT}")]
    Exponent,
}

impl Number {
    pub const ZERO: Self = Self::Small(0);
    pub const ONE: Self = Self::Small(1);

    pub fn parse_integer(token: &str) -> Result<Self, ParseError> {
        let digits = unsigned(token);
        if digits.is_empty() || !is_digits(digits) {
            return Err(ParseError::NotInteger);
        }
        Self::parse_real(token)
    }

    pub fn parse_real(token: &str) -> Result<Self, ParseError> {
        if token.len() > MAX_NUMBER_CHARS {
            return Err(ParseError::Long);
        }
        if !unsigned(token).starts_with('0')
            && let Ok(integer) = token.parse::<i64>()
        {
            return Ok(Self::Small(integer.into()));
        }
        let (mantissa, exponent) = unsigned(token).split_once(['e', 'E']).unwrap_or((unsigned(token), "0"));
        let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let lacks_digits = whole.is_empty() && fraction.is_empty() || unsigned(exponent).is_empty();
        if lacks_digits || ![whole, fraction, unsigned(exponent)].into_iter().all(is_digits) {
            return Err(ParseError::NotReal);
        }
        if mantissa.contains(',') {
            return Err(ParseError::Comma);
        }
        if whole.len() > 1 && whole.starts_with('0') {
            return Err(ParseError::LeadingZero);
        }
        let allowed = -MAX_EXPONENT..=MAX_EXPONENT;
        let exponent: i64 =
            exponent.parse().ok().filter(|e| allowed.contains(e)).ok_or(ParseError::Exponent)?;
        let (sign, decimals) =
            (if token.starts_with('-') { -1 } else { 1 }, fraction.len() as i64 - exponent);
        let digits = whole.bytes().chain(fraction.bytes()).map(|digit| i128::from(digit - b'0'));
        Ok(match u32::try_from(decimals) {
            Ok(decimals) if whole.len() + fraction.len() <= MAX_I128_DIGITS as usize => {
                Self::from_units(sign * digits.fold(0, |units, digit| units * 10 + digit), decimals)
            }
            _ => {
                BigDecimal::new(sign * digits.fold(BigInt::ZERO, |units, digit| units * 10 + digit), decimals)
                    .into()
            }
        })
    }

    /// `units` steps of 10^-`decimals`.
    pub fn from_units(mut units: i128, mut decimals: u32) -> Self {
        while decimals > 0 && units % 10 == 0 {
            (units, decimals) = (units / 10, decimals - 1);
        }
        match decimals {
            0 => Self::Small(units),
            1..=MAX_I128_DIGITS => Self::Fraction { units, decimals },
            _ => Self::Big(BigDecimal::new(units.into(), decimals.into()).into()),
        }
    }

    /// In steps of 10^-`decimals`, clamped to 36 digits so that sums and differences cannot overflow.
    pub fn to_units(&self, decimals: u32, rounding: RoundingMode) -> i128 {
        const LIMIT: i128 = 10_i128.pow(36);
        let units = match self.units() {
            Some((units, own)) if own <= decimals => shifted(units, decimals - own),
            _ => self.big().with_scale_round(decimals.into(), rounding).as_bigint_and_scale().0.to_i128(),
        };
        units.unwrap_or(if *self < Self::ZERO { -LIMIT } else { LIMIT }).clamp(-LIMIT, LIMIT)
    }

    /// Rounded down, and clamped to 36 digits.
    pub fn floor(&self) -> i128 {
        self.to_units(0, RoundingMode::Floor)
    }

    /// Digits after the point, without trailing zeros.
    pub fn decimals(&self) -> u32 {
        match self {
            Self::Small(_) => 0,
            Self::Fraction { decimals, .. } => *decimals,
            Self::Big(big) => big.normalized().fractional_digit_count().try_into().unwrap_or(0),
        }
    }

    pub fn small(&self) -> Option<i128> {
        match self {
            Self::Small(integer) => Some(*integer),
            Self::Fraction { .. } | Self::Big(_) => None,
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.in_i128(other, i128::checked_add).unwrap_or_else(|| (self.big() + other.big()).into())
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.in_i128(other, i128::checked_sub).unwrap_or_else(|| (self.big() - other.big()).into())
    }

    pub fn times(&self, other: &Self) -> Self {
        let quick = self.units().zip(other.units()).and_then(|((left, own), (right, others))| {
            Some(Self::from_units(left.checked_mul(right)?, own + others))
        });
        quick.unwrap_or_else(|| (self.big() * other.big()).into())
    }

    /// Of integers, rounded down. `None` unless the divisor is positive.
    pub fn divide(&self, divisor: &Self) -> Option<Self> {
        if *divisor <= Self::ZERO {
            return None;
        }
        self.in_i128(divisor, i128::checked_div_euclid).or_else(|| {
            let (dividend, divisor) = (self.whole(), divisor.whole());
            let remainder = (&dividend % &divisor + &divisor) % &divisor;
            Some(BigDecimal::from((dividend - remainder) / divisor).into())
        })
    }

    /// Of integers. `None` if the exponent is negative or the result is past [`MAX_POWER_BITS`].
    pub fn power(&self, exponent: &Self) -> Option<Self> {
        let (base, exponent) = (self.whole(), u32::try_from(exponent.small()?).ok()?);
        (base.bits() * u64::from(exponent) <= MAX_POWER_BITS)
            .then(|| BigDecimal::from(base.pow(exponent)).into())
    }

    fn in_i128(&self, other: &Self, operation: fn(i128, i128) -> Option<i128>) -> Option<Self> {
        if let (Self::Small(left), Self::Small(right)) = (self, other) {
            return operation(*left, *right).map(Self::Small);
        }
        let (left, right, decimals) = self.aligned(other)?;
        Some(Self::from_units(operation(left, right)?, decimals))
    }

    /// Both in steps of the same size, and that step's decimals. `None` if one does not fit.
    fn aligned(&self, other: &Self) -> Option<(i128, i128, u32)> {
        let ((left, own), (right, others)) = (self.units()?, other.units()?);
        let decimals = own.max(others);
        Some((shifted(left, decimals - own)?, shifted(right, decimals - others)?, decimals))
    }

    /// The reverse of [`Self::from_units`], unless it is big.
    fn units(&self) -> Option<(i128, u32)> {
        match *self {
            Self::Small(integer) => Some((integer, 0)),
            Self::Fraction { units, decimals } => Some((units, decimals)),
            Self::Big(_) => None,
        }
    }

    fn big(&self) -> BigDecimal {
        match self {
            Self::Small(integer) => (*integer).into(),
            Self::Fraction { units, decimals } => BigDecimal::new((*units).into(), (*decimals).into()),
            Self::Big(big) => (**big).clone(),
        }
    }

    fn whole(&self) -> BigInt {
        self.big().with_scale(0).into_bigint_and_scale().0
    }
}

/// With `places` more zeros.
fn shifted(units: i128, places: u32) -> Option<i128> {
    if places == 0 { Some(units) } else { units.checked_mul(10_i128.checked_pow(places)?) }
}

fn unsigned(token: &str) -> &str {
    token.strip_prefix(['+', '-']).unwrap_or(token)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

impl From<BigDecimal> for Number {
    fn from(big: BigDecimal) -> Self {
        let shortest = if big.is_integer() { big.with_scale(0) } else { big.normalized() };
        let (units, decimals) = shortest.into_bigint_and_scale();
        match units.to_i128().zip(u32::try_from(decimals).ok()) {
            Some((units, decimals)) => Self::from_units(units, decimals),
            None => Self::Big(Box::new(big)),
        }
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        Self::Small(count as i128)
    }
}

impl From<bool> for Number {
    fn from(boolean: bool) -> Self {
        Self::Small(boolean.into())
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(left), Self::Small(right)) => left.cmp(right),
            _ => match self.aligned(other) {
                Some((left, right, _)) => left.cmp(&right),
                None => self.big().cmp(&other.big()),
            },
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Small(integer) => integer.fmt(formatter),
            Self::Fraction { units, decimals } => {
                let (sign, size, one) =
                    (if *units < 0 { "-" } else { "" }, units.unsigned_abs(), 10_u128.pow(*decimals));
                write!(formatter, "{sign}{}.{:02$}", size / one, size % one, *decimals as usize)
            }
            Self::Big(big) => big.normalized().write_plain_string(formatter),
        }
    }
}
