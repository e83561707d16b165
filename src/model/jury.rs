//! The submissions that come with a problem, and what each should earn.

use std::ops::RangeInclusive;

use crate::model::{Source, Verdict};

#[derive(Debug, Clone)]
pub struct JurySubmission {
    /// Such as `wrong_answer/greedy.py`.
    pub name: String,
    pub source: Source,
    pub expectation: Expectation,
    /// Whether an inferred time limit is measured from it.
    pub sets_time_limit: bool,
}

impl JurySubmission {
    /// Whether it has to pass every case, however its format says so.
    pub fn is_meant_to_be_accepted(&self) -> bool {
        match &self.expectation {
            Expectation::Category(category) | Expectation::PackageVerdict(category) => {
                *category == Category::Accepted
            }
            Expectation::Rules(rules) => rules
                .iter()
                .any(|rule| rule.scope.is_none() && rule.permitted.as_deref() == Some(&[Verdict::Accepted])),
        }
    }

    /// Whether its time on this case is one that the limit must leave room for.
    pub fn sets_time_limit_on(&self, case: usize) -> bool {
        let Expectation::Rules(rules) = &self.expectation else { return self.sets_time_limit };
        self.sets_time_limit && rules.iter().any(|rule| rule.is_in_time && rule.covers(case))
    }

    /// Whether a crash on this case is what its author meant, and not a sign that this host lacks something.
    pub fn may_crash_on(&self, case: usize) -> bool {
        match &self.expectation {
            Expectation::Category(category) | Expectation::PackageVerdict(category) => {
                *category != Category::Accepted
            }
            Expectation::Rules(rules) => rules
                .iter()
                .filter_map(|rule| rule.permitted.as_ref().filter(|_| rule.covers(case)))
                .all(|permitted| permitted.contains(&Verdict::RunTimeError)),
        }
    }

    /// The texts that it must draw from the checker.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        let rules = if let Expectation::Rules(rules) = &self.expectation { &rules[..] } else { &[] };
        rules.iter().filter_map(|rule| rule.message.as_deref())
    }

    /// Whether it is there to show that the limit is tight enough.
    pub fn is_meant_to_be_too_slow(&self) -> bool {
        match &self.expectation {
            Expectation::Category(category) | Expectation::PackageVerdict(category) => {
                *category == Category::TimeLimitExceeded
            }
            Expectation::Rules(rules) => rules.iter().any(|rule| rule.is_too_slow),
        }
    }
}

/// What a jury submission should earn.
#[derive(Debug, Clone)]
pub enum Expectation {
    /// Held to the verdict of its first failing case and to its score.
    Category(Category),
    /// Held to `Score::package_verdict`, under which a partial score is `AC`.
    PackageVerdict(Category),
    /// Held to every one of these.
    Rules(Vec<Rule>),
}

/// A demand on a jury submission's results, on all cases or on some.
#[derive(Debug, Clone, Default)]
pub struct Rule {
    /// What makes the demand, such as `wrong_answer`.
    pub origin: String,
    /// `None` is the whole problem.
    pub scope: Option<Scope>,
    /// Every case gets one of these.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case gets one of these.
    pub required: Option<Vec<Verdict>>,
    pub score: Option<RangeInclusive<f64>>,
    /// The checker says this of some case.
    pub message: Option<String>,
    /// Whether its cases bound the time limit from below.
    pub is_in_time: bool,
    /// Whether its slowest case bounds the time limit from above.
    pub is_too_slow: bool,
}

impl Rule {
    pub fn covers(&self, case: usize) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.cases.binary_search(&case).is_ok())
    }
}

/// A part of the test data.
#[derive(Debug, Clone)]
pub struct Scope {
    /// As the package wrote it, such as `secret/*-easy`.
    pub name: String,
    /// Ascending indices into `Problem::cases`.
    pub cases: Vec<usize>,
    /// The groups whose score is meant.
    pub groups: Vec<String>,
}

/// The folder that a jury submission is filed in.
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
