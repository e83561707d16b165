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
    #[error("the sandbox failed: {}", explain_exhaustion(&.0.to_string()).unwrap_or_else(|| .0.to_string()))]
    Failed(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

/// The message with a remedy, if it says that the judge ran out of processes or files. It takes text, since
/// that is how errors come from the launcher and from tools.
pub fn explain_exhaustion(message: &str) -> Option<String> {
    let flags = [(libc::EAGAIN, 'u'), (libc::EMFILE, 'n')];
    let says = |errno| message.contains(&io::Error::from_raw_os_error(errno).to_string());
    let (_, flag) = flags.into_iter().find(|(errno, _)| says(*errno))?;
    Some(format!("{message}; raise `ulimit -{flag}` or the container's limit, or lower -j"))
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
