//! What a judge can say of a case or a submission.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The judgement of one case, one group or a whole submission.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// `AC`: the answer is right.
    #[serde(rename = "AC")]
    Accepted,
    /// `WA`: the answer is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// `TLE`: the program ran past the CPU or wall limit.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// `MLE`: the program used too much memory.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// `OLE`: the program printed too much.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// `RTE`: the program crashed or exited with a code other than 0.
    #[serde(rename = "RTE")]
    RunTimeError,
    /// `CE`: the source did not compile.
    #[serde(rename = "CE")]
    CompileError,
    /// `JE`: a fault in the problem, the host or the judge. Never the submission's.
    #[serde(rename = "JE")]
    JudgeError,
    /// `SKIP`: the case was not run.
    #[serde(rename = "SKIP")]
    Skipped,
}

impl Verdict {
    /// The short form that reports print, such as `AC`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RunTimeError => "RTE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Skipped => "SKIP",
        }
    }

    /// Whether something went wrong, by anyone's fault. A skipped case is no failure.
    pub(crate) fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }

    /// `TLE`, `MLE` or `OLE`.
    pub(crate) fn is_over_a_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit)
    }

    /// The verdict of cases taken together: `JE` if any is, else the first failure.
    /// It is `SKIP` when none was run.
    pub(crate) fn of_all(verdicts: impl IntoIterator<Item = Self>) -> Self {
        let mut overall = Self::Skipped;
        for verdict in verdicts {
            if verdict == Self::JudgeError {
                return verdict;
            }
            if verdict != Self::Skipped && !overall.is_failure() {
                overall = verdict;
            }
        }
        overall
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict;
    use super::Verdict::*;

    #[test]
    fn a_judge_error_outranks_the_first_failure() {
        assert_eq!(Verdict::of_all([Accepted, TimeLimit, WrongAnswer]), TimeLimit);
        assert_eq!(Verdict::of_all([WrongAnswer, JudgeError]), JudgeError);
        assert_eq!(Verdict::of_all([Skipped, Accepted, Skipped]), Accepted);
        assert_eq!(Verdict::of_all([Skipped]), Skipped);
    }
}
