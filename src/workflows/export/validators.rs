//! Writes the input validators and the output validator.

use std::collections::HashSet;
use std::io::Read;

use super::adapter::Adapter;
use super::cases::Group;
use super::program::Program;
use super::{Error, Package, file_name, new_file_name};
use crate::base::text;
use crate::compare::Comparison;
use crate::declaration::Declaration;
use crate::engine::{Prepared, Spool};
use crate::model::{Checker, Convention, Scoring, Source, ValidatorKind};

const COMPARE: &str = include_str!("programs/compare.py");
const DECLARED: &str = include_str!("programs/declared.py");
const FROM_VALIDATOR: &str = include_str!("programs/from_validator.sh");
const FROM_TESTLIB: &str = include_str!("programs/from_testlib.sh");
const FROM_KATTIS: &str = include_str!("programs/from_kattis.sh");
const FROM_CMS: &str = include_str!("programs/from_cms.sh");

/// How the output validator is to be called.
#[derive(Default)]
pub struct Validation {
    pub flags: Vec<String>,
    /// Whether it scores each case, given the group's points as a flag.
    pub gives_scores: bool,
}

pub fn write_output_validator(package: &mut Package, prepared: &Prepared) -> Result<Validation, Error> {
    let (problem, task) = (&prepared.problem, &prepared.task);
    // What was built knows its convention, even where the problem is silent.
    let programs = problem.task.programs().zip(task.programs());
    let programs = Vec::from_iter(
        programs.map(|(declared, built)| (declared, built.convention.unwrap_or(Convention::Kattis))),
    );
    let role = if task.interactor().is_some() { "interactor" } else { "checker" };
    let has_shares = !problem.policy.absolute_points;
    let gives_scores = match programs[..] {
        [(checker, Convention::Kattis)] => has_shares && writes_a_score(package, checker, role),
        _ => false,
    };
    let mut adapter = Adapter::new(package, format!("output_validators/{role}"));
    let mut validation = Validation::default();
    let has_subtasks = matches!(problem.scoring, Scoring::Subtasks(_));
    let from_testlib = |roles: &str| {
        format!("roles='{roles}' has_shares={has_shares} gives_scores={has_subtasks}\n{}", body(FROM_TESTLIB))
    };
    match programs[..] {
        _ if task.interactor().is_some() && task.compares() => {
            return Err(Error::TwoValidators("an interactor and a built-in checker"));
        }
        [] => {
            package.write_script("output_validators/compare/compare.py", COMPARE)?;
            validation.flags =
                problem.cases.first().map(|case| flags(&case.settings.comparison)).unwrap_or_default();
        }
        [(only, Convention::Kattis)] if gives_scores => {
            adapter.add(role, &only.program)?;
            validation.gives_scores = has_subtasks;
            adapter.finish(&format!("role={role} gives_scores={has_subtasks}\n{}", body(FROM_KATTIS)))?;
        }
        [(only, Convention::Kattis)] => adapter.pass_through(role, &only.program)?,
        [(only, Convention::Cms)] => {
            adapter.add(role, &only.program)?;
            validation.gives_scores = has_subtasks;
            adapter.finish(&format!("gives_scores={}\n{}", validation.gives_scores, body(FROM_CMS)))?;
        }
        [(only, Convention::Testlib)] => {
            adapter.add(role, &only.program)?;
            validation.gives_scores = has_subtasks;
            adapter.finish(&from_testlib(role))?;
        }
        [(checker, Convention::Testlib), (interactor, Convention::Testlib)]
            if problem.task.interactor().is_some() =>
        {
            adapter.add("interactor", &interactor.program)?;
            adapter.add("checker", &checker.program)?;
            validation.gives_scores = has_subtasks;
            adapter.finish(&from_testlib("interactor checker"))?;
        }
        _ if problem.task.interactor().is_some() => {
            return Err(Error::TwoValidators("an interactor and a checker, unless both are testlib's"));
        }
        _ => return Err(Error::TwoValidators("several checkers")),
    }
    Ok(validation)
}

/// Only such a program needs an adapter, which would limit its language.
fn writes_a_score(package: &mut Package, checker: &Checker, role: &str) -> bool {
    let Source::Files(files) = &checker.program else { return false };
    checker.gives_scores.unwrap_or_else(|| {
        let mentions = |source: Program| source.mentions("score.txt") || source.mentions("score_multiplier.txt");
        let guess = Program::gather(package, files).is_ok_and(mentions);
        let reason = if guess { "gives scores, since its source names a" } else { "gives no scores, since its source names no" };
        package.guesses.push(format!("the export assumes that the {role} {reason} score file; `scores = {}` in its table in problem.toml overrides that", !guess));
        guess
    })
}

/// What `compare.py` takes.
fn flags(comparison: &Comparison) -> Vec<String> {
    let mut flags = vec![comparison.mode.name().to_owned()];
    if let Some(tolerance) = comparison.tolerance_in_force() {
        flags.extend(tolerance.absolute.iter().map(|bound| format!("absolute {bound}")));
        flags.extend(tolerance.relative.iter().map(|bound| format!("relative {bound}")));
    }
    flags
}

pub fn write_input_validators(
    package: &mut Package,
    prepared: &Prepared,
    groups: &[Group],
) -> Result<(), Error> {
    let problem = &prepared.problem;
    if let Some(declaration) = &problem.authoring.declaration {
        let program = declared(package, declaration, prepared, groups)?;
        package.write_script("input_validators/declared/declared.py", &program)?;
    }
    let mut taken = HashSet::from(["declared".to_owned()]);
    for validator in &problem.authoring.validators {
        match &validator.kind {
            ValidatorKind::Program { source, .. } => {
                let stem = validator.name.split('.').next().unwrap_or_default();
                let mut adapter =
                    Adapter::new(package, format!("input_validators/{}", new_file_name(stem, &mut taken)));
                adapter.add("validator", source)?;
                adapter.finish(body(FROM_VALIDATOR))?;
            }
            ValidatorKind::Checktestdata(script) => {
                package.copy(&script.path, &format!("input_validators/{}", file_name(&validator.name)))?;
            }
            ValidatorKind::TaskMaker(_) => {
                package
                    .notices
                    .push(format!("the validator {} is left out: it is task-maker's", validator.name));
            }
            ValidatorKind::Unsupported(reason) => {
                package.notices.push(format!("the validator {} is left out: {reason}", validator.name));
            }
        }
    }
    if problem.authoring.declaration.is_none() && problem.authoring.validators.is_empty() {
        let notice = "Kattis demands an input validator; give problem.toml an `input` or a `validator`";
        package.notices.push(notice.to_owned());
    }
    Ok(())
}

/// Kattis wants the layout checked too. The inputs are not tidied for that, as a program may read by the line.
fn declared(
    package: &mut Package,
    declaration: &Declaration,
    prepared: &Prepared,
    groups: &[Group],
) -> Result<String, Error> {
    let mut strict_layout = "True";
    for case in &prepared.problem.cases {
        let (input, mut bytes) =
            (Spool::of_case_file(&case.input, prepared.problem.policy.cleaning)?, Vec::new());
        input
            .reader()
            .and_then(|mut reader| reader.read_to_end(&mut bytes))
            .map_err(Error::file("read", &case.input))?;
        if !declaration.tidy(&text::decode(&bytes)).is_ok_and(|tidy| tidy.as_bytes() == bytes) {
            package.notices.push(format!(
                "{} is not on the declared lines with single spaces, so the input validator allows any whitespace",
                case.name
            ));
            strict_layout = "False";
            break;
        }
    }
    let flag = |name: &str| {
        let group = groups.iter().find(|group| group.subtask.name == name);
        group.map_or_else(|| name.to_owned(), |group| group.folder.clone())
    };
    let function = declaration.to_python(&flag);
    Ok(format!("{DECLARED}\n\n{function}\n\nsys.exit(main(validate, strict_layout={strict_layout}))\n"))
}

/// A script without its first line, which is there for linters.
fn body(script: &str) -> &str {
    script.split_once('\n').map_or(script, |(_, body)| body)
}
