//! The shape of problem.toml, version 1. Users keep these files: add keys, but never change one.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use toml::Spanned;
use toml::de::DeTable;

use super::fault::{Fault, misplaced};
use crate::declaration::Plan;
use crate::model::{AnswerSource, Channel, Convention, SubtaskScoring};

const VERSION: &str = "1";
/// The keys that people add at the end of the file, where TOML takes them for part of the last table.
const TOP_KEYS: [&str; 25] = [
    "version",
    "title",
    "source",
    "license",
    "time_limit",
    "memory_limit",
    "output_limit",
    "time_factor",
    "checker",
    "interactor",
    "abs_tol",
    "rel_tol",
    "reference",
    "answers",
    "validator",
    "generator",
    "input",
    "grader",
    "submission_name",
    "input_file",
    "output_file",
    "output_only",
    "manager",
    "two_step",
    "scoring",
];

/// A number or a string. It is read from the file's text, so that `1e-6` never becomes a double.
pub type Quantity = Spanned<toml::Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(rename = "version")]
    _version: Option<de::IgnoredAny>,
    pub title: Option<String>,
    pub source: Option<String>,
    pub license: Option<String>,
    pub time_limit: Option<Quantity>,
    pub memory_limit: Option<Quantity>,
    pub output_limit: Option<Quantity>,
    #[serde(default)]
    pub time_factor: BTreeMap<String, Quantity>,
    pub checker: Option<Spanned<Program>>,
    pub interactor: Option<Spanned<Program>>,
    pub manager: Option<Spanned<Program>>,
    pub grader: Option<Spanned<String>>,
    pub submission_name: Option<Spanned<String>>,
    pub input_file: Option<Spanned<String>>,
    pub output_file: Option<Spanned<String>>,
    pub output_only: Option<Spanned<bool>>,
    pub two_step: Option<Spanned<bool>>,
    pub scoring: Option<SubtaskScoring>,
    pub abs_tol: Option<Quantity>,
    pub rel_tol: Option<Quantity>,
    pub reference: Option<Spanned<Program>>,
    pub answers: Option<Spanned<AnswerSource>>,
    pub validator: Option<Spanned<Program>>,
    pub generator: Option<Spanned<Program>>,
    pub input: Option<Spanned<String>>,
    pub generate: Option<Spanned<Plan>>,
    #[serde(default)]
    pub subtasks: Vec<Subtask>,
    /// By the jury submission's name.
    #[serde(default)]
    pub expect: BTreeMap<String, Expect>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as [expect.\"accepted/a.cpp\"], with the name in quotes"
)]
pub struct Expect {
    /// A number, or a list of the least and the most.
    pub score: Option<Spanned<toml::Value>>,
    /// A verdict, or a list of them, for a subtask's name.
    #[serde(default)]
    pub subtasks: BTreeMap<String, Spanned<toml::Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[subtasks]] table")]
pub struct Subtask {
    pub name: Spanned<String>,
    pub points: Spanned<f64>,
    #[serde(rename = "where")]
    pub condition: Option<Spanned<String>>,
    pub cases: Option<Spanned<Vec<String>>>,
    pub include: Option<Spanned<Vec<String>>>,
    pub scoring: Option<SubtaskScoring>,
    pub validator: Option<Spanned<Program>>,
    pub script: Option<Spanned<String>>,
}

/// A table, or a string that is short for `{ path = "…" }`.
#[derive(Default, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct Program {
    pub path: Option<String>,
    /// The problem's name in the `solver` that is installed beside `judge`.
    pub solver: Option<String>,
    #[serde(default)]
    pub args: Vec<String>,
    pub language: Option<String>,
    pub convention: Option<Convention>,
    pub scores: Option<bool>,
    pub processes: Option<usize>,
    pub io: Option<Channel>,
}

// Written by hand, since an untagged enum's error would not name a mistyped key.
impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct StringOrTable;

        impl<'de> Visitor<'de> for StringOrTable {
            type Value = Program;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(r#"a path in quotes, or a table like { path = "check.cpp" }"#)
            }

            fn visit_str<E: de::Error>(self, path: &str) -> Result<Program, E> {
                Ok(Program { path: Some(path.to_owned()), ..Program::default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Program, A::Error> {
                Program::deserialize(de::value::MapAccessDeserializer::new(table))
            }
        }

        deserializer.deserialize_any(StringOrTable)
    }
}

pub fn parse(text: &str) -> Result<File, Fault> {
    let explain = |error| Fault::from_toml(text, &error, &TOP_KEYS);
    let table = DeTable::parse(text).map_err(explain)?;
    // Checks the version first, so that a newer format's keys are not reported as typos.
    if let Some(version) = table.get_ref().get("version") {
        let written = text[version.span()].trim_matches(['"', '\'']);
        if written != VERSION {
            let message = format!(
                "this is version {written} of the format, and this judge reads version {VERSION}; \
                 upgrade domare, or write `version = {VERSION}`"
            );
            return Err(Fault::at(text, version.span(), message));
        }
    }
    let file = File::deserialize(toml::de::Deserializer::from(table)).map_err(explain)?;
    match file.time_factor.iter().find(|(key, _)| TOP_KEYS.contains(&key.as_str())) {
        Some((key, value)) => Err(Fault::at(text, value.span(), misplaced(key))),
        None => Ok(file),
    }
}
