//! Measures a time limit from a package's accepted submissions, where the package gives none.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use super::{Error, Event, Job, Judge, Prepared};
use crate::base::units::show_time;
use crate::base::{folders, key};
use crate::model::{CaseResult, JurySubmission, Outcome, Problem, Verdict};

/// The CPU limit while examples are being timed.
pub const MEASURING_LIMIT: Duration = Duration::from_secs(60);

/// The limit that leaves the problem's margin above its slowest accepted run.
pub fn infer_time_limit(problem: &Problem, slowest: Duration) -> Duration {
    let step = problem.time_inference.map_or(Duration::from_secs(1), |inference| inference.resolution);
    let steps = slowest.mul_f64(problem.time_margins.accepted).div_duration_f64(step).ceil();
    step.mul_f64(steps.max(1.0))
}

/// The slowest of an example's runs that the limit must leave room for, right or wrong.
pub fn slowest_in_time<'a>(example: &JurySubmission, outcome: &'a Outcome) -> Option<&'a CaseResult> {
    runs_in_time(example, outcome).map(|(result, _)| result).max_by_key(|result| result.usage.cpu)
}

fn runs_in_time<'a>(
    example: &JurySubmission,
    outcome: &'a Outcome,
) -> impl Iterator<Item = (&'a CaseResult, usize)> {
    outcome.cases.iter().zip(0..).filter(|&(result, case)| {
        !matches!(result.verdict, Verdict::TimeLimit | Verdict::JudgeError | Verdict::Skipped)
            && example.sets_time_limit_on(case)
    })
}

/// Whether a run crashed that was not meant to, and so may have needed longer.
fn was_cut_short(example: &JurySubmission, (result, case): (&CaseResult, usize)) -> bool {
    !matches!(result.verdict, Verdict::Accepted | Verdict::WrongAnswer) && !example.may_crash_on(case)
}

/// What timing a problem's examples showed.
#[derive(serde::Serialize, serde::Deserialize)]
struct Timing {
    slowest: Option<Duration>,
    /// The indices of those that did not run to the end.
    unfinished: Vec<usize>,
}

impl Judge {
    /// The time of the slowest run that counts, before any factor for its language.
    pub fn time_needed(&self, problem: &Problem, timed: &[(&JurySubmission, Outcome)]) -> Option<Duration> {
        let needed = |(example, outcome): &(&JurySubmission, Outcome)| {
            let factor = self.time_factor(problem, outcome.language.as_deref());
            Some(slowest_in_time(example, outcome)?.usage.cpu.div_f64(factor))
        };
        // If none of the right ones runs here, the wrong ones do not show how long a right one takes.
        let mut right = timed.iter().filter(|(example, _)| example.is_meant_to_be_accepted()).peekable();
        let is_telling = right.peek().is_none()
            || right.any(|(example, outcome)| {
                runs_in_time(example, outcome).any(|run| !was_cut_short(example, run))
            });
        timed.iter().filter_map(needed).max().filter(|_| is_telling)
    }

    pub(super) fn settle_time_limit(&self, prepared: &mut Prepared) -> Result<(), Error> {
        let is_timed = |example: &&JurySubmission| {
            (0..prepared.problem.cases.len()).any(|case| example.sets_time_limit_on(case))
        };
        let examples: Vec<_> = prepared.problem.examples.iter().filter(is_timed).collect();
        let Timing { slowest, unfinished } = self.timing(prepared, &examples)?;
        let untimed =
            Vec::from_iter(unfinished.iter().filter_map(|&index| Some(examples.get(index)?.name.clone())));

        let problem = &mut prepared.problem;
        if let Some(slowest) = slowest {
            problem.limits.cpu = infer_time_limit(problem, slowest);
        }
        let limit = show_time(problem.limits.cpu);
        let basis = match slowest {
            Some(slowest) => format!("{limit} follows from its slowest accepted run, {}", show_time(slowest)),
            None => format!("has no accepted submission that runs here, so it is {limit}"),
        };
        problem
            .notices
            .push(format!("{} gives no time limit, and {basis}; --time-limit sets another", problem.name));
        if !untimed.is_empty() {
            problem.notices.push(format!(
                "the time limit may be too low, as {} did not run to the end",
                untimed.join(", ")
            ));
        }
        problem.time_inference = None;
        Ok(())
    }

    /// The first measurement is cached, so that every later run holds contestants to the same limit.
    fn timing(&self, prepared: &Prepared, examples: &[&JurySubmission]) -> Result<Timing, Error> {
        let record = self.record_path(prepared, examples).filter(|_| !examples.is_empty());
        let recorded = || serde_json::from_slice(&std::fs::read(record.as_ref()?).ok()?).ok();
        if let Some(timing) = recorded() {
            return Ok(timing);
        }
        let timed = Vec::from_iter(examples.iter().copied().zip(self.time(prepared, examples)?));
        let is_unfinished = |&index: &usize| {
            let (example, outcome) = &timed[index];
            matches!(outcome.verdict, Verdict::CompileError | Verdict::JudgeError)
                || runs_in_time(example, outcome).any(|run| was_cut_short(example, run))
        };
        let timing = Timing {
            slowest: self.time_needed(&prepared.problem, &timed),
            unfinished: (0..timed.len()).filter(is_unfinished).collect(),
        };
        let mut results = timed.iter().flat_map(|(_, outcome)| &outcome.cases);
        let is_sound = timing.slowest.is_some() && results.all(|case| case.verdict != Verdict::JudgeError);
        if let (Some(path), Ok(text), true) = (&record, serde_json::to_vec(&timing), is_sound) {
            _ = folders::write_first(path, &text);
        }
        Ok(recorded().unwrap_or(timing))
    }

    fn time(&self, prepared: &Prepared, examples: &[&JurySubmission]) -> Result<Vec<Outcome>, Error> {
        let cases = &prepared.problem.cases;
        let entry = |example: &&JurySubmission| Job {
            name: example.name.clone(),
            time_limit: Some(MEASURING_LIMIT),
            cases: Some((0..cases.len()).filter(|&case| example.sets_time_limit_on(case)).collect()),
            ..Job::new(prepared, example.source.clone())
        };
        let mut outcomes = BTreeMap::new();
        self.judge_all(&Vec::from_iter(examples.iter().map(entry)), None, &mut |event| {
            if let Event::Done { job: entry, outcome } = event {
                outcomes.insert(entry, *outcome);
            }
            ControlFlow::Continue(())
        })?;
        Ok(outcomes.into_values().collect())
    }

    fn record_path(&self, prepared: &Prepared, examples: &[&JurySubmission]) -> Option<PathBuf> {
        let identify =
            |example: &&JurySubmission| Some(self.builder.identify(&example.source).ok()?.fingerprint);
        let key = key::of(
            "time limit",
            (self.fingerprint(prepared), Vec::from_iter(examples.iter().map(identify))),
        );
        Some(folders::cache().ok()?.join("time-limits").join(format!("{}.json", &key.to_hex()[..32])))
    }
}
