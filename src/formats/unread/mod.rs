//! Finds what would go unread around loose cases or a problem.toml, though it says how to judge.

mod graders;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::package::Reach;
use super::{Error, foreign, native, table};
use crate::model::Problem;

/// As deep as `data/secret/group` lies in a package.
const LEVELS_ABOVE: usize = 3;
const UNREAD_GRADER: &str = "this looks like code to build submissions with, and it would go unread";

/// Refuses what would change a verdict, and gives a notice for what only may. A relative path in `files` starts at the root.
pub fn check(problem: &Problem, files: &[PathBuf], own_programs: &[PathBuf]) -> Result<Vec<String>, Error> {
    let root = &problem.root;
    let has_settings = root.join(native::SETTINGS).exists();
    let has_cases = |folder: &PathBuf| {
        problem.cases.is_empty() || problem.cases.iter().any(|case| case.input.starts_with(folder))
    };
    let below = owners(files).into_iter().map(|owner| root.join(owner)).filter(has_cases);
    let mut notices = Vec::new();
    for folder in BTreeSet::from_iter(below.chain([root.clone()])) {
        let shown = |path: &Path| path.strip_prefix(root).unwrap_or(path).display().to_string();
        match table::marked(&folder).find(|found| !found.is_distinctive()) {
            Some(found) if !has_settings && found.is_read() => {
                let inner = shown(&folder.join(found.marker)).into();
                return Err(Error::HoldsProblems { folder: root.clone(), inner });
            }
            Some(found) if !has_settings => _ = found.load(&folder, Reach::default(), None)?,
            Some(found) => notices.push(format!(
                "{} is not read, so the limits, checker and scoring are those of {}",
                shown(&folder.join(found.marker)),
                native::SETTINGS
            )),
            None => {
                let names = BTreeSet::from_iter(
                    table::all()
                        .filter(|found| !found.is_distinctive())
                        .map(|found| folder.join(found.marker)),
                );
                let settings = names.iter().filter(|file| foreign::mentions_judging(file) && !has_settings);
                notices.extend(settings.map(|file| {
                    format!("{} is not read; give any limits or checker in it as flags", shown(file))
                }));
            }
        }
        for grader in graders::find(&folder) {
            if own_programs.iter().any(|program| grader.path.starts_with(program)) {
                continue;
            } else if grader.is_certain {
                return Err(refusal(grader.path, &folder, problem));
            }
            notices.push(format!("{} is not built with submissions", shown(&grader.path)));
        }
    }
    Ok(notices)
}

/// Refuses a grader where TPS would keep it. A Kattis package has `include` for that, and `graders` for scores.
pub fn refuse_grader_in_package(root: &Path) -> Result<(), Error> {
    let is_unread = |grader: &graders::Grader| {
        let is_in = |name: &&str| grader.path.starts_with(root.join(name));
        grader.is_certain && ["grader", "Grader", "stub", "stubs"].iter().any(is_in)
    };
    graders::find(root).into_iter().find(is_unread).map_or(Ok(()), |grader| {
        let remedy = "move it to include/LANGUAGE, or out of the package".to_owned();
        Err(Error::Unread { path: grader.path, fault: UNREAD_GRADER.to_owned(), remedy })
    })
}

/// The folders to which a marker or a grader among the files may belong.
fn owners(files: &[PathBuf]) -> BTreeSet<&Path> {
    let markers = Vec::from_iter(table::all().map(|found| found.marker));
    files
        .iter()
        .filter_map(|file| match markers.iter().find(|marker| file.ends_with(marker)) {
            Some(marker) => file.ancestors().nth(marker.split('/').count()),
            None => graders::owner(file),
        })
        .collect()
}

fn refusal(path: PathBuf, owner: &Path, problem: &Problem) -> Error {
    let mut remedy = "name its folder as `grader` in a problem.toml, or move this file away".to_owned();
    let first = problem.cases.first().and_then(|case| case.input.strip_prefix(owner).ok()?.iter().next());
    let holds_all = |folder: &PathBuf| {
        let mut files = problem.cases.iter().flat_map(|case| [&case.input].into_iter().chain(&case.answer));
        folder.is_dir() && files.all(|file| file.starts_with(folder))
    };
    if let Some(name) = first.filter(|name| holds_all(&owner.join(name))) {
        remedy += &format!(", or name the folder `{}` to judge whole programs on its cases", name.display());
    }
    Error::Unread { path, fault: UNREAD_GRADER.to_owned(), remedy }
}

/// A notice if a folder of loose cases is only a part of a problem.
pub fn above(folder: &Path) -> Option<String> {
    let marker = |outer: &Path| Some(outer.join(table::marked(outer).next()?.marker));
    let grader = || graders::find(folder.parent()?).into_iter().find(|grader| grader.is_certain);
    let unread =
        folder.ancestors().skip(1).take(LEVELS_ABOVE).find_map(marker).or_else(|| Some(grader()?.path))?;
    Some(format!(
        "{} is not read, since only a folder of cases was named; verdicts may differ from the whole problem's",
        unread.display()
    ))
}
