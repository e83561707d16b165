//! Finds a problem and loads it. Every format gives the same [`Problem`](crate::model::Problem).

pub mod archive;
mod bundled;
mod cms;
mod error;
mod files;
#[cfg(test)]
pub mod fixtures;
mod foreign;
mod handouts;
mod inclusion;
mod interactor;
mod kattis;
mod library_checker;
mod load;
mod locate;
mod loose;
pub mod native;
mod overrides;
mod package;
mod polygon;
mod submissions;
mod table;
mod tps;
mod unread;

pub use error::Error;
pub use handouts::{attachments_folder, printed_statements};
use inclusion::include_cases;
pub use load::{load, load_draft};
pub use locate::{Listed, list, seen_from};
pub use overrides::{CheckerChoice, Overrides, given_checker};
