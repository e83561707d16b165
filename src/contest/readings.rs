//! Decides a submission's result where a hand-in can be read in several ways.
//!
//! The readings are judged in turn until one is accepted. The best way to build the program that the names point
//! to counts. If another program scores more, the judge cannot tell which was meant, and the score is incomplete.

use std::ops::ControlFlow::{self, Break, Continue};

use super::import::OR_LIST;
use super::standings::Judged;
use crate::model::{Files, Outcome, Problem, Verdict};

const KEEP_ONE: &str = "keep only the one that counts";

/// Files of a hand-in that may be the submission to a problem.
#[derive(Debug, Clone)]
pub struct Reading {
    /// The path to display, relative to the submissions.
    pub shown: String,
    /// What to judge, or why it cannot be judged.
    pub source: Result<Files, String>,
    /// Whether it is another program than the one that the names point to. Its score never counts.
    pub is_rival: bool,
}

impl Reading {
    pub fn fault(shown: &str, reason: String) -> Self {
        Self { shown: shown.to_owned(), source: Err(reason), is_rival: false }
    }

    pub fn undecided(why: &str) -> Self {
        Self::fault("", format!("{why}; {KEEP_ONE}, {OR_LIST}"))
    }
}

/// Weighs a reading's result against the best so far. Breaks once no later reading can matter.
pub fn weigh(
    problem: &Problem,
    best: Option<Judged>,
    is_rival: bool,
    mut new: Judged,
    unjudged: impl Fn(&str, String) -> Outcome,
) -> ControlFlow<Judged, Option<Judged>> {
    let Outcome { verdict, score, submission, .. } = &new.outcome;
    let is_final = matches!(verdict, Verdict::Accepted | Verdict::JudgeError);
    let earned = best.as_ref().map_or(0.0, |best| best.outcome.score.earned);
    let scores_more = score.earned > earned && !(earned > 0.0 && problem.scoring.is_minimised());
    let fails_to_build = |judged: &Judged| judged.outcome.verdict == Verdict::CompileError;
    let builds_better = best.as_ref().is_none_or(|best| fails_to_build(best) && !fails_to_build(&new));
    if !is_rival {
        let is_best = scores_more || builds_better;
        return if is_final { Break(new) } else { Continue(if is_best { Some(new) } else { best }) };
    }
    let reason = match (new.outcome.judge_error(), &best) {
        _ if !is_final && !scores_more => return Continue(best),
        (Some(error), _) => format!("may be the one that counts, but {error}"),
        (None, Some(best)) => format!("scores more than {}; {KEEP_ONE}, {OR_LIST}", best.outcome.submission),
        (None, None) => format!("scores on it, but is not named after it; rename it, {OR_LIST}"),
    };
    new.outcome = unjudged(submission, format!("{submission} {reason}"));
    Break(new)
}
