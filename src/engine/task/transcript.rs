//! Records an interactive exchange by relaying it. That changes its timing, so it never decides a verdict.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::thread::Scope;

use parking_lot::Mutex;

use super::exchange::Link;

/// Lines kept from each end of the exchange.
const LINES_KEPT: usize = 15;
const MAX_LINE: usize = 200;
/// The size at which the whole exchange is cut.
const MAX_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub enum Speaker {
    Program,
    Interactor,
}

#[derive(Default)]
pub struct Transcript(Mutex<Lines>);

#[derive(Default)]
struct Lines {
    first: Vec<String>,
    left_out: u64,
    last: VecDeque<String>,
    /// Every line, as in a Kattis `.interaction` file.
    whole: Vec<u8>,
}

impl Transcript {
    /// A link whose traffic is recorded. Its thread ends once the link is dropped.
    pub fn relay<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        speaker: Speaker,
    ) -> io::Result<Link> {
        let (Link { read: mut heard, write }, Link { read, write: mut passed_on }) =
            (Link::new()?, Link::new()?);
        std::thread::Builder::new().spawn_scoped(scope, move || {
            let (mut buffer, mut line) = (vec![0; 1 << 16], Vec::new());
            while let Ok(length @ 1..) = heard.read(&mut buffer) {
                for &byte in &buffer[..length] {
                    match byte {
                        b'\n' => self.record(speaker, &std::mem::take(&mut line)),
                        _ if line.len() <= MAX_BYTES => line.push(byte),
                        _ => {}
                    }
                }
                if passed_on.write_all(&buffer[..length]).is_err() {
                    break;
                }
            }
            self.record(speaker, &line);
        })?;
        Ok(Link { read, write })
    }

    fn record(&self, speaker: Speaker, line: &[u8]) {
        if line.trim_ascii().is_empty() {
            return;
        }
        let (name, mark) = match speaker {
            Speaker::Program => ("program:   ", b'>'),
            Speaker::Interactor => ("interactor:", b'<'),
        };
        let mut lines = self.0.lock();
        if lines.whole.len() <= MAX_BYTES {
            lines.whole.extend([mark].iter().chain(line).chain(b"\n"));
        }
        let (shown, cut) = if line.len() > MAX_LINE { (&line[..MAX_LINE], "…") } else { (line, "") };
        let line = format!("{name} {}{cut}", String::from_utf8_lossy(shown.trim_ascii_end()));
        if lines.first.len() < LINES_KEPT {
            return lines.first.push(line);
        }
        lines.last.push_back(line);
        if lines.last.len() > LINES_KEPT {
            lines.last.pop_front();
            lines.left_out += 1;
        }
    }

    pub fn write_whole(&self, file: &mut dyn Write) -> io::Result<()> {
        let whole = &self.0.lock().whole;
        match whole.split_at_checked(MAX_BYTES) {
            Some((kept, [_, ..])) => file.write_all(kept).and_then(|()| file.write_all("…\n".as_bytes())),
            _ => file.write_all(whole),
        }
    }

    /// The first and the last lines, for people.
    pub fn into_text(self) -> String {
        let Lines { mut first, left_out, last, .. } = self.0.into_inner();
        if left_out > 0 {
            first.push(format!("… {left_out} more lines"));
        }
        first.extend(last);
        first.join("\n")
    }
}
