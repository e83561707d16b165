//! Keeps submissions from the inputs that a problem's validator rejects: a program would misread one
//! and take the blame.

use std::path::PathBuf;

use super::{Judge, Validators};
use crate::base::{folders, key};
use crate::engine::{JudgeError, Spool};
use crate::model::{Case, Problem};

impl Judge {
    /// Gives each invalid case a fault. A package is left alone, since its contest judged it as it is.
    pub(super) fn screen_inputs(&self, problem: &mut Problem) -> Result<(), JudgeError> {
        if problem.is_package || problem.validators.is_empty() {
            return Ok(());
        }
        let validators = self.validators(problem)?;
        let not_run = validators.not_run.iter().map(|(name, why)| format!("{name} was not run: {why}"));
        problem.notices.extend(not_run);
        let record = record_path(&validators, &problem.cases);
        if record.as_ref().is_some_and(|record| record.exists()) {
            return Ok(());
        }

        let objections = self.each(&problem.cases, |validating, case| {
            // An input that cannot be read is reported when it is judged.
            let (None, Ok(input)) = (&case.fault, Spool::of_case_file(&case.input, false)) else {
                return Ok(None);
            };
            validators.objection(validating, &case.settings, &input)
        });
        let objections = objections.map_err(|error| JudgeError::new(error.to_string()))?;
        for (case, objection) in problem.cases.iter_mut().zip(objections) {
            if let Some(objection) = objection? {
                case.fault = Some(format!("{} is invalid: {objection}", case.input.display()));
            }
        }
        if let Some(record) = record.filter(|_| problem.cases.iter().all(|case| case.fault.is_none())) {
            _ = folders::write_first(&record, b"");
        }
        Ok(())
    }
}

/// The file that, by being there, says that these validators have passed all these inputs.
fn record_path(validators: &Validators, cases: &[Case]) -> Option<PathBuf> {
    let inputs: Option<Vec<_>> = cases.iter().map(|case| key::of_file(&case.input).ok()).collect();
    let key = key::of("valid inputs", (validators.identity(), inputs?));
    Some(folders::cache().ok()?.join("valid-inputs").join(&key.to_hex()[..32]))
}
