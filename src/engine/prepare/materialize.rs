//! Makes the inputs and answers that are not in files, in the cache, so that the user's folders stay untouched.
//!
//! Each generator and each reference has one cache entry, with a file for each time that it has been run.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::{Generator, Reference};
use crate::base::key::{self, Key};
use crate::base::{Level, cache};
use crate::engine::keys::input_key;
use crate::engine::{Judge, JudgeError, Spool};
use crate::model::{AnswerSource, Case, InputRecipe, Problem, Source};

/// What to do with the other cases once the reference has failed on one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnFailure {
    Continue,
    /// A reference that hangs would take its whole time limit on every case.
    Stop,
}

impl Judge {
    /// Gives each case that has a recipe its input, or else a fault.
    pub fn materialize_inputs(&self, cases: &mut [Case]) -> Result<(), JudgeError> {
        let recipes =
            Vec::from_iter(cases.iter().filter_map(|case| Some((&case.name, case.recipe.as_ref()?))));
        let mut built = HashMap::new();
        for (_, recipe) in &recipes {
            if let InputRecipe::Generated { generator, .. } = recipe
                && !built.contains_key(generator)
            {
                built.insert(generator, (self.build_generator(generator)?, OnceLock::new()));
            }
        }
        let made = self.each(
            "generating",
            &recipes,
            |started: &mut HashMap<Source, Generator>, &(name, recipe)| {
                let (generator, args) = match recipe {
                    InputRecipe::Text(text) => {
                        let make = || Ok(Spool::Memory(text.clone().into()));
                        return self.cached_file(
                            key::of("written inputs", 0),
                            key::of("text", text),
                            name,
                            make,
                        );
                    }
                    InputRecipe::Generated { generator, args } => (generator, args),
                };
                let (tool, timeout) = &built[generator];
                self.cached_file(key::of("generated inputs", tool), key::of("arguments", args), name, || {
                    // A generator that hangs would take its whole time limit on every case.
                    timeout.get().cloned().map_or(Ok(()), Err)?;
                    let mut running = started.remove(generator).map_or_else(|| Generator::start(tool), Ok)?;
                    let printed = running.run(args);
                    started.insert(generator.clone(), running);
                    printed.inspect_err(|error| _ = error.is_timeout().then(|| timeout.set(error.clone())))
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

    /// The file with the reference's answer to each case. `None` for one that was not tried.
    pub fn materialize_answers(
        &self,
        problem: &Problem,
        reference: &Reference,
        cases: &[&Case],
        on_failure: OnFailure,
    ) -> Result<Vec<Option<Result<PathBuf, JudgeError>>>, JudgeError> {
        let (cleaning, is_stopped) = (problem.policy.cleaning, AtomicBool::new(false));
        let entry = key::of("computed answers", (reference.key(), cleaning));
        Ok(self.each("computing answers", cases, |runner, case| {
            let mut answer = || {
                let input = Spool::of_case_file(&case.input, cleaning)?;
                let key = input_key(case).map_err(|cause| JudgeError::new(cause.to_string()))?;
                let key = key::of("answer", (key, &case.settings.args, &case.settings.checker_args));
                self.cached_file(entry, key, &case.name, || reference.answer(runner, case, &input))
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
        let answers = self.materialize_answers(problem, &reference, &missing, OnFailure::Continue)?;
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

    /// The file that `make` gives, now or in an earlier run.
    fn cached_file(
        &self,
        entry: Key,
        file: Key,
        case: &str,
        make: impl FnOnce() -> Result<Spool, JudgeError>,
    ) -> Result<PathBuf, JudgeError> {
        let entry = self.lease(entry)?;
        // An unconfined program may have read anything, so no key covers what it depends on.
        if let Some(path) = (self.level != Level::Off).then(|| entry.file(&file)).flatten() {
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
