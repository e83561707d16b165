//! Writes the input validators. Each group's flag, which is its folder, tells them the subtask.

use std::collections::HashSet;
use std::io::Read;

use super::cases::Group;
use crate::base::text::{self, shell_word};
use crate::declaration::Declaration;
use crate::engine::{Prepared, Spool};
use crate::model::{Problem, Validator, ValidatorKind};
use crate::workflows::export::adapter::{Adapter, body};
use crate::workflows::export::names::{file_name, new_file_name};
use crate::workflows::export::{Error, Package, Target};

const DECLARED: &str = include_str!("../programs/declared.py");
const FROM_VALIDATOR: &str = include_str!("../programs/from_validator.sh");

/// Returns whether the groups are to give their flags.
pub fn write(package: &mut Package, prepared: &Prepared, groups: &[Group]) -> Result<bool, Error> {
    let problem = &prepared.problem;
    let (declaration, validators) = (&problem.authoring.declaration, &problem.authoring.validators);
    if let Some(declaration) = declaration {
        let program = declared(package, declaration, prepared, groups)?;
        package.write("input_validators/declared/declared.py", &program)?;
    }
    // Every input validator gets the flags, and checktestdata would take them for a file's name.
    let script = validators
        .iter()
        .find(|it| it.subtask.is_none() && matches!(it.kind, ValidatorKind::Checktestdata(_)));
    let needs_flags =
        declaration.is_some() || validators.iter().any(|it| it.subtask.is_some() || it.takes_group);
    if let (Some(script), true) = (script, needs_flags && !groups.is_empty()) {
        let name = &script.name;
        package
            .notices
            .push(format!("{name} takes no flags, so the package validates no subtask's own conditions"));
    }
    let mut taken = HashSet::from(["declared".to_owned()]);
    for validator in validators {
        let reason = match &validator.kind {
            ValidatorKind::Program { source, .. } => {
                let mut adapter = Adapter::default();
                match adapter.add(package, "validator", source) {
                    // DOMjudge runs none.
                    Err(error @ Error::CannotAdapt(_)) if package.target == Target::Domjudge => {
                        error.to_string()
                    }
                    added => {
                        added?;
                        let stem =
                            new_file_name(validator.name.split('.').next().unwrap_or_default(), &mut taken);
                        let script = arguments(validator, problem, groups) + body(FROM_VALIDATOR);
                        adapter.write(package, &format!("input_validators/{stem}"), &script)?;
                        continue;
                    }
                }
            }
            ValidatorKind::Checktestdata(_) if validator.subtask.is_some() => {
                "a package cannot keep a Checktestdata script to one subtask".to_owned()
            }
            ValidatorKind::Checktestdata(script) => {
                package.copy(&script.path, &format!("input_validators/{}", file_name(&validator.name)))?;
                continue;
            }
            ValidatorKind::TaskMaker(_) => "it is task-maker's".to_owned(),
            ValidatorKind::Unsupported(reason) => reason.clone(),
        };
        package.notices.push(format!("the validator {} is left out: {reason}", validator.name));
    }
    if declaration.is_none() && validators.is_empty() && package.target == Target::Kattis {
        let notice = "Kattis demands an input validator; give problem.toml an `input` or a `validator`";
        package.notices.push(notice.to_owned());
    }
    Ok(needs_flags && script.is_none())
}

/// Shell code that turns the group's flag into the validator's arguments, or passes another subtask's input.
fn arguments(validator: &Validator, problem: &Problem, groups: &[Group]) -> String {
    let mut script = "case $1 in\n".to_owned();
    for Group { folder, subtask } in groups {
        // The export and `scoring` may add a subtask that no validator has heard of.
        let is_known =
            subtask.cases.iter().any(|&case| problem.cases[case].settings.subtasks.contains(&subtask.name));
        if is_known && validator.subtask.as_ref().is_none_or(|own| *own == subtask.name) {
            let group = format!(" --group {}", shell_word(&subtask.name));
            script +=
                &format!("    {folder}) set --{} ;;\n", if validator.takes_group { &group } else { "" });
        }
    }
    script
        + if validator.subtask.is_some() { "    *) exit 42 ;;\nesac\n" } else { "    *) set -- ;;\nesac\n" }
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
