//! Grades a whole contest.
//!
//! The roster says who handed in what. Grading judges that into the store, or merging fills the store
//! from those of shards. Every report is then published from the store alone.

mod error;
mod grading;
mod html;
mod listing;
mod manifest;
mod merging;
mod mixture;
mod out;
pub mod publish;
mod ranking;
mod roster;
mod shard;
mod standings;
mod store;

pub use error::Error;
pub use grading::{Counts, Request};
pub use merging::Shards;
pub use out::Out;
pub use shard::Shard;
pub use standings::{Cell, Standings, Warning};
