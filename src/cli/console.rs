//! Writes to the terminal. Colour follows it and `NO_COLOR`, and a closed stderr is no reason to stop.

use std::io::{self, BufWriter, Write};

use anstyle::{AnsiColor, Style};

use crate::base::text::printable;

/// Writes a report for people on stdout.
pub fn show(text: &str) -> io::Result<()> {
    anstream::stdout().write_all(text.as_bytes())
}

/// Writes a report for programs on stdout.
pub fn emit(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut stdout)?;
    stdout.flush()
}

pub fn note(message: &str) {
    tell("note", AnsiColor::Cyan.on_default(), message);
}

pub fn warning(message: &str) {
    tell("warning", AnsiColor::Yellow.on_default(), message);
}

/// A reader that has left, as `head` does, wants no message.
pub fn error(error: &anyhow::Error) {
    if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        tell("error", AnsiColor::Red.on_default(), &format!("{error:#}"));
    }
}

fn tell(label: &str, style: Style, message: &str) {
    let style = style.bold();
    _ = anstream::stderr().write_all(format!("{style}{label}:{style:#} {}\n", printable(message)).as_bytes());
}
