//! What Linux tells of processes, in `/proc`.

use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use rustix::process::Pid;

pub use super::memory::{shared_mappings, shared_on_host, total_pss as total_memory};
use super::process::Process;

/// Reads one process, and adds its children to `waiting`.
pub fn inspect(pid: Pid, waiting: &mut Vec<Pid>) -> Option<Process> {
    const FORKED_WITHOUT_EXEC: u64 = 0x40;
    let stat = Stat::read(&format!("/proc/{pid}/stat"))?;
    let ticks = stat.field(Stat::CHILDREN_USER_TICKS) + stat.field(Stat::CHILDREN_SYSTEM_TICKS);
    let mut process = Process {
        pid,
        parent: stat.parent(),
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
        waiting.extend(children(pid, thread));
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

/// The processes on the machine.
#[cfg(posix_backend)]
pub fn all_pids() -> Vec<Pid> {
    pids_in("/proc")
}

/// Whether it is there, and more than a zombie.
#[cfg(posix_backend)]
pub fn is_alive(pid: Pid) -> bool {
    const ZOMBIE: char = 'Z';
    Stat::read(&format!("/proc/{pid}/stat"))
        .is_some_and(|stat| !stat.is(ZOMBIE) || stat.field(Stat::THREADS) > 1)
}

/// At least what the user has now of that which `RLIMIT_NPROC` counts: here, threads.
pub fn tasks_on_host() -> u64 {
    rustix::system::sysinfo().procs.into()
}

pub fn ram() -> u64 {
    let system = rustix::system::sysinfo();
    system.totalram * u64::from(system.mem_unit)
}

pub fn children(process: Pid, thread: Pid) -> Vec<Pid> {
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
pub struct Stat(String);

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
    #[cfg(not(posix_backend))]
    pub const ASLEEP: char = 'S';
    const BLOCKED: char = 'D';

    pub fn read(path: &str) -> Option<Self> {
        Some(Self(read(path)?.rsplit_once(") ")?.1.to_owned()))
    }

    fn field(&self, number: usize) -> u64 {
        self.0.split(' ').nth(number - Self::STATE).and_then(|field| field.parse().ok()).unwrap_or(0)
    }

    pub fn is(&self, state: char) -> bool {
        self.0.starts_with(state)
    }

    pub fn parent(&self) -> Option<Pid> {
        Pid::from_raw(self.field(Self::PARENT) as i32)
    }

    fn resident(&self) -> u64 {
        self.field(Self::RESIDENT_PAGES) * rustix::param::page_size() as u64
    }
}
