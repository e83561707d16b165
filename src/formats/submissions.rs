//! Finds the jury submissions in `submissions/CATEGORY/` of a problem that is not a package.

use std::fs;
use std::path::{Path, PathBuf};

use super::Error;
use super::files::is_non_source;
use crate::base::{spelling, text};
use crate::model::{Category, Expectation, JurySubmission, Problem};

pub const FOLDER: &str = "submissions";
const KATTIS_RULES: &str = "submissions.yaml";

/// Whether `submissions/` has a category folder. Without one, it may hold contestants' work.
pub fn has_jury_submissions(root: &Path) -> bool {
    Category::ALL.iter().any(|category| root.join(FOLDER).join(category.folder()).is_dir())
}

pub fn add_jury_submissions(problem: &mut Problem) -> Result<(), Error> {
    let folder = problem.root.join(FOLDER);
    if !folder.is_dir() {
        return Ok(());
    }
    if folder.join(KATTIS_RULES).exists() {
        problem.notices.push(format!(
            "submissions/{KATTIS_RULES} is read only in a Kattis package; state the results in [expect] in problem.toml"
        ));
    }
    let mut folders = entries(&folder)?;
    folders.retain(|(name, _)| name != KATTIS_RULES);
    folders.sort_by_key(|(name, _)| Category::from_folder(name));
    for (folder, path) in folders {
        let category = Category::from_folder(&folder);
        let is_expected = |name: &String| problem.authoring.expected.contains_key(name);
        let mut programs = vec![(folder.clone(), path.clone())];
        if category.is_some() || (path.is_dir() && !is_expected(&folder)) {
            programs =
                entries(&path)?.into_iter().map(|(name, path)| (format!("{folder}/{name}"), path)).collect();
        }
        // One that `[expect]` names needs no category.
        let (known, unknown): (Vec<_>, Vec<_>) =
            programs.into_iter().partition(|(name, _)| category.is_some() || is_expected(name));
        if category.is_none() && known.is_empty() {
            problem.notices.push(unfiled_notice(&folder));
        } else {
            problem.notices.extend(unknown.iter().map(|(name, _)| unfiled_notice(name)));
        }
        for (name, path) in known {
            problem.authoring.jury_submissions.push(JurySubmission {
                name,
                source: problem.submissions.files_at(path).into(),
                expectation: category.map_or(Expectation::Rules(Vec::new()), Expectation::Category),
                sets_time_limit: category == Some(Category::Accepted),
            });
        }
    }
    Ok(())
}

fn unfiled_notice(name: &str) -> String {
    let known = Category::ALL.map(Category::folder);
    let remedy = match spelling::nearest(name, known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("file it under one of {}", known.join(", ")),
    };
    format!("submissions/{name} is in no category, so it is not verified; {remedy}")
}

/// In natural order, without junk and non-source files.
fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::reading(folder))? {
        let entry = entry.map_err(Error::reading(folder))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !(text::is_junk(&name) || is_non_source(&entry.path())) {
            found.push((name, entry.path()));
        }
    }
    found.sort_by(|a, b| natord::compare(&a.0, &b.0).then_with(|| a.cmp(b)));
    Ok(found)
}
