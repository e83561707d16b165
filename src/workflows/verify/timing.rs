//! Settles the time limit, and checks that the examples stay clear of it on both sides.

use std::time::Duration;

use super::{Check, Inspection, Severity};
use crate::base::units::{Limits, Usage, show_score, show_time};
use crate::engine::{infer_time_limit, slowest_in_time};
use crate::model::{CaseResult, Expectation, JurySubmission, Outcome, Verdict};

/// A run whose wall time is this many times its CPU time was idle, and not merely kept waiting.
const IDLE: u32 = 20;

impl Inspection<'_> {
    /// `timed` holds the examples that an inferred limit is measured from.
    pub(super) fn settle_time_limit(&mut self, timed: &[(&JurySubmission, Outcome)]) {
        let basis = match self.judge.time_needed(self.problem(), timed) {
            Some(slowest) => {
                self.prepared.problem.limits.cpu = infer_time_limit(self.problem(), slowest);
                format!(", from the slowest accepted run, {}", show_time(slowest))
            }
            None if self.problem().time_inference.is_some() => {
                let message =
                    "the limit is a guess, since no accepted submission ran; --time-limit sets another";
                self.add(Check::Timing.found(Severity::Warning, message.to_owned()));
                String::new()
            }
            None => String::new(),
        };
        let limit = self.problem().limits.cpu;
        self.found.time_limit = Some(limit);
        self.found.covered.push((Check::Timing, format!("a limit of {}{basis}", show_time(limit))));
    }

    /// What a run with time to spare would have earned under the problem's limit.
    pub(super) fn under_time_limit(&self, unhurried: &Outcome) -> Outcome {
        let limits = Limits {
            cpu: self.problem().limits.cpu.mul_f64(self.time_factor(unhurried)),
            ..unhurried.limits
        };
        let mut outcome = Outcome { limits, ..unhurried.clone() };
        let mut has_changed = false;
        for case in outcome.cases.iter_mut().filter(|case| case.verdict != Verdict::JudgeError) {
            if let Some(message) = overrun(case.usage, limits, self.problem().interactor.is_some()) {
                has_changed |= case.verdict != Verdict::TimeLimit;
                *case = CaseResult {
                    usage: case.usage,
                    ..CaseResult::new(&case.name, Verdict::TimeLimit, message)
                };
            }
        }
        if has_changed {
            self.judge.score(&self.prepared, &mut outcome);
        }
        outcome
    }

    pub(super) fn check_margins(&mut self, example: &JurySubmission, outcome: &Outcome, unhurried: &Outcome) {
        let (margins, limit) = (self.problem().time_margins, outcome.limits.cpu);
        let earned = |outcome: &Outcome| {
            let verdict = outcome.score.package_verdict.unwrap_or(outcome.verdict);
            format!("{verdict} and {} points", show_score(outcome.score.earned))
        };
        let is_held_as_a_whole = !matches!(example.expectation, Expectation::Rules(_));
        let barely_too_slow = example.is_meant_to_be_too_slow()
            && !unhurried.cases.iter().any(|case| case.verdict == Verdict::TimeLimit);
        let predicate = match slowest_in_time(example, outcome) {
            Some(case) if case.usage.cpu.mul_f64(margins.accepted) > limit => format!(
                "takes {} on {}; the limit, {}, should be at least {} times that",
                show_time(case.usage.cpu),
                case.name,
                show_time(limit),
                show_score(margins.accepted)
            ),
            _ if barely_too_slow || (is_held_as_a_whole && earned(outcome) != earned(unhurried)) => format!(
                "is close to the limit: it gets {} in {}, but {} in {}",
                earned(outcome),
                show_time(limit),
                earned(unhurried),
                show_time(unhurried.limits.cpu),
            ),
            _ => return,
        };
        self.add(Check::Timing.found_in(Severity::Warning, &example.name, predicate));
    }

    fn time_factor(&self, outcome: &Outcome) -> f64 {
        self.judge.time_factor(self.problem(), outcome.language.as_deref())
    }
}

/// The wall time of an interactive run may be the interactor's, so it says nothing of idleness.
fn overrun(Usage { cpu, wall, .. }: Usage, limits: Limits, is_interactive: bool) -> Option<String> {
    let over = |what, time: Duration, limit| {
        format!("{what} {}, over the limit of {}", show_time(time), show_time(limit))
    };
    if cpu > limits.cpu {
        Some(over("used", cpu, limits.cpu))
    } else {
        (!is_interactive && wall > limits.wall() && wall > cpu * IDLE)
            .then(|| over("was idle for", wall, limits.wall()))
    }
}
