//! The `[generate]` table of `problem.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::expression::Expression;
use super::spec::{Kind, Spec};
use super::{Declaration, Error, parse};

/// The most cases that one table may cross, and the most random ones.
const MAX_CASES: usize = 1000;
const MAX_CROSSED_IN_ALL: usize = 20_000;
pub const MAX_NAME_BYTES: usize = 100;

/// Which cases to generate.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    pub seed: u64,
    /// Whether to draw the edge cases.
    pub(super) edges: bool,
    /// How many random cases, and as many again inside each subtask.
    pub(super) random: usize,
    /// For each table, the values to try for some of the variables.
    cross: Vec<BTreeMap<String, toml::Value>>,
    /// Inputs written out in full, by name.
    pub(super) inputs: BTreeMap<String, String>,
    /// Generator commands, one on each line.
    pub script: Option<toml::Spanned<String>>,
}

/// The value that a case gives a variable, in every round.
#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Min,
    Max,
    Number(Expression),
    Word(String),
}

/// The values to try for one variable, each with its text.
pub struct Axis {
    pub variable: usize,
    pub targets: Vec<(String, Target)>,
}

impl Default for Plan {
    fn default() -> Self {
        Self { seed: 1, edges: true, random: 10, cross: Vec::new(), inputs: BTreeMap::new(), script: None }
    }
}

impl Plan {
    pub fn has_literal_inputs(&self) -> bool {
        !self.inputs.is_empty()
    }

    /// The seeds for a generator program, one for each of its cases.
    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        (0..self.random as u64).map(|step| self.seed.wrapping_add(step))
    }

    /// Checks the table for the errors that show without drawing anything.
    pub fn check(&self, declaration: Option<&Declaration>) -> Result<(), Error> {
        match declaration {
            Some(declaration) => drop(self.crosses(&declaration.spec)?),
            None if self.cross.is_empty() => {}
            None => return Err(Error::Plan("`cross` needs variables; declare them in `input`".into())),
        }
        if self.random > MAX_CASES {
            return Err(Error::Plan(format!("`random` is past the limit of {MAX_CASES} cases")));
        }
        let is_allowed = |name: &&String| {
            name.len() <= MAX_NAME_BYTES
                && name.starts_with(|c: char| c.is_ascii_alphanumeric())
                && name.chars().all(is_portable)
        };
        self.inputs.keys().find(|name| !is_allowed(name)).map_or(Ok(()), |name| {
            Err(Error::Plan(format!(
                "`{name}` cannot name an input; use up to {MAX_NAME_BYTES} of a-z, A-Z, 0-9, and after the first also `-`, `_` and `.`"
            )))
        })
    }

    /// For each `cross` table, its variables in the order of the input.
    pub(super) fn crosses(&self, spec: &Spec) -> Result<Vec<Vec<Axis>>, Error> {
        let mut in_all = 0_usize;
        let table = |table: &BTreeMap<String, toml::Value>| {
            let mut axes: Vec<Axis> =
                table.iter().map(|(name, values)| axis(spec, name, values)).collect::<Result<_, _>>()?;
            axes.sort_by_key(|axis| axis.variable);
            let cases = axes.iter().fold(1, |cases, axis| axis.targets.len().saturating_mul(cases));
            in_all = in_all.saturating_add(cases);
            match cases {
                1..=MAX_CASES if in_all > MAX_CROSSED_IN_ALL => {
                    Err(format!("the `cross` tables are past the limit of {MAX_CROSSED_IN_ALL} cases in all"))
                }
                0 => Err("a list in `cross` is empty".to_owned()),
                1..=MAX_CASES => Ok(axes),
                _ => Err(format!("a `cross` table is past the limit of {MAX_CASES} cases")),
            }
        };
        self.cross.iter().map(table).collect::<Result<_, _>>().map_err(Error::Plan)
    }
}

/// Whether a Kattis package allows it in the name of a case.
pub fn is_portable(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_.".contains(letter)
}

fn axis(spec: &Spec, name: &str, values: &toml::Value) -> Result<Axis, String> {
    let variable = (spec.find(name).filter(|&at| !matches!(spec.variables[at].kind, Kind::Index)))
        .ok_or_else(|| format!("`cross` names `{name}`, which `input` does not declare"))?;
    let target = |value: &toml::Value| {
        let text = match value {
            toml::Value::String(text) => text.clone(),
            toml::Value::Integer(integer) => integer.to_string(),
            toml::Value::Float(real) => real.to_string(),
            other => {
                return Err(format!(
                    "a value of `{name}` is a TOML {}; write a number or a string",
                    other.type_str()
                ));
            }
        };
        let target = match (text.as_str(), &spec.variables[variable].kind) {
            (word, Kind::Word(pattern)) if value.is_str() && !["min", "max"].contains(&word) => {
                if pattern.mismatch(word).is_some() {
                    return Err(format!("the value `{word}` of `{name}` does not fit {}", pattern.text));
                }
                Target::Word(text.clone())
            }
            ("min", _) => Target::Min,
            ("max", _) => Target::Max,
            _ => parse::value_of(spec, variable, &text)
                .map(Target::Number)
                .map_err(|cause| format!("the value `{text}` of `{name}`: {cause}"))?,
        };
        Ok((text, target))
    };
    let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
    Ok(Axis { variable, targets: values.iter().map(target).collect::<Result<_, _>>()? })
}
