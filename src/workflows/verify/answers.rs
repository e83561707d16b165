//! Checks that the checker accepts every answer, that the reference agrees, and that sample outputs get their due.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Check, Finding, Severity, Verifier};
use crate::base::key::Key;
use crate::base::units::show_count;
use crate::compare::Precision;
use crate::engine::{Error, JudgeError, OnFailure, OutputChecker, Reuse, Spool};
use crate::model::{Case, CaseResult, Cleaning, ValidatorTest, ValidatorTestKind, Verdict};

const RECOMPUTE: &str = "if the answer is outdated, `judge gen --recompute` replaces it";

/// How close the reference came to each case's answer, by the case's index.
pub type Agreement = Vec<(usize, Precision)>;

impl Verifier<'_> {
    /// Reports the cases that no submission can be judged on, but for those that the inputs' check has.
    pub(super) fn report_unjudgeable_cases(&mut self, as_given: &[Case]) {
        let mut findings = Vec::new();
        for (case, given) in
            self.problem().cases.iter().zip(as_given).filter(|(case, _)| !self.is_judgeable(case))
        {
            let (check, severity) = match (&given.fault, &case.fault) {
                _ if self.unmade.contains(&case.name) => (Check::Problem, Severity::JudgeError),
                (Some(_), _) if self.found.wants(Check::Inputs) => continue,
                (Some(_), _) => (Check::Problem, Severity::Error),
                // The reference failed to compute its answer.
                (None, Some(_)) => (Check::Answers, Severity::JudgeError),
                (None, None) => (Check::Answers, Severity::Error),
            };
            if let Err(fault) = self.prepared.files(case) {
                findings.push(check.found_in(severity, &case.name, format!("cannot be judged: {fault}")));
            }
        }
        self.found.findings.extend(findings);
    }

    /// `as_given` holds the cases from before the reference computed their missing answers.
    pub(super) fn check_answers(&mut self, as_given: &[Case]) -> Result<Agreement, Error> {
        let problem = self.problem();
        if !problem.answers_are_outputs() {
            if problem
                .authoring
                .validator_tests
                .iter()
                .any(|test| test.kind != ValidatorTestKind::InvalidInput)
            {
                let message =
                    "the example outputs were not checked, since this problem is interactive or multi-pass";
                self.add(Check::Answers.found(Severity::Warning, message.to_owned()));
            }
            return Ok(Vec::new());
        }
        let mut seen = HashSet::new();
        let is_new = |&index: &usize| {
            let case = &problem.cases[index];
            self.is_judgeable(case) && seen.insert((&case.input, &case.answer, &case.settings.checker_args))
        };
        let mut cases: Vec<_> = (0..problem.cases.len()).filter(is_new).collect();
        let mut covered = format!("{}, by the checker", show_count(cases.len(), "answer"));
        let mut findings = self.check_as_outputs(&cases)?;
        findings.extend(self.check_example_outputs()?);

        cases.retain(|&index| as_given[index].answer.is_some());
        let mut agreement = Vec::new();
        if problem.authoring.reference.is_some() {
            match self.compare_with_reference(&cases) {
                Ok(results) => {
                    covered += " and the reference";
                    for (&index, agreed) in cases.iter().zip(results) {
                        match agreed {
                            Ok(precision) => agreement.push((index, precision)),
                            Err(finding) => findings.push(finding),
                        }
                    }
                }
                Err(error) => findings.push(Check::Answers.found(Severity::JudgeError, error.message)),
            }
        }
        self.found.covered.push((Check::Answers, covered));
        self.found.findings.extend(findings);
        Ok(agreement)
    }

    fn check_as_outputs(&self, cases: &[usize]) -> Result<Vec<Finding>, Error> {
        let (problem, has_timed_out) = (self.problem(), AtomicBool::new(false));
        let findings = self.judge.each("checking answers", cases, |output_checker, &index| {
            let case = Some(&problem.cases[index]).filter(|_| !has_timed_out.load(Relaxed))?;
            let checked = self.check_file(output_checker, case, case.answer.as_deref()?);
            let checked = checked.map(|result| self.prepared.with_points(index, result));
            // A package's secret answer may be only a hint to its checker.
            let most = if problem.policy.answers_may_be_hints && !case.is_sample {
                Severity::Warning
            } else {
                Severity::JudgeError
            };
            let (severity, predicate) = match checked {
                Ok(result) if result.verdict == Verdict::Accepted => return None,
                Ok(result) => {
                    let remedy =
                        problem.authoring.reference.as_ref().filter(|_| most == Severity::JudgeError);
                    let remedy = remedy.map(|_| format!("\n{RECOMPUTE}")).unwrap_or_default();
                    (
                        Severity::Error,
                        format!("has an answer that the checker rejects: {}{remedy}", result.message),
                    )
                }
                Err(fault) => {
                    has_timed_out.fetch_or(fault.is_timeout(), Relaxed);
                    (Severity::JudgeError, format!("has an answer that cannot be checked: {fault}"))
                }
            };
            Some(Check::Answers.found_in(severity.min(most), &case.name, predicate))
        })?;
        Ok(findings.into_iter().flatten().collect())
    }

    fn check_example_outputs(&self) -> Result<Vec<Finding>, Error> {
        let findings = self.judge.each(
            "checking outputs",
            &self.problem().authoring.validator_tests,
            |output_checker, ValidatorTest { case, kind }| {
                let (output, should_pass) = match kind {
                    ValidatorTestKind::InvalidInput => return None,
                    ValidatorTestKind::InvalidOutput(output) => (output, false),
                    ValidatorTestKind::ValidOutput(output) => (output, true),
                };
                let (severity, predicate) = match self.check_file(output_checker, case, output) {
                    Ok(result) if (result.verdict == Verdict::Accepted) == should_pass => return None,
                    Ok(result) if should_pass => {
                        (Severity::Error, format!("should be accepted, but is not: {}", result.message))
                    }
                    Ok(_) => (Severity::Error, "should be rejected, but is accepted".to_owned()),
                    Err(fault) => (Severity::JudgeError, format!("cannot be checked: {fault}")),
                };
                Some(Check::Answers.found_in(severity, &case.name, predicate))
            },
        )?;
        Ok(findings.into_iter().flatten().collect())
    }

    fn check_file(
        &self,
        output_checker: &mut Option<OutputChecker>,
        case: &Case,
        output: &Path,
    ) -> Result<CaseResult, JudgeError> {
        let key = || self.key_of_case("checked file", case, self.judge.memo().hash(output).ok()?);
        self.judge.memo().get_or_try(key, || {
            let output = Spool::of_case_file(output, self.problem().policy.cleaning)?;
            self.prepared.ask_checker(output_checker, case, &output)
        })
    }

    fn compare_with_reference(
        &self,
        indices: &[usize],
    ) -> Result<Vec<Result<Precision, Finding>>, JudgeError> {
        let problem = self.problem();
        let reference =
            self.judge.reference(problem, problem.authoring.reference.as_ref(), problem.answer_source())?;
        let memo = self.judge.memo();
        let key = |index: usize| self.key_of_case("agreement", &problem.cases[index], reference.key());
        let keys = Vec::from_iter(indices.iter().map(|&index| (index, key(index))));
        let is_known = |key: Option<Key>| key.and_then(|key| memo.recall::<CaseResult>(&key)).is_some();
        let unknown = Vec::from_iter(keys.iter().filter(|(_, key)| !is_known(*key)).map(|(index, _)| *index));
        let cases = Vec::from_iter(unknown.iter().map(|&index| &problem.cases[index]));
        let outputs =
            self.judge.materialize_answers(problem, &reference, &cases, Reuse::Never, OnFailure::Continue)?;
        let outputs = HashMap::<_, _>::from_iter(unknown.into_iter().zip(outputs.into_iter().flatten()));
        Ok(self.judge.each("checking the reference", &keys, |checker, &(index, key_before)| {
            let case = &problem.cases[index];
            let ask = || {
                let output = outputs.get(&index).ok_or_else(|| JudgeError::new("it was saved meanwhile"))?;
                self.prepared.ask_checker(checker, case, &Spool::of_case_file(&output.clone()?, Cleaning::None)?)
            };
            let checked = memo.get_or_try(|| key(index).filter(|&key| Some(key) == key_before), ask);
            let (severity, predicate) = match checked.map(|result| self.prepared.with_points(index, result)) {
                Ok(result) if result.verdict == Verdict::Accepted => return Ok(result.precision),
                Ok(CaseResult { message, .. }) => {
                    let answer = case.answer.as_ref().unwrap_or(&case.input).display();
                    (
                        Severity::Error,
                        format!("has an answer that the reference disagrees with: {answer}: {message}\n{RECOMPUTE}"),
                    )
                }
                Err(fault) => {
                    (Severity::JudgeError, format!("could not be compared with the reference: {fault}"))
                }
            };
            Err(Check::Answers.found_in(severity, &case.name, predicate))
        })?)
    }
}
