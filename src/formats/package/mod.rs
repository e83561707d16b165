//! What the loaders of packages share.

mod contents;
mod program;
mod reach;
#[cfg(test)]
mod tests;

pub use self::contents::*;
pub use self::reach::Reach;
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

/// A format's loader.
pub type Read = fn(&Contents, &mut Problem) -> Result<(), Error>;

pub fn load(contents: Contents, read: Read) -> Result<Problem, Error> {
    let root = contents.root.clone();
    let name = file_name(&root).into_owned();
    let mut problem = Problem { name, root, policy: POLICY, ..Problem::default() };
    read(&contents, &mut problem)?;
    Ok(Problem { linked: contents.linked.take(), ..problem })
}
