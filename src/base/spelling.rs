//! Guesses what a mistyped name was meant to be.

/// The candidate at the least edit distance, if any is near enough to be worth suggesting.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_CHARS: usize = 100;
    let typed: String = typed.chars().take(MAX_CHARS).flat_map(char::to_lowercase).collect();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let distance = strsim::osa_distance(&typed, &candidate.to_lowercase());
        let is_part = typed.len() >= 3 && (candidate.starts_with(&typed) || typed.starts_with(candidate));
        (is_part || distance <= candidate.len().div_ceil(3)).then_some((distance, candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn typos_are_matched_and_unrelated_names_are_not() {
        let guess = |typed| nearest(typed, ["time_limit", "title", "memory_limit", "checker"]);
        assert_eq!(guess("timelimit"), Some("time_limit"));
        assert_eq!(guess("TITEL"), Some("title"));
        assert_eq!(guess("memory"), Some("memory_limit"));
        assert_eq!(guess("author"), None);
    }
}
