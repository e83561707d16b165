//! Lasting workers for jobs that arrive one by one, as in a live contest.
//!
//! Each job is a batch of its own on one worker, so it is judged as any other is. It waits for no other job, and
//! holds none up: its second runs take place beside them.

mod queue;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak, mpsc};
use std::thread::{self, JoinHandle};

use parking_lot::{Condvar, Mutex};

use self::queue::{Queue, Ticket};
use super::result_cache::{DeferredWriteCache, PendingWrites};
use super::{Error, Job, Judge, Prepared, ResultCache, SkipPolicy};
use crate::model::{Outcome, Source, Verdict};
use crate::sandbox::{self, Cancellation};

/// Dropping it cancels every job, and waits for its threads.
pub struct Pool {
    shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
    /// Caches the failures of finished jobs, once they are old enough.
    writer: Option<JoinHandle<()>>,
}

pub struct PoolJob {
    /// The contestant. Owners take turns, and each one's jobs start in their order.
    pub owner: String,
    /// Whether it waits behind every first judging.
    pub is_rejudge: bool,
    pub prepared: Arc<Prepared>,
    pub source: Source,
    pub name: String,
    pub skip_policy: SkipPolicy,
    pub cache: Arc<dyn ResultCache + Send>,
    /// Called on a worker, with no lock held. It is never called for a cancelled or interrupted job.
    pub on_done: Box<dyn FnOnce(Outcome) + Send>,
}

#[derive(Clone)]
pub struct CancelToken {
    pool: Weak<Shared>,
    ticket: Ticket,
}

struct Shared {
    judge: Arc<Judge>,
    state: Mutex<State>,
    changed: Condvar,
    /// `None` ends the writer.
    writes: mpsc::Sender<Option<(Arc<dyn ResultCache + Send>, PendingWrites)>>,
}

/// No job is dropped while this is locked, since its `on_done` may own the pool.
#[derive(Default)]
struct State {
    queue: Queue<PoolJob>,
    running: Vec<(Ticket, Cancellation)>,
    is_closed: bool,
}

impl Pool {
    /// Starts as many workers as the judge has jobs.
    pub fn start(judge: Arc<Judge>) -> Result<Self, Error> {
        let (writes, received) = mpsc::channel();
        let shared = Arc::new(Shared { judge, state: Mutex::default(), changed: Condvar::new(), writes });
        let writer = spawn("cache writer", move || {
            while let Ok(Some((store, pending))) = received.recv() {
                _ = catch_unwind(AssertUnwindSafe(|| pending.write_when_due(&*store)));
            }
        })?;
        let mut pool = Self { shared, workers: Vec::new(), writer: Some(writer) };
        for _ in 0..pool.shared.judge.jobs() {
            let shared = pool.shared.clone();
            pool.workers.push(spawn("worker", move || shared.work())?);
        }
        Ok(pool)
    }

    /// Adds a job to the queue, and returns at once.
    pub fn submit(&self, job: PoolJob) -> CancelToken {
        let owner = (!job.is_rejudge).then(|| job.owner.clone());
        let ticket = self.shared.state.lock().queue.push(owner, job);
        self.shared.changed.notify_one();
        CancelToken { pool: Arc::downgrade(&self.shared), ticket }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut state = self.shared.state.lock();
        state.is_closed = true;
        state.running.iter().for_each(|(_, cancellation)| cancellation.cancel());
        let _waiting = std::mem::take(&mut state.queue);
        drop(state);
        self.shared.changed.notify_all();
        self.workers.drain(..).for_each(join_unless_current);
        _ = self.shared.writes.send(None);
        self.writer.take().into_iter().for_each(join_unless_current);
    }
}

impl CancelToken {
    /// Removes the job if it waits, and ends it if it runs. It is too late once `on_done` is about to be called.
    pub fn cancel(&self) {
        let Some(pool) = self.pool.upgrade() else { return };
        let mut state = pool.state.lock();
        if let Some((_, cancellation)) = state.running.iter().find(|(ticket, _)| *ticket == self.ticket) {
            cancellation.cancel();
        }
        let _removed = state.queue.remove(&self.ticket);
        drop(state);
    }
}

impl Shared {
    fn work(&self) {
        while let Some((ticket, cancellation, job)) = self.next_job() {
            // Even a panic in `on_done` leaves the worker alive.
            _ = catch_unwind(AssertUnwindSafe(|| self.run(job, &cancellation)));
            let mut state = self.state.lock();
            state.running.retain(|(other, _)| *other != ticket);
            state.queue.finish(&ticket);
        }
    }

    fn next_job(&self) -> Option<(Ticket, Cancellation, PoolJob)> {
        let mut state = self.state.lock();
        while !state.is_closed {
            if let Some((ticket, job)) = state.queue.start() {
                let cancellation = Cancellation::default();
                state.running.push((ticket.clone(), cancellation.clone()));
                return Some((ticket, cancellation, job));
            }
            self.changed.wait(&mut state);
        }
        None
    }

    fn run(&self, job: PoolJob, cancellation: &Cancellation) {
        let PoolJob { prepared, source, name, skip_policy, cache: store, on_done, .. } = job;
        let (job, cache) =
            (Job { name, skip_policy, ..Job::new(&prepared, source) }, DeferredWriteCache::new(&*store));
        let outcome = cancellation.applied_to(|| {
            let judged = catch_unwind(AssertUnwindSafe(|| self.judge.judge_on_this_thread(&job, &cache)));
            judged
                .unwrap_or_else(|_| Some(self.outcome_of_panic(&job)))
                .filter(|_| !sandbox::is_interrupted())
        });
        if let Some(outcome) = outcome {
            _ = self.writes.send(Some((store.clone(), cache.into_pending())));
            on_done(outcome);
        }
    }

    fn outcome_of_panic(&self, job: &Job) -> Outcome {
        let fault = || Some("the judge failed on this submission, which is a bug; see its log".to_owned());
        // The panic may have come from the scoring.
        catch_unwind(AssertUnwindSafe(|| self.judge.unjudged(job.prepared, &job.name, fault())))
            .unwrap_or_else(|_| Outcome {
                verdict: Verdict::JudgeError,
                fault: fault(),
                ..self.judge.blank_outcome(job.prepared, &job.name)
            })
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, Error> {
    thread::Builder::new().name(name.to_owned()).spawn(work).map_err(Error::NoThread)
}

fn join_unless_current(thread: JoinHandle<()>) {
    if thread.thread().id() != thread::current().id() {
        _ = thread.join();
    }
}
