//! A batch task: the submission reads the input on stdin, and what it prints is checked.

use super::{Context, Execution, Executor};
use crate::engine::program_sandbox::ProgramSandbox;
use crate::engine::{JudgeError, OutputChecker, Spool};
use crate::model::{CaseResult, Verdict};

pub struct Batch {
    /// With none, any output is accepted.
    pub checker: Option<OutputChecker>,
}

impl Executor for Batch {
    fn begin_case(&self) -> Result<(), JudgeError> {
        self.checker.iter().try_for_each(OutputChecker::begin_case)
    }

    fn run(&mut self, sandbox: &mut ProgramSandbox, context: &Context) -> Result<Execution, JudgeError> {
        let (&Context { case, input, answer, .. }, mut output) = (context, Spool::default());
        let exit = sandbox.with_case_files(
            case.settings.files.as_deref(),
            context.command(),
            |sandbox, command| {
                Ok(sandbox.run(
                    command,
                    input.as_input().map_err(JudgeError::temporary_file)?,
                    &mut output,
                )?)
            },
        )?;
        let failure = context.failure_after(&exit, output.len());
        context.conclude(exit, output, failure, |output| match &mut self.checker {
            Some(checker) => checker.check_pass(case, [input, answer, output]),
            None => Ok((CaseResult::new(&case.name, Verdict::Accepted, ""), None)),
        })
    }
}
