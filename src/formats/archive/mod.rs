//! Unpacks an untrusted zip within size limits, writing nothing outside the target folder.

mod index;

pub use self::index::normalize_name;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use self::index::{Entry, Kind, read_index};
use super::files::{has_extension, has_magic};
use crate::base::text;
use crate::base::units::{GIB, show_size};

pub const MAX_UNPACKED_BYTES: u64 = 8 * GIB;
const MAX_ENTRIES: usize = 250_000;
const MAX_DEPTH: usize = 32;
/// As many as Linux follows for one path.
pub(super) const MAX_LINK_STEPS: usize = 40;

#[derive(Debug, thiserror::Error)]
#[error("cannot unpack {}: {reason}", zip.display())]
pub struct Error {
    zip: PathBuf,
    reason: Reason,
}

#[derive(Debug, thiserror::Error)]
enum Reason {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is damaged or not a zip ({0}); download or zip it again")]
    Damaged(#[from] ZipError),
    #[error("it has more than the limit of {MAX_ENTRIES} entries; unpack it yourself and name the folder")]
    TooMany,
    #[error("it holds more than the limit of {}; unpack it yourself and name the folder", show_budget(*.0))]
    TooLarge(u64),
    #[error("`{0}` lies deeper than the limit of {MAX_DEPTH} folders")]
    TooDeep(String),
    #[error("`{0}` has a name that no file can have; rename it")]
    BadName(String),
    #[error("`{0}` leads outside the zip; zip the file itself, under a relative name")]
    Outside(String),
    #[error("`{0}` is encrypted; zip it again without a password")]
    Encrypted(String),
    #[error("`{0}` is compressed with a method other than deflate; unpack it yourself and name the folder")]
    Unsupported(String),
    #[error("two entries are named `{0}`; zip it again with only the right one")]
    Duplicate(String),
    #[error("`{0}` is not of the size that the zip declares; download or zip it again")]
    WrongSize(String),
    #[error("`{0}`: {1}")]
    Entry(String, io::Error),
}

type Zip = ZipArchive<BufReader<File>>;

/// Whether this is a regular file that is named as a zip or starts like one.
pub fn is_zip(path: &Path) -> bool {
    (has_extension(path, &["zip", "kpp"]) && text::open_regular(path).is_ok())
        || has_magic(path, b"PK\x03\x04")
}

/// Unpacks into an empty or missing folder, which the caller discards after an error.
///
/// Names get forward slashes and composed accents. `__MACOSX` is left out.
pub fn unpack(zip: &Path, into: &Path) -> Result<(), Error> {
    let unpacked = try_unpack(zip, into, &mut { MAX_UNPACKED_BYTES }, &mut |_, reason| Err(reason));
    unpacked.map_err(|reason| Error { zip: zip.to_owned(), reason })
}

pub struct Member {
    pub name: String,
    pub size: u64,
    pub crc: u32,
}

/// The files in a zip, from its index alone.
pub fn list(zip: &Path) -> Option<Vec<Member>> {
    let entries = read_index(zip, &open(zip).ok()?, u64::MAX).ok()?;
    let files = entries.into_iter().filter(|entry| entry.kind != Kind::Folder);
    Some(files.map(|Entry { name, size, crc, .. }| Member { name, size, crc }).collect())
}

fn open(zip: &Path) -> Result<Zip, Reason> {
    Ok(ZipArchive::new(BufReader::new(text::open_regular(zip)?))?)
}

/// An entry that could not be unpacked.
#[derive(Debug, Clone)]
pub struct FailedEntry {
    /// Where a dangling symlink was put in its place.
    pub path: PathBuf,
    pub is_link: bool,
    pub reason: String,
}

/// Like [`unpack`], but goes on past faulty entries. The size of the content is taken from `budget`, which
/// several zips may share.
pub fn unpack_partially(zip: &Path, into: &Path, budget: &mut u64) -> Result<Vec<FailedEntry>, Error> {
    let mut failures = Vec::new();
    let mut record = |entry: &Entry, reason: Reason| {
        if matches!(&reason, Reason::Entry(_, cause) if cause.kind() == io::ErrorKind::StorageFull) {
            return Err(reason);
        }
        if entry.kind != Kind::Folder {
            let (path, is_link) = (into.join(&entry.name), entry.kind == Kind::Link);
            failures.push(FailedEntry { path, is_link, reason: reason.to_string() });
        }
        Ok(())
    };
    let failed = |reason| Error { zip: zip.to_owned(), reason };
    try_unpack(zip, into, budget, &mut record).map_err(failed)?;
    failures
        .iter()
        .try_for_each(|entry| replace_with_placeholder(&entry.path))
        .map_err(|cause| failed(cause.into()))?;
    Ok(failures)
}

/// Replaces whatever was written of an entry with a link to itself.
fn replace_with_placeholder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    _ = fs::remove_file(path);
    symlink(path.file_name().unwrap_or_default(), path)
}

fn show_budget(bytes: u64) -> String {
    if bytes >= GIB { format!("{} GiB", bytes / GIB) } else { show_size(bytes) }
}

/// `on_fault` decides whether a faulty entry aborts the unpacking.
fn try_unpack(
    path: &Path,
    into: &Path,
    budget: &mut u64,
    on_fault: &mut dyn FnMut(&Entry, Reason) -> Result<(), Reason>,
) -> Result<(), Reason> {
    let mut zip = open(path)?;
    let mut entries = Vec::new();
    for mut entry in read_index(path, &zip, *budget)? {
        match entry.fault.take() {
            Some(reason) => on_fault(&entry, reason)?,
            None => entries.push(entry),
        }
    }
    *budget -= entries.iter().map(|entry| entry.size).sum::<u64>();
    fs::create_dir_all(into)?;

    let mut links = HashMap::new();
    for entry in &entries {
        match extract(&mut zip, entry, into) {
            Ok(target) => links.extend(target.map(|target| (entry.name.as_str(), target))),
            Err(reason) => on_fault(entry, reason)?,
        }
    }
    // Links come last, so that nothing is written through one.
    for entry in &entries {
        let Some(target) = links.get(entry.name.as_str()) else { continue };
        if !stays_inside(&entry.name, &links) {
            on_fault(entry, Reason::Outside(format!("{} -> {target}", entry.name)))?;
        } else if let Err(cause) = symlink(target, into.join(&entry.name)) {
            on_fault(entry, Reason::Entry(entry.name.clone(), cause))?;
        }
    }
    Ok(())
}

/// Writes a file or folder. For a link, only returns its target.
fn extract(zip: &mut Zip, entry: &Entry, into: &Path) -> Result<Option<String>, Reason> {
    let failed = |cause| Reason::Entry(entry.name.clone(), cause);
    let path = into.join(&entry.name);
    let folder = if entry.kind == Kind::Folder { &path } else { path.parent().unwrap_or(into) };
    fs::create_dir_all(folder).map_err(failed)?;
    match entry.kind {
        Kind::Folder => Ok(None),
        Kind::File { mode } => {
            let file = OpenOptions::new().write(true).create_new(true).mode(mode).open(&path);
            copy(zip, entry, &mut file.map_err(failed)?).map(|()| None)
        }
        Kind::Link => {
            let mut target = Vec::new();
            copy(zip, entry, &mut target)?;
            Ok(Some(normalize_name(&target)))
        }
    }
}

/// Reads at most one byte past the declared size, so a zip cannot evade the limit by understating it.
fn copy(zip: &mut Zip, entry: &Entry, to: &mut impl io::Write) -> Result<(), Reason> {
    match io::copy(&mut zip.by_index(entry.index)?.take(entry.size + 1), to) {
        Ok(size) if size == entry.size => Ok(()),
        Ok(_) => Err(Reason::WrongSize(entry.name.clone())),
        Err(cause) => Err(Reason::Entry(entry.name.clone(), cause)),
    }
}

/// Follows a link as the kernel would, through other links too. A loop leads nowhere, so it stays inside.
fn stays_inside(link: &str, links: &HashMap<&str, String>) -> bool {
    let mut ahead: Vec<&str> = link.rsplit('/').collect();
    let (mut here, mut steps) = (Vec::new(), 0);
    while let Some(part) = ahead.pop().filter(|_| steps <= MAX_LINK_STEPS) {
        match part {
            "" | "." => {}
            ".." if here.pop().is_none() => return false,
            ".." => {}
            name => {
                here.push(name);
                let may_be_link = here.len() <= MAX_DEPTH + 1;
                if let Some(target) = may_be_link.then(|| links.get(here.join("/").as_str())).flatten() {
                    if target.starts_with('/') {
                        return false;
                    }
                    here.pop();
                    ahead.extend(target.rsplit('/'));
                    steps += 1;
                }
            }
        }
    }
    true
}
