//! What a program uses: its processes, their time and memory, and its files.

pub mod folder;
pub mod interval;
#[cfg(target_os = "macos")]
pub mod libproc;
#[cfg(target_os = "linux")]
mod memory;
pub mod meter;
pub mod process;
#[cfg(target_os = "linux")]
pub mod procfs;
pub mod space;

// POSIX has no way to ask what a running process uses, so this goes by the system and not by the back end.
#[cfg(target_os = "macos")]
pub use libproc as system;
#[cfg(target_os = "linux")]
pub use procfs as system;
