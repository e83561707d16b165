//! The files of a package, reached without following a link that is out of its [`Reach`].

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::Reach;
use crate::base::text;
use crate::formats::Error;
use crate::formats::archive::MAX_LINK_STEPS;
use crate::formats::files::{has_extension, has_non_source_name};
use crate::model::{Host, Problem, Source};

/// Bounds the walk, since links to folders can multiply a few files exponentially.
pub(super) const MAX_ENTRIES: usize = 200_000;
/// A link that was saved as a file is no longer than this.
const MAX_SAVED_LINK_BYTES: u64 = 256;
const CASE_EXTENSIONS: [&str; 3] = ["in", "ans", "out"];

pub struct Contents {
    /// With no links in it.
    pub root: PathBuf,
    pub(super) reach: Reach,
    /// The real paths outside the package that have been found so far.
    pub(super) linked: RefCell<BTreeSet<PathBuf>>,
    /// The sources and headers outside the package that it links to.
    pub(super) linked_code: OnceCell<BTreeSet<PathBuf>>,
    pub(super) host: Option<Arc<dyn Host>>,
    entries_seen: Cell<usize>,
}

/// A file, folder or link that a listing found.
pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_link: bool,
    /// Also when it is a link to one.
    pub is_folder: bool,
}

impl Error {
    fn broken_link(path: &Path) -> Self {
        let target = path.read_link().map(|target| path.with_file_name(target)).unwrap_or_default();
        let nearest = target.ancestors().find_map(|folder| folder.canonicalize().ok());
        let is_empty =
            |folder: &PathBuf| fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
        let remedy = nearest.filter(is_empty).map_or("fix or remove it".to_owned(), |folder| {
            format!(
                "if {} is a submodule, run `git submodule update --init`, and else fix the link",
                folder.display()
            )
        });
        Self::invalid(path, format!("it is a link that leads nowhere; {remedy}"))
    }

    pub(in crate::formats) fn saved_link(path: &Path) -> Self {
        Self::invalid(path, "it is a link that was saved as text; put a copy of what it names in its place")
    }
}

impl Contents {
    pub fn open(folder: &Path, reach: Reach, host: Option<Arc<dyn Host>>) -> Result<Self, Error> {
        let root = folder.canonicalize().map_err(Error::reading(folder))?;
        let (linked, linked_code, entries_seen) = Default::default();
        Ok(Self { root, reach, linked, linked_code, host, entries_seen })
    }

    /// The real path of a file or folder. `None` if it is absent, or a link that leads nowhere.
    pub fn find(&self, path: impl AsRef<Path>) -> Result<Option<PathBuf>, Error> {
        let path = self.root.join(path);
        match path.canonicalize() {
            Ok(target) if target.starts_with(&self.root) => Ok(Some(target)),
            Ok(target) if self.reach.allows(&target) => {
                self.linked.borrow_mut().insert(target.clone());
                Ok(Some(target))
            }
            Ok(target) => {
                Err(Error::Outside { could_be_allowed: self.reach.could_allow(&target), path, target })
            }
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied => Err(Error::Read { path, cause }),
            Err(_) => Ok(None),
        }
    }

    /// Like [`Self::find`], for settings, where a broken link must not silently give the defaults.
    pub fn find_settings(&self, path: impl AsRef<Path>) -> Result<Option<PathBuf>, Error> {
        let Some(mut found) = self.find_unbroken(path)? else { return Ok(None) };
        for _ in 0..MAX_LINK_STEPS {
            let Some(target) = saved_link(&found).filter(|link| link.file_name() == found.file_name()) else {
                break;
            };
            let Some(next) = self.find(found.with_file_name(target))? else { break };
            found = next;
        }
        Ok(Some(found))
    }

    /// The real path of a folder, also if a link to it was saved as a file.
    fn find_folder(&self, path: impl AsRef<Path>) -> Result<Option<PathBuf>, Error> {
        let Some(found) = self.find(path)? else { return Ok(None) };
        match saved_folder_link(&found) {
            Some(target) => self.find(target),
            None => Ok(found.is_dir().then_some(found)),
        }
    }

    /// Like [`Self::find`], but a link that leads nowhere is an error.
    pub fn find_unbroken(&self, path: impl AsRef<Path>) -> Result<Option<PathBuf>, Error> {
        let path = self.root.join(path);
        let found = self.find(&path)?;
        if (found.is_none() && path.is_symlink()) || is_broken_link(&path) {
            return Err(Error::broken_link(&path));
        }
        Ok(found)
    }

    /// Like [`Self::find`], for an entry of a listing.
    pub fn resolve(&self, entry: &Entry) -> Result<Option<PathBuf>, Error> {
        let may_leave = entry.is_link || !entry.path.starts_with(&self.root);
        if may_leave { self.find(&entry.path) } else { Ok(Some(entry.path.clone())) }
    }

    /// The real path of an input or an answer, or else what is wrong with it.
    pub fn case_file(&self, entry: &Entry) -> Result<Result<PathBuf, &'static str>, Error> {
        let mut next = self.resolve(entry)?;
        for _ in 0..MAX_LINK_STEPS {
            let Some(path) = next else { break };
            if !path.is_file() {
                return Ok(Err("is not a regular file"));
            }
            let is_meant = |target: &PathBuf| {
                let beside = path.with_file_name(target);
                has_extension(target, &CASE_EXTENSIONS)
                    && (is_surely_a_link(&path, target) || (beside != path && beside.exists()))
            };
            let Some(target) = saved_link(&path).filter(is_meant) else { return Ok(Ok(path)) };
            next = self.find(path.with_file_name(target))?;
        }
        Ok(Err("is a link that leads nowhere"))
    }

    /// A folder's entries by name, without junk files. An absent folder has none.
    pub fn list(&self, folder: impl AsRef<Path>) -> Result<Vec<Entry>, Error> {
        let Some(folder) = self.find_folder(folder)? else { return Ok(Vec::new()) };
        let mut entries = Vec::new();
        for entry in fs::read_dir(&folder).map_err(Error::reading(&folder))? {
            if self.entries_seen.replace(self.entries_seen.get() + 1) >= MAX_ENTRIES {
                let fault = format!("the package has more than the limit of {MAX_ENTRIES} files and links");
                return Err(Error::invalid(&self.root, fault));
            }
            let entry = entry.map_err(Error::reading(&folder))?;
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            let kind = entry.file_type().map_err(Error::reading(&path))?;
            if !text::is_junk(&name) {
                let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
                entries.push(Entry { name, path, is_link: kind.is_symlink(), is_folder });
            }
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    /// Like [`Self::list`], but a link to a folder counts as one even if it was saved as a file.
    pub fn list_following(&self, folder: impl AsRef<Path>) -> Result<Vec<Entry>, Error> {
        let mut entries = self.list(folder)?;
        for entry in entries.iter_mut().filter(|entry| !entry.is_link && may_be_a_folder(&entry.path)) {
            if let Some(target) = saved_folder_link(&entry.path) {
                (entry.path, entry.is_link, entry.is_folder) = (target, true, true);
            }
        }
        Ok(entries)
    }

    /// The real path of a folder whose files a submission gets, after checking that no link in it leaves the package.
    pub fn find_checked_folder(&self, folder: impl AsRef<Path>) -> Result<Option<PathBuf>, Error> {
        Self::open(&self.root, Reach::default(), None)?.checked_folder(folder)
    }

    fn checked_folder(&self, folder: impl AsRef<Path>) -> Result<Option<PathBuf>, Error> {
        let Some(found) = self.find_unbroken(&folder)? else { return Ok(None) };
        let Some(folder) = self.find_folder(folder)? else {
            return if saved_link(&found).is_some() { Err(Error::broken_link(&found)) } else { Ok(None) };
        };
        let (mut pending, mut seen) = (vec![folder.clone()], HashSet::new());
        while let Some(next) = pending.pop() {
            for entry in WalkDir::new(next).into_iter().flatten() {
                let (path, is_junk) = (entry.path(), text::is_junk(&entry.file_name().to_string_lossy()));
                if entry.path_is_symlink() {
                    let target = if is_junk { self.find(path)? } else { self.find_unbroken(path)? };
                    pending.extend(target.filter(|target| seen.insert(target.clone())));
                } else if !is_junk && plain_saved_link(path).is_some_and(|target| target.exists()) {
                    return Err(Error::saved_link(path));
                }
            }
        }
        Ok(Some(folder))
    }

    /// What one of the package's programs prints, in the sandbox.
    pub fn output_of(&self, program: &Source, problem: &Problem) -> Result<String, String> {
        self.host
            .as_ref()
            .ok_or("this command runs no program to load a problem")?
            .output_of(program, problem)
    }

    /// A path as a notice shows it.
    pub fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }
}

/// Whether it is a link whose target is gone, even one that was saved as a file. A link loop does not count.
pub fn is_broken_link(path: &Path) -> bool {
    if path.is_symlink() {
        return path.metadata().is_err_and(|cause| cause.kind() == ErrorKind::NotFound);
    }
    plain_saved_link(path).is_some_and(|target| !target.exists())
}

fn plain_saved_link(path: &Path) -> Option<PathBuf> {
    saved_link(path).filter(|target| is_surely_a_link(path, target)).map(|link| path.with_file_name(link))
}

/// A short text could be data, so it is surely a link only if it starts with `..` and keeps the extension.
fn is_surely_a_link(path: &Path, target: &Path) -> bool {
    target.starts_with("..") && target.file_name().is_some() && target.extension() == path.extension()
}

/// Whether a name could be that of a group, a program's folder or a case's files.
pub fn may_be_a_folder(path: &Path) -> bool {
    !has_non_source_name(path)
        && !has_extension(path, &CASE_EXTENSIONS)
        && !has_extension(path, &["hint", "interaction"])
}

pub(super) fn saved_folder_link(path: &Path) -> Option<PathBuf> {
    saved_link(path).map(|target| path.with_file_name(target)).filter(|target| target.is_dir())
}

/// The target of a link that was saved as a text file with no newline, as Git for Windows and some zip tools do.
fn saved_link(path: &Path) -> Option<PathBuf> {
    path.metadata()
        .ok()
        .filter(|found| found.is_file() && (1..=MAX_SAVED_LINK_BYTES).contains(&found.len()))?;
    let target = fs::read_to_string(path).ok()?;
    (!target.contains('\n') && !target.starts_with('/')).then(|| target.into())
}
