//! What a program uses: its processes, their time and memory, and its files.

pub mod folder;
mod memory;
pub mod meter;
pub mod pace;
pub mod space;
pub mod tree;
