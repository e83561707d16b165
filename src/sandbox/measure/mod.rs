//! What a program uses: its processes, their time and memory, and its files.

pub mod folder;
pub mod interval;
mod memory;
pub mod meter;
pub mod space;
