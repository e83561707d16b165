//! The processes of the launcher's program: finding them and killing them.
//!
//! An orphan goes to `init`, so the program's processes are those in the launcher's session, those that the last
//! sample saw, and all below them. One that leaves the session and loses its parent between two samples is lost.

use std::cell::RefCell;
use std::time::Duration;

use rustix::process::{Pid, getpid};

use crate::sandbox::measure::process::{Process, Reaped, kill_with_group, reap, walk};
use crate::sandbox::measure::system;

/// Whether a caller that has no children has no descendants.
pub const ADOPTS_ORPHANS: bool = false;
/// For killed processes to end in. Those that are not children cannot be waited for.
const PAUSE: Duration = Duration::from_micros(200);

thread_local! {
    /// The pid and start time of each process that was found last time.
    static KNOWN: RefCell<Vec<(Pid, u64)>> = const { RefCell::new(Vec::new()) };
}

/// The program's processes. It gives up once they have more than `max_threads` threads.
pub fn descendants(max_threads: u64) -> Vec<Process> {
    find(getpid(), max_threads)
}

/// Kills every process of the program, and reaps those that are the caller's children.
pub fn kill_and_reap_all(on_reaped: impl FnMut(Reaped)) {
    kill_session(getpid(), on_reaped);
}

/// The same, for the program of the launcher that has or had this pid.
pub fn kill_session(launcher: Pid, mut on_reaped: impl FnMut(Reaped)) {
    loop {
        let living = find(launcher, u64::MAX).into_iter().filter(|process| system::is_alive(process.pid));
        // One that cannot be killed, since it has become another user's, is not waited for.
        let killed = living.filter(|process| kill_with_group(process.pid).is_ok()).count();
        let has_children = loop {
            match reap() {
                Ok(Some(process)) => on_reaped(process),
                rest => break rest.is_ok(),
            }
        };
        if killed == 0 && !has_children {
            return;
        }
        std::thread::sleep(PAUSE);
    }
}

fn find(launcher: Pid, max_threads: u64) -> Vec<Process> {
    let mut roots = system::all_pids();
    // SAFETY: the call takes no pointer. rustix's cannot return the session 0 of the kernel's own processes.
    let session_of = |pid: Pid| unsafe { libc::getsid(pid.as_raw_pid()) };
    roots.retain(|&pid| pid != launcher && session_of(pid) == launcher.as_raw_pid());
    let known = KNOWN.take().into_iter().filter(|(pid, started)| system::exists(pid.as_raw_pid(), *started));
    roots.extend(known.map(|(pid, _)| pid));
    // An `init` that reaps nothing, as in some containers, would leave an earlier run's zombies in the session.
    roots.retain(|&pid| system::is_alive(pid));
    let mut found = walk(roots, max_threads);
    // A child may be read before its parent here, and its time would count twice if it were reaped in between.
    found.iter_mut().for_each(|process| process.children_cpu = Duration::ZERO);
    KNOWN.set(found.iter().map(|process| (process.pid, process.started)).collect());
    found
}
