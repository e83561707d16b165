//! Interval arithmetic: what an expression can come to while some of its variables are still open.

use super::expression::{Expression, Known, Operator};
use super::number::Number;

/// Holds every possible value, and perhaps more. For a condition, `0..1` means that it is undecided.
#[derive(Debug, Clone, PartialEq)]
pub struct Span {
    pub low: Number,
    pub high: Number,
}

impl Span {
    const ANY: Self = Self { low: Number::Small(-i128::MAX), high: Number::Small(i128::MAX) };

    pub fn at(number: Number) -> Self {
        Self { low: number.clone(), high: number }
    }

    pub fn of(expression: &Expression, known: &Known<Self>) -> Self {
        match expression {
            Expression::Constant(number) => Self::at(number.clone()),
            Expression::Variable(variable) => known.variables[*variable].clone(),
            Expression::Sum(sum) => known.sums[*sum].clone(),
            Expression::Binary(operator, left, right) => {
                Self::of(left, known).apply(*operator, &Self::of(right, known))
            }
        }
    }

    pub fn apply(&self, operator: Operator, other: &Self) -> Self {
        self.try_apply(operator, other).unwrap_or(Self::ANY)
    }

    fn try_apply(&self, operator: Operator, other: &Self) -> Option<Self> {
        if self.low == self.high && other.low == other.high {
            return operator.apply(&self.low, &other.low).map(Self::at);
        }
        let between = |low: (&Number, &Number), high: (&Number, &Number)| {
            Some(Self { low: operator.apply(low.0, low.1)?, high: operator.apply(high.0, high.1)? })
        };
        let overlaps = || self.low <= other.high && other.low <= self.high;
        match operator {
            Operator::Plus | Operator::Min | Operator::Max | Operator::And | Operator::Or => {
                between((&self.low, &other.low), (&self.high, &other.high))
            }
            Operator::Minus => between((&self.low, &other.high), (&self.high, &other.low)),
            Operator::Below | Operator::AtMost => between((&self.high, &other.low), (&self.low, &other.high)),
            Operator::Equal => Some(Self { low: Number::ZERO, high: overlaps().into() }),
            Operator::Unequal => Some(Self { low: (!overlaps()).into(), high: Number::ONE }),
            Operator::Power if self.low < Number::ZERO => {
                let size = self.high.clone().max(Number::ZERO.minus(&self.low)).power(&other.high)?;
                Some(Self { low: Number::ZERO.minus(&size), high: size })
            }
            Operator::Times | Operator::Over | Operator::Power => self.corners(operator, other),
            Operator::Remainder => {
                let quotients = self.corners(Operator::Over, other)?;
                if quotients.low == quotients.high && other.low == other.high {
                    return between((&self.low, &other.low), (&self.high, &other.low));
                }
                Some(Self { low: Number::ZERO, high: other.high.minus(&Number::ONE) })
            }
            Operator::Distance => {
                let Self { low, high } = self.apply(Operator::Minus, other);
                let (least, most) = (Number::ZERO.minus(&high), Number::ZERO.minus(&low));
                Some(Self { low: low.max(least).max(Number::ZERO), high: high.max(most) })
            }
        }
    }

    /// For an operator that is monotonic in each operand.
    fn corners(&self, operator: Operator, other: &Self) -> Option<Self> {
        let mut span = Self::at(operator.apply(&self.low, &other.low)?);
        for (left, right) in [(&self.low, &other.high), (&self.high, &other.low), (&self.high, &other.high)] {
            let corner = operator.apply(left, right)?;
            span = Self { low: span.low.min(corner.clone()), high: span.high.max(corner) };
        }
        Some(span)
    }
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::*;

    #[test]
    fn a_span_holds_every_value_of_the_operation() {
        let ranges: Vec<_> = (-3..=3).flat_map(|low| (low..=3).map(move |high| low..=high)).collect();
        let span = |range: &std::ops::RangeInclusive<i128>| Span {
            low: Number::Small(*range.start()),
            high: Number::Small(*range.end()),
        };
        for operator in
            [Plus, Minus, Times, Over, Remainder, Power, Min, Max, Distance, Below, AtMost, Equal, Unequal]
        {
            for (lefts, rights) in
                ranges.iter().flat_map(|left| ranges.iter().map(move |right| (left, right)))
            {
                let whole = span(lefts).apply(operator, &span(rights));
                for (left, right) in
                    lefts.clone().flat_map(|left| rights.clone().map(move |right| (left, right)))
                {
                    let value = operator.apply(&Number::Small(left), &Number::Small(right));
                    let is_held = value.is_none_or(|value| whole.low <= value && value <= whole.high);
                    assert!(is_held, "{left} {operator:?} {right} is outside {whole:?}");
                }
            }
        }
    }
}
