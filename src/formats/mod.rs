//! Finds a problem and loads it. Every format gives the same [`Problem`](crate::model::Problem).

mod accessory;
pub mod archive;
mod bundled;
mod error;
mod load;
mod locate;
pub mod loose;
pub mod native;
pub mod package;
mod submissions;

pub use accessory::testlib_of;
pub use error::Error;
pub use load::{load, load_draft};
pub use locate::{Listed, list};
