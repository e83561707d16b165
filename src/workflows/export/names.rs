//! Reduces names to what the targets allow.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::Target;
use crate::base::text;

/// `växel` gives `vaxel`. `Memory-Match` stays, but for Kattis, where it gives `memorymatch`.
pub fn package_name(name: &str, target: Target) -> Option<String> {
    let is_allowed = |c: &char| c.is_ascii_alphanumeric() || (target != Target::Kattis && "-_".contains(*c));
    let kept = String::from_iter(name.nfkd().filter(is_allowed));
    let kept = if target == Target::Kattis { kept.to_ascii_lowercase() } else { kept };
    kept.contains(char::is_alphanumeric).then_some(kept)
}

/// A name that every target allows for a file.
pub fn file_name(name: &str) -> String {
    const MAX_CHARS: usize = 200;
    let bare = name.nfkd().filter(|&c| !unicode_normalization::char::is_combining_mark(c));
    let allowed = |(at, c): (usize, char)| match c {
        '.' | '-' if at > 0 => c,
        '/' if at > 0 => '-',
        c if c.is_ascii_alphanumeric() => c,
        _ => '_',
    };
    bare.enumerate().map(allowed).take(MAX_CHARS).collect()
}

/// A [`file_name`] that no earlier one in the folder has, in any letter case.
pub fn new_file_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut name = file_name(name);
    while !taken.insert(name.to_ascii_lowercase()) {
        name.insert(0, '_');
    }
    name
}

/// Quotes a string for YAML, by way of JSON.
pub fn yaml(text: &str) -> String {
    serde_json::Value::from(text::printable_line(text)).to_string()
}
