//! Finds a problem and loads it. Every format gives the same [`Problem`](crate::model::Problem).

mod accessory;
pub mod archive;
mod bundled;
mod error;
mod interactor;
mod load;
mod locate;
pub mod loose;
pub mod native;
mod overrides;
pub mod package;
mod submissions;
mod table;

pub use error::Error;
pub use load::{load, load_draft};
pub use locate::{Listed, list};
pub use overrides::{CheckerChoice, Overrides, given_checker};
