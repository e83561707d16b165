//! One program on one case after another, with the evidence for each failure.

use std::path::PathBuf;

use super::program_sandbox::ProgramSandbox;
use super::rerun::rerun_reason;
use super::task::{self, Checks, Context, Execution, Executor, Transcript};
use super::{Job, JudgeError, Prepared, Spool, Submission, evidence, verdict};
use crate::base::Level;
use crate::model::{Case, CaseResult, Cause, Evidence, HIDDEN_FILE_HINT, Rerun, TaskType, Verdict};
use crate::sandbox::OomWatcher;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WallLimit {
    Normal,
    /// Waits past the wall limit. Only a program that was starved of CPU gains by it.
    Extended,
}

/// A result, and what the scheduler should know of it.
pub struct CaseRun {
    pub result: CaseResult,
    /// Why this failure may be the machine's doing.
    pub rerun_reason: Option<Rerun>,
    pub over_cpu_limit: bool,
    pub checker_timed_out: bool,
    /// What the program printed.
    pub output: Spool,
}

pub struct Runner {
    submission: Submission,
    level: Level,
    sandbox: ProgramSandbox,
    executor: Box<dyn Executor>,
    oom: OomWatcher,
    /// Where each case's stdout and stderr are saved.
    keep: Option<PathBuf>,
    whole_evidence: bool,
    /// Whether the output that is checked is what the program printed.
    prints_output: bool,
}

impl Runner {
    pub fn start(prepared: &Prepared, submission: &Submission) -> Result<Self, JudgeError> {
        let with_files = submission.files.as_ref().map(|files| files.give_to(&prepared.task)).transpose()?;
        let executor = task::start(with_files.as_ref().unwrap_or(&prepared.task), Checks::All)?;
        let prints_output = matches!(&prepared.task, TaskType::Batch(_, files) if files.output.is_none());
        Ok(Self { prints_output, ..Self::with_executor(prepared.level, submission.clone(), executor)? })
    }

    /// One that accepts any output.
    pub fn unchecked(prepared: &Prepared, submission: &Submission) -> Result<Self, JudgeError> {
        Self::with_executor(prepared.level, submission.clone(), task::start(&prepared.task, Checks::None)?)
    }

    pub(super) fn with_executor(
        level: Level,
        submission: Submission,
        executor: Box<dyn Executor>,
    ) -> Result<Self, JudgeError> {
        let (oom, sandbox) = (OomWatcher::start(), ProgramSandbox::new(level, submission.program.view()));
        Ok(Self {
            whole_evidence: submission.program.debug.is_some(),
            submission,
            level,
            sandbox,
            executor,
            oom,
            keep: None,
            prints_output: false,
        })
    }

    pub fn for_job(self, job: &Job) -> Self {
        Self { keep: job.keep.clone(), whole_evidence: self.whole_evidence || job.whole_evidence, ..self }
    }

    /// A case with no answer is `JE`, for this `reason`. It is run only to show what the program prints.
    pub(super) fn run_unanswered(
        &mut self,
        prepared: &Prepared,
        case: &Case,
        reason: &JudgeError,
    ) -> Result<CaseRun, JudgeError> {
        let texts = [&Spool::of_case_file(&case.input, prepared.problem.policy.cleaning)?, &Spool::default()];
        let mut execution = self.execute(case, texts, WallLimit::Normal, None)?;
        let result = &mut execution.result;
        result.message = format!("{reason}\n{}", result.message).trim_end().to_owned();
        result.verdict = Verdict::JudgeError;
        self.add_evidence(case, &mut execution, texts);
        Ok(CaseRun::of_result(execution.result))
    }

    /// Judges an input and an answer under the name and settings of `case`. A judge error is a `JE` result.
    pub fn run(&mut self, case: &Case, input: &Spool, answer: &Spool, wall_limit: WallLimit) -> CaseRun {
        if wall_limit == WallLimit::Extended {
            // Resets the OOM counter, so that kills from before a rerun are not attributed to it.
            self.oom = OomWatcher::start();
        }
        match self.execute(case, [input, answer], wall_limit, None) {
            Ok(Execution { next_input: Some(_), .. }) => {
                let message = "the checker wrote nextpass.in, but the problem is not multi-pass";
                CaseRun::of_error(case, JudgeError::new(message))
            }
            Ok(execution) => self.conclude(case, execution, [input, answer]),
            Err(error) => CaseRun::of_error(case, error),
        }
    }

    /// Replays an interactive case through a relay that records it.
    pub fn replay(&mut self, case: &Case, input: &Spool, answer: &Spool) -> Option<Transcript> {
        let transcript = Transcript::default();
        self.execute(case, [input, answer], WallLimit::Normal, Some(&transcript)).ok()?;
        Some(transcript)
    }

    /// The text of a [`Self::replay`].
    pub fn transcript(&mut self, case: &Case, input: &Spool, answer: &Spool) -> Option<String> {
        self.replay(case, input, answer).map(Transcript::into_text)
    }

    pub(super) fn execute(
        &mut self,
        case: &Case,
        [input, answer]: [&Spool; 2],
        wall_limit: WallLimit,
        transcript: Option<&Transcript>,
    ) -> Result<Execution, JudgeError> {
        let keep = self.keep.as_deref().filter(|_| transcript.is_none());
        let context =
            Context { submission: &self.submission, case, input, answer, wall_limit, transcript, keep };
        self.executor.begin_case()?;
        self.executor.run(&mut self.sandbox, &context)
    }

    fn add_evidence(&self, case: &Case, execution: &mut Execution, [input, answer]: [&Spool; 2]) {
        let (Execution { result, exit, output, later_input, .. }, program) =
            (execution, &self.submission.program);
        let all = String::from_utf8_lossy(&exit.stderr);
        let excerpt = program.tidy(&evidence::stderr_excerpt(&exit.stderr));
        let is_whole =
            program.debug.is_some() || self.whole_evidence && all.len() as u64 <= evidence::MAX_WHOLE_BYTES;
        let stderr = if is_whole { program.tidy(all.trim_end()) } else { excerpt.clone() };
        if result.verdict == Verdict::Accepted {
            let shown = program.debug.as_ref().map(|_| evidence::of_accepted(input, output));
            result.evidence = Some(Box::new(Evidence { stderr, ..shown.unwrap_or_default() }));
            return;
        }
        let printed = self.prints_output.then_some([answer, &*output]);
        let cause =
            evidence::likely_cause(case, result, &all, printed, program.reports_out_of_memory(&exit.stderr));

        // The message is its first line, the hints, and then the rest, which may end with stderr.
        let message = program.tidy(&result.message);
        let (first, rest) = message.split_once('\n').unwrap_or((&message, ""));
        let is_hidden = self.level != Level::Off && verdict::suggests_hidden_file(&all);
        let first = if is_hidden { format!("{first}{HIDDEN_FILE_HINT}") } else { first.to_owned() };
        let rest = rest.strip_suffix(&excerpt).map_or(rest.to_owned(), |own| format!("{own}{stderr}"));
        let lines = [first.as_str(), cause.map_or("", Cause::sentence), &rest];
        result.message = Vec::from_iter(lines.into_iter().filter(|part| !part.is_empty())).join("\n");

        let texts = [later_input.as_ref().unwrap_or(input), answer, output];
        let shown = evidence::of_texts(case, result, texts, self.whole_evidence);
        result.evidence = Some(Box::new(Evidence { stderr, cause, ..shown }));
    }

    fn conclude(&mut self, case: &Case, mut execution: Execution, texts: [&Spool; 2]) -> CaseRun {
        if execution.result.verdict != Verdict::Accepted
            || self.submission.program.debug.is_some()
            || (self.whole_evidence && !execution.exit.stderr.is_empty())
        {
            self.add_evidence(case, &mut execution, texts);
        }
        let (Execution { mut result, exit, output, .. }, Submission { limits, time_limit_flaw, .. }) =
            (execution, &self.submission);
        result.near_limit = verdict::is_near_limit(&result, *limits);
        let rerun_reason = rerun_reason(result.verdict, &exit, *limits, || self.oom.saw_kill());
        if let (Verdict::TimeLimit, Some(flaw)) = (result.verdict, time_limit_flaw) {
            result.verdict = Verdict::JudgeError;
            result.message = format!("the program ran out of time, but {flaw}; give --time-limit");
        }
        CaseRun {
            rerun_reason,
            over_cpu_limit: result.usage.cpu > limits.cpu,
            checker_timed_out: false,
            result,
            output,
        }
    }
}

impl CaseRun {
    /// Of a result that needed no run.
    pub fn of_result(result: CaseResult) -> Self {
        Self {
            result,
            rerun_reason: None,
            over_cpu_limit: false,
            checker_timed_out: false,
            output: Spool::default(),
        }
    }

    pub fn of_error(case: &Case, error: JudgeError) -> Self {
        let checker_timed_out = error.is_timeout();
        Self {
            checker_timed_out,
            ..Self::of_result(CaseResult::new(&case.name, Verdict::JudgeError, error.message))
        }
    }
}
