//! The supervisor: forks the launcher, serves it from outside the confinement, and cleans up when it ends.

use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::{fs, io};

use rustix::fs::Mode;
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::signals::{self, ChildSignal};
use crate::base::Level;
use crate::base::temporary::Maker;
use crate::sandbox::error::{Step, checked};
use crate::sandbox::launcher::serve::{self, Confinement, JudgeLink};
use crate::sandbox::layout::Layout;
use crate::sandbox::linux::confine::broker::Broker;
use crate::sandbox::linux::confine::identity::Identity;
use crate::sandbox::linux::confine::root::Root;
use crate::sandbox::linux::confine::{filter, rules};
use crate::sandbox::linux::tree;
use crate::sandbox::measure::folder::Folder;
use crate::sandbox::protocol::{Channel, Reply, Setup, exactly};

const NAMESPACES: libc::c_int = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;

pub fn run(channel: Channel) {
    signals::block_and_reset();
    process::umask(Mode::WGRP | Mode::WOTH);
    let _ = rustix::thread::set_name(c"domare-sandbox");
    report_failure(&channel, || {
        let (setup, descriptors) = channel.receive::<Setup>()?;
        let [cancel_fd, stderr] = exactly(descriptors)?;
        let judge = JudgeLink { channel: &channel, cancel_fd, stderr: stderr.into() };
        if setup.level == Level::Full {
            supervise_in_namespaces(&judge, &setup)
        } else {
            supervise_on_host(&judge, &setup)
        }
    });
}

fn report_failure(channel: &Channel, work: impl FnOnce() -> io::Result<()>) {
    if let Err(error) = work() {
        // Sending fails if the judge has exited.
        let _ = channel.send(&Reply::<()>::Err(error.to_string()), &[]);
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
        serve::prepare_process(Level::Full)?;
        let has_sockets = setup.landlock >= rules::GOVERNS_SOCKETS;
        let rules = has_sockets.then(|| rules::for_sockets(scratch[0])).transpose()?;
        filter::install_for_full(has_sockets)?;
        serve::serve(
            judge,
            &Confinement { layout: &layout, scratch: &scratch, mounted: true, rules, broker: None },
        )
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
    let temporary = Path::new(&setup.temporary);
    let scratch = maker
        .folder_in(temporary, "domare-scratch-")
        .step(format_args!("make a scratch folder in {} (TMPDIR chooses the place)", temporary.display()))?;
    let result = launch_on_host(judge, setup, layout, scratch.path());
    tree::kill_and_reap_all(drop);
    let _ = Folder::destroy(scratch.path());
    result
}

fn launch_on_host(judge: &JudgeLink, setup: &Setup, layout: Layout, scratch: &Path) -> io::Result<()> {
    let (work, shared) = (scratch.join("work"), scratch.join("shared"));
    let confined = setup.level == Level::Basic;
    let folders = &[work.as_path(), shared.as_path()][..if confined { 2 } else { 1 }];
    folders
        .iter()
        .try_for_each(fs::create_dir)
        .step(format_args!("write in {} (TMPDIR chooses the place)", scratch.display()))?;
    let (launcher, channel) = fork(0, judge, |supervisor| {
        serve::prepare_process(setup.level)?;
        let rules = confined.then(|| rules::for_files(&layout, &work, setup.landlock)).transpose()?;
        if confined {
            supervisor.send(&(), &[filter::install_for_basic(setup.landlock)?.as_fd()])?;
        } else {
            // This level must work on a kernel without seccomp too.
            _ = filter::install_for_off();
        }
        drop(supervisor);
        let broker = process::getppid().filter(|_| confined);
        serve::serve(judge, &Confinement { layout: &layout, scratch: folders, mounted: false, rules, broker })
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
        report_failure(judge.channel, || launcher(Channel(theirs)));
        crate::sandbox::launcher::exit();
    };
    Ok((pid, Channel(ours)))
}

fn wait_for(launcher: Pid, mut broker: Option<Broker>) -> io::Result<()> {
    let signal = ChildSignal::new()?;
    loop {
        let options = if broker.is_some() { WaitOptions::NOHANG } else { WaitOptions::empty() };
        match process::waitpid(Some(launcher), options | WaitOptions::UNTRACED)? {
            // Resumes a stopped launcher: at `off` a program can send it SIGSTOP, and would then have no limits.
            Some((_, status)) if status.stopped() => process::kill_process(launcher, Signal::CONT)?,
            Some(_) => return Ok(()),
            None => {}
        }
        if let Some(serving) = &broker {
            let has_callers = serving.serve_until(signal.as_fd())?;
            signal.clear();
            broker = broker.filter(|_| has_callers);
        }
    }
}
