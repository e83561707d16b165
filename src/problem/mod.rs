//! Finds a problem and loads it. Every format gives the same [`Problem`].

pub mod archive;
mod example;
mod model;
pub mod package;
mod scoring;

pub use example::*;
pub use model::*;
pub use scoring::*;
