//! The text of a submission, as far as a report shows it.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::base::text;
use crate::toolchain::build;
use crate::toolchain::language::Languages;

/// A folder of third-party code, which is not listed.
pub const LIBRARIES: &str = "node_modules";
/// For all the files of one submission.
const MAX_BYTES: usize = 128 << 10;
const MAX_FILES: usize = 40;
/// Signs that a program starts in a source.
const ENTRY_WORDS: [&str; 6] = ["main(", "main (", "Main(", "__main__", "input(", "stdin"];
/// A file with a NUL byte among this many first bytes is binary.
const SNIFF_BYTES: usize = 512;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    /// `None` for a file that is not text. It ends in `…` if it was cut.
    pub text: Option<String>,
}

/// The files of a submission, which is one file or a folder without links.
///
/// The limits cut the end of the list, so it starts with `main` or PROBLEM, and then the rest of the code.
pub fn read(submission: &Path, languages: &Languages, problem: &str) -> Vec<Listing> {
    let is_work = |entry: &walkdir::DirEntry| {
        let is_others = entry.file_type().is_dir()
            && (entry.file_name() == LIBRARIES || build::is_tool_folder(entry.path()));
        entry.depth() == 0 || !(is_others || text::is_junk(&entry.file_name().to_string_lossy()))
    };
    let entries = WalkDir::new(submission).sort_by_file_name().into_iter().filter_entry(is_work).flatten();
    let mut files = Vec::from_iter(entries.filter(|entry| entry.file_type().is_file()));
    files.sort_by_cached_key(|file| {
        let path = file.path();
        let is_named = build::is_named_main(path)
            || path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(problem));
        let is_code = languages.is_code(path) || file.depth() == 0;
        // A large table must not use up the room.
        let is_large = file.metadata().is_ok_and(|found| found.len() > MAX_BYTES as u64 / 4);
        let has_sign =
            || text_of(path).is_some_and(|text| ENTRY_WORDS.iter().any(|word| text.contains(word)));
        let is_entry = languages.is_source(path) && !is_named && has_sign();
        (!is_code, !(is_named && languages.is_source(path)), !is_entry, is_large, file.depth())
    });
    let mut budget = MAX_BYTES;
    let list = |file: walkdir::DirEntry| {
        let below = file.path().strip_prefix(submission).ok().filter(|_| file.depth() > 0);
        let name = below.map_or(file.file_name(), Path::as_os_str).to_string_lossy().into_owned();
        let text = read_text(file.path(), budget);
        budget = budget.saturating_sub(text.as_ref().map_or(0, String::len));
        Listing { name, text }
    };
    files.into_iter().take(MAX_FILES).map(list).collect()
}

/// The start of a file, unless it is not text.
pub fn text_of(path: &Path) -> Option<String> {
    read_text(path, MAX_BYTES)
}

fn read_text(path: &Path, max_bytes: usize) -> Option<String> {
    let mut reader = text::Clean::new(text::open_regular(path).ok()?);
    let mut bytes = Vec::with_capacity(SNIFF_BYTES);
    reader.by_ref().take(SNIFF_BYTES as u64).read_to_end(&mut bytes).ok()?;
    if bytes.contains(&0) {
        return None;
    }
    // Read past the limit and drop a split last character, or the text would be decoded as Windows-1252.
    reader.take(max_bytes as u64 + 4).read_to_end(&mut bytes).ok()?;
    let whole = match std::str::from_utf8(&bytes) {
        Err(error) if error.error_len().is_none() => &bytes[..error.valid_up_to()],
        _ => &bytes,
    };
    Some(cut(&text::decode(whole), max_bytes).into_owned())
}

/// At most `max_bytes` of the text, and then `…` if there was more.
pub fn cut(text: &str, max_bytes: usize) -> std::borrow::Cow<'_, str> {
    if text.len() <= max_bytes {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(max_bytes)]).into()
    }
}
