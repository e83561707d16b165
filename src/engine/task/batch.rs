//! A batch task: the submission reads the input, on stdin or in a named file, and its output is checked.

use std::path::Path;

use super::{Context, Execution, Executor};
use crate::engine::program_sandbox::{ProgramSandbox, WorkDir};
use crate::engine::{JudgeError, OutputChecker, Spool};
use crate::model::{NamedFiles, Verdict};
use crate::sandbox::{Exit, Input};

pub struct Batch {
    /// With none, any output is accepted.
    pub checker: Option<OutputChecker>,
    pub files: NamedFiles,
}

impl Executor for Batch {
    fn begin_case(&self) -> Result<(), JudgeError> {
        self.checker.iter().try_for_each(OutputChecker::begin_case)
    }

    fn run(&mut self, sandbox: &mut ProgramSandbox, context: &Context) -> Result<Execution, JudgeError> {
        let (exit, output) = if self.files == NamedFiles::default() {
            on_streams(sandbox, context)?
        } else {
            self.on_files(sandbox, context)?
        };
        let missing = self.files.output.as_ref().filter(|_| output.is_none());
        let missing =
            missing.map(|name| (Verdict::WrongAnswer, format!("it did not write the output file {name}")));
        let failure = context.failure_after(&exit, output.as_ref().map_or(0, Spool::len)).or(missing);
        context.conclude(exit, output.unwrap_or_default(), failure, |output| {
            context.check(&mut self.checker, output)
        })
    }
}

fn on_streams(sandbox: &mut ProgramSandbox, context: &Context) -> Result<(Exit, Option<Spool>), JudgeError> {
    let (files, mut output) = (context.case.settings.files.as_deref(), Spool::default());
    let exit = sandbox.with_case_files(files, context.command(), |sandbox, command| {
        Ok(sandbox.run(command, context.stdin()?, &mut output)?)
    })?;
    Ok((exit, Some(output)))
}

impl Batch {
    /// The output is `None` if it was to be in a file, and that is missing.
    fn on_files(
        &self,
        sandbox: &ProgramSandbox,
        context: &Context,
    ) -> Result<(Exit, Option<Spool>), JudgeError> {
        let dir = WorkDir::new(context.case.settings.files.as_deref())?;
        let stdin = match &self.files.input {
            Some(name) => dir.write(name, context.input).map(|()| Input::Empty)?,
            None => context.stdin()?,
        };
        let (mut command, mut printed) = (context.command(), Spool::default());
        let mut exit = sandbox.starting_in(&dir, &mut command)?.run(&command, stdin, &mut printed)?;
        let Some(name) = &self.files.output else { return Ok((exit, Some(printed))) };
        let written = dir.take_output(Path::new(name), &mut exit, command.limits)?;
        Ok((exit, written))
    }
}
