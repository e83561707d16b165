//! Grades a whole contest.
//!
//! `import` finds the submissions. `grading` judges them into the database, or `merging` fills it from
//! the databases of shards. `publish` then writes every report from the database alone.

mod error;
mod grading;
mod html;
mod import;
mod listing;
mod manifest;
mod merging;
mod multiple_mains;
mod out;
pub mod publish;
mod ranking;
mod shard;
mod standings;
mod store;

pub use error::Error;
pub use grading::{Counts, Request};
pub use merging::Shards;
pub use out::Out;
pub use shard::Shard;
pub use standings::{Cell, Standings, Warning};
