//! Starts a program from the launcher, with its streams, limits and rules.

use std::ffi::{CString, c_int};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::Duration;

use rustix::process::{self, Pid, Resource, Rlimit, WaitOptions};

use super::signals;
use super::syscall_list::{Outcome, SyscallList};
use crate::base::units::MIB;
use crate::sandbox::error::Step;
use crate::sandbox::protocol::{Report, RunSpec};

/// The stack limit is this far above the memory limit, so that endless recursion exceeds memory and does not crash.
const EXTRA_STACK_BYTES: u64 = 16 * MIB;
/// Retries after `ETXTBSY`: a file that the judge just wrote stays open while another thread is between
/// `fork` and `exec`.
const BUSY_RETRIES: u32 = 200;
const BUSY_PAUSE: Duration = Duration::from_millis(5);

/// Sets the soft and hard limit to `value`, or to the current hard limit if that is lower.
pub fn set_limit(resource: Resource, value: u64) -> io::Result<()> {
    let value = Some(value.min(ceiling(resource)));
    Ok(process::setrlimit(resource, Rlimit { current: value, maximum: value })?)
}

fn ceiling(resource: Resource) -> u64 {
    process::getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

pub struct Spawner<'a> {
    /// The Landlock ruleset, which is applied to the program and not to the launcher.
    rules: Option<BorrowedFd<'a>>,
    calls: SyscallList,
    max_stack: u64,
    stack_ceiling: u64,
    max_file_bytes: u64,
}

enum Failure {
    Entering(c_int),
    Confining(io::Error),
    Executing(c_int),
}

impl<'a> Spawner<'a> {
    pub fn new(rules: Option<BorrowedFd<'a>>) -> io::Result<Self> {
        // Caps the stack at half the RAM: glibc reserves the limit for every thread, and the kernel refuses
        // more than it has.
        let system = rustix::system::sysinfo();
        let stack_ceiling = ceiling(Resource::Stack);
        let max_stack = (system.totalram * u64::from(system.mem_unit) / 2).min(stack_ceiling);
        let max_file_bytes = ceiling(Resource::Fsize);
        Ok(Self { rules, calls: SyscallList::new()?, max_stack, stack_ceiling, max_file_bytes })
    }

    /// The program's pid, or the report of why it did not start.
    pub fn spawn(
        &mut self,
        job: &RunSpec,
        streams: [BorrowedFd; 3],
        max_file_bytes: u64,
    ) -> io::Result<Result<Pid, Report>> {
        self.calls.clear();
        let folder = self.calls.text(&job.folder);
        self.calls.require(libc::SYS_chdir, [folder, 0, 0, 0]);
        self.add_confinement(job, streams, max_file_bytes);
        self.add_execution(job);
        if !self.calls.fits() {
            return Ok(Err(Report::NotStarted { errno: libc::E2BIG }));
        }
        let mut retries = 0..BUSY_RETRIES;
        loop {
            // SAFETY: the calls only read the list, and change only the child's own state.
            let (pid, outcomes) = unsafe { self.calls.spawn() }.step("start a process")?;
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

    fn add_confinement(&mut self, job: &RunSpec, streams: [BorrowedFd; 3], max_file_bytes: u64) {
        let calls = &mut self.calls;
        calls.require(libc::SYS_setpgid, [0; 4]);
        // Kills the program if the supervisor and the single-threaded launcher are killed together.
        calls.require(libc::SYS_prctl, [libc::PR_SET_PDEATHSIG as usize, libc::SIGKILL as usize, 0, 0]);
        for (number, stream) in streams.into_iter().enumerate() {
            calls.require(libc::SYS_dup3, [stream.as_raw_fd() as usize, number, 0, 0]);
        }
        // Keeps the hard limit high: solutions often raise their stack, and fail if refused. Memory bounds it anyway.
        let stack = job.stack.unwrap_or(job.memory.saturating_add(EXTRA_STACK_BYTES));
        let stack = [stack.min(self.max_stack), self.stack_ceiling];
        let file = [max_file_bytes.min(self.max_file_bytes); 2];
        for (resource, soft_and_hard) in [(Resource::Stack, stack), (Resource::Fsize, file)] {
            let soft_and_hard = calls.words(&soft_and_hard.map(|value| value as usize));
            calls.require(libc::SYS_prlimit64, [0, resource as usize, soft_and_hard, 0]);
        }
        if let Some(rules) = self.rules {
            calls.require(libc::SYS_landlock_restrict_self, [rules.as_raw_fd() as usize, 0, 0, 0]);
        }
        let none = calls.words(&[0]);
        calls.require(
            libc::SYS_rt_sigprocmask,
            [libc::SIG_SETMASK as usize, none, 0, size_of::<signals::Set>()],
        );
    }

    fn add_execution(&mut self, job: &RunSpec) {
        let mut list = |texts: &[CString]| {
            let addresses: Vec<_> = texts.iter().map(|text| self.calls.text(text)).chain([0]).collect();
            self.calls.words(&addresses)
        };
        let (args, env) = (list(&job.args), list(&job.env));
        for path in &job.paths {
            let path = self.calls.text(path);
            self.calls.attempt(libc::SYS_execve, [path, args, env, 0]);
        }
    }
}

/// Finds the failed step. `outcomes` are those of `chdir`, the confinement calls, and one `execve` for each path.
fn failure(outcomes: &[Outcome], paths: usize) -> Option<Failure> {
    let (steps, executions) = outcomes.split_at(outcomes.len() - paths);
    match steps.iter().enumerate().find(|(_, step)| **step != Outcome::Succeeded) {
        Some((0, &Outcome::Failed(errno))) => Some(Failure::Entering(errno)),
        Some((_, &Outcome::Failed(errno))) => Some(Failure::Confining(io::Error::from_raw_os_error(errno))),
        Some(_) => Some(Failure::Confining(io::Error::other("its process died before it began"))),
        None if executions.contains(&Outcome::Unfinished) => None,
        None => {
            let first_real_error = executions.iter().find_map(|execution| match *execution {
                Outcome::Failed(errno) if ![libc::ENOENT, libc::ENOTDIR].contains(&errno) => Some(errno),
                _ => None,
            });
            Some(Failure::Executing(first_real_error.unwrap_or(libc::ENOENT)))
        }
    }
}
