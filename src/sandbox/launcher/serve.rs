//! The launcher's main loop: receive a request, run it, clean up and report, until the judge disconnects.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::monitor::Monitor;
use super::program_files::copy_program_files;
use crate::sandbox::backend::signals::ChildSignal;
use crate::sandbox::backend::spawn::Spawner;
use crate::sandbox::error::Step;
use crate::sandbox::layout::Layout;
use crate::sandbox::measure::meter::Meter;
use crate::sandbox::measure::space::Space;
use crate::sandbox::protocol::{Channel, Reply, Report, Request, RunSpec, exactly};
use crate::sandbox::stderr::StderrStore;

/// Retries after `ETXTBSY`: a file that the judge just wrote stays open while another thread is between
/// `fork` and `exec`.
const BUSY_RETRIES: u32 = 200;
const BUSY_PAUSE: Duration = Duration::from_millis(5);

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

/// Where programs run.
pub struct Place<'a> {
    pub layout: &'a Layout,
    /// The folders of scratch space. Programs start in the first.
    pub scratch: &'a [&'a Path],
    /// Whether scratch space is a tmpfs of its own.
    pub mounted: bool,
    /// Whether a broker is carrying out a call for the program.
    pub is_broker_awake: &'a dyn Fn() -> bool,
}

pub fn serve(judge: &JudgeLink, place: &Place, mut spawner: Spawner) -> io::Result<()> {
    let mut space = Space::open(place.scratch, place.mounted, place.layout.writable())?;
    let signal = ChildSignal::new()?;
    judge.channel.send(&Reply::Ok(place.scratch[0].as_os_str()), &[])?;
    let mut last_job = None;
    loop {
        // Made while the judge checks the last output.
        let stderr_pipe = io::pipe();
        // A disconnected judge shows as an error here, which ends the loop.
        let (request, mut descriptors) = judge.channel.receive()?;
        let job: &RunSpec = match request {
            Request::Run(job) => last_job.insert(job),
            Request::RunAgain => last_job.as_ref().expect("the judge sends a job before it repeats one"),
            // It came just after its program ended.
            Request::Stop => continue,
        };
        let cancelled = (descriptors.len() > 2).then(|| descriptors.remove(2));
        let [stdin, stdout] = exactly(descriptors)?;
        let (stderr, stderr_of_program) = stderr_pipe?;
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
        let spawned = spawn(&mut spawner, job, streams, space.max_file_bytes(job.writable_space))?;
        // Closes the launcher's copies, so that the other ends see EOF when the program closes its own.
        drop((stdin, stdout));
        let meter = Meter::new(start, place.is_broker_awake);
        let report = match spawned {
            Ok(first) => Monitor::new(job, first, start, &mut space, meter, cancelled).wait(
                judge,
                &signal,
                stderr.as_fd(),
            )?,
            Err(report) => report,
        };
        judge.channel.send(&Reply::Ok(report), &[])?;
    }
}

/// The program's pid, or the report of why it did not start.
fn spawn(
    spawner: &mut Spawner,
    job: &RunSpec,
    streams: [BorrowedFd; 3],
    max_file_bytes: u64,
) -> io::Result<Result<Pid, Report>> {
    let mut retries = 0..BUSY_RETRIES;
    loop {
        match spawner.spawn(job, streams, max_file_bytes)? {
            Err(Report::NotStarted { errno: libc::ETXTBSY }) if retries.next().is_some() => {
                std::thread::sleep(BUSY_PAUSE)
            }
            spawned => return Ok(spawned),
        }
    }
}
