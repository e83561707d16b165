//! One job, from its build to its outcome. Any number of workers can share it.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use parking_lot::{Mutex, MutexGuard};

use super::case_queue::CaseQueue;
use super::job_start::{JobStart, Work};
use super::rerun::ExclusiveGate;
use super::result_cache::WithOwnNames;
use super::runner::CaseRun;
use super::schedule::Batch;
use super::{Event, Job, Judge, RerunHistory, ResultCache, Runner, Submission, Transcripts, started, task};
use crate::base::key::Key;
use crate::compare::FORGIVEN_NOTICE;
use crate::model::{Outcome, Source, Verdict};
use crate::sandbox;
use crate::toolchain::build::{self, Identity, Renamed};

pub struct RunningJob<'a> {
    index: usize,
    job: &'a Job<'a>,
    /// `None` when there is nothing to run.
    submission: Option<Work>,
    keys: Vec<Option<Key>>,
    renamed: Renamed,
    history: RerunHistory,
    has_transcript: AtomicBool,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    queue: CaseQueue<'a>,
    /// All of the outcome but its cases and score. Taken when it is delivered.
    outcome: Option<Outcome>,
}

impl<'a> RunningJob<'a> {
    /// `identity` is given if the batch has a result cache.
    pub fn start(
        batch: &Batch<'a, '_>,
        index: usize,
        identity: Option<Result<Identity, build::Error>>,
    ) -> Self {
        let job = &batch.jobs[index];
        let renamed = identity.iter().flatten().next().map(|own| own.renamed.clone()).unwrap_or_default();
        let JobStart { submission, keys, queue, outcome } =
            JobStart::new(batch.judge, batch.gate, job, batch.cache.zip(identity));
        let state = Mutex::new(State { queue, outcome: Some(outcome) });
        let (history, has_transcript) = Default::default();
        let running = Self { index, job, submission, keys, renamed, history, has_transcript, state };
        running.advance(batch, running.state.lock());
        running
    }

    /// Runs cases until none is left to take.
    pub fn work(&self, batch: &Batch) {
        let Some(submission) = &self.submission else { return };
        let (mut runner, mut checker) = (None, None);
        while let Some(index) = self.take(batch) {
            let run = match submission {
                Work::Program(submission) => self.run_case(batch.gate, submission, index, &mut runner),
                Work::Outputs(outputs) => {
                    match outputs.judge(self.job.prepared, index, &mut checker, self.job.whole_evidence) {
                        Ok(result) => CaseRun::of_result(result),
                        Err(error) => CaseRun::of_error(&self.job.prepared.problem.cases[index], error),
                    }
                }
            };
            if sandbox::is_interrupted() {
                return;
            }
            if run.result.verdict == Verdict::JudgeError {
                // The fault may have been the sandbox's, so the next case gets a new one.
                (runner, checker) = (None, None);
            } else if let (Some(cache), Some(Some(key))) = (batch.cache, self.keys.get(index))
                && self.job.prepared.is_unchanged(index)
                && self.is_same_program(batch.judge, submission)
            {
                WithOwnNames { cache, renamed: &self.renamed }.put(key, &run.result);
            }
            let mut state = self.state.lock();
            state.queue.record(index, run.result, false);
            if run.checker_timed_out {
                state.queue.abandon();
            }
            self.advance(batch, state);
        }
    }

    /// A command, unlike a build, runs the user's own files, which may have been saved since the keys were made.
    fn is_same_program(&self, judge: &Judge, work: &Work) -> bool {
        match (&self.job.source, work) {
            (source @ Source::Command(_), Work::Program(built)) => judge
                .identify(&self.job.prepared.problem, source)
                .is_ok_and(|now| now.fingerprint == built.program.identity.fingerprint),
            _ => true,
        }
    }

    fn take(&self, batch: &Batch) -> Option<usize> {
        let mut state = self.state.lock();
        let case = if batch.is_stopped() { None } else { state.queue.take() };
        if case.is_none() && !batch.is_stopped() {
            self.advance(batch, state);
        }
        case
    }

    fn run_case(
        &self,
        gate: &ExclusiveGate,
        submission: &Submission,
        index: usize,
        runner: &mut Option<Runner>,
    ) -> CaseRun {
        let (prepared, case) = (self.job.prepared, &self.job.prepared.problem.cases[index]);
        if let (None, Err(unanswered)) = (&case.fault, prepared.require_answer(case)) {
            let run = || {
                Runner::unchecked(prepared, submission)?.for_job(self.job).run_unanswered(
                    prepared,
                    case,
                    &unanswered,
                )
            };
            return gate.shared(run).unwrap_or_else(|_| CaseRun::of_error(case, unanswered.clone()));
        }
        let start = || Runner::start(prepared, submission).map(|runner| runner.for_job(self.job));
        let (runner, [input, answer]) =
            match started(runner, start).and_then(|runner| Ok((runner, prepared.files(case)?))) {
                Ok(ready) => ready,
                Err(error) => return CaseRun::of_error(case, error),
            };
        let mut run = gate.run_with_reruns(&self.history, |wall| runner.run(case, &input, &answer, wall));
        if !prepared.task.has_transcript() || run.result.verdict == Verdict::JudgeError {
            return run;
        }
        let is_shown = match self.job.transcripts {
            Transcripts::None => false,
            Transcripts::FirstFailure => {
                run.result.evidence.is_some() && !self.has_transcript.swap(true, SeqCst)
            }
            Transcripts::All => true,
        };
        if (is_shown || self.job.keep.is_some())
            && let Some(transcript) = gate.shared(|| runner.replay(case, &input, &answer))
        {
            if let Some(folder) = &self.job.keep
                && let Err(error) =
                    task::keep(folder, case, "transcript", |file| transcript.write_whole(file))
            {
                return CaseRun::of_error(case, error);
            }
            if is_shown {
                run.result.evidence.get_or_insert_default().transcript = Some(transcript.into_text());
            }
        }
        run
    }

    /// Reports the results that can be committed, and then the outcome if that was all of them.
    fn advance(&self, batch: &Batch, mut state: MutexGuard<State>) {
        state.queue.commit(|result, reused| batch.emit(Event::Case { result, reused }));
        if state.queue.is_finished()
            && let Some(mut outcome) = state.outcome.take()
        {
            outcome.cases = state.queue.take_results();
            drop(state);
            if outcome.cases.iter().any(|case| case.forgiven) {
                outcome.notices.push(FORGIVEN_NOTICE.to_owned());
            }
            batch.judge.finalize(&self.job.prepared.problem, &mut outcome);
            batch.finish(self.index, outcome);
        }
    }
}
