//! A two-step task: one program is run twice, with the arguments `0 FILE` and then `1 FILE`.
//!
//! Each run has a new sandbox, and only the content of that file passes from the first to the second. The first reads
//! the input, and what the second prints is checked.

use super::{Context, Execution, Executor};
use crate::engine::program_sandbox::{ProgramSandbox, WorkDir};
use crate::engine::{JudgeError, OutputChecker, Spool};
use crate::sandbox::{Exit, Input};

const MESSAGE_FILE: &str = "message";

pub struct TwoStep {
    /// With none, any output is accepted.
    pub checker: Option<OutputChecker>,
}

impl Executor for TwoStep {
    fn begin_case(&self) -> Result<(), JudgeError> {
        self.checker.iter().try_for_each(OutputChecker::begin_case)
    }

    fn run(&mut self, sandbox: &mut ProgramSandbox, context: &Context) -> Result<Execution, JudgeError> {
        let (first, message, _) = step(sandbox, context, "0", context.stdin()?, &Spool::default())?;
        let (exit, output, step_name) = match context.failure(&first) {
            Some(_) => (first, Spool::default(), "first"),
            None => {
                let (second, _, output) = step(sandbox, context, "1", Input::Empty, &message)?;
                (Exit { usage: second.usage.max(first.usage), ..second }, output, "second")
            }
        };
        let failure =
            context.failure(&exit).map(|(verdict, why)| (verdict, format!("the {step_name} step {why}")));
        context.conclude(exit, output, failure, |output| context.check(&mut self.checker, output))
    }
}

/// Gives how it ended, what it left in the file, and what it printed.
fn step(
    sandbox: &ProgramSandbox,
    context: &Context,
    number: &str,
    stdin: Input,
    message: &Spool,
) -> Result<(Exit, Spool, Spool), JudgeError> {
    let (dir, mut command, mut printed) = (WorkDir::new(None)?, context.command(), Spool::default());
    dir.write(MESSAGE_FILE, message)?;
    command.args.extend([number, MESSAGE_FILE].map(Into::into));
    let mut exit = sandbox.starting_in(&dir, &mut command)?.run(&command, stdin, &mut printed)?;
    let message = dir.take_output(MESSAGE_FILE.as_ref(), &mut exit, command.limits)?;
    Ok((exit, message.unwrap_or_default(), printed))
}
