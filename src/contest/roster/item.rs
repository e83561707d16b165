//! The files, folders and zips that were handed in, read without following a link out of them.

use std::cell::Cell;
use std::fs;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::problem::archive;
use crate::text;

#[derive(Debug, Clone)]
pub struct Item {
    /// In NFC, and without what a platform added.
    pub name: String,
    /// Where a person finds it among the submissions.
    pub shown: String,
    pub path: PathBuf,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Zip,
    /// A link, a pipe or a device.
    Special,
}

pub const NOT_FOLLOWED: &str = "it is a link or a special file, which is never read; put a copy in its place";

impl Item {
    pub fn is_container(&self) -> bool {
        matches!(self.kind, Kind::Folder | Kind::Zip)
    }

    /// The name without its ending. A folder has none.
    pub fn stem(&self) -> &str {
        if self.kind == Kind::Folder { &self.name } else { stem(&self.name) }
    }

    pub fn is_executable(&self) -> bool {
        let starts_with = |sign: &[u8], reader: &mut dyn Read| {
            let mut start = vec![0; sign.len()];
            reader.read_exact(&mut start).is_ok() && start == sign
        };
        let open = || text::open_regular(&self.path);
        self.kind == Kind::File
            && (open().is_ok_and(|mut file| starts_with(b"\x7fELF", &mut file))
                || open().is_ok_and(|file| starts_with(b"#!", &mut text::Clean::new(file))))
    }
}

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Reads items, and makes the copies that judging them needs.
pub struct Shelf<'a> {
    work: &'a Path,
    ignored: &'a [PathBuf],
    folders_made: Cell<usize>,
}

impl<'a> Shelf<'a> {
    pub fn new(work: &'a Path, ignored: &'a [PathBuf]) -> Self {
        Self { work, ignored, folders_made: Cell::new(0) }
    }

    /// What a folder or zip holds, in natural order. No link is followed. A zip uses up `room`.
    pub fn open(&self, container: &Item, room: &mut u64) -> Result<Vec<Item>, String> {
        let folder = self.unpacked(container, room)?;
        self.list(&folder, &container.shown).map_err(|cause| cause.to_string())
    }

    /// Like [`Self::open`] for one contestant's own files, among which a link may name another.
    pub fn open_own(&self, container: &Item, room: &mut u64) -> Result<Vec<Item>, String> {
        let mut items = self.open(container, room)?;
        for item in items.iter_mut().filter(|item| item.kind == Kind::Special) {
            if let Some(target) = item.path.parent().and_then(|folder| file_within(&item.path, folder)) {
                (item.path, item.kind) = (target, kind_of_file(&item.name));
            }
        }
        Ok(items)
    }

    fn unpacked(&self, container: &Item, room: &mut u64) -> Result<PathBuf, String> {
        match container.kind {
            Kind::Folder => Ok(container.path.clone()),
            Kind::Special => Err(NOT_FOLLOWED.to_owned()),
            Kind::Zip | Kind::File => {
                let folder = self.new_folder().map_err(|cause| cause.to_string())?;
                archive::unpack_within(&container.path, &folder, room).map_err(|error| {
                    error.to_string().replace(&*container.path.to_string_lossy(), &container.name)
                })?;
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
            if text::is_stray(&name) || self.ignored.contains(&path) {
                continue;
            }
            let kind = match file_type {
                _ if file_type.is_dir() => Kind::Folder,
                _ if file_type.is_file() => kind_of_file(&name),
                _ => Kind::Special,
            };
            let shown = if shown.is_empty() { name.clone() } else { format!("{shown}/{name}") };
            items.push(Item { name, shown, path, kind });
        }
        items.sort_by(|a, b| super::by_name_order(&a.name, &b.name).then_with(|| a.path.cmp(&b.path)));
        Ok(items)
    }

    /// The path of a file under its own name, in a folder with nothing else but these headers.
    pub fn place_apart<'i>(
        &self,
        file: &Item,
        headers: impl Iterator<Item = &'i Item>,
    ) -> io::Result<PathBuf> {
        let folder = self.new_folder()?;
        copy(&file.path, &folder.join(&file.name))?;
        for header in headers.filter(|header| header.path != file.path) {
            copy(&header.path, &folder.join(&header.name))?;
        }
        Ok(folder.join(&file.name))
    }

    /// A folder with these items under their own names and no link, and the links that were left out.
    pub fn place_together(&self, items: &[Item]) -> io::Result<(PathBuf, Vec<String>)> {
        if let Some(folder) = items[0].path.parent().filter(|folder| holds_just(folder, items)) {
            return Ok((folder.to_owned(), Vec::new()));
        }
        let (folder, mut left_out) = (self.new_folder()?, Vec::new());
        for item in items {
            if item.kind == Kind::Special {
                left_out.push(item.shown.clone());
                continue;
            }
            for entry in WalkDir::new(&item.path).sort_by_file_name() {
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
fn holds_just(folder: &Path, items: &[Item]) -> bool {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_plain = entry.file_type().is_file() || entry.file_type().is_dir();
        is_plain && (entry.depth() > 1 || text::is_stray(&name) || items.iter().any(|item| item.name == name))
    };
    items.iter().all(|item| item.path == folder.join(&item.name))
        && WalkDir::new(folder).min_depth(1).into_iter().all(|entry| entry.is_ok_and(|e| is_wanted(&e)))
}

/// The regular file that `path` leads to, if that lies in `folder`.
fn file_within(path: &Path, folder: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|target| target.starts_with(folder) && target.is_file())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    // Copying over an earlier hard link would change the file that was handed in.
    if to.exists() {
        return Err(io::Error::other("two of its files have the same name"));
    }
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}
