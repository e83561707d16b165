//! What a user may change of a problem for one run.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::accessory::testlib_of;
use crate::compare::{Comparison, Mode, Tolerance};
use crate::model::{CaseSettings, Checker, Checking, Convention, Files, Problem, Source, TaskType};

#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub time_factors: Vec<(String, f64)>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub tolerance: Option<Tolerance>,
    pub checker: Option<CheckerChoice>,
    pub interactor: Option<Checker>,
    /// For the checker and interactor given here or, without any, for the problem's own that declare none.
    pub convention: Option<Convention>,
    pub reference: Option<Source>,
}

#[derive(Debug, Clone)]
pub enum CheckerChoice {
    BuiltIn(Mode),
    Program(Checker),
}

/// A checker or an interactor that a user named. Its `testlib.h` is part of it.
pub fn given_checker(path: PathBuf, convention: Option<Convention>) -> Checker {
    Checker::new(Files { resources: testlib_of(&path), ..Files::at(path) }, convention)
}

impl Overrides {
    pub(super) fn apply(&self, problem: &mut Problem) {
        if let Some(cpu) = self.time_limit {
            (problem.limits.cpu, problem.timing.inference) = (cpu, None);
        }
        problem.timing.factors.extend(self.time_factors.iter().cloned());
        problem.limits.memory = self.memory_limit.unwrap_or(problem.limits.memory);
        problem.limits.output = self.output_limit.unwrap_or(problem.limits.output);
        problem.authoring.reference = self.reference.clone().or(problem.authoring.reference.take());
        let checking = match &self.checker {
            Some(CheckerChoice::BuiltIn(_)) => Checking::BuiltIn,
            Some(CheckerChoice::Program(checker)) => Checking::by([checker.clone()]),
            None => problem.task.checking().clone(),
        };
        let interactor = self.interactor.as_ref().or(problem.task.interactor()).cloned();
        let gives_program =
            self.interactor.is_some() || matches!(self.checker, Some(CheckerChoice::Program(_)));
        let convention = self.convention.filter(|_| !gives_program);
        let Ok(task) =
            TaskType::new(interactor, checking, problem.task.max_passes()).try_map(|_, checker| {
                Ok::<_, Infallible>(Checker {
                    convention: checker.convention.or(convention),
                    ..checker.clone()
                })
            });
        problem.task = task;
        super::interactor::guess_convention(problem);
        if let (Some(path), None) = (&problem.unused_checker, &self.checker) {
            let path = path.display();
            problem.notices.push(format!("{path} is not used; if it is the checker, name it with --checker"));
        }
        if self.checker.is_some() || self.tolerance.is_some() {
            self.apply_to_cases(problem);
        }
        if self.tolerance.is_some() && !problem.task.compares() {
            problem.notices.push("the tolerance is not used, since a checker program decides".to_owned());
        } else if self.tolerance.is_some()
            && matches!(self.checker, Some(CheckerChoice::BuiltIn(Mode::Exact)))
        {
            problem.notices.push("the tolerance is not used, since the checker is `exact`".to_owned());
        }
    }

    fn apply_to_cases(&self, problem: &mut Problem) {
        // Neighbours share their settings, and go on doing so.
        let mut last: Option<[Arc<CaseSettings>; 2]> = None;
        for case in &mut problem.cases {
            let [before, after] = last
                .filter(|[before, _]| Arc::ptr_eq(before, &case.settings))
                .unwrap_or_else(|| [case.settings.clone(), Arc::new(self.applied(&case.settings))]);
            case.settings = after.clone();
            last = Some([before, after]);
        }
    }

    pub fn applied(&self, settings: &CaseSettings) -> CaseSettings {
        let mut settings = settings.clone();
        if let Some(CheckerChoice::BuiltIn(mode)) = self.checker {
            // A package that names no tolerance is silent on it, so ours applies.
            let tolerance = settings.comparison.tolerance_in_force().cloned().unwrap_or_default();
            settings.comparison = Comparison::new(mode, tolerance);
        }
        if let Some(tolerance) = &self.tolerance {
            settings.comparison.tolerance = tolerance.clone();
        }
        settings
    }
}
