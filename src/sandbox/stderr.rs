//! Keeps the start and the end of a program's stderr, in a file without a name.
//!
//! The launcher fills it, and the judge reads it after the run.
//! The first half holds the start. The second half is a ring.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;

use super::backend::files;
use crate::base::units::MIB;

const HALF: u64 = 4 * MIB;

pub struct StderrStore(File);

impl StderrStore {
    pub fn new() -> io::Result<Self> {
        files::unnamed(c"stderr").map(Self)
    }

    /// Stores what is in the pipe after the `length` bytes stored so far. Returns how many bytes that was.
    pub fn append(&self, pipe: BorrowedFd, length: u64) -> io::Result<u64> {
        let offset = offset_of(length);
        files::move_from_pipe(pipe, &self.0, offset, (2 * HALF - offset) as usize)
    }

    /// What is kept of `length` appended bytes. Leaves the store empty.
    pub fn take(&self, length: u64) -> io::Result<Vec<u8>> {
        let mut kept = vec![0; length.min(2 * HALF) as usize];
        if length > 0 {
            self.0.read_exact_at(&mut kept, 0)?;
            self.0.set_len(0)?;
        }
        if length > 2 * HALF {
            let mut end = kept.split_off(HALF as usize);
            end.rotate_left((offset_of(length) - HALF) as usize);
            kept.extend(format!("\n[{} bytes left out]\n", length - 2 * HALF).bytes());
            kept.append(&mut end);
        }
        Ok(kept)
    }
}

fn offset_of(position: u64) -> u64 {
    if position < HALF { position } else { HALF + position % HALF }
}

impl From<OwnedFd> for StderrStore {
    fn from(file: OwnedFd) -> Self {
        Self(file.into())
    }
}

impl AsFd for StderrStore {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
