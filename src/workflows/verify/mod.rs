//! Checks a problem itself: its inputs, its answers, its jury submissions and how well they all fit.

mod answers;
mod checker;
mod choice;
mod coverage;
mod finding;
mod generators;
mod inputs;
mod interactor;
mod junk;
mod precision;
pub mod report;
mod submissions;
mod timing;

pub use choice::choose_submissions;
pub use finding::{Check, ExpectationStatus, Finding, Judged, Severity, Verification};

use std::collections::HashSet;

use crate::engine::{Error, Judge, Prepared, Stage};
use crate::model::{Case, Problem};

/// One problem being verified.
struct Verifier<'a> {
    judge: &'a Judge,
    prepared: Prepared,
    /// The cases whose input could not be generated, or lacks its checksum. That says nothing of its validity.
    unmade: HashSet<String>,
    found: Verification,
}

/// Whatever is wrong with the problem is a finding, and not an error.
pub fn verify(judge: &Judge, problem: Problem, skipped: &[Check]) -> Result<Verification, Error> {
    let (name, cases) = (problem.name.clone(), problem.cases.len());
    let found = Verification { problem: name, cases, skipped: skipped.to_vec(), ..Verification::default() };
    // This only fills the cache, on every core. The check that needs a program reports any failure.
    let jury = problem.authoring.jury_submissions.iter().filter(|_| found.wants(Check::Submissions));
    let programs = Vec::from_iter(
        problem.tools().map(|tool| (tool, false)).chain(jury.map(|jury| (&jury.source, true))),
    );
    judge.each("building", &programs, |(), &(source, is_submission)| match is_submission {
        true => _ = judge.compile(&problem, source, None),
        false => _ = judge.builder().build(source, None),
    })?;

    let was_sound = Vec::from_iter(problem.cases.iter().map(|case| case.fault.is_none()));
    let prepared = judge.prepare(problem, &[Stage::Inputs])?;
    let cases = prepared.problem.cases.iter().zip(was_sound);
    let unmade = cases.filter(|(case, was_sound)| *was_sound && case.fault.is_some());
    let unmade = unmade.map(|(case, _)| case.name.clone()).collect();
    let mut verifier = Verifier { judge, prepared, unmade, found };
    verifier.run_checks()?;
    Ok(verifier.found)
}

impl Verifier<'_> {
    fn run_checks(&mut self) -> Result<(), Error> {
        let faults = self.judge.materialize_validator_tests(&mut self.prepared.problem);
        for fault in faults.unwrap_or_else(|error| vec![error.message]) {
            self.add(Check::Problem.found(Severity::JudgeError, fault));
        }
        if self.found.wants(Check::Inputs)
            && let Err(error) = self.check_inputs()
        {
            self.add(Check::Inputs.found(Severity::JudgeError, error.message));
        }
        if self.found.wants(Check::Inputs) {
            self.check_layout()?;
        }
        let as_given = self.problem().cases.clone();
        self.judge.run_stages(&mut self.prepared, &[Stage::Answers, Stage::Conventions])?;
        let Prepared { problem, fault, .. } = &self.prepared;
        let remarks = [(Severity::Warning, &problem.notices[..]), (Severity::Note, &problem.guesses)];
        for (severity, messages) in remarks.into_iter().chain([(Severity::JudgeError, fault.as_slice())]) {
            self.found
                .findings
                .extend(messages.iter().map(|message| Check::Problem.found(severity, message.clone())));
        }
        if fault.is_some() {
            return Ok(());
        }

        self.report_unjudgeable_cases(&as_given);
        if self.found.wants(Check::Generators) {
            self.check_generators()?;
        }
        let agreement =
            if self.found.wants(Check::Answers) { self.check_answers(&as_given)? } else { Vec::new() };
        self.found.ran_the_reference = !agreement.is_empty();
        if self.found.wants(Check::Checker) {
            self.check_checker()?;
        }
        if self.found.wants(Check::Submissions) {
            self.check_submissions()?;
        }
        if self.found.wants(Check::Precision) {
            self.audit_precision(&agreement)?;
        }
        if self.found.wants(Check::Strength) {
            self.audit_coverage()?;
        }
        Ok(())
    }

    fn problem(&self) -> &Problem {
        &self.prepared.problem
    }

    fn add(&mut self, finding: Finding) {
        self.found.findings.push(finding);
    }

    /// Whether a case has all that it takes to be judged.
    fn is_judgeable(&self, case: &Case) -> bool {
        case.fault.is_none() && (case.answer.is_some() || self.problem().task.interactor().is_some())
    }
}
