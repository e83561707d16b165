//! Keeps every worker busy across builds and cases.
//!
//! A worker stays with one submission, since its sandbox serves no other. It opens the next one when
//! it is done, and when there is no next one, it joins another worker's.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::result_cache::with_probation;
use super::running_job::RunningJob;
use super::{Error, Event, Job, Judge, ResultCache, check_interrupt, on_workers};
use crate::model::{CaseResult, Outcome};
use crate::sandbox;

pub type Listener<'a> = dyn FnMut(Event) -> ControlFlow<()> + Send + 'a;

/// The same program on the same problem, which is told by its address.
type DedupKey = (blake3::Hash, usize);

/// One call's entries, and what its workers share.
pub struct Batch<'a, 'listener> {
    pub judge: &'a Judge,
    pub entries: &'a [Job<'a>],
    pub memory: Option<&'a dyn ResultCache>,
    listener: Mutex<&'listener mut Listener<'listener>>,
    stopped: AtomicBool,
    queue: Mutex<Queue<'a>>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue<'a> {
    unopened: VecDeque<usize>,
    /// Attempts that may have cases left to take.
    joinable: Vec<Arc<RunningJob<'a>>>,
    /// Workers that may yet add to this queue.
    busy: usize,
    /// For each program being judged, the entries that wait to get its results.
    waiting: HashMap<DedupKey, Vec<usize>>,
    twins: HashMap<usize, DedupKey>,
}

enum Task<'a> {
    Open(usize),
    Join(Arc<RunningJob<'a>>),
}

impl Judge {
    /// Judges every entry, or stops early once `listener` breaks.
    pub fn judge_all(
        &self,
        entries: &[Job],
        memory: Option<&dyn ResultCache>,
        listener: &mut Listener,
    ) -> Result<(), Error> {
        match memory {
            Some(lasting) => {
                with_probation(lasting, |memory| self.work_through(entries, Some(memory), listener))
            }
            None => self.work_through(entries, None, listener),
        }
        check_interrupt()
    }

    fn work_through(&self, entries: &[Job], memory: Option<&dyn ResultCache>, listener: &mut Listener) {
        let batch = Batch {
            judge: self,
            entries,
            memory,
            listener: Mutex::new(listener),
            stopped: false.into(),
            queue: Mutex::new(Queue { unopened: (0..entries.len()).collect(), ..Queue::default() }),
            changed: Condvar::new(),
        };
        let cases = entries
            .iter()
            .map(|entry| entry.cases.as_ref().map_or(entry.problem.problem.cases.len(), Vec::len));
        on_workers(self.jobs.min(cases.sum()), || batch.work());
    }

    /// Judges one entry, telling `on_case` of each result in order.
    pub fn judge_one(
        &self,
        entry: Job,
        mut on_case: impl FnMut(&CaseResult) + Send,
    ) -> Result<Outcome, Error> {
        let mut judged = None;
        self.judge_all(&[entry], None, &mut |event| {
            match event {
                Event::Case { result, .. } => on_case(result),
                Event::Done { outcome, .. } => judged = Some(*outcome),
            }
            ControlFlow::Continue(())
        })?;
        judged.ok_or(Error::Interrupted)
    }
}

impl<'a> Batch<'a, '_> {
    fn work(&self) {
        while let Some((task, _busy)) = self.next_task() {
            let attempt = match task {
                Task::Open(index) => self.open(index),
                Task::Join(attempt) => Some(attempt),
            };
            if let Some(attempt) = attempt {
                attempt.work(self);
                self.queue().joinable.retain(|other| !Arc::ptr_eq(other, &attempt));
            }
        }
    }

    fn next_task(&self) -> Option<(Task<'a>, Busy<'_, 'a>)> {
        let mut queue = self.queue();
        while !self.is_stopped() {
            let task = queue.unopened.pop_front().map(Task::Open).or_else(|| {
                queue
                    .joinable
                    .iter()
                    .min_by_key(|attempt| Arc::strong_count(attempt))
                    .cloned()
                    .map(Task::Join)
            });
            match task {
                Some(task) => {
                    queue.busy += 1;
                    return Some((task, Busy { queue: &self.queue, changed: &self.changed }));
                }
                None if queue.busy == 0 => break,
                None => self.changed.wait(&mut queue),
            }
        }
        None
    }

    /// `None` if the entry has to wait for its twin.
    fn open(&self, index: usize) -> Option<Arc<RunningJob<'a>>> {
        let entry = &self.entries[index];
        let past = self.memory.map(|memory| (memory, self.judge.builder.identify(&entry.source)));
        if let Some((_, Ok(identity))) = &past {
            let twin = (identity.fingerprint, std::ptr::from_ref(entry.problem).addr());
            let mut queue = self.queue();
            if let Some(waiting) = queue.waiting.get_mut(&twin) {
                waiting.push(index);
                return None;
            }
            queue.waiting.insert(twin, Vec::new());
            queue.twins.insert(index, twin);
        }
        let attempt = Arc::new(RunningJob::open(self, index, past));
        self.queue().joinable.push(attempt.clone());
        self.changed.notify_all();
        Some(attempt)
    }

    pub fn finish(&self, entry: usize, outcome: Outcome) {
        self.tell(Event::Done { job: entry, outcome: Box::new(outcome) });
        let queue = &mut *self.queue();
        let waiting = queue.twins.remove(&entry).and_then(|twin| queue.waiting.remove(&twin));
        queue.unopened.extend(waiting.into_iter().flatten());
    }

    /// After an interrupt nothing is told, since a result may be its doing.
    pub fn tell(&self, event: Event) {
        let mut listener = self.listener.lock();
        if !self.is_stopped() && listener(event).is_break() {
            self.stopped.store(true, SeqCst);
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst) || sandbox::is_interrupted()
    }

    fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock()
    }
}

/// Counts a worker as busy. It is a guard so that even a panic leaves no other worker waiting.
struct Busy<'batch, 'a> {
    queue: &'batch Mutex<Queue<'a>>,
    changed: &'batch Condvar,
}

impl Drop for Busy<'_, '_> {
    fn drop(&mut self) {
        self.queue.lock().busy -= 1;
        self.changed.notify_all();
    }
}
