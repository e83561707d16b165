//! Signals in the supervisor and the launcher: all are blocked but SIGCHLD, whose handler writes to a socket.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;

/// The highest signal of any system that is supported. Lower numbers that are no signal are refused.
const LAST_SIGNAL: libc::c_int = 64;

/// Blocks signals and resets their dispositions, since programs would inherit those that the judge ignored.
pub fn block_and_reset() {
    // SAFETY: the calls only touch the set, and install no handler.
    unsafe {
        let mut blocked: libc::sigset_t = std::mem::zeroed();
        libc::sigfillset(&raw mut blocked);
        libc::sigdelset(&raw mut blocked, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_SETMASK, &raw const blocked, std::ptr::null_mut());
        for signal in 1..=LAST_SIGNAL {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
}

/// For a child that is about to become a program.
pub fn unblock() {
    // SAFETY: the calls only touch the set.
    unsafe {
        let mut none: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&raw mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &raw const none, std::ptr::null_mut());
    }
}

/// Readable when a child of the process that polls it has ended or stopped.
pub struct ChildSignal(UnixStream);

impl ChildSignal {
    pub fn new() -> io::Result<Self> {
        let (read_end, write_end) = UnixStream::pair()?;
        read_end.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, write_end)?;
        Ok(Self(read_end))
    }

    pub fn clear(&self) {
        let _ = (&self.0).read(&mut [0; 256]);
    }
}

impl AsFd for ChildSignal {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
