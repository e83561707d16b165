//! Problems, submissions and results, whatever format they came in. Nothing here reads a file.

mod encoding;
mod jury;
mod outcome;
mod problem;
mod scoring;
mod source;
mod verdict;

pub use jury::*;
pub use outcome::*;
pub use problem::*;
pub use scoring::*;
pub use source::*;
pub use verdict::Verdict;
