//! Loads a problem in our own format: a folder with a problem.toml.

mod declared;
mod expect;
mod fault;
mod format;
mod script;
pub mod settings;
mod subtasks;
mod task;
#[cfg(test)]
mod tests;
mod validators;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::fault::Fault;
use self::settings::Settings;
use super::{Error, loose, submissions, unread};
use crate::base::text;
use crate::model::{Case, CaseSettings, Problem, Scoring, Source, SubtaskScoring};

pub const SETTINGS: &str = "problem.toml";
pub const STATEMENT: &str = "statement.md";
/// The folder of files for contestants, such as a testing tool.
pub const ATTACHMENTS: &str = "attachments";
const TEST_DATA: &str = "testdata";

/// The title in a problem.toml, whatever else is wrong with it.
pub fn title(settings: &str) -> Option<String> {
    let (table, _) = toml::de::DeTable::parse_recoverable(settings);
    Some(table.get_ref().get("title")?.get_ref().as_str()?.to_owned())
}

/// The problem may have no cases yet.
pub fn load(folder: &Path) -> Result<Problem, Error> {
    let path = folder.join(SETTINGS);
    let text = text::read_toml(&path).map_err(Error::reading(&path))?;
    let Settings { mut problem, comparison, subtasks, scoring } =
        settings::read(&text, folder).map_err(|fault| Error::invalid(&path, fault))?;
    find_cases(&mut problem, CaseSettings { comparison, ..CaseSettings::default() })?;
    add_ungenerated_cases(&mut problem);
    subtasks::validate_and_assign(&mut problem, &subtasks);
    if subtasks.is_empty() && scoring != SubtaskScoring::Min {
        problem.scoring = Scoring::of_all_cases(problem.cases.len(), scoring);
    }
    submissions::add_jury_submissions(&mut problem)?;
    Ok(problem)
}

/// The test data is `testdata/NAME` beside `problems/`, else `testdata/` in the folder, else the folder.
fn find_cases(problem: &mut Problem, settings: CaseSettings) -> Result<(), Error> {
    problem.case_settings = settings.clone();
    let root = &problem.root;
    let parent = root.parent().filter(|parent| parent.ends_with("problems"));
    let beside =
        parent.zip(root.file_name()).map(|(parent, name)| parent.with_file_name(TEST_DATA).join(name));
    let inside = root.join(TEST_DATA);
    let separate = beside.iter().chain([&inside]).find(|folder| folder.symlink_metadata().is_ok());

    let mut skipped = programs(problem);
    skipped.extend(problem.submissions.grader.iter().flat_map(|grader| grader.files.clone()));
    skipped.extend(
        [root.join(submissions::FOLDER), root.join(ATTACHMENTS)].into_iter().chain(separate.cloned()),
    );
    let mut own = loose::find(root, &skipped, settings.clone())?;
    let mut others = std::mem::take(&mut own.others);
    let (data, found) = match separate {
        Some(data) => {
            let what = format!("a case outside {} is not judged", data.display());
            let names = own.cases.into_iter().map(|case| case.name).collect();
            problem.notices.extend(loose::notice(&what, names));
            (data.clone(), loose::find(data, &skipped, settings)?)
        }
        None if own.cases.is_empty() => (beside.unwrap_or_else(|| root.clone()), own),
        None => (root.clone(), own),
    };
    others.extend(found.others.iter().map(|file| data.join(file)));
    problem.data = data;
    problem.cases = found.cases;
    problem.notices.extend(found.notices);
    problem.notices.extend(unread::check(problem, &others, &programs(problem))?);
    Ok(())
}

/// Without a script's case a wrong answer could pass, so it is listed with a fault until it is written.
fn add_ungenerated_cases(problem: &mut Problem) {
    if problem.authoring.script.is_empty() {
        return;
    }
    let mut names = HashSet::<String>::from_iter(problem.cases.iter().map(|case| case.name.clone()));
    for line in problem.authoring.script.iter().filter(|line| names.insert(line.case.clone())) {
        problem.cases.push(Case {
            name: line.case.clone(),
            input: problem.data.join(format!("{}.in", line.case)),
            fault: Some(format!(
                "the case of the script's `{}` is not written yet; run `judge gen`",
                line.text
            )),
            settings: problem.case_settings.clone().into(),
            ..Case::default()
        });
    }
}

/// The paths of the problem's own programs, which hold no cases.
fn programs(problem: &Problem) -> Vec<PathBuf> {
    let path = |source: &Source| match source {
        Source::Files(files) => Some(files.path.clone()),
        Source::Command(_) => None,
    };
    let grader = problem.submissions.grader.iter().flat_map(|grader| grader.files.clone());
    problem.tools().filter_map(path).chain(grader).collect()
}
