//! What every layer uses: units, text, the judge's folders and its cache.

pub mod cache;
pub mod constants;
pub mod executable;
pub mod folders;
pub mod key;
mod level;
pub mod spelling;
pub mod temporary;
pub mod text;
pub mod threads;
pub mod units;

pub use level::Level;
