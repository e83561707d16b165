//! A file, folder or zip that was handed in.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::base::text;
use crate::contest::listing::LIBRARIES;

#[derive(Debug, Clone)]
pub struct Item {
    /// In NFC, and without what a platform added.
    pub name: String,
    /// The path to display, relative to the submissions.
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

impl Item {
    pub fn is_container(&self) -> bool {
        matches!(self.kind, Kind::Folder | Kind::Zip)
    }

    /// The name without its extension. A folder's name is kept whole.
    pub fn stem(&self) -> &str {
        if self.kind == Kind::Folder { &self.name } else { stem(&self.name) }
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        let extension = Path::new(&self.name).extension().unwrap_or_default();
        self.kind == Kind::File && extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
    }

    /// Whether it is an archive of a kind that is not unpacked.
    pub fn is_other_archive(&self) -> bool {
        self.has_extension(&["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zst"])
    }

    /// Whether it is `node_modules`, which a program may need but which is not a submission.
    pub fn is_libraries(&self) -> bool {
        self.kind == Kind::Folder && self.name == LIBRARIES
    }

    pub fn is_native(&self) -> bool {
        self.kind == Kind::File
            && !self.has_extension(&["o", "so"])
            && text::open_regular(&self.path).is_ok_and(|file| starts_with(b"\x7fELF", file))
    }

    pub fn is_script(&self) -> bool {
        self.kind == Kind::File
            && text::open_regular(&self.path).is_ok_and(|file| starts_with(b"#!", text::Clean::new(file)))
    }
}

fn starts_with(magic: &[u8], mut reader: impl Read) -> bool {
    let mut start = vec![0; magic.len()];
    reader.read_exact(&mut start).is_ok() && start == magic
}

pub fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}
