//! Running commands, one at a time, in a launcher that is kept between them.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{OFlags, fcntl_setfl};

use super::backend::files::pipe;
use super::command::{Command, Exit, Stop, Termination};
use super::connection::Connection;
use super::error::{Error, Step};
use super::interrupt::is_interrupted;
use super::layout::{Layout, View};
use super::protocol::{Report, Request, RunSpec, Setup};
use super::streams::{Input, Output, readable};
use super::{host, shortage};
use crate::base::Level;
use crate::sandbox::cancellation;

const ENVIRONMENT: [(&str, &str); 4] = [
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("LANG", "C.UTF-8"),
    ("LC_ALL", "C.UTF-8"),
    // Turns off the leak check of `-fsanitize=address`, which needs `ptrace` and would fail a right program.
    ("LSAN_OPTIONS", "detect_leaks=0"),
];
/// The default capacity of a pipe.
const BUFFER: usize = 64 * 1024;

/// A place for many runs of one program. No run sees anything of an earlier one, but in writable folders.
pub struct Sandbox {
    setup: Setup,
    layout: Layout,
    connection: Connection,
    scratch: OsString,
    /// The launcher has failed, and the next run needs a new one.
    broken: bool,
    buffer: Vec<u8>,
    /// The launcher still has it, so it need not be sent for the next case.
    last_command: Option<Command>,
}

impl Sandbox {
    pub fn start(level: Level, view: &View) -> Result<Self, Error> {
        Self::with_setup(host::setup(level.require()?), Layout::of(view)?)
    }

    pub(super) fn with_setup(setup: Setup, layout: Layout) -> Result<Self, Error> {
        let connection = host::connect(&setup).map_err(failure)?;
        let scratch = connection.confine(&layout).map_err(failure)?;
        Ok(Self { setup, layout, connection, scratch, broken: false, buffer: Vec::new(), last_command: None })
    }

    /// Runs the command to its end. At most `limits.output` bytes reach `stdout`.
    pub fn run(&mut self, command: &Command, stdin: Input, stdout: &mut dyn Write) -> Result<Exit, Error> {
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.resize(BUFFER, 0);
        let input = stdin.sealed(&mut buffer).step("copy the input")?;
        // The write end stays open here, so that the program's exit wakes this thread once, not twice.
        let (pipe, write_end) = pipe()?;
        fcntl_setfl(&pipe, OFlags::NONBLOCK).map_err(io::Error::from)?;
        let running = self.spawn(command, input.as_fd(), write_end.as_fd())?;

        let mut output = Output { sink: stdout, bytes_left: command.limits.output, overflowed: false };
        while !output.overflowed {
            match readable([running.as_fd(), pipe.as_fd()], None)? {
                [true, _] => break,
                [false, _] => output.pump(&pipe, &mut buffer).step("store the output")?,
            };
        }
        if output.overflowed {
            running.stop();
        }
        let mut exit = running.wait()?;
        let mut unread = 0;
        while let count @ 1.. = output.pump(&pipe, &mut buffer).step("store the output")? {
            unread += count;
        }
        if output.overflowed {
            exit.termination = Termination::Stopped(Stop::Output);
        }
        // A full pipe at the wall limit means that the program was waiting for a suspended or slow judge.
        exit.starved |= exit.termination == Termination::Stopped(Stop::Wall) && unread >= BUFFER / 2;
        self.buffer = buffer;
        Ok(exit)
    }

    /// Starts the command on the caller's pipes, of which the sandbox keeps no copy. `limits.output` is
    /// the caller's to enforce, and [`Error::CannotStart`] comes from [`Running::wait`].
    pub fn spawn(
        &mut self,
        command: &Command,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
    ) -> Result<Running<'_>, Error> {
        if is_interrupted() {
            return Err(Error::Interrupted);
        }
        if self.broken {
            *self = Self::with_setup(self.setup.clone(), self.layout.clone())?;
        }
        let (program, folder) = (command.program.clone(), command.folder.clone());
        let request = if self.last_command.as_ref() == Some(command) {
            Request::RunAgain
        } else {
            let cannot_start = |cause| Error::CannotStart { program: program.clone(), cause };
            Request::Run(job(command, &self.scratch).map_err(cannot_start)?)
        };
        let cancelled = cancellation::pipe().map_err(failure)?;
        let descriptors =
            Vec::from_iter([stdin, stdout].into_iter().chain(cancelled.as_ref().map(AsFd::as_fd)));
        let sent = self.connection.send(&request, &descriptors);
        self.broken = sent.is_err();
        sent.map_err(failure)?;
        if let Request::Run(_) = request {
            self.last_command = Some(command.clone());
        }
        Ok(Running { sandbox: self, program, folder, memory: command.limits.memory, ended: false })
    }
}

/// A program that has been started. Its descriptor is readable once it has ended. Dropping it stops it.
pub struct Running<'a> {
    sandbox: &'a mut Sandbox,
    program: PathBuf,
    folder: Option<PathBuf>,
    memory: u64,
    ended: bool,
}

impl Running<'_> {
    /// Ends it with [`Stop::Asked`], unless it has ended by itself.
    pub fn stop(&self) {
        // If the launcher has died, `wait` reports it.
        let _ = self.sandbox.connection.send(&Request::Stop, &[]);
    }

    pub fn wait(mut self) -> Result<Exit, Error> {
        let exit = self.finish()?;
        let Sandbox { setup, layout, scratch, .. } = &*self.sandbox;
        let scratch = (setup.level != Level::Full).then(|| Path::new(scratch));
        shortage::check(&exit, self.memory, layout.writable(), scratch)?;
        Ok(exit)
    }

    fn finish(&mut self) -> Result<Exit, Error> {
        self.ended = true;
        let report = self.sandbox.connection.reply();
        self.sandbox.broken = report.is_err();
        let cannot_start = |cause| Error::CannotStart { program: self.program.clone(), cause };
        match report.map_err(failure)? {
            _ if is_interrupted() => Err(Error::Interrupted),
            Report::Ended { termination, usage, starved, waited, stderr_length } => {
                let stderr = self.sandbox.connection.stderr.take(stderr_length)?;
                Ok(Exit { termination, usage, stderr, starved, waited })
            }
            Report::DiskFull { folder } => Err(Error::DiskFull(folder.into())),
            Report::UncountedTime => Err(Error::UncountedTime),
            Report::NotStarted { errno } => Err(cannot_start(io::Error::from_raw_os_error(errno))),
            Report::NoFolder { errno } => {
                let folder = self.folder.as_deref().unwrap_or(self.sandbox.scratch.as_ref()).display();
                Err(io::Error::from_raw_os_error(errno)).step(format!("enter {folder}")).map_err(cannot_start)
            }
        }
    }
}

impl AsFd for Running<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.sandbox.connection.as_fd()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if !self.ended {
            self.stop();
            let _ = self.finish();
        }
    }
}

/// Reports an interrupt instead of the failure: Ctrl-C can kill a launcher before it leaves the judge's
/// process group.
fn failure(cause: io::Error) -> Error {
    if is_interrupted() { Error::Interrupted } else { Error::Failed(cause) }
}

fn job(command: &Command, scratch: &OsStr) -> io::Result<RunSpec> {
    let mut env = BTreeMap::from(ENVIRONMENT.map(|(name, value)| (OsStr::new(name), OsStr::new(value))));
    env.extend(["HOME", "TMPDIR"].map(|name| (OsStr::new(name), scratch)));
    env.extend(command.env.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str())));

    let program = command.program.as_os_str();
    let paths = if program.as_bytes().contains(&b'/') {
        vec![command.program.clone()]
    } else {
        std::env::split_paths(env[OsStr::new("PATH")]).map(|folder| folder.join(program)).collect()
    };
    let args = std::iter::once(program).chain(command.args.iter().map(OsString::as_os_str));
    let mut folder = command.folder.clone().unwrap_or_else(|| scratch.into());
    folder.extend(&command.subfolder);
    Ok(RunSpec {
        paths: c_strings(paths)?,
        args: c_strings(args)?,
        env: c_strings(env.iter().map(|(name, value)| [*name, *value].join(OsStr::new("="))))?,
        folder: CString::new(folder.as_os_str().as_bytes())?,
        own_files: command.own_files.clone().map(Into::into),
        has_case_files: command.has_case_files,
        cpu: command.limits.cpu,
        wall: command.wall,
        memory: command.limits.memory,
        stack: command.stack,
        writable_space: command.writable_space,
    })
}

fn c_strings(texts: impl IntoIterator<Item = impl AsRef<OsStr>>) -> io::Result<Vec<CString>> {
    texts.into_iter().map(|text| Ok(CString::new(text.as_ref().as_bytes())?)).collect()
}
