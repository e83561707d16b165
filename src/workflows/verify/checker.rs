//! Tries the problem's own checker on outputs that it should reject without crashing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::junk::Junk;
use super::{Check, Finding, Severity, Verifier};
use crate::base::text;
use crate::base::units::{MIB, show_count};
use crate::engine::{Error, OutputChecker, Spool};
use crate::model::{Case, CaseResult, Points, Scoring, TaskType, Verdict};

const MAX_CASES: usize = 10;
const MAX_FILE_BYTES: u64 = MIB;

impl Verifier<'_> {
    pub(super) fn check_checker(&mut self) -> Result<(), Error> {
        let problem = self.problem();
        if matches!(problem.task, TaskType::Interactive { .. }) {
            return self.check_interactor();
        }
        if problem.task.checkers().is_empty() || !problem.answers_are_outputs() {
            return Ok(());
        }
        let (cases, has_timed_out) = (self.trial_cases(), AtomicBool::new(false));
        // One for each kind of junk, from the first case that shows a fault.
        let findings = self.judge.each("trying the checker", &Junk::ALL, |checker, &junk| {
            cases
                .iter()
                .take_while(|_| !has_timed_out.load(Relaxed))
                .find_map(|(index, answer)| self.try_junk(checker, *index, junk, answer, &has_timed_out))
        })?;
        if !cases.is_empty() {
            let covered = format!(
                "tried with empty, truncated and junk outputs on {}",
                show_count(cases.len(), "case")
            );
            self.found.covered.push((Check::Checker, covered));
        }
        self.found.findings.extend(findings.into_iter().flatten());
        Ok(())
    }

    /// Some cases from all over the test data, and the smallest of them, each with its answer.
    fn trial_cases(&self) -> Vec<(usize, String)> {
        let cases = &self.problem().cases;
        let size = |case: &Case| {
            let sizes =
                [&case.input, case.answer.as_ref()?].map(|path| path.metadata().map(|file| file.len()));
            sizes.into_iter().map(Result::ok).max().flatten()
        };
        // An answer that the checker rejects has been reported, or is only a hint.
        let is_reported =
            |case: &Case| self.found.of(Check::Answers).any(|it| it.subject.as_ref() == Some(&case.name));
        let mut usable = Vec::from_iter(
            (0..cases.len()).filter(|&index| self.is_judgeable(&cases[index]) && !is_reported(&cases[index])),
        );
        let smallest = usable.iter().filter_map(|&index| size(&cases[index])).min().unwrap_or(0);
        usable.retain(|&index| size(&cases[index]).is_some_and(|size| size <= smallest.max(MAX_FILE_BYTES)));
        let spread = usable.iter().step_by(usable.len().div_ceil(MAX_CASES).max(1));
        let answer =
            |index: usize| text::open_regular(cases[index].answer.as_ref()?).and_then(text::read_clean).ok();
        spread.filter_map(|&index| Some((index, answer(index)?))).collect()
    }

    fn try_junk(
        &self,
        checker: &mut Option<OutputChecker>,
        index: usize,
        junk: Junk,
        answer: &str,
        has_timed_out: &AtomicBool,
    ) -> Option<Finding> {
        let case = &self.problem().cases[index];
        let what = format!("{} on {}", junk.describe("output"), case.name);
        let is_worthless = matches!(junk, Junk::Empty | Junk::Garbage);
        let crashed = |cause: &str| match junk {
            // Nearly every short Python checker does, and few programs print such bytes.
            Junk::NotText => (Severity::Note, crash("checker", &what, cause)),
            _ => (Severity::Warning, crash("checker", &what, cause)),
        };
        let key = || self.key_of_case("checked junk", case, junk as u32);
        let ask = |output| self.prepared.ask_checker(checker, case, &Spool::Memory(output));
        let checked = self.judge.memo().get_or_try(key, || junk.made_from(answer).map(ask).transpose());
        let (severity, message) = match checked.transpose()?.map(|it| self.prepared.with_points(index, it)) {
            Ok(CaseResult { verdict: Verdict::Accepted, .. }) => match junk {
                // `Garbage` shows the same fault.
                Junk::NotText => return None,
                // Any numbers may do in some problems, and many juries forgive what follows a right output.
                Junk::HugeNumbers | Junk::NegativeNumbers | Junk::Extended => {
                    (Severity::Note, format!("the checker accepts {what}"))
                }
                _ => (Severity::Warning, format!("the checker accepts {what}; have it reject that")),
            },
            Ok(CaseResult {
                points: Some(Points::Fraction(share)), verdict: Verdict::WrongAnswer, ..
            }) if is_worthless && share > 0.0 && matches!(self.problem().scoring, Scoring::Subtasks(_)) => {
                (Severity::Warning, format!("the checker gives points for {what}"))
            }
            Ok(CaseResult { verdict: Verdict::JudgeError, message, .. }) => crashed(&message),
            Ok(_) => return None,
            Err(error) => {
                has_timed_out.fetch_or(error.is_timeout(), Relaxed);
                crashed(&error.message)
            }
        };
        Some(Check::Checker.found(severity, message))
    }
}

pub(super) fn crash(program: &str, what: &str, cause: &str) -> String {
    format!("the {program} crashes on {what}, which would be JE; have it reject that\n{cause}")
}
