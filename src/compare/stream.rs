//! Reads one text token by token, tracking the line and token number.

use std::io::{ErrorKind, Read};

use super::Error;
use super::double::{self, Double};
use super::spool::{BufferSizes, Spool, Text};

/// The buffer starts this small and grows, since most texts are tiny.
const INITIAL_BUFFER_BYTES: usize = 256;
/// Bytes compared at a time. A shorter common stretch is not worth a jump.
const CHUNK_BYTES: usize = 128;

pub struct Stream<'a> {
    reader: &'a mut dyn Read,
    /// `answer` or `output`.
    side: &'static str,
    buffer: Vec<u8>,
    max_buffer_bytes: usize,
    /// The unread bytes are `buffer[start..end]`.
    start: usize,
    end: usize,
    ended: bool,
    /// How many bytes of the text lie before the buffer.
    pub passed: u64,
    /// Holds a token that did not fit in the buffer.
    spool: Spool,
    /// The position of the last token taken, or the start of a later line.
    pub position: Position,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    pub line: u64,
    /// Counted within the line.
    pub token: u64,
}

/// A place in a stream's buffer, small enough to stay in registers.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    unread: &'a [u8],
    position: Position,
}

/// Where a [`Cursor`] stopped: the bytes left, and the place.
pub struct Mark(usize, Position);

impl<'a> Cursor<'a> {
    /// The next token and the cursor after it, if it is a number that ends within the buffer.
    #[inline(always)]
    pub fn number(mut self) -> Option<(Double<'a>, Self)> {
        while let [byte, rest @ ..] = self.unread
            && is_space(*byte)
        {
            self.position.pass(*byte);
            self.unread = rest;
        }
        let number = double::parse_start(self.unread)?;
        self.unread = &self.unread[number.token.len()..];
        self.position.token += 1;
        is_space(*self.unread.first()?).then_some((number, self))
    }

    pub fn mark(self) -> Mark {
        Mark(self.unread.len(), self.position)
    }
}

impl Position {
    #[inline]
    fn pass(&mut self, space: u8) {
        if space == b'\n' {
            *self = Self { line: self.line + 1, token: 0 };
        }
    }
}

/// C's `isspace`. Rust's `is_ascii_whitespace` leaves out the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

impl<'a> Stream<'a> {
    pub fn new(reader: &'a mut dyn Read, side: &'static str, sizes: BufferSizes) -> Self {
        Self {
            reader,
            side,
            buffer: vec![0; INITIAL_BUFFER_BYTES.min(sizes.block)],
            max_buffer_bytes: sizes.block,
            start: 0,
            end: 0,
            ended: false,
            passed: 0,
            spool: Spool::new(sizes),
            position: Position { line: 1, token: 0 },
        }
    }

    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>, Error> {
        if self.start == self.end && !self.read_more()? {
            return Ok(None);
        }
        Ok(Some(self.buffer[self.start]))
    }

    /// Steps over the whitespace byte that [`Self::peek`] gave.
    #[inline]
    pub fn step(&mut self) {
        self.position.pass(self.buffer[self.start]);
        self.start += 1;
    }

    /// Steps over whitespace of one kind, and gives the byte after it.
    #[inline]
    pub fn skip(&mut self, kind: impl Fn(u8) -> bool) -> Result<Option<u8>, Error> {
        loop {
            match self.peek()? {
                Some(byte) if kind(byte) => self.step(),
                other => return Ok(other),
            }
        }
    }

    /// The next token, which is empty at the end of the text.
    #[inline(always)]
    pub fn token(&mut self) -> Result<Text<'_>, Error> {
        self.skip(is_space)?;
        self.position.token += 1;
        let start = self.start;
        let Some(length) = find_space(&self.buffer[start..self.end]) else {
            return self.unfinished_token();
        };
        self.start += length;
        Ok(Text::Memory(&self.buffer[start..self.start]))
    }

    #[cold]
    fn unfinished_token(&mut self) -> Result<Text<'_>, Error> {
        self.spool.clear()?;
        loop {
            let unread = &self.buffer[self.start..self.end];
            let space = find_space(unread);
            let length = space.unwrap_or(unread.len());
            self.spool.push(&unread[..length])?;
            self.start += length;
            if space.is_some() || !self.read_more()? {
                return Ok(self.spool.text());
            }
        }
    }

    /// How many bytes of the text have been taken.
    pub fn offset(&self) -> u64 {
        self.passed + self.start as u64
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { unread: &self.buffer[self.start..self.end], position: self.position }
    }

    pub fn resume(&mut self, Mark(left, position): Mark) {
        (self.start, self.position) = (self.end - left, position);
    }

    /// All that is left, as one text.
    pub fn rest(&mut self) -> Result<Text<'_>, Error> {
        self.spool.clear()?;
        while self.peek()?.is_some() {
            self.spool.push(&self.buffer[self.start..self.end])?;
            self.start = self.end;
        }
        Ok(self.spool.text())
    }

    /// Fails if a long token could not be read back.
    pub fn finish(mut self) -> Result<(), Error> {
        self.spool.clear()
    }

    /// From the end of a token in each, jumps to the end of the last buffered token that is
    /// the same in both, with all before it.
    pub fn skip_common(&mut self, other: &mut Stream) {
        let (ours, theirs) = (&self.buffer[self.start..self.end], &other.buffer[other.start..other.end]);
        let chunks = ours.as_chunks::<CHUNK_BYTES>().0.iter().zip(theirs.as_chunks::<CHUNK_BYTES>().0);
        let common = &ours[..CHUNK_BYTES * chunks.take_while(|(ours, theirs)| ours == theirs).count()];
        let Some(last) = common.windows(2).rposition(|pair| !is_space(pair[0]) && is_space(pair[1])) else {
            return;
        };
        let skipped = &common[..=last];
        let lines = memchr::memchr_iter(b'\n', skipped).count() as u64;
        let tokens = count_tokens(&skipped[memchr::memrchr(b'\n', skipped).unwrap_or(0)..]);
        for position in [&mut self.position, &mut other.position] {
            position.line += lines;
            position.token = if lines == 0 { position.token + tokens } else { tokens };
        }
        self.start += last + 1;
        other.start += last + 1;
    }

    /// Replaces the buffer's bytes, which must all have been taken. False at the end of the text.
    #[cold]
    fn read_more(&mut self) -> Result<bool, Error> {
        if self.end == self.buffer.len() {
            self.buffer.resize((4 * self.end).min(self.max_buffer_bytes), 0);
        }
        self.passed += self.end as u64;
        (self.start, self.end) = (0, 0);
        while !self.ended && self.end == 0 {
            match self.reader.read(&mut self.buffer) {
                Ok(length) => (self.end, self.ended) = (length, length == 0),
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(Error::Read { side: self.side, cause }),
            }
        }
        Ok(!self.ended)
    }
}

#[inline]
fn find_space(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|&byte| is_space(byte))
}

/// Counts the tokens that follow a space. The sums are bytes so that the loop is vectorised.
fn count_tokens(bytes: &[u8]) -> u64 {
    let count = |(before, after): (&[u8], &[u8])| {
        before.iter().zip(after).map(|(&a, &b)| u8::from(is_space(a) & !is_space(b))).sum::<u8>()
    };
    bytes.chunks(CHUNK_BYTES).zip(bytes[1..].chunks(CHUNK_BYTES)).map(count).map(u64::from).sum()
}
