//! Writes to the terminal. Colour follows it and `NO_COLOR`.
//!
//! A reader that leaves, as `head` does, changes nothing: the command finishes quietly, with its usual exit code.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstyle::{AnsiColor, Style};

use crate::base::text::printable;

static READER_LEFT: AtomicBool = AtomicBool::new(false);

/// Writes a report for people on stdout.
pub fn show(text: &str) -> io::Result<()> {
    Stdout(anstream::stdout()).write_all(text.as_bytes())
}

/// Writes a report for programs on stdout.
pub fn emit(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, Stdout(io::stdout().lock()));
    write(&mut stdout)?;
    stdout.flush()
}

/// Whether stdout was found to be a closed pipe.
pub fn has_reader_left() -> bool {
    READER_LEFT.load(Relaxed)
}

/// Drops what is written to a closed pipe.
struct Stdout<W>(W);

impl<W: Write> Write for Stdout<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => READER_LEFT.store(true, Relaxed),
        Err(error) => return Err(io::Error::new(error.kind(), format!("cannot write to stdout: {error}"))),
        Ok(()) => {}
    }
    Ok(())
}

pub fn note(message: &str) {
    tell("note", AnsiColor::Cyan.on_default(), message);
}

pub fn warning(message: &str) {
    tell("warning", AnsiColor::Yellow.on_default(), message);
}

pub fn error(error: &anyhow::Error) {
    tell("error", AnsiColor::Red.on_default(), &format!("{error:#}"));
}

fn tell(label: &str, style: Style, message: &str) {
    let style = style.bold();
    _ = anstream::stderr().write_all(format!("{style}{label}:{style:#} {}\n", printable(message)).as_bytes());
}
