//! The arguments that a group or a case gives to validators and submissions.

use std::collections::BTreeMap;
use std::path::Path;

use super::metadata::{Package, Version};
use super::yaml::Value;
use crate::compare::Comparison;
use crate::formats::Error;
use crate::model::{CaseSettings, Problem};

/// Each key comes whole from the closest file that sets it.
#[derive(Clone, Default)]
pub struct Arguments {
    output_validator: Vec<String>,
    input_validators: Vec<String>,
    by_input_validator: BTreeMap<String, Vec<String>>,
    submission: Vec<String>,
}

impl Arguments {
    /// These arguments overridden by the keys of a settings file.
    pub fn overridden_by(&self, file: Value, problem: &Problem) -> Result<Self, Error> {
        let mut arguments = self.clone();
        if let Some(value) = file.get("output_validator_args").or(file.get("output_validator_flags")) {
            if value.is_map() && problem.task.checkers().len() > 1 {
                let what = "giving flags to one output validator of several";
                return Err(Error::unsupported(value.path, what, "write the flags as one string"));
            }
            arguments.output_validator = if value.is_map() { flags_of(value)? } else { value.words()? };
        }
        if let Some(value) = file.get("input_validator_args").or(file.get("input_validator_flags")) {
            (arguments.input_validators, arguments.by_input_validator) = match value.get("name") {
                _ if !value.is_map() => (value.words()?, BTreeMap::new()),
                Some(name) if value.key.ends_with("flags") => {
                    (Vec::new(), by_validator([(name.text()?, flags_of(value)?)], problem))
                }
                _ => {
                    let entries = value.entries()?.into_iter().map(|entry| Ok((entry.key, entry.words()?)));
                    (Vec::new(), by_validator(entries.collect::<Result<Vec<_>, Error>>()?, problem))
                }
            };
        }
        if let Some(value) = file.get("args") {
            arguments.submission = value.words()?;
        }
        Ok(arguments)
    }

    /// `origin` is the file to blame for flags that the default validator does not know.
    pub fn settings(
        &self,
        package: &Package,
        problem: &Problem,
        origin: &Path,
    ) -> Result<CaseSettings, Error> {
        let mut settings = CaseSettings {
            validator_args: [&self.input_validators[..], &self.submission].concat(),
            named_validator_args: self.by_input_validator.clone(),
            args: self.submission.clone(),
            limits_stderr: package.version == Version::New,
            ..CaseSettings::default()
        };
        let flags = [&package.validator_flags[..], &self.output_validator].concat();
        if problem.task.programs().next().is_none() {
            if package.version == Version::New && repeats_a_tolerance(&self.output_validator) {
                let fault = "a tolerance is set twice; give `float_tolerance`, or each of the other two once";
                return Err(Error::invalid(origin, fault));
            }
            settings.comparison =
                Comparison::from_kattis_flags(&flags).map_err(|fault| Error::invalid(origin, fault))?;
        }
        settings.checker_args = flags;
        Ok(settings)
    }
}

fn repeats_a_tolerance(flags: &[String]) -> bool {
    let count = |name| flags.iter().filter(|flag| *flag == name || *flag == "float_tolerance").count();
    count("float_absolute_tolerance").max(count("float_relative_tolerance")) > 1
}

/// Reads the legacy form `{name, flags}`.
fn flags_of(map: Value) -> Result<Vec<String>, Error> {
    map.refuse_unknown_keys(&["name", "flags"])?;
    Ok(map.read("flags", Value::words)?.unwrap_or_default())
}

/// A validator may be named with its extension or without.
fn by_validator<'a>(
    named: impl IntoIterator<Item = (&'a str, Vec<String>)>,
    problem: &Problem,
) -> BTreeMap<String, Vec<String>> {
    let mut arguments = BTreeMap::new();
    for (name, words) in named {
        for validator in &problem.authoring.validators {
            if validator.name == name || Path::new(&validator.name).file_stem() == Some(name.as_ref()) {
                arguments.insert(validator.name.clone(), words.clone());
            }
        }
    }
    arguments
}
