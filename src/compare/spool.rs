//! Random-access text of any length: in memory while it fits, then in a temporary file.
//!
//! A number's exponent comes last, so its digits cannot be lined up with another's as they stream by.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

use super::Error;

/// The buffer sizes that bound the memory of a comparison.
#[derive(Clone, Copy)]
pub struct BufferSizes {
    /// Bytes read at a time.
    pub block: usize,
    /// A longer text goes to a temporary file.
    pub spool: usize,
}

impl BufferSizes {
    pub const DEFAULT: Self = Self { block: 64 << 10, spool: 2 << 20 };
}

pub struct Spool {
    sizes: BufferSizes,
    memory: Vec<u8>,
    disk: Option<Disk>,
}

pub struct Disk {
    file: File,
    length: usize,
    block: usize,
    /// A cache, the newest first. It has two blocks because a relative bound reads the answer in two places at once.
    blocks: RefCell<[Block; 2]>,
    /// A read error, deferred to [`Spool::clear`] so that the loops over bytes need not handle it.
    failure: RefCell<Option<io::Error>>,
}

#[derive(Default)]
struct Block {
    start: usize,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub enum Text<'a> {
    Memory(&'a [u8]),
    Disk(&'a Disk),
}

impl Spool {
    pub fn new(sizes: BufferSizes) -> Self {
        Self { sizes, memory: Vec::new(), disk: None }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if self.disk.is_none() && self.memory.len() + bytes.len() > self.sizes.spool {
            let mut disk = Disk::new(self.sizes.block).map_err(Error::Spill)?;
            disk.push(&std::mem::take(&mut self.memory))?;
            self.disk = Some(disk);
        }
        match &mut self.disk {
            Some(disk) => disk.push(bytes)?,
            None => self.memory.extend_from_slice(bytes),
        }
        Ok(())
    }

    pub fn text(&self) -> Text<'_> {
        self.disk.as_ref().map_or(Text::Memory(&self.memory), Text::Disk)
    }

    /// Fails if the text could not be read back, in which case any result computed from it is invalid.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.memory.clear();
        self.disk.take().and_then(|disk| disk.failure.take()).map_or(Ok(()), |cause| Err(Error::Spill(cause)))
    }
}

impl Disk {
    fn new(block: usize) -> io::Result<Self> {
        let file = crate::base::folders::temp_file()?;
        Ok(Self { file, length: 0, block, blocks: RefCell::default(), failure: RefCell::default() })
    }

    fn push(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.length += bytes.len();
        self.file.write_all(bytes).map_err(Error::Spill)
    }

    #[inline]
    fn at(&self, index: usize) -> u8 {
        let cached = self.blocks.borrow()[0].get(index);
        cached.unwrap_or_else(|| self.fetch(index))
    }

    #[inline(never)]
    fn fetch(&self, index: usize) -> u8 {
        let mut blocks = self.blocks.borrow_mut();
        blocks.swap(0, 1);
        let block = &mut blocks[0];
        if block.get(index).is_none() {
            block.start = index - index % self.block;
            block.bytes.resize(self.block.min(self.length - block.start), 0);
            if let Err(cause) = self.file.read_exact_at(&mut block.bytes, block.start as u64) {
                block.bytes.fill(b'0');
                self.failure.replace(Some(cause));
            }
        }
        block.bytes[index - block.start]
    }
}

impl Block {
    #[inline]
    fn get(&self, index: usize) -> Option<u8> {
        self.bytes.get(index.wrapping_sub(self.start)).copied()
    }
}

impl<'a> Text<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Memory(bytes) => bytes.len(),
            Self::Disk(disk) => disk.length,
        }
    }

    #[inline]
    pub fn at(self, index: usize) -> u8 {
        match self {
            Self::Memory(bytes) => bytes[index],
            Self::Disk(disk) => disk.at(index),
        }
    }

    #[inline]
    pub fn bytes(self) -> impl Iterator<Item = u8> + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    pub fn has_at(self, index: usize, bytes: &[u8]) -> bool {
        index + bytes.len() <= self.len() && bytes.iter().zip(index..).all(|(&byte, at)| self.at(at) == byte)
    }

    #[inline]
    pub fn equals(self, other: Text) -> bool {
        match (self, other) {
            (Self::Memory(ours), Text::Memory(theirs)) => ours == theirs,
            _ => self.len() == other.len() && self.bytes().eq(other.bytes()),
        }
    }

    pub fn equals_ignoring_case(self, other: Text) -> bool {
        self.len() == other.len() && self.bytes().zip(other.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b))
    }
}
