//! Stopping the runs of one job, and no others.

use std::cell::RefCell;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::sync::Arc;

use parking_lot::Mutex;

thread_local! {
    static CURRENT: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

/// To a thread that it is applied to, cancelling is the same as an [`interrupt`](super::interrupt).
#[derive(Clone, Default)]
pub struct Cancellation(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_cancelled: bool,
    /// Made for the first run.
    pipe: Option<(Arc<PipeReader>, PipeWriter)>,
}

/// Restores the thread's earlier cancellation, even after a panic.
struct Restore(Option<Cancellation>);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl Cancellation {
    pub fn cancel(&self) {
        let mut state = self.0.lock();
        if !std::mem::replace(&mut state.is_cancelled, true)
            && let Some((_, write_end)) = &mut state.pipe
        {
            _ = write_end.write_all(b".");
        }
    }

    /// Covers the runs that `work` starts on this thread.
    pub fn applied_to<T>(&self, work: impl FnOnce() -> T) -> T {
        let _restore = Restore(CURRENT.replace(Some(self.clone())));
        work()
    }
}

pub(super) fn is_cancelled() -> bool {
    CURRENT.with_borrow(|current| current.as_ref().is_some_and(|current| current.0.lock().is_cancelled))
}

/// A pipe that stays readable once this thread's work is cancelled. A launcher polls it during a run.
pub(super) fn pipe() -> io::Result<Option<Arc<PipeReader>>> {
    let Some(current) = CURRENT.with_borrow(Clone::clone) else { return Ok(None) };
    let mut state = current.0.lock();
    if state.is_cancelled {
        return Err(io::ErrorKind::Interrupted.into());
    }
    if state.pipe.is_none() {
        let (read_end, write_end) = io::pipe()?;
        state.pipe = Some((read_end.into(), write_end));
    }
    Ok(state.pipe.as_ref().map(|(read_end, _)| read_end.clone()))
}
