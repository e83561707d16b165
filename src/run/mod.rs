//! Runs a built program on one case and gives the verdict.

pub mod checker;
mod doubt;
mod ending;
mod furnish;
mod interaction;
mod rules;
mod runner;
mod spool;
mod tool;
mod transcript;

pub use checker::{BuiltChecker, detect_convention};
pub use ending::describe;
pub use rules::{Examiner, Rules};
pub use runner::{Patience, Runner, Trial};
pub use spool::Spool;
pub use tool::Tool;

use crate::{build, sandbox};

/// Why a case could not be judged. It is never the submission's fault.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub message: String,
    /// Whether a program of the problem's ran out of time, so that trying more cases would be slow.
    pub stalled: bool,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), stalled: false }
    }

    /// Says what was being done, ahead of what went wrong.
    pub fn during(self, context: impl std::fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    pub fn temporary_file(cause: std::io::Error) -> Self {
        let folder = crate::folders::of_temporary_files();
        Self::new(format!(
            "cannot use a temporary file in {}: {cause}; make room there, or set TMPDIR",
            folder.display()
        ))
    }
}

impl From<sandbox::Error> for Fault {
    fn from(error: sandbox::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<build::Error> for Fault {
    fn from(error: build::Error) -> Self {
        Self::new(error.to_string())
    }
}
