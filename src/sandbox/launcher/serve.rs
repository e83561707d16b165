//! The launcher's life: take an order, run it, clean up, report, until the judge goes.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Instant;

use rustix::process::{self, DumpableBehavior, Pid, Resource};

use super::signals::ChildSignal;
use super::spawn::{Spawner, set_limit};
use super::stock::stock;
use super::watch::Watch;
use crate::base::Level;
use crate::sandbox::command::{OPEN_FILES, PROCESSES};
use crate::sandbox::error::Step;
use crate::sandbox::layout::Layout;
use crate::sandbox::measure::space::Space;
use crate::sandbox::measure::tree;
use crate::sandbox::protocol::{Channel, Order, Reply, exactly};
use crate::sandbox::stderr::StderrStore;

/// The launcher's ties to the judge.
pub struct Judge<'a> {
    pub channel: &'a Channel,
    /// Readable once the judge has been interrupted.
    pub bell: OwnedFd,
    pub stderr: StderrStore,
}

impl Judge<'_> {
    /// Says that the host has refused nothing, and does some work while the judge makes the layout.
    pub fn ask_for_layout(&self, meanwhile: impl FnOnce() -> io::Result<()>) -> io::Result<Layout> {
        self.channel.send(&Reply::Ok(()), &[])?;
        let done = meanwhile();
        let (layout, _) = self.channel.receive()?;
        done.map(|()| layout)
    }
}

pub struct Confinement<'a> {
    pub layout: &'a Layout,
    /// The folders of scratch space. Programs start in the first.
    pub scratch: &'a [&'a Path],
    /// They are a file system of their own.
    pub mounted: bool,
    pub rules: Option<OwnedFd>,
    /// The keeper, where it answers calls for programs.
    pub broker: Option<Pid>,
}

/// Sets what programs inherit from the launcher, and what shields it from them.
pub fn prepare_process(level: Level) -> io::Result<()> {
    // No terminal, and no process group shared with anything outside.
    process::setsid().step("start a session")?;
    tree::adopt_orphans()?;
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("shield the launcher")?;
    // A limit of 0 would not stop a dump through a pipe, as to systemd or apport. A limit of 1 stops both kinds.
    set_limit(Resource::Core, 1)?;
    set_limit(Resource::Nofile, OPEN_FILES)?;
    // A soft limit in the user's shell would otherwise become a program's crash.
    for resource in [Resource::Cpu, Resource::As, Resource::Data, Resource::Fsize] {
        set_limit(resource, u64::MAX)?;
    }
    forgo_huge_pages();
    // Samples enforce the limit on processes; this only bounds what happens between two of them.
    // Outside a user namespace the kernel counts all the user's threads against it.
    let others = if level == Level::Full { 0 } else { threads_of_others() };
    set_limit(Resource::Nproc, others + PROCESSES + PROCESSES / 8)
}

/// Those on the machine now, and room for the programs that the judge may run beside this one.
fn threads_of_others() -> u64 {
    let processors = rustix::thread::sched_getaffinity(None).map_or(0, |set| set.count());
    u64::from(rustix::system::sysinfo().procs) + u64::from(processors.max(4)) * PROCESSES
}

/// Where a host hands out huge pages unasked, touching one byte of a large array would cost 2 MiB.
fn forgo_huge_pages() {
    const UNLESS_ASKED_FOR: usize = 2;
    // Older kernels lack the flag, and then turn huge pages off altogether.
    for flags in [UNLESS_ASKED_FOR, 0] {
        // SAFETY: this request takes no pointer.
        if unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, 1usize, flags, 0usize, 0usize) } == 0 {
            return;
        }
    }
}

pub fn serve(judge: &Judge, confinement: &Confinement) -> io::Result<()> {
    let mut space = Space::open(confinement.scratch, confinement.mounted, confinement.layout.writable())?;
    let signal = ChildSignal::new()?;
    let mut spawner = Spawner::new(confinement.rules.as_ref().map(AsFd::as_fd))?;
    judge.channel.send(&Reply::Ok(confinement.scratch[0].as_os_str()), &[])?;
    loop {
        // The judge's going shows as an error, which nobody is left to hear.
        let (order, descriptors) = judge.channel.receive()?;
        // An order to stop may come just after its program has ended.
        let Order::Run(job) = order else { continue };
        let [stdin, stdout] = exactly(descriptors)?;
        let (stderr, stderr_of_program) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr_of_program.as_fd()];
        if let Some(own_files) = &job.own_files {
            stock(own_files.as_ref(), OsStr::from_bytes(job.folder.as_bytes()).as_ref())
                .step("copy the program's files to its working folder")?;
        }
        if job.own_files.is_some() || job.has_case_files {
            space.exempt_what_is_there();
        }
        let start = Instant::now();
        let spawned = spawner.spawn(&job, streams, space.largest_file(job.writable_space))?;
        // The other ends must see these close when the program closes them.
        drop((stdin, stdout));
        let report = match spawned {
            Ok(first) => Watch::new(&job, first, start, &mut space, confinement.broker).follow(
                judge,
                &signal,
                stderr.as_fd(),
            )?,
            Err(report) => report,
        };
        judge.channel.send(&Reply::Ok(report), &[])?;
    }
}
