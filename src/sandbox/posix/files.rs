//! Files, pipes and folders. What `linux` keeps in memory is in `TMPDIR` here.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::fs::{self, AtFlags, Dir, Mode, OFlags, Stat};
use rustix::io::Errno;

use crate::base::folders;
use crate::sandbox::error::Step;
use crate::sandbox::measure::process::Process;
use crate::sandbox::streams::readable;

/// A file that is in no folder.
pub fn unnamed(_purpose: &CStr) -> io::Result<File> {
    folders::temp_file().map_err(explain)
}

/// A file in no folder with what `fill` writes, open only for reading.
pub fn read_only(fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<File> {
    // The name goes before the slow part, so that a killed judge leaves nothing.
    let (copy, name) = tempfile::NamedTempFile::new_in(folders::temp_dir()).map_err(explain)?.into_parts();
    let reader = File::open(name)?;
    fill(&copy).map_err(explain)?;
    Ok(reader)
}

fn explain(cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), folders::explain_temporary(&cause))
}

/// The read and write ends of a pipe.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    io::pipe().map(|(read, write)| (read.into(), write.into()))
}

/// Moves up to `room` waiting bytes. Returns how many that was.
pub fn move_from_pipe(pipe: BorrowedFd, file: &File, offset: u64, room: usize) -> io::Result<u64> {
    const BUFFER: usize = 16 * 1024;
    if readable([pipe], Some(Duration::ZERO))? == [false] {
        return Ok(0);
    }
    let mut buffer = [0; BUFFER];
    let count = rustix::io::read(pipe, &mut buffer[..room.min(BUFFER)])?;
    file.write_all_at(&buffer[..count], offset).step("store stderr in TMPDIR")?;
    Ok(count as u64)
}

/// Gives `visit` the name and inode of each entry, until it returns false.
pub fn list(folder: BorrowedFd, mut visit: impl FnMut(&CStr, u64) -> bool) -> io::Result<()> {
    let mut listing = Dir::read_from(folder)?;
    while listing.next().transpose()?.is_some_and(|entry| visit(entry.file_name(), entry.ino())) {}
    Ok(())
}

/// Opens a folder whose owner's permissions a program has removed.
pub fn open_closed_folder(
    parent: BorrowedFd,
    name: impl rustix::path::Arg + Copy,
    flags: OFlags,
) -> Result<OwnedFd, Errno> {
    fs::chmodat(parent, name, Mode::RWXU, AtFlags::empty())?;
    fs::openat(parent, name, flags, Mode::empty())
}

/// Another process's open files cannot be seen, so deleted ones are bounded only by the limit on a file's size.
pub fn deleted_bytes(_processes: &[Process], _counted: Option<&Stat>) -> u64 {
    0
}
