//! What to run, the limits that every run shares, and how a run ended.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::units::{Limits, MIB, Usage};

/// The processes and threads that a program may have at once.
pub const MAX_PROCESSES: u64 = 256;
/// The files that each of its processes may have open.
pub const OPEN_FILES: u64 = 1024;
/// The bytes that it may keep in scratch space.
pub const MAX_SCRATCH_BYTES: u64 = 256 * MIB;
/// The most that its own files, which are copied for each run, may hold.
pub const MAX_COPIED_BYTES: u64 = 256 * MIB;
/// The files and folders that it may keep in scratch space, and as many in its writable folders.
pub const MAX_SCRATCH_FILES: u64 = 10_000;

/// A program and what it may use.
#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    /// A path, or a bare name to look for on the `PATH` that the program gets.
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// Added to, or replacing, a few fixed ones such as `PATH`, `HOME` and `TMPDIR`. Nothing is inherited.
    pub env: Vec<(OsString, OsString)>,
    /// The working directory. `None` is the empty scratch folder, which is also `HOME` and `TMPDIR`.
    pub folder: Option<PathBuf>,
    /// A folder in its view, copied into the working directory before the run. Existing files are not replaced.
    pub own_files: Option<PathBuf>,
    /// With `own_files`, the name of a new folder in `folder`, which is then the working directory.
    pub subfolder: Option<OsString>,
    /// Whether `folder` holds staged test files. Like `own_files`, they do not count against its disk limits.
    pub has_case_files: bool,
    pub limits: Limits,
    pub wall: Duration,
    /// The size at which its stack overflows. `None` lets the stack grow until it exceeds the memory limit.
    pub stack: Option<u64>,
    /// The bytes that the writable folders of the view may hold, counting what was there before.
    pub writable_space: u64,
}

impl Command {
    pub fn new(program: impl Into<PathBuf>, limits: Limits) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            env: Vec::new(),
            folder: None,
            own_files: None,
            subfolder: None,
            has_case_files: false,
            limits,
            wall: limits.wall(),
            stack: None,
            writable_space: MAX_SCRATCH_BYTES,
        }
    }
}

/// The result of a run. All its processes have been killed and reaped.
#[derive(Debug, Clone)]
pub struct Exit {
    pub termination: Termination,
    pub usage: Usage,
    /// Whole up to 8 MiB; past that, its start and its end.
    pub stderr: Vec<u8>,
    /// It was runnable but not running for much of the wall time, because of the machine or the sandbox.
    pub starved: bool,
    /// For how long it was runnable but not running.
    pub waited: Duration,
}

/// How the program's first process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Exited(i32),
    Signalled(i32),
    /// Also reported when it passed a limit and exited before the next sample, so that timing decides nothing.
    Stopped(Stop),
}

impl Termination {
    /// Whether it ended by SIGKILL or SIGTERM, perhaps from outside. A shell or a JVM reports those as 128 + signal.
    pub fn suggests_kill(self) -> bool {
        let is_by = |signal| self == Self::Signalled(signal) || self == Self::Exited(128 + signal);
        is_by(libc::SIGKILL) || is_by(libc::SIGTERM)
    }
}

/// Why a program was stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    /// More than [`MAX_PROCESSES`].
    Processes,
    /// More than [`MAX_SCRATCH_BYTES`], [`MAX_SCRATCH_FILES`] or [`Command::writable_space`].
    Scratch,
    /// By [`Running::stop`](super::Running::stop).
    Asked,
}
