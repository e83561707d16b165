//! Tests of the `solver` command: against naive twins, published figures and independent programs.

mod bad_input;
mod bridge;
mod card_game;
mod darts;
mod football;
mod memory;
mod memory_match;
mod poker;
mod usage;

#[doc(hidden)]
#[path = "../judge/support.rs"]
pub mod support;

// The Memory tables have too many cells for a process each, so those two solutions are compiled in too.
#[doc(hidden)]
#[path = "../../src/bin/solver/input.rs"]
pub mod input;
#[doc(hidden)]
#[path = "../../src/bin/solver/memory_match.rs"]
pub mod memory_match_solution;
#[doc(hidden)]
#[path = "../../src/bin/solver/memory.rs"]
pub mod memory_solution;
#[doc(hidden)]
#[path = "../../src/bin/solver/output.rs"]
pub mod output;

use assert_cmd::Command;

/// What the solver prints for a good input.
fn answer(problem: &str, input: impl Into<Vec<u8>>) -> String {
    let run = Command::new(support::SOLVER).arg(problem).write_stdin(input).assert().success().stderr("");
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn numbers<const N: usize>(problem: &str, input: &str) -> [f64; N] {
    let words = answer(problem, input);
    words.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64, input: &str) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{input}: expected {expected} ± {tolerance:e}, got {actual}"
    );
}

/// Holds the solver to each input's answer: reals within the tolerance, and other words exactly.
#[track_caller]
fn assert_answers(problem: &str, tolerance: f64, rows: &[(&str, &str)]) {
    for &(input, expected) in rows {
        let actual = answer(problem, input);
        assert_eq!(
            actual.split_whitespace().count(),
            expected.split_whitespace().count(),
            "{input}: {actual}"
        );
        for (actual, expected) in actual.split_whitespace().zip(expected.split_whitespace()) {
            if expected.contains('.') {
                assert_near(actual.parse().unwrap(), expected.parse().unwrap(), tolerance, input);
                assert!(
                    actual.split_once('.').unwrap().1.len() >= 9,
                    "{input}: {actual} has too few decimals"
                );
            } else {
                assert_eq!(actual, expected, "{input}");
            }
        }
    }
}
