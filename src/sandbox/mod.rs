//! Runs a command confined and measures it. It reports facts and knows nothing of verdicts.

mod level;

pub use level::Level;
