//! Parses expressions and conditions, checking their types and names.

use super::scanner::{Parsed, Scanner};
use crate::declaration::expression::{Expression, Operator, SourceExpr};
use crate::declaration::number::Number;
use crate::declaration::spec::{CheckAt, Kind, Rule, Spec, Sum};

const MAX_NESTING: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Integer,
    /// An integer that is the result of a `/`. It is refused among reals, where `1/2` would surprise by being 0.
    Quotient,
    Real,
    Boolean,
}

type Typed = (Expression, Type);
/// The parser of an operator's operands.
type Part<P> = fn(&mut P) -> Parsed<Typed>;

/// Parses expressions inside the repeats of `scope`.
pub struct Formula<'a, 'text> {
    scanner: &'a mut Scanner<'text>,
    spec: &'a mut Spec,
    scope: &'a [usize],
    may_sum: bool,
    depth: usize,
}

impl<'a, 'text> Formula<'a, 'text> {
    pub fn new(scanner: &'a mut Scanner<'text>, spec: &'a mut Spec, scope: &'a [usize]) -> Self {
        Self { scanner, spec, scope, may_sum: false, depth: 0 }
    }

    /// A bound or a count, of the wanted type.
    pub fn bound(&mut self, wanted: Type) -> Parsed<SourceExpr> {
        let start = *self.scanner;
        let (expression, found) = self.sum_of_terms()?;
        let text = self.scanner.since(start).to_owned();
        if common(wanted, found)? == Type::Real && wanted != Type::Real {
            return Err(format!("`{text}` has to be an integer"));
        }
        self.check_in_scope(&expression, self.scope)?;
        Ok(SourceExpr { expression, text })
    }

    /// The condition of an `if`.
    pub fn test(&mut self) -> Parsed<SourceExpr> {
        let start = *self.scanner;
        let expression = boolean(self.disjunction()?)?;
        self.check_in_scope(&expression, self.scope)?;
        Ok(SourceExpr { expression, text: self.scanner.since(start).to_owned() })
    }

    /// A condition, which becomes rules of the spec.
    pub fn condition(mut self, subtask: Option<usize>) -> Parsed<()> {
        self.may_sum = true;
        let start = *self.scanner;
        let condition = boolean(self.disjunction()?)?;
        let text = self.scanner.since(start);
        for test in condition.conjuncts() {
            let last = test.variables().into_iter().max().filter(|&last| {
                test.sums().is_empty() && self.spec.variables[last].scope.starts_with(self.scope)
            });
            self.check_in_scope(&test, last.map_or(self.scope, |last| &self.spec.variables[last].scope))?;
            let end = self.scope.last().map_or(CheckAt::EndOfInput, |&repeat| CheckAt::EndOfRound(repeat));
            let check_at = last.map_or(end, CheckAt::After);
            self.spec.rules.push(Rule { test, text: text.to_owned(), check_at, subtask });
        }
        Ok(())
    }

    fn check_in_scope(&self, expression: &Expression, scope: &[usize]) -> Parsed<()> {
        for variable in expression.variables().into_iter().map(|variable| &self.spec.variables[variable]) {
            let cause = if !scope.starts_with(&variable.scope) {
                "belongs to a list, repeat or `if` that has ended, so it has no single value here"
            } else if matches!(variable.kind, Kind::Count) && !scope.is_empty() {
                "is known only at the end of the input, so it cannot be used with the values in its rounds"
            } else {
                continue;
            };
            return Err(format!("`{}` {cause}", variable.name));
        }
        Ok(())
    }

    fn disjunction(&mut self) -> Parsed<Typed> {
        self.logical(Operator::Or, ["or", "||"], |this| {
            this.logical(Operator::And, ["and", "&&"], Self::comparison)
        })
    }

    fn logical(&mut self, operator: Operator, [word, symbol]: [&str; 2], part: Part<Self>) -> Parsed<Typed> {
        let mut left = part(self)?;
        while self.scanner.take_keyword(word) || self.scanner.take(symbol) {
            left = (operator.of(boolean(left)?, boolean(part(self)?)?), Type::Boolean);
        }
        Ok(left)
    }

    fn comparison(&mut self) -> Parsed<Typed> {
        use Operator::{AtMost, Equal, Less, Unequal};
        // Each with whether its sides change places.
        const SYMBOLS: [(&str, Operator, bool); 10] = [
            ("<=", AtMost, false),
            ("≤", AtMost, false),
            (">=", AtMost, true),
            ("≥", AtMost, true),
            ("<", Less, false),
            (">", Less, true),
            ("==", Equal, false),
            ("=", Equal, false),
            ("!=", Unequal, false),
            ("≠", Unequal, false),
        ];
        if self.scanner.take_keyword("not") {
            return Ok((Equal.of(boolean(self.nested(Self::comparison)?)?, 0), Type::Boolean));
        }
        if let Some(test) = self.word_comparison()? {
            return Ok((test, Type::Boolean));
        }
        let mut left = self.sum_of_terms()?;
        let mut chain = None;
        while let Some(&(_, operator, swaps)) = SYMBOLS.iter().find(|(symbol, ..)| self.scanner.take(symbol))
        {
            let right = self.sum_of_terms()?;
            common(left.1, right.1)?;
            let link = if swaps {
                operator.of(right.0.clone(), left.0)
            } else {
                operator.of(left.0, right.0.clone())
            };
            chain = Some(match chain {
                Some(earlier) => Operator::And.of(earlier, link),
                None => link,
            });
            left = right;
        }
        Ok(chain.map_or(left, |chain| (chain, Type::Boolean)))
    }

    /// `op == add` or `op != add`, if that comes next. The word may be in quotes.
    fn word_comparison(&mut self) -> Parsed<Option<Expression>> {
        use Operator::{Equal, Unequal};
        let mut ahead = *self.scanner;
        let Some(at) = ahead.name().and_then(|name| self.spec.find(name)) else { return Ok(None) };
        let words = self.spec.variables[at].words();
        let symbols = [("==", Equal), ("=", Equal), ("!=", Unequal), ("≠", Unequal)];
        let found = symbols.into_iter().find(|(symbol, _)| ahead.take(symbol));
        let Some((_, operator)) = found.filter(|_| !words.is_empty()) else { return Ok(None) };
        let spellings = words.iter().zip(0_i128..).flat_map(|(word, choice)| {
            ["", "\"", "'"].map(|quote| (format!("{quote}{word}{quote}"), choice))
        });
        let (rest, choice) = spellings
            .filter_map(|(word, choice)| Some((ahead.rest.trim_start().strip_prefix(&word)?, choice)))
            .filter(|(rest, _)| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'))
            .min_by_key(|(rest, _)| rest.len())
            .ok_or_else(|| ahead.expected(&format!("one of {}", words.join("|"))))?;
        self.scanner.rest = rest;
        Ok(Some(operator.of(Expression::Choice(at), choice)))
    }

    fn sum_of_terms(&mut self) -> Parsed<Typed> {
        self.series(&[("+", Operator::Plus), ("-", Operator::Minus), ("−", Operator::Minus)], Self::term)
    }

    fn term(&mut self) -> Parsed<Typed> {
        self.series(
            &[("*", Operator::Times), ("/", Operator::Divide), ("%", Operator::Remainder)],
            Self::factor,
        )
    }

    fn series(&mut self, symbols: &[(&str, Operator)], part: Part<Self>) -> Parsed<Typed> {
        let mut left = part(self)?;
        while let Some(&(_, operator)) = symbols.iter().find(|(symbol, _)| self.scanner.take(symbol)) {
            left = arithmetic(operator, left, part(self)?)?;
        }
        Ok(left)
    }

    fn factor(&mut self) -> Parsed<Typed> {
        if self.scanner.take("-") || self.scanner.take("−") {
            return arithmetic(Operator::Minus, (0.into(), Type::Integer), self.nested(Self::factor)?);
        }
        let base = self.atom()?;
        if self.scanner.take("^") || self.scanner.take("**") {
            return arithmetic(Operator::Power, base, self.nested(Self::factor)?);
        }
        Ok(base)
    }

    fn atom(&mut self) -> Parsed<Typed> {
        if self.scanner.take("(") {
            let inner = self.nested(Self::disjunction)?;
            return self.scanner.expect(")").map(|()| inner);
        }
        if let Some(numeral) = self.scanner.numeral() {
            let number = Number::parse_real(&numeral.replace('_', ""))
                .map_err(|error| format!("a number is `{numeral}`, {error}"))?;
            let kind = if number.decimals() == 0 { Type::Integer } else { Type::Real };
            return Ok((Expression::Constant(number), kind));
        }
        let name = self.scanner.name().ok_or_else(|| self.scanner.expected("a number or a variable"))?;
        if self.scanner.take("(") {
            let result = self.call(name)?;
            return self.scanner.expect(")").map(|()| result);
        }
        let variable = self.variable(name)?;
        match self.spec.variables[variable].kind {
            Kind::Integer | Kind::Index | Kind::Count => Ok((Expression::Variable(variable), Type::Integer)),
            Kind::Real { .. } => Ok((Expression::Variable(variable), Type::Real)),
            Kind::Word(_) => Err(format!(
                "`{name}` is a word; write `len({name})` for its length, or `{name} == a` if it is in a list such as a|b"
            )),
        }
    }

    fn call(&mut self, function: &str) -> Parsed<Typed> {
        match function {
            "abs" => {
                arithmetic(Operator::Distance, self.nested(Self::sum_of_terms)?, (0.into(), Type::Integer))
            }
            "min" => self.nested(|inner| inner.extreme(Operator::Min)),
            "max" => self.nested(|inner| inner.extreme(Operator::Max)),
            "len" => {
                let name = self.scanner.name().ok_or_else(|| self.scanner.expected("the name of a word"))?;
                let variable = self.variable(name)?;
                match self.spec.variables[variable].kind {
                    Kind::Word(_) => Ok((Expression::Variable(variable), Type::Integer)),
                    _ => Err(format!("`len` takes a word, and `{name}` is a number")),
                }
            }
            "sum" if self.may_sum => self.running_sum(),
            "sum" => {
                Err("`sum` can only be used in a `require` or a `where`, and not inside another `sum`".into())
            }
            _ => Err(format!("`{function}` is not one of the functions abs, len, max, min and sum")),
        }
    }

    fn extreme(&mut self, operator: Operator) -> Parsed<Typed> {
        let first = self.sum_of_terms()?;
        if !self.scanner.take(",") {
            return Err(
                "`min` and `max` take two values or more; to bound a whole list, write `a <= 100`".into()
            );
        }
        arithmetic(operator, first, self.series(&[(",", operator)], Self::sum_of_terms)?)
    }

    fn running_sum(&mut self) -> Parsed<Typed> {
        let start = *self.scanner;
        self.may_sum = false;
        let (term, kind) = self.nested(Self::disjunction)?;
        self.may_sum = true;
        let text = format!("sum({})", self.scanner.since(start));
        let after = (term.variables().into_iter().max())
            .filter(|&last| self.spec.variables[last].scope.starts_with(self.scope))
            .ok_or_else(|| format!("`{text}` has to name a variable of the block that it stands in"))?;
        self.check_in_scope(&term, &self.spec.variables[after].scope)?;
        self.spec.sums.push(Sum { term, after, scope: self.scope.to_vec(), text });
        Ok((
            Expression::Sum(self.spec.sums.len() - 1),
            if kind == Type::Boolean { Type::Integer } else { kind },
        ))
    }

    fn variable(&self, name: &str) -> Parsed<usize> {
        self.spec.find(name).ok_or_else(|| format!("`{name}` is not declared before this point"))
    }

    fn nested(&mut self, part: impl FnOnce(&mut Self) -> Parsed<Typed>) -> Parsed<Typed> {
        if self.depth == MAX_NESTING {
            return Err(format!("an expression is nested past the limit of {MAX_NESTING} levels"));
        }
        self.depth += 1;
        let inner = part(self);
        self.depth -= 1;
        inner
    }
}

fn boolean((expression, kind): Typed) -> Parsed<Expression> {
    if kind == Type::Boolean { Ok(expression) } else { Err("expected a condition, such as `n <= 4`".into()) }
}

/// The common type of two operands.
fn common(left: Type, right: Type) -> Parsed<Type> {
    match (left.min(right), left.max(right)) {
        (_, Type::Boolean) => Err("a condition stands where a number should".into()),
        (Type::Quotient, Type::Real) => {
            Err("`/` rounds down, so it cannot be used with reals; write a decimal such as 0.5".into())
        }
        (_, wider) => Ok(wider),
    }
}

fn arithmetic(operator: Operator, left: Typed, right: Typed) -> Parsed<Typed> {
    let kind = common(left.1, right.1)?;
    if kind == Type::Real && matches!(operator, Operator::Divide | Operator::Remainder | Operator::Power) {
        return Err("`/`, `%` and `^` take integers; write a decimal such as 0.5 or 1e-6".into());
    }
    let is_constant = left.0.constant().and(right.0.constant()).is_some();
    let result = operator.of(left.0, right.0);
    if is_constant && result.constant().is_none() {
        return Err(match operator {
            Operator::Power => "a power is too large, or negative; for 10^-6 write 1e-6".into(),
            _ => "a divisor has to be positive".into(),
        });
    }
    Ok((result, if operator == Operator::Divide { Type::Quotient } else { kind }))
}
