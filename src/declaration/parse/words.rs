//! Parses what follows `word NAME in`.

use super::formula::{Formula, Type};
use super::scanner::{Parsed, Scanner};
use crate::declaration::expression::{Expression, Operator, SourceExpr};
use crate::declaration::number::Number;
use crate::declaration::pattern::{Pattern, Shape};
use crate::declaration::spec::Spec;

const MAX_ALPHABET_LETTERS: usize = 256;

/// The pattern, and the bounds of the word's length.
pub fn pattern(
    scanner: &mut Scanner,
    spec: &mut Spec,
    scope: &[usize],
) -> Parsed<(Pattern, SourceExpr, SourceExpr)> {
    let start = *scanner;
    let mut alphabets = Vec::new();
    while scanner.take("[") {
        alphabets.push(alphabet(scanner)?);
    }
    let (shape, low, high) = if alphabets.is_empty() {
        one_of(scanner)?
    } else {
        let (low, high) = length(scanner, spec, scope, alphabets.len())?;
        (Shape::Letters(alphabets), low, high)
    };
    Ok((Pattern { shape, any_case: false, text: scanner.since(start).to_owned() }, low, high))
}

fn one_of(scanner: &mut Scanner) -> Parsed<(Shape, SourceExpr, SourceExpr)> {
    let mut words = Vec::new();
    while words.is_empty() || scanner.take("|") {
        let word = scanner.take_while(|c| !c.is_whitespace() && !"|;".contains(c)).to_owned();
        if word.is_empty() || words.contains(&word) {
            return Err(
                scanner.expected("letters such as `[a-z]{1..10}`, or different words such as `YES|NO`,")
            );
        }
        words.push(word);
    }
    if words.len() == 1 && words[0].contains("..") {
        return Err("a word takes letters and a length, such as `[a-z]{1..10}`".into());
    }
    let lengths = || words.iter().map(|word| word.chars().count());
    let (low, high) = (constant(lengths().min().unwrap_or(1)), constant(lengths().max().unwrap_or(1)));
    Ok((Shape::OneOf(words), low, high))
}

/// Parses the character class between the brackets. A backslash escapes `]`, `-` or itself.
fn alphabet(scanner: &mut Scanner) -> Parsed<Vec<char>> {
    let letter = |scanner: &mut Scanner| {
        let next = scanner.next_char().and_then(|c| if c == '\\' { scanner.next_char() } else { Some(c) });
        next.ok_or("an alphabet lacks its closing `]`")
    };
    let mut letters = Vec::new();
    while letters.is_empty() || !scanner.rest.starts_with(']') {
        let first = letter(scanner)?;
        let is_range = scanner.rest.starts_with('-') && !scanner.rest.starts_with("-]");
        let last = if is_range && scanner.take("-") { letter(scanner)? } else { first };
        if last < first {
            return Err(format!("the letters `{first}-{last}` run backwards"));
        }
        for letter in first..=last {
            if letter.is_whitespace() || letter.is_control() {
                return Err("an alphabet cannot hold a space, since spaces separate words".into());
            }
            if !letters.contains(&letter) {
                letters.push(letter);
            }
            if letters.len() > MAX_ALPHABET_LETTERS {
                return Err(format!("an alphabet is past the limit of {MAX_ALPHABET_LETTERS} letters"));
            }
        }
    }
    scanner.expect("]").map(|()| letters)
}

/// The bounds of the whole word's length. The braces count only the last alphabet's letters.
fn length(
    scanner: &mut Scanner,
    spec: &mut Spec,
    scope: &[usize],
    alphabets: usize,
) -> Parsed<(SourceExpr, SourceExpr)> {
    if !scanner.take("{") {
        return Ok((constant(alphabets), constant(alphabets)));
    }
    let mut bound = |scanner: &mut Scanner| Formula::new(scanner, spec, scope).bound(Type::Integer);
    let low = bound(scanner)?;
    let high = if scanner.take("..") { bound(scanner)? } else { low.clone() };
    scanner.expect("}")?;
    let whole = |count: SourceExpr| match alphabets - 1 {
        0 => count,
        before => SourceExpr {
            expression: Operator::Plus.of(&count, before as i128),
            text: format!("{}+{before}", count.text),
        },
    };
    let (low, high) = (whole(low), whole(high));
    if low.expression.constant().is_some_and(|length| *length < Number::ONE) {
        return Err("a word has at least one letter, since an empty one cannot be read".into());
    }
    Ok((low, high))
}

fn constant(length: usize) -> SourceExpr {
    Expression::Constant(length.into()).into()
}
