//! Checks a problem itself: its inputs, its answers, its example submissions and how well they all fit.

mod answers;
mod choice;
mod examples;
mod finding;
mod inputs;
mod precision;
pub mod report;
mod strength;
mod timing;
mod validator;

use std::collections::HashSet;

pub use choice::choose_examples;
pub use finding::{Check, Finding, Judged, Severity, Standing, Verification};

use crate::judge::{Error, Judge, Prepared};
use crate::problem::{Case, Problem, ValidatorKind};
use crate::source::Source;
use crate::{build, language};

/// What a progress bar needs to know.
pub enum Progress {
    /// A stage of so many steps begins.
    Stage(&'static str, usize),
    Step,
}

/// One problem being verified.
struct Inspection<'a> {
    judge: &'a Judge,
    prepared: Prepared,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    found: Verification,
}

/// Whatever is wrong with the problem is a finding, and no error.
pub fn verify(
    judge: &Judge,
    problem: Problem,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Verification, Error> {
    let lacking_language = build_all(judge, &problem, on_progress)?;
    let has_own_answer: Vec<bool> = problem.cases.iter().map(|case| case.answer.is_some()).collect();
    let found =
        Verification { problem: problem.name.clone(), cases: problem.cases.len(), ..Verification::default() };
    let mut inspection = Inspection { judge, prepared: judge.prepare_untimed(problem)?, on_progress, found };

    let notices = inspection.problem().notices.iter();
    let notices: Vec<_> =
        notices.map(|notice| Check::Problem.found(Severity::Warning, notice.clone())).collect();
    inspection.found.findings = notices;
    inspection.check_inputs()?;
    if let Some(fault) = inspection.prepared.fault.clone() {
        inspection.add(Check::Problem.found(Severity::JudgeError, fault));
        return Ok(inspection.found);
    }
    let reference = inspection.check_answers(&has_own_answer)?;
    inspection.check_examples(&lacking_language)?;
    inspection.audit_precision(&reference)?;
    inspection.audit_strength()?;
    Ok(inspection.found)
}

/// Fills the build cache on every worker, since the stages would build their programs one by one.
/// They report what fails. Gives the sources whose language is not installed.
fn build_all(
    judge: &Judge,
    problem: &Problem,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<HashSet<Source>, Error> {
    let checkers = problem.checkers.iter().chain(&problem.interactor).map(|checker| &checker.source);
    let validators = problem.validators.iter().filter_map(|validator| match &validator.kind {
        ValidatorKind::Program { source, .. } => Some(source),
        _ => None,
    });
    let examples = problem.examples.iter().map(|example| &example.source);
    let sources: Vec<_> = checkers.chain(validators).chain(&problem.reference).chain(examples).collect();
    on_progress(Progress::Stage("building", sources.len()));
    let lacking = judge.each(&sources, |(), &source| {
        let built = judge.builder().build(source, problem.build_limits);
        on_progress(Progress::Step);
        matches!(built, Err(build::Error::Language(language::Error::Missing { .. }))).then(|| source.clone())
    })?;
    Ok(lacking.into_iter().flatten().collect())
}

impl Inspection<'_> {
    fn problem(&self) -> &Problem {
        &self.prepared.problem
    }

    fn add(&mut self, finding: Finding) {
        self.found.findings.push(finding);
    }

    /// Like [`Judge::each`], as a stage of the progress bar.
    fn each<Item: Sync, State: Default, Done: Send>(
        &self,
        stage: &'static str,
        items: &[Item],
        work: impl Fn(&mut State, &Item) -> Done + Sync,
    ) -> Result<Vec<Done>, Error> {
        let on_progress = self.on_progress;
        on_progress(Progress::Stage(stage, items.len()));
        self.judge.each(items, |state, item| {
            let done = work(state, item);
            on_progress(Progress::Step);
            done
        })
    }

    /// Whether a case has all that it takes to be judged. What it lacks is reported with the inputs.
    fn is_whole(&self, case: &Case) -> bool {
        case.fault.is_none() && (case.answer.is_some() || self.problem().interactor.is_some())
    }
}

/// `1 case` or `2 cases`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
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
