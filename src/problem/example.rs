//! The submissions that come with a problem, and what each should earn.

use crate::source::Source;

#[derive(Debug, Clone)]
pub struct Example {
    /// Such as `wrong_answer/greedy.py`.
    pub name: String,
    pub source: Source,
    pub expectation: Expectation,
    /// Whether an inferred time limit is measured from it.
    pub sets_time_limit: bool,
}

/// What an example should earn.
#[derive(Debug, Clone)]
pub enum Expectation {
    /// Held to the verdict of its first failing case and to its score.
    Category(Category),
}

/// The folder that an example is filed in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Category {
    Accepted,
    PartiallyAccepted,
    WrongAnswer,
    TimeLimitExceeded,
    RunTimeError,
}

impl Category {
    pub const ALL: [Self; 5] = [
        Self::Accepted,
        Self::PartiallyAccepted,
        Self::WrongAnswer,
        Self::TimeLimitExceeded,
        Self::RunTimeError,
    ];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::PartiallyAccepted => "partially_accepted",
            Self::WrongAnswer => "wrong_answer",
            Self::TimeLimitExceeded => "time_limit_exceeded",
            Self::RunTimeError => "run_time_error",
        }
    }
}
