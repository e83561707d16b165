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
    /// `None` if it is checked against rules instead.
    fn category(&self) -> Option<Category> {
        match self.expectation {
            Expectation::Category(category) | Expectation::PackageVerdict(category) => Some(category),
            Expectation::Rules(_) => None,
        }
    }

    fn rules(&self) -> impl Iterator<Item = &Rule> {
        if let Expectation::Rules(rules) = &self.expectation { rules.iter() } else { [].iter() }
    }

    /// Whether it has to pass every case.
    pub fn is_meant_to_be_accepted(&self) -> bool {
        let permits_only_ac = |rule: &Rule| rule.permitted.as_deref() == Some(&[Verdict::Accepted]);
        self.category() == Some(Category::Accepted)
            || self.rules().any(|rule| rule.scope.is_none() && permits_only_ac(rule))
    }

    /// Whether its time on this case is a lower bound for an inferred time limit.
    pub fn sets_time_limit_on(&self, case: usize) -> bool {
        self.sets_time_limit
            && (self.category().is_some() || self.rules().any(|rule| rule.is_in_time && rule.covers(case)))
    }

    /// Whether a crash on this case is allowed. Otherwise it suggests that this host lacks something.
    pub fn may_crash_on(&self, case: usize) -> bool {
        let mut permitted = self.rules().filter(|rule| rule.covers(case)).flat_map(|rule| &rule.permitted);
        self.category() != Some(Category::Accepted)
            && permitted.all(|verdicts| verdicts.contains(&Verdict::RunTimeError))
    }

    /// The texts that the checker's messages must contain.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.rules().filter_map(|rule| rule.message.as_deref())
    }

    /// Whether it is expected to exceed the time limit, which bounds the limit from above.
    pub fn is_meant_to_be_too_slow(&self) -> bool {
        self.category() == Some(Category::TimeLimitExceeded) || self.rules().any(|rule| rule.is_too_slow)
    }
}

/// What a jury submission should earn.
#[derive(Debug, Clone)]
pub enum Expectation {
    /// Checked against the verdict of its first failing case and to its score.
    Category(Category),
    /// Checked against `Score::package_verdict`, under which a partial score is `AC`.
    PackageVerdict(Category),
    /// Checked against every one of these.
    Rules(Vec<Rule>),
}

/// What `[expect]` says of a jury submission.
#[derive(Debug, Clone)]
pub struct ExpectedResult {
    pub score: Option<RangeInclusive<f64>>,
    /// For a subtask's name, the verdicts that it may get.
    pub subtasks: Vec<(String, Vec<Verdict>)>,
}

/// A condition on a jury submission's results, on all cases or on some.
#[derive(Debug, Clone, Default)]
pub struct Rule {
    /// Where it comes from, such as `wrong_answer`.
    pub origin: String,
    /// `None` is the whole problem.
    pub scope: Option<Scope>,
    /// Every case gets one of these.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case gets one of these.
    pub required: Option<Vec<Verdict>>,
    pub credit: Credit,
    pub score: Option<RangeInclusive<f64>>,
    /// The checker's message on some case contains this.
    pub message: Option<String>,
    /// Whether its cases bound the time limit from below.
    pub is_in_time: bool,
    /// Whether its slowest case bounds the time limit from above.
    pub is_too_slow: bool,
}

/// What a rule asks of partial credit, since a case that earns a part of its worth is `WA` too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Credit {
    #[default]
    Any,
    /// Every case earns something.
    OnEveryCase,
    /// Only a case that earns nothing counts for `required`.
    NoneWhereRequired,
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

    pub fn from_folder(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|category| category.folder() == name)
    }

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
