//! Walks two texts side by side: a token, the whitespace after it, the next token.

use super::matcher::Matcher;
use super::stream::{Position, Stream, is_space};
use super::{Compared, Comparison, Error, Mode, message};

pub fn compare(comparison: &Comparison, answer: &mut Stream, output: &mut Stream) -> Result<Compared, Error> {
    let mut matcher = Matcher::new(comparison);
    let by_lines = matches!(comparison.mode, Mode::Exact | Mode::WhiteDiff);
    let by_bytes = comparison.kattis.is_some_and(|rules| rules.space_change_sensitive);
    let mut is_first = true;
    loop {
        if by_lines || by_bytes {
            let difference = if by_lines {
                match_lines(answer, output, comparison.mode)?
            } else {
                match_bytes(answer, output)?
            };
            if let Some(difference) = difference {
                let places = [answer.offset(), output.offset()].map(|offset| offset..offset);
                return Ok(Compared::rejected(difference, places));
            }
        }
        let (expected, got) = (answer.token()?, output.token()?);
        if expected.equals(got) {
            if expected.len() == 0 {
                return Ok(matcher.accept());
            }
            answer.skip_common(output);
        } else if let Err(difference) = matcher.tokens(expected, got) {
            let (is_missing, lengths) = (got.len() == 0, [expected.len(), got.len()]);
            let same = message::focus(expected, got);
            let place = |text: &Stream, length: usize| text.offset() - (length - same) as u64..text.offset();
            let places = [place(answer, lengths[0]), place(output, lengths[1])];
            let Position { line, token } = if is_missing { answer.position } else { output.position };
            let is_only = is_first && (is_missing || output.skip(is_space)?.is_none());
            let position = if is_only { String::new() } else { format!("line {line}, token {token}: ") };
            return Ok(matcher.reject(position + &difference, places));
        } else if !by_bytes {
            matcher.skip_close(answer, output);
        }
        is_first = false;
    }
}

/// Skips whitespace that must be the same bytes, and describes the first difference.
fn match_bytes(answer: &mut Stream, output: &mut Stream) -> Result<Option<String>, Error> {
    let (expected, got) = skip_same(answer, output, is_space)?;
    let differs = expected.is_some_and(is_space) || got.is_some_and(is_space);
    Ok(differs.then(|| describe(output.position, expected, got)))
}

/// The same, but any line ending will do, and whitespace that ends a line or the text is free.
fn match_lines(answer: &mut Stream, output: &mut Stream, mode: Mode) -> Result<Option<String>, Error> {
    let is_break = |byte| matches!(byte, b'\n' | b'\r');
    let is_blank = |byte| is_space(byte) && !is_break(byte);
    loop {
        let (expected, got) = skip_same(answer, output, is_blank)?;
        let position = output.position;
        let next = [answer.skip(is_blank)?, output.skip(is_blank)?];
        match next.map(|byte| byte.map(is_break)) {
            [Some(true), Some(true)] => {
                skip_line_ending(answer)?;
                skip_line_ending(output)?;
            }
            [Some(false), Some(false)] if mode == Mode::WhiteDiff => return Ok(None),
            [Some(false), Some(false)] => {
                let differs = expected.is_some_and(is_blank) || got.is_some_and(is_blank);
                return Ok(differs.then(|| describe(position, expected, got)));
            }
            _ => {
                // If either text ends here, the token comparison reports any difference.
                let both_go_on = answer.skip(is_space)?.is_some() && output.skip(is_space)?.is_some();
                let [expected, got] = next.map(|byte| byte.map(|b| if is_break(b) { b'\n' } else { b }));
                return Ok(both_go_on.then(|| describe(position, expected, got)));
            }
        }
    }
}

/// Gives the first bytes that differ or are of another kind.
fn skip_same(
    answer: &mut Stream,
    output: &mut Stream,
    kind: impl Fn(u8) -> bool,
) -> Result<(Option<u8>, Option<u8>), Error> {
    loop {
        let (expected, got) = (answer.peek()?, output.peek()?);
        if expected != got || !expected.is_some_and(&kind) {
            return Ok((expected, got));
        }
        answer.step();
        output.step();
    }
}

fn skip_line_ending(stream: &mut Stream) -> Result<(), Error> {
    for byte in [b'\r', b'\n'] {
        if stream.peek()? == Some(byte) {
            stream.step();
        }
    }
    Ok(())
}

fn describe(Position { line, token }: Position, expected: Option<u8>, got: Option<u8>) -> String {
    let position = if token == 0 {
        format!("start of line {line}")
    } else {
        format!("line {line}, after token {token}")
    };
    let [expected, got] = [expected, got].map(message::whitespace_name);
    format!("{position}: expected {expected}, got {got}")
}
