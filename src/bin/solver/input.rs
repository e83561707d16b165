//! Reads named values within their bounds, from a pipe or from a person at a terminal.

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::ops::RangeInclusive;

/// Far more than any input needs, and soon reached by an endless one.
const MAX_BYTES: usize = 1 << 20;

/// The words of one input. Every error is a line for the user.
pub struct Input {
    words: VecDeque<String>,
    /// Whether more words can be had by asking for them.
    typed: bool,
    last_name: String,
}

impl Input {
    /// The whole of stdin, unless it is a terminal: then a line is read whenever a value is needed.
    pub fn stdin() -> Result<Self, String> {
        let mut input =
            Self { words: VecDeque::new(), typed: io::stdin().is_terminal(), last_name: String::new() };
        if !input.typed {
            let mut bytes = Vec::new();
            io::stdin().take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
            input.words = words(&bytes)?;
        }
        Ok(input)
    }

    /// Whether a person both types the input and sees the output.
    pub fn is_dialogue(&self) -> bool {
        self.typed && io::stdout().is_terminal()
    }

    /// The next word as a whole number.
    pub fn integer(&mut self, name: &str, range: RangeInclusive<i32>) -> Result<i32, String> {
        let wanted = format!("a whole number from {} to {}", range.start(), range.end());
        self.value(name, &wanted, |word| word.parse().ok().filter(|value| range.contains(value)))
    }

    /// The next word as a whole number that cannot be negative.
    pub fn count(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
        Ok(self.integer(name, *range.start() as i32..=*range.end() as i32)? as usize)
    }

    /// The next word as a real number, with a decimal point or a decimal comma.
    pub fn real(&mut self, name: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        self.value(name, &wanted, |word| {
            word.replace(',', ".").parse().ok().filter(|value| range.contains(value))
        })
    }

    /// The next word as whatever `parse` makes of it. `wanted` describes the words that it takes.
    pub fn value<T>(
        &mut self,
        name: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<T, String> {
        while self.words.is_empty() && self.typed && self.ask(name)? {}
        self.last_name = name.to_owned();
        let word = self.words.pop_front().ok_or_else(|| format!("{name} is missing; it must be {wanted}"))?;
        parse(&word).ok_or_else(|| format!("{name} must be {wanted}, not {}", quoted(&word)))
    }

    /// Refuses anything left over. A person is not made to end the input first.
    pub fn finish(&self) -> Result<(), String> {
        match self.words.front() {
            Some(word) => {
                Err(format!("{} is left over; the input ends with {}", quoted(word), self.last_name))
            }
            None => Ok(()),
        }
    }

    /// Prompts for a line, and tells whether one came.
    fn ask(&mut self, name: &str) -> Result<bool, String> {
        // A redirected stdout gets the answer alone.
        let mut screen: Box<dyn Write> =
            if self.is_dialogue() { Box::new(io::stdout()) } else { Box::new(io::stderr()) };
        let _ = write!(screen, "{name} ? ").and_then(|()| screen.flush());
        let mut line = Vec::new();
        io::stdin().lock().take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut line).map_err(unreadable)?;
        if !line.ends_with(b"\n") {
            let _ = writeln!(screen);
        }
        self.words = words(&line)?;
        Ok(!line.is_empty())
    }
}

/// A user's word, made short and safe to show on a terminal.
pub fn quoted(word: &str) -> String {
    let start: String = word.chars().take(40).collect();
    format!("'{}{}'", start.escape_debug(), if start.len() < word.len() { "..." } else { "" })
}

fn unreadable(error: io::Error) -> String {
    format!("cannot read the input: {error}")
}

fn words(bytes: &[u8]) -> Result<VecDeque<String>, String> {
    if bytes.len() > MAX_BYTES {
        return Err("the input is longer than 1 MiB; it must be just the problem's few values".into());
    }
    let text =
        decode(bytes).ok_or("the input is not text; it must be UTF-8, or UTF-16 with a byte order mark")?;
    // A number copied from a typeset page has the minus sign U+2212.
    Ok(text.replace('\u{feff}', " ").replace('\u{2212}', "-").split_whitespace().map(String::from).collect())
}

fn decode(bytes: &[u8]) -> Option<String> {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8(bytes.to_vec()).ok(),
    };
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}
