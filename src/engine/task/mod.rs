//! Runs a submission on one case as its [`TaskType`] says, with a file for each type.

mod batch;
mod communication;
mod exchange;
mod fifo_events;
mod fifos;
mod interactive;
mod multi_pass;
mod output_only;
mod transcript;
mod two_step;

use std::io::{self, Write};
use std::path::Path;

use batch::Batch;
use communication::Communication;
use interactive::Interactive;
use multi_pass::MultiPass;
pub use output_only::{OUTPUT_EXTENSIONS, Outputs};
pub use transcript::Transcript;
use two_step::TwoStep;

use super::checker::{BuiltChecker, OutputChecker, SandboxedChecker};
use super::program_sandbox::ProgramSandbox;
use super::verdict::{self, Failure};
use super::{JudgeError, Spool, Submission, WallLimit};
use crate::base::folders;
use crate::base::units::{Limits, show_size};
use crate::model::{Case, CaseResult, TaskType, Verdict};
use crate::sandbox::{Command, Exit, Input, Stop, Termination};

/// How many times the wall limit a starved program is waited for.
const EXTENDED_WALL: u32 = 8;

/// Holds the sandboxes of a task's checkers and interactor, for one worker.
pub trait Executor {
    /// Forgets the last case. Between the passes of one case, a checker's feedback files stay.
    fn begin_case(&self) -> Result<(), JudgeError>;

    fn run(&mut self, sandbox: &mut ProgramSandbox, context: &Context) -> Result<Execution, JudgeError>;
}

/// What to run, and on what.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub submission: &'a Submission,
    pub case: &'a Case,
    pub input: &'a Spool,
    pub answer: &'a Spool,
    pub wall_limit: WallLimit,
    pub transcript: Option<&'a Transcript>,
    /// Where stdout and stderr are saved.
    pub keep: Option<&'a Path>,
}

pub struct Execution {
    pub result: CaseResult,
    pub exit: Exit,
    /// What the submission printed, or what its interactor wrote for the checker.
    pub output: Spool,
    /// The input of another pass, if the checker asks for one.
    pub next_input: Option<Spool>,
    /// The input that the last pass read, if that was not the case's own.
    pub later_input: Option<Spool>,
}

/// Whether outputs are checked. The reference's are not, since they become the answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checks {
    All,
    None,
}

pub fn start(task: &TaskType<BuiltChecker>, checks: Checks) -> Result<Box<dyn Executor>, JudgeError> {
    let is_checked = checks == Checks::All && !task.interactor_judges_alone();
    let checker = || is_checked.then(|| OutputChecker::start(task)).transpose();
    Ok(match task {
        TaskType::Batch(_, files) => Box::new(Batch { checker: checker()?, files: files.clone() }),
        TaskType::Interactive { interactor, .. } => {
            Box::new(Interactive { interactor: SandboxedChecker::start(interactor)?, checker: checker()? })
        }
        TaskType::MultiPass { each_pass, max_passes } if checks == Checks::All => {
            Box::new(MultiPass { each_pass: start(each_pass, checks)?, max_passes: *max_passes })
        }
        TaskType::Communication { manager, protocol, .. } => Box::new(Communication {
            manager: manager.program.tool.start()?,
            protocol: *protocol,
            gives_measures: manager.program.gives_measures,
            manager_judges: task.interactor_judges_alone(),
            checker: checker()?,
        }),
        TaskType::TwoStep(_) => Box::new(TwoStep { checker: checker()? }),
        TaskType::MultiPass { each_pass: inner, .. } | TaskType::OutputOnly(inner) => start(inner, checks)?,
    })
}

/// Whether a program ran out of wall time only because its `peer` was computing. One that floods its peer uses CPU
/// time of its own.
fn waited_for(program: &Exit, peer: &Exit) -> bool {
    program.termination == Termination::Stopped(Stop::Wall)
        && peer.usage.cpu > program.usage.wall / 4
        && peer.usage.cpu > program.usage.cpu * 20
}

impl Context<'_> {
    /// A default output limit is raised to twice the answer's size, so that a right output fits.
    fn limits(&self) -> Limits {
        let Submission { limits, has_default_output_limit, .. } = *self.submission;
        let room = if has_default_output_limit { self.answer.len().saturating_mul(2) } else { 0 };
        Limits { output: limits.output.max(room), ..limits }
    }

    fn command(&self) -> Command {
        let limits = self.limits();
        let mut command = self.submission.program.command(limits);
        command.args.extend(self.case.settings.args.iter().map(Into::into));
        if !self.submission.stops_at_limit {
            command.limits.cpu = limits.cpu.mul_f64(verdict::NEAR_MISS);
        }
        command.wall = limits.wall() * if self.wall_limit == WallLimit::Extended { EXTENDED_WALL } else { 1 };
        command
    }

    fn stdin(&self) -> Result<Input<'_>, JudgeError> {
        self.input.as_input().map_err(JudgeError::temporary_file)
    }

    /// With no `checker`, any output is accepted.
    fn check(
        &self,
        checker: &mut Option<OutputChecker>,
        output: &Spool,
    ) -> Result<(CaseResult, Option<Spool>), JudgeError> {
        match checker {
            Some(checker) => checker.check_pass(self.case, [self.input, self.answer, output]),
            None => Ok((CaseResult::new(&self.case.name, Verdict::Accepted, ""), None)),
        }
    }

    fn failure(&self, exit: &Exit) -> Option<Failure> {
        self.failure_after(exit, 0)
    }

    /// For a run that `printed` so many bytes on stdout.
    fn failure_after(&self, exit: &Exit, printed: u64) -> Option<Failure> {
        let (program, limits) = (&self.submission.program, self.limits());
        let counts_stderr = self.case.settings.limits_stderr && program.debug.is_none();
        let with_stderr = counts_stderr.then(|| verdict::of_all_output(exit, printed, limits));
        let out_of_memory =
            exit.termination != Termination::Exited(0) && program.reports_out_of_memory(&exit.stderr);
        with_stderr.flatten().or_else(|| verdict::classify(exit, limits, program.overhead, out_of_memory))
    }

    /// The result of a run is its `failure` if it has one. Otherwise `check` judges the output.
    fn conclude(
        &self,
        exit: Exit,
        output: Spool,
        mut failure: Option<Failure>,
        check: impl FnOnce(&Spool) -> Result<(CaseResult, Option<Spool>), JudgeError>,
    ) -> Result<Execution, JudgeError> {
        self.save("stdout", |file| io::copy(&mut output.reader()?, file).map(drop))?;
        self.save("stderr", |file| file.write_all(&exit.stderr))?;
        if let Some((Verdict::RunTimeError, message)) = &mut failure {
            self.submission.program.check_dialect(message)?;
            if let Some(debug) = &self.submission.program.debug {
                debug.check_host(&exit.stderr)?;
                if let Some(error) = debug.error(&exit.stderr) {
                    *message = verdict::with_stderr(error, &exit);
                }
            }
        }
        if matches!(failure, Some((Verdict::OutputLimit, _))) && self.answer.len() > self.limits().output {
            return Err(JudgeError::new(format!(
                "the answer to {} has {}, so no program can print it under the output limit of {}; raise the limit",
                self.case.name,
                show_size(self.answer.len()),
                show_size(self.limits().output)
            )));
        }
        let (result, next_input) = match failure {
            Some((verdict, message)) => (CaseResult::new(&self.case.name, verdict, message), None),
            None => check(&output)?,
        };
        Ok(Execution {
            result: CaseResult { usage: exit.usage, ..result },
            exit,
            output,
            next_input,
            later_input: None,
        })
    }

    fn save(
        &self,
        extension: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), JudgeError> {
        self.keep.map_or(Ok(()), |folder| keep(folder, self.case, extension, fill))
    }
}

/// Saves a file of `--keep`. No extension of those is one of test data, so this cannot overwrite a case.
pub fn keep(
    folder: &Path,
    case: &Case,
    extension: &str,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), JudgeError> {
    let path = folder.join(format!("{}.{extension}", case.name));
    folders::write_atomic(&path, fill).map_err(|cause| {
        JudgeError::new(format!("cannot write {}: {cause}; choose another --keep", path.display()))
    })
}
