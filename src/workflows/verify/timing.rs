//! Checks that the jury submissions stay clear of the time limit, on both sides.

use std::time::Duration;

use super::submissions::has_timed_out;
use super::{Check, Severity, Verifier};
use crate::base::units::{show_score, show_time};
use crate::engine::{Measurement, slowest_in_time};
use crate::model::{Expectation, JurySubmission, Outcome, Scoring, Verdict};

/// A suggested limit is so many times the slowest accepted run, rounded up to half a second.
const SUGGESTED_FACTOR: f64 = 3.0;

impl Verifier<'_> {
    /// Has the limit measured if the problem gives none, and returns the outcomes of doing so.
    pub(super) fn check_time_limit(&mut self) -> Vec<Outcome> {
        let (mut basis, mut timed) = (String::new(), Vec::new());
        match self.judge.measure_time_limit(&mut self.prepared) {
            Ok(None) => {}
            Ok(Some(Measurement { slowest: Some(slowest), outcomes, .. })) => {
                (basis, timed) =
                    (format!(", from the slowest accepted run, {}", show_time(slowest)), outcomes);
            }
            Ok(Some(_)) => {
                let message =
                    "the limit is a guess, since no accepted submission ran; --time-limit sets another";
                self.add(Check::Timing.found(Severity::Warning, message.to_owned()));
            }
            Err(error) => self.add(Check::Timing.found(Severity::JudgeError, error.message)),
        }
        let limit = self.problem().limits.cpu;
        self.found.time_limit = Some(limit);
        self.found.covered.push((Check::Timing, format!("a limit of {}{basis}", show_time(limit))));
        timed
    }

    pub(super) fn check_margins(&mut self, jury: &JurySubmission, outcome: &Outcome, relaxed: &Outcome) {
        let (margins, limit) = (self.problem().timing.margins, outcome.limits.cpu);
        let earned = |outcome: &Outcome| {
            let verdict = outcome.score.package_verdict.unwrap_or(outcome.verdict);
            format!("{verdict} and {} points", show_score(outcome.score.earned))
        };
        let is_held_as_a_whole = !matches!(jury.expectation, Expectation::Rules(_));
        let barely_too_slow = jury.is_meant_to_be_too_slow() && !has_timed_out(relaxed);
        let predicate = match slowest_in_time(jury, outcome) {
            Some(case) if case.usage.cpu.mul_f64(margins.accepted) > limit => format!(
                "takes {} on {}; the limit, {}, should be at least {} times that",
                show_time(case.usage.cpu),
                case.name,
                show_time(limit),
                show_score(margins.accepted)
            ),
            _ if barely_too_slow || (is_held_as_a_whole && earned(outcome) != earned(relaxed)) => format!(
                "is close to the limit: it gets {} in {}, but {} in {}",
                earned(outcome),
                show_time(limit),
                earned(relaxed),
                show_time(relaxed.limits.cpu),
            ),
            _ if let Some(predicate) = self.near_limit_in_a_subtask(outcome, relaxed) => predicate,
            _ => return,
        };
        self.add(Check::Timing.found_in(Severity::Warning, &jury.name, predicate));
    }

    /// Whether a subtask's verdict would change on a machine that is somewhat faster or slower.
    fn near_limit_in_a_subtask(&self, outcome: &Outcome, relaxed: &Outcome) -> Option<String> {
        let Scoring::Subtasks(_) = self.problem().scoring else { return None };
        let (margin, limit) = (self.problem().timing.margins.too_slow, outcome.limits.cpu);
        outcome.score.groups.iter().zip(&relaxed.score.groups).find_map(|(group, with_more_time)| {
            let cases = || group.cases.iter().map(|&case| &relaxed.cases[case]);
            let slowest = cases().max_by_key(|case| case.usage.cpu)?;
            let is_near = match group.verdict {
                Verdict::TimeLimit => {
                    !cases().any(|case| case.verdict == Verdict::TimeLimit)
                        && with_more_time.verdict != Verdict::Skipped
                }
                _ => {
                    group.score > 0.0
                        && slowest.verdict != Verdict::TimeLimit
                        && slowest.usage.cpu.mul_f64(margin) > limit
                }
            };
            is_near.then(|| {
                let (time, limit) = (show_time(slowest.usage.cpu), show_time(limit));
                format!(
                    "is close to the limit in subtask {}: it takes {time} of {limit} on {}",
                    group.name, slowest.name
                )
            })
        })
    }

    pub(super) fn suggest_time_limit(&mut self, slowest_accepted: Option<Duration>) {
        let Some(slowest) = slowest_accepted.filter(|_| self.problem().timing.is_default) else { return };
        let halves = (2.0 * SUGGESTED_FACTOR * slowest.as_secs_f64()).ceil().max(1.0);
        let message = format!(
            "no time limit is set; the slowest accepted run takes {}, which suggests `time_limit = {}`",
            show_time(slowest),
            halves / 2.0
        );
        self.add(Check::Timing.found(Severity::Note, message));
    }
}
