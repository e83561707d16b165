//! Writes a Kattis package, in the legacy format: the one that problemtools and DOMjudge both score.

mod cases;
mod include;
mod input_validators;
mod latex;
mod metadata;
mod output_validator;
mod statement;
mod submissions;

use super::handouts::Attachments;
use super::package::case_files;
use super::{Error, Package};
use crate::compare::Mode;
use crate::engine::{Judge, Prepared};
use crate::model::{NamedFiles, Problem, TaskType};

pub const METADATA: &str = "problem.yaml";
pub const ATTACHMENTS: &str = "attachments";

pub fn inexpressible(problem: &Problem) -> Option<&'static str> {
    match task_of_programs(problem) {
        TaskType::Communication { .. } => Some("a manager"),
        _ if problem.case_settings.comparison.mode == Mode::WhiteDiff => Some("the rules of a CMS task"),
        _ => None,
    }
}

fn task_of_programs(problem: &Problem) -> &TaskType {
    if let TaskType::OutputOnly(inner) = &problem.task { inner } else { &problem.task }
}

/// Returns how many submissions it wrote.
pub fn write(
    package: &mut Package,
    judge: &Judge,
    prepared: &mut Prepared,
    step: impl Fn(),
) -> Result<usize, Error> {
    statement::write(package, &prepared.problem)?;
    let mut attachments = Attachments::write(package, &prepared.problem, ATTACHMENTS)?;
    write_judging(package, judge, prepared, &mut attachments, step)
}

/// All that DOMjudge's zip has in common with the package.
pub fn write_judging(
    package: &mut Package,
    judge: &Judge,
    prepared: &mut Prepared,
    attachments: &mut Attachments,
    step: impl Fn(),
) -> Result<usize, Error> {
    let groups = cases::groups(&mut prepared.problem);
    let (prepared, problem) = (&*prepared, &prepared.problem);
    let validation = output_validator::write(package, prepared)?;
    let takes_flags = input_validators::write(package, prepared, &groups)?;
    cases::write(
        package,
        prepared,
        &groups,
        cases::Flags { input: takes_flags, output: validation.gives_scores },
    )?;
    metadata::write(package, problem, &validation)?;
    if matches!(problem.task, TaskType::OutputOnly(_)) {
        package.notices.push(format!(
            "{} has no output-only problems, so contestants submit a program that prints each output; the inputs are attached",
            package.target.product()
        ));
        for case in &problem.cases {
            let [input, _] = case_files(prepared, case)?;
            package.write_spool(&attachments.path(&format!("{}.in", case.name)), &input)?;
        }
    }
    let graded = include::write(package, problem)?;
    if matches!(task_of_programs(problem), TaskType::Batch(_, files) if *files != NamedFiles::default()) {
        package.notices.push(format!(
            "{} has no named input or output files, so submissions use the standard streams there; say so in the \
             statement, and add such jury submissions, since yours are left out",
            package.target.product()
        ));
        return Ok(0);
    }
    submissions::write(package, judge, prepared, &graded, step)
}
