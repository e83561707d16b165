//! Why a problem cannot be loaded.

use std::io;
use std::path::{Path, PathBuf};

use super::archive;

const OTHER_LINK_REMEDIES: &str = ", have the package's Git repository track it, or name it with --expose, which shows it to submissions too";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no file or folder {}", .0.display())]
    NoSuchPath(PathBuf),
    #[error("`{name}` is not a folder, zip or known problem; {hint}")]
    UnknownName { name: String, hint: String },
    #[error("{} is not a problem folder or package; name a folder of cases, a package, a zip or a problem in `judge list`", .0.display())]
    NotAProblem(PathBuf),
    #[error("{} is not a problem itself, but holds {}; name the problem's own folder", folder.display(), inner.display())]
    HoldsProblems { folder: PathBuf, inner: PathBuf },
    #[error("{} would not be read; rename it to {meant}", path.display())]
    MisnamedSettings { path: PathBuf, meant: &'static str },
    #[error("no cases in {}; {sought}{hint}", folder.display())]
    NoCases { folder: PathBuf, sought: &'static str, hint: String },
    #[error("{} holds more than the limit of {limit} files; name the folder that has the cases", folder.display())]
    TooManyFiles { folder: PathBuf, limit: usize },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot unpack the problem into the cache; free some space, or set XDG_CACHE_HOME")]
    Cache(#[from] io::Error),
    #[error("{}: {fault}", path.display())]
    Invalid { path: PathBuf, fault: String },
    #[error("{}: {what} is not supported; {remedy}", path.display())]
    Unsupported { path: PathBuf, what: String, remedy: &'static str },
    /// The remedy is to change the problem's folder, or to name one inside it.
    #[error("{}: {fault}; {remedy}", path.display())]
    Unread { path: PathBuf, fault: String, remedy: String },
    #[error(
        "{} leads outside the package, to {}; put a copy in its place{}",
        path.display(),
        target.display(),
        if *could_be_allowed { OTHER_LINK_REMEDIES } else { "" }
    )]
    Outside { path: PathBuf, target: PathBuf, could_be_allowed: bool },
    #[error("in {}: {cause}", zip.display())]
    InZip { zip: PathBuf, cause: Box<Error> },
    #[error(transparent)]
    Archive(#[from] archive::Error),
}

impl Error {
    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub(super) fn invalid(path: &Path, fault: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), fault: fault.to_string() }
    }

    pub(super) fn unsupported(path: &Path, what: impl ToString, remedy: &'static str) -> Self {
        Self::Unsupported { path: path.to_owned(), what: what.to_string(), remedy }
    }
}
