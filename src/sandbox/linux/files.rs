//! Files, pipes and folders, with the calls that only Linux has.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{
    self, MemfdFlags, Mode, OFlags, RawDir, SealFlags, SeekFrom, Stat, fchmod, fcntl_add_seals, memfd_create,
};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, SpliceFlags, pipe_with, splice};

use crate::sandbox::measure::folder::DiskUsage;
use crate::sandbox::measure::process::Process;

/// A file that is in no folder.
pub fn unnamed(purpose: &CStr) -> io::Result<File> {
    Ok(memfd_create(purpose, MemfdFlags::CLOEXEC)?.into())
}

/// A file in memory with what `fill` writes, which nobody can change afterwards.
pub fn read_only(fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<File> {
    let copy = File::from(memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    fill(&copy)?;
    // `FUTURE_WRITE`, not `WRITE`, which before Linux 6.7 also refuses a read-only shared mapping.
    fcntl_add_seals(&copy, SealFlags::FUTURE_WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
    Ok(copy)
}

/// The read and write ends of a pipe that a program can reopen as `/dev/stdin` or `/dev/stdout`.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (read, write) = pipe_with(PipeFlags::CLOEXEC)?;
    // Mode 0666: reopening checks it, and under a root judge the program is another user.
    fchmod(&read, Mode::from_raw_mode(0o666))?;
    Ok((read, write))
}

/// Moves up to `room` waiting bytes, without their entering the caller's memory. Returns how many that was.
pub fn move_from_pipe(pipe: BorrowedFd, file: &File, mut offset: u64, room: usize) -> io::Result<u64> {
    match splice(pipe, None, file, Some(&mut offset), room, SpliceFlags::NONBLOCK) {
        Err(Errno::AGAIN) => Ok(0),
        moved => Ok(moved? as u64),
    }
}

/// Gives `visit` the name and inode of each entry, until it returns false.
pub fn list(folder: BorrowedFd, mut visit: impl FnMut(&CStr, u64) -> bool) -> io::Result<()> {
    fs::seek(folder, SeekFrom::Start(0))?;
    let mut buffer = [MaybeUninit::uninit(); 2048];
    let mut listing = RawDir::new(folder, &mut buffer);
    while listing.next().transpose()?.is_some_and(|entry| visit(entry.file_name(), entry.ino())) {}
    Ok(())
}

/// Opens a folder whose owner's permissions a program has removed.
pub fn open_closed_folder(
    parent: BorrowedFd,
    name: impl rustix::path::Arg,
    flags: OFlags,
) -> Result<OwnedFd, Errno> {
    let closed = fs::openat(parent, name, flags | OFlags::PATH, Mode::empty())?;
    fs::chmod(path_of(&closed), Mode::RWXU)?;
    fs::openat(&closed, c".", flags, Mode::empty())
}

/// A path that names exactly the file that is open, wherever it is moved.
pub fn path_of(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// The size of the files that are open but have no name any more, except on the device of `counted`.
pub fn deleted_bytes(processes: &[Process], counted: Option<&Stat>) -> u64 {
    let (mut usage, mut seen) = (DiskUsage::default(), BTreeSet::new());
    for process in processes {
        let descriptors = std::fs::read_dir(format!("/proc/{}/fd", process.living_thread));
        for link in descriptors.into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Ok(file) = fs::stat(&link) else { continue };
            // Skips stdin, a memfd, which has no links either.
            let is_input =
                || std::fs::read_link(&link).is_ok_and(|name| name == Path::new("/memfd:input (deleted)"));
            if file.st_nlink == 0
                && counted.is_none_or(|counted| counted.st_dev != file.st_dev)
                && !is_input()
                && seen.insert((file.st_dev, file.st_ino))
            {
                usage.add(&file);
            }
        }
    }
    usage.bytes
}
