//! Reads a task's subtasks, with their cases and their validators.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::cases::{self, Members};
use super::{gen_data, programs, read_json};
use crate::formats::Error;
use crate::formats::package::Contents;
use crate::model::{CaseSettings, Problem, Subtask, Validator, ValidatorKind};

pub const LIST: &str = "subtasks.json";
/// An export's, with a file for each subtask.
pub const FOLDER: &str = "subtasks";

#[derive(Deserialize)]
struct List {
    subtasks: BTreeMap<String, Listed>,
    #[serde(default)]
    global_validators: Vec<String>,
    #[serde(default)]
    subtask_sensitive_validators: Vec<String>,
}

#[derive(Deserialize)]
struct Listed {
    index: i64,
    score: f64,
    #[serde(default)]
    validators: Vec<String>,
}

#[derive(Deserialize)]
struct Exported {
    score: f64,
    testcases: Vec<String>,
}

pub fn of_source(contents: &Contents, problem: &mut Problem) -> Result<Vec<Subtask>, Error> {
    let list: List = read_json(contents, LIST)?;
    let mut listed = Vec::from_iter(&list.subtasks);
    listed.sort_by_key(|(_, subtask)| subtask.index);
    let points = listed.into_iter().map(|(name, subtask)| (name.clone(), subtask.score)).collect();
    let members = cases::of_source(contents, problem)?;
    let subtasks = join(&contents.root.join(LIST), points, members, problem)?;
    add_validators(contents, &list, &subtasks, problem)?;
    Ok(subtasks)
}

pub fn of_export(contents: &Contents, problem: &mut Problem) -> Result<Vec<Subtask>, Error> {
    let (mut points, mut listed) = (Vec::<(String, f64)>::new(), Vec::new());
    for entry in contents.list(FOLDER)? {
        let Some(stem) = entry.name.strip_suffix(".json") else { continue };
        let Exported { score, testcases } = read_json(contents, &entry.path)?;
        let numbered = stem.split_once('-').filter(|(number, _)| number.parse::<u32>().is_ok());
        let name = numbered.map_or(stem, |(_, name)| name);
        let name = if points.iter().any(|(other, _)| other == name) { stem } else { name };
        points.push((name.to_owned(), score));
        listed.extend(testcases.into_iter().map(|test| (name.to_owned(), test)));
    }
    let members = cases::stored(contents, listed, problem)?;
    join(&contents.root.join(FOLDER), points, members, problem)
}

/// Gives each subtask its cases, and marks the samples.
fn join(
    path: &Path,
    points: Vec<(String, f64)>,
    mut members: Members,
    problem: &mut Problem,
) -> Result<Vec<Subtask>, Error> {
    let mut subtasks = Vec::new();
    for (name, points) in points {
        let cases = Vec::from_iter(members.remove(&name).unwrap_or_default());
        if points < 0.0 || (points > 0.0 && cases.is_empty()) {
            let fault = if points < 0.0 { "a negative score" } else { "a score, but no tests" };
            return Err(Error::invalid(path, format!("the subtask `{name}` has {fault}")));
        }
        // A grader's tests often hold a secret line, which even a sample must not show.
        if name == "samples" && problem.submissions.grader.is_none() {
            cases.iter().for_each(|&case| problem.cases[case].is_sample = true);
        }
        if !cases.is_empty() {
            subtasks.push(Subtask { name, points, cases, ..Subtask::default() });
        }
    }
    match members.keys().next() {
        Some(name) => {
            Err(Error::invalid(path, format!("the subtask `{name}` has tests, but is not listed here")))
        }
        None => Ok(subtasks),
    }
}

/// Each distinct command is one validator, which skips the cases of the subtasks that do not name it.
fn add_validators(
    contents: &Contents,
    list: &List,
    subtasks: &[Subtask],
    problem: &mut Problem,
) -> Result<(), Error> {
    let mut cases_of = BTreeMap::<String, BTreeSet<usize>>::new();
    for Subtask { name, cases, .. } in subtasks {
        let sensitive = list.subtask_sensitive_validators.iter().map(|text| text.replace("{subtask}", name));
        let plain = list.global_validators.iter().chain(&list.subtasks[name].validators).cloned();
        plain.chain(sensitive).for_each(|command| cases_of.entry(command).or_default().extend(cases));
    }
    for (name, cases) in cases_of {
        let invalid =
            || Error::invalid(&contents.root.join(LIST), format!("`{name}` is not a validator's command"));
        let (file, args) = gen_data::split(&name).ok_or_else(invalid)?;
        let path = format!("validator/{file}");
        let kind = if contents.root.join(&path).is_file() {
            ValidatorKind::Program { source: programs::tool(contents, &path)?.into(), passing: &[0] }
        } else {
            ValidatorKind::Unsupported(format!("there is no file {path}"))
        };
        let apply = |settings: &mut CaseSettings, is_validated: bool| {
            if is_validated {
                settings.named_validator_args.insert(name.clone(), args.clone());
            } else {
                settings.skipped_validators.push(name.clone());
            }
        };
        apply(&mut problem.case_settings, list.global_validators.contains(&name));
        for (index, case) in problem.cases.iter_mut().enumerate() {
            apply(Arc::make_mut(&mut case.settings), cases.contains(&index));
        }
        problem.authoring.validators.push(Validator::new(name, kind));
    }
    Ok(())
}
