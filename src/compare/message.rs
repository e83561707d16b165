//! Says how an output differs from its answer, briefly however long they are.

use std::fmt::Write as _;

use super::distance::Distance;
use super::number::{Number, Spelling};
use super::spool::Text;

const EXCERPT_BYTES: usize = 48;
const MAX_INSPECTED_BYTES: usize = 4096;
/// Below this error ratio the message says "just over": the rounded error could look within the tolerance.
const JUST_OVER_RATIO: f64 = 1.06;

/// Where to point in two tokens that differ: at their start, or in long ones at the first byte that differs.
pub fn focus(answer: Text, output: Text) -> usize {
    let is_long = answer.len().max(output.len()) > EXCERPT_BYTES;
    if is_long { common_start(answer, output) } else { 0 }
}

fn common_start(answer: Text, output: Text) -> usize {
    answer.bytes().zip(output.bytes()).take_while(|(a, b)| a == b).count()
}

/// An empty token is the end of its text.
pub fn mismatch(answer: Text, output: Text, reason: Option<&str>) -> String {
    let same = common_start(answer, output);
    let show = |token: Text| match token.len() {
        0 => "the end of the output".to_owned(),
        _ => excerpt(token, same),
    };
    let message = format!("expected {}, got {}", show(answer), show(output));
    match other_encoding(answer, output).or(reason) {
        Some(reason) if output.len() > 0 => format!("{message} ({reason})"),
        _ => message,
    }
}

/// Says so if two tokens with letters beyond ASCII are not in the same encoding.
fn other_encoding(answer: Text, output: Text) -> Option<&'static str> {
    let is_utf8 = |token: Text| {
        let bytes = Vec::from_iter(token.bytes().take(MAX_INSPECTED_BYTES));
        // The last character may be cut off.
        let is_cut = |error: std::str::Utf8Error| error.error_len().is_none() && token.len() > bytes.len();
        (!bytes.is_ascii()).then(|| std::str::from_utf8(&bytes).err().is_none_or(is_cut))
    };
    match (is_utf8(answer)?, is_utf8(output)?) {
        (true, false) => Some("the encodings differ: the answer is UTF-8, and the output is not"),
        (false, true) => Some("the encodings differ: the output is UTF-8, and the answer is not"),
        _ => None,
    }
}

pub fn off_by(distance: &Distance) -> Option<String> {
    let barely = if distance.share < JUST_OVER_RATIO { ", just over the tolerance" } else { "" };
    distance.error.is_reliable().then(|| format!("off by {}{barely}", distance.error))
}

pub fn why_not_a_number(token: Text) -> &'static str {
    if Number::parse(token, Spelling::Local).is_none() {
        "not a decimal number"
    } else if token.bytes().any(|byte| byte == b',') {
        "a decimal comma; print a point"
    } else {
        "a Unicode minus sign; print a hyphen"
    }
}

/// The token, or of a long one the part around `focus`. Bytes that would not show are spelled out.
pub fn excerpt(token: Text, focus: usize) -> String {
    let is_inside_character = |at: usize| at < token.len() && token.at(at) & 0xc0 == 0x80;
    let boundary = |at: usize| (at..at + 4).find(|&at| !is_inside_character(at)).unwrap_or(at);
    let start = focus.saturating_sub(EXCERPT_BYTES / 2).min(token.len().saturating_sub(EXCERPT_BYTES));
    let start = if start == 0 { 0 } else { boundary(start) };
    let end = boundary(token.len().min(start + EXCERPT_BYTES));
    let bytes: Vec<u8> = (start..end).map(|at| token.at(at)).collect();

    let mut shown = String::from(if start > 0 { "…" } else { "" });
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if (c.is_whitespace() && c != ' ') || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
            {
                shown.extend(c.escape_unicode());
            } else {
                shown.push(c);
            }
        }
        _ = write!(shown, "{}", chunk.invalid().escape_ascii());
    }
    if end < token.len() { shown + "…" } else { shown }
}

/// Names the byte at a whitespace difference.
pub fn whitespace_name(byte: Option<u8>) -> &'static str {
    match byte {
        None => "the end of the output",
        Some(b' ') => "a space",
        Some(b'\t') => "a tab",
        Some(b'\n') => "a line break",
        Some(b'\r') => "a carriage return",
        Some(0x0b) => "a vertical tab",
        Some(0x0c) => "a form feed",
        Some(_) => "text",
    }
}
