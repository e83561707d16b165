//! A program's processes: finding those that live, killing them, and reaping those that have ended.

use std::collections::BTreeSet;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{self, Pid, Signal};

use super::system;

/// The bytes in a unit of `ru_maxrss`.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
/// Has `wait4` report children of every kind.
const ANY_CHILD: libc::c_int = cfg_select! {
    target_os = "linux" => libc::__WALL,
    _ => 0,
};

/// One process at one moment.
pub struct Process {
    pub pid: Pid,
    pub parent: Option<Pid>,
    /// A thread that still has the memory. The first one may have ended before the others.
    #[cfg(target_os = "linux")]
    pub living_thread: Pid,
    /// The start time, which distinguishes it from an earlier process with the same pid.
    pub started: u64,
    pub threads: u64,
    /// One of its threads runs, or waits for a processor.
    pub runnable: bool,
    /// One of its threads is in uninterruptible sleep: for a disk, or for its own child after `vfork`.
    pub blocked: bool,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident: u64,
    #[cfg(target_os = "linux")]
    pub virtual_size: u64,
    pub faults: u64,
    /// It has not called `exec` since it was made.
    pub forked: bool,
}

/// A process that has been waited for, with all that it had waited for.
pub struct Reaped {
    pub pid: Pid,
    pub status: i32,
    pub cpu: Duration,
    /// The peak of the largest single process.
    pub resident: u64,
}

/// These processes and all below them. It gives up once they have more than `max_threads` threads.
pub fn walk(mut waiting: Vec<Pid>, max_threads: u64) -> Vec<Process> {
    let (mut found, mut seen, mut threads) = (Vec::new(), BTreeSet::new(), 0);
    while let Some(pid) = waiting.pop().filter(|_| threads <= max_threads) {
        // Skips a pid seen twice: a child moves to another thread's list when its own thread ends.
        if seen.insert(pid.as_raw_pid())
            && let Some(process) = system::inspect(pid, &mut waiting)
        {
            threads += process.threads;
            found.push(process);
        }
    }
    found
}

/// Kills a process, and its whole group at once, however fast that forks.
pub fn kill_with_group(process: Pid) -> Result<(), Errno> {
    // Never group 1, which means every process.
    let is_programs = |group: &Pid| *group != process::getpgrp() && !group.is_init();
    if let Some(group) = process::getpgid(Some(process)).ok().filter(is_programs) {
        let _ = process::kill_process_group(group, Signal::KILL);
    }
    process::kill_process(process, Signal::KILL)
}

/// Reaps one child that has ended. Fails with `ECHILD` when there are no children at all.
pub fn reap() -> Result<Option<Reaped>, Errno> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live values of the types that the call writes.
    let pid = unsafe { libc::wait4(-1, &raw mut status, libc::WNOHANG | ANY_CHILD, &raw mut usage) };
    if pid < 0 {
        // The only other errors are for bad options and for a call that blocks.
        return Err(Errno::CHILD);
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let (cpu, resident) = (time(usage.ru_utime) + time(usage.ru_stime), usage.ru_maxrss as u64 * RSS_UNIT);
    Ok(Pid::from_raw(pid).map(|pid| Reaped { pid, status, cpu, resident }))
}
