//! What the loaders of packages share.

mod contents;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use self::contents::*;
use super::Error;
use super::files::file_name;
use crate::model::{Cleaning, Policy, Problem};

/// Packages keep the rules of the system that they were made for.
const POLICY: Policy = Policy {
    cleaning: Cleaning::None,
    checkers_see_submission: false,
    trusts_inputs: true,
    absolute_points: true,
    answers_may_be_hints: true,
    folders_are_groups: true,
};

/// Loads a package with its format's `read`.
pub fn load(folder: &Path, read: fn(&Contents, &mut Problem) -> Result<(), Error>) -> Result<Problem, Error> {
    let contents = Contents::open(folder)?;
    let root = contents.root.clone();
    let name = file_name(&root).into_owned();
    let mut problem = Problem { name, root, policy: POLICY, ..Problem::default() };
    read(&contents, &mut problem)?;
    Ok(problem)
}
