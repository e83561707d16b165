//! Works out a problem's generated cases and missing answers, and then writes them.
//!
//! Only a case that is still as it was written is removed or overwritten.

mod inputs;
mod record;
mod script;

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::{fs, iter};

pub use self::inputs::has_inputs;
use self::record::Record;
use crate::base::{folders, text};
use crate::declaration;
use crate::engine::{self, Judge, JudgeError, OnFailure, Reuse, Spool, StaleAnswer};
use crate::model::{AnswerSource, Case, Cleaning, GENERATED, Problem};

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
    #[error("{} is in the way, and `judge gen` did not write it; give it another name", .0.display())]
    Taken(PathBuf),
    #[error("cannot change {}: {cause}", path.display())]
    Change { path: PathBuf, cause: io::Error },
}

/// What it takes to bring a problem's test data up to date.
pub struct Update {
    /// How many cases the problem generates, changed or not.
    pub generated: usize,
    pub changes: Vec<Change>,
    pub notices: Vec<String>,
    /// The answers that disagree with the reference. They are changed only by [`Update::recompute`].
    pub stale_answers: Vec<StaleAnswer>,
    folder: PathBuf,
    old_record: Option<Record>,
    record: Record,
    /// Files that may be the user's work, and the names that they get before they are replaced.
    pub backups: Vec<(PathBuf, PathBuf)>,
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
        let folder = problem.data.join(GENERATED);
        if has_inputs(problem) && folder.is_symlink() {
            return Err(Error::Linked(folder));
        }
        let mut notices = Vec::new();
        let mut generated = inputs::all(judge, problem, &mut notices)?;
        generated.extend(script::cases(judge, problem, &mut notices)?);
        let mut update = Self {
            generated: generated.len(),
            changes: Vec::new(),
            notices,
            stale_answers: Vec::new(),
            old_record: Record::read(&folder).filter(|_| has_inputs(problem)),
            record: Record::default(),
            backups: Vec::new(),
            folder,
        };
        let input_path = |case: &Case| problem.data.join(format!("{}.in", case.name));
        let wanted = HashSet::from_iter(generated.iter().map(input_path));
        // They go first: where letter cases are not told apart, a new file may have an old one's name.
        let stale = update.stale_files(&wanted);
        update.changes.extend(stale.iter().map(|path| Change {
            path: path.clone(),
            content: None,
            is_new: false,
        }));

        let is_users = |case: &Case| !wanted.contains(&case.input) && !stale.contains(&case.input);
        let is_lacking = |case: &&Case| case.answer.is_none() && is_users(case);
        let cases = Vec::from_iter(generated.iter().chain(problem.cases.iter().filter(is_lacking)));
        for (index, (case, answer)) in iter::zip(&cases, answers(judge, problem, &cases)?).enumerate() {
            if index < generated.len() {
                update.add_case(input_path(case), case.input.clone(), answer)?;
            } else if let Some(answer) = answer {
                let path = answer_path(problem, case);
                if exists(&path) {
                    return Err(Error::Taken(path));
                }
                update.changes.push(Change { path, content: Some(answer), is_new: true });
            }
        }
        if let Some(declaration) = &problem.authoring.declaration {
            let all = generated.iter().rev().chain(problem.cases.iter().filter(|case| is_users(case)));
            let inputs =
                all.filter_map(|case| text::open_regular(&case.input).and_then(text::read_clean).ok());
            update.notices.extend(declaration.small_subtasks(inputs.enumerate(), |_, _| true));
        }
        let stale = judge.stale_answers(problem, is_users);
        update.stale_answers = stale.found;
        update.notices.extend(stale.failure);
        Ok(update)
    }

    /// Also replaces the stale answers, and keeps the old ones as backups.
    pub fn recompute(&mut self) {
        for StaleAnswer { path, fresh, .. } in std::mem::take(&mut self.stale_answers) {
            if !self.backups.iter().any(|(other, _)| *other == path) {
                self.backups.push((path.clone(), backup_path(&path)));
                self.changes.push(Change { path, content: Some(fresh), is_new: false });
            }
        }
    }

    /// The files of the cases that are no longer wanted. A case that was edited has become the user's.
    fn stale_files(&self, wanted: &HashSet<PathBuf>) -> BTreeSet<PathBuf> {
        let Some(record) = &self.old_record else { return BTreeSet::new() };
        let is_stale = |path: &PathBuf| {
            let files = ["in", "ans"].map(|extension| path.with_extension(extension));
            files.contains(path)
                && !wanted.contains(&files[0])
                && files.iter().all(|file| !exists(file) || record.matches(file))
        };
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(is_stale).collect()
    }

    fn add_case(&mut self, path: PathBuf, input: PathBuf, answer: Option<PathBuf>) -> Result<(), Error> {
        let is_own =
            text::are_same(&path, &input) || self.old_record.as_ref().is_some_and(|it| it.matches(&path));
        let is_foreign = exists(&path) && !is_own;
        // Without a record it may be from a release that kept none, so a backup has to do.
        if is_foreign && self.old_record.as_ref().is_some_and(|record| !record.names(&path)) {
            return Err(Error::Taken(path));
        }
        let answer = answer.map(|answer| (path.with_extension("ans"), answer));
        for (path, content) in iter::once((path, input)).chain(answer) {
            self.record.add(&path, &content);
            if !text::are_same(&path, &content) {
                let is_new = !exists(&path);
                let is_edited = !self.old_record.as_ref().is_some_and(|record| record.matches(&path));
                self.backups.extend(
                    ((is_foreign || is_edited) && !is_new).then(|| (path.clone(), backup_path(&path))),
                );
                self.changes.push(Change { path, content: Some(content), is_new });
            }
        }
        Ok(())
    }

    /// Each file is replaced whole, and no input ever stands beside the answer to another.
    pub fn write(&self) -> Result<(), Error> {
        let failed = |path: &Path, cause| Error::Change { path: path.to_owned(), cause };
        let old_record = self.old_record.clone().unwrap_or_default();
        let save = |record: &Record| match self.record == old_record {
            true => Ok(()),
            false => record
                .write(&self.folder)
                .map_err(|cause| failed(&self.folder.join(record::FILE_NAME), cause)),
        };
        if self.changes.is_empty() {
            // A folder that is up to date may be read-only.
            _ = save(&self.record);
            return Ok(());
        }
        // Records both states first, so that a run that is killed leaves no file unaccounted for.
        save(&self.record.union(&old_record))?;
        for (path, backup) in self.backups.iter().rev() {
            fs::rename(path, backup).map_err(|cause| failed(path, cause))?;
        }
        let is_old_answer = |change: &&Change| {
            change.content.is_some()
                && change.path.extension() == Some("ans".as_ref())
                && exists(&change.path)
        };
        for change in self.changes.iter().filter(|change| !change.is_new).filter(is_old_answer) {
            fs::remove_file(&change.path).map_err(|cause| failed(&change.path, cause))?;
        }
        self.changes
            .iter()
            .try_for_each(|change| change.make().map_err(|cause| failed(&change.path, cause)))?;
        save(&self.record)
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
    let answers = judge.materialize_answers(problem, &reference, cases, Reuse::Never, OnFailure::Stop)?;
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

/// A broken link exists too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// A free name that ends in `~`, which is never a case's.
fn backup_path(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    while exists(name.as_ref()) {
        name.push("~");
    }
    name.into()
}
