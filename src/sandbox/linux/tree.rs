//! The caller's descendants: finding them and killing them.
//!
//! The caller is a subreaper, so no process can leave the tree.

use std::collections::BTreeSet;
use std::{fs, io};

use rustix::process::{self, Pid, WaitId, WaitIdOptions, getpid};

use crate::sandbox::error::Step;
use crate::sandbox::measure::process::{Process, Reaped, kill_with_group, reap, walk};
use crate::sandbox::measure::procfs::{Stat, children};

/// Whether a caller that has no children has no descendants.
pub const ADOPTS_ORPHANS: bool = true;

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
    walk(children(own, own), max_threads)
}

/// Whether the process is in any state but interruptible sleep.
pub fn is_awake(pid: Pid) -> bool {
    Stat::read(&format!("/proc/{pid}/stat")).is_some_and(|stat| !stat.is(Stat::ASLEEP))
}

/// Whether a process or thread is below `ancestor`, or `None` if there is no such process.
pub fn descends(process: Pid, ancestor: Pid) -> Option<bool> {
    let parent_of = |pid: &Pid| Stat::read(&format!("/proc/{pid}/stat"))?.parent();
    let parent = parent_of(&process)?;
    Some(std::iter::successors(Some(parent), parent_of).any(|pid| pid == ancestor))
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
    let own = getpid();
    let mut dead = BTreeSet::new();
    loop {
        let mut living = children(own, own);
        living.retain(|child| dead.insert(child.as_raw_pid()));
        if living.is_empty() {
            return;
        }
        living.iter().for_each(|&child| _ = kill_with_group(child));
        let any_kind = WaitIdOptions::from_bits_retain(libc::__WALL as u32);
        for child in living {
            let _ =
                process::waitid(WaitId::Pid(child), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | any_kind);
        }
    }
}
