//! Makes the inputs and answers that are not in files, in the cache, so that the user's folders stay untouched.
//!
//! Each generator and each reference has one cache entry, with one file for each input that it made or answered.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::generator::invoke;
use super::{Generator, Reference};
use crate::base::cache;
use crate::base::key::{self, Key};
use crate::engine::keys::input_key;
use crate::engine::{Judge, JudgeError, Spool};
use crate::model::{AnswerSource, Case, InputRecipe, Invocation, Problem, Source};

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
                    InputRecipe::Text(text) => return self.cached_text(problem, name, text),
                    InputRecipe::Generated { generator, args } => (generator, args, None),
                    InputRecipe::Invoked(run) => (&run.generator, &run.args, Some(run)),
                };
                let (tool, timeout) = &built[generator];
                let file = invocation.map_or(key::of("arguments", args), |run| {
                    key::of("invocation", (args, &run.files, run.may_print, &run.unread))
                });
                self.cached_file(key::of("generated inputs", tool), file, reuse, name, || {
                    // A generator that hangs would take its whole time limit on every case.
                    timeout.get().cloned().map_or(Ok(()), Err)?;
                    let made = if let Some(invocation) = invocation {
                        invoke(tool, invocation)
                    } else {
                        let mut running =
                            started.remove(generator).map_or_else(|| Generator::start(tool), Ok)?;
                        let printed = running.run(args);
                        started.insert(generator.clone(), running);
                        printed
                    };
                    made.inspect_err(|error| _ = error.is_timeout().then(|| timeout.set(error.clone())))
                })
            },
        )?;
        for (case, made) in cases.iter_mut().filter(|case| case.recipe.is_some()).zip(made) {
            case.recipe = None;
            match made {
                Ok(path) => case.input = path,
                Err(error) => case.fault = Some(error.message),
            }
        }
        Ok(())
    }

    /// Puts the answers that are text in the problem's settings in files.
    pub(super) fn add_written_answers(&self, problem: &mut Problem) -> Result<(), JudgeError> {
        for index in 0..problem.cases.len() {
            let name = &problem.cases[index].name;
            if let Some(text) = problem.authoring.written_answers.get(name) {
                problem.cases[index].answer = Some(self.cached_text(problem, name, text)?);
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
                let input = Spool::of_case_file(&case.input, cleaning)?;
                let key = input_key(case).map_err(|cause| JudgeError::new(cause.to_string()))?;
                let key = key::of("answer", (key, &case.settings.args, &case.settings.checker_args));
                self.cached_file(entry, key, reuse, &case.name, || reference.answer(runner, case, &input))
            };
            let answer = (!is_stopped.load(Relaxed)).then(&mut answer)?;
            is_stopped.fetch_or(answer.is_err() && on_failure == OnFailure::Stop, Relaxed);
            Some(answer)
        })?)
    }

    /// Gives each case that lacks an answer one, or else a fault.
    pub(super) fn add_missing_answers(&self, problem: &mut Problem) -> Result<(), JudgeError> {
        let is_missing = |case: &Case| case.answer.is_none() && case.fault.is_none();
        let missing = Vec::from_iter(problem.cases.iter().filter(|case| is_missing(case)));
        if missing.is_empty() || problem.answer_source() == AnswerSource::None {
            return Ok(());
        }
        let reference =
            self.reference(problem, problem.authoring.reference.as_ref(), problem.answer_source())?;
        if !reference.can_answer() {
            return Ok(());
        }
        let answers =
            self.materialize_answers(problem, &reference, &missing, Reuse::Allowed, OnFailure::Continue)?;
        for (case, answer) in problem.cases.iter_mut().filter(|case| is_missing(case)).zip(answers) {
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
        reuse == Reuse::Allowed && self.builder.knows_all_inputs()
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
        if let Some(path) = may_reuse.then(|| entry.file(&file)).flatten() {
            tracing::debug!("{case}: reusing {}", path.display());
            return Ok(path);
        }
        let path =
            make()?.reader().and_then(|made| entry.add_file(&file, made)).map_err(JudgeError::cache)?;
        tracing::debug!("{case}: made {}", path.display());
        Ok(path)
    }

    /// The cache entry for a key, which is not evicted for as long as the judge lives.
    pub(super) fn lease(&self, key: Key) -> Result<Arc<cache::Entry>, JudgeError> {
        Ok(match self.leases.lock().entry(key) {
            Occupied(held) => held.get().clone(),
            Vacant(free) => {
                free.insert(self.builder.cache().entry(&key).map_err(JudgeError::cache)?.into()).clone()
            }
        })
    }
}
