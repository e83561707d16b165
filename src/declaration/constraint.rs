//! Everything that an input has to meet, as conditions for `lookahead`.
//!
//! Those are the rules that the setter wrote, and what the spec implies: that n distinct values fit
//! their range, say. Validation does not use them.

use super::expression::Expression;
use super::expression::Operator::{AtMost, Divide, Equal, Min, Minus, Plus, Power, Times};
use super::pattern::{Shape, by_position};
use super::spec::{CheckAt, Group, Kind, Repeat, Scope, Spec, Variable};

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
    for rule in spec.rules.iter().filter(|rule| rule.subtask.is_none() || rule.subtask == subtask) {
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
        return vec![(
            Equal.of(count, in_tree()),
            format!("make a tree on {range} of `{}` edges", count.text),
        )];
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

/// How many values a variable can take, where that is simple to say.
fn choices(variable: &Variable) -> Option<Expression> {
    let width = Minus.of(&variable.high, &variable.low);
    match &variable.kind {
        Kind::Integer | Kind::Index => Some(Plus.of(width, 1)),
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
