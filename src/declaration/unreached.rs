//! Finds the declared bounds that no input reaches.

use super::expression::{Expression, Operator};
use super::form::{Form, Kind, Rule};
use super::number::Number;
use super::read::{self, Event};

/// A sentence for each. Invalid inputs are passed over.
pub fn bounds(form: &Form, inputs: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut reached = Reached::nothing(form);
    for input in inputs {
        let mut here = Reached::nothing(form);
        if let Ok(subtasks) = read::read(form, input.as_ref(), &mut |event| here.hear(form, event)) {
            reached.add(form, &here, &subtasks);
        }
    }
    let mut sentences = Vec::new();
    for (variable, ends) in form.variables.iter().zip(reached.ends) {
        for (is_reached, side, bound) in
            [(ends[0], "lower", &variable.low), (ends[1], "upper", &variable.high)]
        {
            if !is_reached && !matches!(variable.kind, Kind::Index) {
                sentences.push(format!(
                    "no case has {} at its {side} bound {}",
                    variable.spelling(),
                    bound.text
                ));
            }
        }
    }
    for (rule, _) in
        form.rules.iter().zip(reached.rules).filter(|(rule, tight)| !tight && sides(rule).is_some())
    {
        let sentence = match rule.subtask {
            Some(at) => {
                format!("no case of subtask {} reaches a bound in `{}`", form.subtasks[at], rule.text)
            }
            None => format!("no case reaches a bound in `{}`", rule.text),
        };
        if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    sentences
}

struct Reached {
    /// For each variable, its lower and its upper bound.
    ends: Vec<[bool; 2]>,
    rules: Vec<bool>,
}

impl Reached {
    fn nothing(form: &Form) -> Self {
        Self { ends: vec![[false; 2]; form.variables.len()], rules: vec![false; form.rules.len()] }
    }

    fn hear(&mut self, form: &Form, event: Event) {
        match event {
            Event::Value { variable, value, low, high, .. } => {
                let number: Number = value.number();
                self.ends[variable][0] |= number == *low;
                self.ends[variable][1] |= number == *high;
            }
            Event::Held(rule, known) => {
                self.rules[rule] |=
                    sides(&form.rules[rule]).is_some_and(|(l, r)| l.value(known) == r.value(known));
            }
            _ => {}
        }
    }

    fn add(&mut self, form: &Form, input: &Self, subtasks: &[bool]) {
        for (end, here) in self.ends.iter_mut().flatten().zip(input.ends.iter().flatten()) {
            *end |= here;
        }
        for (at, rule) in form.rules.iter().enumerate() {
            self.rules[at] |= input.rules[at] && rule.subtask.is_none_or(|subtask| subtasks[subtask]);
        }
    }
}

/// The two sides of a rule that is a bound.
fn sides(rule: &Rule) -> Option<(&Expression, &Expression)> {
    match &rule.test {
        Expression::Binary(Operator::AtMost, left, right) => Some((left, right)),
        _ => None,
    }
}
