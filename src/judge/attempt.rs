//! One submission on one problem, from its build to its outcome. Any number of workers can share it.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::progress::Progress;
use super::schedule::Session;
use super::{Entry, Event, Judge, Prepared, Record};
use crate::build::{self, Identity, Program};
use crate::compare::FORGIVEN_NOTICE;
use crate::outcome::{CaseResult, Outcome, Score};
use crate::problem::Problem;
use crate::run::{Fault, Runner, Tool, Trial};
use crate::sandbox::{self, Input};
use crate::source::Source;
use crate::verdict::Verdict;
use crate::{score, units::Limits};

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
    /// Recalls what is known, and builds the program if that leaves anything to run.
    pub fn open(session: &Session<'a, '_>, index: usize, identity: Result<Identity, build::Error>) -> Self {
        let (judge, entry) = (session.judge, &session.entries[index]);
        let (prepared, problem) = (entry.problem, &entry.problem.problem);
        let language = identity.as_ref().ok().and_then(|identity| identity.language.clone());
        let order = entry.cases.clone().unwrap_or_else(|| (0..problem.cases.len()).collect());
        let mut outcome = Outcome {
            problem: problem.name.clone(),
            submission: entry.name.clone(),
            limits: judge.limits(entry, language.as_deref()),
            language,
            sandbox: judge.level,
            verdict: Verdict::Skipped,
            score: Score::default(),
            compile_message: String::new(),
            fault: prepared.fault.clone(),
            cases: Vec::new(),
            notices: problem.notices.clone(),
        };
        let mut progress = Progress::new(problem, &prepared.originals, entry.selection, order);
        let mut keys = Vec::new();
        let built = identity.and_then(|identity| {
            judge.check_language(problem, &identity)?;
            let Some(memory) = session.memory.filter(|_| outcome.fault.is_none()) else {
                return outcome.fault.is_none().then(|| judge.build(entry)).transpose();
            };
            let build_key = judge.build_key(prepared, &identity);
            keys = judge.keys(prepared, &identity, outcome.limits);
            let mut all_recalled = true;
            for (case, key) in keys.iter().enumerate() {
                match key.and_then(|key| memory.recall(&key)) {
                    Some(result) => progress.record(case, result, true),
                    None => all_recalled = false,
                }
            }
            match memory.recall(&build_key) {
                Some(build) if build.verdict == Verdict::CompileError => {
                    return Err(build::Error::Compile(build.message));
                }
                Some(build) if all_recalled => {
                    (outcome.compile_message, outcome.language) =
                        (build.message, Some(build.name).filter(|name| !name.is_empty()));
                    return Ok(None);
                }
                _ => {}
            }
            let built = judge.build(entry);
            match &built {
                Ok(program) => {
                    let language = program.identity.language.as_deref().unwrap_or_default();
                    memory.remember(
                        &build_key,
                        &CaseResult::new(language, Verdict::Accepted, &program.message),
                    );
                }
                Err(build::Error::Compile(words)) => {
                    memory.remember(&build_key, &CaseResult::new("", Verdict::CompileError, words))
                }
                Err(_) => {}
            }
            built.map(Some)
        });

        let program = built.unwrap_or_else(|error| {
            match error {
                build::Error::Compile(words) => {
                    (outcome.verdict, outcome.compile_message) = (Verdict::CompileError, words)
                }
                other => outcome.fault = Some(other.to_string()),
            }
            progress.forget();
            None
        });
        match &program {
            Some(program) => {
                (outcome.compile_message, outcome.language) =
                    (program.message.clone(), program.identity.language.clone())
            }
            None => progress.abandon(),
        }
        outcome.limits = judge.limits(entry, outcome.language.as_deref());
        let (limits, state) = (outcome.limits, Mutex::new(State { progress, outcome: Some(outcome) }));
        let attempt = Self {
            index,
            entry,
            limits,
            program,
            keys,
            record: Record::default(),
            replayed: false.into(),
            state,
        };
        attempt.advance(session, attempt.lock());
        attempt
    }

    /// Runs cases until none is left to take.
    pub fn work(&self, session: &Session) {
        let Some(program) = &self.program else { return };
        let mut runner = None;
        while let Some(index) = self.take(session) {
            let trial = self.try_case(session.judge, program, index, &mut runner);
            if sandbox::is_interrupted() {
                return;
            }
            if trial.result.verdict == Verdict::JudgeError {
                // The fault may have been the sandbox's, so the next case gets a new one.
                runner = None;
            } else if let (Some(memory), Some(Some(key))) = (session.memory, self.keys.get(index)) {
                memory.remember(key, &trial.result);
            }
            let mut state = self.lock();
            state.progress.record(index, trial.result, false);
            if trial.stalled {
                state.progress.abandon();
            }
            self.advance(session, state);
        }
    }

    fn take(&self, session: &Session) -> Option<usize> {
        let mut state = self.lock();
        let case = if session.is_stopped() { None } else { state.progress.take() };
        if case.is_none() && !session.is_stopped() {
            self.advance(session, state);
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
    fn advance(&self, session: &Session, mut state: MutexGuard<State>) {
        let entry = self.index;
        state.progress.settle(|result, reused| session.tell(Event::Case { entry, result, reused }));
        if state.progress.is_settled()
            && let Some(mut outcome) = state.outcome.take()
        {
            outcome.cases = state.progress.take_results();
            drop(state);
            if outcome.cases.iter().any(|case| case.forgiven) {
                outcome.notices.push(FORGIVEN_NOTICE.to_owned());
            }
            session.judge.score(self.entry.problem, &mut outcome);
            session.finish(entry, outcome);
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Judge {
    fn build(&self, entry: &Entry) -> Result<Arc<Program>, build::Error> {
        self.turns
            .shared(|| self.builder.build(&entry.source, entry.problem.problem.build_limits))
            .map(Arc::new)
    }

    fn check_language(&self, problem: &Problem, identity: &Identity) -> Result<(), build::Error> {
        let Some(language) = identity.language.as_deref() else { return Ok(()) };
        let allowed = &problem.languages;
        if allowed.is_empty() || allowed.iter().any(|name| self.builder.languages().matches(name, language)) {
            return Ok(());
        }
        Err(build::Error::Compile(format!(
            "{} takes only {}, not {language}",
            problem.name,
            allowed.join(", ")
        )))
    }

    fn limits(&self, entry: &Entry, language: Option<&str>) -> Limits {
        let problem = &entry.problem.problem;
        let cpu = entry.time_limit.unwrap_or(problem.limits.cpu);
        Limits { cpu: cpu.mul_f64(self.time_factor(problem, language)), ..problem.limits }
    }

    /// Sets an outcome's score and verdict from its cases.
    pub fn score(&self, prepared: &Prepared, outcome: &mut Outcome) {
        let mut started: Option<Tool> = None;
        let mut grade = |source: &Source, args: &[String], stdin: &str| {
            let grader = match &mut started {
                Some(grader) => grader,
                None => started.insert(self.tool(&source.name(), source, &prepared.problem)?),
            };
            let mut stdout = Vec::new();
            grader.run_ok(args, Input::Bytes(stdin.as_bytes()), &mut stdout)?;
            Ok::<_, Fault>(String::from_utf8_lossy(&stdout).into_owned())
        };
        let mut grader = |source: &Source, args: &[String], stdin: &str| {
            grade(source, args, stdin).map_err(|fault| fault.message)
        };
        match score::fold(&prepared.problem, &mut outcome.cases, &mut grader) {
            Ok(score) => outcome.score = score,
            Err(error) => outcome.fault = outcome.fault.take().or(Some(error.to_string())),
        }
        if outcome.fault.is_some() {
            outcome.verdict = Verdict::JudgeError;
        } else if outcome.verdict != Verdict::CompileError {
            outcome.verdict = Verdict::of_all(outcome.cases.iter().map(|case| case.verdict));
        }
        if matches!(outcome.verdict, Verdict::JudgeError | Verdict::CompileError) {
            outcome.score.package_verdict = outcome.score.package_verdict.map(|_| outcome.verdict);
        }
    }
}
