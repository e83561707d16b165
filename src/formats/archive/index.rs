//! Reads a zip's index, and finds the faults that show in it before anything is written.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use zip::CompressionMethod;
use zip::read::ZipFileEntry;

use super::{MAX_DEPTH, MAX_ENTRIES, Reason, Zip};

const MAX_LINK_BYTES: u64 = 4096;
const MAX_NAME_BYTES: usize = 255;
/// Of the 4096 bytes that Linux allows, some are for the folder that is unpacked into.
const MAX_PATH_BYTES: usize = 3072;
/// The upper half of code page 850, in which Windows writes names in western Europe.
const CODE_PAGE: &str = concat!(
    "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒ",
    "áíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐",
    "└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀",
    "ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}",
);

pub struct Entry {
    pub index: usize,
    /// Relative, free of `.` and `..`, and valid as a file name, even if the zip's own name for it is not.
    pub name: String,
    pub kind: Kind,
    pub size: u64,
    pub crc: u32,
    pub fault: Option<Reason>,
}

#[derive(PartialEq)]
pub enum Kind {
    Folder,
    File { mode: u32 },
    Link,
}

/// No two files or links get the same name, and none gets that of a folder.
pub fn read_index(path: &Path, zip: &Zip, budget: u64) -> Result<Vec<Entry>, Reason> {
    let repeated = if zip.has_duplicate_names() { repeated_headers(path, zip)? } else { HashSet::new() };
    let (mut entries, mut names, mut folders) = (Vec::<Entry>::new(), HashMap::new(), HashSet::new());
    let mut size = 0_u64;
    for index in 0..zip.len() {
        let data = zip.by_index_data(index)?;
        let Some(mut entry) = read_entry(index, &data) else { continue };
        if repeated.contains(&data.central_header_start()) {
            entry.fault = Some(Reason::Duplicate(entry.name.clone()));
        }
        size = size.saturating_add(if entry.fault.is_none() { entry.size } else { 0 });
        if size > budget {
            return Err(Reason::TooLarge(budget));
        }
        folders.extend(entry.name.match_indices('/').map(|(at, _)| entry.name[..at].to_owned()));
        if entry.kind == Kind::Folder {
            folders.insert(entry.name.clone());
        } else {
            let first = *names.entry(entry.name.clone()).or_insert(entries.len());
            if let Some(first) = entries.get_mut(first) {
                first.fault = Some(Reason::Duplicate(entry.name));
                continue;
            }
        }
        if names.len() + folders.len() > MAX_ENTRIES {
            return Err(Reason::TooMany);
        }
        entries.push(entry);
    }
    for entry in
        entries.iter_mut().filter(|entry| entry.kind != Kind::Folder && folders.contains(&entry.name))
    {
        entry.fault = Some(Reason::Duplicate(entry.name.clone()));
        let (folder, name) = entry.name.split_at(entry.name.rfind('/').map_or(0, |at| at + 1));
        let others = (entry.index..).map(|number| format!("{folder}{}…{number}", shortened(name)));
        let mut free = others.filter(|name| !folders.contains(name) && !names.contains_key(name));
        entry.name = free.next().unwrap_or_default();
    }
    Ok(entries)
}

fn read_entry(index: usize, data: &ZipFileEntry) -> Option<Entry> {
    let given = normalize_name(data.name_raw());
    let parts: Vec<_> = given.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if *parts.first()? == "__MACOSX" {
        return None;
    }
    let kind = match data.unix_mode() {
        _ if given.ends_with('/') => Kind::Folder,
        _ if data.is_symlink() => Kind::Link,
        Some(mode) if mode & 0o170_000 == 0o040_000 && data.size() == 0 => Kind::Folder,
        Some(mode) if mode & 0o111 != 0 => Kind::File { mode: 0o755 },
        _ => Kind::File { mode: 0o644 },
    };
    let name = sanitize_name(&parts);
    let has_drive = matches!(parts[0].as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
    let is_known = matches!(data.compression(), CompressionMethod::Stored | CompressionMethod::Deflated);
    let fault = if given.starts_with('/') || has_drive || parts.contains(&"..") {
        Some(Reason::Outside(given.clone()))
    } else if parts.len() > MAX_DEPTH + 1 {
        Some(Reason::TooDeep(parts[..MAX_DEPTH].join("/") + "/…"))
    } else if name != parts.join("/") {
        Some(Reason::BadName(name.clone()))
    } else if data.encrypted() {
        Some(Reason::Encrypted(name.clone()))
    } else if kind == Kind::Link && data.size() > MAX_LINK_BYTES {
        Some(Reason::WrongSize(name.clone()))
    } else {
        (kind != Kind::Folder && !is_known).then(|| Reason::Unsupported(name.clone()))
    };
    Some(Entry { index, name, kind, size: data.size(), crc: data.crc32(), fault })
}

/// The closest valid path below the target folder.
fn sanitize_name(parts: &[&str]) -> String {
    let sanitize = |part: &&str| match part.replace('\0', "…") {
        part if part.len() > MAX_NAME_BYTES => shortened(&part),
        part => part,
    };
    let mut parts: Vec<_> = parts.iter().filter(|part| **part != "..").map(sanitize).collect();
    let last = parts.pop().unwrap_or_else(|| "…".to_owned());
    let mut name = String::new();
    for folder in parts.iter().take(MAX_DEPTH) {
        if name.len() + folder.len() + last.len() < MAX_PATH_BYTES {
            name.extend([folder, "/"]);
        }
    }
    name + &last
}

/// Cuts the middle out of a long name, keeping its extension.
fn shortened(name: &str) -> String {
    const KEPT: usize = 40;
    if name.len() <= 2 * KEPT {
        return name.to_owned();
    }
    let [start, end] = [KEPT, name.len() - KEPT].map(|at| name.floor_char_boundary(at));
    format!("{}…{}", &name[..start], &name[end..])
}

/// A name with forward slashes and composed accents.
pub fn normalize_name(name: &[u8]) -> String {
    let decode = |&byte: &u8| match byte.checked_sub(128) {
        Some(at) => CODE_PAGE.chars().nth(at.into()).unwrap_or(char::REPLACEMENT_CHARACTER),
        None => char::from(byte),
    };
    let name = std::str::from_utf8(name).map_or_else(|_| name.iter().map(decode).collect(), str::to_owned);
    name.replace('\\', "/").nfc().collect()
}

/// Where the headers start whose names are not unique. The crate keeps one entry of each name, so this
/// reads the zip's index again (APPNOTE 4.3.12).
fn repeated_headers(path: &Path, zip: &Zip) -> io::Result<HashSet<u64>> {
    let mut index = BufReader::new(File::open(path)?);
    let mut start = index.seek(io::SeekFrom::Start(zip.central_directory_start()))?;
    let (mut header, mut names, mut repeated) = ([0; 46], HashMap::new(), HashSet::new());
    while index.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let length_at = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let mut name = vec![0; length_at(28).into()];
        index.read_exact(&mut name)?;
        index.seek_relative(i64::from(length_at(30)) + i64::from(length_at(32)))?;
        if let Some(earlier) = names.insert(name, start) {
            repeated.extend([earlier, start]);
        }
        start = index.stream_position()?;
    }
    if repeated.is_empty() {
        return Err(io::Error::other("two of its entries have the same name; zip it again"));
    }
    Ok(repeated)
}
