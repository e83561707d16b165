//! Writes a problem for another contest system. Each target has a module, and the others here are shared.

mod adapter;
mod archive;
mod checker;
mod cms;
mod destination;
mod domjudge;
mod error;
mod grader;
mod handouts;
mod jury;
mod kattis;
mod names;
mod package;
mod program;
mod recipe;

use std::path::{Path, PathBuf};

use self::destination::Destination;
pub use self::error::Error;
use self::package::Package;
use crate::base::units::show_some;
use crate::engine::{Judge, JudgeError, Stage};
use crate::model::{Problem, Scoring, TaskType};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// The folder DIR/NAME, in Kattis's legacy format
    #[default]
    Kattis,
    /// DIR/NAME.zip, with an HTML statement
    Domjudge,
    /// The folder DIR/NAME, for CMS's italy_yaml loader
    Cms,
}

impl Target {
    fn system(self) -> &'static str {
        match self {
            Self::Kattis => "Kattis",
            Self::Domjudge => "DOMjudge",
            Self::Cms => "CMS",
        }
    }

    /// What the system calls the result.
    pub fn product(self) -> &'static str {
        match self {
            Self::Kattis => "a Kattis package",
            Self::Domjudge => "a DOMjudge package",
            Self::Cms => "a CMS task",
        }
    }
}

pub struct Exported {
    pub path: PathBuf,
    pub cases: usize,
    pub submissions: usize,
    /// Where the package differs from the problem, or lacks something that the target demands.
    pub notices: Vec<String>,
    pub guesses: Vec<String>,
}

/// Writes the package in `out`, whole or not at all. `step` is called for each jury submission.
pub fn export(
    judge: &Judge,
    problem: Problem,
    target: Target,
    out: &Path,
    replace: bool,
    step: impl Fn(),
) -> Result<Exported, Error> {
    check_scoring(&problem)?;
    if let Some(what) = inexpressible(&problem, target) {
        return Err(Error::Inexpressible { problem: problem.name, what: what.to_owned(), target });
    }
    let destination = Destination::new(&problem, target, out, replace)?;
    let mut prepared = judge.prepare(problem, Stage::ALL)?;
    if let Some(fault) = &prepared.fault {
        return Err(JudgeError::new(fault).into());
    }

    let staging = destination.staging()?;
    let mut package = Package {
        target,
        builder: judge.builder(),
        name: destination.name.clone(),
        root: staging.path().join("package"),
        notices: prepared.problem.notices.clone(),
        guesses: prepared.problem.guesses.clone(),
    };
    package.notices.extend(stale_answers(judge, &prepared.problem));
    package.notices.extend(left_out_everywhere(&prepared.problem, target));
    let submissions = match target {
        Target::Kattis => kattis::write(&mut package, judge, &mut prepared, step)?,
        Target::Domjudge => domjudge::write(&mut package, judge, &mut prepared, step)?,
        Target::Cms => cms::write(&mut package, judge, &prepared, step)?,
    };
    if target == Target::Domjudge {
        let zip = staging.path().join("package.zip");
        domjudge::zip(&package.root, &zip).map_err(Error::file("write", &destination.path))?;
        package.root = zip;
    }
    destination.fill(&package.root)?;
    Ok(Exported {
        path: destination.path,
        cases: prepared.problem.cases.len(),
        submissions,
        notices: package.notices,
        guesses: package.guesses,
    })
}

fn check_scoring(problem: &Problem) -> Result<(), Error> {
    match &problem.scoring {
        Scoring::PassFail => Ok(()),
        Scoring::Subtasks(subtasks) => match subtasks.iter().find(|subtask| subtask.cases.is_empty()) {
            Some(empty) => Err(Error::EmptySubtask(empty.name.clone())),
            None => Ok(()),
        },
        Scoring::Graded(_) | Scoring::Aggregated(_) => Err(Error::AlreadyKattis(problem.name.clone())),
        Scoring::TestPoints(_) => Err(Error::PolygonPoints(problem.name.clone())),
    }
}

/// What the problem has that the target lacks, and without which verdicts would be wrong.
fn inexpressible(problem: &Problem, target: Target) -> Option<&'static str> {
    let has_extras =
        problem.cases.iter().any(|it| it.settings.files.is_some() || !it.settings.args.is_empty());
    match problem.task {
        TaskType::TwoStep(_) => Some("two steps"),
        TaskType::MultiPass { .. } => Some("several passes"),
        _ if has_extras => Some("cases with arguments or files"),
        _ if problem.submissions.include.is_some() => Some("an `include` folder"),
        _ if target == Target::Cms => cms::inexpressible(problem),
        _ => kattis::inexpressible(problem),
    }
}

fn stale_answers(judge: &Judge, problem: &Problem) -> Vec<String> {
    let stale = judge.stale_answers(problem, |_| true);
    let mut notices = Vec::from_iter(stale.failure);
    if !stale.found.is_empty() {
        let cases = show_some(&Vec::from_iter(stale.found.iter().map(|answer| &answer.case)));
        notices.push(format!(
            "a stale answer, which the reference disagrees with, is exported; run `judge gen --recompute`: {cases}"
        ));
    }
    notices
}

/// A notice for each setting that no target has.
fn left_out_everywhere(problem: &Problem, target: Target) -> Vec<String> {
    let product = target.product();
    let factor = |(language, factor): (&String, &f64)| {
        format!(
            "{product} has one time limit for all languages, so the factor {language}={factor} is left out"
        )
    };
    let mut notices = Vec::from_iter(problem.timing.factors.iter().map(factor));
    if !problem.authoring.expected.is_empty() {
        let names = show_some(&Vec::from_iter(problem.authoring.expected.keys()));
        notices.push(format!(
            "{product} has no expected scores or subtask verdicts, so [expect] is left out: {names}"
        ));
    }
    notices
}
