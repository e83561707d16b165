//! Which part of its range a variable favours. Each variable keeps one bias throughout an input.

use bigdecimal::RoundingMode;

use super::random::Random;
use crate::declaration::interval::Interval;
use crate::declaration::number::Number;
use crate::declaration::search::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bias {
    Uniform,
    /// Near zero, where values repeat and are easy to read.
    Small,
    /// Near the upper bound, where sums overflow.
    Large,
    /// Every order of magnitude is as likely.
    Magnitudes,
    /// At or next to a bound.
    Extreme,
    /// Each value in a bias of its own.
    Mixed,
}

/// The values to choose among, in steps of 10^-`decimals`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choices {
    pub low: i128,
    pub high: i128,
    pub decimals: u32,
}

impl Choices {
    pub fn span(self) -> Span {
        (self.low, self.high)
    }

    pub fn only(self, units: i128) -> Self {
        Self { low: units, high: units, ..self }
    }

    /// The numbers that a part of it stands for.
    pub fn interval(self, (low, high): Span) -> Interval {
        Interval {
            low: Number::from_units(low, self.decimals),
            high: Number::from_units(high, self.decimals),
        }
    }

    /// The part of it that lies in all the intervals, which may be empty.
    pub fn inside(self, intervals: impl Iterator<Item = Interval>) -> Span {
        intervals.fold(self.span(), |(low, high), interval| {
            (
                low.max(interval.low.to_units(self.decimals, RoundingMode::Ceiling)),
                high.min(interval.high.to_units(self.decimals, RoundingMode::Floor)),
            )
        })
    }
}

impl Bias {
    pub fn any(random: &mut Random) -> Self {
        use Bias::{Extreme, Large, Magnitudes, Mixed, Small, Uniform};
        *random.pick(&[
            Uniform, Uniform, Uniform, Small, Small, Small, Large, Magnitudes, Extreme, Extreme, Mixed,
        ])
    }

    /// `near` is the radius, in whole numbers, of the small and large biases.
    pub fn pick(self, random: &mut Random, choices: Choices, near: i128) -> i128 {
        let Choices { low, high, decimals } = choices;
        let simplest = 0.clamp(low, high);
        let mut around =
            |centre: i128, reach: i128| random.between(low.max(centre - reach), high.min(centre + reach));
        match self {
            Self::Uniform => random.between(low, high),
            Self::Small => {
                let value = around(simplest, near.saturating_mul(10_i128.pow(decimals)).min(high - low));
                let tenth = 10_i128.pow(decimals.saturating_sub(1));
                Some(value - value % tenth).filter(|short| (low..=high).contains(short)).unwrap_or(value)
            }
            Self::Large => around(high, near.max((high - low) / 16)),
            Self::Magnitudes => {
                let bits = random.between(0, (128 - (high - low).leading_zeros()).into());
                random.between(low.max(simplest - (1 << bits)), high.min(simplest + (1 << bits)))
            }
            Self::Extreme => (*random.pick(&[low, low, low, high, high, high, low + 1, high - 1, simplest]))
                .clamp(low, high),
            Self::Mixed => Self::any(random).pick(random, choices, near),
        }
    }
}
