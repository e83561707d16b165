//! Renders verifications, with a file for each format.

pub mod json;
pub mod junit;
pub mod text;
