//! What a user may change of a problem for one run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::compare::{Comparison, Mode, Tolerance};
use crate::formats::testlib_of;
use crate::model::{CaseSettings, Checker, Convention, Files, Problem, Source};

#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub time_factors: Vec<(String, f64)>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub tolerance: Option<Tolerance>,
    pub checker: Option<CheckerChoice>,
    pub interactor: Option<Checker>,
    pub reference: Option<Source>,
}

#[derive(Debug, Clone)]
pub enum CheckerChoice {
    BuiltIn(Mode),
    Program(Checker),
}

/// A checker or an interactor that a user named. Its `testlib.h` is part of it.
pub fn given_checker(path: PathBuf, convention: Option<Convention>) -> Checker {
    let resources = testlib_of(&path);
    Checker { source: Source::from(Files { resources, ..Files::at(path) }), convention }
}

impl Overrides {
    pub fn apply(&self, problem: &mut Problem) {
        if let Some(cpu) = self.time_limit {
            (problem.limits.cpu, problem.time_inference) = (cpu, None);
        }
        problem.time_factors.extend(self.time_factors.iter().cloned());
        problem.limits.memory = self.memory_limit.unwrap_or(problem.limits.memory);
        problem.limits.output = self.output_limit.unwrap_or(problem.limits.output);
        problem.reference = self.reference.clone().or(problem.reference.take());
        problem.interactor = self.interactor.clone().or(problem.interactor.take());
        match &self.checker {
            Some(CheckerChoice::BuiltIn(_)) => problem.checkers.clear(),
            Some(CheckerChoice::Program(checker)) => problem.checkers = vec![checker.clone()],
            None => {}
        }
        if let Some(checker) = &self.checker {
            problem.names_comparison = matches!(checker, CheckerChoice::BuiltIn(_));
        }
        if let (Some(path), None) = (&problem.unused_checker, &self.checker) {
            let path = path.display();
            problem.notices.push(format!("{path} is not used; if it is the checker, name it with --checker"));
        }
        if self.checker.is_some() || self.tolerance.is_some() {
            self.apply_to_cases(problem);
        }
        if self.tolerance.is_some() && !problem.compares() {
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
