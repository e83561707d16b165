//! Keeps the cache entries that hold inputs and answers from being evicted while cases point into them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use super::{Judge, JudgeError};
use crate::base::cache::Entry;
use crate::base::key::Key;
use crate::model::Problem;

/// Each entry that is in use, and the judge's own hold on it until a problem takes that over.
pub type Leases = HashMap<Key, (Weak<Entry>, Option<Arc<Entry>>)>;

impl Judge {
    /// The cache entry for a key. It is not evicted while the judge lives, or the problem that it is handed to.
    pub(super) fn lease(&self, key: Key) -> Result<Arc<Entry>, JudgeError> {
        let mut leases = self.leases.lock();
        let entry = match leases.get(&key).and_then(|(entry, _)| entry.upgrade()) {
            Some(entry) => entry,
            None => self.cache_entry(key)?.into(),
        };
        leases.insert(key, (Arc::downgrade(&entry), Some(entry.clone())));
        Ok(entry)
    }

    /// The cache entry for a key, for as long as the caller holds it.
    pub(super) fn cache_entry(&self, key: Key) -> Result<Entry, JudgeError> {
        self.builder.cache().entry(&self.builder.with_exposed_times(key)).map_err(JudgeError::cache)
    }

    /// Gives a problem the entries that its cases point into, so that they are freed when it is replaced.
    pub(super) fn hand_over_leases(&self, Problem { cases, leases, .. }: &mut Problem) {
        self.leases.lock().retain(|_, (entry, own)| {
            let Some(entry) = entry.upgrade() else { return false };
            let mut files = cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
            if files.any(|file| entry.holds(file)) {
                leases.push(entry);
                *own = None;
            }
            true
        });
    }
}
