//! Renders an outcome, with a file for each format.

pub mod gradescope;
pub mod json;
pub mod junit;
pub mod secrecy;
pub mod table;
pub mod text;

#[cfg(test)]
mod tests;

use crate::model::{CaseResult, Rerun, Verdict};

/// A verdict in words.
pub fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::TimeLimit => "time limit exceeded",
        Verdict::MemoryLimit => "memory limit exceeded",
        Verdict::OutputLimit => "output limit exceeded",
        Verdict::RunTimeError => "run-time error",
        Verdict::CompileError => "does not compile",
        Verdict::JudgeError => "could not be judged",
        Verdict::Skipped => "not run",
    }
}

/// What a reader should know of how a case was run.
pub fn run_remark(case: &CaseResult) -> Option<&'static str> {
    match (case.rerun, case.near_limit) {
        (Some(Rerun::NearMiss), _) => Some("run again, after missing the time limit by under 10%"),
        (Some(Rerun::Starved), _) => Some("run again, after being starved of CPU"),
        (Some(Rerun::Killed), _) => Some("run again, after being killed"),
        (Some(Rerun::ShortOfMemory), _) => Some("run again, after the machine ran out of memory"),
        (None, true) => Some("close to the time limit"),
        (None, false) => None,
    }
}
