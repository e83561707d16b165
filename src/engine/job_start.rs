//! What comes before a job's first case: taking the results that are known, and compiling if any is left.

use super::case_queue::CaseQueue;
use super::rerun::ExclusiveGate;
use super::result_cache::WithOwnNames;
use super::task::Outputs;
use super::{Job, Judge, ResultCache, Submission, verdict};
use crate::base::key::Key;
use crate::base::units::show_count;
use crate::model::{CaseResult, Outcome, Verdict};
use crate::toolchain::build::{self, Identity, Profile};

/// What a job's cases are judged by.
pub enum Work {
    Program(Submission),
    Outputs(Outputs),
}

pub struct JobStart<'a> {
    /// `None` when there is nothing to run.
    pub submission: Option<Work>,
    /// Under which each case's result is cached. Empty when there is no result cache.
    pub keys: Vec<Option<Key>>,
    pub queue: CaseQueue<'a>,
    /// All of it but its cases and score.
    pub outcome: Outcome,
}

impl<'a> JobStart<'a> {
    pub fn new(
        judge: &Judge,
        gate: &ExclusiveGate,
        job: &'a Job<'a>,
        cached: Option<(&dyn ResultCache, Result<Identity, build::Error>)>,
    ) -> Self {
        let (prepared, problem) = (job.prepared, &job.prepared.problem);
        let order = job.cases.clone().unwrap_or_else(|| (0..problem.cases.len()).collect());
        let queue = CaseQueue::new(problem, prepared.duplicate_of(), job.skip_policy, order);
        let outcome = judge.blank_outcome(prepared, &job.name);
        let mut start = Self { submission: None, keys: Vec::new(), queue, outcome };

        let compiled = match cached.filter(|_| job.profile == Profile::Normal) {
            _ if prepared.fault.is_some() => Ok(()),
            Some((cache, identity)) => {
                identity.and_then(|identity| start.reuse_or_compile(judge, gate, job, &identity, cache))
            }
            None => start.compile(judge, gate, job),
        };
        if let Err(error) = compiled {
            start.outcome.language =
                judge.identify(problem, &job.source).ok().and_then(|found| found.language);
            start.fail(error);
        }
        start.outcome.limits = match &start.submission {
            Some(Work::Program(submission)) => submission.limits,
            _ => judge.limits(problem, start.outcome.language.as_deref(), job.time_limit),
        };
        match (&start.submission, job.earlier) {
            (None, _) => start.queue.abandon(),
            (Some(_), Some(earlier)) => start.reuse_earlier(earlier),
            (Some(_), None) => {}
        }
        start
    }

    /// A compilation is cached as a result too, with the language as its name and the compiler's message.
    fn reuse_or_compile(
        &mut self,
        judge: &Judge,
        gate: &ExclusiveGate,
        job: &Job,
        identity: &Identity,
        cache: &dyn ResultCache,
    ) -> Result<(), build::Error> {
        let problem = &job.prepared.problem;
        judge.admit(problem, identity)?;
        let cache = WithOwnNames { cache, renamed: &identity.renamed };
        let limits = judge.limits(problem, identity.language.as_deref(), job.time_limit);
        self.keys = job.prepared.result_keys(identity, limits);
        let mut reused = 0;
        for (case, key) in self.keys.iter().enumerate() {
            // Under a limit that may be too low, a stored TLE has to become JE.
            let stands =
                |result: &CaseResult| result.verdict != Verdict::TimeLimit || problem.timing.flaw.is_none();
            if let Some(result) = key.and_then(|key| cache.get(&key)).filter(stands) {
                self.queue.record(case, result, true);
                reused += 1;
            }
        }
        tracing::debug!(
            "{}: reusing the stored results of {reused} of {}",
            job.name,
            show_count(self.keys.len(), "case")
        );
        let key = job.prepared.compile_key(identity);
        match cache.get(&key) {
            Some(stored) if stored.verdict == Verdict::CompileError => {
                return Err(build::Error::Compile(stored.message));
            }
            Some(stored) if reused == self.keys.len() => {
                self.outcome.language = Some(stored.name).filter(|name| !name.is_empty());
                self.outcome.compile_message = stored.message;
                return Ok(());
            }
            _ => {}
        }
        let compiled = self.compile(judge, gate, job);
        let (verdict, message) = match &compiled {
            Ok(()) => (Verdict::Accepted, &self.outcome.compile_message),
            Err(build::Error::Compile(message)) => (Verdict::CompileError, message),
            Err(_) => return compiled,
        };
        cache.put(
            &key,
            &CaseResult::new(self.outcome.language.as_deref().unwrap_or_default(), verdict, message),
        );
        compiled
    }

    fn compile(&mut self, judge: &Judge, gate: &ExclusiveGate, job: &Job) -> Result<(), build::Error> {
        if let Some(earlier) = job.earlier.filter(|earlier| earlier.verdict == Verdict::CompileError) {
            return Err(build::Error::Compile(earlier.compile_message.clone()));
        }
        if let Some(outputs) = judge.outputs(&job.prepared.problem, &job.source)? {
            self.outcome.notices.extend(outputs.notice());
            self.submission = Some(Work::Outputs(outputs));
            return Ok(());
        }
        let submission =
            judge.compile_behind(gate, job.profile, &job.prepared.problem, &job.source, job.time_limit)?;
        self.outcome.notices.extend(submission.program.debug.iter().map(|debug| debug.notice.clone()));
        self.outcome.compile_message.clone_from(&submission.program.message);
        self.outcome.language.clone_from(&submission.program.identity.language);
        self.outcome.guesses.extend_from_slice(&submission.program.guesses);
        self.submission = Some(Work::Program(submission));
        Ok(())
    }

    fn reuse_earlier(&mut self, earlier: &Outcome) {
        for (case, result) in earlier.cases.iter().enumerate() {
            match verdict::carry_over(result, earlier.limits, self.outcome.limits) {
                Some(result) => self.queue.record(case, result, true),
                None if result.verdict == Verdict::Skipped => {}
                None => tracing::debug!(
                    "{}: {} ended between the two time limits, so its result is not reused",
                    self.outcome.submission,
                    result.name
                ),
            }
        }
    }

    fn fail(&mut self, error: build::Error) {
        match error {
            build::Error::Compile(message) => {
                self.outcome.verdict = Verdict::CompileError;
                self.outcome.compile_message = message;
            }
            other => self.outcome.fault = Some(other.to_string()),
        }
        self.queue.forget();
    }
}
