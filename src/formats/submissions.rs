//! Finds the examples in `submissions/CATEGORY/` of a problem that is no package.

use std::fs;
use std::path::{Path, PathBuf};

use super::Error;
use super::accessory::is_accessory;
use crate::base::{spelling, text};
use crate::model::{Category, Expectation, JurySubmission, Problem, Source};

pub const FOLDER: &str = "submissions";

/// Without a category in it, the folder may as well hold the work of a class.
pub fn has_examples(root: &Path) -> bool {
    Category::ALL.iter().any(|category| root.join(FOLDER).join(category.folder()).is_dir())
}

pub fn add_examples(problem: &mut Problem) -> Result<(), Error> {
    let folder = problem.root.join(FOLDER);
    if !folder.is_dir() {
        return Ok(());
    }
    let entries = entries(&folder)?;
    let is_category = |name: &str| Category::ALL.iter().any(|category| category.folder() == name);
    for category in Category::ALL {
        let Some((_, path)) = entries.iter().find(|(name, _)| name == category.folder()) else { continue };
        problem.authoring.jury_submissions.extend(self::entries(path)?.into_iter().map(|(name, path)| {
            JurySubmission {
                name: format!("{}/{name}", category.folder()),
                source: Source::at(path),
                expectation: Expectation::Category(category),
                sets_time_limit: category == Category::Accepted,
            }
        }));
    }
    for (name, _) in entries.iter().filter(|(name, _)| !is_category(name)) {
        let folders = Category::ALL.map(Category::folder);
        let remedy = match spelling::nearest(name, folders) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("file it under one of {}", folders.join(", ")),
        };
        problem
            .notices
            .push(format!("submissions/{name} is in no category, so it is not verified; {remedy}"));
    }
    Ok(())
}

/// In natural order, without stray files and accessories.
fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::reading(folder))? {
        let entry = entry.map_err(Error::reading(folder))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !(text::is_junk(&name) || is_accessory(&entry.path())) {
            found.push((name, entry.path()));
        }
    }
    found.sort_by(|a, b| natord::compare(&a.0, &b.0).then_with(|| a.cmp(b)));
    Ok(found)
}
