//! Finds a problem and loads it. Every format gives the same [`Problem`].

mod accessory;
pub mod archive;
mod bundled;
mod copies;
mod encoding;
mod error;
mod example;
mod load;
mod locate;
pub mod loose;
mod model;
pub mod native;
pub mod package;
mod scoring;
mod submissions;

pub use accessory::testlib_of;
pub use error::Error;
pub use example::*;
pub use load::{load, load_draft};
pub use locate::{Listed, list};
pub use model::*;
pub use scoring::*;
