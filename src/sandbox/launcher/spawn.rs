//! Starts a program from the launcher, as cheaply as `posix_spawn` does.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::BorrowedFd;
use std::time::Duration;
use std::{io, ptr};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::signals;
use crate::sandbox::confine::rules;
use crate::sandbox::error::{Step, checked};
use crate::sandbox::protocol::{Job, Report};
use crate::units::MIB;

/// With this much more stack than memory, endless recursion meets the memory limit and not a crash.
const SPARE_STACK: u64 = 16 * MIB;
/// A file that the judge has just written stays busy while another of its threads is between `fork` and `exec`.
const BUSY_RETRIES: u32 = 200;
const BUSY_PAUSE: Duration = Duration::from_millis(5);

/// Lowers a limit for good, as far as `value`.
pub fn set_limit(resource: Resource, value: u64) -> io::Result<()> {
    let value = Some(process::getrlimit(resource).maximum.map_or(value, |ceiling| ceiling.min(value)));
    Ok(process::setrlimit(resource, Rlimit { current: value, maximum: value })?)
}

pub struct Spawner<'a> {
    rules: Option<BorrowedFd<'a>>,
    /// The child's stack until it calls `exec`, in units that align it.
    stack: Box<[MaybeUninit<u128>]>,
    /// glibc reserves the stack limit for every thread, and the kernel refuses a reservation above its memory.
    largest_stack: u64,
}

/// All that the child needs, made beforehand since it may not allocate.
struct Child<'a> {
    job: &'a Job,
    args: Vec<*const c_char>,
    env: Vec<*const c_char>,
    streams: [BorrowedFd<'a>; 3],
    rules: Option<BorrowedFd<'a>>,
    stack: u64,
    largest_file: u64,
    failure: Option<Failure>,
}

enum Failure {
    Confining(io::Error),
    Entering(c_int),
    Executing(c_int),
}

impl<'a> Spawner<'a> {
    pub fn new(rules: Option<BorrowedFd<'a>>) -> Self {
        let system = rustix::system::sysinfo();
        let largest_stack = system.totalram * u64::from(system.mem_unit) / 2;
        Self { rules, stack: Box::new_uninit_slice(4096), largest_stack }
    }

    /// The program's pid, or the report of why it did not start.
    pub fn spawn(
        &mut self,
        job: &Job,
        streams: [BorrowedFd; 3],
        largest_file: u64,
    ) -> io::Result<Result<Pid, Report>> {
        let pointers =
            |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect();
        let stack = job.memory.saturating_add(SPARE_STACK).min(self.largest_stack);
        let (args, env) = (pointers(&job.args), pointers(&job.env));
        let mut child =
            Child { job, args, env, streams, rules: self.rules, stack, largest_file, failure: None };
        let mut retries = 0..BUSY_RETRIES;
        loop {
            let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
            let top = self.stack.as_mut_ptr_range().end;
            // SAFETY: this thread, the only one, sleeps until the child has called `exec` or ended. Until then
            // the child has `child` and the stack to itself, and no signal has a handler that could run on it.
            let pid = unsafe { libc::clone(become_program, top.cast(), flags, (&raw mut child).cast()) };
            let pid = Pid::from_raw(checked(pid).step("start a process")?).expect("the parent gets the pid");
            let Some(failure) = child.failure.take() else { return Ok(Ok(pid)) };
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
}

extern "C" fn become_program(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Child`, and does not touch it until this process has left its memory.
    let child = unsafe { &mut *child.cast::<Child>() };
    let Err(failure) = child.execute();
    child.failure = Some(failure);
    1
}

impl Child<'_> {
    fn execute(&self) -> Result<Infallible, Failure> {
        process::chdir(&*self.job.folder).map_err(|errno| Failure::Entering(errno.raw_os_error()))?;
        self.confine().map_err(Failure::Confining)?;
        let mut errno = libc::ENOENT;
        for path in &self.job.paths {
            // SAFETY: the path is a C string, and both lists are of C strings and end with a null.
            unsafe { libc::execve(path.as_ptr(), self.args.as_ptr(), self.env.as_ptr()) };
            match io::Error::last_os_error().raw_os_error() {
                Some(libc::ENOENT | libc::ENOTDIR) | None => {}
                Some(other) => errno = other,
            }
        }
        Err(Failure::Executing(errno))
    }

    fn confine(&self) -> io::Result<()> {
        process::setpgid(None, None)?;
        // In case the keeper and the launcher are killed together. The launcher has only the one thread.
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let [stdin, stdout, stderr] = self.streams;
        dup2_stdin(stdin)?;
        dup2_stdout(stdout)?;
        dup2_stderr(stderr)?;
        set_limit(Resource::Stack, self.stack)?;
        set_limit(Resource::Fsize, self.largest_file)?;
        self.rules.map_or(Ok(()), rules::obey)?;
        signals::unblock();
        Ok(())
    }
}
