//! The memory that is a program's own, with each page counted once.

use std::collections::BTreeMap;

use super::process::Process;
use super::procfs;
use crate::base::units::KIB;

/// The sum of the processes' PSS. It walks page tables, so it is slow for large programs.
pub fn total_pss(processes: &[Process]) -> u64 {
    processes.iter().filter(|process| !shares_parent_memory(process, processes)).map(pss).sum()
}

fn pss(process: &Process) -> u64 {
    let path = format!("/proc/{}/smaps_rollup", process.living_thread);
    match procfs::read(&path) {
        Some(rollup) => {
            let line = rollup.lines().find_map(|line| line.strip_prefix("Pss:"));
            line.and_then(|line| line.split_whitespace().next()?.parse().ok()).map_or(0, |kib: u64| kib * KIB)
        }
        // Falls back on RSS: it has ended, or it runs an unreadable executable, which makes its maps unreadable.
        None => {
            let sizes = procfs::read(&format!("/proc/{}/statm", process.living_thread));
            if sizes.is_some_and(|sizes| !sizes.starts_with("0 ")) { process.resident } else { 0 }
        }
    }
}

/// Whether it shares its parent's address space, as after `vfork`. Both would then report every page in full.
fn shares_parent_memory(process: &Process, all: &[Process]) -> bool {
    const SAME_MEMORY: libc::c_int = 1;
    let Some(parent) = all.iter().find(|other| process.forked && Some(other.pid) == process.parent) else {
        return false;
    };
    let pids = [process, parent].map(|process| process.living_thread.as_raw_pid());
    // SAFETY: this kind of comparison takes no pointer.
    match unsafe { libc::syscall(libc::SYS_kcmp, pids[0], pids[1], SAME_MEMORY, 0usize, 0usize) } {
        // Docker forbids `kcmp`, so compares sizes: a real fork has a smaller RSS, as it starts without the code.
        -1 => (process.virtual_size, process.resident) == (parent.virtual_size, parent.resident),
        order => order == 0,
    }
}

/// The shared memory on the whole machine.
pub fn shared_on_host() -> u64 {
    let system = rustix::system::sysinfo();
    system.sharedram * u64::from(system.mem_unit)
}

/// The size of the processes' anonymous shared mappings. Their pages stay in memory when no process has
/// them resident: after `MADV_DONTNEED`, or when the child that touched them has ended.
pub fn shared_mappings(processes: &[Process]) -> u64 {
    let mut sizes = BTreeMap::new();
    for process in processes {
        let maps = procfs::read(&format!("/proc/{}/maps", process.living_thread)).unwrap_or_default();
        let anonymous =
            |line: &&str| line.ends_with(" /dev/zero (deleted)") || line.contains(" [anon_shmem:");
        for (inode, end) in maps.lines().filter(anonymous).filter_map(extent) {
            let size = sizes.entry(inode).or_insert(0);
            *size = end.max(*size);
        }
    }
    sizes.values().sum()
}

/// The inode behind a line of `maps`, and how far into it the mapping reaches.
fn extent(line: &str) -> Option<(u64, u64)> {
    let hex = |text| u64::from_str_radix(text, 16).ok();
    let mut fields = line.split_whitespace();
    let (start, end) = fields.next()?.split_once('-')?;
    let (offset, inode) = (fields.nth(1)?, fields.nth(1)?);
    Some((inode.parse().ok()?, hex(offset)? + hex(end)? - hex(start)?))
}
