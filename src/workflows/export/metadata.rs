//! Writes `problem.yaml`, and the time limit where Kattis's tools and DOMjudge look for it.

use super::validators::Validation;
use super::{Error, METADATA, Package, yaml};
use crate::base::units::MIB;
use crate::model::{Problem, Scoring};

pub fn write(package: &mut Package, problem: &Problem, validation: &Validation) -> Result<(), Error> {
    let mut lines = vec![
        format!("name: {}", yaml(problem.title.as_ref().unwrap_or(&problem.name))),
        format!("uuid: {}", uuid(problem)),
    ];
    lines.extend(problem.credit.iter().map(|credit| format!("source: {}", yaml(credit))));
    if matches!(problem.scoring, Scoring::Subtasks(_)) {
        lines.push("type: scoring\ngrading:\n  show_test_data_groups: true".to_owned());
    }
    let interactive = if problem.task.interactor().is_some() { " interactive" } else { "" };
    lines.push(format!(
        "validation: custom{interactive}{}",
        if validation.gives_scores { " score" } else { "" }
    ));
    if !validation.flags.is_empty() {
        lines.push(format!("validator_flags: {}", validation.flags.join(" ")));
    }
    lines.push("limits:".to_owned());
    lines.push(format!("  memory: {}", problem.limits.memory.div_ceil(MIB)));
    lines.push(format!("  output: {}", problem.limits.output.div_ceil(MIB)));
    package.write(METADATA, lines.join("\n") + "\n")?;

    let seconds = problem.limits.cpu.as_secs_f64();
    package.write(".timelimit", format!("{seconds}\n"))?;
    package.write("domjudge-problem.ini", format!("timelimit = {seconds}\n"))?;
    for (language, factor) in &problem.timing.factors {
        package.notices.push(format!(
            "a package has one time limit for all languages, so the factor {language}={factor} is left out"
        ));
    }
    Ok(())
}

/// A version 8 (custom) UUID from a hash. Kattis identifies a problem by it, so it must not change.
fn uuid(problem: &Problem) -> String {
    let hex =
        blake3::hash(format!("{:?}", (&problem.name, &problem.title, &problem.credit)).as_bytes()).to_hex();
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
