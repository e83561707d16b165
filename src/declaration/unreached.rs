//! Finds the declared bounds that no input reaches.

use super::expression::{Expression, Operator};
use super::number::Number;
use super::read::{self, Event};
use super::spec::{Kind, Rule, Spec, Value};

/// A sentence for each. Invalid inputs are skipped.
pub fn bounds(spec: &Spec, inputs: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut reached = Reached::nothing(spec);
    for input in inputs {
        let mut here = Reached::nothing(spec);
        if let Ok(subtasks) = read::read(spec, input.as_ref(), &mut |event| here.on_event(spec, event)) {
            reached.add(spec, &here, &subtasks);
        }
    }
    let mut sentences = Vec::new();
    for (variable, ends) in spec.variables.iter().zip(reached.ends) {
        for (is_reached, side, bound) in
            [(ends[0], "lower", &variable.low), (ends[1], "upper", &variable.high)]
        {
            if !is_reached && !matches!(variable.kind, Kind::Index) {
                let name = variable.spelling();
                sentences.push(format!("no case has {name} at its {side} bound {}", bound.text));
            }
        }
    }
    // The words that decide a row's form.
    for (at, variable) in spec.variables.iter().enumerate() {
        if spec.repeats.iter().any(|repeat| repeat.count.expression.compares_word(at)) {
            let unseen = variable.words().iter().zip(&reached.words[at]).filter(|(_, is_seen)| !**is_seen);
            sentences.extend(unseen.map(|(word, _)| format!("no case has `{} == {word}`", variable.name)));
        }
    }
    for (rule, _) in
        spec.rules.iter().zip(reached.rules).filter(|(rule, tight)| !tight && sides(rule).is_some())
    {
        let sentence = match rule.subtask {
            Some(at) => {
                format!("no case of subtask {} reaches a bound in `{}`", spec.subtasks[at], rule.text)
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
    /// For each variable, its listed words.
    words: Vec<Vec<bool>>,
    rules: Vec<bool>,
}

impl Reached {
    fn nothing(spec: &Spec) -> Self {
        let words = spec.variables.iter().map(|variable| vec![false; variable.words().len()]).collect();
        Self { ends: vec![[false; 2]; spec.variables.len()], words, rules: vec![false; spec.rules.len()] }
    }

    fn on_event(&mut self, spec: &Spec, event: Event) {
        match event {
            Event::Value { variable, value, low, high, .. } | Event::Count { variable, value, low, high } => {
                if let (Kind::Word(pattern), Value::Word(word)) = (&spec.variables[variable].kind, value)
                    && let Some(choice) = pattern.choice(word)
                {
                    self.words[variable][choice] = true;
                }
                let number: Number = value.number();
                self.ends[variable][0] |= number == *low;
                self.ends[variable][1] |= number == *high;
            }
            Event::Held(rule, env) => {
                self.rules[rule] |=
                    sides(&spec.rules[rule]).is_some_and(|(l, r)| l.value(env) == r.value(env));
            }
            _ => {}
        }
    }

    fn add(&mut self, spec: &Spec, input: &Self, subtasks: &[bool]) {
        for (end, here) in self.ends.iter_mut().flatten().zip(input.ends.iter().flatten()) {
            *end |= here;
        }
        for (word, here) in self.words.iter_mut().flatten().zip(input.words.iter().flatten()) {
            *word |= here;
        }
        for (at, rule) in spec.rules.iter().enumerate() {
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
