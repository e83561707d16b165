//! Finds the last numbers in free text, and compares them with the answer's.
//!
//! A *run* is a stretch of words joined by points, commas and signs. A run with numeric words in it is a number,
//! up to the last such word. If that is not one number, as `1/2` and `P1-0.5` are not, the
//! output is wrong: a guess, or a step back to an earlier number, could pass a wrong answer.

use std::ops::Range;

use super::matcher::Matcher;
use super::message::excerpt;
use super::number::{MINUS_SIGN, Number, Spelling};
use super::spool::{BufferSizes, Spool, Text};
use super::stream::Stream;
use super::{Compared, Comparison, Error, Mode};

const NOT_FINITE: [&str; 4] = ["nan", "inf", "infinity", "∞"];

pub fn compare(
    comparison: &Comparison,
    answer: &mut Stream,
    output: &mut Stream,
    sizes: BufferSizes,
) -> Result<Compared, Error> {
    let (answer, output, mode) = (answer.rest()?, output.rest()?, comparison.mode);
    let unusable = |found: &str| Error::UnusableAnswer { found: found.to_owned(), mode };
    let (wanted, ignored) = counted(answer, mode);
    if wanted == 0 {
        return Err(unusable("no number"));
    }
    let given = numbers(output).count();
    let mut in_output = numbers(output).skip(given.saturating_sub(wanted));
    let (mut expected, mut got) = (Spool::new(sizes), Spool::new(sizes));
    let (mut matcher, mut failure) = (Matcher::new(comparison), None);
    // The whole answer is read even after a difference, so that a faulty one is never the output's fault.
    for (place, number) in numbers(answer).skip(ignored).zip(1..) {
        expected.clear().and(got.clear())?;
        if let Some(cause) = extract(answer, place.clone(), &mut expected)? {
            return Err(unusable(&cause));
        } else if failure.is_some() {
            continue;
        }
        let found = in_output.next();
        let cause = found
            .clone()
            .map_or(Ok(Some("no number".to_owned())), |found| extract(output, found, &mut got))?;
        let matched = match cause {
            Some(cause) => Err(format!("expected {}, got {cause}", excerpt(expected.text(), 0))),
            None if expected.text().equals(got.text()) => Ok(()),
            None => matcher.tokens(expected.text(), got.text()),
        };
        failure = matched.err().map(|difference| {
            let message = match wanted {
                1 => difference,
                _ if given < wanted => {
                    format!("expected {wanted} numbers, got {given}; number {number}: {difference}")
                }
                _ => format!("number {number} of the last {wanted}: {difference}"),
            };
            let places = [place, found.unwrap_or(output.len()..output.len())];
            (message, places.map(|place| place.start as u64..place.end as u64))
        });
    }
    expected.clear().and(got.clear())?;
    let compared = match failure {
        None => matcher.accept(),
        Some((message, places)) => matcher.reject(message, places),
    };
    // Never `forgiven`: spelling is free in this mode, so suggesting `exact` would be wrong.
    Ok(Compared { forgiven: false, ignores_numbers: ignored > 0, ..compared })
}

/// How many of an answer's numbers are compared, and how many before them are not.
pub fn counted(answer: Text, mode: Mode) -> (usize, usize) {
    let all = numbers(answer).count();
    let compared = if mode == Mode::LastNumber { all.min(1) } else { all };
    (compared, all - compared)
}

/// Copies a number in its plain spelling, or describes what was found instead.
pub fn extract(text: Text, found: Range<usize>, number: &mut Spool) -> Result<Option<String>, Error> {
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

pub fn numbers(text: Text<'_>) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    let runs = std::iter::from_fn(move || (at < text.len()).then(|| read_run(text, &mut at)));
    runs.flatten()
}

/// Moves past one run and what ends it. Gives its number, if it has one.
fn read_run(text: Text, at: &mut usize) -> Option<Range<usize>> {
    let (start, mut found, mut previous) = (*at, None, Class::Other);
    while *at < text.len() {
        let (class, mut end) = classify(text, *at);
        let mut ends_run = false;
        match class {
            Class::Digit | Class::Letter => {
                while end < text.len()
                    && let (Class::Digit | Class::Letter, next) = classify(text, end)
                {
                    end = next;
                }
                if is_numeric(text, *at..end) {
                    found = Some(start..end);
                } else if class == Class::Digit {
                    // A word that only starts with a digit cancels its run: the `0` of `0.5x` is not a number.
                    found = None;
                } else if is_punctuation(text, end) {
                    (end, ends_run) = (end + 1, true);
                }
                // The power of a unit, as in `m^2`, is no number.
                if !ends_run && found.as_ref().is_none_or(|found: &Range<usize>| found.end < end) {
                    end = power_end(text, end);
                }
            }
            Class::Point if text.has_at(*at, b"..") => {
                end = (*at..text.len()).find(|&at| text.at(at) != b'.').unwrap_or(text.len());
                ends_run = true;
            }
            Class::Point | Class::Sign => {}
            Class::Operator => {
                ends_run =
                    !(matches!(previous, Class::Digit | Class::Point | Class::Operator) && found.is_some());
            }
            Class::Other => {
                ends_run = !(previous == Class::Digit && found.is_some() && is_thousands(text, *at))
            }
        }
        (previous, *at) = (class, end);
        if ends_run {
            break;
        }
    }
    found
}

fn is_digit(text: Text, at: usize) -> bool {
    at < text.len() && text.at(at).is_ascii_digit()
}

/// The end of the `^2` or `^-1` at `at`, or else `at`.
fn power_end(text: Text, at: usize) -> usize {
    let digits = at + if text.has_at(at, b"^-") { 2 } else { 1 };
    let is_power = text.has_at(at, b"^") && is_digit(text, digits);
    if is_power { (digits..).find(|&at| !is_digit(text, at)).unwrap_or(at) } else { at }
}

/// Whether a space stands before three digits that start with 0, as in `1 012`. Alone, they would be written `12`.
fn is_thousands(text: Text, at: usize) -> bool {
    text.has_at(at, b" 0") && is_digit(text, at + 2) && is_digit(text, at + 3) && !is_digit(text, at + 4)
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
    let is_digit = |at: usize| is_digit(text, at);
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
