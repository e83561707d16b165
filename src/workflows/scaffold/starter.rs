//! The files of each starter problem. They are in `starter/TYPE`, each program once for every language.

use super::{Language, Type};
use crate::formats::native::{SETTINGS, STATEMENT};

pub struct File {
    pub place: Place,
    pub content: &'static str,
    /// What the setter puts in it.
    pub purpose: &'static str,
}

pub enum Place {
    Problem(String),
    TestData(String),
}

pub fn files(kind: Type, language: Language) -> Vec<File> {
    macro_rules! text {
        ($place:ident $path:expr, $from:expr, $purpose:literal) => {
            File {
                place: Place::$place($path.to_owned()),
                content: include_str!(concat!("starter/", $from)),
                purpose: $purpose,
            }
        };
    }
    macro_rules! program {
        ($stem:literal, $from:literal, $purpose:literal) => {
            match language {
                Language::Python => text!(Problem concat!($stem, ".py"), concat!($from, ".py"), $purpose),
                Language::Cpp => text!(Problem concat!($stem, ".cpp"), concat!($from, ".cpp"), $purpose),
                Language::C => text!(Problem concat!($stem, ".c"), concat!($from, ".c"), $purpose),
                Language::Rust => text!(Problem concat!($stem, ".rs"), concat!($from, ".rs"), $purpose),
            }
        };
    }
    match kind {
        Type::Batch => vec![
            text!(Problem SETTINGS, "batch/problem.toml", "limits, input and subtasks"),
            text!(Problem STATEMENT, "batch/statement.md", "the statement"),
            program!("submissions/accepted/solution", "batch/solution", "the reference solution"),
            program!(
                "submissions/wrong_answer/starts_at_zero",
                "batch/starts_at_zero",
                "a mistake to be caught"
            ),
            text!(TestData "sample/1.in", "batch/1.in", "a sample"),
            text!(TestData "sample/1.ans", "batch/1.ans", "its answer"),
        ],
        // Contestants may use other languages than the jury does, so each gets its grader.
        Type::Grader => vec![
            text!(Problem SETTINGS, "grader/problem.toml", "limits, input and subtasks"),
            text!(Problem STATEMENT, "grader/statement.md", "the statement"),
            text!(Problem "grader/largest.h", "grader/largest.h", "the function, for C and C++"),
            text!(Problem "grader/grader.c", "grader/grader.c", "what calls it in C"),
            text!(Problem "grader/grader.cpp", "grader/grader.cpp", "what calls it in C++"),
            text!(Problem "grader/grader.py", "grader/grader.py", "what calls it in Python"),
            text!(Problem "grader/grader.rs", "grader/grader.rs", "what calls it in Rust"),
            program!("submissions/accepted/solution", "grader/solution", "the reference solution"),
            program!(
                "submissions/partially_accepted/first_ten",
                "grader/first_ten",
                "a solution for one subtask"
            ),
            text!(TestData "sample/1.in", "grader/1.in", "a sample"),
            text!(TestData "sample/1.ans", "grader/1.ans", "its answer"),
        ],
        Type::Interactive => vec![
            text!(Problem SETTINGS, "interactive/problem.toml", "limits, input and subtasks"),
            text!(Problem STATEMENT, "interactive/statement.md", "the statement"),
            program!("interactor", "interactive/interactor", "what a submission talks to"),
            program!("submissions/accepted/solution", "interactive/solution", "a right solution"),
            program!(
                "submissions/partially_accepted/one_by_one",
                "interactive/one_by_one",
                "a solution for one subtask"
            ),
            text!(TestData "sample/1.in", "interactive/1.in", "a sample's hidden input"),
            text!(TestData "sample/1.interaction", "interactive/1.interaction", "what the statement shows"),
        ],
        Type::OutputOnly => vec![
            text!(Problem SETTINGS, "output-only/problem.toml", "input and scoring"),
            text!(Problem STATEMENT, "output-only/statement.md", "the statement"),
            program!("checker", "output-only/checker", "what scores an output"),
            program!("submissions/accepted/solution", "output-only/solution", "the reference solution"),
            program!(
                "submissions/partially_accepted/greedy",
                "output-only/greedy",
                "a solution for some points"
            ),
            text!(TestData "sample/1.in", "output-only/1.in", "a sample"),
            text!(TestData "sample/1.ans", "output-only/1.ans", "its answer"),
        ],
    }
}
