//! A multi-pass task: the submission is run afresh for as long as the checker writes another input.

use super::{Context, Execution, Executor};
use crate::base::units::Usage;
use crate::engine::JudgeError;
use crate::engine::program_sandbox::ProgramSandbox;

pub struct MultiPass {
    pub each_pass: Box<dyn Executor>,
    pub max_passes: u32,
}

impl Executor for MultiPass {
    fn begin_case(&self) -> Result<(), JudgeError> {
        self.each_pass.begin_case()
    }

    /// The result is that of the last pass, with the most that any pass used.
    fn run(&mut self, sandbox: &mut ProgramSandbox, context: &Context) -> Result<Execution, JudgeError> {
        let (mut next_input, mut usage) = (None, Usage::default());
        for _ in 0..self.max_passes {
            let input = next_input.as_ref().unwrap_or(context.input);
            let mut pass = self.each_pass.run(sandbox, &Context { input, ..*context })?;
            usage = usage.max(pass.result.usage);
            if pass.next_input.is_none() {
                pass.result.usage = usage;
                return Ok(Execution { later_input: next_input, ..pass });
            }
            next_input = pass.next_input;
        }
        Err(JudgeError::new(format!(
            "the checker asked for more than the problem's {} passes",
            self.max_passes
        )))
    }
}
