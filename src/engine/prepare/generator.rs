//! Runs a problem's generator, and checks what it printed.

use crate::base::text;
use crate::engine::program_sandbox::WorkDir;
use crate::engine::tool::{BuiltTool, Tool};
use crate::engine::{Judge, JudgeError, Spool};
use crate::model::{Invocation, Problem, Source};
use crate::sandbox::{Input, Termination};

/// One worker's sandbox for a generator.
pub struct Generator(Tool);

impl Judge {
    pub(super) fn build_generator(
        &self,
        source: &Source,
        problem: &Problem,
    ) -> Result<BuiltTool, JudgeError> {
        self.build_tool(&title(source), source, problem)
    }

    pub fn generator(&self, source: &Source, problem: &Problem) -> Result<Generator, JudgeError> {
        Generator::start(&self.build_generator(source, problem)?)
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

/// The input that a generator makes in an empty folder. An error starts with the command line.
pub(super) fn invoke(built: &BuiltTool, invocation: &Invocation) -> Result<Spool, JudgeError> {
    let Invocation { generator, args, files, may_print, unread } = invocation;
    let run = || {
        let (tool, dir, mut printed) = (built.start()?, WorkDir::new(None)?, Spool::default());
        let mut command = tool.command(args);
        if command.args.len() == args.len() {
            // A compiled validator that uses BAPCtools' header generates if its path has `generat` in it.
            let link = dir.path().join(".generator");
            std::os::unix::fs::symlink(&command.program, &link).map_err(JudgeError::temporary_file)?;
            command.program = link;
        }
        let mut sandbox = tool.sandbox.starting_in(&dir, &mut command)?;
        let mut exit = sandbox.run(&command, Input::Empty, &mut printed)?;
        let mut written = files.iter().map(|name| dir.take_output(name.as_ref(), &mut exit, built.limits));
        let written = written.find_map(Result::transpose).transpose()?;
        if exit.termination != Termination::Exited(0) {
            return Err(tool.error(&exit));
        }
        if let Some(name) = unread.iter().find(|name| dir.path().join(name).exists()) {
            let fault = format!("wrote {name}, which is not supported; store the case in the package");
            return Err(JudgeError::new(format!("{} {fault}", built.title)));
        }
        written.or(may_print.then_some(printed)).filter(|input| input.len() > 0).ok_or_else(|| {
            let place = files.first().filter(|_| !may_print).map(|name| format!(" in the file {name}"));
            JudgeError::new(format!("{} wrote no input{}", built.title, place.unwrap_or_default()))
        })
    };
    run().map_err(|error: JudgeError| {
        let args = args.iter().map(|arg| format!(" {}", text::shell_word(arg)));
        error.during(format!("`{}{}`", generator.name(), args.collect::<String>()))
    })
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
