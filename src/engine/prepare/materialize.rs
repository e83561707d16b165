//! Makes the inputs and answers that are not in files, in the cache, so that the user's folders stay untouched.
//!
//! Each generator and each reference has one cache entry, with one file for each input that it made or answered.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::generator::{Made, invoke};
use super::{Generator, Reference};
use crate::base::cache;
use crate::base::key::{self, Key};
use crate::engine::{Judge, JudgeError, Spool};
use crate::model::{
    AnswerSource, Authoring, Case, InputRecipe, Invocation, Problem, Retries, Source, ValidatorTest,
    ValidatorTestKind,
};

/// What to do with the other cases once the reference has failed on one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnFailure {
    Continue,
    /// A reference that hangs would take its whole time limit on every case.
    Stop,
}

/// Whether a program's cached output will do. A command that checks the program itself must run it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    Allowed,
    Never,
}

impl Judge {
    /// Gives each case that has a recipe its input, or else a fault.
    pub fn materialize_inputs(
        &self,
        problem: &Problem,
        cases: &mut [Case],
        reuse: Reuse,
    ) -> Result<(), JudgeError> {
        if cases.iter().all(|case| case.recipe.is_none()) {
            return Ok(());
        }
        let recipes =
            Vec::from_iter(cases.iter().filter_map(|case| Some((&case.name, case.recipe.as_ref()?))));
        let (mut generators, reuse) = (Vec::new(), self.may_reuse(reuse));
        for (_, recipe) in &recipes {
            if let InputRecipe::Generated { generator, .. }
            | InputRecipe::Invoked(Invocation { generator, .. }) = recipe
                && !generators.contains(&generator)
            {
                generators.push(generator);
            }
        }
        let built = self.each("building generators", &generators, |(), &generator| {
            self.build_generator(generator, problem).map(|tool| (generator, (tool, OnceLock::new())))
        })?;
        let built = built.into_iter().collect::<Result<HashMap<_, _>, JudgeError>>()?;
        let made = self.each(
            "generating",
            &recipes,
            |started: &mut HashMap<Source, Generator>, &(name, recipe)| {
                let (generator, args, invocation) = match recipe {
                    InputRecipe::Text(text) => return Ok((self.cached_text(problem, name, text)?, None)),
                    InputRecipe::Generated { generator, args } => (generator, args, None),
                    InputRecipe::Invoked(run) => (&run.generator, &run.args, Some(run)),
                };
                let (tool, timeout) = &built[generator];
                let file = invocation.map_or(key::of("arguments", args), invocation_key);
                self.cached_case(key::of("generated inputs", tool), file, reuse, name, || {
                    // A generator that hangs would take its whole time limit on every case.
                    timeout.get().cloned().map_or(Ok(()), Err)?;
                    let made = if let Some(invocation) = invocation {
                        invoke(tool, invocation)
                    } else {
                        let mut running =
                            started.remove(generator).map_or_else(|| Generator::start(tool), Ok)?;
                        let printed = running.run(args);
                        started.insert(generator.clone(), running);
                        printed.map(|input| Made { input, answer: None })
                    };
                    if let Err(error) = &made
                        && error.is_timeout()
                    {
                        let error = error.clone();
                        _ = timeout.set(if invocation.is_some() {
                            error.during("skipped after another case")
                        } else {
                            error
                        });
                    }
                    made
                })
            },
        )?;
        for (case, made) in cases.iter_mut().filter(|case| case.recipe.is_some()).zip(made) {
            let is_stored =
                matches!(case.recipe.take(), Some(InputRecipe::Invoked(run)) if run.is_input_stored);
            match made {
                Err(error) => case.fault = Some(error.message),
                Ok((input, Some(_)))
                    if is_stored && key::of_file(&input).ok() != key::of_file(&case.input).ok() =>
                {
                    case.fault = Some(format!(
                        "{} has no answer, and its generator writes one for another input; store the answer \
                         too, or remove the input",
                        case.input.display()
                    ));
                }
                Ok((input, answer)) => {
                    case.answer = case.answer.take().or(answer);
                    if !is_stored {
                        case.input = input;
                    }
                }
            }
        }
        Ok(())
    }

    /// Puts the validator tests in files. Takes out those that cannot be made, and says why of each.
    pub fn materialize_validator_tests(&self, problem: &mut Problem) -> Result<Vec<String>, JudgeError> {
        let tests = std::mem::take(&mut problem.authoring.validator_tests);
        let (mut cases, kinds): (Vec<_>, Vec<_>) =
            tests.into_iter().map(|test| (test.case, test.kind)).unzip();
        let has_recipe = Vec::from_iter(cases.iter().map(|case| case.recipe.is_some()));
        self.materialize_inputs(problem, &mut cases, Reuse::Allowed)?;
        self.add_written_answers(problem, &mut cases)?;
        let mut faults = Vec::new();
        for ((case, mut kind), had_recipe) in cases.into_iter().zip(kinds).zip(has_recipe) {
            if let ValidatorTestKind::InvalidOutput(path) | ValidatorTestKind::ValidOutput(path) = &mut kind
                && let Some(text) = problem.authoring.written_outputs.get(&case.name)
            {
                *path = self.cached_text(problem, &case.name, text)?;
            }
            match &case.fault {
                Some(fault) if had_recipe => faults.push(format!("{} cannot be made: {fault}", case.name)),
                _ => problem.authoring.validator_tests.push(ValidatorTest { case, kind }),
            }
        }
        Ok(faults)
    }

    /// Puts the answers that are text in the problem's settings in files, unless a generator wrote one.
    pub(super) fn add_written_answers(
        &self,
        problem: &Problem,
        cases: &mut [Case],
    ) -> Result<(), JudgeError> {
        for case in cases.iter_mut().filter(|case| case.answer.is_none()) {
            if let Some(text) = problem.authoring.written_answers.get(&case.name) {
                case.answer = Some(self.cached_text(problem, &case.name, text)?);
            }
        }
        Ok(())
    }

    fn cached_text(&self, problem: &Problem, case: &str, text: &str) -> Result<PathBuf, JudgeError> {
        let make = || Ok(Spool::Memory(text.into()));
        self.cached_file(key::of("written inputs", &problem.root), key::of("text", text), true, case, make)
    }

    /// The file with the reference's answer to each case. `None` for one that was not tried.
    pub fn materialize_answers(
        &self,
        problem: &Problem,
        reference: &Reference,
        cases: &[&Case],
        reuse: Reuse,
        on_failure: OnFailure,
    ) -> Result<Vec<Option<Result<PathBuf, JudgeError>>>, JudgeError> {
        let (cleaning, is_stopped) = (problem.policy.cleaning, AtomicBool::new(false));
        let (entry, reuse) =
            (key::of("computed answers", (reference.key(), cleaning)), self.may_reuse(reuse));
        Ok(self.each("computing answers", cases, |runner, case| {
            let mut answer = || {
                let input = || Spool::of_case_file(&case.input, cleaning);
                let key = self.memo.input_key(case).map_err(|cause| {
                    JudgeError::new(format!("cannot read {}: {cause}", case.input.display()))
                })?;
                let key = key::of("answer", (key, &case.settings.args, &case.settings.checker_args));
                self.cached_file(entry, key, reuse, &case.name, || reference.answer(runner, case, &input()?))
            };
            let answer = (!is_stopped.load(Relaxed)).then(&mut answer)?;
            is_stopped.fetch_or(answer.is_err() && on_failure == OnFailure::Stop, Relaxed);
            Some(answer)
        })?)
    }

    /// Gives each case that lacks an answer one, or else a fault.
    pub(super) fn add_missing_answers(&self, problem: &mut Problem) -> Result<(), JudgeError> {
        if problem.answer_source() == AnswerSource::None {
            return Ok(());
        }
        let Authoring { reference, case_references, .. } = &problem.authoring;
        let mut missing = Vec::<(Option<Source>, Vec<usize>)>::new();
        for (index, case) in problem.cases.iter().enumerate() {
            if case.answer.is_none() && case.fault.is_none() {
                let program = case_references.get(&case.name).unwrap_or(reference);
                match missing.iter_mut().find(|(other, _)| other == program) {
                    Some((_, indices)) => indices.push(index),
                    None => missing.push((program.clone(), vec![index])),
                }
            }
        }
        missing.iter().try_for_each(|(program, indices)| self.add_answers(problem, program.as_ref(), indices))
    }

    fn add_answers(
        &self,
        problem: &mut Problem,
        program: Option<&Source>,
        indices: &[usize],
    ) -> Result<(), JudgeError> {
        let reference = self.reference(problem, program, problem.answer_source())?;
        if !reference.can_answer() {
            return Ok(());
        }
        let cases = Vec::from_iter(indices.iter().map(|&index| &problem.cases[index]));
        let answers =
            self.materialize_answers(problem, &reference, &cases, Reuse::Allowed, OnFailure::Continue)?;
        for (&index, answer) in indices.iter().zip(answers) {
            let case = &mut problem.cases[index];
            match answer.transpose() {
                Ok(path) => case.answer = path,
                Err(error) => {
                    case.fault = Some(
                        error.during(format!("the reference failed on {}", case.input.display())).message,
                    );
                }
            }
        }
        Ok(())
    }

    pub(super) fn may_reuse(&self, reuse: Reuse) -> bool {
        reuse == Reuse::Allowed && !self.memo.redoes_everything() && self.builder.knows_all_inputs()
    }

    /// The single file that an entry has under this key, if it is intact.
    pub(super) fn file_in(&self, entry: &cache::Entry, key: &Key) -> Option<PathBuf> {
        entry.file(key, |path| self.memo.hash(path))
    }

    /// The file that `make` gives, now or in an earlier run.
    fn cached_file(
        &self,
        entry: Key,
        file: Key,
        may_reuse: bool,
        case: &str,
        make: impl FnOnce() -> Result<Spool, JudgeError>,
    ) -> Result<PathBuf, JudgeError> {
        let entry = self.lease(entry)?;
        if let Some(path) = may_reuse.then(|| self.file_in(&entry, &file)).flatten() {
            tracing::debug!("{case}: reusing {}", path.display());
            return Ok(path);
        }
        let path =
            make()?.reader().and_then(|made| entry.add_file(&file, made)).map_err(JudgeError::cache)?;
        tracing::debug!("{case}: made {}", path.display());
        Ok(path)
    }

    /// The input that `make` gives, now or in an earlier run, and the answer if it gives one.
    fn cached_case(
        &self,
        entry: Key,
        file: Key,
        may_reuse: bool,
        case: &str,
        make: impl FnOnce() -> Result<Made, JudgeError>,
    ) -> Result<(PathBuf, Option<PathBuf>), JudgeError> {
        let entry = self.lease(entry)?;
        // An input that came with an answer has a key of its own, so that a lost answer is made again. The answer is
        // keyed by the input's name, which is its hash, since two runs of one command may differ.
        let answered = key::of("answered input", file);
        let answer_key =
            |input: &PathBuf| key::of("its answer", (file, input.file_name().map(ToOwned::to_owned)));
        let earlier = || match self.file_in(&entry, &file) {
            Some(input) => Some((input, None)),
            None => {
                let input = self.file_in(&entry, &answered)?;
                self.file_in(&entry, &answer_key(&input)).map(|answer| (input, Some(answer)))
            }
        };
        if let Some(paths) = may_reuse.then(earlier).flatten() {
            tracing::debug!("{case}: reusing {}", paths.0.display());
            return Ok(paths);
        }
        let add = |key: Key, made: &Spool| {
            made.reader().and_then(|made| entry.add_file(&key, made)).map_err(JudgeError::cache)
        };
        let Made { input, answer } = make()?;
        let input = add(if answer.is_some() { answered } else { file }, &input)?;
        let answer = answer.map(|answer| add(answer_key(&input), &answer)).transpose()?;
        tracing::debug!("{case}: made {}", input.display());
        Ok((input, answer))
    }
}

fn invocation_key(run: &Invocation) -> Key {
    let Retries { count, seed, args } = &run.retries;
    let files = (&run.files, run.may_print, &run.answer_file, &run.settings_file);
    key::of("invocation", (&run.args, files, (count, seed, args)))
}
