//! Forks the launcher into its confinement, and serves it from outside.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::process::{self, DumpableBehavior, Pid, WaitOptions};

use super::confine::broker::Broker;
use super::confine::identity::Identity;
use super::confine::root::Root;
use super::confine::{filter, rules};
use super::signals::ChildSignal;
use super::spawn::Spawner;
use super::tree;
use crate::base::Level;
use crate::base::temporary::Maker;
use crate::sandbox::error::{Step, checked};
use crate::sandbox::launcher::limits;
use crate::sandbox::launcher::serve::{self, JudgeLink, Place};
use crate::sandbox::launcher::supervisor::{become_launcher, create_in_scratch, has_ended, with_scratch};
use crate::sandbox::layout::Layout;
use crate::sandbox::protocol::{Channel, Setup};

const NAMESPACES: libc::c_int = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;

pub fn supervise(judge: &JudgeLink, setup: &Setup) -> io::Result<()> {
    if setup.level == Level::Full {
        supervise_in_namespaces(judge, setup)
    } else {
        supervise_on_host(judge, setup)
    }
}

/// The launcher is the first process of a pid namespace. When it ends, the kernel cleans up.
fn supervise_in_namespaces(judge: &JudgeLink, setup: &Setup) -> io::Result<()> {
    let identity = Identity::choose()?;
    let (launcher, channel) = fork(NAMESPACES, judge, |supervisor| {
        if supervisor.receive::<()>().is_err() {
            // The supervisor failed to write the id maps, and reports that to the judge itself.
            return Ok(());
        }
        filter::probe_seccomp()?;
        rustix::system::sethostname(b"sandbox").step("use capabilities in a user namespace")?;
        let root = Root::prepare()?;
        let layout = judge.ask_for_layout(|| root.add_scratch(identity))?;
        layout.writable().for_each(|folder| identity.chown_tree(folder));
        let scratch = root.enter(&layout)?;
        identity.drop_privileges()?;
        prepare_launcher(Level::Full)?;
        let has_sockets = setup.landlock >= rules::GOVERNS_SOCKETS;
        let rules = has_sockets.then(|| rules::for_sockets(scratch[0])).transpose()?;
        filter::install_for_full(has_sockets)?;
        let place = Place { layout: &layout, scratch: &scratch, mounted: true, is_broker_awake: &|| false };
        serve::serve(judge, &place, Spawner::new(rules.as_ref().map(AsFd::as_fd))?)
    })
    .step("make user namespaces")?;
    identity.write_id_maps(launcher)?;
    channel.send(&(), &[])?;
    wait_for(launcher, None)
}

fn supervise_on_host(judge: &JudgeLink, setup: &Setup) -> io::Result<()> {
    let layout = judge.ask_for_layout(|| Ok(()))?;
    tree::adopt_orphans()?;
    let maker = Maker::current();
    if setup.level == Level::Basic {
        let identity = Identity::choose()?;
        layout.writable().for_each(|folder| identity.chown_tree(folder));
        // Drops privileges here too: the broker acts for programs, so it must have no more rights than they have.
        identity.drop_privileges()?;
    }
    with_scratch(&maker, setup, |scratch| {
        let result = launch_on_host(judge, setup, layout, scratch);
        tree::kill_and_reap_all(drop);
        result
    })
}

fn launch_on_host(judge: &JudgeLink, setup: &Setup, layout: Layout, scratch: &Path) -> io::Result<()> {
    let (work, shared) = (scratch.join("work"), scratch.join("shared"));
    let confined = setup.level == Level::Basic;
    let folders = &[work.as_path(), shared.as_path()][..if confined { 2 } else { 1 }];
    folders.iter().try_for_each(|folder| create_in_scratch(folder))?;
    let (launcher, channel) = fork(0, judge, |supervisor| {
        prepare_launcher(setup.level)?;
        let rules = confined.then(|| rules::for_files(&layout, &work, setup.landlock)).transpose()?;
        if confined {
            supervisor.send(&(), &[filter::install_for_basic(setup.landlock)?.as_fd()])?;
        } else {
            // This level must work on a kernel without seccomp too.
            _ = filter::install_for_off();
        }
        drop(supervisor);
        let broker = process::getppid().filter(|_| confined);
        let is_broker_awake = &|| broker.is_some_and(tree::is_awake);
        let place = Place { layout: &layout, scratch: folders, mounted: false, is_broker_awake };
        serve::serve(judge, &place, Spawner::new(rules.as_ref().map(AsFd::as_fd))?)
    })
    .step("start a process")?;
    // A launcher that sends no listener either needs none, or has told the judge what went wrong.
    let listener = channel.receive::<()>().ok().and_then(|((), mut descriptors)| descriptors.pop());
    let broker =
        listener.map(|listener| Broker { listener, launcher, layout, scratch: scratch.into(), shared });
    wait_for(launcher, broker)
}

/// Runs `launcher` in a new process, in new namespaces. Each side gets a channel to the other.
fn fork(
    namespaces: libc::c_int,
    judge: &JudgeLink,
    launcher: impl FnOnce(Channel) -> io::Result<()>,
) -> io::Result<(Pid, Channel)> {
    let (ours, theirs) = UnixStream::pair()?;
    let flags = libc::c_long::from(namespaces | libc::SIGCHLD);
    // SAFETY: with no new stack this is `fork`. The process has one thread, so no lock is held across it.
    let pid = checked(unsafe { libc::syscall(libc::SYS_clone, flags, 0usize, 0usize, 0usize, 0usize) })?;
    let Some(pid) = Pid::from_raw(pid as i32) else {
        drop(ours);
        become_launcher(judge, || launcher(Channel(theirs)));
    };
    Ok((pid, Channel(ours)))
}

fn wait_for(launcher: Pid, mut broker: Option<Broker>) -> io::Result<()> {
    let signal = ChildSignal::new()?;
    loop {
        let options = if broker.is_some() { WaitOptions::NOHANG } else { WaitOptions::empty() };
        if has_ended(launcher, options)? {
            return Ok(());
        }
        if let Some(serving) = &broker {
            let has_callers = serving.serve_until(signal.as_fd())?;
            signal.clear();
            broker = broker.filter(|_| has_callers);
        }
    }
}

/// Sets the session and rlimits that programs inherit, and protects the launcher from them.
fn prepare_launcher(level: Level) -> io::Result<()> {
    // No terminal, and no process group shared with anything outside.
    process::setsid().step("start a session")?;
    tree::adopt_orphans()?;
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("make the launcher non-dumpable")?;
    disable_huge_pages();
    // Outside a user namespace the kernel counts all the user's threads against the limit on processes.
    let processors = || rustix::thread::sched_getaffinity(None).map_or(0, |set| set.count()).into();
    limits::set_inherited(if level == Level::Full { 0 } else { limits::tasks_of_others(processors()) })
}

/// Turns off transparent huge pages, with which touching one byte of a large array would cost 2 MiB.
fn disable_huge_pages() {
    const UNLESS_ASKED_FOR: usize = 2;
    // Older kernels lack the flag, and then turn huge pages off altogether.
    for flags in [UNLESS_ASKED_FOR, 0] {
        // SAFETY: this request takes no pointer.
        if unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, 1usize, flags, 0usize, 0usize) } == 0 {
            return;
        }
    }
}
