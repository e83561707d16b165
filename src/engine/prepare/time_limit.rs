//! Measures a time limit from a package's accepted submissions, where the package gives none.

use std::time::Duration;

use super::Prepared;
use crate::base::key;
use crate::base::units::show_time;
use crate::engine::{Job, Judge, JudgeError, SkipPolicy};
use crate::model::{CaseResult, JurySubmission, Outcome, Problem, Verdict};
use crate::sandbox;

/// The CPU limit while jury submissions are being timed.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

/// What timing a problem's jury submissions showed.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Measurement {
    /// The slowest run that counts, before any factor for its language.
    pub slowest: Option<Duration>,
    /// The submissions that did not run to the end.
    unfinished: Vec<String>,
    /// Those of them that started, and then crashed, were stopped, or gave up with a wrong answer.
    cut_short: Vec<String>,
    /// May be empty if the measurement came from the cache.
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
}

/// The slowest of a jury submission's runs that the limit must leave room for, right or wrong.
pub fn slowest_in_time<'a>(jury: &JurySubmission, outcome: &'a Outcome) -> Option<&'a CaseResult> {
    runs_in_time(jury, outcome).map(|(result, _)| result).max_by_key(|result| result.usage.cpu)
}

fn runs_in_time<'a>(
    jury: &JurySubmission,
    outcome: &'a Outcome,
) -> impl Iterator<Item = (&'a CaseResult, usize)> {
    outcome.cases.iter().zip(0..).filter(|&(result, case)| {
        !matches!(result.verdict, Verdict::TimeLimit | Verdict::JudgeError | Verdict::Skipped)
            && jury.sets_time_limit_on(case)
    })
}

/// Whether a run crashed that was not meant to, and so may have needed longer.
fn was_cut_short(jury: &JurySubmission, (result, case): (&CaseResult, usize)) -> bool {
    !matches!(result.verdict, Verdict::Accepted | Verdict::WrongAnswer) && !jury.may_crash_on(case)
}

impl Judge {
    /// Sets the limit if the problem gives none, and says so in a notice.
    pub(super) fn infer_time_limit(&self, prepared: &mut Prepared) -> Result<(), JudgeError> {
        let Some(Measurement { slowest, unfinished, cut_short, .. }) = self.measure(prepared, false)? else {
            return Ok(());
        };
        let Problem { name, limits, notices, timing, .. } = &mut prepared.problem;
        let limit = show_time(limits.cpu);
        let basis = match slowest {
            Some(slowest) => format!("{limit} follows from its slowest accepted run, {}", show_time(slowest)),
            None => format!("has no accepted submission that runs here, so it is {limit}"),
        };
        notices.push(format!("{name} gives no time limit, and {basis}; --time-limit sets another"));
        timing.flaw = match slowest {
            _ if !cut_short.is_empty() => {
                Some(format!("the limit may be too low, as {} did not run to the end", cut_short.join(", ")))
            }
            None => Some("the limit is a guess, as no accepted submission runs here".to_owned()),
            Some(_) => None,
        };
        if !unfinished.is_empty() {
            notices.push(format!(
                "the time limit may be too low, as {} did not run to the end",
                unfinished.join(", ")
            ));
        }
        Ok(())
    }

    /// Sets the limit from the jury submissions' times. `None` if the problem gives one.
    pub fn measure_time_limit(&self, prepared: &mut Prepared) -> Result<Option<Measurement>, JudgeError> {
        self.measure(prepared, self.memo.is_on())
    }

    fn measure(
        &self,
        prepared: &mut Prepared,
        wants_outcomes: bool,
    ) -> Result<Option<Measurement>, JudgeError> {
        let Some(inference) = prepared.problem.timing.inference.take() else { return Ok(None) };
        let measurement = self.cached_measurement(prepared, wants_outcomes)?;
        if let Some(slowest) = measurement.slowest {
            let steps = slowest
                .mul_f64(prepared.problem.timing.margins.accepted)
                .div_duration_f64(inference.resolution);
            prepared.problem.limits.cpu = inference.resolution.mul_f64(steps.ceil().max(1.0));
        }
        Ok(Some(measurement))
    }

    /// The first sound measurement is cached, so that every later command holds submissions to the same limit.
    fn cached_measurement(
        &self,
        prepared: &Prepared,
        wants_outcomes: bool,
    ) -> Result<Measurement, JudgeError> {
        let problem = &prepared.problem;
        let timed = Vec::from_iter(problem.authoring.jury_submissions.iter().filter_map(|jury| {
            let cases =
                Vec::from_iter((0..problem.cases.len()).filter(|&case| jury.sets_time_limit_on(case)));
            (!cases.is_empty()).then_some((jury, cases))
        }));
        let programs = Vec::from_iter(timed.iter().map(|(jury, cases)| {
            (
                &jury.name,
                cases,
                self.identify(problem, &jury.source).ok().map(|identity| identity.fingerprint),
            )
        }));
        let entry = self.cache_entry(key::of("time limit", (self.fingerprint(prepared), programs)))?;
        let _claim = entry.claim(sandbox::is_interrupted).map_err(JudgeError::cache)?;
        let jobs = Vec::from_iter(timed.iter().map(|(jury, cases)| Job {
            time_limit: Some(MEASURING_LIMIT),
            cases: Some(cases.clone()),
            skip_policy: SkipPolicy::AfterTimeLimit,
            ..Job::of_jury(prepared, jury)
        }));
        if let Some(measurement) = entry.record().filter(|_| !self.memo.redoes_everything()) {
            tracing::debug!("reusing the time limit that was measured for {}", problem.name);
            // The memo has these results under the limit that they were measured with.
            let outcomes = if wants_outcomes { self.judge_each("timing", &jobs)? } else { Vec::new() };
            return Ok(Measurement { outcomes, ..measurement });
        }

        tracing::debug!("measuring a time limit for {}", problem.name);
        let outcomes = self.judge_each("timing", &jobs)?;
        let timed = Vec::from_iter(timed.iter().map(|(jury, _)| *jury).zip(&outcomes));
        let is_cut_short = |jury: &JurySubmission, outcome: &Outcome| {
            let is_wrong =
                |case: &CaseResult| case.verdict == Verdict::WrongAnswer && jury.is_meant_to_be_accepted();
            outcome.cases.iter().any(|case| case.verdict == Verdict::TimeLimit || is_wrong(case))
                || runs_in_time(jury, outcome).any(|run| was_cut_short(jury, run))
        };
        let names = |is_named: &dyn Fn(&JurySubmission, &Outcome) -> bool| {
            timed
                .iter()
                .filter(|(jury, outcome)| is_named(jury, outcome))
                .map(|(jury, _)| jury.name.clone())
                .collect()
        };
        let measurement = Measurement {
            slowest: self.time_needed(problem, &timed),
            unfinished: names(&|jury, outcome| {
                matches!(outcome.verdict, Verdict::CompileError | Verdict::JudgeError)
                    || is_cut_short(jury, outcome)
            }),
            cut_short: names(&is_cut_short),
            outcomes,
        };
        let mut results = measurement.outcomes.iter().flat_map(|outcome| &outcome.cases);
        if measurement.slowest.is_some() && results.all(|case| case.verdict != Verdict::JudgeError) {
            _ = entry.finish(&measurement);
        }
        Ok(measurement)
    }

    fn time_needed(&self, problem: &Problem, timed: &[(&JurySubmission, &Outcome)]) -> Option<Duration> {
        let needed = |(jury, outcome): &(&JurySubmission, &Outcome)| {
            let factor = self.time_factor(problem, outcome.language.as_deref());
            Some(slowest_in_time(jury, outcome)?.usage.cpu.div_f64(factor))
        };
        // If no accepted submission runs here, the wrong ones do not show how long a right one takes.
        let mut accepted = timed.iter().filter(|(jury, _)| jury.is_meant_to_be_accepted()).peekable();
        let is_representative = accepted.peek().is_none()
            || accepted
                .any(|(jury, outcome)| runs_in_time(jury, outcome).any(|run| !was_cut_short(jury, run)));
        timed.iter().filter_map(needed).max().filter(|_| is_representative)
    }
}
