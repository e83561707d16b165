//! Problems, submissions and results, whatever format they came in. Nothing here reads a file.

mod authoring;
mod case;
mod encoding;
mod host;
mod jury;
mod outcome;
mod problem;
mod scoring;
mod source;
mod task;
mod verdict;

pub use authoring::*;
pub use case::*;
pub use host::Host;
pub use jury::*;
pub use outcome::*;
pub use problem::*;
pub use scoring::*;
pub use source::*;
pub use task::*;
pub use verdict::Verdict;
