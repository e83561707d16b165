//! Bounds, counts and conditions, and their exact values.

use super::number::Number;

/// A condition is an expression whose value is 1 or 0.
#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Constant(Number),
    /// The latest value of a variable; of a word, its length.
    Variable(usize),
    /// Which of its listed words a variable is, counted from 0.
    Choice(usize),
    /// One of the declaration's running sums.
    Sum(usize),
    Binary(Operator, Box<Expression>, Box<Expression>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// The absolute difference.
    Distance,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

/// An expression with the text that the setter wrote, for messages.
#[derive(Debug, Clone)]
pub struct SourceExpr {
    pub expression: Expression,
    pub text: String,
}

/// The values of the variables and sums that have been read, or drawn, so far.
#[derive(Debug, Clone)]
pub struct Env<T = Number> {
    pub variables: Vec<T>,
    /// For each variable. Only one with a list of words has any.
    pub choices: Vec<T>,
    pub sums: Vec<T>,
}

impl<T> Env<T> {
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Env<U> {
        let all = |values: &[T]| Vec::from_iter(values.iter().map(&convert));
        Env { variables: all(&self.variables), choices: all(&self.choices), sums: all(&self.sums) }
    }
}

impl Operator {
    /// `None` where it is undefined.
    pub fn apply(self, left: &Number, right: &Number) -> Option<Number> {
        Some(match self {
            Self::Plus => left.plus(right),
            Self::Minus => left.minus(right),
            Self::Times => left.times(right),
            Self::Divide => left.divide(right)?,
            Self::Remainder => left.minus(&left.divide(right)?.times(right)),
            Self::Power => left.power(right)?,
            Self::Min | Self::And => left.min(right).clone(),
            Self::Max | Self::Or => left.max(right).clone(),
            Self::Distance => left.max(right).minus(left.min(right)),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
        })
    }

    /// Builds the expression, folding constants.
    pub fn of(self, left: impl Into<Expression>, right: impl Into<Expression>) -> Expression {
        let (left, right) = (left.into(), right.into());
        let folded = left.constant().zip(right.constant()).and_then(|(left, right)| self.apply(left, right));
        folded.map_or_else(|| Expression::Binary(self, left.into(), right.into()), Expression::Constant)
    }
}

impl Expression {
    /// `None` where it is undefined, as after a division by zero.
    pub fn value(&self, env: &Env) -> Option<Number> {
        match self {
            Self::Constant(number) => Some(number.clone()),
            Self::Variable(variable) => Some(env.variables[*variable].clone()),
            Self::Choice(variable) => Some(env.choices[*variable].clone()),
            Self::Sum(sum) => Some(env.sums[*sum].clone()),
            Self::Binary(operator, left, right) => match (operator, left.value(env)?) {
                (Operator::And, decided @ Number::Small(0)) | (Operator::Or, decided @ Number::Small(1)) => {
                    Some(decided)
                }
                (_, left) => operator.apply(&left, &right.value(env)?),
            },
        }
    }

    pub fn holds(&self, env: &Env) -> bool {
        self.value(env) == Some(Number::ONE)
    }

    pub fn constant(&self) -> Option<&Number> {
        match self {
            Self::Constant(number) => Some(number),
            _ => None,
        }
    }

    /// The variables that it names outside any sum.
    pub fn variables(&self) -> Vec<usize> {
        match self {
            Self::Variable(variable) | Self::Choice(variable) => vec![*variable],
            Self::Binary(_, left, right) => [left.variables(), right.variables()].concat(),
            Self::Constant(_) | Self::Sum(_) => Vec::new(),
        }
    }

    /// Whether it compares this variable with one of its words, outside any sum.
    pub fn compares_word(&self, variable: usize) -> bool {
        match self {
            Self::Binary(_, left, right) => left.compares_word(variable) || right.compares_word(variable),
            _ => *self == Self::Choice(variable),
        }
    }

    pub fn sums(&self) -> Vec<usize> {
        match self {
            Self::Sum(sum) => vec![*sum],
            Self::Binary(_, left, right) => [left.sums(), right.sums()].concat(),
            Self::Constant(_) | Self::Variable(_) | Self::Choice(_) => Vec::new(),
        }
    }

    /// The conditions that `and` joins in it.
    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::Binary(Operator::And, left, right) => [left.conjuncts(), right.conjuncts()].concat(),
            other => vec![other],
        }
    }
}

impl From<i128> for Expression {
    fn from(integer: i128) -> Self {
        Self::Constant(Number::Small(integer))
    }
}

impl From<&SourceExpr> for Expression {
    fn from(written: &SourceExpr) -> Self {
        written.expression.clone()
    }
}

impl From<Expression> for SourceExpr {
    fn from(expression: Expression) -> Self {
        Self { text: expression.constant().map(Number::to_string).unwrap_or_default(), expression }
    }
}
