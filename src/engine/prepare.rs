//! Readies a problem for judging: builds its checkers and computes the answers that it lacks.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use tempfile::TempDir;

use super::keys::deciding;
use super::{Error, Judge, check_interrupt};
use crate::base::folders;
use crate::base::units::Limits;
use crate::engine::{BuiltChecker, JudgeError, Rules, Runner, Spool};
use crate::model::{Case, Checker, Convention, Files, JurySubmission, Problem, Source};

pub struct Prepared {
    /// With its missing answers, and any inferred time limit, filled in.
    pub problem: Problem,
    pub rules: Rules,
    /// Why no submission can be judged on it.
    pub fault: Option<String>,
    /// For each case, the first that has the same files and settings. Such cases are run once.
    pub(super) duplicate_of: Vec<usize>,
    pub(super) digests: OnceLock<Vec<Option<blake3::Hash>>>,
    _computed_answers: Option<TempDir>,
}

impl Prepared {
    /// Adds what the problem says of building a submission, or of this very one if it is an example.
    pub fn submitted(&self, source: Source) -> Source {
        let Source::Files(given) = source else { return source };
        let real_path = given.path.canonicalize().ok();
        let example = self.problem.examples.iter().find_map(|example| match &example.source {
            Source::Files(files) if files.path == given.path || Some(&files.path) == real_path.as_ref() => {
                Some(&**files)
            }
            _ => None,
        });
        let base = example.unwrap_or(&self.problem.submission_defaults).clone();
        let (language, entry) = (given.language.or(base.language), given.entry.or(base.entry));
        Source::from(Files { path: given.path, language, entry, args: given.args, ..base })
    }
}

impl Judge {
    /// A broken checker or validator is no error here: it becomes the `JE` of every submission.
    pub fn prepare(&self, mut problem: Problem) -> Result<Prepared, Error> {
        let unscreened = self.screen_inputs(&mut problem).err().map(|fault| fault.message);
        let mut prepared = self.prepare_untimed(problem)?;
        prepared.fault = unscreened.or(prepared.fault);
        if prepared.problem.time_inference.is_some() && prepared.fault.is_none() {
            self.settle_time_limit(&mut prepared)?;
        }
        Ok(prepared)
    }

    /// Like [`Judge::prepare`], but leaves validator programs, and inferring a time limit, to the caller.
    pub fn prepare_untimed(&self, mut problem: Problem) -> Result<Prepared, Error> {
        if let Some(name) = problem.time_factors.keys().find(|name| !self.builder.languages().knows(name)) {
            return Err(Error::UnknownLanguage(name.clone()));
        }
        let duplicate_of = duplicate_of(&problem.cases);
        let mut rules = Rules {
            level: self.level,
            verbatim: problem.is_package,
            checkers: Vec::new(),
            interactor: None,
            compares_written: problem.compares_written(),
            passes: problem.passes,
        };
        let mut answers = None;
        let ready = (|| {
            rules.interactor =
                problem.interactor.as_ref().map(|found| self.interactor(found, &problem)).transpose()?;
            answers = self.compute_answers(&mut problem, &rules)?;
            let checkers = problem.checkers.iter().map(|checker| self.checker(checker, &problem, &rules));
            rules.checkers = checkers.collect::<Result<_, _>>()?;
            Ok::<_, JudgeError>(())
        })();
        check_interrupt()?;
        let mut settings: Vec<_> = problem.cases.iter().map(|case| &case.settings).collect();
        settings.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let mut warnings: Vec<_> =
            settings.iter().filter_map(|settings| settings.comparison.tolerance.warning()).collect();
        warnings.dedup();
        problem.notices.extend(warnings);
        problem.notices.extend(uneven_answers(&problem));
        problem.notices.extend(unchecked_writing(&problem));
        let fault = ready.err().map(|fault| fault.message);
        Ok(Prepared {
            problem,
            rules,
            fault,
            duplicate_of,
            digests: OnceLock::new(),
            _computed_answers: answers,
        })
    }

    /// A factor for the language itself, such as `pypy3`, outranks one for its family, such as `python`.
    pub fn time_factor(&self, problem: &Problem, language: Option<&str>) -> f64 {
        let factor = language.and_then(|language| {
            let family = || {
                problem.time_factors.iter().find(|(name, _)| self.builder.languages().matches(name, language))
            };
            problem.time_factors.get(language).or_else(|| Some(family()?.1))
        });
        factor.copied().unwrap_or(1.0)
    }

    /// The problem's reference, if it has one, ready to be started on each worker.
    pub fn reference(
        &self,
        problem: &Problem,
        rules: &Rules,
    ) -> Result<Option<impl Fn() -> Result<Runner, JudgeError> + Sync + use<>>, JudgeError> {
        let Some(source) = &problem.reference else { return Ok(None) };
        if let Source::Files(files) = source
            && !files.path.exists()
        {
            return Err(JudgeError::new(format!(
                "the reference {} is not there; build or install it (`cargo build` puts `solver` beside \
                 `judge`), or name another with --reference",
                files.path.display()
            )));
        }
        let program = self.build_tool(&format!("the reference {}", source.name()), source, problem)?;
        let generous = problem.tool_limits.unwrap_or(Limits::GENEROUS);
        let limits = Limits {
            cpu: generous.cpu.max(problem.limits.cpu),
            memory: generous.memory.max(problem.limits.memory),
            output: generous.output.max(problem.limits.output),
        };
        let rules = Rules { checkers: Vec::new(), compares_written: false, ..rules.clone() };
        Ok(Some(move || Runner::start(&rules, program.clone(), limits)))
    }

    /// The answers go to a temporary folder, so that the user's test data stays untouched.
    fn compute_answers(&self, problem: &mut Problem, rules: &Rules) -> Result<Option<TempDir>, JudgeError> {
        let is_lacking =
            |&index: &usize| matches!(problem.cases[index], Case { answer: None, fault: None, .. });
        let lacking: Vec<_> = (0..problem.cases.len()).filter(is_lacking).collect();
        if lacking.is_empty() || problem.interactor_judges_alone() {
            return Ok(None);
        }
        let Some(start) = self.reference(problem, rules)? else { return Ok(None) };
        let folder = folders::temporary("answers").map_err(JudgeError::temporary_file)?;
        let answers = self.each(&lacking, |runner: &mut Option<Runner>, &index| {
            let case = &problem.cases[index];
            let runner = match runner {
                Some(runner) => runner,
                None => runner.insert(start()?),
            };
            let answer = runner.answer(case, &Spool::of_case_file(&case.input, problem.is_package)?);
            let answer = answer
                .map_err(|fault| fault.during(format!("the reference failed on {}", case.input.display())))?;
            let path = folder.path().join(format!("{index}.ans"));
            answer.save(&path).map_err(JudgeError::temporary_file)?;
            Ok::<_, JudgeError>(path)
        });
        for (index, answer) in
            lacking.into_iter().zip(answers.map_err(|error| JudgeError::new(error.to_string()))?)
        {
            match answer {
                Ok(path) => problem.cases[index].answer = Some(path),
                Err(fault) => problem.cases[index].fault = Some(fault.message),
            }
        }
        Ok(Some(folder))
    }

    fn interactor(&self, interactor: &Checker, problem: &Problem) -> Result<BuiltChecker, JudgeError> {
        self.built("interactor", &interactor.source, interactor.convention_as_interactor(), problem)
    }

    fn checker(
        &self,
        checker: &Checker,
        problem: &Problem,
        rules: &Rules,
    ) -> Result<BuiltChecker, JudgeError> {
        let mut built = self.built(
            "checker",
            &checker.source,
            checker.convention.unwrap_or(Convention::Kattis),
            problem,
        )?;
        if checker.convention.is_none()
            && let Some((case, [input, answer])) =
                problem.cases.iter().find_map(|case| Some((case, rules.files(case).ok()?)))
        {
            built.convention =
                super::detect_convention(&built, self.level, [&input, &answer], &case.settings.checker_args)?;
        }
        Ok(built)
    }

    fn built(
        &self,
        role: &str,
        source: &Source,
        convention: Convention,
        problem: &Problem,
    ) -> Result<BuiltChecker, JudgeError> {
        let title = format!("the {role} {}", source.name());
        let program = self.build_tool(&title, source, problem)?;
        Ok(BuiltChecker {
            title,
            program,
            convention,
            points_are_shares: !problem.is_package,
            expected_messages: problem
                .examples
                .iter()
                .flat_map(JurySubmission::messages)
                .map(str::to_owned)
                .collect(),
            limits: problem.tool_limits.unwrap_or(Limits::GENEROUS),
        })
    }
}

/// An interactor that reads the answer may reject a right program where there is none.
fn uneven_answers(problem: &Problem) -> Option<String> {
    problem.interactor.as_ref().filter(|_| !problem.compares_written())?;
    problem.cases.iter().find(|case| case.answer.is_some())?;
    let lacking = problem.cases.iter().find(|case| case.answer.is_none() && case.fault.is_none())?;
    Some(format!(
        "{} has no answer file, though other cases do, so the interactor gets an empty one; add it if the \
         interactor reads answers",
        lacking.input.display()
    ))
}

/// Some testlib interactors accept anything, and leave it to a checker. Others write only a log.
fn unchecked_writing(problem: &Problem) -> Option<String> {
    let has_answers = || problem.cases.iter().any(|case| case.answer.is_some());
    (problem.has_testlib_interactor() && problem.interactor_judges_alone() && has_answers()).then(|| {
        "the interactor judges alone; if what it writes must match the answer, add --checker tokens"
            .to_owned()
    })
}

fn duplicate_of(cases: &[Case]) -> Vec<usize> {
    let mut by_input: HashMap<_, Vec<usize>> = HashMap::with_capacity(cases.len());
    let original = |(index, case): (usize, &Case)| {
        let earlier = by_input.entry(cases[index].input.as_os_str()).or_default();
        let is_same = |&&other: &&usize| {
            let other = &cases[other];
            (&other.answer, &other.fault, &other.settings.files)
                == (&case.answer, &case.fault, &case.settings.files)
                && deciding(&other.settings) == deciding(&case.settings)
        };
        earlier.iter().find(is_same).copied().unwrap_or_else(|| {
            earlier.push(index);
            index
        })
    };
    cases.iter().enumerate().map(original).collect()
}
