//! The text of a submission, as far as a report shows it.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::base::text;
use crate::toolchain::build;

/// A folder of third-party code, which is not listed.
pub const LIBRARIES: &str = "node_modules";
/// For all the files of one submission.
const MAX_BYTES: usize = 128 << 10;
const MAX_FILES: usize = 40;
/// A file with a NUL byte among this many first bytes is binary.
const SNIFF_BYTES: usize = 512;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    /// `None` for a file that is not text. It ends in `…` if it was cut.
    pub text: Option<String>,
}

/// The files of a submission, which is one file or a folder without links.
pub fn read(submission: &Path) -> Vec<Listing> {
    let is_work = |entry: &walkdir::DirEntry| {
        let is_others = entry.file_type().is_dir()
            && (entry.file_name() == LIBRARIES || build::is_tool_folder(entry.path()));
        entry.depth() == 0 || !(is_others || text::is_junk(&entry.file_name().to_string_lossy()))
    };
    let entries = WalkDir::new(submission).sort_by_file_name().into_iter().filter_entry(is_work).flatten();
    let mut budget = MAX_BYTES;
    let list = |file: walkdir::DirEntry| {
        let below = file.path().strip_prefix(submission).ok().filter(|_| file.depth() > 0);
        let name = below.map_or(file.file_name(), Path::as_os_str).to_string_lossy().into_owned();
        let text = read_text(file.path(), budget);
        budget = budget.saturating_sub(text.as_ref().map_or(0, String::len));
        Listing { name, text }
    };
    entries.filter(|entry| entry.file_type().is_file()).take(MAX_FILES).map(list).collect()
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
