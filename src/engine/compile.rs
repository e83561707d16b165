//! What comes before a submission's first case: recalling what is known, and building it if anything is left.

use std::sync::Arc;

use super::case_queue::CaseQueue;
use super::{Job, Judge, ResultCache};
use crate::base::units::Limits;
use crate::model::{CaseResult, Outcome, Problem, Score, Verdict};
use crate::toolchain::build::{self, Identity, Program};

/// Earlier results, and what a submission is known by among them.
pub type Past<'a> = (&'a dyn ResultCache, Result<Identity, build::Error>);

pub struct Opening<'a> {
    /// `None` when there is nothing to run.
    pub program: Option<Arc<Program>>,
    /// Under which each case's result is remembered. Empty when there is no memory.
    pub keys: Vec<Option<blake3::Hash>>,
    pub progress: CaseQueue<'a>,
    /// All of it but its cases and score.
    pub outcome: Outcome,
}

impl<'a> Opening<'a> {
    pub fn new(judge: &Judge, entry: &'a Job<'a>, past: Option<Past>) -> Self {
        let (prepared, problem) = (entry.problem, &entry.problem.problem);
        let order = entry.cases.clone().unwrap_or_else(|| (0..problem.cases.len()).collect());
        let outcome = Outcome {
            problem: problem.name.clone(),
            submission: entry.name.clone(),
            limits: problem.limits,
            language: None,
            sandbox: judge.level,
            verdict: Verdict::Skipped,
            score: Score::default(),
            compile_message: String::new(),
            fault: prepared.fault.clone(),
            cases: Vec::new(),
            notices: problem.notices.clone(),
        };
        let progress = CaseQueue::new(problem, &prepared.duplicate_of, entry.skip_policy, order);
        let mut opening = Self { program: None, keys: Vec::new(), progress, outcome };

        let ready = match past {
            _ if prepared.fault.is_some() => Ok(()),
            Some((memory, identity)) => {
                identity.and_then(|identity| opening.recall_or_build(judge, entry, &identity, memory))
            }
            None => opening.build_afresh(judge, entry),
        };
        if let Err(error) = ready {
            opening.fail(error);
        }
        if opening.program.is_none() {
            opening.progress.abandon();
        }
        // A source that suits several languages has its own only once it is built.
        opening.outcome.limits = judge.limits(entry, opening.outcome.language.as_deref());
        opening
    }

    /// A build is remembered as a result too: its language as the name, the compiler's words as the message.
    fn recall_or_build(
        &mut self,
        judge: &Judge,
        entry: &Job,
        identity: &Identity,
        memory: &dyn ResultCache,
    ) -> Result<(), build::Error> {
        self.admit(judge, entry, identity)?;
        self.keys = judge.keys(entry.problem, identity, judge.limits(entry, identity.language.as_deref()));
        let all_recalled = self.recall_cases(memory);
        let key = judge.build_key(entry.problem, identity);
        match memory.get(&key) {
            Some(build) if build.verdict == Verdict::CompileError => {
                return Err(build::Error::Compile(build.message));
            }
            Some(build) if all_recalled => {
                self.outcome.language = Some(build.name).filter(|name| !name.is_empty());
                self.outcome.compile_message = build.message;
                return Ok(());
            }
            _ => {}
        }
        let built = self.build(judge, entry);
        let (verdict, words) = match &built {
            Ok(()) => (Verdict::Accepted, &self.outcome.compile_message),
            Err(build::Error::Compile(words)) => (Verdict::CompileError, words),
            Err(_) => return built,
        };
        let language = self.outcome.language.as_deref().unwrap_or_default();
        memory.put(&key, &CaseResult::new(language, verdict, words));
        built
    }

    /// Identifying a source reads all of it once more, so that is done only where the build cannot tell.
    fn build_afresh(&mut self, judge: &Judge, entry: &Job) -> Result<(), build::Error> {
        let identify = || judge.builder.identify(&entry.source);
        if !entry.problem.problem.languages.is_empty() {
            self.admit(judge, entry, &identify()?)?;
        }
        self.build(judge, entry)
            .inspect_err(|_| self.outcome.language = identify().ok().and_then(|it| it.language))
    }

    fn admit(&mut self, judge: &Judge, entry: &Job, identity: &Identity) -> Result<(), build::Error> {
        self.outcome.language = identity.language.clone();
        judge.check_language(&entry.problem.problem, identity)
    }

    /// Says whether that was all of them.
    fn recall_cases(&mut self, memory: &dyn ResultCache) -> bool {
        let mut all_recalled = true;
        for (case, key) in self.keys.iter().enumerate() {
            match key.and_then(|key| memory.get(&key)) {
                Some(result) => self.progress.record(case, result, true),
                None => all_recalled = false,
            }
        }
        all_recalled
    }

    fn build(&mut self, judge: &Judge, entry: &Job) -> Result<(), build::Error> {
        let limits = entry.problem.problem.build_limits;
        let program = judge.gate.shared(|| judge.builder.build(&entry.source, limits))?;
        self.outcome.compile_message = program.message.clone();
        self.outcome.language = program.identity.language.clone();
        self.program = Some(Arc::new(program));
        Ok(())
    }

    fn fail(&mut self, error: build::Error) {
        match error {
            build::Error::Compile(words) => {
                self.outcome.verdict = Verdict::CompileError;
                self.outcome.compile_message = words;
            }
            other => self.outcome.fault = Some(other.to_string()),
        }
        self.progress.forget();
    }
}

impl Judge {
    fn check_language(&self, problem: &Problem, identity: &Identity) -> Result<(), build::Error> {
        let Some(language) = identity.language.as_deref() else { return Ok(()) };
        let allowed = &problem.languages;
        if allowed.is_empty() || allowed.iter().any(|name| self.builder.languages().matches(name, language)) {
            return Ok(());
        }
        let allowed = allowed.join(", ");
        Err(build::Error::Compile(format!("{} takes only {allowed}, not {language}", problem.name)))
    }

    fn limits(&self, entry: &Job, language: Option<&str>) -> Limits {
        let problem = &entry.problem.problem;
        let cpu = entry.time_limit.unwrap_or(problem.limits.cpu);
        Limits { cpu: cpu.mul_f64(self.time_factor(problem, language)), ..problem.limits }
    }
}
