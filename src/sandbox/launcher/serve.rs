//! The launcher's main loop: receive a request, run it, clean up and report, until the judge disconnects.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Instant;

use rustix::process::{self, DumpableBehavior, Pid, Resource};

use super::monitor::Monitor;
use super::program_files::copy_program_files;
use crate::base::Level;
use crate::sandbox::command::{MAX_PROCESSES, OPEN_FILES};
use crate::sandbox::error::Step;
use crate::sandbox::layout::Layout;
use crate::sandbox::linux::signals::ChildSignal;
use crate::sandbox::linux::spawn::{Spawner, set_limit};
use crate::sandbox::linux::tree;
use crate::sandbox::measure::meter::Meter;
use crate::sandbox::measure::space::Space;
use crate::sandbox::protocol::{Channel, Reply, Request, exactly};
use crate::sandbox::stderr::StderrStore;

/// The launcher's descriptors to the judge.
pub struct JudgeLink<'a> {
    pub channel: &'a Channel,
    /// Readable once the judge has been interrupted.
    pub cancel_fd: OwnedFd,
    pub stderr: StderrStore,
}

impl JudgeLink<'_> {
    /// Reports that set-up has succeeded so far, runs `meanwhile`, and receives the layout.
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
    /// Whether scratch space is a tmpfs of its own.
    pub mounted: bool,
    pub rules: Option<OwnedFd>,
    /// The supervisor's pid, if it runs the broker.
    pub broker: Option<Pid>,
}

/// Sets the session and rlimits that programs inherit, and protects the launcher from them.
pub fn prepare_process(level: Level) -> io::Result<()> {
    // No terminal, and no process group shared with anything outside.
    process::setsid().step("start a session")?;
    tree::adopt_orphans()?;
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("make the launcher non-dumpable")?;
    // Turns off core dumps. A limit of 0 would not stop a dump through a pipe, as to systemd or apport; 1 does.
    set_limit(Resource::Core, 1)?;
    set_limit(Resource::Nofile, OPEN_FILES)?;
    // Lifts soft limits inherited from the user's shell, which would otherwise crash a program.
    for resource in [Resource::Cpu, Resource::As, Resource::Data, Resource::Fsize] {
        set_limit(resource, u64::MAX)?;
    }
    disable_huge_pages();
    // Samples enforce the limit on processes; this only bounds what happens between two of them.
    // Outside a user namespace the kernel counts all the user's threads against it.
    let others = if level == Level::Full { 0 } else { threads_of_others() };
    set_limit(Resource::Nproc, others + MAX_PROCESSES + MAX_PROCESSES / 8)
}

/// The threads on the machine now, plus room for the programs that the judge may run beside this one.
fn threads_of_others() -> u64 {
    let processors = rustix::thread::sched_getaffinity(None).map_or(0, |set| set.count());
    u64::from(rustix::system::sysinfo().procs) + u64::from(processors.max(4)) * MAX_PROCESSES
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

pub fn serve(judge: &JudgeLink, confinement: &Confinement) -> io::Result<()> {
    let mut space = Space::open(confinement.scratch, confinement.mounted, confinement.layout.writable())?;
    let signal = ChildSignal::new()?;
    let mut spawner = Spawner::new(confinement.rules.as_ref().map(AsFd::as_fd))?;
    judge.channel.send(&Reply::Ok(confinement.scratch[0].as_os_str()), &[])?;
    loop {
        // A disconnected judge shows as an error here, which ends the loop.
        let (request, mut descriptors) = judge.channel.receive()?;
        // Ignores a stop request that came just after its program ended.
        let Request::Run(job) = request else { continue };
        let cancelled = (descriptors.len() > 2).then(|| descriptors.remove(2));
        let [stdin, stdout] = exactly(descriptors)?;
        let (stderr, stderr_of_program) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr_of_program.as_fd()];
        if let Some(own_files) = &job.own_files {
            let folder = Path::new(OsStr::from_bytes(job.folder.as_bytes()));
            copy_program_files(own_files.as_ref(), folder)
                .step(format_args!("copy the program's files to {}", folder.display()))?;
        }
        if job.own_files.is_some() || job.has_case_files {
            space.exempt_existing_files();
        }
        let start = Instant::now();
        let spawned = spawner.spawn(&job, streams, space.max_file_bytes(job.writable_space))?;
        // Closes the launcher's copies, so that the other ends see EOF when the program closes its own.
        drop((stdin, stdout));
        let meter = Meter::new(start, confinement.broker);
        let report = match spawned {
            Ok(first) => Monitor::new(&job, first, start, &mut space, meter, cancelled).wait(
                judge,
                &signal,
                stderr.as_fd(),
            )?,
            Err(report) => report,
        };
        judge.channel.send(&Reply::Ok(report), &[])?;
    }
}
