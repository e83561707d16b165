//! One submission on one problem, from its build to its outcome. Any number of workers can share it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use parking_lot::{Mutex, MutexGuard};

use super::case_queue::CaseQueue;
use super::compile::{Opening, Past};
use super::schedule::Batch;
use super::{Event, Job, Judge, RerunHistory};
use crate::base::units::Limits;
use crate::compare::FORGIVEN_NOTICE;
use crate::engine::{CaseRun, Runner};
use crate::model::{Outcome, Verdict};
use crate::sandbox;
use crate::toolchain::build::Program;

pub struct RunningJob<'a> {
    index: usize,
    entry: &'a Job<'a>,
    limits: Limits,
    /// `None` when there is nothing to run.
    program: Option<Arc<Program>>,
    keys: Vec<Option<blake3::Hash>>,
    record: RerunHistory,
    replayed: AtomicBool,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    progress: CaseQueue<'a>,
    /// All of the outcome but its cases and score. Taken when it is delivered.
    outcome: Option<Outcome>,
}

impl<'a> RunningJob<'a> {
    pub fn open(batch: &Batch<'a, '_>, index: usize, past: Option<Past>) -> Self {
        let entry = &batch.entries[index];
        let Opening { program, keys, progress, outcome } = Opening::new(batch.judge, entry, past);
        let (limits, state) = (outcome.limits, Mutex::new(State { progress, outcome: Some(outcome) }));
        let (record, replayed) = Default::default();
        let attempt = Self { index, entry, limits, program, keys, record, replayed, state };
        attempt.advance(batch, attempt.state.lock());
        attempt
    }

    /// Runs cases until none is left to take.
    pub fn work(&self, batch: &Batch) {
        let Some(program) = &self.program else { return };
        let mut runner = None;
        while let Some(index) = self.take(batch) {
            let trial = self.try_case(batch.judge, program, index, &mut runner);
            if sandbox::is_interrupted() {
                return;
            }
            if trial.result.verdict == Verdict::JudgeError {
                // The fault may have been the sandbox's, so the next case gets a new one.
                runner = None;
            } else if let (Some(memory), Some(Some(key))) = (batch.memory, self.keys.get(index)) {
                memory.put(key, &trial.result);
            }
            let mut state = self.state.lock();
            state.progress.record(index, trial.result, false);
            if trial.stalled {
                state.progress.abandon();
            }
            self.advance(batch, state);
        }
    }

    fn take(&self, batch: &Batch) -> Option<usize> {
        let mut state = self.state.lock();
        let case = if batch.is_stopped() { None } else { state.progress.take() };
        if case.is_none() && !batch.is_stopped() {
            self.advance(batch, state);
        }
        case
    }

    fn try_case(
        &self,
        judge: &Judge,
        program: &Arc<Program>,
        index: usize,
        runner: &mut Option<Runner>,
    ) -> CaseRun {
        let (prepared, case) = (self.entry.problem, &self.entry.problem.problem.cases[index]);
        let runner = match runner {
            Some(runner) => runner,
            None => match Runner::start(&prepared.rules, program.clone(), self.limits) {
                Ok(started) => runner.insert(started.keeping(self.entry.keep.as_deref())),
                Err(fault) => return CaseRun::of_fault(case, fault),
            },
        };
        let mut trial = judge.run_with_reruns(&self.record, |wall_limit| runner.run(case, wall_limit));
        if let Some(evidence) = &mut trial.result.evidence
            && self.entry.transcript
            && !self.replayed.swap(true, SeqCst)
        {
            evidence.transcript = judge.gate.shared(|| runner.transcript(case));
        }
        trial
    }

    /// Reports what can be settled, and then the outcome if that was all.
    fn advance(&self, batch: &Batch, mut state: MutexGuard<State>) {
        state.progress.settle(|result, reused| batch.tell(Event::Case { result, reused }));
        if state.progress.is_settled()
            && let Some(mut outcome) = state.outcome.take()
        {
            outcome.cases = state.progress.take_results();
            drop(state);
            if outcome.cases.iter().any(|case| case.forgiven) {
                outcome.notices.push(FORGIVEN_NOTICE.to_owned());
            }
            batch.judge.score(self.entry.problem, &mut outcome);
            batch.finish(self.index, outcome);
        }
    }
}
