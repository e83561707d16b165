//! Judges the jury submissions, and holds each to its expectation.
//!
//! Each is judged twice: with extra time until its margin is settled, and then as `judge run` would. The engine
//! reuses every result that tells what the real limit gives, so few cases are run twice.

use super::{Check, ExpectationStatus, Judged, Severity, Verifier};
use crate::base::units::show_count;
use crate::base::{spelling, text};
use crate::engine::{Error, Job, SkipPolicy};
use crate::model::{Authoring, CaseResult, Expectation, JurySubmission, Outcome, Problem, Scoring, Verdict};
use crate::score::{self, Mismatch, Shortfall};
use crate::toolchain::build;
use crate::toolchain::language::Error::{Missing, Unusable};

impl Verifier<'_> {
    pub(super) fn check_submissions(&mut self) -> Result<(), Error> {
        let all = self.problem().authoring.jury_submissions.clone();
        self.report_unknown_names();
        if all.is_empty() {
            self.add(Check::Submissions.found(Severity::Note, "there are no jury submissions".to_owned()));
            return Ok(());
        }
        let timed = self.check_time_limit();
        let mut slowest_accepted = None;
        let outcomes = self.judge_submissions(&timed)?;
        self.count(outcomes.iter().flatten().chain(&timed));
        for (jury, [outcome, relaxed]) in all.iter().zip(outcomes) {
            if jury.is_meant_to_be_accepted() && relaxed.verdict == Verdict::Accepted {
                // A language's own factor on the limit is taken out again.
                let factor = outcome.limits.cpu.div_duration_f64(self.problem().limits.cpu);
                let slowest = relaxed.cases.iter().map(|case| case.usage.cpu.div_f64(factor)).max();
                slowest_accepted = slowest_accepted.max(slowest);
            }
            let own_guesses = outcome.guesses.iter().skip(self.problem().guesses.len());
            let notes = own_guesses
                .map(|guess| Check::Submissions.found_in(Severity::Note, &jury.name, format!("({guess})")));
            self.found.findings.extend(notes);
            let status = if outcome.verdict == Verdict::JudgeError {
                self.explain_unjudged(jury, &outcome)
            } else {
                self.hold_to_expectation(jury, &outcome, &relaxed)
            };
            self.found.submissions.push(Judged { outcome, status, tolerance_share: None });
            self.relaxed.push(relaxed);
        }
        let count = |status| self.found.submissions.iter().filter(|judged| judged.status == status).count();
        let (met, missed) = (count(ExpectationStatus::Met), count(ExpectationStatus::Missed));
        let mut covered = format!("{met} of {} as expected", show_count(all.len(), "submission"));
        if met + missed < all.len() {
            covered += &format!(", {} not judged", all.len() - met - missed);
        }
        self.found.covered.push((Check::Submissions, covered));
        self.suggest_time_limit(slowest_accepted);
        Ok(())
    }

    fn report_unknown_names(&mut self) {
        let Authoring { expected, jury_submissions, .. } = &self.prepared.problem.authoring;
        let known = || jury_submissions.iter().map(|jury| jury.name.as_str());
        for name in expected.keys().filter(|name| !known().any(|known| known == *name)) {
            let nearest = known().find(|known| known.ends_with(&format!("/{name}")));
            let remedy = nearest.or_else(|| spelling::nearest(name, known())).map_or_else(
                || "name it by its path below submissions/".to_owned(),
                |nearest| format!("did you mean `{nearest}`?"),
            );
            let message = format!("[expect] names `{name}`, which is not a jury submission; {remedy}");
            self.found.findings.push(Check::Submissions.found(Severity::Error, message));
        }
    }

    /// Each submission's outcome under the real limit, and with extra time. `timed` may have run some already.
    fn judge_submissions(&self, timed: &[Outcome]) -> Result<Vec<[Outcome; 2]>, Error> {
        let problem = self.problem();
        // The slow ones go first. The accepted ones fill the gaps, since any number of workers can share their cases.
        let mut order = Vec::from_iter(problem.authoring.jury_submissions.iter().enumerate());
        order.sort_by_key(|(_, jury)| (!jury.is_meant_to_be_too_slow(), jury.is_meant_to_be_accepted()));
        // Rules speak of every case, but one TLE with extra time settles a margin.
        let has_rules = |jury: &JurySubmission| matches!(jury.expectation, Expectation::Rules(_));
        let time_limit = Some(problem.limits.cpu.mul_f64(problem.timing.margins.too_slow.max(1.0)));
        let relaxed = Vec::from_iter(order.iter().map(|(_, jury)| Job {
            time_limit,
            is_margin: true,
            cases: Some(
                (0..problem.cases.len()).filter(|&case| needs_extra_time(problem, jury, case)).collect(),
            ),
            skip_policy: if has_rules(jury) { SkipPolicy::AfterTimeLimitInSubtask } else { SkipPolicy::Lazy },
            earlier: timed.iter().find(|outcome| outcome.submission == jury.name),
            ..Job::of_jury(&self.prepared, jury)
        }));
        let relaxed = self.judge.judge_each("judging", &relaxed)?;
        let real = Vec::from_iter(order.iter().zip(&relaxed).map(|((_, jury), relaxed)| {
            // Without a TLE, cases were left out only because the checker hung.
            let goes_on = has_rules(jury) && has_timed_out(relaxed);
            let is_wanted = |&case: &usize| {
                goes_on
                    || relaxed.cases[case].verdict != Verdict::Skipped
                    || !needs_extra_time(problem, jury, case)
            };
            Job {
                cases: Some((0..relaxed.cases.len()).filter(is_wanted).collect()),
                skip_policy: if has_rules(jury) { SkipPolicy::Never } else { SkipPolicy::Lazy },
                earlier: Some(relaxed),
                ..Job::of_jury(&self.prepared, jury)
            }
        }));
        let real = self.judge.judge_each("judging under the limit", &real)?;
        let mut judged =
            Vec::from_iter(order.iter().map(|(index, _)| *index).zip(real.into_iter().zip(relaxed)));
        judged.sort_by_key(|(index, _)| *index);
        Ok(judged.into_iter().map(|(_, outcomes)| outcomes.into()).collect())
    }

    fn explain_unjudged(&mut self, jury: &JurySubmission, outcome: &Outcome) -> ExpectationStatus {
        let mut results = outcome.cases.iter().zip(&self.problem().cases);
        let unexplained =
            results.find(|(result, case)| result.verdict == Verdict::JudgeError && self.is_judgeable(case));
        let cause = outcome
            .fault
            .clone()
            .or(unexplained.map(|(result, _)| format!("{}: {}", result.name, result.message)));
        // A case that cannot be judged has been reported already, with its remedy.
        let Some(cause) = cause else { return ExpectationStatus::NotJudged };
        self.add(Check::Submissions.found_in(
            Severity::JudgeError,
            &jury.name,
            format!("could not be judged: {cause}"),
        ));
        match self.judge.compile(self.problem(), &jury.source, None) {
            Err(build::Error::Unsupported(_) | build::Error::Language(Missing { .. } | Unusable { .. })) => {
                ExpectationStatus::MissingLanguage
            }
            _ => ExpectationStatus::NotJudged,
        }
    }

    fn hold_to_expectation(
        &mut self,
        jury: &JurySubmission,
        outcome: &Outcome,
        relaxed: &Outcome,
    ) -> ExpectationStatus {
        let Shortfall { mut errors, warnings } = score::shortfall(self.problem(), jury, outcome);
        // The legacy Kattis format lets a submission earn its verdict anywhere within the margin of CPU time.
        let has_idled =
            |case: &CaseResult| case.verdict == Verdict::TimeLimit && case.usage.cpu <= outcome.limits.cpu;
        let passes_with_extra_time = !errors.is_empty()
            && !outcome.cases.iter().any(has_idled)
            && matches!(jury.expectation, Expectation::PackageVerdict(_))
            && score::shortfall(self.problem(), jury, relaxed).errors.is_empty();
        if passes_with_extra_time {
            errors.clear();
        }
        let status = if errors.is_empty() { ExpectationStatus::Met } else { ExpectationStatus::Missed };
        for error in errors {
            let predicate = with_cause(error, outcome);
            self.add(Check::Submissions.found_in(Severity::Error, &jury.name, predicate));
        }
        for warning in warnings {
            self.add(Check::Submissions.found_in(Severity::Warning, &jury.name, warning));
        }
        if status == ExpectationStatus::Met {
            self.check_margins(jury, outcome, relaxed);
        }
        status
    }
}

/// A case that the package ignores changes no score. It has a margin only for a submission that is filed by its speed.
fn needs_extra_time(problem: &Problem, jury: &JurySubmission, case: usize) -> bool {
    let Scoring::Graded(grading) = &problem.scoring else { return true };
    jury.is_meant_to_be_accepted()
        || jury.is_meant_to_be_too_slow()
        || !grading.root.subgroups().any(|group| group.is_ignored && group.cases.contains(&case))
}

pub(super) fn has_timed_out(outcome: &Outcome) -> bool {
    outcome.cases.iter().any(|case| case.verdict == Verdict::TimeLimit)
}

/// Adds the compiler's message, or that of the mismatch's case, or else of the first failure.
fn with_cause(Mismatch { text, case }: Mismatch, outcome: &Outcome) -> String {
    if outcome.verdict == Verdict::CompileError {
        let message = text::excerpt(outcome.compile_message.as_bytes()).unwrap_or_default();
        return format!("{text}\n{}", message.trim_end());
    }
    let failures = || outcome.cases.iter().filter(|case| case.verdict.is_failure());
    match failures().find(|failure| Some(&failure.name) == case.as_ref()).or_else(|| failures().next()) {
        Some(case) => format!("{text}\n{}: {}", case.name, case.message),
        None => text,
    }
}
