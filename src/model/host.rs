//! What a loader may ask of the machine that will judge the problem.

use std::fmt::Debug;
use std::path::PathBuf;

use super::{Problem, Source};

pub trait Host: Debug + Send + Sync {
    /// What the user lets every program read.
    fn exposed(&self) -> &[PathBuf];

    /// What one of the problem's programs prints in the sandbox, now or in an earlier run.
    fn output_of(&self, program: &Source, problem: &Problem) -> Result<String, String>;
}
