//! Judges the example submissions, and holds each to what its folder names.
//!
//! Each runs once, with time to spare. Its result under the real limit is then read off its times.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Check, ExpectationStatus, Inspection, Judged, Progress, Severity};
use crate::base::text;
use crate::base::units::show_count;
use crate::engine::{Error, Event, Job, MEASURING_LIMIT, SkipPolicy};
use crate::model::{Expectation, JurySubmission, Outcome, Verdict};
use crate::score::{self, Shortfall};
use crate::toolchain::build;
use crate::toolchain::language::Error::{Missing, Unusable};

impl Inspection<'_> {
    pub(super) fn check_examples(&mut self) -> Result<(), Error> {
        let examples = self.problem().examples.clone();
        if examples.is_empty() {
            self.add(Check::Submissions.found(Severity::Note, "there are no example submissions".to_owned()));
            return Ok(());
        }
        let is_inferred = self.problem().time_inference.is_some();
        let (timing, others): (Vec<_>, Vec<_>) =
            examples.iter().partition(|example| is_inferred && example.sets_time_limit);
        let mut judged = self.run_examples("timing", timing, MEASURING_LIMIT)?;
        self.settle_time_limit(&judged);
        let margin = self.problem().limits.cpu.mul_f64(self.problem().time_margins.too_slow.max(1.0));
        judged.extend(self.run_examples("judging", others, margin)?);
        judged.sort_by_key(|(example, _)| examples.iter().position(|other| other.name == example.name));

        for (example, unhurried) in judged {
            let outcome = self.under_time_limit(&unhurried);
            let standing = if outcome.verdict == Verdict::JudgeError {
                self.explain_unjudged(example, &outcome)
            } else {
                self.hold_to_expectation(example, &outcome, &unhurried)
            };
            self.found.examples.push(Judged { outcome, standing, tolerance_share: None });
        }
        let standing = |standing| self.found.examples.iter().filter(|it| it.standing == standing).count();
        let (met, missed) = (standing(ExpectationStatus::Met), standing(ExpectationStatus::Missed));
        let mut covered = format!("{met} of {} as expected", show_count(examples.len(), "submission"));
        if met + missed < examples.len() {
            covered += &format!(", {} not judged", examples.len() - met - missed);
        }
        self.found.covered.push((Check::Submissions, covered));
        Ok(())
    }

    fn run_examples<'e>(
        &self,
        stage: &'static str,
        mut examples: Vec<&'e JurySubmission>,
        time_limit: Duration,
    ) -> Result<Vec<(&'e JurySubmission, Outcome)>, Error> {
        // The slow ones go first, so that the quick ones fill the gaps.
        examples.sort_by_key(|example| !example.is_meant_to_be_too_slow());
        let entry = |example: &&JurySubmission| Job {
            name: example.name.clone(),
            time_limit: Some(time_limit),
            skip_policy: match example.expectation {
                Expectation::Rules(_) => SkipPolicy::Never,
                _ => SkipPolicy::Lazy,
            },
            ..Job::new(&self.prepared, example.source.clone())
        };
        let outcomes = self.run_entries(stage, &Vec::from_iter(examples.iter().map(entry)))?;
        Ok(examples.into_iter().zip(outcomes).collect())
    }

    /// Gives the outcomes in the entries' order.
    pub(super) fn run_entries(&self, stage: &'static str, entries: &[Job]) -> Result<Vec<Outcome>, Error> {
        let (on_progress, all) = (self.on_progress, self.problem().cases.len());
        on_progress(Progress::Stage(
            stage,
            entries.iter().map(|entry| entry.cases.as_ref().map_or(all, Vec::len)).sum(),
        ));
        let mut outcomes = vec![None; entries.len()];
        self.judge.judge_all(entries, None, &mut |event| {
            match event {
                Event::Case { .. } => on_progress(Progress::Step),
                Event::Done { job: entry, outcome } => outcomes[entry] = Some(*outcome),
            }
            ControlFlow::Continue(())
        })?;
        outcomes.into_iter().map(|outcome| outcome.ok_or(Error::Interrupted)).collect()
    }

    fn explain_unjudged(&mut self, example: &JurySubmission, outcome: &Outcome) -> ExpectationStatus {
        let mut results = outcome.cases.iter().zip(&self.problem().cases);
        let unexplained =
            results.find(|(result, case)| result.verdict == Verdict::JudgeError && self.is_whole(case));
        let cause = outcome
            .fault
            .clone()
            .or(unexplained.map(|(result, _)| format!("{}: {}", result.name, result.message)));
        // A case that is not whole is an error already, and one that says what to mend.
        let Some(cause) = cause else { return ExpectationStatus::NotJudged };
        self.add(Check::Submissions.found_in(
            Severity::JudgeError,
            &example.name,
            format!("could not be judged: {cause}"),
        ));
        match self.judge.builder().build(&example.source, self.problem().build_limits) {
            Err(build::Error::Unsupported(_) | build::Error::Language(Missing { .. } | Unusable { .. })) => {
                ExpectationStatus::MissingLanguage
            }
            _ => ExpectationStatus::NotJudged,
        }
    }

    fn hold_to_expectation(
        &mut self,
        example: &JurySubmission,
        outcome: &Outcome,
        unhurried: &Outcome,
    ) -> ExpectationStatus {
        let Shortfall { mut errors, warnings } = score::shortfall(self.problem(), example, outcome);
        // The legacy Kattis format lets a submission earn its verdict anywhere within the margin.
        let passes_unhurried = !errors.is_empty()
            && matches!(example.expectation, Expectation::PackageVerdict(_))
            && score::shortfall(self.problem(), example, unhurried).errors.is_empty();
        if passes_unhurried {
            errors.clear();
        }
        let standing = if errors.is_empty() { ExpectationStatus::Met } else { ExpectationStatus::Missed };
        for error in errors {
            let predicate = with_cause(error, outcome);
            self.add(Check::Submissions.found_in(Severity::Error, &example.name, predicate));
        }
        for warning in warnings {
            self.add(Check::Submissions.found_in(Severity::Warning, &example.name, warning));
        }
        if standing == ExpectationStatus::Met {
            self.check_margins(example, outcome, unhurried);
        }
        standing
    }
}

/// Adds the compiler's words, or the message of the case that the error names, or else of the first failure.
fn with_cause(error: String, outcome: &Outcome) -> String {
    if outcome.verdict == Verdict::CompileError {
        return format!(
            "{error}\n{}",
            text::excerpt(outcome.compile_message.as_bytes()).unwrap_or_default().trim_end()
        );
    }
    let mut failures = outcome.cases.iter().filter(|case| case.verdict.is_failure());
    match failures
        .clone()
        .find(|case| error.contains(&format!(" on {},", case.name)))
        .or_else(|| failures.next())
    {
        Some(case) => format!("{error}\n{}: {}", case.name, case.message),
        None => error,
    }
}
