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
    always_copies: bool,
    folders_made: Cell<usize>,
    /// The entries of zips that could not be unpacked, by the paths that they would have had.
    flaws: RefCell<BTreeMap<PathBuf, FailedEntry>>,
}

impl<'a> UploadReader<'a> {
    pub fn new(work: &'a Path, ignored: &'a [PathBuf]) -> Self {
        Self { work, ignored, always_copies: false, folders_made: Cell::new(0), flaws: RefCell::default() }
    }

    /// Never judges a folder in place. A listed folder is itself hidden, so the builder would take its
    /// data files for test data and leave them out.
    pub fn always_copying(self) -> Self {
        Self { always_copies: true, ..self }
    }

    /// The items in a folder or zip, in natural order. A zip's unpacked size is subtracted from `budget`.
    pub fn open(&self, container: &Item, budget: &mut u64) -> Result<Vec<Item>, String> {
        let folder = self.unpacked(container, budget)?;
        self.list(&folder, &container.shown).map_err(|cause| cause.to_string())
    }

    /// Like [`Self::open`] for one contestant's own files, where a link to a sibling is followed.
    /// Also returns the errors of zip entries that are not searched, such as those in hidden folders.
    pub fn open_own(&self, container: &Item, budget: &mut u64) -> Result<(Vec<Item>, Vec<String>), String> {
        let folder = self.unpacked(container, budget)?;
        let mut items = self.list(&folder, &container.shown).map_err(|cause| cause.to_string())?;
        let is_searched = |flaw: &FailedEntry| {
            items.iter().any(|item| flaw.path.starts_with(&item.path) && !item.is_libraries())
        };
        let unseen = self.flaws_at(&folder).into_iter().filter(|flaw| !is_searched(flaw));
        let unseen = unseen.map(|flaw| flaw.reason).collect();
        for item in items.iter_mut().filter(|item| item.kind == Kind::Special) {
            if let Some(target) = item.path.parent().and_then(|folder| file_within(&item.path, folder)) {
                (item.path, item.kind) = (target, kind_of_file(&item.name));
            }
        }
        Ok((items, unseen))
    }

    /// Why this entry of a zip could not be unpacked.
    pub fn flaw(&self, path: &Path) -> Option<String> {
        self.flaws.borrow().get(path).map(|flaw| flaw.reason.clone())
    }

    /// The faulty entries at or below a path.
    pub fn flaws_at(&self, path: &Path) -> Vec<FailedEntry> {
        let flaws = self.flaws.borrow();
        let from_here = flaws.range(path.to_owned()..).map(|(_, flaw)| flaw);
        from_here.take_while(|flaw| flaw.path.starts_with(path)).cloned().collect()
    }

    /// Every file in these items, recursively, each named by its path relative to them.
    pub fn files(&self, items: &[Item]) -> Vec<Item> {
        let (mut pending, mut files) = (items.to_vec(), Vec::new());
        while let Some(item) = pending.pop() {
            if item.kind != Kind::Folder {
                files.push(item);
            } else if !item.is_libraries() {
                let inside = self.list(&item.path, &item.shown).unwrap_or_default().into_iter();
                pending.extend(
                    inside.map(|child| Item { name: format!("{}/{}", item.name, child.name), ..child }),
                );
            }
        }
        files.reverse();
        files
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
                tracing::debug!(
                    "passed over {}: it is junk, a build folder, a problem or --out",
                    path.display()
                );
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

    /// Copies a file into a new, empty folder, and returns its path there.
    pub fn copy_alone(&self, file: &Item) -> io::Result<PathBuf> {
        let path = self.new_folder()?.join(&file.name);
        copy(&file.path, &path).map(|()| path)
    }

    /// Copies the items into a new folder of this name, unless they are in just such a folder already.
    /// Returns the folder, and the links that were left out.
    pub fn copy_together(&self, name: &str, items: &[Item]) -> io::Result<(PathBuf, Vec<String>)> {
        let is_named = |folder: &Path| folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        if let Some(folder) =
            items[0].path.parent().filter(|parent| is_named(parent) && holds_only(parent, items))
            && !self.always_copies
        {
            return Ok((folder.to_owned(), Vec::new()));
        }
        let (folder, mut left_out) = (self.new_folder()?.join(name), Vec::new());
        fs::create_dir_all(&folder)?;
        for item in items {
            if item.kind == Kind::Special {
                left_out.push(item.shown.clone());
                continue;
            }
            let entries = WalkDir::new(&item.path).sort_by_file_name().into_iter();
            for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_junk(entry.path())) {
                let entry = entry?;
                let below = entry.path().strip_prefix(&item.path).unwrap_or(Path::new(""));
                let target: PathBuf = folder.join(&item.name).join(below).components().collect();
                if entry.file_type().is_dir() {
                    fs::create_dir(target)?;
                } else if let Some(file) = file_within(entry.path(), &item.path) {
                    copy(&file, &target)?;
                } else {
                    left_out.push(format!("{}/{}", item.shown, below.display()));
                }
            }
        }
        Ok((folder, left_out))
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

/// Whether the folder can be judged where it is: it has these items by these names, and nothing special.
fn holds_only(folder: &Path, items: &[Item]) -> bool {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_plain = entry.file_type().is_file() || entry.file_type().is_dir();
        is_plain && (entry.depth() > 1 || text::is_junk(&name) || items.iter().any(|item| item.name == name))
    };
    items.iter().all(|item| item.path == folder.join(&item.name))
        && WalkDir::new(folder).min_depth(1).into_iter().all(|entry| entry.is_ok_and(|e| is_wanted(&e)))
}

/// The regular file that `path` leads to, if that lies in `folder`.
fn file_within(path: &Path, folder: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|target| target.starts_with(folder) && target.is_file())
}

pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    // Copying over an earlier hard link would change the file that was handed in.
    if to.exists() {
        return Err(io::Error::other("two of its files have the same name"));
    }
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

/// Whether it is a junk file or a build tool's folder.
fn is_junk(path: &Path) -> bool {
    text::is_junk(&path.file_name().unwrap_or_default().to_string_lossy())
        || (!path.is_symlink() && path.is_dir() && build::is_tool_folder(path))
}
