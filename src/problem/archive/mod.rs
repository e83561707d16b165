//! Unpacks a zip from anywhere, within limits, and never outside its folder.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use zip::read::ZipFileEntry;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::text;
use crate::units::{GIB, show_size};

pub const LARGEST_CONTENT: u64 = 8 * GIB;
const MOST_ENTRIES: usize = 250_000;
const DEEPEST_ENTRY: usize = 32;
const LONGEST_LINK: u64 = 4096;
/// As many as Linux follows for one path.
pub(super) const MOST_LINK_STEPS: usize = 40;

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
    #[error("it is damaged or no zip ({0}); download or zip it again")]
    Damaged(#[from] ZipError),
    #[error("it has more than the limit of {MOST_ENTRIES} entries; unpack it yourself and name the folder")]
    TooMany,
    #[error("it holds more than the limit of {}; unpack it yourself and name the folder", show_room(*.0))]
    TooLarge(u64),
    #[error("`{0}` lies deeper than the limit of {DEEPEST_ENTRY} folders")]
    TooDeep(String),
    #[error("`{0}` leads outside the zip; zip the file itself, under a relative name")]
    Outside(String),
    #[error("`{0}` is encrypted; zip it again without a password")]
    Encrypted(String),
    #[error("`{0}` is compressed with a method other than deflate; unpack it yourself and name the folder")]
    Unsupported(String),
    #[error("two entries are named `{0}`; zip it again with only the right one")]
    Twice(String),
    #[error("`{0}` is not of the size that the zip declares; download or zip it again")]
    WrongSize(String),
    #[error("`{0}`: {1}")]
    Entry(String, io::Error),
}

type Zip = ZipArchive<BufReader<File>>;

/// Whether this is a regular file that is named as a zip or starts like one.
pub fn is_zip(path: &Path) -> bool {
    let Ok(mut file) = text::open_regular(path) else { return false };
    let mut start = [0; 4];
    let ending = path.extension().unwrap_or_default();
    ["zip", "kpp"].iter().any(|known| ending.eq_ignore_ascii_case(known))
        || (file.read_exact(&mut start).is_ok() && &start == b"PK\x03\x04")
}

/// Unpacks into an empty or missing folder, which the caller discards after an error.
///
/// Names get forward slashes and composed accents. `__MACOSX` is left out.
pub fn unpack(zip: &Path, into: &Path) -> Result<(), Error> {
    unpack_within(zip, into, &mut { LARGEST_CONTENT })
}

/// Like [`unpack`], taking the size of the content from `room`, which several zips may share.
pub fn unpack_within(zip: &Path, into: &Path, room: &mut u64) -> Result<(), Error> {
    try_unpack(zip, into, room).map_err(|reason| Error { zip: zip.to_owned(), reason })
}

fn show_room(bytes: u64) -> String {
    if bytes >= GIB { format!("{} GiB", bytes / GIB) } else { show_size(bytes) }
}

fn try_unpack(path: &Path, into: &Path, room: &mut u64) -> Result<(), Reason> {
    let mut zip = ZipArchive::new(BufReader::new(text::open_regular(path)?))?;
    if zip.has_duplicate_names() {
        return Err(Reason::Twice(repeated_name(path, &zip)?));
    }
    let entries = survey(&zip, *room)?;
    *room -= entries.iter().map(|entry| entry.size).sum::<u64>();
    fs::create_dir_all(into)?;

    let mut links = HashMap::new();
    for entry in &entries {
        let failed = |cause| Reason::Entry(entry.name.clone(), cause);
        let path = into.join(&entry.name);
        let folder = if entry.kind == Kind::Folder { &path } else { path.parent().unwrap_or(into) };
        fs::create_dir_all(folder).map_err(failed)?;
        match entry.kind {
            Kind::Folder => {}
            Kind::File { mode } => {
                let file = OpenOptions::new().write(true).create_new(true).mode(mode).open(&path);
                copy(&mut zip, entry, &mut file.map_err(failed)?)?;
            }
            Kind::Link => {
                let mut target = Vec::new();
                copy(&mut zip, entry, &mut target)?;
                links.insert(entry.name.as_str(), tidy(&String::from_utf8_lossy(&target)));
            }
        }
    }
    // Links come last, so that nothing is written through one.
    if let Some(name) = links.keys().filter(|name| !stays_inside(name, &links)).min() {
        return Err(Reason::Outside(format!("{name} -> {}", links[name])));
    }
    for (name, target) in &links {
        symlink(target, into.join(name)).map_err(|cause| Reason::Entry((*name).to_owned(), cause))?;
    }
    Ok(())
}

struct Entry {
    index: usize,
    /// Relative, and free of `.` and `..`.
    name: String,
    kind: Kind,
    size: u64,
}

#[derive(PartialEq)]
enum Kind {
    Folder,
    File { mode: u32 },
    Link,
}

/// Refuses all that the zip's index gives away, before a byte is written.
fn survey(zip: &Zip, room: u64) -> Result<Vec<Entry>, Reason> {
    let (mut entries, mut names, mut folders) = (Vec::new(), HashSet::new(), HashSet::new());
    let mut size = 0_u64;
    for index in 0..zip.len() {
        let Some(entry) = read_entry(index, &zip.by_index_data(index)?)? else { continue };
        size = size.saturating_add(entry.size);
        if size > room {
            return Err(Reason::TooLarge(room));
        }
        folders.extend(entry.name.match_indices('/').map(|(at, _)| entry.name[..at].to_owned()));
        if entry.kind == Kind::Folder {
            folders.insert(entry.name.clone());
        } else if !names.insert(entry.name.clone()) {
            return Err(Reason::Twice(entry.name));
        }
        if names.len() + folders.len() > MOST_ENTRIES {
            return Err(Reason::TooMany);
        }
        entries.push(entry);
    }
    match names.intersection(&folders).min() {
        Some(name) => Err(Reason::Twice(name.clone())),
        None => Ok(entries),
    }
}

fn read_entry(index: usize, data: &ZipFileEntry) -> Result<Option<Entry>, Reason> {
    // The crate reads a name as UTF-8 where it can, else in the code page of DOS and Windows zips.
    let given = tidy(&data.name()?);
    let parts: Vec<_> = given.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if parts.first().is_none_or(|&first| first == "__MACOSX") {
        return Ok(None);
    }
    let has_drive = matches!(parts[0].as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
    if given.starts_with('/') || has_drive || parts.contains(&"..") {
        return Err(Reason::Outside(given));
    }
    let name = parts.join("/");
    if parts.len() > DEEPEST_ENTRY + 1 {
        return Err(Reason::TooDeep(parts[..DEEPEST_ENTRY].join("/") + "/…"));
    }
    if data.encrypted() {
        return Err(Reason::Encrypted(name));
    }
    let kind = match data.unix_mode() {
        _ if given.ends_with('/') => Kind::Folder,
        _ if data.is_symlink() && data.size() > LONGEST_LINK => return Err(Reason::WrongSize(name)),
        _ if data.is_symlink() => Kind::Link,
        Some(mode) if mode & 0o170_000 == 0o040_000 && data.size() == 0 => Kind::Folder,
        Some(mode) if mode & 0o111 != 0 => Kind::File { mode: 0o755 },
        _ => Kind::File { mode: 0o644 },
    };
    let is_known = matches!(data.compression(), CompressionMethod::Stored | CompressionMethod::Deflated);
    if kind != Kind::Folder && !is_known {
        return Err(Reason::Unsupported(name));
    }
    Ok(Some(Entry { index, name, kind, size: data.size() }))
}

fn tidy(name: &str) -> String {
    name.replace('\\', "/").nfc().collect()
}

/// Stops just past the declared size, which makes the limit hold for real sizes too.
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
    while let Some(part) = ahead.pop().filter(|_| steps <= MOST_LINK_STEPS) {
        match part {
            "" | "." => {}
            ".." if here.pop().is_none() => return false,
            ".." => {}
            name => {
                here.push(name);
                let may_be_link = here.len() <= DEEPEST_ENTRY + 1;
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

/// The crate keeps one entry of each name, so this reads the zip's index again (APPNOTE 4.3.12).
fn repeated_name(path: &Path, zip: &Zip) -> io::Result<String> {
    let mut index = BufReader::new(File::open(path)?);
    io::Seek::seek(&mut index, io::SeekFrom::Start(zip.central_directory_start()))?;
    let (mut header, mut names) = ([0; 46], HashSet::new());
    while index.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let length_at = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let mut name = vec![0; length_at(28).into()];
        index.read_exact(&mut name)?;
        index.seek_relative(i64::from(length_at(30)) + i64::from(length_at(32)))?;
        if let Some(name) = names.replace(name) {
            return Ok(text::decode(&name).into_owned());
        }
    }
    Err(io::Error::other("two of its entries have the same name; zip it again"))
}
