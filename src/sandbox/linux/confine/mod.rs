//! The means of confinement. `full` uses `identity`, `root` and `filter`; `basic` uses `identity`,
//! `rules`, `filter` and `broker`.

mod bpf;
pub mod broker;
pub mod filter;
pub mod identity;
pub mod root;
pub mod rules;
