//! Build errors. Only [`Error::Compile`] is the submission's fault.

use std::io;
use std::path::{Path, PathBuf};

use crate::sandbox;
use crate::toolchain::language;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The compiler's output, or the limit that the build exceeded.
    #[error("{0}")]
    Compile(String),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Language(#[from] language::Error),
    #[error(transparent)]
    Sandbox(sandbox::Error),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error(
        "cannot keep a build in the cache: {0}; free some space, or set XDG_CACHE_HOME to another folder"
    )]
    Cache(io::Error),
    /// The file type or language is not supported on this host.
    #[error("{0}")]
    Unsupported(String),
    /// The host is at fault: a correct source would have failed to build too.
    #[error("{0}")]
    Host(String),
}

impl Error {
    pub(super) fn unreadable(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Unreadable { path: path.to_owned(), cause }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Cache(cause)
    }
}

impl From<sandbox::Error> for Error {
    fn from(error: sandbox::Error) -> Self {
        match error {
            sandbox::Error::Interrupted => Self::Interrupted,
            other => Self::Sandbox(other),
        }
    }
}
