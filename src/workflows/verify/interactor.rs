//! Tries the problem's interactor on programs that it should reject without crashing.

use super::checker::crash;
use super::{Check, Finding, Severity, Verifier};
use crate::base::units::show_count;
use crate::engine::{Error, Job};
use crate::model::{Outcome, Source, Verdict};

/// An interactor that hangs takes the whole wall time on each.
const MAX_CASES: usize = 3;
const PROGRAMS: [(&str, &[&str]); 2] =
    [("a program that prints nothing", &["true"]), ("a program that prints junk", &["echo", "}{ @@ 1e+"])];

impl Verifier<'_> {
    pub(super) fn check_interactor(&mut self) -> Result<(), Error> {
        let cases = &self.problem().cases;
        let usable = Vec::from_iter((0..cases.len()).filter(|&index| self.is_judgeable(&cases[index])));
        let tried = Vec::from_iter(usable.iter().copied().step_by(usable.len().div_ceil(MAX_CASES).max(1)));
        let jobs = PROGRAMS.map(|(_, command)| Job {
            cases: Some(tried.clone()),
            ..Job::new(&self.prepared, Source::Command(command.iter().map(Into::into).collect()))
        });
        let outcomes = self.judge.judge_each("trying the interactor", &jobs)?;
        let was_run = |outcome: &Outcome| outcome.cases.iter().any(|case| case.verdict != Verdict::Skipped);
        if outcomes.iter().all(was_run) {
            let cases = show_count(tried.len(), "case");
            let covered = format!("the interactor, tried with no output and with junk on {cases}");
            self.found.covered.push((Check::Checker, covered));
            let findings = PROGRAMS.iter().zip(&outcomes).filter_map(|((what, _), it)| flaw(what, it));
            self.found.findings.extend(findings);
        }
        Ok(())
    }
}

fn flaw(what: &str, outcome: &Outcome) -> Option<Finding> {
    let mut run = outcome.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
    let message = match run.clone().find(|case| case.verdict == Verdict::JudgeError) {
        Some(case) => crash("interactor", &format!("{what} on {}", case.name), &case.message),
        // A single case may leave a program nothing to do.
        None if run.all(|case| case.verdict == Verdict::Accepted) => {
            format!("the interactor accepts {what}; have it reject that")
        }
        None => return None,
    };
    Some(Check::Checker.found(Severity::Warning, message))
}
