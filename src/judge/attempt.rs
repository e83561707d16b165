//! One submission on one problem, from its build to its outcome. Any number of workers can share it.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard};

use super::opening::{Opening, Past};
use super::progress::Progress;
use super::schedule::Batch;
use super::{Entry, Event, Judge, Record};
use crate::build::Program;
use crate::compare::FORGIVEN_NOTICE;
use crate::locks::lock;
use crate::outcome::Outcome;
use crate::run::{Runner, Trial};
use crate::sandbox;
use crate::units::Limits;
use crate::verdict::Verdict;

pub struct Attempt<'a> {
    index: usize,
    entry: &'a Entry<'a>,
    limits: Limits,
    /// `None` when there is nothing to run.
    program: Option<Arc<Program>>,
    keys: Vec<Option<blake3::Hash>>,
    record: Record,
    replayed: AtomicBool,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    progress: Progress<'a>,
    /// All of the outcome but its cases and score. Taken when it is delivered.
    outcome: Option<Outcome>,
}

impl<'a> Attempt<'a> {
    pub fn open(batch: &Batch<'a, '_>, index: usize, past: Option<Past>) -> Self {
        let entry = &batch.entries[index];
        let Opening { program, keys, progress, outcome } = Opening::new(batch.judge, entry, past);
        let (limits, state) = (outcome.limits, Mutex::new(State { progress, outcome: Some(outcome) }));
        let (record, replayed) = Default::default();
        let attempt = Self { index, entry, limits, program, keys, record, replayed, state };
        attempt.advance(batch, attempt.lock());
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
                memory.remember(key, &trial.result);
            }
            let mut state = self.lock();
            state.progress.record(index, trial.result, false);
            if trial.stalled {
                state.progress.abandon();
            }
            self.advance(batch, state);
        }
    }

    fn take(&self, batch: &Batch) -> Option<usize> {
        let mut state = self.lock();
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
    ) -> Trial {
        let (prepared, case) = (self.entry.problem, &self.entry.problem.problem.cases[index]);
        let runner = match runner {
            Some(runner) => runner,
            None => match Runner::start(&prepared.rules, program.clone(), self.limits) {
                Ok(started) => runner.insert(started.keeping(self.entry.keep.as_deref())),
                Err(fault) => return Trial::of_fault(case, fault),
            },
        };
        let mut trial = judge.run_fairly(&self.record, |patience| runner.run(case, patience));
        if let Some(evidence) = &mut trial.result.evidence
            && self.entry.transcript
            && !self.replayed.swap(true, SeqCst)
        {
            evidence.transcript = judge.turns.shared(|| runner.transcript(case));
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

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        lock(&self.state)
    }
}
