//! The caller's descendants: finding them in `/proc`, reaping them and killing them.
//!
//! The caller is a subreaper, so no process can leave the tree.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, getpid};

use crate::sandbox::error::Step;

/// One process at one moment.
pub struct Process {
    pub pid: Pid,
    pub parent: Pid,
    /// A thread that still has the memory. The first one may have ended before the others.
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

/// Makes the caller a subreaper, and checks that `/proc` can list its descendants.
pub fn adopt_orphans() -> io::Result<()> {
    let own = getpid();
    process::set_child_subreaper(Some(own)).step("become a subreaper")?;
    if fs::read_link("/proc/self").step("read /proc")?.as_os_str() != own.to_string().as_str() {
        return Err(io::Error::other("/proc belongs to another pid namespace; mount a new one"));
    }
    fs::metadata(format!("/proc/{own}/task/{own}/children"))
        .map(drop)
        .step("list processes, which takes a kernel built with CONFIG_PROC_CHILDREN")
}

/// The processes below the caller, parents first. It gives up once they have more than `max_threads` threads.
pub fn descendants(max_threads: u64) -> Vec<Process> {
    let own = getpid();
    let mut waiting: Vec<_> = children(own, own).into_iter().map(|child| (child, own)).collect();
    let (mut found, mut seen, mut threads) = (Vec::new(), BTreeSet::new(), 0);
    while let Some((pid, parent)) = waiting.pop().filter(|_| threads <= max_threads) {
        // Skips a pid seen twice: a child moves to another thread's list when its own thread ends.
        if seen.insert(pid.as_raw_pid())
            && let Some(process) = inspect(pid, parent, &mut waiting)
        {
            threads += process.threads;
            found.push(process);
        }
    }
    found
}

fn inspect(pid: Pid, parent: Pid, waiting: &mut Vec<(Pid, Pid)>) -> Option<Process> {
    const FORKED_WITHOUT_EXEC: u64 = 0x40;
    let stat = Stat::read(&format!("/proc/{pid}/stat"))?;
    let ticks = stat.field(Stat::CHILDREN_USER_TICKS) + stat.field(Stat::CHILDREN_SYSTEM_TICKS);
    let mut process = Process {
        pid,
        parent,
        living_thread: pid,
        started: stat.field(Stat::STARTED),
        threads: stat.field(Stat::THREADS).max(1),
        runnable: stat.is(Stat::RUNNABLE),
        blocked: stat.is(Stat::BLOCKED),
        cpu: cpu_of(pid).unwrap_or_default(),
        children_cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        resident: stat.resident(),
        virtual_size: stat.field(Stat::VIRTUAL_SIZE),
        faults: stat.field(Stat::MINOR_FAULTS),
        forked: stat.field(Stat::FLAGS) & FORKED_WITHOUT_EXEC != 0,
    };
    let threads = if process.threads == 1 { vec![pid] } else { pids_in(&format!("/proc/{pid}/task")) };
    for thread in threads {
        waiting.extend(children(pid, thread).into_iter().map(|child| (child, pid)));
        if thread != pid
            && (!process.runnable || process.resident == 0)
            && let Some(stat) = Stat::read(&format!("/proc/{pid}/task/{thread}/stat"))
        {
            process.runnable |= stat.is(Stat::RUNNABLE);
            process.blocked |= stat.is(Stat::BLOCKED);
            if process.resident == 0 {
                (process.living_thread, process.resident) = (thread, stat.resident());
            }
        }
    }
    Some(process)
}

/// Whether the process with this pid and start time is still there. A walk can miss one that is being adopted.
pub fn exists(pid: i32, started: u64) -> bool {
    Stat::read(&format!("/proc/{pid}/stat")).is_some_and(|stat| stat.field(Stat::STARTED) == started)
}

/// Whether the process is in any state but interruptible sleep.
pub fn is_awake(pid: Pid) -> bool {
    Stat::read(&format!("/proc/{pid}/stat")).is_some_and(|stat| !stat.is(Stat::ASLEEP))
}

/// Whether a process or thread is below `ancestor`, or `None` if there is no such process.
pub fn descends(process: Pid, ancestor: Pid) -> Option<bool> {
    let parent_of = |pid: &Pid| {
        let parent = Stat::read(&format!("/proc/{pid}/stat"))?.field(Stat::PARENT);
        Pid::from_raw(parent as i32)
    };
    let parent = parent_of(&process)?;
    Some(std::iter::successors(Some(parent), parent_of).any(|pid| pid == ancestor))
}

/// Reaps one child that has ended. Fails with `ECHILD` when there are no children at all.
pub fn reap() -> Result<Option<Reaped>, Errno> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live values of the types that the call writes.
    let pid = unsafe { libc::wait4(-1, &raw mut status, libc::WNOHANG | libc::__WALL, &raw mut usage) };
    if pid < 0 {
        // The only other errors are for bad options and for a call that blocks.
        return Err(Errno::CHILD);
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let (cpu, resident) = (time(usage.ru_utime) + time(usage.ru_stime), usage.ru_maxrss as u64 * 1024);
    Ok(Pid::from_raw(pid).map(|pid| Reaped { pid, status, cpu, resident }))
}

/// Kills and reaps every process below the caller.
pub fn kill_and_reap_all(mut on_reaped: impl FnMut(Reaped)) {
    while let Ok(reaped) = reap() {
        reaped.map_or_else(kill_all, &mut on_reaped);
    }
}

/// Kills generation by generation, as each is adopted. Nothing is reaped meanwhile, so no pid can be reused
/// by an outside process, and the zombies count against the process limit, so no new ones can replace them.
fn kill_all() {
    let (own, own_group) = (getpid(), process::getpgrp());
    let mut dead = BTreeSet::new();
    loop {
        let mut living = children(own, own);
        living.retain(|child| dead.insert(child.as_raw_pid()));
        if living.is_empty() {
            return;
        }
        for &child in &living {
            // Kills the whole group at once, however fast it forks. Never group 1, which means every process.
            if let Some(group) =
                process::getpgid(Some(child)).ok().filter(|group| *group != own_group && !group.is_init())
            {
                let _ = process::kill_process_group(group, Signal::KILL);
            }
            let _ = process::kill_process(child, Signal::KILL);
        }
        let any_kind = WaitIdOptions::from_bits_retain(libc::__WALL as u32);
        for child in living {
            let _ =
                process::waitid(WaitId::Pid(child), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | any_kind);
        }
    }
}

fn children(process: Pid, thread: Pid) -> Vec<Pid> {
    let list = read(&format!("/proc/{process}/task/{thread}/children")).unwrap_or_default();
    list.split_ascii_whitespace().filter_map(parse_pid).collect()
}

fn pids_in(folder: &str) -> Vec<Pid> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| parse_pid(entry.file_name().to_str()?)).collect()
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

fn cpu_of(process: Pid) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call writes one live value of the right type.
    let read = unsafe {
        libc::clock_getcpuclockid(process.as_raw_pid(), &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// A file in `/proc`, unless its process has gone. Programs choose their names, which need not be UTF-8.
pub fn read(path: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    // `take` avoids the system calls that would ask for a size, which these files do not have.
    File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The part of a `stat` file after the name. Fields are numbered as in proc(5).
struct Stat(String);

impl Stat {
    const STATE: usize = 3;
    const PARENT: usize = 4;
    const FLAGS: usize = 9;
    const MINOR_FAULTS: usize = 10;
    const CHILDREN_USER_TICKS: usize = 16;
    const CHILDREN_SYSTEM_TICKS: usize = 17;
    const THREADS: usize = 20;
    const STARTED: usize = 22;
    const VIRTUAL_SIZE: usize = 23;
    const RESIDENT_PAGES: usize = 24;

    const RUNNABLE: char = 'R';
    const ASLEEP: char = 'S';
    const BLOCKED: char = 'D';

    fn read(path: &str) -> Option<Self> {
        Some(Self(read(path)?.rsplit_once(") ")?.1.to_owned()))
    }

    fn field(&self, number: usize) -> u64 {
        self.0.split(' ').nth(number - Self::STATE).and_then(|field| field.parse().ok()).unwrap_or(0)
    }

    fn is(&self, state: char) -> bool {
        self.0.starts_with(state)
    }

    fn resident(&self) -> u64 {
        self.field(Self::RESIDENT_PAGES) * rustix::param::page_size() as u64
    }
}
