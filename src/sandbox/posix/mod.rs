//! The back end for macOS: limits, measurement and clean-up, and no confinement.
//!
//! The feature `posix` selects it on Linux, so that it can be tested there.

pub mod files;
pub mod host;
mod node;
pub mod signals;
pub mod spawn;
pub mod supervisor;
pub mod tree;
