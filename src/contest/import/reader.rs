//! Lists, unpacks and copies submitted files, without following a link out of them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::item::{Item, Kind};
use crate::base::text;
use crate::formats::archive::{self, FailedEntry};
use crate::toolchain::build;

pub const NOT_FOLLOWED: &str = "it is a link or a special file, which is never read; put a copy in its place";

/// Reads items, and makes the copies that judging them needs.
pub struct UploadReader<'a> {
    work: &'a Path,
    ignored: &'a [PathBuf],
    folders_made: Cell<usize>,
    /// The entries of zips that could not be unpacked, by the paths that they would have had.
    flaws: RefCell<BTreeMap<PathBuf, FailedEntry>>,
}

impl<'a> UploadReader<'a> {
    pub fn new(work: &'a Path, ignored: &'a [PathBuf]) -> Self {
        Self { work, ignored, folders_made: Cell::new(0), flaws: RefCell::default() }
    }

    /// The items in a folder or zip, in natural order. A zip's unpacked size is subtracted from `budget`.
    pub fn open(&self, container: &Item, budget: &mut u64) -> Result<Vec<Item>, String> {
        let folder = self.unpacked(container, budget)?;
        self.list(&folder, &container.shown).map_err(|cause| cause.to_string())
    }

    /// Like [`Self::open`], but a zip with any faulty entry is an error.
    pub fn open_whole(&self, container: &Item, budget: &mut u64) -> Result<Vec<Item>, String> {
        let folder = self.unpacked(container, budget)?;
        let flaws = self.flaws.borrow();
        match flaws.range(folder.clone()..).next().filter(|(path, _)| path.starts_with(&folder)) {
            Some((_, flaw)) => Err(flaw.reason.clone()),
            None => self.list(&folder, &container.shown).map_err(|cause| cause.to_string()),
        }
    }

    /// Like [`Self::open`] for one contestant's own files, where a link to a sibling is followed.
    /// Also returns the error of a zip entry that is not searched, such as one in a hidden folder.
    pub fn open_own(
        &self,
        container: &Item,
        budget: &mut u64,
    ) -> Result<(Vec<Item>, Option<String>), String> {
        let folder = self.unpacked(container, budget)?;
        let mut items = self.list(&folder, &container.shown).map_err(|cause| cause.to_string())?;
        items.extend(
            self.scripts_in_environments(&folder, &container.shown).map_err(|cause| cause.to_string())?,
        );
        let is_searched = |flaw: &FailedEntry| {
            items.iter().any(|item| flaw.path.starts_with(&item.path) && !item.is_libraries())
        };
        let flaws = self.flaws.borrow();
        let below = flaws.range(folder.clone()..).take_while(|(path, _)| path.starts_with(&folder));
        let unseen = below.map(|(_, flaw)| flaw).find(|it| !is_searched(it)).map(|it| it.reason.clone());
        for item in items.iter_mut().filter(|item| item.kind == Kind::Special) {
            if let Some(target) = item.path.parent().and_then(|folder| file_within(&item.path, folder)) {
                (item.path, item.kind) = (target, kind_of_file(&item.name));
            }
        }
        Ok((items, unseen))
    }

    /// The scripts at the top of Python's virtual environments, where beginners save theirs and no tool does.
    fn scripts_in_environments(&self, folder: &Path, shown: &str) -> io::Result<Vec<Item>> {
        let mut scripts = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            let is_environment = name == "venv" || path.join("pyvenv.cfg").exists();
            if entry.file_type()?.is_dir() && is_environment && !self.ignored.contains(&path) {
                let inside = self.list(&path, &format!("{shown}/{name}"))?;
                let own = inside.into_iter().filter(|item| item.has_extension(&["py"]));
                scripts.extend(own.map(|item| Item { name: format!("{name}/{}", item.name), ..item }));
            }
        }
        scripts.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(scripts)
    }

    /// Why this entry of a zip could not be unpacked.
    pub fn flaw(&self, path: &Path) -> Option<String> {
        self.flaws.borrow().get(path).map(|flaw| flaw.reason.clone())
    }

    fn unpacked(&self, container: &Item, budget: &mut u64) -> Result<PathBuf, String> {
        if let Some(reason) = self.flaw(&container.path) {
            return Err(reason);
        }
        match container.kind {
            Kind::Folder => Ok(container.path.clone()),
            Kind::Special => Err(NOT_FOLLOWED.to_owned()),
            Kind::Zip | Kind::File => {
                let folder = self.new_folder().map_err(|cause| cause.to_string())?;
                let flaws = archive::unpack_partially(&container.path, &folder, budget).map_err(|error| {
                    error.to_string().replace(&*container.path.to_string_lossy(), &container.name)
                })?;
                self.flaws.borrow_mut().extend(flaws.into_iter().map(|flaw| (flaw.path.clone(), flaw)));
                Ok(folder)
            }
        }
    }

    fn list(&self, folder: &Path, shown: &str) -> io::Result<Vec<Item>> {
        let mut items = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name: String = text::decode(entry.file_name().as_bytes()).nfc().collect();
            let (path, file_type) = (entry.path(), entry.file_type()?);
            if is_junk(&path) || self.ignored.contains(&path) {
                tracing::debug!("passed over {path:?}: it is junk, a build folder, a problem or --out");
                continue;
            }
            let is_damaged = self.flaws.borrow().get(&path).is_some_and(|flaw| !flaw.is_link);
            let kind = match file_type {
                _ if file_type.is_dir() => Kind::Folder,
                _ if file_type.is_file() || is_damaged => kind_of_file(&name),
                _ => Kind::Special,
            };
            let shown = if shown.is_empty() { name.clone() } else { format!("{shown}/{name}") };
            items.push(Item { name, shown, path, kind });
        }
        items.sort_by(|a, b| super::by_name_order(&a.name, &b.name).then_with(|| a.path.cmp(&b.path)));
        Ok(items)
    }

    /// Copies files and folders, each to its relative path in a new folder of this name. Links are left out.
    pub fn copy_together<'p>(
        &self,
        name: &str,
        copies: impl Iterator<Item = (&'p Path, PathBuf)>,
    ) -> io::Result<PathBuf> {
        let folder = self.new_folder()?.join(name);
        for (from, to) in copies {
            for entry in WalkDir::new(from) {
                let entry = entry?;
                let below = entry.path().strip_prefix(from).unwrap_or(Path::new(""));
                let Some(file) = file_within(entry.path(), from) else { continue };
                let target = PathBuf::from_iter(&folder.join(&to).join(below));
                // Copying over an earlier hard link would change the file that was handed in.
                if target.exists() {
                    return Err(io::Error::other("two of its files have the same name"));
                }
                fs::create_dir_all(target.parent().unwrap_or(&folder))?;
                fs::hard_link(&file, &target).or_else(|_| fs::copy(&file, &target).map(drop))?;
            }
        }
        Ok(folder)
    }

    fn new_folder(&self) -> io::Result<PathBuf> {
        let folder = self.work.join(self.folders_made.replace(self.folders_made.get() + 1).to_string());
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }
}

pub fn kind_of_file(name: &str) -> Kind {
    if name.to_ascii_lowercase().ends_with(".zip") { Kind::Zip } else { Kind::File }
}

/// The regular file that `path` leads to, if that lies in `folder`.
fn file_within(path: &Path, folder: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|target| target.starts_with(folder) && target.is_file())
}

/// Whether it is a junk file or a build tool's folder.
fn is_junk(path: &Path) -> bool {
    text::is_junk(&path.file_name().unwrap_or_default().to_string_lossy())
        || (!path.is_symlink() && path.is_dir() && build::is_tool_folder(path))
}
