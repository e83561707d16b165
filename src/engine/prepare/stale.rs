//! Finds the stored answers that the reference no longer agrees with.

use std::path::{Path, PathBuf};

use super::{OnFailure, Prepared, Reuse};
use crate::base::text;
use crate::engine::{Judge, JudgeError, OutputChecker, Spool, started};
use crate::model::{Case, Problem, Verdict};

pub struct StaleAnswer {
    pub case: String,
    pub path: PathBuf,
    /// The reference's answer, in the cache.
    pub fresh: PathBuf,
}

#[derive(Default)]
pub struct StaleAnswers {
    pub found: Vec<StaleAnswer>,
    /// Why some answers could not be compared.
    pub failure: Option<String>,
}

impl Judge {
    /// Looks at the cases that have an answer and are `wanted`.
    pub fn stale_answers(&self, problem: &Problem, wanted: impl Fn(&Case) -> bool) -> StaleAnswers {
        let mut stale = StaleAnswers::default();
        if let Err(error) = self.find_stale_answers(problem, &wanted, &mut stale.found) {
            stale.failure = Some(format!("not every answer was compared with the reference's: {error}"));
        }
        stale
    }

    fn find_stale_answers(
        &self,
        problem: &Problem,
        wanted: &dyn Fn(&Case) -> bool,
        found: &mut Vec<StaleAnswer>,
    ) -> Result<(), JudgeError> {
        let is_answered = |(_, case): &(usize, &Case)| {
            case.answer.is_some() && case.fault.is_none() && case.recipe.is_none() && wanted(case)
        };
        let (indices, cases): (Vec<_>, Vec<_>) = problem.cases.iter().enumerate().filter(is_answered).unzip();
        if cases.is_empty() || problem.authoring.reference.is_none() || !problem.answers_are_outputs() {
            return Ok(());
        }
        let reference =
            self.reference(problem, problem.authoring.reference.as_ref(), problem.answer_source())?;
        let answers =
            self.materialize_answers(problem, &reference, &cases, Reuse::Allowed, OnFailure::Stop)?;
        let (mut prepared, mut checker, mut failure) = (None, None, None);
        for ((index, case), fresh) in indices.into_iter().zip(cases).zip(answers) {
            match (&case.answer, fresh) {
                (Some(path), Some(Ok(fresh))) if !text::are_same(path, &fresh) => {
                    let prepared = started(&mut prepared, || self.with_checkers(problem, case, &fresh))?;
                    if !agrees(prepared, &mut checker, index, [path, &fresh])? {
                        found.push(StaleAnswer { case: case.name.clone(), path: path.clone(), fresh });
                    }
                }
                (_, Some(Err(error))) => {
                    failure = failure.or(Some(error.during(format!("on {}", case.name))))
                }
                _ => {}
            }
        }
        failure.map_or(Ok(()), Err)
    }

    /// A stored answer may be wrong, so the checkers' conventions are detected on a fresh one.
    fn with_checkers(&self, problem: &Problem, case: &Case, fresh: &Path) -> Result<Prepared, JudgeError> {
        let mut prepared = self.prepare(problem.clone(), &[])?;
        if let Some(fault) = &prepared.fault {
            return Err(JudgeError::new(fault));
        }
        let read = |path| Spool::of_case_file(path, problem.policy.cleaning);
        self.detect_conventions(&mut prepared, Some((case, [read(&case.input)?, read(fresh)?])))?;
        Ok(prepared)
    }
}

/// Whether both pass as outputs against the stored answer. A checker may also fail on an answer that is wrong.
fn agrees(
    prepared: &Prepared,
    checker: &mut Option<OutputChecker>,
    index: usize,
    [stored, fresh]: [&Path; 2],
) -> Result<bool, JudgeError> {
    let problem = &prepared.problem;
    let case = &problem.cases[index];
    let mut passes = |answer: &Path, output: &Path| {
        let case = Case { answer: Some(answer.to_owned()), ..case.clone() };
        let output = Spool::of_case_file(output, problem.policy.cleaning)?;
        Ok::<_, JudgeError>(
            prepared.check_output(checker, (index, &case), &output)?.verdict == Verdict::Accepted,
        )
    };
    let is_output = case.is_sample || !problem.policy.answers_may_be_hints;
    if passes(stored, fresh).unwrap_or(false) && (!is_output || passes(stored, stored).unwrap_or(false)) {
        return Ok(true);
    }
    // The reference's answer is no better if the checker rejects it against itself.
    match passes(fresh, fresh)? {
        true => Ok(false),
        false => {
            Err(JudgeError::new(format!("the checker rejects the reference's own output on {}", case.name)))
        }
    }
}
