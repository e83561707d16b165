//! Checks a problem itself: its inputs, its answers, its example submissions and how well they all fit.

mod answers;
mod choice;
mod examples;
mod finding;
mod inputs;
mod opening;
mod precision;
pub mod report;
mod strength;
mod timing;

pub use choice::choose_examples;
pub use finding::{Check, ExpectationStatus, Finding, Judged, Severity, Verification};

use crate::engine::{Error, Judge, Prepared};
use crate::model::{Case, Problem};

/// What a progress bar needs to know.
pub enum Progress {
    /// A stage of so many steps begins.
    Stage(&'static str, usize),
    Step,
}

type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

/// One problem being verified.
struct Inspection<'a> {
    judge: &'a Judge,
    prepared: Prepared,
    on_progress: OnProgress<'a>,
    found: Verification,
}

/// Whatever is wrong with the problem is a finding, and no error.
pub fn verify(
    judge: &Judge,
    mut problem: Problem,
    skipped: &[Check],
    on_progress: OnProgress,
) -> Result<Verification, Error> {
    let mut found = Verification {
        problem: problem.name.clone(),
        cases: problem.cases.len(),
        skipped: skipped.to_vec(),
        ..Verification::default()
    };
    if !found.wants(Check::Submissions) {
        problem.examples.clear();
    }
    opening::build_and_validate(judge, &mut problem, &mut found, on_progress)?;
    let as_given = problem.cases.clone();
    let prepared = judge.prepare_untimed(problem)?;
    let notices = prepared.problem.notices.iter();
    found.findings.extend(notices.map(|notice| Check::Problem.found(Severity::Warning, notice.clone())));
    if let Some(fault) = prepared.fault {
        found.findings.push(Check::Problem.found(Severity::JudgeError, fault));
        return Ok(found);
    }

    let mut inspection = Inspection { judge, prepared, on_progress, found };
    inspection.check_wholeness(&as_given);
    let mut agreement = Vec::new();
    if inspection.found.wants(Check::Answers) {
        agreement = inspection.check_answers(&as_given)?;
    }
    if inspection.found.wants(Check::Submissions) {
        inspection.check_examples()?;
    }
    if inspection.found.wants(Check::Precision) {
        inspection.audit_precision(&agreement)?;
    }
    if inspection.found.wants(Check::Strength) {
        inspection.audit_strength()?;
    }
    Ok(inspection.found)
}

/// Like [`Judge::each`], as a stage of the progress bar.
fn stage<Item: Sync, State: Default, T: Send>(
    judge: &Judge,
    on_progress: OnProgress,
    name: &'static str,
    items: &[Item],
    work: impl Fn(&mut State, &Item) -> T + Sync,
) -> Result<Vec<T>, Error> {
    on_progress(Progress::Stage(name, items.len()));
    judge.each(items, |state, item| {
        let done = work(state, item);
        on_progress(Progress::Step);
        done
    })
}

impl Inspection<'_> {
    fn problem(&self) -> &Problem {
        &self.prepared.problem
    }

    fn add(&mut self, finding: Finding) {
        self.found.findings.push(finding);
    }

    fn each<Item: Sync, State: Default, T: Send>(
        &self,
        name: &'static str,
        items: &[Item],
        work: impl Fn(&mut State, &Item) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        stage(self.judge, self.on_progress, name, items, work)
    }

    /// Whether a case has all that it takes to be judged.
    fn is_whole(&self, case: &Case) -> bool {
        case.fault.is_none() && (case.answer.is_some() || self.problem().interactor.is_some())
    }
}

/// Starts a worker's sandbox when it is first needed.
fn started<State, Failure>(
    state: &mut Option<State>,
    start: impl FnOnce() -> Result<State, Failure>,
) -> Result<&mut State, Failure> {
    Ok(match state {
        Some(state) => state,
        None => state.insert(start()?),
    })
}
