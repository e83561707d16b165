//! Starts a program from the launcher, with its streams, limits and rules.

use std::ffi::{CString, c_int};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::Duration;

use rustix::process::{self, Pid, Resource, Rlimit, WaitOptions};

use super::script::{Outcome, Script};
use super::signals;
use crate::base::units::MIB;
use crate::sandbox::error::Step;
use crate::sandbox::protocol::{Job, Report};

/// With this much more stack than memory, endless recursion meets the memory limit and not a crash.
const SPARE_STACK: u64 = 16 * MIB;
/// A file that the judge has just written stays busy while another of its threads is between `fork` and `exec`.
const BUSY_RETRIES: u32 = 200;
const BUSY_PAUSE: Duration = Duration::from_millis(5);

/// Lowers a limit for good, as far as `value`.
pub fn set_limit(resource: Resource, value: u64) -> io::Result<()> {
    let value = Some(value.min(ceiling(resource)));
    Ok(process::setrlimit(resource, Rlimit { current: value, maximum: value })?)
}

fn ceiling(resource: Resource) -> u64 {
    process::getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

pub struct Spawner<'a> {
    /// Landlock's, which bind the program and not the launcher.
    rules: Option<BorrowedFd<'a>>,
    script: Script,
    largest_stack: u64,
    stack_ceiling: u64,
    largest_file: u64,
}

enum Failure {
    Entering(c_int),
    Confining(io::Error),
    Executing(c_int),
}

impl<'a> Spawner<'a> {
    pub fn new(rules: Option<BorrowedFd<'a>>) -> io::Result<Self> {
        // glibc reserves the stack limit for every thread, and the kernel refuses a reservation above its memory.
        let system = rustix::system::sysinfo();
        let stack_ceiling = ceiling(Resource::Stack);
        let largest_stack = (system.totalram * u64::from(system.mem_unit) / 2).min(stack_ceiling);
        let largest_file = ceiling(Resource::Fsize);
        Ok(Self { rules, script: Script::new()?, largest_stack, stack_ceiling, largest_file })
    }

    /// The program's pid, or the report of why it did not start.
    pub fn spawn(
        &mut self,
        job: &Job,
        streams: [BorrowedFd; 3],
        largest_file: u64,
    ) -> io::Result<Result<Pid, Report>> {
        self.script.clear();
        let folder = self.script.text(&job.folder);
        self.script.require(libc::SYS_chdir, [folder, 0, 0, 0]);
        self.add_confinement(job, streams, largest_file);
        self.add_execution(job);
        if !self.script.fits() {
            return Ok(Err(Report::NotStarted { errno: libc::E2BIG }));
        }
        let mut retries = 0..BUSY_RETRIES;
        loop {
            // SAFETY: the calls only read the script, and change only the child's own state.
            let (pid, outcomes) = unsafe { self.script.play() }.step("start a process")?;
            let Some(failure) = failure(&outcomes, job.paths.len()) else { return Ok(Ok(pid)) };
            process::waitpid(Some(pid), WaitOptions::empty())?;
            match failure {
                Failure::Executing(libc::ETXTBSY) if retries.next().is_some() => {
                    std::thread::sleep(BUSY_PAUSE)
                }
                Failure::Executing(errno) => return Ok(Err(Report::NotStarted { errno })),
                Failure::Entering(errno) => return Ok(Err(Report::NoFolder { errno })),
                Failure::Confining(cause) => return Err(cause).step("confine the program"),
            }
        }
    }

    fn add_confinement(&mut self, job: &Job, streams: [BorrowedFd; 3], largest_file: u64) {
        let script = &mut self.script;
        script.require(libc::SYS_setpgid, [0; 4]);
        // In case the keeper and the launcher are killed together. The launcher has only the one thread.
        script.require(libc::SYS_prctl, [libc::PR_SET_PDEATHSIG as usize, libc::SIGKILL as usize, 0, 0]);
        for (number, stream) in streams.into_iter().enumerate() {
            script.require(libc::SYS_dup3, [stream.as_raw_fd() as usize, number, 0, 0]);
        }
        // Solutions often ask for an unlimited stack, and fail if refused. The memory limit bounds it anyway.
        let stack = [job.memory.saturating_add(SPARE_STACK).min(self.largest_stack), self.stack_ceiling];
        let file = [largest_file.min(self.largest_file); 2];
        for (resource, soft_and_hard) in [(Resource::Stack, stack), (Resource::Fsize, file)] {
            let soft_and_hard = script.words(&soft_and_hard.map(|value| value as usize));
            script.require(libc::SYS_prlimit64, [0, resource as usize, soft_and_hard, 0]);
        }
        if let Some(rules) = self.rules {
            script.require(libc::SYS_landlock_restrict_self, [rules.as_raw_fd() as usize, 0, 0, 0]);
        }
        let none = script.words(&[0]);
        script.require(
            libc::SYS_rt_sigprocmask,
            [libc::SIG_SETMASK as usize, none, 0, size_of::<signals::Set>()],
        );
    }

    fn add_execution(&mut self, job: &Job) {
        let mut list = |texts: &[CString]| {
            let addresses: Vec<_> = texts.iter().map(|text| self.script.text(text)).chain([0]).collect();
            self.script.words(&addresses)
        };
        let (args, env) = (list(&job.args), list(&job.env));
        for path in &job.paths {
            let path = self.script.text(path);
            self.script.attempt(libc::SYS_execve, [path, args, env, 0]);
        }
    }
}

/// The outcomes are of entering the folder, of the steps that confine, and of executing each of the paths.
fn failure(outcomes: &[Outcome], paths: usize) -> Option<Failure> {
    let (steps, executions) = outcomes.split_at(outcomes.len() - paths);
    match steps.iter().enumerate().find(|(_, step)| **step != Outcome::Succeeded) {
        Some((0, &Outcome::Failed(errno))) => Some(Failure::Entering(errno)),
        Some((_, &Outcome::Failed(errno))) => Some(Failure::Confining(io::Error::from_raw_os_error(errno))),
        Some(_) => Some(Failure::Confining(io::Error::other("its process died before it began"))),
        None if executions.contains(&Outcome::Unfinished) => None,
        None => {
            let telling = executions.iter().find_map(|execution| match *execution {
                Outcome::Failed(errno) if ![libc::ENOENT, libc::ENOTDIR].contains(&errno) => Some(errno),
                _ => None,
            });
            Some(Failure::Executing(telling.unwrap_or(libc::ENOENT)))
        }
    }
}
