//! A program that comes with a problem, such as a validator, generator or grader, kept confined.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::case_files::stage_case_files;
use super::{JudgeError, verdict};
use crate::base::Level;
use crate::base::units::{Limits, show_time};
use crate::sandbox::{Command, Exit, Input, Sandbox, Stop, Termination, View};
use crate::toolchain::build::Program;

pub struct Tool {
    /// What messages call it, such as `the validator check.py`.
    title: String,
    program: Arc<Program>,
    limits: Limits,
    level: Level,
    view: View,
    pub(super) sandbox: Sandbox,
}

impl Tool {
    pub fn start(
        title: &str,
        program: Arc<Program>,
        level: Level,
        limits: Limits,
    ) -> Result<Self, JudgeError> {
        let view = program.view();
        Self::start_with_view(title, program, level, limits, &view)
    }

    pub fn start_with_view(
        title: &str,
        program: Arc<Program>,
        level: Level,
        limits: Limits,
        view: &View,
    ) -> Result<Self, JudgeError> {
        let sandbox = Sandbox::start(level, view)?;
        Ok(Self { title: title.to_owned(), program, limits, level, view: view.clone(), sandbox })
    }

    pub(super) fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = self.program.command(self.limits);
        command.args.extend(args.iter().map(|arg| arg.as_ref().to_owned()));
        // One that hangs is a fault however it hangs, so it gets no extra time to idle in.
        command.wall = self.limits.cpu + std::time::Duration::from_secs(1);
        command
    }

    /// Runs it to its own end, with any exit code. Being stopped at a limit is a fault.
    pub fn run(
        &mut self,
        args: &[impl AsRef<OsStr>],
        stdin: Input,
        stdout: &mut dyn Write,
    ) -> Result<Exit, JudgeError> {
        self.run_with_files(None, args, stdin, stdout)
    }

    /// Like [`Tool::run`], with a copy of a case's `files` in its working folder.
    pub fn run_with_files(
        &mut self,
        files: Option<&Path>,
        args: &[impl AsRef<OsStr>],
        stdin: Input,
        stdout: &mut dyn Write,
    ) -> Result<Exit, JudgeError> {
        let mut command = self.command(args);
        let mut furnished = files
            .map(|files| stage_case_files(files, self.level, self.view.clone(), &mut command))
            .transpose()?;
        let exit = furnished
            .as_mut()
            .map_or(&mut self.sandbox, |(sandbox, _)| sandbox)
            .run(&command, stdin, stdout)
            .map_err(|error| JudgeError::from(error).during(&self.title))?;
        match exit.termination {
            Termination::Stopped(_) => Err(self.fault(&exit)),
            _ => Ok(exit),
        }
    }

    /// Like [`Tool::run`], for a program that must exit with 0.
    pub fn run_ok(
        &mut self,
        args: &[impl AsRef<OsStr>],
        stdin: Input,
        stdout: &mut dyn Write,
    ) -> Result<(), JudgeError> {
        let exit = self.run(args, stdin, stdout)?;
        if exit.termination == Termination::Exited(0) { Ok(()) } else { Err(self.fault(&exit)) }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    /// The fault of having ended like this.
    pub fn fault(&self, exit: &Exit) -> JudgeError {
        let stalled = matches!(exit.termination, Termination::Stopped(Stop::Cpu | Stop::Wall));
        let limit = if stalled { format!(" (it has {})", show_time(self.limits.cpu)) } else { String::new() };
        let message = format!("{} {}{limit}", self.title, verdict::describe(exit.termination));
        JudgeError { message: self.program.tidy(&verdict::with_stderr(message, exit)), stalled }
    }
}
