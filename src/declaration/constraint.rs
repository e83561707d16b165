//! Everything that an input has to meet, as conditions for `lookahead`.
//!
//! Those are the rules that the setter wrote, and what the spec implies: that n distinct values fit
//! their range, say. Validation does not use them.

use super::expression::Expression;
use super::expression::Operator::{AtMost, Divide, Equal, Less, Max, Min, Minus, Plus, Power, Times};
use super::interval::Interval;
use super::number::Number;
use super::pattern::{Shape, by_position};
use super::spec::{CheckAt, Form, Group, Kind, Repeat, Scope, Spec, Variable};

#[derive(Debug, Clone)]
pub struct Constraint {
    pub test: Expression,
    /// It applies only if each of these repeats has a round.
    pub scope: Scope,
    /// Completes "no input can …".
    pub text: String,
}

/// The constraints of any input, or of one in a subtask.
pub fn all(spec: &Spec, subtask: Option<usize>) -> Vec<Constraint> {
    let mut constraints = Vec::new();
    for rule in spec.rules_in(subtask) {
        let scope = match rule.check_at {
            CheckAt::After(variable) => spec.variables[variable].scope.clone(),
            CheckAt::EndOfRound(repeat) => [&spec.repeats[repeat].scope[..], &[repeat]].concat(),
            CheckAt::EndOfInput => Scope::new(),
        };
        constraints.push(Constraint {
            test: rule.test.clone(),
            scope,
            text: format!("meet `{}`", rule.text),
        });
    }
    for repeat in &spec.repeats {
        let mut add = |test, text| constraints.push(Constraint { test, scope: repeat.scope.clone(), text });
        add(AtMost.of(0, &repeat.count), format!("have `{}` rounds", repeat.count.text));
        for group in repeat.columns() {
            of_column(spec, repeat, group).into_iter().for_each(|(test, text)| add(test, text));
        }
    }
    constraints
}

/// That distinct rows have to fit the range that the rules leave them, as `a <= 100` leaves 100 values.
pub fn of_narrowed_columns(spec: &Spec, subtask: Option<usize>) -> Vec<Constraint> {
    let mut constraints = Vec::new();
    for repeat in &spec.repeats {
        for group in repeat.columns().filter(|group| group.distinct) {
            let mut each = group.variables.iter().map(|&at| choices(&narrowed(spec, subtask, at)));
            let rows =
                each.try_fold(Expression::from(1), |rows, choices| Some(Times.of(rows, Max.of(choices?, 0))));
            constraints.extend(rows.map(|rows| Constraint {
                test: AtMost.of(&repeat.count, rows),
                scope: repeat.scope.clone(),
                text: format!("have `{}` distinct values of {}", repeat.count.text, spec.names(group)),
            }));
        }
    }
    constraints
}

/// A variable with its bounds moved in by the rules that compare it with constants, or with values from
/// outside its repeat.
fn narrowed(spec: &Spec, subtask: Option<usize>, at: usize) -> Variable {
    let mut variable = spec.variables[at].clone();
    let unknown = spec.empty_env().map(|_| Interval::WIDE);
    let is_outer = |other: &usize| spec.variables[*other].scope.len() < spec.variables[at].scope.len();
    for rule in spec.rules_in(subtask).filter(|rule| rule.check_at == CheckAt::After(at)) {
        let Expression::Binary(operator @ (Less | AtMost | Equal), left, right) = &rule.test else {
            continue;
        };
        if let Some(Interval { low, high }) = Interval::solving(&rule.test, at, &unknown) {
            variable.low = Max.of(&variable.low, Expression::Constant(low)).into();
            variable.high = Min.of(&variable.high, Expression::Constant(high)).into();
        }
        let gap = i128::from(*operator == Less && !matches!(variable.kind, Kind::Real { .. }));
        for (own, bound, is_left) in [(left, right, true), (right, left, false)] {
            if **own != Expression::Variable(at) || !bound.variables().iter().all(is_outer) {
                continue;
            }
            if is_left || *operator == Equal {
                variable.high = Min.of(&variable.high, Minus.of((**bound).clone(), gap)).into();
            }
            if !is_left || *operator == Equal {
                variable.low = Max.of(&variable.low, Plus.of((**bound).clone(), gap)).into();
            }
        }
    }
    variable
}

/// That each of these repeats has a round, each time that it is reached.
pub fn of_entering(spec: &Spec, repeats: &[usize]) -> Vec<Constraint> {
    let of_repeat = |&at: &usize| {
        let Repeat { form, count, scope, .. } = &spec.repeats[at];
        let tests =
            if *form == Form::If { count.expression.clone().conjuncts() } else { vec![AtMost.of(1, count)] };
        let text = format!("have a round of `{}`", count.text);
        tests.into_iter().map(move |test| Constraint { test, scope: scope.clone(), text: text.clone() })
    };
    repeats.iter().flat_map(of_repeat).collect()
}

/// The constraints on a column's length: enough distinct values or edges must exist.
fn of_column(spec: &Spec, repeat: &Repeat, group: &Group) -> Vec<(Expression, String)> {
    let (count, first) = (&repeat.count, &spec.variables[group.variables[0]]);
    let Some(choices) = choices(first) else { return Vec::new() };
    let range = first.range();
    let Some(graph) = group.graph else {
        let rows =
            (1..group.variables.len()).fold(choices.clone(), |rows, _| Times.of(rows, choices.clone()));
        let text = format!("have `{}` distinct values of {}", count.text, first.name);
        return Vec::from_iter(group.distinct.then(|| (AtMost.of(count, rows), text)));
    };
    let vertices = || choices.clone();
    let in_tree = || Minus.of(vertices(), 1);
    if graph.tree {
        // Intervals do not show that `n-1` is never `n`.
        let is_off = constant_sum(spec, &Minus.of(count, in_tree())).is_some_and(|gap| gap != Number::ZERO);
        let test = if is_off { 0.into() } else { Equal.of(count, in_tree()) };
        return vec![(test, format!("make a tree on {range} of `{}` edges", count.text))];
    }
    let pairs =
        Divide.of(Times.of(vertices(), in_tree()), if graph.directed && !graph.acyclic { 1 } else { 2 });
    let places = if graph.loops { Plus.of(pairs, vertices()) } else { pairs };
    let fits = if graph.parallel { AtMost.of(Min.of(count, 1), places) } else { AtMost.of(count, places) };
    let mut constraints = vec![(fits, format!("fit `{}` edges on {range}", count.text))];
    if graph.connected {
        constraints
            .push((AtMost.of(in_tree(), count), format!("connect {range} with `{}` edges", count.text)));
    }
    constraints
}

/// The value of an expression of `+` and `-` alone, if all its variables cancel.
fn constant_sum(spec: &Spec, expression: &Expression) -> Option<Number> {
    let (mut pending, mut factors) = (vec![(expression, 1)], vec![0; spec.variables.len()]);
    while let Some((part, sign)) = pending.pop() {
        match part {
            Expression::Constant(_) => {}
            Expression::Variable(at) => factors[*at] += sign,
            Expression::Binary(Plus, left, right) => pending.extend([(&**left, sign), (&**right, sign)]),
            Expression::Binary(Minus, left, right) => pending.extend([(&**left, sign), (&**right, -sign)]),
            _ => return None,
        }
    }
    expression.value(&spec.empty_env()).filter(|_| factors.iter().all(|&factor| factor == 0))
}

/// How many values a variable can take, where that is simple to say.
fn choices(variable: &Variable) -> Option<Expression> {
    let width = Minus.of(&variable.high, &variable.low);
    match &variable.kind {
        Kind::Integer | Kind::Index | Kind::Count => Some(Plus.of(width, 1)),
        Kind::Real { decimals } => Some(Plus.of(Times.of(width, Power.of(10, i128::from((*decimals)?))), 1)),
        Kind::Word(pattern) => match &pattern.shape {
            Shape::OneOf(words) => Some((words.len() as i128).into()),
            Shape::Letters(alphabets) => {
                let length = |bound: &Expression| bound.constant()?.small().filter(|&length| length <= 64);
                let (low, high) = (length(&variable.low.expression)?, length(&variable.high.expression)?);
                let (mut of_length, mut all) = (1_i128, 0_i128);
                for (length, alphabet) in (1..=high).zip(by_position(alphabets)) {
                    of_length = of_length.checked_mul(alphabet.len() as i128)?;
                    all = all.checked_add(if length >= low { of_length } else { 0 })?;
                }
                Some(all.into())
            }
        },
    }
}
