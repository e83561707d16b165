//! Command-line overrides of a problem's settings.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::files::testlib_of;
use crate::compare::{Comparison, Mode, Tolerance};
use crate::model::{
    CaseSettings, Checker, Checking, Convention, Files, Host, Problem, Scoring, Source, SubtaskScoring,
};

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
    pub scoring: Option<SubtaskScoring>,
    pub reference: Option<Source>,
    /// Without one, nothing is exposed, and a loader can run no program.
    pub host: Option<Arc<dyn Host>>,
}

#[derive(Debug, Clone)]
pub enum CheckerChoice {
    BuiltIn(Mode),
    Program(Checker),
}

/// A checker or an interactor that a user named. Its `testlib.h` is part of it.
pub fn given_checker(path: PathBuf, convention: Option<Convention>) -> Checker {
    Checker::new(Files { resources: testlib_of(&path, None), ..Files::at(path) }, convention)
}

impl Overrides {
    pub(super) fn apply(&self, problem: &mut Problem) {
        if let Some(cpu) = self.time_limit {
            (problem.limits.cpu, problem.timing.inference) = (cpu, None);
            problem.timing.is_default = false;
        }
        problem.timing.factors.extend(self.time_factors.iter().cloned());
        problem.limits.memory = self.memory_limit.unwrap_or(problem.limits.memory);
        problem.states_output_limit |= self.output_limit.is_some();
        problem.limits.output = self.output_limit.unwrap_or(problem.limits.output);
        if self.reference.is_some() {
            problem.authoring.reference = self.reference.clone();
            problem.authoring.case_references.clear();
        }
        let gives_program =
            self.interactor.is_some() || matches!(self.checker, Some(CheckerChoice::Program(_)));
        let convention = self.convention.filter(|_| !gives_program);
        let with_convention =
            |own: &Checker| Checker { convention: own.convention.or(convention), ..own.clone() };
        let checking = match (&self.checker, problem.task.checking()) {
            (Some(CheckerChoice::BuiltIn(_)), _) => Checking::BuiltIn,
            (Some(CheckerChoice::Program(checker)), _) => Checking::by([checker.clone()]),
            (None, Checking::Programs(checkers)) => Checking::by(checkers.iter().map(with_convention)),
            (None, checking) => checking.clone(),
        };
        let mut interactor = self.interactor.as_ref().or(problem.task.interactor()).map(with_convention);
        if let Some(guess) = interactor.as_mut().and_then(super::interactor::guess_convention) {
            problem.add_guess(guess);
        }
        problem.task = problem.task.with(interactor, checking);
        match (self.scoring, &mut problem.scoring) {
            (None, _) => {}
            (Some(rule), Scoring::Subtasks(subtasks)) => {
                subtasks.iter_mut().for_each(|subtask| subtask.rule = rule)
            }
            (Some(rule), Scoring::PassFail) => {
                problem.scoring = Scoring::of_all_cases(problem.cases.len(), rule)
            }
            (Some(_), _) => problem
                .notices
                .push("--scoring is not used, since the package has scoring rules of its own".to_owned()),
        }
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
        // Consecutive cases that share one `Arc` of settings still share one afterwards.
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
        // They suit the package's own testlib, and another checker's may be older.
        if self.checker.is_some() && settings.has_testlib_args {
            (settings.checker_args, settings.has_testlib_args) = (Vec::new(), false);
        }
        if let Some(CheckerChoice::BuiltIn(mode)) = self.checker {
            // Falls back to the default tolerance if the package names none.
            let tolerance = settings.comparison.tolerance_in_force().cloned().unwrap_or_default();
            settings.comparison = Comparison::new(mode, tolerance);
        }
        if let Some(tolerance) = &self.tolerance {
            // CMS's comparison knows no numbers.
            if settings.comparison.mode == Mode::WhiteDiff {
                settings.comparison.mode = Mode::Tokens;
            }
            settings.comparison.tolerance = tolerance.clone();
        }
        settings
    }
}
