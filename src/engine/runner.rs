//! One program on one case after another, with the evidence for each failure.

use std::path::PathBuf;

use super::program_sandbox::ProgramSandbox;
use super::rerun::rerun_reason;
use super::task::{self, Checks, Context, Execution, Executor, Transcript};
use super::{JudgeError, Prepared, Spool, Submission, verdict};
use crate::base::{Level, text};
use crate::model::{Case, CaseResult, Evidence, Rerun, Verdict};
use crate::sandbox::OomWatcher;

const HIDDEN_FILE_HINT: &str = "if it needs a file that the sandbox hides, add --expose PATH";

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
}

impl Runner {
    pub fn start(prepared: &Prepared, submission: &Submission) -> Result<Self, JudgeError> {
        let with_files = submission.files.as_ref().map(|files| files.give_to(&prepared.task)).transpose()?;
        let executor = task::start(with_files.as_ref().unwrap_or(&prepared.task), Checks::All)?;
        Self::with_executor(prepared.level, submission.clone(), executor)
    }

    pub(super) fn with_executor(
        level: Level,
        submission: Submission,
        executor: Box<dyn Executor>,
    ) -> Result<Self, JudgeError> {
        let (oom, sandbox) = (OomWatcher::start(), ProgramSandbox::new(level, submission.program.view()));
        Ok(Self { submission, level, sandbox, executor, oom, keep: None })
    }

    pub fn keeping(self, keep: Option<PathBuf>) -> Self {
        Self { keep, ..self }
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
            Ok(execution) => self.conclude(execution, [input, answer]),
            Err(error) => CaseRun::of_error(case, error),
        }
    }

    /// Replays an interactive case through a relay that records it.
    pub fn transcript(&mut self, case: &Case, input: &Spool, answer: &Spool) -> Option<String> {
        let transcript = Transcript::default();
        self.execute(case, [input, answer], WallLimit::Normal, Some(&transcript)).ok()?;
        Some(transcript.into_text())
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

    fn conclude(&mut self, execution: Execution, [input, answer]: [&Spool; 2]) -> CaseRun {
        let (
            Execution { mut result, exit, output, later_input, .. },
            Submission { program, limits, time_limit_flaw, .. },
        ) = (execution, &self.submission);
        result.near_limit = verdict::is_near_limit(&result, *limits);
        if result.verdict != Verdict::Accepted {
            result.message = program.tidy(&result.message);
            if self.level != Level::Off
                && verdict::suggests_hidden_file(&String::from_utf8_lossy(&exit.stderr))
            {
                let end = result.message.find('\n').unwrap_or(result.message.len());
                result.message.insert_str(end, &format!("; {HIDDEN_FILE_HINT}"));
            }
            let stderr = program.tidy(&text::last_lines(&exit.stderr));
            let input = later_input.as_ref().unwrap_or(input);
            let (input, expected, output) = (input.excerpt(), answer.excerpt(), output.excerpt());
            result.evidence = Some(Box::new(Evidence { input, expected, output, stderr, transcript: None }));
        }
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
