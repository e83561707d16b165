//! Works out a problem's generated cases and missing answers, and then writes them.

mod inputs;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fs, iter};

pub use self::inputs::{Generator, has_inputs};
use crate::base::{folders, text};
use crate::declaration::{self, Cases, Generated};
use crate::engine::{self, Judge, JudgeError, Runner, Spool};
use crate::model::{Case, Problem};

/// The folder in the test data whose cases are written, replaced and removed here.
const GENERATED: &str = "generated";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Declaration(#[from] declaration::Error),
    #[error(transparent)]
    Judge(#[from] engine::Error),
    #[error(transparent)]
    JudgeError(#[from] JudgeError),
    #[error("nothing computes the answers; name a `reference` in problem.toml, or give --reference PROGRAM")]
    NoReference,
    #[error("the input {name} is invalid: {objection}")]
    Rejected { name: String, objection: String },
    #[error("{} is a link, and what it leads to would be replaced; make it a folder", .0.display())]
    Linked(PathBuf),
    #[error("cannot change {}: {cause}", path.display())]
    Change { path: PathBuf, cause: io::Error },
}

/// What it takes to bring a problem's test data up to date.
pub struct Update {
    /// How many cases the problem generates, changed or not.
    pub generated: usize,
    pub changes: Vec<Change>,
    pub notices: Vec<String>,
}

pub struct Change {
    pub path: PathBuf,
    /// `None` removes the file.
    pub content: Option<Spool>,
    pub is_new: bool,
}

impl Update {
    /// Writes nothing. `step` is told how many answers there are to compute, as each one is done.
    pub fn find(judge: &Judge, problem: &Problem, step: impl Fn(usize) + Sync) -> Result<Self, Error> {
        let folder = has_inputs(problem).then(|| problem.data.join(GENERATED));
        if let Some(link) = folder.as_ref().filter(|folder| folder.is_symlink()) {
            return Err(Error::Linked(link.clone()));
        }
        let Cases { inputs, notices, .. } = inputs::all(judge, problem)?;
        let generated = Vec::from_iter(inputs.into_iter().map(|Generated { name, text, .. }| {
            let input = problem.data.join(GENERATED).join(format!("{name}.in"));
            (Case { name: format!("{GENERATED}/{name}"), input, ..Case::default() }, Some(text))
        }));
        let lacking = (problem.cases.iter())
            .filter(|case| case.answer.is_none() && case.input.parent() != folder.as_deref())
            .map(|case| (case.clone(), None));
        let mut update = Self { generated: generated.len(), changes: Vec::new(), notices };
        let cases = Vec::from_iter(generated.into_iter().chain(lacking));

        let mut wanted = HashSet::new();
        let answers = answers(judge, problem, &cases, || step(cases.len()))?;
        for ((case, text), answer) in iter::zip(cases, answers) {
            let answer = answer.map(|answer| (answer_path(problem, &case), answer));
            let input = text.map(|text| (case.input, Spool::Memory(text.into_bytes())));
            for (path, content) in input.into_iter().chain(answer) {
                wanted.insert(path.clone());
                if !holds(&path, &content) {
                    let is_new = path.symlink_metadata().is_err();
                    update.changes.push(Change { path, content: Some(content), is_new });
                }
            }
        }
        let stale = folder.iter().flat_map(|folder| case_files(folder)).filter(|path| !wanted.contains(path));
        // They go first: where letter cases are not told apart, a new file may have an old one's name.
        update.changes.splice(..0, stale.map(|path| Change { path, content: None, is_new: false }));
        Ok(update)
    }

    /// Each file is replaced whole, and no input ever stands beside the answer to another.
    pub fn write(&self) -> Result<(), Error> {
        let old_answers = self
            .changes
            .iter()
            .filter(|change| !change.is_new && change.path.extension() == Some("ans".as_ref()));
        let failed = |change: &Change, cause| Error::Change { path: change.path.clone(), cause };
        for change in old_answers.filter(|change| change.content.is_some()) {
            fs::remove_file(&change.path).map_err(|cause| failed(change, cause))?;
        }
        self.changes.iter().try_for_each(|change| change.make().map_err(|cause| failed(change, cause)))
    }
}

impl Change {
    fn make(&self) -> io::Result<()> {
        let Some(content) = &self.content else { return fs::remove_file(&self.path) };
        folders::write_whole(&self.path, |file| io::copy(&mut content.reader()?, file).map(drop))
    }
}

/// Each case comes with its input, unless that is on disk. An interactor that judges alone needs no answers.
fn answers(
    judge: &Judge,
    problem: &Problem,
    cases: &[(Case, Option<String>)],
    step: impl Fn() + Sync,
) -> Result<Vec<Option<Spool>>, Error> {
    if cases.is_empty() || problem.interactor_judges_alone() {
        return Ok(cases.iter().map(|_| None).collect());
    }
    let prepared =
        judge.prepare_untimed(Problem { cases: Vec::new(), checkers: Vec::new(), ..problem.clone() })?;
    if let Some(fault) = prepared.fault {
        return Err(JudgeError::new(fault).into());
    }
    let start = judge.reference(problem, &prepared.rules)?.ok_or(Error::NoReference)?;
    let answer = |runner: &mut Option<Runner>, (case, text): &(Case, Option<String>)| {
        let input = match (&case.fault, text) {
            (Some(fault), _) => return Err(JudgeError::new(fault)),
            (None, Some(text)) => Spool::Memory(text.clone().into_bytes()),
            (None, None) => Spool::of_case_file(&case.input, problem.is_package)?,
        };
        let runner = match runner {
            Some(runner) => runner,
            None => runner.insert(start()?),
        };
        runner.answer(case, &input).map_err(|fault| {
            let (name, excerpt) = (&case.name, input.excerpt());
            JudgeError::new(format!(
                "the reference failed on {name}: {fault}\nthe input:\n{}",
                excerpt.trim_end()
            ))
        })
    };
    // A reference that hangs would take its whole time limit on every case.
    let has_failed = AtomicBool::new(false);
    let answers = judge.each(cases, |runner, case| {
        let answer = (!has_failed.load(Relaxed)).then(|| answer(runner, case)).transpose();
        has_failed.fetch_or(answer.is_err(), Relaxed);
        step();
        answer
    })?;
    Ok(answers.into_iter().collect::<Result<_, _>>()?)
}

fn answer_path(problem: &Problem, case: &Case) -> PathBuf {
    match case.input.extension() {
        Some(ending) if ending.eq_ignore_ascii_case("in") => case.input.with_extension("ans"),
        _ => problem.data.join(format!("{}.ans", case.name)),
    }
}

/// Whether the file has this text, whatever line endings a checkout gave it.
fn holds(path: &Path, content: &Spool) -> bool {
    let on_disk = text::open_regular(path).and_then(text::digest).ok();
    on_disk.is_some() && on_disk == content.reader().and_then(text::digest).ok()
}

fn case_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_case_file =
        |path: &PathBuf| path.extension().is_some_and(|ending| ending == "in" || ending == "ans");
    let mut paths = Vec::from_iter(paths.filter(|path| is_case_file(path) && !path.is_dir()));
    paths.sort();
    paths
}
