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

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::base::key::{self, Encode, Key};
use crate::engine::{Error, Judge, Prepared, Stage};
use crate::model::{Case, Outcome, Problem, Verdict};

/// One problem being verified.
struct Verifier<'a> {
    judge: &'a Judge,
    prepared: Prepared,
    /// The cases whose input could not be generated, or lacks its checksum. That says nothing of its validity.
    unmade: HashSet<String>,
    /// Each jury submission's outcome with extra time.
    relaxed: Vec<Outcome>,
    /// For each jury submission and case that it was judged on, whether all its results there were reused.
    is_reused: HashMap<(String, usize), bool>,
    found: Verification,
}

/// Whatever is wrong with the problem is a finding, and not an error.
pub fn verify(judge: &Judge, problem: Problem, skipped: &[Check]) -> Result<Verification, Error> {
    let (name, cases) = (problem.name.clone(), problem.cases.len());
    let found = Verification { problem: name, cases, skipped: skipped.to_vec(), ..Verification::default() };
    let jury = if found.wants(Check::Submissions) { &problem.authoring.jury_submissions[..] } else { &[] };
    judge.prebuild(&problem, jury)?;

    let was_sound = Vec::from_iter(problem.cases.iter().map(|case| case.fault.is_none()));
    let prepared = judge.prepare(problem, &[Stage::Inputs])?;
    let cases = prepared.problem.cases.iter().zip(was_sound);
    let unmade = cases.filter(|(case, was_sound)| *was_sound && case.fault.is_some());
    let unmade = unmade.map(|(case, _)| case.name.clone()).collect();
    let mut verifier =
        Verifier { judge, prepared, unmade, relaxed: Vec::new(), is_reused: HashMap::new(), found };
    verifier.run_checks()?;
    let cases_reused = verifier.is_reused.values().filter(|&&is_reused| is_reused).count();
    Ok(Verification { cases_run: verifier.is_reused.len() - cases_reused, cases_reused, ..verifier.found })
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

    /// Notes which of these results were run now, and which reused.
    fn count<'a>(&mut self, outcomes: impl IntoIterator<Item = &'a Outcome>) {
        for Outcome { submission, cases, .. } in outcomes {
            for (case, result) in cases.iter().enumerate().filter(|(_, it)| it.verdict != Verdict::Skipped) {
                *self.is_reused.entry((submission.clone(), case)).or_insert(true) &= result.is_reused;
            }
        }
    }

    /// The key of what follows from a file's content, as the problem cleans it, and from `rest`.
    fn key_of_file(&self, kind: &str, path: &Path, rest: impl Encode) -> Option<Key> {
        Some(key::of(kind, (self.judge.memo().hash(path).ok()?, self.problem().policy.cleaning, rest)))
    }

    /// The key of what follows from a case's files and settings, the checker, and `rest`.
    fn key_of_case(&self, kind: &str, case: &Case, rest: impl Encode) -> Option<Key> {
        Some(key::of(kind, (self.prepared.case_key(case)?, rest)))
    }

    /// Whether a case has all that it takes to be judged.
    fn is_judgeable(&self, case: &Case) -> bool {
        case.fault.is_none() && (case.answer.is_some() || self.problem().task.interactor().is_some())
    }
}
