//! Why judging could not start, and why a case could not be judged.

use std::fmt::Display;
use std::io;

use crate::base::folders;
use crate::model::Verdict;
use crate::sandbox;
use crate::toolchain::build;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sandbox(#[from] sandbox::Error),
    #[error(transparent)]
    Build(#[from] build::Error),
    #[error("there is a time factor for `{0}`, which is not a language; `judge doctor` lists them")]
    UnknownLanguage(String),
    #[error("cannot start a thread: {0}; raise `ulimit -u` or the container's limit, or lower -j")]
    NoThread(io::Error),
    #[error("interrupted")]
    Interrupted,
}

/// A fault of the problem, the host or the judge. It becomes `JE`, and is never charged to the submission.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct JudgeError {
    pub message: String,
    /// `TLE`, `MLE` or `OLE`, if the fault is that one of the problem's programs passed that limit.
    pub exceeded: Option<Verdict>,
}

impl JudgeError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), exceeded: None }
    }

    /// Whether a program ran out of time, so that trying more cases would be slow.
    pub fn is_timeout(&self) -> bool {
        self.exceeded == Some(Verdict::TimeLimit)
    }

    /// Says what was being done, ahead of what went wrong.
    pub fn during(self, context: impl Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    pub fn temporary_file(cause: io::Error) -> Self {
        Self::new(folders::explain_temporary(&cause))
    }

    pub fn cache(cause: io::Error) -> Self {
        Self::new(format!(
            "cannot use the cache: {cause}; free some space, or set XDG_CACHE_HOME to another folder"
        ))
    }
}

impl From<Error> for JudgeError {
    fn from(error: Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<sandbox::Error> for JudgeError {
    fn from(error: sandbox::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<build::Error> for JudgeError {
    fn from(error: build::Error) -> Self {
        Self::new(error.to_string())
    }
}
