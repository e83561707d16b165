//! Locking without poison. A worker's panic is passed on where the worker is joined, so no lock need repeat it.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub fn lock<Held: ?Sized>(mutex: &Mutex<Held>) -> MutexGuard<'_, Held> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
