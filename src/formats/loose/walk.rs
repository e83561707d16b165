//! Lists the files below a folder, opening only those that are named like executables.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::text;
use crate::formats::Error;
use crate::formats::files::has_magic;

const MAX_FILES: usize = 1_000_000;

pub struct Listed {
    /// Below the root.
    pub path: PathBuf,
    /// Why it must not be opened.
    pub fault: Option<FileFault>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum FileFault {
    #[error("is a link that cannot be followed ({0})")]
    BrokenLink(String),
    #[error("is a link to itself")]
    Loop,
    #[error("is not a regular file")]
    Special,
}

/// Leaves out junk files and `skipped`. A link to a folder is followed unless that would list a folder twice.
pub fn list(root: &Path, skipped: &[PathBuf]) -> Result<Vec<Listed>, Error> {
    let real_root = root.canonicalize().map_err(Error::reading(root))?;
    let (mut files, mut walked) = (Vec::new(), HashSet::new());
    let mut waiting = vec![root.to_owned()];
    while let Some(start) = waiting.pop() {
        let real = start.canonicalize().map_err(Error::reading(&start))?;
        let leads_up =
            start != root && (real_root.starts_with(&real) || leads_to_own_ancestor(&start, &real));
        if leads_up || real.ancestors().any(|folder| walked.contains(folder)) {
            continue;
        }
        walked.insert(real);

        let is_wanted =
            |entry: &DirEntry| !is_ignored(entry) && !skipped.iter().any(|path| path == entry.path());
        for entry in WalkDir::new(&start).min_depth(1).into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(|error| unreadable(error, &start))?;
            let kind = entry.file_type();
            let fault = match kind.is_symlink().then(|| entry.path().metadata()) {
                None if kind.is_dir() => continue,
                None => (!kind.is_file()).then_some(FileFault::Special),
                Some(Ok(target)) if target.is_dir() => {
                    waiting.push(entry.into_path());
                    continue;
                }
                Some(Ok(target)) => (!target.is_file()).then_some(FileFault::Special),
                Some(Err(cause)) if cause.raw_os_error() == Some(libc::ELOOP) => Some(FileFault::Loop),
                Some(Err(cause)) => Some(FileFault::BrokenLink(cause.to_string())),
            };
            if files.len() == MAX_FILES {
                return Err(Error::TooManyFiles { folder: root.to_owned(), limit: MAX_FILES });
            }
            let path = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_owned();
            files.push(Listed { path, fault });
        }
        // Sorted, so that of two links to one folder the same one is followed on every file system.
        waiting.sort_by(|a, b| b.cmp(a));
    }
    Ok(files)
}

fn leads_to_own_ancestor(link: &Path, target: &Path) -> bool {
    link.parent()
        .and_then(|parent| parent.canonicalize().ok())
        .is_some_and(|parent| parent.starts_with(target))
}

/// What systems, editors and compilers leave beside the cases.
fn is_ignored(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.file_type().is_dir() {
        let is_marked = ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| entry.path().join(mark).exists());
        return text::is_junk(&name) || matches!(&*name, "lost+found" | "node_modules") || is_marked;
    }
    text::is_junk(&name) || ((name == "a.out" || !name.contains('.')) && is_compiled(entry.path()))
}

/// Whether a compiler on Linux or macOS wrote it.
pub fn is_compiled(path: &Path) -> bool {
    has_magic(path, b"\x7fELF") || has_magic(path, b"\xcf\xfa\xed\xfe")
}

fn unreadable(error: walkdir::Error, start: &Path) -> Error {
    let path = error.path().unwrap_or(start).to_owned();
    let message = error.to_string();
    Error::Read { path, cause: error.into_io_error().unwrap_or_else(|| std::io::Error::other(message)) }
}
