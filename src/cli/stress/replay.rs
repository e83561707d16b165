//! The command line that tries one input again, under the flags that found it.

use std::ffi::OsString;
use std::path::Path;

/// The flags with a value that bear only on the search, or on how it is reported.
const OF_THE_SEARCH: [&str; 11] = [
    "--input",
    "--generator",
    "--seconds",
    "--tries",
    "--shrink-seconds",
    "--seed",
    "--replay",
    "--where",
    "--format",
    "--jobs",
    "-j",
];

/// `typed` is the whole command line, from the program's name. `needs_declaration` keeps `--input`, for an
/// input that the problem's own would refuse.
pub fn command(typed: impl Iterator<Item = OsString>, input: &Path, needs_declaration: bool) -> String {
    let mut typed = typed.map(|word| word.to_string_lossy().into_owned());
    let mut words = Vec::new();
    while let Some(word) = typed.next().filter(|word| word != "--") {
        let flag = if word.starts_with("-j") { "-j" } else { word.split('=').next().unwrap_or_default() };
        if needs_declaration && flag == "--input" {
            words.push(word);
        } else if OF_THE_SEARCH.contains(&word.as_str()) {
            typed.next();
        } else if word != "--save" && !OF_THE_SEARCH.contains(&flag) {
            words.push(word);
        }
    }
    words.extend(["--replay".to_owned(), input.to_string_lossy().into_owned()]);
    let submission = Vec::from_iter(typed);
    if !submission.is_empty() {
        words.extend(["--".to_owned()].into_iter().chain(submission));
    }
    // Only a NUL cannot be quoted, and no argument holds one.
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_and_the_submission_stay_and_the_search_goes() {
        let typed = "judge stress p --seed 4 -j2 --save --time-limit 3 --seconds=5 -j 1 -- run --seed 7";
        assert_eq!(
            command(typed.split(' ').map(OsString::from), Path::new("/my cases/1.in"), false),
            "judge stress p --time-limit 3 --replay '/my cases/1.in' -- run --seed 7"
        );
    }
}
