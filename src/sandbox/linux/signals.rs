//! Signals in the supervisor and the launcher: all are blocked, and SIGCHLD is read from a signalfd.
//!
//! These are raw system calls, since glibc's wrappers leave out its two internal signals.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr;

use crate::sandbox::error::checked;

/// The kernel's set of signals: one bit each.
pub type Set = u64;

/// Blocks every signal and resets its disposition, since programs would inherit those that the judge ignored.
pub fn block_and_reset() {
    let (all, none) = (Set::MAX, ptr::null::<u8>());
    // SAFETY: the call only reads the set, whose size it is given.
    unsafe {
        libc::syscall(libc::SYS_rt_sigprocmask, libc::SIG_SETMASK, &raw const all, none, size_of::<Set>())
    };
    // Handler, flags, restorer and mask. All zeros asks for the default.
    let default = [0usize; 4];
    for signal in 1..=Set::BITS {
        // SAFETY: the action is as large as the kernel's. It refuses SIGKILL and SIGSTOP, which need no reset.
        unsafe { libc::syscall(libc::SYS_rt_sigaction, signal, &raw const default, none, size_of::<Set>()) };
    }
}

/// Readable when a child of the process that polls it has ended or stopped.
pub struct ChildSignal(OwnedFd);

impl ChildSignal {
    pub fn new() -> io::Result<Self> {
        let set: Set = 1 << (libc::SIGCHLD - 1);
        let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
        // SAFETY: the call only reads the set, and returns a new descriptor.
        unsafe {
            let made =
                checked(libc::syscall(libc::SYS_signalfd4, -1, &raw const set, size_of::<Set>(), flags))?;
            Ok(Self(OwnedFd::from_raw_fd(made as i32)))
        }
    }

    pub fn clear(&self) {
        let _ = rustix::io::read(&self.0, &mut [0; 2 * size_of::<libc::signalfd_siginfo>()]);
    }
}

impl AsFd for ChildSignal {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
