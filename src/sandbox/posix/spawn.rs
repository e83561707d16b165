//! Starts a program from the launcher, with its streams and limits.

use std::ffi::{CString, c_char, c_int};
use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;

use rustix::io::{Errno, retry_on_intr};
use rustix::process::{self, Pid, Rlimit, WaitOptions};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::signals;
use crate::sandbox::error::{Step, checked};
use crate::sandbox::launcher::{self, limits::Ceilings};
use crate::sandbox::protocol::{Reply, Report, RunSpec};

/// What the launcher needs in its own environment.
pub const ENVIRONMENT: [(&str, &str); 0] = [];

pub struct Spawner {
    ceilings: Ceilings,
    /// Comes last in every program's environment, so an entry of its own with that name wins.
    variable: CString,
}

impl Spawner {
    pub fn new(variable: CString) -> Self {
        Self { ceilings: Ceilings::of_caller(), variable }
    }

    /// The program's pid, or the report of why it did not start.
    pub fn spawn(
        &mut self,
        job: &RunSpec,
        streams: [BorrowedFd; 3],
        max_file_bytes: u64,
    ) -> io::Result<Result<Pid, Report>> {
        // A successful `exec` closes the pipe with nothing in it.
        let (mut failures, mut to_launcher) = io::pipe()?;
        // SAFETY: the process has one thread, so no lock is held across the call.
        let Some(pid) = Pid::from_raw(checked(unsafe { libc::fork() }).step("start a process")?) else {
            let failure = self
                .prepare(job, streams, max_file_bytes)
                .step("limit the program")
                .map(|()| execute(job, &self.variable));
            let failure: Reply<Report> = failure.map_err(|error| error.to_string());
            let _ = to_launcher.write_all(&serde_json::to_vec(&failure).unwrap_or_default());
            launcher::exit();
        };
        drop(to_launcher);
        let mut failure = Vec::new();
        if failures.read_to_end(&mut failure)? == 0 {
            return Ok(Ok(pid));
        }
        retry_on_intr(|| process::waitpid(Some(pid), WaitOptions::empty()))?;
        serde_json::from_slice::<Reply<Report>>(&failure)?.map(Err).map_err(io::Error::other)
    }

    fn prepare(
        &self,
        job: &RunSpec,
        [stdin, stdout, stderr]: [BorrowedFd; 3],
        max_file_bytes: u64,
    ) -> Result<(), Errno> {
        process::setpgid(None, None)?;
        dup2_stdin(stdin)?;
        dup2_stdout(stdout)?;
        dup2_stderr(stderr)?;
        for (resource, [soft, hard]) in self.ceilings.limits_for(job, max_file_bytes) {
            process::setrlimit(resource, Rlimit { current: Some(soft), maximum: Some(hard) })?;
        }
        signals::unblock();
        Ok(())
    }
}

/// Returns only if the program cannot be started. Unlike `execvp`, it hands no unknown file to a shell.
fn execute(job: &RunSpec, variable: &CString) -> Report {
    if let Err(errno) = process::chdir(&job.folder) {
        return Report::NoFolder { errno: errno.raw_os_error() };
    }
    let list = |texts: &[CString]| -> Vec<*const c_char> {
        texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect()
    };
    let variables = [&job.env, std::slice::from_ref(variable)].concat();
    let (args, env) = (list(&job.args), list(&variables));
    let attempt = |path: &CString| -> c_int {
        // SAFETY: the path is a C string, and each list is of C strings and ends with a null pointer.
        unsafe { libc::execve(path.as_ptr(), args.as_ptr(), env.as_ptr()) };
        io::Error::last_os_error().raw_os_error().unwrap_or(libc::EINVAL)
    };
    Report::NotStarted { errno: RunSpec::error_of_paths(Vec::from_iter(job.paths.iter().map(attempt))) }
}
