//! The language table, and building a source into a program.

pub mod build;
pub mod language;
