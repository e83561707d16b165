//! Builds and runs one input validator: a program, or a Checktestdata script.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use crate::build::Program;
use crate::judge::Judge;
use crate::problem::{Case, Problem, Validator, ValidatorKind};
use crate::run::{Fault, Spool, Tool};
use crate::sandbox::Ending;
use crate::source::Source;
use crate::units::Limits;
use crate::{folders, text};

/// What the `checktestdata` program exits with when its script, not the input, is at fault.
const BROKEN_SCRIPT: i32 = 2;

pub struct Built<'a> {
    pub name: &'a str,
    program: Arc<Program>,
    passing: &'static [i32],
    /// A script that the program interprets.
    script: Option<PathBuf>,
    takes_arguments: bool,
}

pub enum Unusable {
    /// For a reason that is no fault of the problem's.
    NotRun(String),
    Broken(Fault),
}

impl<'a> Built<'a> {
    pub fn new(judge: &Judge, problem: &Problem, validator: &'a Validator) -> Result<Self, Unusable> {
        let name = validator.name.as_str();
        let build =
            |source: &Source| judge.build_tool(&title(name), source, problem).map_err(Unusable::Broken);
        match &validator.kind {
            ValidatorKind::Program { source, passing } => {
                Ok(Self { name, program: build(source)?, passing, script: None, takes_arguments: true })
            }
            ValidatorKind::Checktestdata(script) => {
                if let Ok(interpreter) = which::which("checktestdata") {
                    let program = build(&Source::Command(vec![interpreter.into()]))?;
                    return Ok(Self {
                        name,
                        program,
                        passing: &[0],
                        script: Some(script.clone()),
                        takes_arguments: false,
                    });
                }
                let converter = which::which("pyctd").map_err(|_| {
                    Unusable::NotRun(
                        "it needs Checktestdata; `pip install checktestdata` provides it".to_owned(),
                    )
                })?;
                let folder = folders::temporary("checktestdata")
                    .map_err(|cause| Unusable::Broken(Fault::temporary_file(cause)))?;
                let converted = folder.path().join("validator.py");
                convert(&converter, script, &converted)
                    .map_err(|fault| Unusable::Broken(fault.during(title(name))))?;
                let program = build(&Source::at(converted))?;
                Ok(Self { name, program, passing: &[42], script: None, takes_arguments: false })
            }
            ValidatorKind::Unsupported(reason) => Err(Unusable::NotRun(reason.clone())),
        }
    }

    pub fn start(&self, judge: &Judge, problem: &Problem) -> Result<Tool, Fault> {
        let mut view = self.program.view();
        view.readable.extend(self.script.clone());
        let limits = problem.tool_limits.unwrap_or(Limits::GENEROUS);
        Tool::start_with_view(&title(self.name), self.program.clone(), judge.level(), limits, &view)
    }

    pub fn arguments(&self, case: &Case) -> Vec<String> {
        if !self.takes_arguments {
            return Vec::from_iter(self.script.iter().map(|script| script.to_string_lossy().into_owned()));
        }
        let named = case.settings.named_validator_args.get(self.name).into_iter().flatten();
        named.chain(&case.settings.validator_args).cloned().collect()
    }

    /// Why it rejects the input, if it does. Crashing is how many validators reject.
    pub fn objection(
        &self,
        tool: &mut Tool,
        input: &Spool,
        arguments: &[String],
    ) -> Result<Option<String>, Fault> {
        let mut stdout = Spool::default();
        let exit = tool.run(arguments, input.as_input().map_err(Fault::temporary_file)?, &mut stdout)?;
        match exit.ending {
            Ending::Exited(code) if self.passing.contains(&code) => Ok(None),
            Ending::Exited(BROKEN_SCRIPT) if self.script.is_some() => Err(tool.fault(&exit)),
            _ => Ok(Some(format!("{}\n{}", tool.fault(&exit), stdout.excerpt()).trim_end().to_owned())),
        }
    }
}

fn title(name: &str) -> String {
    format!("the validator {name}")
}

/// Has `pyctd` translate a script to Python. That only parses it; the result is run confined.
fn convert(converter: &Path, script: &Path, converted: &Path) -> Result<(), Fault> {
    let ended =
        Command::new(converter).arg("--convert").arg(converted).arg(script).stdin(Stdio::null()).output();
    let ended = ended.map_err(|cause| Fault::new(format!("cannot run {}: {cause}", converter.display())))?;
    if !ended.status.success() {
        return Err(Fault::new(format!("pyctd cannot read it: {}", text::last_lines(&ended.stderr))));
    }
    Ok(())
}
