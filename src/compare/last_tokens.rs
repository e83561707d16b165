//! Compares the answer's tokens with as many from the end of the output.

use std::io::{self, Read};

use super::spool::{BufferSizes, Text};
use super::stream::{Position, Stream, is_space};
use super::{Compared, Comparison, Error, tokens};

pub fn compare(
    comparison: &Comparison,
    answer: &mut Stream,
    output: &mut Stream,
    sizes: BufferSizes,
) -> Result<Compared, Error> {
    let (answer, output) = (answer.rest()?, output.rest()?);
    let Some(last) = token_starts(answer).count().checked_sub(1) else {
        return Err(Error::UnusableAnswer { found: "no token".to_owned(), mode: comparison.mode });
    };
    let start = token_starts(output).rev().nth(last).unwrap_or(0);
    let line_start = (0..start).rfind(|&at| output.at(at) == b'\n').map_or(0, |at| at + 1);
    let position = Position {
        line: output.bytes().take(start).filter(|&byte| byte == b'\n').count() as u64 + 1,
        token: (line_start..start).filter(|&at| starts_token(output, at)).count() as u64,
    };

    let (mut whole, mut end) = (Rest { text: answer, at: 0 }, Rest { text: output, at: start });
    let (mut answer, mut output) =
        (Stream::new(&mut whole, "answer", sizes), Stream::new(&mut end, "output", sizes));
    (output.position, output.passed) = (position, start as u64);
    let compared = tokens::compare(comparison, &mut answer, &mut output);
    // `exact` would reject the prompts too, so it is not suggested.
    let compared = compared.map(|compared| Compared { forgiven: false, ..compared });
    answer.finish().and(output.finish()).and(compared)
}

fn token_starts(text: Text<'_>) -> impl DoubleEndedIterator<Item = usize> {
    (0..text.len()).filter(move |&at| starts_token(text, at))
}

fn starts_token(text: Text, at: usize) -> bool {
    !is_space(text.at(at)) && (at == 0 || is_space(text.at(at - 1)))
}

/// Reads a text from some byte on.
struct Rest<'a> {
    text: Text<'a>,
    at: usize,
}

impl Read for Rest<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.text.len() - self.at);
        buffer.iter_mut().zip(self.at..self.at + length).for_each(|(byte, at)| *byte = self.text.at(at));
        self.at += length;
        Ok(length)
    }
}
