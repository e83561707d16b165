//! Builds and runs a problem's input validators: programs, and Checktestdata scripts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;

use crate::base::key::{self, Key};
use crate::base::temporary::TempFolder;
use crate::base::{folders, text};
use crate::engine::program_sandbox::WorkDir;
use crate::engine::tool::{BuiltTool, Tool};
use crate::engine::{Judge, JudgeError, Memo, Spool};
use crate::model::{
    CaseSettings, Cleaning, Files, Problem, Source, VALIDATED_FILE, Validator, ValidatorKind,
};
use crate::sandbox::Termination;
use crate::toolchain::build;

/// What the `checktestdata` program exits with when its script, not the input, is at fault.
const BROKEN_SCRIPT: i32 = 2;
const SCRIPT: &str = "script.ctd";

/// A problem's validators, built. Any number of workers can share them.
pub struct Validators {
    built: Vec<Built>,
    /// The name of each that cannot be run here, and why.
    pub not_run: Vec<(String, String)>,
    pub(super) cleaning: Cleaning,
    /// The first timeout. A validator that hangs would take its whole time limit on every input.
    timeout: OnceLock<JudgeError>,
}

/// One worker's sandboxes, each started when it is first needed.
#[derive(Default)]
pub struct ValidatorSandboxes(Vec<Tool>);

struct Built {
    name: String,
    tool: BuiltTool,
    passing: &'static [i32],
    takes_arguments: bool,
    subtask: Option<String>,
    takes_group: bool,
    /// Whether the case says how often and how it is run.
    takes_calls: bool,
    /// Holds the script that the program interprets, since no program sees the problem's folder.
    script_folder: Option<TempFolder>,
}

impl Judge {
    pub fn validators(&self, problem: &Problem) -> Result<Validators, JudgeError> {
        let (mut built, mut not_run) = (Vec::new(), Vec::new());
        for Validator { name, kind, subtask, takes_group } in &problem.authoring.validators {
            let build = |source: &Source, passing, takes_arguments, script_folder| {
                let mut tool = self.build_tool(&title(name), source, problem)?;
                tool.limits = problem.validator_limits.unwrap_or(tool.limits);
                Ok::<_, JudgeError>(Built {
                    name: name.clone(),
                    tool,
                    passing,
                    takes_arguments,
                    subtask: subtask.clone(),
                    takes_group: *takes_group,
                    takes_calls: matches!(kind, ValidatorKind::TaskMaker(_)),
                    script_folder,
                })
            };
            match kind {
                ValidatorKind::Program { source, passing } => built.push(build(source, passing, true, None)?),
                ValidatorKind::TaskMaker(source) => built.push(build(source, &[0], false, None)?),
                ValidatorKind::Checktestdata(script) => {
                    if let Ok(interpreter) = which::which("checktestdata") {
                        let source = Source::Command(vec![interpreter.into()]);
                        built.push(build(&source, &[0], false, Some(clean_copy(script)?))?);
                    } else if let Ok(pyctd) = which::which("pyctd") {
                        let folder = clean_copy(script)?;
                        let converted = convert(&self.memo, &pyctd, folder.path())
                            .map_err(|error| error.during(title(name)))?;
                        built.push(build(&Source::at(converted), &[42], false, None)?);
                    } else {
                        let reason = "it needs Checktestdata, which `pip install checktestdata` provides";
                        not_run.push((name.clone(), reason.to_owned()));
                    }
                }
                ValidatorKind::Unsupported(reason) => not_run.push((name.clone(), reason.clone())),
            }
        }
        Ok(Validators { built, not_run, cleaning: problem.policy.cleaning, timeout: OnceLock::new() })
    }
}

impl Validators {
    /// Of those that can be run.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.built.iter().map(|built| built.name.as_str())
    }

    /// The names of those that check a case with these settings.
    pub fn names_for(&self, settings: &CaseSettings) -> Vec<&str> {
        self.built
            .iter()
            .filter(|built| built.applies_to(settings))
            .map(|built| built.name.as_str())
            .collect()
    }

    /// Why the first validator that rejects the input does so. `None` if all pass it.
    pub fn rejection(
        &self,
        ValidatorSandboxes(tools): &mut ValidatorSandboxes,
        settings: &CaseSettings,
        input: &Spool,
    ) -> Result<Option<String>, JudgeError> {
        if let Some(timeout) = self.timeout.get() {
            return Err(timeout.clone());
        }
        for (index, built) in self.built.iter().enumerate() {
            if index == tools.len() {
                tools.push(built.start()?);
            }
            match built.rejection(&mut tools[index], settings, input) {
                Ok(None) => {}
                Err(fault) if fault.is_timeout() => return Err(self.timeout.get_or_init(|| fault).clone()),
                rejection => return rejection,
            }
        }
        Ok(None)
    }

    /// Covers all of the validators that decides what they pass.
    pub(super) fn key(&self) -> Key {
        let parts = self.built.iter().map(|built| {
            let script = built.script().and_then(|script| key::of_file(&script).ok());
            let takes = (built.takes_arguments, built.takes_group, built.takes_calls);
            (&built.name, &built.tool, built.passing, script, &built.subtask, takes)
        });
        key::of("validators", (Vec::from_iter(parts), self.cleaning))
    }
}

impl Built {
    fn script(&self) -> Option<PathBuf> {
        self.script_folder.as_ref().map(|folder| folder.path().join(SCRIPT))
    }

    fn start(&self) -> Result<Tool, JudgeError> {
        let mut view = self.tool.program.view();
        view.readable.extend(self.script());
        self.tool.start_with_view(view)
    }

    fn applies_to(&self, settings: &CaseSettings) -> bool {
        !settings.skipped_validators.contains(&self.name)
            && self.subtask.as_ref().is_none_or(|subtask| settings.subtasks.contains(subtask))
            && (!self.takes_calls || settings.validator_calls.iter().any(|call| call.validator == self.name))
    }

    /// A crash counts as a rejection, since many validators reject by a failed assertion.
    fn rejection(
        &self,
        tool: &mut Tool,
        settings: &CaseSettings,
        input: &Spool,
    ) -> Result<Option<String>, JudgeError> {
        if !self.applies_to(settings) {
            return Ok(None);
        }
        if self.takes_calls {
            return self.rejection_by_calls(tool, settings, input);
        }
        let mut arguments = Vec::from_iter(self.script().map(PathBuf::into_os_string));
        if self.takes_arguments {
            let named = settings.named_validator_args.get(&self.name).into_iter().flatten();
            arguments.extend(named.chain(&settings.validator_args).map(Into::into));
        }
        let groups = self.subtask.as_ref().map_or(&settings.subtasks[..], std::slice::from_ref);
        if !(self.takes_group && self.takes_arguments) || groups.is_empty() {
            return self.rejection_with(tool, settings, &arguments, input);
        }
        for group in groups {
            let arguments = [&arguments[..], &["--group".into(), group.into()]].concat();
            if let Some(rejection) = self.rejection_with(tool, settings, &arguments, input)? {
                return Ok(Some(format!("given `--group {group}`, {rejection}")));
            }
        }
        Ok(None)
    }

    fn rejection_with(
        &self,
        tool: &mut Tool,
        settings: &CaseSettings,
        arguments: &[OsString],
        input: &Spool,
    ) -> Result<Option<String>, JudgeError> {
        let (stdin, mut stdout) = (input.as_input().map_err(JudgeError::temporary_file)?, Spool::default());
        let exit = tool.run(settings.files.as_deref(), arguments, stdin, &mut stdout)?;
        match exit.termination {
            Termination::Exited(code) if self.passing.contains(&code) => Ok(None),
            Termination::Exited(BROKEN_SCRIPT) if self.script_folder.is_some() => Err(tool.error(&exit)),
            _ => Ok(Some(format!("{}\n{}", tool.error(&exit), stdout.excerpt()).trim_end().to_owned())),
        }
    }

    fn rejection_by_calls(
        &self,
        tool: &Tool,
        settings: &CaseSettings,
        input: &Spool,
    ) -> Result<Option<String>, JudgeError> {
        for call in settings.validator_calls.iter().filter(|call| call.validator == self.name) {
            let (dir, mut command, mut stdout) =
                (WorkDir::new(None)?, tool.command(&call.args), Spool::default());
            dir.write(VALIDATED_FILE, input)?;
            command.env.extend(call.env.iter().map(|(name, value)| (name.into(), value.into())));
            let stdin = input.as_input().map_err(JudgeError::temporary_file)?;
            let exit = tool.sandbox.starting_in(&dir, &mut command)?.run(&command, stdin, &mut stdout)?;
            match exit.termination {
                Termination::Exited(0) => {}
                Termination::Stopped(_) => return Err(tool.error(&exit)),
                _ => {
                    let (error, args) = (tool.error(&exit), call.args.join(" "));
                    return Ok(Some(
                        format!("given `{args}`, {error}\n{}", stdout.excerpt()).trim_end().to_owned(),
                    ));
                }
            }
        }
        Ok(None)
    }
}

fn title(name: &str) -> String {
    format!("the validator {name}")
}

fn clean_copy(script: &Files) -> Result<TempFolder, JudgeError> {
    let folder = folders::temporary("checktestdata").map_err(JudgeError::temporary_file)?;
    let unreadable = |cause| JudgeError::new(format!("cannot read {}: {cause}", script.path.display()));
    let content = text::read_settings(&script.path).map_err(unreadable)?;
    let content = build::clean(content.into_bytes(), &script.constants);
    std::fs::write(folder.path().join(SCRIPT), content).map_err(JudgeError::temporary_file)?;
    Ok(folder)
}

/// Has `pyctd` translate the folder's script to Python. That only parses it; the result is run confined.
fn convert(memo: &Memo, pyctd: &Path, folder: &Path) -> Result<PathBuf, JudgeError> {
    let (script, converted) = (folder.join(SCRIPT), folder.join("validator.py"));
    let run = || {
        let mut command = Command::new(pyctd);
        command.arg("--convert").arg(&converted).arg(&script).stdin(Stdio::null());
        let ended = command
            .output()
            .map_err(|cause| JudgeError::new(format!("cannot run {}: {cause}", pyctd.display())))?;
        if !ended.status.success() {
            return Err(JudgeError::new(format!(
                "pyctd cannot read it: {}",
                text::last_lines(&ended.stderr)
            )));
        }
        std::fs::read_to_string(&converted).map_err(JudgeError::temporary_file)
    };
    // Installing another version writes `pyctd` again.
    let installed = || pyctd.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok();
    let key = || Some(key::of("converted script", (pyctd, installed()?, key::of_file(&script).ok()?)));
    std::fs::write(&converted, memo.get_or_try(key, run)?).map_err(JudgeError::temporary_file)?;
    Ok(converted)
}
