//! Loads Kattis and Polygon packages.

mod contents;
mod kattis;
mod polygon;
#[cfg(test)]
pub mod tests;
mod yaml;

use std::io;
use std::path::{Path, PathBuf};

use crate::model::Problem;
use contents::Contents;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: {fault}", path.display())]
    Invalid { path: PathBuf, fault: String },
    #[error("{}: {what} is not supported; {remedy}", path.display())]
    Unsupported { path: PathBuf, what: String, remedy: &'static str },
    #[error("{} leads outside the package, to {}; put a copy in its place", path.display(), target.display())]
    Outside { path: PathBuf, target: PathBuf },
}

impl Error {
    fn lost_link(path: &Path) -> Self {
        Self::invalid(path, "it is a link that leads nowhere; mend or remove it")
    }

    fn saved_link(path: &Path) -> Self {
        Self::invalid(path, "it is a link that was saved as text; put a copy of what it names in its place")
    }

    fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    fn invalid(path: &Path, fault: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), fault: fault.to_string() }
    }

    fn unsupported(path: &Path, what: impl ToString, remedy: &'static str) -> Self {
        Self::Unsupported { path: path.to_owned(), what: what.to_string(), remedy }
    }
}

/// The file that marks each format.
pub const SETTINGS: [&str; 2] = [kattis::METADATA, polygon::DESCRIPTOR];

/// What marks a Kattis package that has lost its `problem.yaml`.
const KATTIS_PARTS: [&str; 9] = [
    "problem_statement",
    "input_validators",
    "input_format_validators",
    "output_validators",
    "output_validator",
    "graders",
    "submissions/accepted",
    ".timelimit",
    "domjudge-problem.ini",
];

/// Whether a folder is a Kattis or Polygon package. Cases in a `data` folder do not make it one.
pub fn is_package(folder: &Path) -> bool {
    let has = |part: &str| folder.join(part).symlink_metadata().is_ok();
    SETTINGS.into_iter().any(has)
        || ((has("data/secret") || has("data/sample"))
            && (KATTIS_PARTS.into_iter().any(has) || has_group_settings(&folder.join("data"))))
}

/// In `data`, `data/secret` or a group in that.
fn has_group_settings(data: &Path) -> bool {
    let entries = walkdir::WalkDir::new(data).max_depth(3).into_iter();
    let mut entries =
        entries.filter_entry(|entry| entry.depth() != 1 || entry.file_name() != "sample").flatten();
    entries.any(|entry| kattis::GROUP_SETTINGS.iter().any(|name| entry.file_name() == *name))
}

/// Loads a folder that [`is_package`].
pub fn load(folder: &Path) -> Result<Problem, Error> {
    let contents = Contents::open(folder)?;
    let root = contents.root().to_owned();
    let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut problem = Problem { name, root, is_package: true, ..Problem::default() };
    if contents.find(kattis::METADATA)?.is_none() && contents.find(polygon::DESCRIPTOR)?.is_some() {
        polygon::load(&contents, &mut problem)?;
    } else {
        kattis::load(&contents, &mut problem)?;
    }
    Ok(problem)
}
