//! Checks that every input is valid, and that the inputs meant to be invalid are not.
//!
//! The loader has checked the cases against the declaration, so only validator programs are left to run.

use std::collections::HashSet;

use super::{Check, Severity, Verifier};
use crate::base::units::show_count;
use crate::engine::{JudgeError, Rejection, Spool};
use crate::model::ValidatorTestKind;

/// No problem's input looks like this.
const GARBAGE: &[u8] = b"\x01\x02 }{ -- \x7f\n\n\t@@ 1e+ \x1f\n";

impl Verifier<'_> {
    pub(super) fn check_inputs(&mut self) -> Result<(), JudgeError> {
        let (judge, problem, findings) = (self.judge, &mut self.prepared.problem, &mut self.found.findings);
        findings.extend(problem.cases.iter().filter(|case| !self.unmade.contains(&case.name)).filter_map(
            |case| {
                Some(Check::Inputs.found_in(
                    Severity::Error,
                    &case.name,
                    format!("is invalid: {}", case.fault.as_ref()?),
                ))
            },
        ));
        let validators = judge.validators(problem)?;
        for (name, reason) in &validators.not_run {
            findings.push(Check::Inputs.found_in(Severity::Warning, name, format!("was not run: {reason}")));
        }
        let declaration = problem.authoring.declaration.iter().map(|_| "the declaration");
        let means = Vec::from_iter(declaration.chain(validators.names())).join(", ");
        if means.is_empty() {
            findings.push(
                Check::Inputs.found(Severity::Note, "no declaration or validator checked the inputs".into()),
            );
            return Ok(());
        }
        self.found
            .covered
            .push((Check::Inputs, format!("{}, by {means}", show_count(problem.cases.len(), "input"))));

        let of_cases = judge.validate_cases(&validators, problem)?;
        let tests = &problem.authoring.validator_tests;
        let of_tests = judge.validate(&validators, &Vec::from_iter(tests.iter().map(|test| &test.case)))?;
        let of_cases = of_cases.into_iter().map(|(index, found)| (&problem.cases[index], true, found));
        let of_tests = tests
            .iter()
            .zip(of_tests)
            .map(|(test, found)| (&test.case, test.kind != ValidatorTestKind::InvalidInput, found));
        let results = Vec::from_iter(of_cases.chain(of_tests));

        // Groups link to each other's inputs, and a broken validator fails alike on all, so each is said once.
        let (all_ran, mut said) = (validators.not_run.is_empty(), HashSet::new());
        for (case, should_pass, found) in &results {
            if let Some((severity, predicate)) = mismatch(found, *should_pass, all_ran)
                && said.insert((found.is_ok().then_some(&case.input), predicate.clone()))
            {
                findings.push(Check::Inputs.found_in(severity, &case.name, predicate));
            }
        }
        let has_rejected = results.iter().any(|(.., found)| matches!(found, Ok(Some(_))));
        if let Some((case, ..)) = results.first().filter(|_| all_ran && !has_rejected)
            && problem.authoring.declaration.is_none()
            && let Ok(None) =
                validators.rejection(&mut Default::default(), &case.settings, &Spool::Memory(GARBAGE.into()))
        {
            let message = "the validators pass even random bytes, so they may check nothing";
            findings.push(Check::Inputs.found(Severity::Note, message.to_owned()));
        }
        Ok(())
    }
}

fn mismatch(found: &Rejection, should_pass: bool, all_ran: bool) -> Option<(Severity, String)> {
    Some(match (found, should_pass) {
        (Ok(None), true) | (Ok(Some(_)), false) => return None,
        (Ok(Some(rejection)), true) => (Severity::Error, format!("is invalid: {rejection}")),
        (Ok(None), false) if all_ran => (Severity::Error, "should be invalid, but passes".to_owned()),
        (Ok(None), false) => {
            (Severity::Warning, "should be invalid, but passes the validators that ran".to_owned())
        }
        (Err(error), _) => (Severity::JudgeError, format!("could not be validated: {error}")),
    })
}
