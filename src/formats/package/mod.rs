//! What the loaders of Kattis and Polygon packages share.

mod contents;
pub mod kattis;
pub mod polygon;
#[cfg(test)]
pub mod tests;
mod yaml;

use std::io;
use std::path::{Path, PathBuf};

use crate::model::{Policy, Problem};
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

/// A package was judged by another system, whose rules hold for it.
const POLICY: Policy = Policy {
    verbatim_files: true,
    trusts_inputs: true,
    absolute_points: true,
    answers_may_be_hints: true,
    folders_are_groups: true,
};

/// Loads a package with its format's `read`.
pub fn load(folder: &Path, read: fn(&Contents, &mut Problem) -> Result<(), Error>) -> Result<Problem, Error> {
    let contents = Contents::open(folder)?;
    let root = contents.root().to_owned();
    let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut problem = Problem { name, root, policy: POLICY, ..Problem::default() };
    read(&contents, &mut problem)?;
    Ok(problem)
}
