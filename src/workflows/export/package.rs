//! The files of a package that is being written.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Error, Target};
use crate::base::text;
use crate::engine::{Prepared, Spool};
use crate::model::Case;
use crate::toolchain::build::Builder;

/// How a binary starts.
pub const ELF: &[u8] = b"\x7fELF";

/// File contents by relative path.
pub type Tree = BTreeMap<PathBuf, Vec<u8>>;

/// Paths start from its root.
pub struct Package<'a> {
    pub target: Target,
    pub builder: &'a Builder,
    pub name: String,
    pub root: PathBuf,
    pub notices: Vec<String>,
    pub guesses: Vec<String>,
}

impl Package<'_> {
    /// Makes the parent folders, and calls `make` with the full path.
    pub fn create(&self, path: &str, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Error> {
        let full = self.root.join(path);
        let made = fs::create_dir_all(full.parent().unwrap_or(&self.root)).and_then(|()| make(&full));
        made.map_err(Error::file("write", path.as_ref()))
    }

    /// A script or a binary becomes executable.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<(), Error> {
        let content = content.as_ref();
        let mode = if is_executable(content) { 0o755 } else { 0o644 };
        self.create(path, |full| {
            fs::write(full, content)?;
            fs::set_permissions(full, fs::Permissions::from_mode(mode))
        })
    }

    pub fn write_tree(&self, folder: &str, tree: &Tree) -> Result<(), Error> {
        tree.iter()
            .try_for_each(|(name, content)| self.write(&format!("{folder}/{}", name.display()), content))
    }

    pub fn write_spool(&self, path: &str, content: &Spool) -> Result<(), Error> {
        self.create(path, |file| content.save(file))
    }

    /// Copies a file as [`read`] gives it.
    pub fn copy(&self, from: &Path, path: &str) -> Result<(), Error> {
        self.write(path, read(from)?)
    }
}

pub fn is_executable(content: &[u8]) -> bool {
    content.starts_with(b"#!") || content.starts_with(ELF)
}

/// Text becomes UTF-8 with LF and no BOM, as Kattis demands.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).and_then(portable).map_err(Error::file("read", path))
}

pub fn portable(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    Ok(match text::form(&bytes[..])? {
        text::Form::Clean | text::Form::Unclean => text::read_clean(&bytes[..])?.into_bytes(),
        text::Form::Binary | text::Form::UnmarkedUtf16 => bytes,
    })
}

/// The input and the answer. A package's cases may have a BOM or lack the last newline, which Kattis forbids.
pub fn case_files(prepared: &Prepared, case: &Case) -> Result<[Spool; 2], Error> {
    let [input, answer] =
        prepared.files(case)?.map(|file| file.cleaned().map_err(Error::file("read", &case.input)));
    Ok([input?, answer?])
}

/// The files in a folder and below it, without junk, by name. A file gives itself, and a missing folder none.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !text::is_junk(&entry.file_name().to_string_lossy())
    };
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted).filter(|_| folder.exists()) {
        let entry = entry.map_err(|cause| Error::file("read", folder)(cause.into()))?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
