//! Why a case could not be judged.

use crate::sandbox;
use crate::toolchain::build;

/// A fault of the problem, the host or the judge. It becomes `JE`, and is never the submission's fault.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct JudgeError {
    pub message: String,
    /// Whether a program of the problem's ran out of time, so that trying more cases would be slow.
    pub stalled: bool,
}

impl JudgeError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), stalled: false }
    }

    /// Says what was being done, ahead of what went wrong.
    pub fn during(self, context: impl std::fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    pub fn temporary_file(cause: std::io::Error) -> Self {
        let folder = crate::base::folders::of_temporary_files();
        Self::new(format!(
            "cannot use a temporary file in {}: {cause}; make room there, or set TMPDIR",
            folder.display()
        ))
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
