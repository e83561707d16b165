//! The record of the files that `gen` wrote in `generated/`, which are the only ones that it may remove.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use crate::base::{folders, text};

pub const FILE_NAME: &str = ".written";
const HEADER: &str = "# The files that `judge gen` wrote, and may replace or remove. Keep this with them.\n";

/// File names, each with a digest of its text.
#[derive(Default, Clone, PartialEq)]
pub struct Record(BTreeSet<(String, String)>);

impl Record {
    /// `None` if the folder has none.
    pub fn read(folder: &Path) -> Option<Self> {
        let text = text::read_settings(&folder.join(FILE_NAME)).ok()?;
        let lines =
            text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
        Some(Self(lines.map(|(digest, name)| (name.to_owned(), digest.to_owned())).collect()))
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        folders::write_atomic(&folder.join(FILE_NAME), |file| {
            file.write_all(HEADER.as_bytes())?;
            self.0.iter().try_for_each(|(name, digest)| writeln!(file, "{digest} {name}"))
        })
    }

    /// Notes that `path` gets the text of the file `content`.
    pub fn add(&mut self, path: &Path, content: &Path) {
        self.0.extend(digest(content).map(|digest| (name(path), digest)));
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(&self.0 | &other.0)
    }

    pub fn names(&self, path: &Path) -> bool {
        let name = name(path);
        self.0.iter().any(|(written, _)| *written == name)
    }

    /// Whether the file is as it was written.
    pub fn matches(&self, path: &Path) -> bool {
        self.names(path) && digest(path).is_some_and(|digest| self.0.contains(&(name(path), digest)))
    }
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// It is the same whatever line endings a checkout gave the file.
pub fn digest(path: &Path) -> Option<String> {
    Some(text::open_regular(path).and_then(text::digest).ok()?.to_hex()[..16].to_owned())
}
