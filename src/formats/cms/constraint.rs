//! A `: CONSTRAINT` of `gen/cases.gen`: a chain of comparisons, such as `1 <= $N <= 500`, on a generator's arguments.

use std::cmp::Ordering::{self, Equal, Greater, Less};

/// The longer signs come first.
const SIGNS: [(&str, &[Ordering]); 5] =
    [("<=", &[Less, Equal]), (">=", &[Greater, Equal]), ("<", &[Less]), (">", &[Greater]), ("=", &[Equal])];

pub struct Constraint {
    pub text: String,
    /// Each is a whole number, or `$` and a parameter's name.
    operands: Vec<String>,
    /// What is allowed between each operand and the next.
    relations: Vec<&'static [Ordering]>,
}

impl Constraint {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut operands, mut relations, mut rest) = (Vec::new(), Vec::new(), text);
        loop {
            let (operand, after) = rest.split_at(rest.find(['<', '>', '=']).unwrap_or(rest.len()));
            operands.push(operand.trim().to_owned());
            let Some((sign, relation)) = SIGNS.iter().find(|(sign, _)| after.starts_with(sign)) else {
                break;
            };
            relations.push(*relation);
            rest = &after[sign.len()..];
        }
        let is_sound = |operand: &String| operand.starts_with('$') || operand.parse::<i64>().is_ok();
        if relations.is_empty() || !operands.iter().all(is_sound) {
            return Err(format!("`{text}` is not a constraint; write it like `1 <= $N <= 500`"));
        }
        Ok(Self { text: text.to_owned(), operands, relations })
    }

    /// As in task-maker, the chain ends at a parameter that is missing or is not a whole number.
    pub fn is_broken_by(&self, parameters: &[String], args: &[String]) -> bool {
        let value = |operand: &String| match operand.strip_prefix('$') {
            Some(name) => {
                parameters.iter().zip(args).find(|(known, _)| *known == name)?.1.parse::<i64>().ok()
            }
            None => operand.parse().ok(),
        };
        let values = Vec::from_iter(self.operands.iter().map_while(value));
        values
            .windows(2)
            .zip(&self.relations)
            .any(|(pair, allowed)| !allowed.contains(&pair[0].cmp(&pair[1])))
    }
}
