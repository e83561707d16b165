//! Stopping every run at once, from a signal handler.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering, fence};

use rustix::event::{EventfdFlags, eventfd};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static CANCEL_FD: OnceLock<OwnedFd> = OnceLock::new();

/// Ends every run, now and from now on, with [`Error::Interrupted`](super::Error). Async-signal-safe.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
    // Pairs with the fence in `cancel_fd`: either a new eventfd is seen here, or its creator sees the flag.
    fence(Ordering::SeqCst);
    if let Some(cancel_fd) = CANCEL_FD.get() {
        let _ = rustix::io::write(cancel_fd, &1u64.to_ne_bytes());
    }
}

/// Whether the process was interrupted, or this thread's work was [cancelled](crate::sandbox::Cancellation).
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst) || crate::sandbox::cancellation::is_cancelled()
}

/// An eventfd that stays readable after [`interrupt`]. Every launcher polls it.
pub(super) fn cancel_fd() -> io::Result<BorrowedFd<'static>> {
    if let Some(cancel_fd) = CANCEL_FD.get() {
        return Ok(cancel_fd.as_fd());
    }
    let made = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
    let cancel_fd = CANCEL_FD.get_or_init(|| made);
    fence(Ordering::SeqCst);
    Ok(cancel_fd.as_fd())
}
