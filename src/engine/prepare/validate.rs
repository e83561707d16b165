//! Holds inputs to a problem's validators. Those that pass are cached as valid.

use std::collections::{BTreeSet, HashMap};

use super::{Reuse, ValidatorSandboxes, Validators};
use crate::base::key::{self, Key};
use crate::base::units::show_count;
use crate::engine::{Judge, JudgeError, Spool};
use crate::model::{Case, CaseSettings, Problem};

/// Why an input is invalid, or `None` if it is valid.
pub type Rejection = Result<Option<String>, JudgeError>;

impl Judge {
    /// One result for each case. Cases with the same input and arguments are validated once.
    pub fn validate(&self, validators: &Validators, cases: &[&Case]) -> Result<Vec<Rejection>, JudgeError> {
        if validators.names().next().is_none() {
            return Ok(vec![Ok(None); cases.len()]);
        }
        let key_of = |case: &Case| Some(with_arguments(self.memo.input_key(case).ok()?, &case.settings));
        let keys = self.each("hashing", cases, |(), case| {
            // An input that cannot be read is keyed by its path, and gets its error when it is validated.
            key_of(case).unwrap_or_else(|| key::of("unreadable", &case.input)).to_string()
        })?;
        let validators_key = validators.key();
        let entry = self.cache_entry(key::of("valid inputs", validators_key))?;
        let mut valid: BTreeSet<String> =
            entry.record().filter(|_| self.may_reuse(Reuse::Allowed)).unwrap_or_default();
        let mut seen = BTreeSet::new();
        let unknown = Vec::from_iter(
            keys.iter().zip(cases).filter(|(key, _)| !valid.contains(*key) && seen.insert(*key)),
        );
        tracing::debug!(
            "validating {} of {}; the rest are repeats, or passed before",
            unknown.len(),
            show_count(cases.len(), "input")
        );

        let found = self.each("validating", &unknown, |sandboxes, (_, case)| {
            let key = || Some(key::of("rejection", (validators_key, key_of(case)?)));
            self.memo.get_or_try(key, || {
                validators.rejection(
                    sandboxes,
                    &case.settings,
                    &Spool::of_case_file(&case.input, validators.cleaning)?,
                )
            })
        })?;
        let found: HashMap<_, _> = unknown.iter().map(|(key, _)| *key).zip(found).collect();
        if !found.is_empty() {
            valid.extend(
                found.iter().filter(|(_, found)| matches!(found, Ok(None))).map(|(key, _)| (*key).clone()),
            );
            // Without the record the next run is slower, and nothing worse.
            _ = entry.finish(&valid);
        }
        Ok(keys.iter().map(|key| found.get(key).cloned().unwrap_or(Ok(None))).collect())
    }

    /// Validates a text that is in no file, as the input of a case with these settings.
    pub fn validate_text(
        &self,
        validators: &Validators,
        sandboxes: &mut ValidatorSandboxes,
        settings: &CaseSettings,
        text: Vec<u8>,
    ) -> Rejection {
        let content = key::of("text", &text);
        let key = || {
            let input = key::of("input", (content, self.memo.files_key(settings).ok()?));
            Some(key::of("rejection", (validators.key(), with_arguments(input, settings))))
        };
        self.memo.get_or_try(key, || validators.rejection(sandboxes, settings, &Spool::Memory(text)))
    }

    /// Validates the cases that have no fault yet, and gives the index and result of each.
    ///
    /// An invalid one gets a fault, unless the problem trusts its inputs: a submission would misread it and be blamed.
    pub fn validate_cases(
        &self,
        validators: &Validators,
        problem: &mut Problem,
    ) -> Result<Vec<(usize, Rejection)>, JudgeError> {
        // A case still has its recipe if a generator could not be built.
        let has_input = |case: &Case| case.fault.is_none() && case.recipe.is_none();
        let indices =
            Vec::from_iter((0..problem.cases.len()).filter(|&index| has_input(&problem.cases[index])));
        let found =
            self.validate(validators, &Vec::from_iter(indices.iter().map(|&index| &problem.cases[index])))?;
        for (&index, found) in indices.iter().zip(&found).filter(|_| !problem.policy.trusts_inputs) {
            let case = &mut problem.cases[index];
            case.fault = match found {
                Ok(rejection) => {
                    rejection.as_ref().map(|why| format!("{} is invalid: {why}", case.input.display()))
                }
                Err(error) => Some(error.message.clone()),
            };
        }
        Ok(indices.into_iter().zip(found).collect())
    }

    pub(super) fn reject_invalid_inputs(&self, problem: &mut Problem) -> Result<(), JudgeError> {
        if problem.policy.trusts_inputs || problem.authoring.validators.is_empty() {
            return Ok(());
        }
        let validators = self.validators(problem)?;
        problem
            .notices
            .extend(validators.not_run.iter().map(|(name, why)| format!("{name} was not run: {why}")));
        self.validate_cases(&validators, problem).map(drop)
    }
}

/// Adds to an input's key which validators check it, and how they are called.
fn with_arguments(input: Key, settings: &CaseSettings) -> Key {
    let input = (input, &settings.skipped_validators, &settings.subtasks);
    key::of(
        "input",
        (input, &settings.validator_args, &settings.named_validator_args, &settings.validator_calls),
    )
}
