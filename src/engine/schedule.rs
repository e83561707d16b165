//! Keeps every worker busy across builds and cases.
//!
//! A worker stays with one submission, since its sandbox serves no other. It starts the next one when
//! it is done, and when there is no next one, it joins another worker's.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::rerun::ExclusiveGate;
use super::result_cache::with_deferred_writes;
use super::running_job::RunningJob;
use super::workers::{check_interrupt, on_workers};
use super::{Error, Event, Job, Judge, Progress, ResultCache};
use crate::base::key::Key;
use crate::model::{CaseResult, Outcome};
use crate::sandbox;

pub type Listener<'a> = dyn FnMut(Event) -> ControlFlow<()> + Send + 'a;

/// The same program on the same problem, which is identified by its address.
type DedupKey = (Key, usize);

/// One call's jobs, and what its workers share.
pub struct Batch<'a, 'listener> {
    pub judge: &'a Judge,
    pub gate: &'a ExclusiveGate,
    pub jobs: &'a [Job<'a>],
    pub cache: Option<&'a dyn ResultCache>,
    listener: Mutex<&'listener mut Listener<'listener>>,
    stopped: AtomicBool,
    queue: Mutex<Queue<'a>>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue<'a> {
    unstarted: VecDeque<usize>,
    /// Jobs that may have cases left to take.
    joinable: Vec<Arc<RunningJob<'a>>>,
    /// Workers that may yet add to this queue.
    busy: usize,
    /// For each program being judged, the jobs that wait to get its results.
    waiting: HashMap<DedupKey, Vec<usize>>,
    keys: HashMap<usize, DedupKey>,
}

enum Task<'a> {
    Start(usize),
    Join(Arc<RunningJob<'a>>),
}

impl Judge {
    /// Judges every job, or stops early once `listener` breaks.
    pub fn judge_all(
        &self,
        jobs: &[Job],
        cache: Option<&dyn ResultCache>,
        listener: &mut Listener,
    ) -> Result<(), Error> {
        match cache {
            Some(store) => with_deferred_writes(store, |cache| self.run_batch(jobs, Some(cache), listener)),
            None => self.run_batch(jobs, None, listener),
        }
        check_interrupt()
    }

    fn run_batch(&self, jobs: &[Job], cache: Option<&dyn ResultCache>, listener: &mut Listener) {
        let batch = Batch::new(self, &self.gate, jobs, cache, listener);
        on_workers(self.jobs.min(jobs.iter().map(Job::case_count).sum()), || batch.work());
    }

    /// Judges a job without waiting for any other, or holding one up. `None` if it was interrupted.
    pub(super) fn judge_on_this_thread(&self, job: &Job, cache: &dyn ResultCache) -> Option<Outcome> {
        let (gate, mut judged) = (ExclusiveGate::default(), None);
        let mut listener = |event: Event| {
            if let Event::Done { outcome, .. } = event {
                judged = Some(*outcome);
            }
            ControlFlow::Continue(())
        };
        Batch::new(self, &gate, std::slice::from_ref(job), Some(cache), &mut listener).work();
        judged
    }

    /// Judges every job as one stage of the progress, and gives the outcomes in order.
    pub fn judge_each(&self, stage: &'static str, jobs: &[Job]) -> Result<Vec<Outcome>, Error> {
        (self.on_progress)(Progress::Start(stage, jobs.iter().map(Job::case_count).sum()));
        let outcomes = self.collect(jobs, |_| (self.on_progress)(Progress::Step));
        (self.on_progress)(Progress::End);
        outcomes
    }

    /// Judges one job, telling `on_case` of each result in order.
    pub fn judge_one(&self, job: Job, on_case: impl FnMut(&CaseResult) + Send) -> Result<Outcome, Error> {
        self.collect(&[job], on_case)?.pop().ok_or(Error::Interrupted)
    }

    fn collect(
        &self,
        jobs: &[Job],
        mut on_case: impl FnMut(&CaseResult) + Send,
    ) -> Result<Vec<Outcome>, Error> {
        let mut outcomes = vec![None; jobs.len()];
        // The memo delays its own writes.
        self.run_batch(jobs, self.memo.results(), &mut |event| {
            match event {
                Event::Case { result, .. } => on_case(result),
                Event::Done { job, outcome } => outcomes[job] = Some(*outcome),
            }
            ControlFlow::Continue(())
        });
        check_interrupt()?;
        outcomes.into_iter().map(|outcome| outcome.ok_or(Error::Interrupted)).collect()
    }
}

impl<'a, 'listener> Batch<'a, 'listener> {
    fn new(
        judge: &'a Judge,
        gate: &'a ExclusiveGate,
        jobs: &'a [Job<'a>],
        cache: Option<&'a dyn ResultCache>,
        listener: &'listener mut Listener<'listener>,
    ) -> Self {
        Self {
            judge,
            gate,
            jobs,
            cache,
            listener: Mutex::new(listener),
            stopped: false.into(),
            queue: Mutex::new(Queue { unstarted: (0..jobs.len()).collect(), ..Queue::default() }),
            changed: Condvar::new(),
        }
    }

    fn work(&self) {
        while let Some((task, _busy)) = self.next_task() {
            let running = match task {
                Task::Start(index) => self.start(index),
                Task::Join(running) => Some(running),
            };
            if let Some(running) = running {
                running.work(self);
                self.queue().joinable.retain(|other| !Arc::ptr_eq(other, &running));
            }
        }
    }

    fn next_task(&self) -> Option<(Task<'a>, Busy<'_, 'a>)> {
        let mut queue = self.queue();
        while !self.is_stopped() {
            let task = queue.unstarted.pop_front().map(Task::Start).or_else(|| {
                queue
                    .joinable
                    .iter()
                    .min_by_key(|running| Arc::strong_count(running))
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

    /// `None` if the job has to wait for another with the same program.
    fn start(&self, index: usize) -> Option<Arc<RunningJob<'a>>> {
        let job = &self.jobs[index];
        let identity = self.cache.map(|_| self.judge.identify(&job.prepared.problem, &job.source));
        if let Some(Ok(identity)) = &identity {
            let key = (identity.fingerprint, std::ptr::from_ref(job.prepared).addr());
            let mut queue = self.queue();
            if let Some(waiting) = queue.waiting.get_mut(&key) {
                tracing::debug!("{} is the same program as another job, and waits for its results", job.name);
                waiting.push(index);
                return None;
            }
            queue.waiting.insert(key, Vec::new());
            queue.keys.insert(index, key);
        }
        let running = Arc::new(RunningJob::start(self, index, identity));
        self.queue().joinable.push(running.clone());
        self.changed.notify_all();
        Some(running)
    }

    pub fn finish(&self, job: usize, outcome: Outcome) {
        self.emit(Event::Done { job, outcome: Box::new(outcome) });
        let queue = &mut *self.queue();
        let waiting = queue.keys.remove(&job).and_then(|key| queue.waiting.remove(&key));
        queue.unstarted.extend(waiting.into_iter().flatten());
    }

    /// Passes an event to the listener, but not after an interrupt, which may have caused the result.
    pub fn emit(&self, event: Event) {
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
