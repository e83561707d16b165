//! What comes before a job's first case: taking the results that are known, and compiling if any is left.

use super::case_queue::CaseQueue;
use super::rerun::ExclusiveGate;
use super::result_cache::WithOwnNames;
use super::task::Outputs;
use super::{Job, Judge, Prepared, ResultCache, Spool, Submission, Transcripts, evidence, verdict};
use crate::base::key::{self, Key};
use crate::base::units::{Limits, show_count};
use crate::model::{CaseResult, Outcome, TaskType, Verdict};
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
            (Some(_), Some(earlier)) => start.reuse_earlier(job.prepared, earlier),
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
        if job.stops_at_limit() || job.whole_evidence {
            for key in self.keys.iter_mut().flatten() {
                *key = key::of("other result", (*key, job.stops_at_limit(), job.whole_evidence));
            }
        }
        let mut reused = 0;
        for (case, key) in self.keys.iter().enumerate() {
            if let Some(result) = key.and_then(|key| cache.get(&key)).filter(|result| stands(job, result)) {
                self.queue.record(case, result, true);
                reused += 1;
            }
        }
        tracing::debug!(
            "{}: reusing the stored results of {reused} of {}",
            job.name,
            show_count(self.keys.len(), "case")
        );
        let key = judge.compile_key(problem, identity);
        let stored = cache.get(&key);
        match stored {
            Some(stored) if stored.verdict == Verdict::CompileError => {
                return Err(build::Error::Compile(stored.message));
            }
            // Only a build has the guesses, which a report of `verify` or `run` must not lose.
            Some(stored) if reused == self.keys.len() && !judge.memo.is_on() => {
                self.outcome.language = Some(stored.name).filter(|name| !name.is_empty());
                self.outcome.compile_message = stored.message;
                return Ok(());
            }
            _ => {}
        }
        let compiled = self.compile(judge, gate, job);
        if judge.memo.is_on() && judge.identify(problem, &job.source)?.fingerprint != identity.fingerprint {
            tracing::debug!(
                "{} was saved while it was being built, so no result is reused or kept",
                job.name
            );
            self.keys.clear();
            self.queue.forget();
            return compiled;
        }
        let (verdict, message) = match &compiled {
            Ok(()) => (Verdict::Accepted, &self.outcome.compile_message),
            Err(build::Error::Compile(message)) => (Verdict::CompileError, message),
            Err(_) => return compiled,
        };
        let result = CaseResult::new(self.outcome.language.as_deref().unwrap_or_default(), verdict, message);
        if stored.is_none_or(|stored| stored.verdict != verdict) {
            cache.put(&key, &result);
        }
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
        self.submission =
            Some(Work::Program(Submission { stops_at_limit: job.stops_at_limit(), ..submission }));
        Ok(())
    }

    fn reuse_earlier(&mut self, prepared: &Prepared, earlier: &Outcome) {
        for (case, result) in earlier.cases.iter().enumerate() {
            let limits = self.outcome.limits;
            let carried = verdict::carry_over(result, earlier.limits, limits);
            match carried.or_else(|| as_too_slow(prepared, case, result, limits)) {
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

/// Whether a stored result will do for this job.
fn stands(job: &Job, result: &CaseResult) -> bool {
    let shows_transcript = match job.transcripts {
        Transcripts::None => false,
        Transcripts::FirstFailure => result.verdict.is_failure(),
        Transcripts::All => true,
    };
    let has_transcript = result.evidence.as_ref().is_some_and(|evidence| evidence.transcript.is_some());
    // Under a limit that may be too low, a stored TLE has to become JE.
    (result.verdict != Verdict::TimeLimit || job.prepared.problem.timing.flaw.is_none())
        && (has_transcript || !shows_transcript || !job.prepared.task.has_transcript())
}

/// The `TLE` of a batch run that ended by itself, but clearly past `limits`. In other tasks, a checker's verdict on
/// an earlier part of the run may count first.
fn as_too_slow(prepared: &Prepared, case: usize, result: &CaseResult, limits: Limits) -> Option<CaseResult> {
    let message =
        verdict::clear_miss(result, limits).filter(|_| matches!(prepared.task, TaskType::Batch(..)))?;
    let CaseResult { usage, is_reused, .. } = *result;
    let slow = CaseResult { usage, is_reused, ..CaseResult::new(&result.name, Verdict::TimeLimit, message) };
    let case = &prepared.problem.cases[case];
    let [input, answer] = prepared.files(case).ok()?;
    let evidence = evidence::of_texts(case, &slow, [&input, &answer, &Spool::default()], false);
    Some(CaseResult { evidence: Some(Box::new(evidence)), ..slow })
}
