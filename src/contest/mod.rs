//! Grades a whole contest.
//!
//! `import` finds the submissions. `grading` judges them into the database, or `merging` fills it from
//! the databases of shards. `publish` then writes every report from the database, with the teacher's `marks`.

mod error;
mod grading;
mod html;
mod identical;
mod import;
mod listing;
mod manifest;
mod marks;
mod merging;
mod out;
pub mod publish;
mod ranking;
mod readings;
mod shard;
mod standings;
mod store;
mod table;

pub use error::Error;
pub use grading::{Counts, Request};
pub use marks::{Deadline, LatePenalty, Marking, Marks};
pub use merging::Shards;
pub use out::Out;
pub use shard::Shard;
pub use standings::{Cell, Standings, Warning};
