//! Which sandbox levels this host offers.

use rustix::process::{Resource, getrlimit};

pub(super) use super::backend::host::{connect, setup};
use super::backend::host::{remedy, why_unavailable};
use super::error::Error;
use super::interrupt::is_interrupted;
use crate::base::Level;

impl Level {
    /// The strongest level that this host offers.
    pub fn best() -> Self {
        let best = [Self::Full, Self::Basic]
            .into_iter()
            .find(|level| why_unavailable(*level).is_none())
            .unwrap_or(Self::Off);
        tracing::debug!("the strongest sandbox level on this host is `{best}`");
        best
    }

    /// This level, or why the host lacks it and what to do about that.
    pub fn require(self) -> Result<Self, Error> {
        let Some(reason) = why_unavailable(self) else { return Ok(self) };
        if is_interrupted() {
            return Err(Error::Interrupted);
        }
        Err(Error::Unavailable { level: self, reason: reason.to_owned(), remedy: remedy(self) })
    }
}

/// The most stack that a program can get, if the judge was started under a hard limit (`ulimit -Hs`).
pub fn stack_ceiling() -> Option<u64> {
    getrlimit(Resource::Stack).maximum
}
