//! What scoring needs to know of one submission's outcome.

use serde::{Deserialize, Serialize};

use crate::model::{Outcome, Problem, Verdict};

/// Scores are shown to six decimals, so sums may differ by their rounding.
const TOLERANCE: f64 = 1e-4;

#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    pub verdict: Verdict,
    /// `None` while it is incomplete.
    pub score: Option<f64>,
    pub details: Details,
}

/// Stored as JSON, so a new field needs a default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// Each subtask's score. Empty unless the score is their sum.
    pub subtasks: Vec<f64>,
    pub language: Option<String>,
    /// The CPU time of its slowest case.
    pub cpu_ms: u64,
    /// Set by the server: a hash of the problem as it was when this was judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<String>,
}

impl Summary {
    pub fn of(outcome: &Outcome, problem: &Problem) -> Self {
        let Outcome { verdict, score, .. } = outcome;
        let is_complete = !matches!(verdict, Verdict::JudgeError | Verdict::Skipped);
        let last_digit = problem.rounding.map_or(0.0, |rounding| 0.1f64.powi(rounding.decimals.into()));
        let agree = |sum: f64, whole: f64| sum == whole || (sum - whole).abs() <= TOLERANCE + last_digit;
        // A package may instead take the least of its groups, their mean, or what its own program says.
        let adds_up = !problem.scoring.is_minimised()
            && problem.scoring.scorer().is_none()
            && agree(score.groups.iter().map(|group| group.score).sum(), score.earned)
            && agree(score.groups.iter().map(|group| group.max_score).sum(), score.max);
        let slowest = outcome.cases.iter().map(|case| case.usage.cpu).max().unwrap_or_default();
        let details = Details {
            subtasks: score.groups.iter().filter(|_| adds_up).map(|group| group.score).collect(),
            language: outcome.language.clone(),
            cpu_ms: slowest.as_millis() as u64,
            basis: None,
        };
        Self { verdict: *verdict, score: is_complete.then_some(score.earned), details }
    }
}
