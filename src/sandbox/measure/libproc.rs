//! What macOS tells of processes, through libproc. The calls are those of XNU's `bsd/kern/proc_info.c`.

use std::ffi::{c_int, c_void};
use std::sync::LazyLock;
use std::time::Duration;

use mach2::mach_time::mach_timebase_info;
use rustix::process::Pid;

use super::process::Process;

/// In `pbi_flags`: the process has called `exec`.
const PROC_FLAG_EXEC: u32 = 0x4000;

/// Reads one process, and adds its children to `waiting`. A zombie cannot be read.
pub fn inspect(pid: Pid, waiting: &mut Vec<Pid>) -> Option<Process> {
    let (libc::proc_taskallinfo { pbsd, ptinfo }, usage) = task(pid.as_raw_pid()).zip(usage(pid))?;
    // SAFETY: the call writes at most `size` bytes.
    let children = list(|buffer, size| unsafe { libc::proc_listchildpids(pid.as_raw_pid(), buffer, size) });
    waiting.extend(children);
    Some(Process {
        pid,
        parent: Pid::from_raw(pbsd.pbi_ppid as i32),
        started: start_of(&pbsd),
        threads: ptinfo.pti_threadnum.max(1) as u64,
        runnable: ptinfo.pti_numrunning > 0,
        blocked: false,
        cpu: duration_of(usage.ri_user_time + usage.ri_system_time),
        // `ri_child_user_time` has a child's time from its end on, while the child may still be in this sample.
        children_cpu: Duration::ZERO,
        resident: ptinfo.pti_resident_size,
        faults: ptinfo.pti_faults as u64,
        forked: pbsd.pbi_flags & PROC_FLAG_EXEC == 0,
    })
}

/// Whether the process with this pid and start time is still there.
pub fn exists(pid: i32, started: u64) -> bool {
    task(pid).is_some_and(|task| start_of(&task.pbsd) == started)
}

/// The processes on the machine.
pub fn all_pids() -> Vec<Pid> {
    // SAFETY: the call writes at most `size` bytes.
    list(|buffer, size| unsafe { libc::proc_listallpids(buffer, size) })
}

/// Whether it is there, and more than a zombie.
pub fn is_alive(pid: Pid) -> bool {
    task(pid.as_raw_pid()).is_some()
}

/// At least what the user has now of that which `RLIMIT_NPROC` counts: here, processes.
pub fn tasks_on_host() -> u64 {
    all_pids().len() as u64
}

pub fn ram() -> u64 {
    // SAFETY: the call has no preconditions.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    u64::try_from(pages).map_or(u64::MAX, |pages| pages * rustix::param::page_size() as u64)
}

/// The sum of the processes' footprints, which leave out the code and libraries that they share.
pub fn total_memory(processes: &[Process]) -> u64 {
    processes.iter().filter_map(|process| usage(process.pid)).map(|usage| usage.ri_phys_footprint).sum()
}

fn task(pid: c_int) -> Option<libc::proc_taskallinfo> {
    const SIZE: c_int = size_of::<libc::proc_taskallinfo>() as c_int;
    // SAFETY: all zeros is a valid value, and the call writes at most its size.
    unsafe {
        let mut task: libc::proc_taskallinfo = std::mem::zeroed();
        let written = libc::proc_pidinfo(pid, libc::PROC_PIDTASKALLINFO, 0, (&raw mut task).cast(), SIZE);
        (written == SIZE).then_some(task)
    }
}

fn usage(pid: Pid) -> Option<libc::rusage_info_v0> {
    // SAFETY: all zeros is a valid value, and the call writes the version that is asked for.
    unsafe {
        let mut usage: libc::rusage_info_v0 = std::mem::zeroed();
        let result = libc::proc_pid_rusage(pid.as_raw_pid(), libc::RUSAGE_INFO_V0, (&raw mut usage).cast());
        (result == 0).then_some(usage)
    }
}

/// `fill` takes a buffer and its size in bytes, and returns how many pids it wrote.
fn list(fill: impl Fn(*mut c_void, c_int) -> c_int) -> Vec<Pid> {
    let mut pids: Vec<c_int> = vec![0; 1024];
    loop {
        let count = fill(pids.as_mut_ptr().cast(), size_of_val(&*pids) as c_int).max(0) as usize;
        if count < pids.len() {
            return pids[..count].iter().copied().filter_map(Pid::from_raw).collect();
        }
        pids.resize(2 * count, 0);
    }
}

fn start_of(process: &libc::proc_bsdinfo) -> u64 {
    process.pbi_start_tvsec * 1_000_000 + process.pbi_start_tvusec
}

/// CPU time comes in Mach's ticks, which are nanoseconds only on Intel.
fn duration_of(ticks: u64) -> Duration {
    static TICK: LazyLock<mach_timebase_info> = LazyLock::new(|| {
        let mut tick = mach_timebase_info { numer: 1, denom: 1 };
        // SAFETY: the call writes one such structure.
        unsafe { mach_timebase_info(&raw mut tick) };
        tick
    });
    Duration::from_nanos(ticks) * TICK.numer / TICK.denom
}
