//! Works out a problem's generated cases and missing answers, and then writes them.

mod inputs;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::{fs, iter};

pub use self::inputs::has_inputs;
use crate::base::{folders, text};
use crate::declaration;
use crate::engine::{self, Judge, JudgeError, OnFailure, Spool};
use crate::model::{AnswerSource, Case, Cleaning, Problem};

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
    #[error("the input {name} is invalid: {rejection}")]
    Rejected { name: String, rejection: String },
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
    /// The file in the cache that it is copied from. `None` removes it.
    pub content: Option<PathBuf>,
    pub is_new: bool,
}

impl Update {
    /// Writes nothing outside the cache.
    pub fn find(judge: &Judge, problem: &Problem) -> Result<Self, Error> {
        let folder = has_inputs(problem).then(|| problem.data.join(GENERATED));
        if let Some(link) = folder.as_ref().filter(|folder| folder.is_symlink()) {
            return Err(Error::Linked(link.clone()));
        }
        let mut notices = Vec::new();
        let generated = inputs::all(judge, problem, &mut notices)?;
        let lacking = problem
            .cases
            .iter()
            .filter(|case| case.answer.is_none() && case.input.parent() != folder.as_deref());
        let cases = Vec::from_iter(generated.iter().chain(lacking));
        let mut update = Self { generated: generated.len(), changes: Vec::new(), notices };

        let mut wanted = HashSet::new();
        for (index, (case, answer)) in iter::zip(&cases, answers(judge, problem, &cases)?).enumerate() {
            let is_generated = index < generated.len();
            let input =
                is_generated.then(|| (problem.data.join(format!("{}.in", case.name)), case.input.clone()));
            for (path, content) in
                input.into_iter().chain(answer.map(|answer| (answer_path(problem, case), answer)))
            {
                wanted.insert(path.clone());
                if !has_same_text(&path, &content) {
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
        folders::write_atomic(&self.path, |file| io::copy(&mut fs::File::open(content)?, file).map(drop))
    }
}

/// `None` for every case if the problem needs no answers.
fn answers(judge: &Judge, problem: &Problem, cases: &[&Case]) -> Result<Vec<Option<PathBuf>>, Error> {
    if cases.is_empty() || problem.answer_source() == AnswerSource::None {
        return Ok(vec![None; cases.len()]);
    }
    let reference =
        judge.reference(problem, problem.authoring.reference.as_ref(), problem.answer_source())?;
    if !reference.can_answer() {
        return Err(Error::NoReference);
    }
    if let Some(fault) = cases.iter().find_map(|case| case.fault.as_ref()) {
        return Err(JudgeError::new(fault).into());
    }
    let answers = judge.materialize_answers(problem, &reference, cases, OnFailure::Stop)?;
    let explain = |(case, answer): (&&Case, Option<Result<_, JudgeError>>)| {
        answer.transpose().map_err(|error| {
            let input = Spool::of_case_file(&case.input, Cleaning::None).unwrap_or_default().excerpt();
            JudgeError::new(format!(
                "the reference failed on {}: {error}\nthe input:\n{}",
                case.name,
                input.trim_end()
            ))
        })
    };
    Ok(iter::zip(cases, answers).map(explain).collect::<Result<_, _>>()?)
}

fn answer_path(problem: &Problem, case: &Case) -> PathBuf {
    match case.input.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("in") => case.input.with_extension("ans"),
        _ => problem.data.join(format!("{}.ans", case.name)),
    }
}

/// Whether two files have the same text, whatever line endings a checkout gave them.
fn has_same_text(path: &Path, content: &Path) -> bool {
    let [on_disk, wanted] = [path, content].map(|path| text::open_regular(path).and_then(text::digest).ok());
    on_disk.is_some() && on_disk == wanted
}

fn case_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_case_file =
        |path: &PathBuf| path.extension().is_some_and(|extension| extension == "in" || extension == "ans");
    let mut paths = Vec::from_iter(paths.filter(|path| is_case_file(path) && !path.is_dir()));
    paths.sort();
    paths
}
