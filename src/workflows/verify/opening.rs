//! The first stage: builds every program and validates every input, from one queue, so that no worker
//! waits for the last compiler.

use super::inputs::{Input, Validation};
use super::{Check, OnProgress, Verification, stage};
use crate::engine::{Error, Judge};
use crate::model::{Problem, Source};

enum Task<'a> {
    BuildValidators(&'a Validation<'a>),
    /// Only fills the cache. The stage that needs the program reports any failure.
    Build(&'a Source),
    Validate(&'a Validation<'a>, &'a Input<'a>),
}

pub fn build_and_validate(
    judge: &Judge,
    problem: &mut Problem,
    found: &mut Verification,
    on_progress: OnProgress,
) -> Result<(), Error> {
    let validation = found.wants(Check::Inputs).then(|| Validation::new(judge, problem));
    let checkers = problem.checkers.iter().chain(&problem.interactor).map(|checker| &checker.source);
    let examples = problem.examples.iter().map(|example| &example.source);
    let mut tasks = Vec::from_iter(validation.iter().map(Task::BuildValidators));
    tasks.extend(checkers.chain(&problem.reference).chain(examples).map(Task::Build));
    if let Some(validation) = &validation {
        tasks.extend(validation.inputs.iter().map(|input| Task::Validate(validation, input)));
    }
    stage(judge, on_progress, "building and validating", &tasks, |validating, task| match task {
        Task::BuildValidators(validation) => _ = validation.validators(),
        Task::Build(source) => _ = judge.builder().build(source, problem.build_limits),
        Task::Validate(validation, input) => validation.validate(validating, input),
    })?;

    let invalid = validation.map(|validation| validation.report(found)).unwrap_or_default();
    // As under `judge run`, only a package's submissions are given an invalid input.
    if !problem.is_package {
        for case in problem.cases.iter_mut().filter(|case| invalid.contains(&case.input)) {
            case.fault = Some(format!("{} is invalid", case.input.display()));
        }
    }
    Ok(())
}
