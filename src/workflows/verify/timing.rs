//! Checks that the jury submissions stay clear of the time limit, on both sides.

use super::{Check, Severity, Verifier};
use crate::base::units::{show_score, show_time};
use crate::engine::{Measurement, slowest_in_time};
use crate::model::{Expectation, JurySubmission, Outcome, Verdict};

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
        let barely_too_slow = jury.is_meant_to_be_too_slow()
            && !relaxed.cases.iter().any(|case| case.verdict == Verdict::TimeLimit);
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
            _ => return,
        };
        self.add(Check::Timing.found_in(Severity::Warning, &jury.name, predicate));
    }
}
