//! Keeps a failure out of the stored results until the judge has outlived it.
//!
//! A scheduler ends a job by killing its processes one at a time. What a program or compiler did on losing
//! one of them looks like its own failure, and once stored it would count when the job is resumed.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use blake3::Hash;
use parking_lot::Mutex;

use super::ResultCache;
use crate::model::{CaseResult, Verdict};
use crate::sandbox;

const PROBATION: Duration = Duration::from_secs(1);
/// The last results of a batch keep its user waiting, so they get less.
const LAST_PROBATION: Duration = Duration::from_millis(250);
const GLANCE: Duration = Duration::from_millis(100);

/// Gives `work` a memory that recalls all that it is told, but passes a failure on to `lasting` only later.
pub fn with_probation(lasting: &dyn ResultCache, work: impl FnOnce(&dyn ResultCache)) {
    let memory = &DeferredWriteCache { lasting, held: Mutex::default() };
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        // Without this thread, failures are stored at the end.
        _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                memory.release(PROBATION);
            }
        });
        work(memory);
    });
    let youngest = memory.held.lock().values().map(|(since, _)| since.elapsed()).min();
    std::thread::sleep(LAST_PROBATION.saturating_sub(youngest.unwrap_or(LAST_PROBATION)));
    memory.release(Duration::ZERO);
}

struct DeferredWriteCache<'a> {
    lasting: &'a dyn ResultCache,
    held: Mutex<HashMap<Hash, (Instant, CaseResult)>>,
}

impl DeferredWriteCache<'_> {
    fn release(&self, age: Duration) {
        let mut held = self.held.lock();
        if !sandbox::is_interrupted() {
            for (key, (_, result)) in held.extract_if(|_, (since, _)| since.elapsed() >= age) {
                self.lasting.put(&key, &result);
            }
        }
    }
}

impl ResultCache for DeferredWriteCache<'_> {
    fn get(&self, key: &Hash) -> Option<CaseResult> {
        let held = self.held.lock().get(key).map(|(_, result)| result.clone());
        held.or_else(|| self.lasting.get(key))
    }

    fn put(&self, key: &Hash, result: &CaseResult) {
        // A program that is asked to end may print its best so far, and earn fewer points.
        if result.verdict == Verdict::Accepted && result.points.is_none() {
            self.lasting.put(key, result);
        } else {
            self.held.lock().insert(*key, (Instant::now(), result.clone()));
        }
    }
}
