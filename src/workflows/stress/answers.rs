//! Guesses where the answer to a drawn input comes from, in an interactive problem that does not say.
//!
//! Each way of making an answer is tried on the problem's own cases, whose answers are known.

use super::Error;
use crate::base::text;
use crate::engine::{Judge, Prepared, Spool, WallLimit};
use crate::model::{AnswerSource, Case, Problem, Source, Verdict};

/// How many of the problem's cases the reference is tried on. It may be a brute force, so they are the smallest.
const MAX_TRIED: usize = 3;

/// As declared, or else as guessed, which is added to the problem's guesses.
pub fn source(
    judge: &Judge,
    prepared: &mut Prepared,
    reference: Option<&Source>,
) -> Result<AnswerSource, Error> {
    if !prepared.task.has_transcript() || prepared.problem.authoring.answers.is_some() {
        return Ok(prepared.problem.answer_source());
    }
    let guess = guess(judge, prepared, reference)?;
    let meaning = match guess {
        AnswerSource::Reference => "what the reference prints",
        AnswerSource::Interactor => "what the interactor writes when the reference plays",
        AnswerSource::Input => "a copy of the input",
        AnswerSource::None => "empty",
    };
    prepared.problem.add_guess(format!(
        "each answer file is taken to be {meaning}; `answers` in problem.toml or --answers overrides that"
    ));
    Ok(guess)
}

fn guess(judge: &Judge, prepared: &Prepared, program: Option<&Source>) -> Result<AnswerSource, Error> {
    let problem = &prepared.problem;
    let (usual, mut cases) = (problem.answer_source(), answered_cases(problem));
    if cases.is_empty() {
        return Ok(usual);
    }
    // Where there is a checker, the answer is for it, and a likeness to the input would be chance.
    let judges_alone = usual == AnswerSource::None;
    let is_copy = |case: &&Case| prepared.files(case).is_ok_and(|[input, answer]| is_same(&input, &answer));
    if judges_alone && cases.iter().all(is_copy) {
        return Ok(AnswerSource::Input);
    }
    cases.sort_by_cached_key(|case| case.input.metadata().map_or(u64::MAX, |file| file.len()));
    cases.truncate(MAX_TRIED);
    if judges_alone {
        // Most references are players, which may spin when nobody replies. The problem's limits end that soon.
        let alone = judge.reference(problem, program, AnswerSource::Reference)?.with_limits(problem.limits);
        let mut runner = None;
        let prints_answer = |case: &&Case| {
            prepared.files(case).is_ok_and(|[input, answer]| {
                alone.answer(&mut runner, case, &input).is_ok_and(|printed| is_same(&printed, &answer))
            })
        };
        if cases.iter().all(prints_answer) {
            return Ok(AnswerSource::Reference);
        }
    }
    let (player, mut runner) = (judge.reference(problem, program, usual)?, None);
    for case in cases {
        let ([input, answer], runner) = (prepared.files(case)?, player.runner(&mut runner)?);
        let mut passes = |answer| {
            runner.run(case, &input, answer, WallLimit::Extended).result.verdict == Verdict::Accepted
        };
        // A reference that fails either way shows nothing here. The search reports it if it matters.
        let empty = Spool::default();
        if !passes(&empty) && passes(&answer) {
            let interactor =
                problem.task.interactor().map(|interactor| interactor.program.name()).unwrap_or_default();
            return Err(Error::UnknownAnswers { interactor, case: case.name.clone() });
        }
    }
    Ok(usual)
}

/// Without `answers`, only an interactor that judges alone, and has no answers to read, can do without.
pub fn need_a_reference(problem: &Problem) -> bool {
    problem.answer_source().runs_reference()
        || problem.task.has_transcript()
            && problem.authoring.answers.is_none()
            && !answered_cases(problem).is_empty()
}

/// The cases with an answer that an interactor might read.
fn answered_cases(problem: &Problem) -> Vec<&Case> {
    let has_answer = |case: &&Case| {
        case.answer.as_ref().is_some_and(|answer| answer.metadata().is_ok_and(|file| file.len() > 0))
    };
    problem.cases.iter().filter(|case| case.fault.is_none()).filter(has_answer).collect()
}

fn is_same(left: &Spool, right: &Spool) -> bool {
    let [left, right] = [left, right].map(|spool| spool.reader().and_then(text::digest).ok());
    left.is_some() && left == right
}
