//! Interval arithmetic: the range of an expression while some of its variables have no value yet.

use super::expression::{Env, Expression, Operator};
use super::number::Number;

/// Holds every possible value, and perhaps more. For a condition, `0..1` means that it is undecided.
#[derive(Debug, Clone, PartialEq)]
pub struct Interval {
    pub low: Number,
    pub high: Number,
}

impl Interval {
    const ANY: Self = Self { low: Number::Small(-i128::MAX), high: Number::Small(i128::MAX) };
    /// Past any drawn number, yet with room in an `i128` to add to it.
    pub const WIDE: Self = Self { low: Number::Small(-i128::MAX / 4), high: Number::Small(i128::MAX / 4) };

    pub fn at(number: Number) -> Self {
        Self { low: number.clone(), high: number }
    }

    pub fn of(expression: &Expression, env: &Env<Self>) -> Self {
        match expression {
            Expression::Constant(number) => Self::at(number.clone()),
            Expression::Variable(variable) => env.variables[*variable].clone(),
            Expression::Choice(variable) => env.choices[*variable].clone(),
            Expression::Sum(sum) => env.sums[*sum].clone(),
            Expression::Binary(operator, left, right) => {
                Self::of(left, env).apply(*operator, &Self::of(right, env))
            }
        }
    }

    /// How far apart the sides of a comparison that cannot hold are.
    pub fn shortfall(test: &Expression, env: &Env<Self>) -> Option<Number> {
        let Expression::Binary(operator, left, right) = test else { return None };
        let (left, right) = (Self::of(left, env), Self::of(right, env));
        match operator {
            Operator::Less | Operator::AtMost => Some(left.low.minus(&right.high)),
            Operator::Equal => Some(left.low.minus(&right.high).max(right.low.minus(&left.high))),
            _ => None,
        }
    }

    /// Where a variable has to lie for a comparison to hold. `None` if it is behind more than `+`, `-` and `abs`.
    pub fn solving(test: &Expression, variable: usize, env: &Env<Self>) -> Option<Self> {
        let Expression::Binary(operator, left, right) = test else { return None };
        let (of_left, of_right) = (|| Self::of(left, env), || Self::of(right, env));
        match operator {
            Operator::Equal => Self::inverse(left, variable, env, &of_right)
                .or_else(|| Self::inverse(right, variable, env, &of_left)),
            Operator::Less | Operator::AtMost => {
                Self::inverse(left, variable, env, &|| Self { high: of_right().high, ..Self::WIDE }).or_else(
                    || Self::inverse(right, variable, env, &|| Self { low: of_left().low, ..Self::WIDE }),
                )
            }
            _ => None,
        }
    }

    /// Where a variable has to lie for an expression to be in `wanted`.
    fn inverse(
        expression: &Expression,
        variable: usize,
        env: &Env<Self>,
        wanted: &dyn Fn() -> Self,
    ) -> Option<Self> {
        use Operator::{Distance, Minus, Plus};
        let Expression::Binary(operator @ (Plus | Minus | Distance), left, right) = expression else {
            return (*expression == Expression::Variable(variable)).then(wanted);
        };
        let signed = || match (operator, wanted()) {
            (Distance, Self { high, .. }) => Self { low: Number::ZERO.minus(&high), high },
            (_, wanted) => wanted,
        };
        let for_left = || signed().apply(if *operator == Plus { Minus } else { Plus }, &Self::of(right, env));
        let for_right = || match operator {
            Plus => signed().apply(Minus, &Self::of(left, env)),
            _ => Self::of(left, env).apply(Minus, &signed()),
        };
        Self::inverse(left, variable, env, &for_left)
            .or_else(|| Self::inverse(right, variable, env, &for_right))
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
            Operator::Less | Operator::AtMost => between((&self.high, &other.low), (&self.low, &other.high)),
            Operator::Equal => Some(Self { low: Number::ZERO, high: overlaps().into() }),
            Operator::Unequal => Some(Self { low: (!overlaps()).into(), high: Number::ONE }),
            Operator::Power if self.low < Number::ZERO => {
                let size = self.high.clone().max(Number::ZERO.minus(&self.low)).power(&other.high)?;
                Some(Self { low: Number::ZERO.minus(&size), high: size })
            }
            Operator::Times | Operator::Divide | Operator::Power => self.corners(operator, other),
            Operator::Remainder => {
                let quotients = self.corners(Operator::Divide, other)?;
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
        let mut interval = Self::at(operator.apply(&self.low, &other.low)?);
        for (left, right) in [(&self.low, &other.high), (&self.high, &other.low), (&self.high, &other.high)] {
            let corner = operator.apply(left, right)?;
            interval = Self { low: interval.low.min(corner.clone()), high: interval.high.max(corner) };
        }
        Some(interval)
    }
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::*;

    #[test]
    fn an_interval_holds_every_value_of_the_operation() {
        let ranges: Vec<_> = (-3..=3).flat_map(|low| (low..=3).map(move |high| low..=high)).collect();
        let interval = |range: &std::ops::RangeInclusive<i128>| Interval {
            low: Number::Small(*range.start()),
            high: Number::Small(*range.end()),
        };
        for operator in
            [Plus, Minus, Times, Divide, Remainder, Power, Min, Max, Distance, Less, AtMost, Equal, Unequal]
        {
            for (lefts, rights) in
                ranges.iter().flat_map(|left| ranges.iter().map(move |right| (left, right)))
            {
                let whole = interval(lefts).apply(operator, &interval(rights));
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
