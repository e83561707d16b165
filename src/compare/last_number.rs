//! Finds the last number in free text, and compares it with the answer's.
//!
//! A *run* is a stretch of words joined by points, commas and signs. What counts is the last run with a
//! numeric word in it, up to that word. If that is not one number, as `1/2` and `P1-0.5` are not, the
//! output is wrong: a guess, or a step back to an earlier number, could pass a wrong answer.

use std::ops::Range;

use super::matcher::Matcher;
use super::message::excerpt;
use super::number::{MINUS_SIGN, Number, Spelling};
use super::spool::{BufferSizes, Spool, Text};
use super::stream::Stream;
use super::{Compared, Comparison, Error};

const NOT_FINITE: [&str; 4] = ["nan", "inf", "infinity", "∞"];

pub fn compare(
    comparison: &Comparison,
    answer: &mut Stream,
    output: &mut Stream,
    sizes: BufferSizes,
) -> Result<Compared, Error> {
    let (mut expected, mut got) = (Spool::new(sizes), Spool::new(sizes));
    if let Some(cause) = extract(answer.rest()?, &mut expected)? {
        return Err(Error::AnswerWithoutNumber(format!("the answer has {cause}")));
    }
    let mut matcher = Matcher::new(comparison);
    let matched = match extract(output.rest()?, &mut got)? {
        Some(cause) => Err(format!("expected {}, got {cause}", excerpt(expected.text(), 0))),
        None if expected.text().equals(got.text()) => Ok(()),
        None => matcher.tokens(expected.text(), got.text()),
    };
    expected.clear().and(got.clear())?;
    // Never `forgiven`: spelling is free in this mode, so suggesting `exact` would be wrong.
    Ok(match matched {
        Ok(()) => Compared { forgiven: false, ..matcher.accept() },
        Err(difference) => matcher.reject(difference),
    })
}

/// Copies the last number in its plain spelling, or describes what was found instead.
pub fn extract(text: Text, number: &mut Spool) -> Result<Option<String>, Error> {
    let Some(found) = find(text) else { return Ok(Some("no number".to_owned())) };
    let is_number = Number::parse_part(text, found.clone(), Spelling::Local).is_some();
    let mut plain = found.map(|at| text.at(at)).filter_map(|byte| match byte {
        _ if !is_number => Some(byte),
        b',' => Some(b'.'),
        _ if byte == MINUS_SIGN.as_bytes()[0] => Some(b'-'),
        _ => byte.is_ascii().then_some(byte),
    });
    while let block @ [_, ..] = &plain.by_ref().take(1 << 16).collect::<Vec<_>>()[..] {
        number.push(block)?;
    }
    Ok((!is_number).then(|| format!("{} (not one decimal number)", excerpt(number.text(), 0))))
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Digit,
    Letter,
    Point,
    Sign,
    /// Joins only digits, as in `1/2`, `10^5` and `1'000`.
    Operator,
    Other,
}

fn find(text: Text) -> Option<Range<usize>> {
    let (mut found, mut before_run) = (None, None);
    let (mut run_start, mut at) = (0, 0);
    let mut previous = Class::Other;
    while at < text.len() {
        let (class, mut end) = classify(text, at);
        let mut ends_run = false;
        match class {
            Class::Digit | Class::Letter => {
                while end < text.len()
                    && let (Class::Digit | Class::Letter, next) = classify(text, end)
                {
                    end = next;
                }
                if is_numeric(text, at..end) {
                    found = Some(run_start..end);
                } else if class == Class::Digit {
                    // A word that only starts with a digit cancels its run: the `0` of `0.5x` is not a number.
                    found.clone_from(&before_run);
                } else if is_punctuation(text, end) {
                    (end, ends_run) = (end + 1, true);
                }
            }
            Class::Point if text.has_at(at, b"..") => {
                end = (at..text.len()).find(|&at| text.at(at) != b'.').unwrap_or(text.len());
                ends_run = true;
            }
            Class::Point | Class::Sign => {}
            Class::Operator => {
                ends_run = !(matches!(previous, Class::Digit | Class::Point | Class::Operator)
                    && found.as_ref().is_some_and(|found| found.start == run_start))
            }
            Class::Other => ends_run = true,
        }
        if ends_run {
            run_start = end;
            before_run.clone_from(&found);
        }
        (previous, at) = (class, end);
    }
    found
}

/// Whether a word is `12`, `1e5`, `nan` or the like. `1.#IND` is how old Windows programs print a NaN.
fn is_numeric(text: Text, word: Range<usize>) -> bool {
    let spells = |name: &str| {
        name.len() == word.len() && name.bytes().eq(word.clone().map(|at| text.at(at).to_ascii_lowercase()))
    };
    let digits_end = |from| (from..word.end).find(|&at| !text.at(at).is_ascii_digit()).unwrap_or(word.end);
    match digits_end(word.start) {
        end if end == word.end => true,
        end if text.at(end).eq_ignore_ascii_case(&b'e')
            && end + 1 < word.end
            && digits_end(end + 1) == word.end =>
        {
            end > word.start || (end >= 2 && text.at(end - 1) == b'.' && text.at(end - 2).is_ascii_digit())
        }
        _ => NOT_FINITE.into_iter().any(spells) || (word.start >= 2 && text.has_at(word.start - 2, b".#")),
    }
}

/// Whether a point or comma after a word is punctuation, as in `ca.0,55`, where the number has its own.
fn is_punctuation(text: Text, at: usize) -> bool {
    let is_point = |at: usize| at < text.len() && matches!(text.at(at), b'.' | b',');
    let is_digit = |at: usize| at < text.len() && text.at(at).is_ascii_digit();
    is_point(at)
        && (at + 1..)
            .find(|&at| !is_digit(at))
            .is_some_and(|end| end > at + 1 && is_point(end) && is_digit(end + 1))
}

/// The class of the character at `at`, and where it ends.
fn classify(text: Text, at: usize) -> (Class, usize) {
    let first = text.at(at);
    if text.has_at(at, b"\x1b[") {
        // Skips an ANSI escape sequence, whose digits are not shown.
        let last = (at + 2..text.len()).find(|&at| !(b' '..b'@').contains(&text.at(at)));
        return (Class::Other, last.map_or(text.len(), |last| last + 1));
    }
    // A byte that is not UTF-8 is most likely a letter of Windows-1252.
    let Some(c) = (if first.is_ascii() { Some(char::from(first)) } else { decode(text, at) }) else {
        return (Class::Letter, at + 1);
    };
    let class = match c {
        '0'..='9' => Class::Digit,
        '.' | ',' => Class::Point,
        '+' | '-' | '−' | '±' | '\u{2010}'..='\u{2015}' | '\u{fe63}' | '\u{ff0d}' => Class::Sign,
        '/' | '^' | '*' | '×' | '·' | '#' | '\'' | '’' | '\u{a0}' | '\u{2009}' | '\u{202f}' => {
            Class::Operator
        }
        '_' | '∞' | '⁻' | '\u{300}'..='\u{36f}' => Class::Letter,
        c if c.is_alphanumeric() => Class::Letter,
        _ => Class::Other,
    };
    (class, at + c.len_utf8())
}

fn decode(text: Text, at: usize) -> Option<char> {
    let bytes: [u8; 4] = std::array::from_fn(|i| if at + i < text.len() { text.at(at + i) } else { 0 });
    bytes.utf8_chunks().next()?.valid().chars().next()
}
