//! Runs a problem's generator, and checks what it printed.

use crate::base::text;
use crate::engine::tool::{BuiltTool, Tool};
use crate::engine::{Judge, JudgeError, Spool};
use crate::model::{Problem, Source};
use crate::sandbox::Input;

/// One worker's sandbox for a generator.
pub struct Generator(Tool);

impl Judge {
    pub(super) fn build_generator(&self, source: &Source) -> Result<BuiltTool, JudgeError> {
        self.build_tool(&title(source), source)
    }

    pub fn generator(&self, source: &Source) -> Result<Generator, JudgeError> {
        Generator::start(&self.build_generator(source)?)
    }
}

impl Generator {
    pub(super) fn start(built: &BuiltTool) -> Result<Self, JudgeError> {
        built.start().map(Self)
    }

    /// What it prints with these arguments.
    pub fn run(&mut self, args: &[String]) -> Result<Spool, JudgeError> {
        let mut printed = Spool::default();
        self.0.run_ok(args, Input::Empty, &mut printed)?;
        Ok(printed)
    }
}

/// What the problem's generator printed for a seed, as clean text that fits any declaration.
pub fn checked_input(
    problem: &Problem,
    generator: &Source,
    seed: u64,
    printed: Result<Spool, JudgeError>,
) -> Result<String, JudgeError> {
    let check = |printed: Spool| {
        let input = printed.reader().and_then(text::read_clean).map_err(JudgeError::temporary_file)?;
        let error = |what| JudgeError::new(format!("{} printed {what}", title(generator)));
        match problem.authoring.declaration.as_ref().map(|declaration| declaration.validate(&input)) {
            _ if input.is_empty() => Err(error("nothing; it has to print one input on stdout".to_owned())),
            Some(Err(invalid)) => Err(error(format!("an invalid input: {invalid}"))),
            _ => Ok(input),
        }
    };
    printed.and_then(check).map_err(|error| error.during(format!("with the seed {seed}")))
}

fn title(generator: &Source) -> String {
    format!("the generator {}", generator.name())
}
