//! What can go wrong on the judge's side of a run.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use crate::base::Level;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this host lacks the `{level}` sandbox: {reason}. {remedy}")]
    Unavailable { level: Level, reason: String, remedy: &'static str },
    #[error("cannot start {}: {cause}", program.display())]
    CannotStart { program: PathBuf, cause: io::Error },
    #[error("cannot show {} to a confined program: {cause}", path.display())]
    CannotShow { path: PathBuf, cause: io::Error },
    #[error(
        "the disk that holds {} is full; make room there, or choose another with TMPDIR or, for the cache, XDG_CACHE_HOME",
        .0.display()
    )]
    DiskFull(PathBuf),
    #[error("this host allows a program {what}; raise `ulimit -{flag}`, or the container's limit")]
    HostLimit { what: String, flag: char },
    #[error(
        "cannot tell whether the program kept to its time limit: it ignores SIGCHLD, which hides its children's CPU time"
    )]
    UncountedTime,
    #[error("the sandbox failed: {0}")]
    Failed(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

/// Adds context to an OS error: "cannot {attempt}: {cause}".
pub(super) trait Step<T> {
    fn step(self, attempt: impl Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Step<T> for Result<T, E> {
    fn step(self, attempt: impl Display) -> io::Result<T> {
        self.map_err(|cause| {
            let cause = cause.into();
            io::Error::new(cause.kind(), format!("cannot {attempt}: {cause}"))
        })
    }
}

/// The result of a C function that returns -1 and sets `errno` when it fails.
pub(super) fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}
