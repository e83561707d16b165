//! What a caller asks the engine to judge, and what it is told.

use std::path::PathBuf;
use std::time::Duration;

use super::Prepared;
use super::verdict::NEAR_MISS;
use crate::model::{CaseResult, JurySubmission, Outcome, Source};
use crate::toolchain::build::Profile;

/// One submission to one problem.
pub struct Job<'a> {
    pub prepared: &'a Prepared,
    pub source: Source,
    /// What reports call it.
    pub name: String,
    pub skip_policy: SkipPolicy,
    /// The cases to run, in this order. `None` is all of them, in the problem's.
    pub cases: Option<Vec<usize>>,
    /// Replaces the problem's CPU limit, before any factor for the language.
    pub time_limit: Option<Duration>,
    /// Whether that limit only serves to show a margin, so that a near miss of it needs no second look.
    pub is_margin: bool,
    /// The same submission under another time limit. Its results are reused where the limit made no difference.
    pub earlier: Option<&'a Outcome>,
    /// Where each case's whole stdout, stderr and transcript are saved.
    pub keep: Option<PathBuf>,
    pub transcripts: Transcripts,
    /// Whether evidence holds whole texts, and an accepted case's stderr.
    pub whole_evidence: bool,
    /// The results of a debug build are neither taken from a result cache nor put in one.
    pub profile: Profile,
}

impl<'a> Job<'a> {
    /// Every case, under the problem's own limits.
    pub fn new(prepared: &'a Prepared, source: Source) -> Self {
        Self {
            prepared,
            name: source.name(),
            source,
            skip_policy: SkipPolicy::Never,
            cases: None,
            time_limit: None,
            is_margin: false,
            earlier: None,
            keep: None,
            transcripts: Transcripts::None,
            whole_evidence: false,
            profile: Profile::Normal,
        }
    }

    pub fn of_jury(prepared: &'a Prepared, submission: &JurySubmission) -> Self {
        Self { name: submission.name.clone(), ..Self::new(prepared, submission.source.clone()) }
    }

    /// A margin that is within a near miss of the real limit has to be judged as carefully as that.
    pub(super) fn stops_at_limit(&self) -> bool {
        self.is_margin && self.time_limit >= Some(self.prepared.problem.limits.cpu.mul_f64(NEAR_MISS))
    }

    pub fn case_count(&self) -> usize {
        self.cases.as_ref().map_or(self.prepared.problem.cases.len(), Vec::len)
    }
}

/// Which results of an interactive problem get a transcript. Each takes a replay of its case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transcripts {
    None,
    FirstFailure,
    All,
}

/// Which cases are skipped after a failure. The choice is the same however many workers there are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkipPolicy {
    Never,
    /// All that follow the first failure.
    FailFast,
    /// All that follow the first `TLE`.
    AfterTimeLimit,
    /// Those that follow a `TLE`, unless they are in a subtask that has none yet.
    AfterTimeLimitInSubtask,
    /// Those that can no longer change the score.
    Lazy,
}

/// Events come one at a time, from any worker. Those of one job come in order.
pub enum Event<'a> {
    /// Once for each case that the job names, skipped or not.
    Case {
        result: &'a CaseResult,
        reused: bool,
    },
    Done {
        job: usize,
        outcome: Box<Outcome>,
    },
}
