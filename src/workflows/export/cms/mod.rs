//! Writes a task in the Italian format, built, as CMS's `italy_yaml` loader imports it.

mod checker;
mod grader;
mod manager;
mod scoring;
mod solutions;
mod statement;

use std::io::{self, Read};

use self::manager::Manager;
use super::names::{package_name, yaml};
use super::package::case_files;
use super::{Error, Package, Target};
use crate::base::text::printable_line;
use crate::base::units::{MIB, show_size, show_some};
use crate::engine::{Judge, Prepared};
use crate::model::{Channel, NamedFiles, Problem, TaskType};

pub const SETTINGS: &str = "task.yaml";

pub fn inexpressible(problem: &Problem) -> Option<&'static str> {
    let submission_name = problem.submissions.grader.as_ref().map(|grader| &grader.submission_name);
    match &problem.task {
        TaskType::Communication { .. } if !problem.task.interactor_judges_alone() => {
            Some("both a manager and a checker")
        }
        TaskType::Interactive { .. } if !problem.task.checkers().is_empty() => {
            Some("both an interactor and a checker")
        }
        TaskType::Communication { protocol, .. }
            if protocol.passes_log_file || protocol.always_passes_index =>
        {
            Some("a manager that takes TPS's arguments")
        }
        _ if submission_name.is_some_and(|name| package_name(name, Target::Cms).as_ref() != Some(name)) => {
            Some("a `submission_name` of more than the letters a to z, digits, `-` and `_`")
        }
        _ => None,
    }
}

/// Returns how many solutions it wrote.
pub fn write(
    package: &mut Package,
    judge: &Judge,
    prepared: &Prepared,
    step: impl Fn(),
) -> Result<usize, Error> {
    let problem = &prepared.problem;
    // CMS numbers the tests, and the samples come first.
    let mut order = Vec::from_iter(0..problem.cases.len());
    order.sort_by_key(|&case| !problem.cases[case].is_sample);

    let manager = manager::write(package, prepared)?;
    let gives_scores = match &manager {
        Some(manager) => manager.gives_scores,
        None => checker::write(package, prepared)?,
    };
    write_tests(package, prepared, &order, manager.as_ref().is_some_and(|manager| manager.takes_answers))?;
    let graded = grader::write(package, problem, if manager.is_some() { "stub" } else { "grader" })?;
    statement::write(package, problem)?;

    let mut lines = settings(package, problem, manager.as_ref());
    lines.extend(scoring::settings(package, problem, &order, gives_scores));
    let names =
        order.iter().enumerate().map(|(test, &case)| (test, printable_line(&problem.cases[case].name)));
    lines.extend(names.map(|(test, name)| format!("# Test {test:03} is the case {name}")));
    package.write(SETTINGS, lines.join("\n") + "\n")?;
    warn_of_losses(package, problem);
    solutions::write(package, judge, problem, &order, &graded, step)
}

/// With `joins_answers`, an input is its length on a line, the input and the answer: a manager gets nothing else.
fn write_tests(
    package: &Package,
    prepared: &Prepared,
    order: &[usize],
    joins_answers: bool,
) -> Result<(), Error> {
    for (test, &case) in order.iter().enumerate() {
        let [input, answer] = case_files(prepared, &prepared.problem.cases[case])?;
        package.write_spool(&format!("output/output{test}.txt"), &answer)?;
        package.create(&format!("input/input{test}.txt"), |path| {
            if !joins_answers {
                return input.save(path);
            }
            let length = format!("{}\n", input.len());
            let mut joined = length.as_bytes().chain(input.reader()?).chain(answer.reader()?);
            io::copy(&mut joined, &mut std::fs::File::create(path)?).map(drop)
        })?;
    }
    Ok(())
}

/// The lines of `task.yaml`, but for the scoring.
fn settings(package: &mut Package, problem: &Problem, manager: Option<&Manager>) -> Vec<String> {
    let name = problem.submissions.grader.as_ref().map_or(&package.name, |grader| &grader.submission_name);
    if *name != package.name {
        let notice = format!(
            "CMS saves a submission under the task's name, so the task is called {name}, as its grader expects"
        );
        package.notices.push(notice);
    }
    let (task, is_output_only) = match &problem.task {
        TaskType::OutputOnly(inner) => (&**inner, true),
        task => (task, false),
    };
    let NamedFiles { input, output } =
        if let TaskType::Batch(_, files) = task { files.clone() } else { NamedFiles::default() };
    let mut lines = vec![
        format!("name: {}", yaml(name)),
        format!("title: {}", yaml(problem.title.as_ref().unwrap_or(&problem.name))),
        format!("time_limit: {}", problem.limits.cpu.as_secs_f64()),
        format!("memory_limit: {}", problem.limits.memory.div_ceil(MIB)),
        format!("infile: {}", yaml(&input.unwrap_or_default())),
        format!("outfile: {}", yaml(&output.unwrap_or_default())),
        "primary_language: en\ntoken_mode: disabled\npublic_testcases: all".to_owned(),
    ];
    if is_output_only {
        lines.push("output_only: true".to_owned());
        let notice = "CMS numbers the cases, so tell contestants to hand in output_000.txt for input_000.txt, and so on";
        package.notices.push(notice.to_owned());
    }
    if let Some(Manager { processes, channel, .. }) = manager {
        let channel = if *channel == Channel::Fifo { "fifo_io" } else { "std_io" };
        lines.push(format!("num_processes: {processes}\nuser_io: {channel}"));
    }
    // CMS passes over these.
    for (key, value) in [("source", &problem.credit), ("license", &problem.license)] {
        lines.extend(value.iter().map(|value| format!("{key}: {}", yaml(value))));
    }
    lines
}

fn warn_of_losses(package: &mut Package, problem: &Problem) {
    if problem.states_output_limit {
        let limit = show_size(problem.limits.output);
        package
            .notices
            .push(format!("CMS has one output limit for all tasks, so that of {limit} is left out"));
    }
    if !problem.authoring.validators.is_empty() {
        let names =
            show_some(&Vec::from_iter(problem.authoring.validators.iter().map(|validator| &validator.name)));
        package.notices.push(format!("CMS validates no input, so the validators are left out: {names}"));
    }
}
