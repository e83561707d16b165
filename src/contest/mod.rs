//! Grades a whole contest.
//!
//! `import` finds the submissions. `grading` judges them into the database, or `merging` fills it from
//! the databases of shards. `publish` then writes every report from the database, with the teacher's `marks`.
//! A timed contest has a `config` with its `rules`, and `scoring` makes its scoreboard.

pub mod clics;
pub mod clock;
pub mod config;
mod error;
mod grading;
mod hiding;
pub mod html;
mod identical;
mod import;
pub mod listing;
pub mod manifest;
mod marks;
mod merging;
mod out;
pub mod publish;
mod ranking;
mod readings;
pub mod rules;
pub mod scoring;
mod shard;
pub mod standings;
pub mod store;
pub mod summary;
pub mod table;
mod timeline;

pub use error::Error;
pub use grading::{Counts, Request, check_setup, skip_policy};
pub use import::by_name_order;
pub use import::log::COLUMNS as LOG_COLUMNS;
pub use marks::{Deadline, LatePenalty, Marking, Marks, roster_names};
pub use merging::Shards;
pub use out::Out;
pub use shard::Shard;
pub use standings::{Cell, Standings, Warning};
