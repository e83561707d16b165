//! The back end for Linux: confinement, and starting and finding processes with the kernel's own calls.

pub mod confine;
pub mod signals;
pub mod spawn;
pub mod supervisor;
pub mod syscall_list;
pub mod tree;
