//! The folder in which one build happens, and running its compiler there, confined.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::FallocateFlags;
use rustix::io::Errno;
use walkdir::WalkDir;

use super::recipe::Recipe;
use super::{Builder, Error};
use crate::base::cache;
use crate::base::units::{self, KIB, Limits, MIB};
use crate::sandbox::{Command, Exit, Input, OomWatcher, Sandbox, Stop, Termination};
use crate::toolchain::language::{self, Values};

const MAX_MESSAGE: usize = 32 * KIB as usize;
const MAX_SAID: u64 = 8 * MIB;
/// With less than this left on the disk, a failed build says nothing about its source.
const ROOM_TO_BUILD: u64 = 32 * MIB;
/// What a compiler on a virtual machine needs beside its heap.
const COMPILER_RESERVE_MIB: u32 = 512;
/// How many times as long a compiler gets on its second try, since a busy machine may be what stopped it.
const SECOND_PATIENCE: u32 = 10;
/// What gcc, Clang, rustc, Go and shells say when someone else has killed one of their steps.
const KILLED_STEP_SIGNS: [&str; 6] =
    ["Killed", "Terminated", "SIGKILL", "SIGTERM", "signal: killed", "signal: terminated"];
const MAX_COPIED: u64 = KIB;

pub struct Workshop(pub PathBuf);

/// Shared work that a build may read.
pub struct Offer {
    pub folder: PathBuf,
    /// The arguments that make the compiler look there.
    pub args: Vec<OsString>,
    /// The temporary files that the build starts with.
    pub temporary: Option<PathBuf>,
}

impl Workshop {
    pub fn folder(&self) -> PathBuf {
        self.0.join("source")
    }

    pub fn out(&self) -> PathBuf {
        self.0.join("out")
    }

    pub fn temporary(&self) -> PathBuf {
        self.0.join("temporary")
    }

    /// Starts afresh with the recipe's files.
    pub fn stock(&self, recipe: &Recipe) -> io::Result<()> {
        cache::remove(&self.0)?;
        [self.folder(), self.out(), self.temporary()].iter().try_for_each(fs::create_dir_all)?;
        for (name, content) in &recipe.tree {
            let path = self.folder().join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, content)?;
        }
        cache::make_accessible(&self.0)
    }

    /// The placeholders of a run.
    pub fn values(&self, recipe: &Recipe) -> Values {
        Values::default()
            .with("folder", self.folder())
            .with("out", self.out())
            .with("temporary", self.temporary())
            .with("main", self.folder().join(&recipe.main))
            .with_all("sources", recipe.sources.iter().map(|name| self.folder().join(name)))
            .with_all("home", recipe.toolchains.first().map(|toolchain| &toolchain.installation.home))
    }

    /// Runs the recipe's `build` on its files, and returns the compiler's words.
    pub fn build(
        &self,
        builder: &Builder,
        recipe: &Recipe,
        limits: Limits,
        offer: Option<&Offer>,
    ) -> Result<String, Error> {
        let Some(mut command) = self.command(recipe, limits, offer) else {
            self.stock(recipe)?;
            return Ok(String::new());
        };
        let mut view = builder.view(&recipe.toolchains);
        view.readable.extend(offer.map(|offer| offer.folder.clone()));
        view.writable.push(self.0.clone());

        let mut run = |patience| {
            self.stock(recipe)?;
            if let Some(temporary) = offer.and_then(|offer| offer.temporary.as_ref()) {
                link_all(temporary, &self.temporary())?;
            }
            command.wall = limits.wall() * patience;
            let (mut stdout, shortage) = (Vec::new(), OomWatcher::start());
            let exit = Sandbox::start(builder.level, &view)?.run(&command, Input::Empty, &mut stdout)?;
            let hindrance = hindrance(&exit, command.wall, shortage);
            Ok::<_, Error>((message(&stdout, &exit.stderr), exit, hindrance))
        };
        let (message, exit, hindrance) = match run(1)? {
            (message, exit, None) if !may_have_been_killed(&exit, &message) => (message, exit, None),
            _ => run(SECOND_PATIENCE)?,
        };
        if let Some(cause) = hindrance {
            return Err(Error::Host(cause));
        }
        cache::make_accessible(&self.0)?;
        self.conclude(&exit, message, limits)
    }

    fn command(&self, recipe: &Recipe, limits: Limits, offer: Option<&Offer>) -> Option<Command> {
        // Relative names keep the cache's path out of messages and binaries.
        let values = self
            .values(recipe)
            .with("main", as_argument(&recipe.main))
            .with_all("sources", recipe.sources.iter().map(|name| as_argument(name)))
            .with_all("prepared", offer.iter().flat_map(|offer| &offer.args))
            .with_memory(limits.memory, COMPILER_RESERVE_MIB);
        let mut words = values.fill_all(&recipe.build).into_iter();
        let mut command = Command::new(words.next()?, Limits { output: MAX_SAID, ..limits });
        command.writable_space = limits.output;
        command.args = words.collect();
        command.folder = Some(self.folder());
        command.env = language::environment(&recipe.toolchains);
        command.env.push(("TMPDIR".into(), self.temporary().into()));
        command
            .env
            .extend(recipe.language.iter().flat_map(|language| values.fill_variables(&language.build_env)));
        Some(command)
    }

    fn conclude(&self, exit: &Exit, message: String, limits: Limits) -> Result<String, Error> {
        let is_too_large = cache::size_of(&self.0) > limits.output;
        if matches!(exit.termination, Termination::Exited(0)) && !is_too_large {
            return Ok(message);
        }
        let limit = match exit.termination {
            _ if is_too_large => format!("size limit of {}", units::show_size(limits.output)),
            Termination::Stopped(Stop::Cpu | Stop::Wall) => {
                format!("time limit of {}", units::show_time(limits.cpu))
            }
            Termination::Stopped(Stop::Memory) => {
                format!("memory limit of {}", units::show_size(limits.memory))
            }
            Termination::Stopped(Stop::Processes) => "limit on processes".to_owned(),
            Termination::Stopped(Stop::Output) => {
                format!("limit of {} of messages", units::show_size(MAX_SAID))
            }
            Termination::Stopped(Stop::Scratch | Stop::Asked) => {
                format!("size limit of {}", units::show_size(limits.output))
            }
            Termination::Signalled(libc::SIGKILL | libc::SIGTERM) => {
                let cause =
                    "the compiler was killed from outside; see that the machine has enough free memory";
                return Err(Error::Host(cause.to_owned()));
            }
            Termination::Signalled(signal) => {
                return Err(self.failure(format!("the compiler died of signal {signal}\n{message}")));
            }
            Termination::Exited(code) if message.is_empty() => {
                return Err(self.failure(format!("the build exited with {code}")));
            }
            Termination::Exited(_) => return Err(self.failure(message)),
        };
        Err(Error::Compile(format!("the build was stopped at its {limit}\n{message}").trim_end().to_owned()))
    }

    /// The words alone prove nothing, since a source can make a compiler say anything.
    fn failure(&self, message: String) -> Error {
        let has_room = File::create(self.0.with_file_name("room")).and_then(|file| {
            _ = fs::remove_file(self.0.with_file_name("room"));
            match rustix::fs::fallocate(file, FallocateFlags::empty(), 0, ROOM_TO_BUILD) {
                Err(error @ (Errno::NOSPC | Errno::DQUOT)) => Err(error.into()),
                _ => Ok(()),
            }
        });
        has_room.map_or_else(Error::Cache, |()| Error::Compile(message))
    }
}

/// How the machine kept a compiler from finishing, if it did.
fn hindrance(exit: &Exit, wall: Duration, mut shortage: OomWatcher) -> Option<String> {
    match exit.termination {
        Termination::Stopped(Stop::Wall) if exit.starved => Some(format!(
            "the compiler got too little of the processor to finish in {}; try again when the machine is less busy",
            units::show_time(wall)
        )),
        Termination::Exited(0) | Termination::Stopped(_) => None,
        _ => shortage.saw_kill().then(|| format!("the build failed, and {}", OomWatcher::MESSAGE)),
    }
}

/// A source can make a compiler say anything, so this earns a second try and no more.
fn may_have_been_killed(exit: &Exit, message: &str) -> bool {
    let says_so = || KILLED_STEP_SIGNS.iter().any(|sign| message.contains(sign));
    exit.termination.suggests_kill() || matches!(exit.termination, Termination::Exited(1..)) && says_so()
}

/// Folders of the build's own, holding links to files that it cannot write.
///
/// Small files are copied, since a tool keeps its books in those: Go fails if it cannot note a day's tidying.
fn link_all(from: &Path, into: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let link = into.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir(link)?
        } else if entry.metadata()?.len() <= MAX_COPIED {
            _ = fs::copy(entry.path(), link)?
        } else {
            std::os::unix::fs::symlink(entry.path(), link)?
        }
    }
    Ok(())
}

/// A name that no compiler takes for a flag or a file of flags.
fn as_argument(name: &Path) -> PathBuf {
    let is_plain = !name.to_string_lossy().starts_with(['-', '@', '+']);
    if is_plain { name.to_owned() } else { Path::new(".").join(name) }
}

fn message(stdout: &[u8], stderr: &[u8]) -> String {
    let both = [stdout, stderr].concat();
    let start = String::from_utf8_lossy(&both[..both.len().min(MAX_MESSAGE)]);
    start.trim_end().to_owned() + if both.len() > MAX_MESSAGE { "\n…" } else { "" }
}
