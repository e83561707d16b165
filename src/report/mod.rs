//! Renders an outcome, with a file for each format.
