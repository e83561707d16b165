//! Readies a problem for judging, in stages that the caller chooses.

mod checkers;
mod checksums;
mod frame;
mod generator;
mod materialize;
mod reference;
mod seeds;
mod stale;
mod time_limit;
mod validate;
mod validators;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub use generator::{Generator, checked_input};
pub use materialize::{OnFailure, Reuse};
pub use reference::Reference;
pub use stale::StaleAnswer;
pub use time_limit::{Measurement, slowest_in_time};
pub use validate::Rejection;
pub use validators::{ValidatorSandboxes, Validators};

use self::checksums::Part;
use super::checker::BuiltChecker;
use super::keys::CaseKeys;
use super::workers::check_interrupt;
use super::{Error, Judge, JudgeError, Memo, OutputChecker, Spool, started};
use crate::base::Level;
use crate::base::key;
use crate::compare::{IGNORED_NUMBERS_NOTICE, Mode};
use crate::model::{Case, CaseResult, Convention, Problem, TaskType, Verdict};
use crate::score;

/// In the order in which they depend on each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Makes the inputs that are not in files yet.
    Inputs,
    /// Keeps submissions from the inputs that a validator rejects.
    Validation,
    /// Computes the answers that are missing.
    Answers,
    /// Detects the convention of each checker that declares none.
    Conventions,
    /// Measures the time limit, if the problem gives none.
    TimeLimit,
}

impl Stage {
    pub const ALL: &[Self] =
        &[Self::Inputs, Self::Validation, Self::Answers, Self::Conventions, Self::TimeLimit];
}

pub struct Prepared {
    /// With what the stages have made and measured filled in.
    pub problem: Problem,
    /// The problem's task, with its programs built.
    pub task: TaskType<BuiltChecker>,
    /// Why no submission can be judged on it.
    pub fault: Option<String>,
    pub(super) level: Level,
    pub(super) memo: Arc<Memo>,
    duplicate_of: OnceLock<Vec<usize>>,
    pub(super) case_keys: OnceLock<CaseKeys>,
}

impl Judge {
    /// Builds the checkers, and runs the stages. A broken program of the problem's is no error here: it
    /// becomes the `JE` of every submission.
    pub fn prepare(&self, mut problem: Problem, stages: &[Stage]) -> Result<Prepared, Error> {
        if let Some(name) = problem.timing.factors.keys().find(|name| !self.builder.languages().knows(name)) {
            return Err(Error::UnknownLanguage(name.clone()));
        }
        problem.notices.extend(tolerance_warnings(&problem));
        let (task, fault) =
            match problem.task.try_map(|role, checker| self.build_checker(role, checker, &problem)) {
                Ok(task) => (task, None),
                Err(error) => (TaskType::default(), Some(error.message)),
            };
        let (duplicate_of, case_keys) = Default::default();
        let (level, memo) = (self.level, self.memo.clone());
        let mut prepared = Prepared { problem, task, fault, level, memo, duplicate_of, case_keys };
        self.run_stages(&mut prepared, stages)?;
        Ok(prepared)
    }

    pub fn run_stages(&self, prepared: &mut Prepared, stages: &[Stage]) -> Result<(), Error> {
        for stage in stages {
            (prepared.duplicate_of, prepared.case_keys) = Default::default();
            let done = match stage {
                Stage::Inputs => {
                    let mut cases = std::mem::take(&mut prepared.problem.cases);
                    let made = self
                        .materialize_inputs(&prepared.problem, &mut cases, Reuse::Allowed)
                        .and_then(|()| self.add_written_answers(&prepared.problem, &mut cases));
                    prepared.problem.cases = cases;
                    made.map(|()| self.frame_inputs(&mut prepared.problem))
                        .and_then(|()| self.check_checksums(&mut prepared.problem, Part::Input))
                }
                _ if prepared.fault.is_some() => break,
                Stage::Validation => self.reject_invalid_inputs(&mut prepared.problem),
                Stage::Answers => self.add_missing_answers(&mut prepared.problem).and_then(|()| {
                    prepared.problem.notices.extend(interactor_warnings(&prepared.problem));
                    prepared.problem.notices.extend(ignored_numbers_warning(&prepared.problem));
                    self.check_checksums(&mut prepared.problem, Part::Answer)
                }),
                Stage::Conventions => self.detect_conventions(prepared, None),
                Stage::TimeLimit => self.infer_time_limit(prepared),
            };
            prepared.fault = prepared.fault.take().or(done.err().map(|error| error.message));
        }
        self.hand_over_leases(&mut prepared.problem);
        check_interrupt()
    }
}

impl Prepared {
    /// A case's input and answer. Only an interactor can do without an answer.
    pub fn files(&self, case: &Case) -> Result<[Spool; 2], JudgeError> {
        if let Some(fault) = &case.fault {
            return Err(JudgeError::new(fault));
        }
        let read = |path| Spool::of_case_file(path, self.problem.policy.cleaning);
        self.require_answer(case)?;
        let answer = case.answer.as_deref().map(read).transpose()?.unwrap_or_default();
        Ok([read(&case.input)?, answer])
    }

    pub(super) fn require_answer(&self, case: &Case) -> Result<(), JudgeError> {
        if case.answer.is_some() || (self.task.interactor().is_some() && !self.task.compares()) {
            return Ok(());
        }
        Err(JudgeError::new(format!(
            "{} has no answer; put one beside it, or compute it with --reference PROGRAM",
            case.input.display()
        )))
    }

    /// What an output earns on a case, which has this index in the problem.
    pub fn check_output(
        &self,
        checker: &mut Option<OutputChecker>,
        (index, case): (usize, &Case),
        output: &Spool,
    ) -> Result<CaseResult, JudgeError> {
        Ok(self.with_points(index, self.ask_checker(checker, case, output)?))
    }

    /// What the checker says of an output, whatever the scoring.
    pub fn ask_checker(
        &self,
        checker: &mut Option<OutputChecker>,
        case: &Case,
        output: &Spool,
    ) -> Result<CaseResult, JudgeError> {
        let [input, answer] = self.files(case)?;
        started(checker, || OutputChecker::start(&self.task))?.check(case, [&input, &answer, output])
    }

    /// A checker that gives points gives no verdict, so the scoring has to say whether they are all.
    pub fn with_points(&self, case: usize, mut result: CaseResult) -> CaseResult {
        if result.verdict == Verdict::WrongAnswer {
            score::apply_points(&self.problem, case, &mut result);
        }
        result
    }

    /// For each case, the one whose run it shares. With a memo, copies share a result, so they share a run too.
    pub(super) fn duplicate_of(&self) -> &[usize] {
        self.duplicate_of.get_or_init(|| {
            let mut firsts = self.first_with_same_files();
            if self.memo.is_on() {
                let mut first_with = HashMap::new();
                for (first, key) in firsts.iter_mut().zip(self.case_keys()) {
                    *first = key.map_or(*first, |key| *first_with.entry(key).or_insert(*first));
                }
            }
            firsts
        })
    }

    /// For each case, the first that has the same files and settings.
    pub(super) fn first_with_same_files(&self) -> Vec<usize> {
        let (cases, mut by_input) = (&self.problem.cases, HashMap::<_, Vec<usize>>::new());
        let rest = |index: usize| {
            let Case { answer, fault, settings, .. } = &cases[index];
            (answer, fault, &settings.files, key::of("settings", &**settings))
        };
        if matches!(self.task, TaskType::OutputOnly(_)) {
            // Even cases with the same files have an output each.
            return (0..cases.len()).collect();
        }
        let first = |index: usize| {
            let earlier = by_input.entry(cases[index].input.as_os_str()).or_default();
            earlier.iter().copied().find(|&other| rest(other) == rest(index)).unwrap_or_else(|| {
                earlier.push(index);
                index
            })
        };
        (0..cases.len()).map(first).collect()
    }
}

fn tolerance_warnings(problem: &Problem) -> Vec<String> {
    let mut settings = Vec::from_iter(problem.cases.iter().map(|case| &case.settings));
    settings.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let mut warnings =
        Vec::from_iter(settings.iter().filter_map(|settings| settings.comparison.tolerance.warning()));
    warnings.dedup();
    warnings
}

fn ignored_numbers_warning(problem: &Problem) -> Option<String> {
    let has_several = |case: &Case| {
        let answer = Spool::of_case_file(case.answer.as_ref()?, problem.policy.cleaning).ok()?;
        Some(case.settings.comparison.compare(answer.reader().ok()?, std::io::empty()).ok()?.ignores_numbers)
    };
    let mut cases = problem.cases.iter().filter(|case| case.settings.comparison.mode == Mode::LastNumber);
    (problem.task.compares() && cases.any(|case| has_several(case) == Some(true)))
        .then(|| IGNORED_NUMBERS_NOTICE.to_owned())
}

/// Warns where answer files suggest that an interactor is not used as its author meant.
fn interactor_warnings(Problem { task, cases, .. }: &Problem) -> Vec<String> {
    let has_answers = || cases.iter().any(|case| case.answer.is_some());
    let Some(interactor) =
        task.interactor().filter(|_| task.has_transcript() && !task.compares() && has_answers())
    else {
        return Vec::new();
    };
    let unanswered = cases.iter().find(|case| case.answer.is_none() && case.fault.is_none()).map(|case| {
        format!(
            "{} has no answer file, though other cases do, so the interactor gets an empty one; add it if the \
             interactor reads answers",
            case.input.display()
        )
    });
    // Some testlib interactors accept anything, and leave the verdict to a checker. Others write only a log.
    let unchecked = (interactor.convention == Some(Convention::Testlib) && task.interactor_judges_alone())
        .then(|| {
            "the interactor judges alone; if what it writes must match the answer, add --checker tokens"
                .into()
        });
    unanswered.into_iter().chain(unchecked).collect()
}
