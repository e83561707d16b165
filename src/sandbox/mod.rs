//! Runs a command confined and measures it. It reports facts and knows nothing of verdicts.
//!
//! A [`Sandbox`] is two small processes beside the judge. The *launcher* sets up the confinement once,
//! and then starts, watches and cleans up after one program at a time. Its parent, the *supervisor*, stays
//! outside the confinement and ends whatever is left when the launcher ends. The launcher ends when its
//! socket closes, so nothing outlives the judge, however the judge dies.
//!
//! The files of this folder run in the judge. `launcher` and `measure` run in those two processes. They leave
//! what differs between systems to a back end: `linux`, or `posix`, which confines nothing.

#![allow(unsafe_code)]

mod cancellation;
mod command;
mod error;
mod interrupt;
mod oom;

mod layout;
mod protocol;
mod stderr;
mod streams;

#[cfg(not(posix_backend))]
mod linux;
#[cfg(posix_backend)]
mod posix;

// Both have the same modules: `files`, `host`, `signals`, `spawn`, `supervisor` and `tree`.
#[cfg(not(posix_backend))]
use linux as backend;
#[cfg(posix_backend)]
use posix as backend;

mod measure;

mod launcher;

mod connection;
mod host;
mod runs;
mod shortage;

pub use backend::files::{pipe, unnamed as unnamed_file};
pub use cancellation::Cancellation;
pub use command::{Command, Exit, MAX_PROCESSES, MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES, Stop, Termination};
pub use error::{Error, explain_exhaustion};
pub use host::stack_ceiling;
pub use interrupt::{interrupt, is_interrupted};
pub use layout::View;
pub use oom::OomWatcher;
pub use runs::{Running, Sandbox};
pub use shortage::TOO_LARGE_MESSAGES;
pub use streams::{Input, readable};

#[cfg(test)]
mod tests;
