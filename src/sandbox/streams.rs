//! The files and pipes that a program gets as stdin and stdout.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::backend::files;

/// What a program reads. It gets a sealed copy, which it can seek in, map and reopen, but not change.
#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    Empty,
    Bytes(&'a [u8]),
    /// The whole file, wherever its cursor is.
    File(&'a File),
}

impl Input<'_> {
    pub(super) fn sealed(self, buffer: &mut [u8]) -> io::Result<File> {
        files::read_only(|copy| self.copy_to(copy, buffer))
    }

    fn copy_to(self, copy: &File, buffer: &mut [u8]) -> io::Result<()> {
        match self {
            Self::Empty => {}
            Self::Bytes(bytes) => copy.write_all_at(bytes, 0)?,
            Self::File(file) => {
                let mut offset = 0;
                while let count @ 1.. = file.read_at(buffer, offset)? {
                    copy.write_all_at(&buffer[..count], offset)?;
                    offset += count as u64;
                }
            }
        }
        Ok(())
    }
}

/// Passes a program's stdout on, up to a limit.
pub(super) struct Output<'a> {
    pub sink: &'a mut dyn Write,
    pub bytes_left: u64,
    pub overflowed: bool,
}

impl Output<'_> {
    /// Moves what waits in the pipe, which must not block. Returns how many bytes that was.
    pub fn pump(&mut self, pipe: &OwnedFd, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match rustix::io::read(pipe, &mut *buffer) {
            Err(rustix::io::Errno::AGAIN) => return Ok(0),
            count => count?,
        };
        let kept = self.bytes_left.min(count as u64);
        self.sink.write_all(&buffer[..kept as usize])?;
        self.bytes_left -= kept;
        self.overflowed |= kept < count as u64;
        Ok(count)
    }
}

/// Waits until one of the descriptors can be read or has closed, or the time is up, and says which can.
pub fn readable<const N: usize>(sources: [BorrowedFd; N], time: Option<Duration>) -> io::Result<[bool; N]> {
    let mut polled = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
    let time = time.and_then(|time| Timespec::try_from(time).ok());
    rustix::io::retry_on_intr(|| poll(&mut polled, time.as_ref()))?;
    Ok(polled.map(|source| !source.revents().is_empty()))
}
