//! Lays the cases out as `data/sample` and `data/secret`, with a group for each subtask.

use std::collections::HashSet;
use std::os::unix::fs::symlink;

use crate::base::units::show_score;
use crate::engine::Prepared;
use crate::model::{Case, Problem, Scoring, Subtask, SubtaskScoring};
use crate::workflows::export::handouts;
use crate::workflows::export::names::{file_name, new_file_name, yaml};
use crate::workflows::export::package::case_files;
use crate::workflows::export::{Error, Package};

pub struct Group {
    /// Its folder in `data/secret`, which is also the flag that its input validator gets.
    pub folder: String,
    pub subtask: Subtask,
}

/// Which validators get a flag from each group.
#[derive(Clone, Copy)]
pub struct Flags {
    pub input: bool,
    pub output: bool,
}

/// A group for each subtask, and none for a pass-fail problem. Secret cases that are in no subtask are
/// added to `problem` as a subtask of 0 points.
pub fn groups(problem: &mut Problem) -> Vec<Group> {
    let secret =
        Vec::from_iter((0..problem.cases.len()).filter(|&at| !is_public(problem, &problem.cases[at])));
    let Scoring::Subtasks(subtasks) = &mut problem.scoring else { return Vec::new() };
    let filed = HashSet::<usize>::from_iter(subtasks.iter().flat_map(|subtask| subtask.cases.clone()));
    let cases = Vec::from_iter(secret.into_iter().filter(|case| !filed.contains(case)));
    if !cases.is_empty() {
        subtasks.push(Subtask { name: "unscored".to_owned(), points: 0.0, cases, ..Subtask::default() });
    }
    let group = |(at, subtask): (usize, &Subtask)| Group {
        folder: numbered(at, subtasks.len(), &subtask.name),
        subtask: subtask.clone(),
    };
    subtasks.iter().enumerate().map(group).collect()
}

/// An interactor's input is what contestants have to find out, so it is secret even in a sample.
fn is_public(problem: &Problem, case: &Case) -> bool {
    case.is_sample && problem.task.interactor().is_none()
}

/// The cases in the order in which a package first runs them.
pub fn order(problem: &Problem) -> Vec<usize> {
    let (public, mut secret): (Vec<_>, Vec<_>) =
        (0..problem.cases.len()).partition(|&case| is_public(problem, &problem.cases[case]));
    secret.sort_by_key(|&case| !problem.cases[case].is_sample);
    let grouped = problem.scoring.subtasks().into_iter().flat_map(|(_, cases)| cases);
    let mut seen = HashSet::new();
    public.into_iter().chain(grouped).chain(secret).filter(|&case| seen.insert(case)).collect()
}

pub fn write(
    package: &mut Package,
    prepared: &Prepared,
    groups: &[Group],
    flags: Flags,
) -> Result<(), Error> {
    let problem = &prepared.problem;
    let (samples, mut secret): (Vec<_>, Vec<_>) =
        order(problem).into_iter().partition(|&case| is_public(problem, &problem.cases[case]));
    if secret.is_empty() && groups.is_empty() {
        package.notices.push("every case is a sample, so the samples are the secret cases too".to_owned());
        secret.clone_from(&samples);
    }
    let has_interactions = write_interactions(package, problem)?;
    let mut folders = vec![("sample".to_owned(), &samples[..])];
    if groups.is_empty() {
        folders.push(("secret".to_owned(), &secret));
    } else {
        write_totals(package, groups, has_interactions || !samples.is_empty())?;
    }
    for group in groups {
        folders.extend(write_group(package, group, flags)?);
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
                for (extension, content) in ["in", "ans"].into_iter().zip(case_files(prepared, case)?) {
                    package.write_spool(&path(extension), &content)?;
                }
                written[at] = Some(stem);
            }
        }
    }
    Ok(())
}

/// Returns whether there are any.
fn write_interactions(package: &mut Package, problem: &Problem) -> Result<bool, Error> {
    let (interactions, mut taken) = (handouts::interactions(problem)?, HashSet::new());
    for (name, text) in &interactions {
        package.write(&format!("data/sample/{}", new_file_name(name, &mut taken)), text)?;
    }
    let hidden = problem.cases.iter().find(|case| case.is_sample && !is_public(problem, case));
    if let (Some(case), true) = (hidden, interactions.is_empty()) {
        package.notices.push(format!(
            "an interactor's input stays secret, so the package has no sample; write one as {}.interaction",
            case.name
        ));
    }
    Ok(!interactions.is_empty())
}

const ANY_GROUP: &str = "first_error accept_if_any_accepted";

fn settings(on_reject: &str, flags: &str, most: &str) -> String {
    format!("on_reject: {on_reject}\ngrader_flags: {flags}\nrange: 0 {most}\n")
}

/// Each group earns its points whatever the others do, and the samples earn nothing.
fn write_totals(package: &Package, groups: &[Group], has_samples: bool) -> Result<(), Error> {
    let total = show_score(groups.iter().map(|group| group.subtask.points).sum());
    package.write("data/testdata.yaml", settings("continue", "ignore_sample", &total))?;
    package.write("data/secret/testdata.yaml", settings("continue", ANY_GROUP, &total))?;
    if has_samples {
        package.write(
            "data/sample/testdata.yaml",
            settings("continue", "first_error", "0") + "accept_score: 0\n",
        )?;
    }
    Ok(())
}

/// Writes its scoring, and gives the folders that are to hold its cases.
fn write_group<'a>(
    package: &Package,
    group: &'a Group,
    flags: Flags,
) -> Result<Vec<(String, &'a [usize])>, Error> {
    let (folder, cases) = (format!("secret/{}", group.folder), &group.subtask.cases);
    let points = show_score(group.subtask.points);
    let mut lines = settings("break", "min", &points) + &format!("accept_score: {points}\n");
    if flags.input {
        lines += &format!("input_validator_flags: {}\n", yaml(&group.folder));
    }
    if flags.output {
        lines += &format!("output_validator_flags: {}\n", yaml(&points));
    }
    let mut folders = vec![(folder.clone(), &cases[..])];
    if group.subtask.rule == SubtaskScoring::Sum {
        // DOMjudge gives a group of cases all its points or none, so each case is a group.
        let mean = settings("continue", &format!("avg {ANY_GROUP}"), &points);
        package.write(&format!("data/{folder}/testdata.yaml"), mean)?;
        let own = |(at, case)| (format!("{folder}/{}", number(at, cases.len())), case);
        folders = cases.chunks(1).enumerate().map(own).collect();
    }
    folders
        .iter()
        .try_for_each(|(folder, _)| package.write(&format!("data/{folder}/testdata.yaml"), &lines))?;
    Ok(folders)
}

fn number(index: usize, count: usize) -> String {
    format!("{:0width$}", index + 1, width = count.to_string().len())
}

/// Prefixes a zero-padded number, since Kattis sorts cases and groups by name.
fn numbered(index: usize, count: usize, name: &str) -> String {
    let number = number(index, count);
    if name.parse() == Ok(index + 1) { number } else { format!("{number}-{}", file_name(name)) }
}
