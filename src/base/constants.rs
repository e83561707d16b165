//! Replaces each `{{name}}` in a text, as Kattis packages ask.

use std::collections::BTreeMap;

/// `None` if the result has more than `max_bytes`. An unknown name stays as it is.
pub fn fill_in(text: &str, constants: &BTreeMap<String, String>, max_bytes: u64) -> Option<String> {
    let mut pieces = text.split("{{");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.trim_start_matches('{');
        match name.split_once("}}").and_then(|(name, rest)| Some((constants.get(name)?, rest))) {
            Some((value, rest)) => result.extend([&piece[..piece.len() - name.len()], value, rest]),
            None => result.extend(["{{", piece]),
        }
        if result.len() as u64 > max_bytes {
            break;
        }
    }
    (result.len() as u64 <= max_bytes).then_some(result)
}
