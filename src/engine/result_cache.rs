//! The results of earlier runs, and a delay in caching failures.
//!
//! A failure is cached only after 1 s. Slurm ends a job by killing its processes one at a time, and a program
//! that loses one of them seems to fail by itself. Once cached, that would count when the job is resumed.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::base::key::Key;
use crate::model::{CaseResult, Verdict};
use crate::sandbox;
use crate::toolchain::build::Renamed;

/// Results under a hash of all that decides them. `JE` is never put in it.
pub trait ResultCache: Sync {
    fn get(&self, key: &Key) -> Option<CaseResult>;
    fn put(&self, key: &Key, result: &CaseResult);
}

/// One program's view of a cache. Equal programs share results, and none may show another's file name.
pub struct WithOwnNames<'a> {
    pub cache: &'a dyn ResultCache,
    pub renamed: &'a Renamed,
}

impl ResultCache for WithOwnNames<'_> {
    fn get(&self, key: &Key) -> Option<CaseResult> {
        self.cache.get(key).map(|result| reworded(result, |text| self.renamed.to_given(text)))
    }

    fn put(&self, key: &Key, result: &CaseResult) {
        self.cache.put(key, &reworded(result.clone(), |text| self.renamed.to_built(text)));
    }
}

fn reworded(mut result: CaseResult, reword: impl Fn(&str) -> String) -> CaseResult {
    result.message = reword(&result.message);
    if let Some(evidence) = &mut result.evidence {
        evidence.stderr = reword(&evidence.stderr);
    }
    result
}

const DELAY: Duration = Duration::from_secs(1);
/// The last results of a batch keep its user waiting, so their delay is shorter.
const LAST_DELAY: Duration = Duration::from_millis(250);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Gives `work` a cache that returns every result at once, but writes a failure to `store` only later.
pub fn with_deferred_writes(store: &dyn ResultCache, work: impl FnOnce(&dyn ResultCache)) {
    let cache = &DeferredWriteCache::new(store);
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        // Without this thread, failures are stored at the end.
        _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                cache.flush(DELAY);
            }
        });
        work(cache);
    });
    let youngest = cache.pending.lock().values().map(|(since, _)| since.elapsed()).min();
    std::thread::sleep(LAST_DELAY.saturating_sub(youngest.unwrap_or(LAST_DELAY)));
    cache.flush(Duration::ZERO);
}

pub struct DeferredWriteCache<'a> {
    store: &'a dyn ResultCache,
    pending: Mutex<HashMap<Key, (Instant, CaseResult)>>,
}

/// The failures that a job leaves behind, each with the time at which it was known.
pub struct PendingWrites(Vec<(Key, (Instant, CaseResult))>);

impl PendingWrites {
    /// Sleeps until each is old enough.
    pub fn write_when_due(self, store: &dyn ResultCache) {
        for (key, (since, result)) in self.0 {
            if !sandbox::is_interrupted() {
                std::thread::sleep(DELAY.saturating_sub(since.elapsed()));
            }
            if !sandbox::is_interrupted() {
                store.put(&key, &result);
            }
        }
    }
}

impl<'a> DeferredWriteCache<'a> {
    pub fn new(store: &'a dyn ResultCache) -> Self {
        Self { store, pending: Mutex::default() }
    }

    pub fn into_pending(self) -> PendingWrites {
        PendingWrites(self.pending.into_inner().into_iter().collect())
    }

    fn flush(&self, age: Duration) {
        let mut pending = self.pending.lock();
        if !sandbox::is_interrupted() {
            for (key, (_, result)) in pending.extract_if(|_, (since, _)| since.elapsed() >= age) {
                self.store.put(&key, &result);
            }
        }
    }
}

impl ResultCache for DeferredWriteCache<'_> {
    fn get(&self, key: &Key) -> Option<CaseResult> {
        let pending = self.pending.lock().get(key).map(|(_, result)| result.clone());
        pending.or_else(|| self.store.get(key))
    }

    fn put(&self, key: &Key, result: &CaseResult) {
        // A program that is asked to end may print its best so far, and earn fewer points.
        if result.verdict == Verdict::Accepted && result.points.is_none() {
            self.store.put(key, result);
        } else {
            self.pending.lock().insert(*key, (Instant::now(), result.clone()));
        }
    }
}
