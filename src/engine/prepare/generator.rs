//! Runs a problem's generator, and checks what it printed.

use crate::base::text;
use crate::engine::program_sandbox::WorkDir;
use crate::engine::tool::{BuiltTool, Tool};
use crate::engine::{Judge, JudgeError, Spool, verdict};
use crate::model::{Invocation, Problem, Source};
use crate::sandbox::{Input, Termination};

/// The keys of a case's settings that have no effect on judging.
const NOTE_KEYS: [&str; 2] = ["hint:", "description:"];

/// What a generator made.
pub(super) struct Made {
    pub input: Spool,
    pub answer: Option<Spool>,
}

/// One worker's sandbox for a generator.
pub struct Generator(Tool);

impl Judge {
    pub(super) fn build_generator(
        &self,
        source: &Source,
        problem: &Problem,
    ) -> Result<BuiltTool, JudgeError> {
        let mut tool = self.build_tool(&title(source), source, problem)?;
        tool.limits.cpu = problem.authoring.generator_time.unwrap_or(tool.limits.cpu);
        Ok(tool)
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

/// Runs a generator until it succeeds, passes a limit or has no attempts left. An error starts with the command line.
pub(super) fn invoke(built: &BuiltTool, invocation: &Invocation) -> Result<Made, JudgeError> {
    let (mut args, mut failures) = (invocation.args.clone(), 0);
    loop {
        let error = match attempt(built, invocation, &args) {
            Ok(Ok(made)) => return Ok(made),
            Ok(Err(_)) if failures < invocation.retries.count => {
                failures += 1;
                args = invocation.retries.args_after(failures);
                continue;
            }
            Ok(Err(error)) | Err(error) => error,
        };
        let args = String::from_iter(args.iter().map(|arg| format!(" {}", text::shell_word(arg))));
        let attempts = if failures > 0 { format!(", in attempt {}", failures + 1) } else { String::new() };
        return Err(error.during(format!("`{}{args}`{attempts}", invocation.generator.name())));
    }
}

/// One run in an empty folder. The inner error is a failure that another seed may avoid.
fn attempt(
    built: &BuiltTool,
    invocation: &Invocation,
    args: &[String],
) -> Result<Result<Made, JudgeError>, JudgeError> {
    let Invocation { files, may_print, answer_file, settings_file, .. } = invocation;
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
    let mut first_written = |names: &[String]| {
        names
            .iter()
            .find_map(|name| dir.take_output(name.as_ref(), &mut exit, built.limits).transpose())
            .transpose()
    };
    let written = first_written(files)?;
    let answer = first_written(answer_file.as_slice())?;
    let settings = first_written(settings_file.as_slice())?;
    match exit.termination {
        Termination::Exited(0) => {}
        Termination::Stopped(_) => return Err(tool.error(&exit)),
        _ => return Ok(Err(tool.error(&exit))),
    }
    if let (Some(name), Some(settings)) = (settings_file, settings)
        && !has_only_notes(&settings)
    {
        let fault =
            format!("wrote settings in {name}, which is not supported; store the case in the package");
        return Err(JudgeError::new(format!("{} {fault}", built.title)));
    }
    let input = written.or(may_print.then_some(printed)).filter(|input| input.len() > 0);
    Ok(input.map(|input| Made { input, answer }).ok_or_else(|| {
        let place = files.first().filter(|_| !may_print).map(|name| format!(" in the file {name}"));
        let message = format!("{} wrote no input{}", built.title, place.unwrap_or_default());
        JudgeError::new(verdict::with_stderr(message, &exit))
    }))
}

/// An indented line continues the value above it.
fn has_only_notes(settings: &Spool) -> bool {
    let is_note = |line: &str| NOTE_KEYS.iter().any(|key| line.starts_with(key));
    settings.reader().and_then(text::read_clean).is_ok_and(|text| {
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        lines.next().is_none_or(is_note) && lines.all(|line| is_note(line) || line.starts_with(' '))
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
