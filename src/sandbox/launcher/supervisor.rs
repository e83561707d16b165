//! The supervisor: has the back end fork the launcher, and cleans up when that ends.

use std::path::Path;
use std::{fs, io};

use rustix::fs::Mode;
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::serve::JudgeLink;
use crate::base::temporary::Maker;
use crate::sandbox::backend::{self, signals};
use crate::sandbox::error::Step;
use crate::sandbox::measure::folder::Folder;
use crate::sandbox::protocol::{Channel, Reply, Setup, exactly};

pub fn run(channel: Channel) {
    signals::block_and_reset();
    process::umask(Mode::WGRP | Mode::WOTH);
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::set_name(c"domare-sandbox");
    report_failure(&channel, || {
        let (setup, descriptors) = channel.receive::<Setup>()?;
        let [cancel_fd, stderr] = exactly(descriptors)?;
        let judge = JudgeLink { channel: &channel, cancel_fd, stderr: stderr.into() };
        backend::supervisor::supervise(&judge, &setup)
    });
}

fn report_failure(channel: &Channel, work: impl FnOnce() -> io::Result<()>) {
    if let Err(error) = work() {
        // Sending fails if the judge has exited.
        let _ = channel.send(&Reply::<()>::Err(error.to_string()), &[]);
    }
}

/// The rest of the life of a child that was just forked.
pub fn become_launcher(judge: &JudgeLink, launcher: impl FnOnce() -> io::Result<()>) -> ! {
    report_failure(judge.channel, launcher);
    super::exit()
}

/// Makes scratch space on the host's disk, and removes it after `work`, which must leave no program running.
pub fn with_scratch(
    maker: &Maker,
    setup: &Setup,
    work: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let temporary = Path::new(&setup.temporary);
    let scratch = maker
        .folder_in(temporary, "domare-scratch-")
        .step(format_args!("make a scratch folder in {} (TMPDIR chooses the place)", temporary.display()))?;
    let result = work(scratch.path());
    let _ = Folder::destroy(scratch.path());
    result
}

pub fn create_in_scratch(folder: &Path) -> io::Result<()> {
    let scratch = folder.parent().unwrap_or(folder);
    fs::create_dir(folder).step(format_args!("write in {} (TMPDIR chooses the place)", scratch.display()))
}

/// Waits for news of the launcher, and reaps it if it has ended.
pub fn has_ended(launcher: Pid, options: WaitOptions) -> io::Result<bool> {
    match process::waitpid(Some(launcher), options | WaitOptions::UNTRACED)? {
        // Resumes a stopped launcher: at `off` a program can send it SIGSTOP, and would then have no limits.
        Some((_, status)) if status.stopped() => {
            Ok(process::kill_process(launcher, Signal::CONT).map(|()| false)?)
        }
        news => Ok(news.is_some()),
    }
}
