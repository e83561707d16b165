//! Checks that every input is valid, and that the inputs meant to be invalid are not.

use std::collections::HashSet;
use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::validator::{Built, Unusable};
use super::{Check, Finding, Inspection, Severity, count, started};
use crate::judge::Error;
use crate::problem::{Case, ProbeKind};
use crate::run::{Fault, Spool, Tool};
use crate::text;

struct Input<'a> {
    case: &'a Case,
    should_pass: bool,
    is_probe: bool,
}

impl Inspection<'_> {
    pub(super) fn check_inputs(&mut self) -> Result<(), Error> {
        let problem = self.problem();
        let mut findings = Vec::new();
        for case in problem.cases.iter().filter(|case| !self.is_whole(case)) {
            if let Err(fault) = self.prepared.rules.files(case) {
                let check = if case.fault.is_some() { Check::Inputs } else { Check::Answers };
                findings.push(check.found_in(
                    Severity::Error,
                    &case.name,
                    format!("cannot be judged: {fault}"),
                ));
            }
        }

        let mut validators = Vec::new();
        for validator in &problem.validators {
            match Built::new(self.judge, problem, validator) {
                Ok(built) => validators.push(built),
                Err(Unusable::NotRun(reason)) => findings.push(Check::Inputs.found_in(
                    Severity::Warning,
                    &validator.name,
                    format!("was not run: {reason}"),
                )),
                Err(Unusable::Broken(fault)) => {
                    findings.push(Check::Inputs.found(Severity::JudgeError, fault.message))
                }
            }
        }
        let mut means: Vec<_> = problem.declaration.iter().map(|_| "the declaration").collect();
        means.extend(validators.iter().map(|validator| validator.name));
        let covered = if means.is_empty() {
            let message = "no declaration or validator checked the inputs".to_owned();
            findings.push(Check::Inputs.found(Severity::Note, message));
            None
        } else {
            findings.extend(self.validate(&validators)?);
            Some((Check::Inputs, format!("{}, by {}", count(problem.cases.len(), "input"), means.join(", "))))
        };
        self.found.covered.extend(covered);
        self.found.findings.extend(findings);
        Ok(())
    }

    fn validate(&self, validators: &[Built]) -> Result<Vec<Finding>, Error> {
        let problem = self.problem();
        let cases = problem.cases.iter().filter(|case| case.fault.is_none());
        let probes = problem.probes.iter().map(|probe| Input {
            case: &probe.case,
            should_pass: probe.kind != ProbeKind::InvalidInput,
            is_probe: true,
        });
        // Groups link to each other's inputs, and often validate them alike.
        let mut seen = HashSet::new();
        let inputs: Vec<_> =
            (cases.map(|case| Input { case, should_pass: true, is_probe: false }).chain(probes))
                .filter(|input| {
                    let arguments: Vec<_> =
                        validators.iter().map(|validator| validator.arguments(input.case)).collect();
                    seen.insert((&input.case.input, input.should_pass, arguments))
                })
                .collect();

        let has_failed = AtomicBool::new(false);
        let all_ran = validators.len() == problem.validators.len();
        let findings = self.each("validating", &inputs, |tools: &mut Vec<Option<Tool>>, input| {
            if has_failed.load(Relaxed) {
                return None;
            }
            tools.resize_with(validators.len(), || None);
            let (severity, predicate) = match (self.objection(input, validators, tools), input.should_pass) {
                (Ok(None), true) | (Ok(Some(_)), false) => return None,
                (Ok(Some(objection)), true) => (Severity::Error, format!("is invalid: {objection}")),
                (Ok(None), false) if all_ran => (Severity::Error, "should be invalid, but passes".to_owned()),
                (Ok(None), false) => {
                    (Severity::Warning, "should be invalid, but passes the validators that ran".to_owned())
                }
                (Err(fault), _) => {
                    // A validator that hangs would take its whole time limit on every input.
                    has_failed.fetch_or(fault.stalled, Relaxed);
                    (Severity::JudgeError, format!("could not be validated: {fault}"))
                }
            };
            Some(Check::Inputs.found_in(severity, &input.case.name, predicate))
        })?;
        Ok(findings.into_iter().flatten().collect())
    }

    fn objection(
        &self,
        input: &Input,
        validators: &[Built],
        tools: &mut [Option<Tool>],
    ) -> Result<Option<String>, Fault> {
        let problem = self.problem();
        // The loader has held the cases to the declaration.
        if let Some(declaration) = problem.declaration.as_ref().filter(|_| input.is_probe)
            && let Err(invalid) = declaration.validate(&self.text_of(input.case)?)
        {
            return Ok(Some(invalid.to_string()));
        }
        if validators.is_empty() {
            return Ok(None);
        }
        let text = Spool::of_case_file(&input.case.input, problem.verbatim)?;
        for (validator, tool) in validators.iter().zip(tools) {
            let tool = started(tool, || validator.start(self.judge, problem))?;
            if let Some(objection) = validator.objection(tool, &text, &validator.arguments(input.case))? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }

    pub(super) fn text_of(&self, case: &Case) -> Result<String, Fault> {
        let mut bytes = Vec::new();
        let input = Spool::of_case_file(&case.input, self.problem().verbatim)?;
        input
            .reader()
            .and_then(|mut reader| reader.read_to_end(&mut bytes))
            .map_err(Fault::temporary_file)?;
        Ok(text::decode(&bytes).into_owned())
    }
}
