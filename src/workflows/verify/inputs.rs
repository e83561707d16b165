//! Checks that every input is valid, and that the inputs meant to be invalid are not.
//!
//! The loader has held the cases to the declaration, so only validator programs are left to run.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::{Check, Finding, Severity, Verification};
use crate::base::units::show_count;
use crate::engine::{Judge, JudgeError, Spool, Validating, Validators};
use crate::model::{Case, Problem, ValidatorTestKind};

/// No problem's input looks like this.
const GARBAGE: &[u8] = b"\x01\x02 }{ -- \x7f\n\n\t@@ 1e+ \x1f\n";

/// The validation of one problem, as steps that any worker may take.
pub struct Validation<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    validators: OnceLock<Result<Validators, JudgeError>>,
    pub inputs: Vec<Input<'a>>,
}

pub struct Input<'a> {
    case: &'a Case,
    should_pass: bool,
    objection: OnceLock<Result<Option<String>, JudgeError>>,
}

impl<'a> Validation<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        let cases = problem.cases.iter().filter(|case| case.fault.is_none()).map(|case| (case, true));
        let probes =
            problem.probes.iter().map(|probe| (&probe.case, probe.kind != ValidatorTestKind::InvalidInput));
        // Groups link to each other's inputs, and often validate them alike.
        let mut seen = HashSet::new();
        let is_new = |&(Case { input, settings, .. }, should_pass): &(&'a Case, bool)| {
            let given = (&settings.validator_args, &settings.named_validator_args, &settings.files);
            seen.insert((input, should_pass, given))
        };
        let inputs = cases.chain(probes).filter(|_| !problem.validators.is_empty()).filter(is_new);
        let inputs =
            inputs.map(|(case, should_pass)| Input { case, should_pass, objection: OnceLock::new() });
        Self { judge, problem, validators: OnceLock::new(), inputs: inputs.collect() }
    }

    /// The first caller builds them, and the others wait.
    pub fn validators(&self) -> &Result<Validators, JudgeError> {
        self.validators.get_or_init(|| self.judge.validators(self.problem))
    }

    pub fn validate(&self, validating: &mut Validating, Input { case, objection, .. }: &Input) {
        if let Ok(validators) = self.validators() {
            let input = Spool::of_case_file(&case.input, self.problem.is_package);
            _ = objection
                .set(input.and_then(|input| validators.objection(validating, &case.settings, &input)));
        }
    }

    /// Adds what was found, and gives the invalid inputs.
    pub fn report(&self, found: &mut Verification) -> HashSet<PathBuf> {
        for case in &self.problem.cases {
            let finding =
                |fault| Check::Inputs.found_in(Severity::Error, &case.name, format!("is invalid: {fault}"));
            found.findings.extend(case.fault.as_ref().map(finding));
        }
        let validators = match self.validators() {
            Ok(validators) => validators,
            Err(fault) => {
                found.findings.push(Check::Inputs.found(Severity::JudgeError, fault.message.clone()));
                return HashSet::new();
            }
        };
        for (name, reason) in &validators.not_run {
            found.findings.push(Check::Inputs.found_in(
                Severity::Warning,
                name,
                format!("was not run: {reason}"),
            ));
        }
        let declaration = self.problem.declaration.iter().map(|_| "the declaration");
        let means: Vec<_> = declaration.chain(validators.names()).collect();
        if means.is_empty() {
            let message = "no declaration or validator checked the inputs".to_owned();
            found.findings.push(Check::Inputs.found(Severity::Note, message));
            return HashSet::new();
        }
        let covered = format!("{}, by {}", show_count(self.problem.cases.len(), "input"), means.join(", "));
        found.covered.push((Check::Inputs, covered));

        // A validator that fails tends to fail on every input, and in the same words.
        let mut faults = HashSet::new();
        let is_news = |input: &&Input| match input.objection.get() {
            Some(Err(fault)) => faults.insert(fault.message.clone()),
            _ => true,
        };
        let all_ran = validators.not_run.is_empty();
        found.findings.extend(self.inputs.iter().filter(is_news).filter_map(|input| input.finding(all_ran)));
        if all_ran && self.problem.declaration.is_none() && self.passes_garbage(validators) {
            let message = "the validators pass even random bytes, so they may check nothing".to_owned();
            found.findings.push(Check::Inputs.found(Severity::Note, message));
        }
        let is_invalid =
            |input: &&Input| input.should_pass && matches!(input.objection.get(), Some(Ok(Some(_))));
        self.inputs.iter().filter(is_invalid).map(|input| input.case.input.clone()).collect()
    }

    fn passes_garbage(&self, validators: &Validators) -> bool {
        let has_rejected = self.inputs.iter().any(|input| matches!(input.objection.get(), Some(Ok(Some(_)))));
        self.inputs.first().filter(|_| !has_rejected).is_some_and(|Input { case, .. }| {
            let garbage = Spool::Memory(GARBAGE.to_vec());
            matches!(validators.objection(&mut Validating::default(), &case.settings, &garbage), Ok(None))
        })
    }
}

impl Input<'_> {
    fn finding(&self, all_ran: bool) -> Option<Finding> {
        let (severity, predicate) = match (self.objection.get()?, self.should_pass) {
            (Ok(None), true) | (Ok(Some(_)), false) => return None,
            (Ok(Some(objection)), true) => (Severity::Error, format!("is invalid: {objection}")),
            (Ok(None), false) if all_ran => (Severity::Error, "should be invalid, but passes".to_owned()),
            (Ok(None), false) => {
                (Severity::Warning, "should be invalid, but passes the validators that ran".to_owned())
            }
            (Err(fault), _) => (Severity::JudgeError, format!("could not be validated: {fault}")),
        };
        Some(Check::Inputs.found_in(severity, &self.case.name, predicate))
    }
}
