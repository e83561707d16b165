//! The back end for Linux: confinement, and starting and finding processes with the kernel's own calls.

mod confine;
pub mod files;
pub mod host;
pub mod signals;
pub mod spawn;
pub mod supervisor;
mod syscall_list;
pub mod tree;
