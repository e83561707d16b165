//! The pages. Each is rendered here, and works with no script. `live.js` keeps the parts marked `data-live` current.

pub mod accounts;
pub mod assets;
mod download;
mod frame;
pub mod jury;
pub mod login;
mod parts;
pub mod problems;
pub mod questions;
pub mod scoreboard;
pub mod submissions;

pub use self::download::attachment;
pub use self::frame::refusal;
