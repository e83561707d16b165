//! The directory of one build, and running the compiler there in the sandbox.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use rustix::io::Errno;
use walkdir::WalkDir;

use super::precompiled::Precompiled;
use super::recipe::Recipe;
use super::{Builder, Error};
use crate::base::units::{KIB, Limits, MIB, show_size, show_time};
use crate::base::{cache, folders};
use crate::sandbox::{Command, Exit, Input, OomWatcher, Sandbox, Stop, TOO_LARGE_MESSAGES, Termination};
use crate::toolchain::language::{self, Values};

const MAX_MESSAGE_BYTES: usize = 32 * KIB as usize;
const MAX_OUTPUT_BYTES: u64 = 8 * MIB;
/// With less free disk space than this, a failed build is the host's fault and not CE.
const MIN_FREE_BYTES: u64 = 32 * MIB;
/// The memory that a compiler on a virtual machine needs beside its heap.
const COMPILER_RESERVE_MIB: u32 = 512;
/// Multiplies the wall limit when a compiler is run again, since a busy machine may have stopped it.
const RETRY_WALL_FACTOR: u32 = 10;
/// What gcc, Clang, rustc, Go and shells print when one of their subprocesses is killed.
const KILLED_MESSAGES: [&str; 6] =
    ["Killed", "Terminated", "SIGKILL", "SIGTERM", "signal: killed", "signal: terminated"];
const MAX_COPIED_BYTES: u64 = KIB;

pub struct BuildDir(pub PathBuf);

impl BuildDir {
    pub fn folder(&self) -> PathBuf {
        self.0.join("source")
    }

    pub fn out(&self) -> PathBuf {
        self.0.join("out")
    }

    pub fn temporary(&self) -> PathBuf {
        self.0.join("temporary")
    }

    /// Empties the directory, and writes the recipe's files into it.
    fn reset(&self, recipe: &Recipe) -> io::Result<()> {
        cache::remove(&self.0)?;
        [self.folder(), self.out(), self.temporary()].iter().try_for_each(fs::create_dir_all)?;
        for (name, content) in &recipe.tree {
            let path = self.folder().join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, content)?;
        }
        cache::make_accessible(&self.0)
    }

    /// The placeholder values for running the built program.
    pub fn values(&self, recipe: &Recipe) -> Values {
        Values::default()
            .with("folder", self.folder())
            .with("out", self.out())
            .with("temporary", self.temporary())
            .with("main", self.folder().join(&recipe.main))
            .with_all("sources", recipe.sources.iter().map(|name| self.folder().join(name)))
            .with_all("home", recipe.toolchains.first().map(|toolchain| &toolchain.installation.home))
    }

    /// Runs the recipe's `build` on its files, and returns the compiler's output.
    pub fn build(
        &self,
        builder: &Builder,
        recipe: &Recipe,
        limits: Limits,
        precompiled: Option<&Precompiled>,
    ) -> Result<String, Error> {
        let Some(mut command) = self.command(recipe, limits, precompiled) else {
            self.reset(recipe)?;
            return Ok(String::new());
        };
        let mut view = builder.view(&recipe.toolchains);
        view.readable.extend(precompiled.map(|precompiled| precompiled.entry.work()));
        view.writable.push(self.0.clone());

        let mut run = |wall_factor| {
            self.reset(recipe)?;
            if let Some(temporary) = precompiled.and_then(|precompiled| precompiled.temporary.as_ref()) {
                link_all(temporary, &self.temporary())?;
            }
            command.wall = limits.wall() * wall_factor;
            let (mut stdout, oom) = (Vec::new(), OomWatcher::start());
            let exit = Sandbox::start(builder.level, &view)?.run(&command, Input::Empty, &mut stdout)?;
            let host_failure = host_failure(&exit, command.wall, oom);
            Ok::<_, Error>((message(&stdout, &exit.stderr), exit, host_failure))
        };
        tracing::debug!("running the compiler: {:?}", recipe.build);
        let (mut message, mut exit, mut host_failure) = run(1)?;
        if host_failure.is_some() || may_have_been_killed(&exit, &message) {
            let reason = host_failure.as_deref().unwrap_or("it may have been killed from outside");
            tracing::debug!("running the compiler a second time: {reason}");
            (message, exit, host_failure) = run(RETRY_WALL_FACTOR)?;
        }
        tracing::debug!("the compiler used {:.3} s of CPU", exit.usage.cpu.as_secs_f64());
        if let Some(cause) = host_failure {
            return Err(Error::Host(cause));
        }
        cache::make_accessible(&self.0)?;
        self.classify_exit(&exit, message, limits)
    }

    fn command(&self, recipe: &Recipe, limits: Limits, precompiled: Option<&Precompiled>) -> Option<Command> {
        // Relative names keep the cache's path out of messages and binaries.
        let values = self
            .values(recipe)
            .with("main", as_argument(&recipe.main))
            .with_all("sources", recipe.sources.iter().map(|name| as_argument(name)))
            .with_all("prepared", precompiled.iter().flat_map(|precompiled| &precompiled.args))
            .with_heap(limits.memory, COMPILER_RESERVE_MIB)
            .with_stack(limits.memory);
        let script = recipe.table_language().map(|language| language.build_script.as_str());
        let shell = script.filter(|script| !script.is_empty()).map(|script| ["/bin/sh", "-c", script]);
        let mut words = shell.into_iter().flatten().map(Into::into).chain(values.fill_all(&recipe.build));
        let mut command = Command::new(words.next()?, Limits { output: MAX_OUTPUT_BYTES, ..limits });
        command.writable_space = limits.output;
        command.args = words.collect();
        command.folder = Some(self.folder());
        command.env = recipe.profile.environment(language::environment(&recipe.toolchains));
        command.env.push(("TMPDIR".into(), self.temporary().into()));
        let variables = recipe.language.map(|language| values.fill_variables(&language.build_env));
        command.env.extend(variables.unwrap_or_default());
        Some(command)
    }

    fn classify_exit(&self, exit: &Exit, message: String, limits: Limits) -> Result<String, Error> {
        let is_too_large = cache::size_of(&self.0) > limits.output;
        if matches!(exit.termination, Termination::Exited(0)) && !is_too_large {
            return Ok(message);
        }
        let size_limit = format!("size limit of {}", show_size(limits.output));
        let limit = match exit.termination {
            _ if is_too_large => size_limit,
            Termination::Stopped(Stop::Scratch | Stop::Asked) => size_limit,
            Termination::Stopped(Stop::Cpu | Stop::Wall) => {
                format!("time limit of {}", show_time(limits.cpu))
            }
            Termination::Stopped(Stop::Memory) => format!("memory limit of {}", show_size(limits.memory)),
            Termination::Stopped(Stop::Processes) => "limit on processes".to_owned(),
            Termination::Stopped(Stop::Output) => {
                format!("limit of {} of messages", show_size(MAX_OUTPUT_BYTES))
            }
            Termination::Signalled(libc::SIGKILL | libc::SIGTERM) => {
                let cause =
                    "the compiler was killed from outside; see that the machine has enough free memory";
                return Err(Error::Host(cause.to_owned()));
            }
            Termination::Signalled(signal) => {
                return Err(self.failure(format!("the compiler died of signal {signal}\n{message}")));
            }
            // The message is left out, since gcc calls this an internal compiler error.
            Termination::Exited(_) if TOO_LARGE_MESSAGES.iter().any(|text| message.contains(text)) => {
                let hint = "a large array with initial values is stored whole in the program";
                return Err(self.failure(format!("the build was stopped at its {size_limit}; {hint}")));
            }
            Termination::Exited(code) if message.is_empty() => {
                return Err(self.failure(format!("the build exited with {code}")));
            }
            Termination::Exited(_) => return Err(self.failure(message)),
        };
        Err(Error::Compile(format!("the build was stopped at its {limit}\n{message}").trim_end().to_owned()))
    }

    /// CE, unless the disk is full. That is tested directly, since a source can make a compiler print anything.
    fn failure(&self, message: String) -> Error {
        match folders::is_short_of(&self.0, MIN_FREE_BYTES) {
            true => Error::Cache(Errno::NOSPC.into()),
            false => Error::Compile(message),
        }
    }
}

/// Why the host kept a compiler from finishing, if it did: no CPU time, or the OOM killer.
fn host_failure(exit: &Exit, wall: Duration, mut oom: OomWatcher) -> Option<String> {
    match exit.termination {
        Termination::Stopped(Stop::Wall) if exit.starved => Some(format!(
            "the compiler got too little CPU time to finish in {}; try again when the machine is less busy",
            show_time(wall)
        )),
        Termination::Exited(0) | Termination::Stopped(_) => None,
        _ => oom.saw_kill().then(|| format!("the build failed, and {}", OomWatcher::MESSAGE)),
    }
}

/// This only triggers one retry, and decides no verdict, since a source can make a compiler print anything.
fn may_have_been_killed(exit: &Exit, message: &str) -> bool {
    let reports_kill = || KILLED_MESSAGES.iter().any(|text| message.contains(text));
    exit.termination.suggests_kill() || matches!(exit.termination, Termination::Exited(1..)) && reports_kill()
}

/// Mirrors a tree as writable folders that hold symlinks to the read-only files.
///
/// Small files are copied, since tools update them: Go fails if it cannot write when it last trimmed its cache.
fn link_all(from: &Path, into: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let link = into.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir(link)?
        } else if entry.metadata()?.len() <= MAX_COPIED_BYTES {
            _ = fs::copy(entry.path(), link)?
        } else {
            std::os::unix::fs::symlink(entry.path(), link)?
        }
    }
    Ok(())
}

/// Prefixes `./` to a name that a compiler would take for a flag or a response file.
fn as_argument(name: &Path) -> PathBuf {
    let is_plain = !name.to_string_lossy().starts_with(['-', '@', '+']);
    if is_plain { name.to_owned() } else { Path::new(".").join(name) }
}

fn message(stdout: &[u8], stderr: &[u8]) -> String {
    let both = [stdout, stderr].concat();
    let start = String::from_utf8_lossy(&both[..both.len().min(MAX_MESSAGE_BYTES)]);
    start.trim_end().to_owned() + if both.len() > MAX_MESSAGE_BYTES { "\n…" } else { "" }
}
