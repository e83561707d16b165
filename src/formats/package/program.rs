//! A package's program, with the files outside the package that its build may read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::contents::{Contents, MAX_ENTRIES, saved_folder_link};
use crate::formats::Error;
use crate::formats::files::{has_extension, has_source_extension, is_header};
use crate::model::Files;

impl Contents {
    /// A program of the package. It keeps its own name even if it is a link, as that tells its language.
    pub fn program(&self, path: impl AsRef<Path>) -> Result<Files, Error> {
        self.program_like(Files::at(path.as_ref()))
    }

    /// Like [`Self::program`], for one that is built as `files` says.
    pub fn program_like(&self, mut files: Files) -> Result<Files, Error> {
        let path = self.root.join(&files.path);
        let path = saved_folder_link(&path).unwrap_or(path);
        let Some(real) = self.find(&path)? else {
            return Err(Error::invalid(&path, "this program is missing from the package"));
        };
        let is_code = |path: &Path| is_header(path) || has_source_extension(path);
        let mut linked = match real.is_dir() {
            true => self.reached_from(&real, |_| true),
            false => self.linked_code.get_or_init(|| self.reached_from(&self.root, is_code)).clone(),
        };
        if real.is_file() && !real.starts_with(&self.root) {
            // It is built where it really lies, and may use what is beside it there, or beside the link.
            let is_library = |file: &PathBuf| {
                if has_extension(&path, &["py"]) { has_extension(file, &["py"]) } else { is_header(file) }
            };
            let libraries = |file: &Path| {
                let beside = file.parent().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
                BTreeSet::from_iter(beside.map(|entry| entry.path()).filter(is_library))
            };
            let allowed = |file: &PathBuf| self.find(file).ok().flatten().filter(|real| real.is_file());
            linked.extend(libraries(&real).iter().filter_map(allowed));
            files.resources.extend(libraries(&path).into_iter().filter(|file| allowed(file).is_some()));
        }
        Ok(Files { path, root: Some(self.root.clone()), linked: linked.into(), ..files })
    }

    /// The real paths of the wanted files and folders that are outside the package, and in a folder or linked from it.
    fn reached_from(&self, folder: &Path, is_wanted: fn(&Path) -> bool) -> BTreeSet<PathBuf> {
        let (mut reached, mut seen) = (BTreeSet::new(), BTreeSet::from([folder.to_owned()]));
        let mut pending = vec![folder.to_owned()];
        let may_enter = |path: &Path| path.starts_with(&self.root) || self.reach.allows(path);
        while let Some(next) = pending.pop() {
            let entries = WalkDir::new(next).into_iter();
            let entries =
                entries.filter_entry(|entry| entry.file_name() != ".git" && may_enter(entry.path()));
            for entry in entries.flatten().take(MAX_ENTRIES) {
                let real = match entry.path_is_symlink() {
                    true => entry.path().canonicalize().ok().filter(|real| may_enter(real)),
                    false => Some(entry.path().to_owned()),
                };
                let Some(real) = real else { continue };
                if entry.path_is_symlink() && real.is_dir() && seen.insert(real.clone()) {
                    pending.push(real);
                } else if !real.starts_with(&self.root) && is_wanted(entry.path()) {
                    reached.insert(real);
                }
            }
        }
        self.linked.borrow_mut().extend(reached.iter().cloned());
        reached
    }
}
