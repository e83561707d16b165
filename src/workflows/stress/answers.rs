//! Works out where the answer to a drawn input comes from.
//!
//! An interactor may read an answer file, and nothing says whether it does or how one is made. So each
//! way of making one is tried on the problem's own cases, whose answers are known.

use super::Error;
use crate::base::text;
use crate::engine::{Judge, JudgeError, Rules, Runner, Spool, WallLimit};
use crate::model::{Case, Problem, Verdict};

/// How the message of such a `JE` starts.
pub const REFERENCE_FAILED: &str = "the reference failed";
/// How many of the problem's cases the reference is tried on. It may be a brute force, so they are the smallest.
const PROBES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    /// What the reference prints, given the input on stdin.
    Printed,
    /// What the interactor writes for the checker, when the reference plays.
    Played,
    /// A copy of the input.
    Copied,
    /// The interactor judges alone.
    Empty,
}

impl Answers {
    /// `problem` has its own cases, and the reference that is to be used.
    pub fn find(judge: &Judge, problem: &Problem, rules: &Rules) -> Result<Self, Error> {
        let Some(interactor) = &rules.interactor else { return Ok(Self::Printed) };
        let usual = if rules.checks_written() { Self::Played } else { Self::Empty };
        let mut cases = answered_cases(problem);
        if cases.is_empty() {
            return Ok(usual);
        }
        let is_copy = |case: &&Case| rules.files(case).is_ok_and(|[input, answer]| is_same(&input, &answer));
        // Where there is a checker, the answer is for it, and a likeness to the input would be chance.
        let judges_alone = usual == Self::Empty;
        if judges_alone && cases.iter().all(is_copy) {
            return Ok(Self::Copied);
        }
        cases.sort_by_cached_key(|case| case.input.metadata().map_or(u64::MAX, |file| file.len()));
        cases.truncate(PROBES);
        if judges_alone && prints_answers(judge, problem, rules, &cases)? {
            return Ok(Self::Printed);
        }
        let mut reference = judge.reference(problem, rules)?.ok_or(Error::NoReference)?()?;
        for case in cases {
            let [input, answer] = rules.files(case)?;
            let mut passes = |answer: &Spool| {
                reference.run_on(case, &input, answer, WallLimit::Extended).result.verdict
                    == Verdict::Accepted
            };
            // A reference that fails either way shows nothing here. The search reports it if it matters.
            if !passes(&Spool::default()) && passes(&answer) {
                return Err(Error::UnknownAnswers {
                    interactor: interactor.title.clone(),
                    case: case.name.clone(),
                });
            }
        }
        Ok(usual)
    }

    /// The rules that the reference runs under.
    pub fn rules(self, rules: &Rules) -> Rules {
        let interactor = rules.interactor.clone().filter(|_| self != Self::Printed);
        Rules { interactor, ..rules.clone() }
    }

    /// If not, a failure has to be borne out by the reference, which plays the same input.
    pub fn come_from_the_reference(self) -> bool {
        matches!(self, Self::Printed | Self::Played)
    }

    pub fn make(
        self,
        case: &Case,
        input: &Spool,
        reference: Option<&mut Runner>,
    ) -> Result<Spool, JudgeError> {
        match reference.filter(|_| self.come_from_the_reference()) {
            Some(reference) => reference.answer(case, input).map_err(|fault| fault.during(REFERENCE_FAILED)),
            None if self == Self::Copied => {
                input.reader().and_then(Spool::copied).map_err(JudgeError::temporary_file)
            }
            None => Ok(Spool::default()),
        }
    }
}

/// Only an interactor that judges alone, and has no answers to read, can do without.
pub fn need_a_reference(problem: &Problem) -> bool {
    !problem.interactor_judges_alone() || !answered_cases(problem).is_empty()
}

/// The cases with an answer that an interactor might read.
fn answered_cases(problem: &Problem) -> Vec<&Case> {
    let has_answer = |case: &&Case| {
        case.answer.as_ref().is_some_and(|answer| answer.metadata().is_ok_and(|file| file.len() > 0))
    };
    problem.cases.iter().filter(|case| case.fault.is_none()).filter(has_answer).collect()
}

/// Whether the reference, run without the interactor, prints the answer of each case.
fn prints_answers(judge: &Judge, problem: &Problem, rules: &Rules, cases: &[&Case]) -> Result<bool, Error> {
    // Most references are players, which may spin when nobody replies. The problem's limits end that soon.
    let strict = Problem { tool_limits: Some(problem.limits), ..problem.clone() };
    let mut reference =
        judge.reference(&strict, &Answers::Printed.rules(rules))?.ok_or(Error::NoReference)?()?;
    Ok(cases.iter().all(|case| {
        let files = rules.files(case);
        files.is_ok_and(|[input, answer]| {
            reference.answer(case, &input).is_ok_and(|printed| is_same(&printed, &answer))
        })
    }))
}

fn is_same(left: &Spool, right: &Spool) -> bool {
    let [left, right] = [left, right].map(|spool| spool.reader().and_then(text::digest).ok());
    left.is_some() && left == right
}
