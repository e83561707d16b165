//! Guesses what a mistyped name was meant to be.

/// The candidate that is the fewest slips away, if any is near enough to be worth suggesting.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 100;
    let typed: String = typed.chars().take(LONGEST).flat_map(char::to_lowercase).collect();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let slips = strsim::osa_distance(&typed, &candidate.to_lowercase());
        let is_part = typed.len() >= 3 && (candidate.starts_with(&typed) || typed.starts_with(candidate));
        (is_part || slips <= candidate.len().div_ceil(3)).then_some((slips, candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn slips_are_guessed_and_strangers_are_not() {
        let guess = |typed| nearest(typed, ["time_limit", "title", "memory_limit", "checker"]);
        assert_eq!(guess("timelimit"), Some("time_limit"));
        assert_eq!(guess("TITEL"), Some("title"));
        assert_eq!(guess("memory"), Some("memory_limit"));
        assert_eq!(guess("author"), None);
    }
}
