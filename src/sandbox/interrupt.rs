//! Stopping every run at once, from a signal handler.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering, fence};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static CANCEL_PIPE: OnceLock<(PipeReader, PipeWriter)> = OnceLock::new();

/// Ends every run, now and from now on, with [`Error::Interrupted`](super::Error). Async-signal-safe.
pub fn interrupt() {
    if INTERRUPTED.swap(true, Ordering::SeqCst) {
        return;
    }
    // Pairs with the fence in `cancel_fd`: either a new pipe is seen here, or its creator sees the flag.
    fence(Ordering::SeqCst);
    if let Some((_, write_end)) = CANCEL_PIPE.get() {
        let _ = rustix::io::write(write_end, b".");
    }
}

/// Whether the process was interrupted, or this thread's work was [cancelled](crate::sandbox::Cancellation).
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst) || crate::sandbox::cancellation::is_cancelled()
}

/// A pipe that stays readable after [`interrupt`]. Every launcher polls it.
pub(super) fn cancel_fd() -> io::Result<BorrowedFd<'static>> {
    if let Some((cancel_fd, _)) = CANCEL_PIPE.get() {
        return Ok(cancel_fd.as_fd());
    }
    let made = io::pipe()?;
    let (cancel_fd, _) = CANCEL_PIPE.get_or_init(|| made);
    fence(Ordering::SeqCst);
    Ok(cancel_fd.as_fd())
}
