//! Starts a program from the launcher, with its streams, limits and rules.

use std::ffi::{CString, c_int};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};

use rustix::process::{self, Pid, WaitOptions};

use super::signals;
pub use super::syscall_list::ENVIRONMENT;
use super::syscall_list::{Outcome, SyscallList};
use crate::sandbox::error::Step;
use crate::sandbox::launcher::limits::Ceilings;
use crate::sandbox::protocol::{Report, RunSpec};

pub struct Spawner<'a> {
    /// The Landlock ruleset, which is applied to the program and not to the launcher.
    rules: Option<BorrowedFd<'a>>,
    calls: SyscallList,
    ceilings: Ceilings,
}

enum Failure {
    Entering(c_int),
    Confining(io::Error),
    Executing(c_int),
}

impl<'a> Spawner<'a> {
    pub fn new(rules: Option<BorrowedFd<'a>>) -> io::Result<Self> {
        Ok(Self { rules, ceilings: Ceilings::of_caller(), calls: SyscallList::new()? })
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
        // SAFETY: the calls only read the list, and change only the child's own state.
        let (pid, outcomes) = unsafe { self.calls.spawn() }.step("start a process")?;
        let Some(failure) = failure(&outcomes, job.paths.len()) else { return Ok(Ok(pid)) };
        process::waitpid(Some(pid), WaitOptions::empty())?;
        match failure {
            Failure::Executing(errno) => Ok(Err(Report::NotStarted { errno })),
            Failure::Entering(errno) => Ok(Err(Report::NoFolder { errno })),
            Failure::Confining(cause) => Err(cause).step("confine the program"),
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
        for (resource, soft_and_hard) in self.ceilings.limits_for(job, max_file_bytes) {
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
            let errors = executions.iter().filter_map(|execution| match *execution {
                Outcome::Failed(errno) => Some(errno),
                _ => None,
            });
            Some(Failure::Executing(RunSpec::error_of_paths(errors)))
        }
    }
}
