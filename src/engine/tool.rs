//! A program that comes with a problem, such as a checker, validator or generator, in a sandbox.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::program_sandbox::ProgramSandbox;
use super::{Judge, JudgeError, verdict};
use crate::base::Level;
use crate::base::units::{Limits, show_time};
use crate::model::{Problem, Source, Verdict};
use crate::sandbox::{Command, Exit, Input, Stop, Termination, View};
use crate::toolchain::build::{self, Program};

/// Any number of workers can start it.
#[derive(Clone)]
pub struct BuiltTool {
    /// What messages call it, such as `the validator check.py`.
    pub title: String,
    pub program: Arc<Program>,
    pub limits: Limits,
    pub level: Level,
}

pub struct Tool {
    built: BuiltTool,
    pub(super) sandbox: ProgramSandbox,
    /// A folder in its view. It starts in a copy of that, in place of one of its own files.
    pub(super) working_files: Option<PathBuf>,
}

impl Judge {
    /// Builds one of a problem's own programs, for which even a compile error is a judge error.
    pub(super) fn build_tool(
        &self,
        title: &str,
        source: &Source,
        problem: &Problem,
    ) -> Result<BuiltTool, JudgeError> {
        let program =
            self.builder.build(&self.in_encoding_of(problem, source.clone()), None).map_err(|error| {
                match error {
                    build::Error::Compile(message) => {
                        JudgeError::new(format!("{title} does not compile:\n{message}"))
                    }
                    other => JudgeError::from(other).during(title),
                }
            })?;
        let limits = Limits::GENEROUS;
        Ok(BuiltTool { title: title.to_owned(), program: Arc::new(program), limits, level: self.level })
    }
}

impl BuiltTool {
    pub fn start(&self) -> Result<Tool, JudgeError> {
        self.start_with_view(self.program.view())
    }

    /// Adds what to do, if the message of its failure quotes Python's error for a missing module.
    pub(super) fn with_module_remedy(&self, message: String) -> String {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let named = message.rsplit_once("No module named ").map(|(_, rest)| rest.trim_start_matches('\''));
        match named.and_then(|rest| rest.split(|c| !is_in_name(c)).next()) {
            None | Some("") => message,
            Some(module) => format!(
                "{message}\nit needs the Python module {module}; install that for {}, or pass --expose with its \
                 folder if it is one of the jury's",
                self.program.command(self.limits).program.display()
            ),
        }
    }

    pub fn start_with_view(&self, view: View) -> Result<Tool, JudgeError> {
        Ok(Tool { sandbox: ProgramSandbox::new(self.level, view), built: self.clone(), working_files: None })
    }
}

impl Tool {
    pub(super) fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = self.built.program.command(self.built.limits);
        command.args.extend(args.iter().map(|arg| arg.as_ref().to_owned()));
        command.own_files = self.working_files.clone().or(command.own_files);
        // A hang is a judge error whether it spins or idles, so the wall limit is barely above the CPU limit.
        command.wall = self.built.limits.cpu + Duration::from_secs(1);
        command
    }

    /// Runs it with a copy of a case's `files`, if any, and takes any exit code. Passing a limit is an error.
    pub fn run(
        &mut self,
        files: Option<&Path>,
        args: &[impl AsRef<OsStr>],
        stdin: Input,
        stdout: &mut dyn Write,
    ) -> Result<Exit, JudgeError> {
        let command = self.command(args);
        let exit = self.sandbox.with_case_files(files, command, |sandbox, command| {
            sandbox
                .run(command, stdin, stdout)
                .map_err(|error| JudgeError::from(error).during(&self.built.title))
        })?;
        match exit.termination {
            Termination::Stopped(_) => Err(self.error(&exit)),
            _ => Ok(exit),
        }
    }

    /// Runs a program that must exit with 0.
    pub fn run_ok(
        &mut self,
        args: &[impl AsRef<OsStr>],
        stdin: Input,
        stdout: &mut dyn Write,
    ) -> Result<(), JudgeError> {
        let exit = self.run(None, args, stdin, stdout)?;
        if exit.termination == Termination::Exited(0) { Ok(()) } else { Err(self.error(&exit)) }
    }

    pub fn title(&self) -> &str {
        &self.built.title
    }

    pub(super) fn took_the_wall_time(&self) -> JudgeError {
        let message = format!("{} was still computing when the wall time ran out", self.title());
        JudgeError { message, exceeded: Some(Verdict::TimeLimit) }
    }

    /// The error of having ended like this.
    pub fn error(&self, exit: &Exit) -> JudgeError {
        let BuiltTool { title, program, limits, .. } = &self.built;
        let timed_out = matches!(exit.termination, Termination::Stopped(Stop::Cpu | Stop::Wall));
        let limit = if timed_out { format!(" (it has {})", show_time(limits.cpu)) } else { String::new() };
        let message = format!("{title} {}{limit}", verdict::describe(exit.termination));
        JudgeError {
            message: self.built.with_module_remedy(program.tidy(&verdict::with_stderr(message, exit))),
            exceeded: timed_out.then_some(Verdict::TimeLimit),
        }
    }
}
