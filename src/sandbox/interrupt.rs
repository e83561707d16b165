//! Stopping every run at once, from a signal handler.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering, fence};

use rustix::event::{EventfdFlags, eventfd};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static BELL: OnceLock<OwnedFd> = OnceLock::new();

/// Ends every run, now and from now on, with [`Error::Interrupted`](super::Error). Async-signal-safe.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
    // Either a bell made at this moment is seen here, or its maker sees the flag before running anything.
    fence(Ordering::SeqCst);
    if let Some(bell) = BELL.get() {
        let _ = rustix::io::write(bell, &1u64.to_ne_bytes());
    }
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

/// Readable for ever after [`interrupt`]. Every launcher watches it.
pub(super) fn bell() -> io::Result<BorrowedFd<'static>> {
    if let Some(bell) = BELL.get() {
        return Ok(bell.as_fd());
    }
    let made = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
    let bell = BELL.get_or_init(|| made);
    fence(Ordering::SeqCst);
    Ok(bell.as_fd())
}
