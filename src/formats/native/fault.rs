//! Says what is wrong in a problem.toml, and on which line.

use std::fmt;
use std::ops::Range;

use crate::base::spelling;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

impl Fault {
    pub(super) fn at(text: &str, span: Range<usize>, message: impl fmt::Display) -> Self {
        let before = &text.as_bytes()[..span.start.min(text.len())];
        Self(format!("line {}: {message}", memchr::memchr_iter(b'\n', before).count() + 1))
    }

    pub(super) fn from_toml(text: &str, error: &toml::de::Error, top_keys: &[&str]) -> Self {
        let Some(span) = error.span() else {
            return Self(error.message().to_owned());
        };
        let message = explain_unknown_key(error.message(), top_keys).unwrap_or_else(|| {
            let start = memchr::memrchr(b'\n', &text.as_bytes()[..span.start.min(text.len())]);
            let line = text[start.map_or(0, |at| at + 1)..].lines().next().unwrap_or_default().trim();
            let cause = error.message().trim_end().replace("f64", "a number");
            format!("{cause}, in `{line:.80}`{}", typing_hint(line))
        });
        Self::at(text, span, message)
    }
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`".
fn explain_unknown_key(message: &str, top_keys: &[&str]) -> Option<String> {
    let (key, expected) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    let known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
    let nearest = spelling::nearest(key, known.iter().chain(top_keys).copied());
    Some(match nearest {
        Some(nearest) if known.contains(&nearest) => {
            format!("unknown key `{key}`; did you mean `{nearest}`?")
        }
        Some(nearest) if nearest == key => misplaced(key),
        Some(nearest) => format!("unknown key `{key}`; did you mean `{nearest}`, above the first [table]?"),
        None if ["tol", "eps", "precision"].iter().any(|word| key.to_lowercase().contains(word)) => {
            format!("unknown key `{key}`; did you mean `abs_tol` or `rel_tol`?")
        }
        None => format!("unknown key `{key}`; the keys here are {}", known.join(", ")),
    })
}

pub(super) fn misplaced(key: &str) -> String {
    format!("`{key}` belongs above the first [table]; move it up")
}

fn typing_hint(line: &str) -> &'static str {
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let is_digits = |text: &str| text.trim().parse::<u64>().is_ok();
    if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains('\u{a0}') {
        "; the line has a no-break space, so type its spaces again"
    } else if value.split_once(',').is_some_and(|(whole, rest)| is_digits(whole) && is_digits(rest)) {
        "; write a decimal point, not a comma"
    } else if value.starts_with(|c: char| c.is_ascii_digit()) && value.ends_with(char::is_alphabetic) {
        "; put a number with a unit in quotes"
    } else {
        ""
    }
}
