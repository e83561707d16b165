//! Lays the cases out as `data/sample` and `data/secret`, with a group for each subtask.

use std::collections::HashSet;
use std::os::unix::fs::symlink;

use super::validators::Validation;
use super::{Error, Package, file_name, yaml};
use crate::base::units::show_score;
use crate::engine::Prepared;
use crate::model::{Problem, Scoring, Subtask, ValidatorKind};

pub struct Group {
    /// Its folder in `data/secret`, which is also the flag that its input validator gets.
    pub folder: String,
    pub subtask: Subtask,
}

/// A group for each subtask, and none for a pass-fail problem. Secret cases that are in no subtask are
/// added to `problem` as a subtask of 0 points.
pub fn groups(problem: &mut Problem) -> Result<Vec<Group>, Error> {
    let Scoring::Subtasks(subtasks) = &mut problem.scoring else { return Ok(Vec::new()) };
    if let Some(empty) = subtasks.iter().find(|subtask| subtask.cases.is_empty()) {
        return Err(Error::EmptySubtask(empty.name.clone()));
    }
    let filed = HashSet::<usize>::from_iter(subtasks.iter().flat_map(|subtask| subtask.cases.clone()));
    let is_ungrouped = |case: &usize| !filed.contains(case) && !problem.cases[*case].is_sample;
    let cases = Vec::from_iter((0..problem.cases.len()).filter(is_ungrouped));
    if !cases.is_empty() {
        subtasks.push(Subtask { name: "unscored".to_owned(), points: 0.0, cases, ..Subtask::default() });
    }
    let group = |(at, subtask): (usize, &Subtask)| Group {
        folder: numbered(at, subtasks.len(), &subtask.name),
        subtask: subtask.clone(),
    };
    Ok(subtasks.iter().enumerate().map(group).collect())
}

pub fn write(
    package: &mut Package,
    prepared: &Prepared,
    groups: &[Group],
    validation: &Validation,
) -> Result<(), Error> {
    let problem = &prepared.problem;
    let (samples, mut secret): (Vec<_>, Vec<_>) =
        (0..problem.cases.len()).partition(|&case| problem.cases[case].is_sample);
    if secret.is_empty() && groups.is_empty() {
        package.notices.push("every case is a sample, so the samples are the secret cases too".to_owned());
        secret.clone_from(&samples);
    }
    let mut folders = vec![("sample".to_owned(), &samples)];
    if groups.is_empty() {
        folders.push(("secret".to_owned(), &secret));
    } else {
        folders.extend(groups.iter().map(|group| (format!("secret/{}", group.folder), &group.subtask.cases)));
        write_scoring(package, problem, groups, validation, !samples.is_empty())?;
    }

    // A case is written where it first occurs, and linked to from then on.
    let mut written = vec![None::<String>; problem.cases.len()];
    for (folder, cases) in folders {
        for (place, &at) in cases.iter().enumerate() {
            let case = &problem.cases[at];
            let name = case.name.strip_prefix(&format!("{folder}/")).unwrap_or(&case.name);
            let stem = format!("{folder}/{}", numbered(place, cases.len(), name));
            let path = |extension| format!("data/{stem}.{extension}");
            if let Some(first) = &written[at] {
                let up = "../".repeat(stem.matches('/').count());
                for extension in ["in", "ans"] {
                    package
                        .create(&path(extension), |link| symlink(format!("{up}{first}.{extension}"), link))?;
                }
            } else {
                for (extension, content) in ["in", "ans"].into_iter().zip(prepared.files(case)?) {
                    // A package's cases may have a BOM or lack the last newline, which Kattis forbids.
                    let content = content.cleaned().map_err(Error::file("read", &case.input))?;
                    package.create(&path(extension), |file| content.save(file))?;
                }
                written[at] = Some(stem);
            }
        }
    }
    Ok(())
}

/// Each group earns its points or none, whatever the others do, and the samples earn nothing.
fn write_scoring(
    package: &Package,
    problem: &Problem,
    groups: &[Group],
    validation: &Validation,
    has_samples: bool,
) -> Result<(), Error> {
    let total = show_score(groups.iter().map(|group| group.subtask.points).sum());
    let settings = |on_reject, flags, most: &str| {
        format!("on_reject: {on_reject}\ngrader_flags: {flags}\nrange: 0 {most}\n")
    };
    package.write("data/testdata.yaml", settings("continue", "ignore_sample", &total))?;
    let any_group = "first_error accept_if_any_accepted";
    package.write("data/secret/testdata.yaml", settings("continue", any_group, &total))?;
    if has_samples {
        package.write(
            "data/sample/testdata.yaml",
            settings("continue", "first_error", "0") + "accept_score: 0\n",
        )?;
    }
    // Every input validator gets the flags, and checktestdata would take them for a file's name.
    let has_script = problem
        .authoring
        .validators
        .iter()
        .any(|validator| matches!(validator.kind, ValidatorKind::Checktestdata(_)));
    for Group { folder, subtask } in groups {
        let points = show_score(subtask.points);
        let mut lines = settings("break", "min", &points) + &format!("accept_score: {points}\n");
        if problem.authoring.declaration.is_some() && !has_script {
            lines += &format!("input_validator_flags: {}\n", yaml(folder));
        }
        if validation.gives_scores {
            lines += &format!("output_validator_flags: {}\n", yaml(&points));
        }
        package.write(&format!("data/secret/{folder}/testdata.yaml"), lines)?;
    }
    Ok(())
}

/// Prefixes a zero-padded number, since Kattis sorts cases and groups by name.
fn numbered(index: usize, count: usize, name: &str) -> String {
    let number = format!("{:0width$}", index + 1, width = count.to_string().len());
    if name.parse() == Ok(index + 1) { number } else { format!("{number}-{}", file_name(name)) }
}
