//! Finds the jury submissions in `submissions/CATEGORY/` of a problem that is not a package.

use std::fs;
use std::path::{Path, PathBuf};

use super::Error;
use super::files::is_non_source;
use crate::base::{spelling, text};
use crate::model::{Category, Expectation, JurySubmission, Problem};

pub const FOLDER: &str = "submissions";

/// Whether `submissions/` has a category folder. Without one, it may hold contestants' work.
pub fn has_jury_submissions(root: &Path) -> bool {
    Category::ALL.iter().any(|category| root.join(FOLDER).join(category.folder()).is_dir())
}

pub fn add_jury_submissions(problem: &mut Problem) -> Result<(), Error> {
    let folder = problem.root.join(FOLDER);
    if !folder.is_dir() {
        return Ok(());
    }
    let mut folders = entries(&folder)?;
    folders.sort_by_key(|(name, _)| Category::from_folder(name));
    for (folder, path) in folders {
        let Some(category) = Category::from_folder(&folder) else {
            let known = Category::ALL.map(Category::folder);
            let remedy = match spelling::nearest(&folder, known) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("file it under one of {}", known.join(", ")),
            };
            let notice = format!("submissions/{folder} is in no category, so it is not verified; {remedy}");
            problem.notices.push(notice);
            continue;
        };
        for (name, path) in entries(&path)? {
            problem.authoring.jury_submissions.push(JurySubmission {
                name: format!("{folder}/{name}"),
                source: problem.submissions.files_at(path).into(),
                expectation: Expectation::Category(category),
                sets_time_limit: category == Category::Accepted,
            });
        }
    }
    Ok(())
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
