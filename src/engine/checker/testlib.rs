//! Finds testlib's verdict on stderr, after whatever debug output the checker printed first.

use crate::base::text;

const POINTS: &str = "points";
const PARTIAL: &str = "partially correct (";
/// The words with which testlib starts its other verdicts.
const OPENINGS: [&str; 5] = ["ok", "wrong answer", "wrong output format", "unexpected eof", "FAIL"];

pub fn has_verdict(stderr: &[u8]) -> bool {
    verdict(&String::from_utf8_lossy(stderr)).is_some()
}

/// The text from the last line that starts as a verdict. testlib prints that as it exits.
fn verdict(stderr: &str) -> Option<&str> {
    last_line(stderr, |line| {
        let opens = |opening: &&str| {
            line.strip_prefix(opening).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        };
        (OPENINGS.iter().chain([&POINTS]).any(opens) || line.starts_with(PARTIAL)).then_some(0)
    })
}

/// The text from the place that `find` gives, in the last line where it gives one.
fn last_line(stderr: &str, find: impl Fn(&str) -> Option<usize>) -> Option<&str> {
    let mut start = stderr.len();
    stderr.split_inclusive('\n').rev().find_map(|line| {
        start -= line.len();
        Some(&stderr[start + find(line)?..])
    })
}

/// The start of stderr, or the verdict if debug output would crowd it out.
pub fn message(stderr: &str) -> String {
    let excerpt = |text: &str| text::excerpt(text.as_bytes()).unwrap_or_default().trim().to_owned();
    let start = excerpt(stderr);
    match verdict(stderr) {
        Some(verdict) if start.ends_with('…') => excerpt(verdict),
        _ => start,
    }
}

/// Whether the verdict is that of `_pc(5)`, which is `partially correct (5)`.
pub fn is_partially_correct(stderr: &str) -> bool {
    // Debug output with no newline puts the verdict in the middle of a line.
    let verdict = verdict(stderr).or_else(|| last_line(stderr, |line| line.find(PARTIAL)));
    let figure = verdict.and_then(|verdict| verdict.strip_prefix(PARTIAL)?.split_once(')'));
    figure.is_some_and(|(figure, _)| figure.parse::<i32>().is_ok())
}

/// The word that should be the points. A checker without testlib may print it first, with no `points`.
pub fn points(stderr: &str) -> &str {
    let at_start = last_line(stderr, |line| line.starts_with(POINTS).then_some(0));
    let verdict = at_start.or_else(|| last_line(stderr, |line| line.find("points ")));
    verdict.map_or(stderr, |verdict| &verdict[POINTS.len()..]).split_whitespace().next().unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_read_from_the_verdict_and_not_from_debug_output() {
        for stderr in [
            "points 50.0 fine\n",
            "3 queries\npoints 50.0 fine\n",
            "points 3 so far\npoints 50.0\n",
            "3 queries points 50.0 for 7 points in all\n",
            "points 50.0 you printed\nmy points 100\n",
            "50.0 fine\n",
        ] {
            assert_eq!(points(stderr), "50.0", "{stderr}");
        }
        assert_eq!(points("3 queries\npoints points_info=x\n"), "points_info=x");
    }

    #[test]
    fn other_verdicts_are_found_after_debug_output() {
        for partial in ["ok so far\npartially correct (0) x\n", "n=3partially correct (0) x\n"] {
            assert!(is_partially_correct(partial), "{partial}");
        }
        assert!(!is_partially_correct("n=3\nwrong answer found partially correct (1)\n"));
        assert_eq!(message(&("debug\n".repeat(99) + "wrong answer 5\n")), "wrong answer 5");
        assert_eq!(message("debug\nok 5\n"), "debug\nok 5");
        assert!(has_verdict(b"debug\nok 5\n") && !has_verdict(b"debug\nokapi\n"));
    }
}
