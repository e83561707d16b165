//! The reference solutions.

fn main() {}
