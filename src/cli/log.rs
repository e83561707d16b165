//! `--log`, which writes the library's `tracing` events to stderr.

use std::io::{self, Write};

use crate::base::text::printable_line;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Level {
    Off,
    Debug,
}

pub fn start(level: Level) {
    if level == Level::Debug {
        let format = tracing_subscriber::fmt().with_timer(tracing_subscriber::fmt::time::uptime());
        format.with_target(false).with_max_level(tracing::Level::DEBUG).with_writer(|| Escaping).init();
    }
}

/// Gets one whole event at a time. Events quote file names, whose control characters must not reach the terminal.
struct Escaping;

impl Write for Escaping {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        _ = io::stderr().write_all((printable_line(String::from_utf8_lossy(event).trim()) + "\n").as_bytes());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
