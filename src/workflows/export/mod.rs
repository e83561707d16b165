//! Writes a problem as a Kattis package, in the legacy format: the one that problemtools and DOMjudge both score.

mod adapter;
mod cases;
mod latex;
mod metadata;
mod program;
mod statement;
mod submissions;
mod validators;

use std::collections::HashSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

use crate::base::temporary::Maker;
use crate::base::text;
use crate::base::units::show_some;
use crate::compare::Mode;
use crate::engine::{self, Judge, JudgeError, Stage};
use crate::model::{NamedFiles, Problem, Scoring, SubtaskScoring, TaskType};
use crate::toolchain::build::Builder;

const METADATA: &str = "problem.yaml";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` has no letter from a to z and no digit, so it cannot name a Kattis package; rename it")]
    InvalidName(String),
    #[error("{0} has {1}, which the export does not support")]
    Inexpressible(String, &'static str),
    #[error("{0} is a Kattis package already")]
    AlreadyKattis(String),
    #[error("{0} has Polygon's points, which cannot be exported; give it a problem.toml with subtasks")]
    PolygonPoints(String),
    #[error("{} is there already; give --force to replace it, or another --out", .0.display())]
    Exists(PathBuf),
    #[error("{} is there already and is not a package, so it is not replaced; give another --out", .0.display())]
    NotAPackage(PathBuf),
    #[error("{} overlaps the problem's own files; give an --out elsewhere", .0.display())]
    Overlap(PathBuf),
    #[error("the subtask `{0}` has no case, and Kattis has no empty groups; add one, or run `judge gen`")]
    EmptySubtask(String),
    #[error("{0} needs an adapter for Kattis, so it must be a source in one of: {list}", list = adapter::extensions())]
    CannotAdapt(String),
    #[error("Kattis takes one output validator, so it cannot have {0}; join them in one program")]
    TwoValidators(&'static str),
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error(transparent)]
    JudgeError(#[from] JudgeError),
    #[error(transparent)]
    Judge(#[from] engine::Error),
}

impl Error {
    fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action, path: path.to_owned(), cause }
    }
}

pub struct Exported {
    pub folder: PathBuf,
    pub cases: usize,
    pub submissions: usize,
    /// Where the package differs from the problem, or lacks something that Kattis demands.
    pub notices: Vec<String>,
    pub guesses: Vec<String>,
}

/// Writes `out/NAME`, whole or not at all. `step` is called for each jury submission.
pub fn export(
    judge: &Judge,
    mut problem: Problem,
    out: &Path,
    replace: bool,
    step: impl Fn(),
) -> Result<Exported, Error> {
    match problem.scoring {
        Scoring::PassFail | Scoring::Subtasks(_) => {}
        Scoring::Graded(_) | Scoring::Aggregated(_) => return Err(Error::AlreadyKattis(problem.name)),
        Scoring::TestPoints(_) => return Err(Error::PolygonPoints(problem.name)),
    }
    if let Some(what) = inexpressible(&problem) {
        return Err(Error::Inexpressible(problem.name, what));
    }
    let name = package_name(&problem.name).ok_or_else(|| Error::InvalidName(problem.name.clone()))?;
    let folder = out.join(&name);
    check_destination(&folder, &problem, replace)?;
    let groups = cases::groups(&mut problem)?;
    let prepared = judge.prepare(problem, Stage::ALL)?;
    if let Some(fault) = &prepared.fault {
        return Err(JudgeError::new(fault).into());
    }

    fs::create_dir_all(out).map_err(Error::file("make", out))?;
    Maker::current().remove_abandoned(out);
    let staging = Maker::current().folder_in(out, ".domare-export-");
    let staging = staging.map_err(Error::file("write in", out))?;
    let mut package = Package {
        builder: judge.builder(),
        root: staging.path().join(&name),
        notices: prepared.problem.notices.clone(),
        guesses: prepared.problem.guesses.clone(),
    };
    let stale = judge.stale_answers(&prepared.problem, |_| true);
    package.notices.extend(stale.failure);
    if !stale.found.is_empty() {
        let cases = show_some(&Vec::from_iter(stale.found.iter().map(|answer| &answer.case)));
        package.notices.push(format!("a stale answer, which the reference disagrees with, is exported; run `judge gen --recompute`: {cases}"));
    }
    let validation = validators::write_output_validator(&mut package, &prepared)?;
    cases::write(&mut package, &prepared, &groups, &validation)?;
    validators::write_input_validators(&mut package, &prepared, &groups)?;
    statement::write(&mut package, &prepared.problem)?;
    metadata::write(&mut package, &prepared.problem, &validation)?;
    let submissions = submissions::write(&mut package, judge, &prepared, step)?;

    let old = staging.path().join("old.package");
    if folder.symlink_metadata().is_ok() {
        fs::rename(&folder, &old).map_err(Error::file("replace", &folder))?;
    }
    let moved = fs::rename(&package.root, &folder).inspect_err(|_| _ = fs::rename(&old, &folder));
    moved.map_err(Error::file("write", &folder))?;
    Ok(Exported {
        folder,
        cases: prepared.problem.cases.len(),
        submissions,
        notices: package.notices,
        guesses: package.guesses,
    })
}

fn inexpressible(problem: &Problem) -> Option<&'static str> {
    match (&problem.task, &problem.scoring) {
        _ if problem.submissions.grader.is_some() => Some("a grader"),
        (TaskType::Batch(_, files), _) if *files != NamedFiles::default() => {
            Some("named input or output files")
        }
        (TaskType::Communication { .. }, _) => Some("a manager"),
        (TaskType::TwoStep(_), _) => Some("two steps"),
        (TaskType::OutputOnly(_), _) => Some("outputs as submissions"),
        (_, Scoring::Subtasks(subtasks))
            if subtasks.iter().any(|subtask| subtask.rule != SubtaskScoring::Min) =>
        {
            Some("a `scoring` other than `min`")
        }
        _ if problem.case_settings.comparison.mode == Mode::WhiteDiff => Some("the rules of a CMS task"),
        _ => None,
    }
}

fn check_destination(folder: &Path, problem: &Problem, replace: bool) -> Result<(), Error> {
    let absolute = std::path::absolute(folder).map_err(Error::file("find", folder))?;
    let resolve = |known: &Path| Some(known.canonicalize().ok()?.join(absolute.strip_prefix(known).ok()?));
    let real = absolute.ancestors().find_map(resolve).unwrap_or_else(|| absolute.clone());
    let mut own = [&problem.root, &problem.data].into_iter().filter_map(|own| own.canonicalize().ok());
    // Inside the problem, the package's cases would be taken for more of its own.
    if own.any(|own| own.starts_with(&real) || real.starts_with(&own)) {
        return Err(Error::Overlap(folder.to_owned()));
    }
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    match folder.symlink_metadata() {
        Ok(_) if is_empty => Ok(()),
        Ok(_) if !folder.join(METADATA).is_file() => Err(Error::NotAPackage(folder.to_owned())),
        Ok(_) if !replace => Err(Error::Exists(folder.to_owned())),
        _ => Ok(()),
    }
}

/// A package that is being written. Paths start from its root.
struct Package<'a> {
    builder: &'a Builder,
    root: PathBuf,
    notices: Vec<String>,
    guesses: Vec<String>,
}

impl Package<'_> {
    /// Makes the parent folders, and calls `make` with the full path.
    fn create(&self, path: &str, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Error> {
        let full = self.root.join(path);
        let made = fs::create_dir_all(full.parent().unwrap_or(&self.root)).and_then(|()| make(&full));
        made.map_err(Error::file("write", path.as_ref()))
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<(), Error> {
        self.create(path, |full| fs::write(full, content))
    }

    fn write_script(&self, path: &str, content: &str) -> Result<(), Error> {
        self.write(path, content)?;
        self.create(path, |full| fs::set_permissions(full, fs::Permissions::from_mode(0o755)))
    }

    /// Copies a file or a folder, without junk files. Text becomes UTF-8 with no BOM, as Kattis demands.
    fn copy(&self, from: &Path, path: &str) -> Result<(), Error> {
        let is_wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !text::is_junk(&entry.file_name().to_string_lossy())
        };
        for entry in walkdir::WalkDir::new(from).follow_links(true).into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(|cause| Error::file("read", from)(cause.into()))?;
            if entry.file_type().is_file() {
                let below = entry.path().strip_prefix(from).unwrap_or(entry.path());
                let target = Path::new(path).iter().chain(below).collect::<PathBuf>();
                let content = portable_content(entry.path()).map_err(Error::file("read", entry.path()))?;
                self.create(&target.to_string_lossy(), |full| {
                    let is_script = content.starts_with(b"#!");
                    fs::write(full, content)?;
                    fs::set_permissions(
                        full,
                        fs::Permissions::from_mode(if is_script { 0o755 } else { 0o644 }),
                    )
                })?;
            }
        }
        Ok(())
    }
}

fn portable_content(path: &Path) -> io::Result<Vec<u8>> {
    let bytes = fs::read(path)?;
    Ok(match text::form(&bytes[..])? {
        text::Form::Clean | text::Form::Unclean => text::read_clean(&bytes[..])?.into_bytes(),
        text::Form::Binary | text::Form::UnmarkedUtf16 => bytes,
    })
}

/// `Memory-Match` gives `memorymatch`, and `växel` gives `vaxel`.
fn package_name(name: &str) -> Option<String> {
    let kept = String::from_iter(name.nfkd().filter(char::is_ascii_alphanumeric));
    (!kept.is_empty()).then(|| kept.to_ascii_lowercase())
}

/// A name that Kattis allows for a file.
fn file_name(name: &str) -> String {
    const MAX_CHARS: usize = 200;
    let bare = name.nfkd().filter(|&c| !unicode_normalization::char::is_combining_mark(c));
    let allowed = |(at, c): (usize, char)| match c {
        '.' | '-' if at > 0 => c,
        '/' if at > 0 => '-',
        c if c.is_ascii_alphanumeric() => c,
        _ => '_',
    };
    bare.enumerate().map(allowed).take(MAX_CHARS).collect()
}

/// A [`file_name`] that no earlier one in the folder has, in any letter case.
fn new_file_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut name = file_name(name);
    while !taken.insert(name.to_ascii_lowercase()) {
        name.insert(0, '_');
    }
    name
}

/// Quotes a string for YAML, by way of JSON.
fn yaml(text: &str) -> String {
    serde_json::Value::from(text::printable_line(text)).to_string()
}
