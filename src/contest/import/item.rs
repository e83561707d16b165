//! A file, folder or zip that was handed in.

use std::path::{Path, PathBuf};

use crate::contest::listing::{self, LIBRARIES};
use crate::toolchain::build;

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

    /// The name without its folders.
    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it is the page in which Moodle or Canvas puts a typed text or a link.
    pub fn is_online_text(&self) -> bool {
        ["onlinetext.html", "_text.html", "_link.html"].iter().any(|end| self.name.ends_with(end))
    }

    pub fn is_blank_page(&self) -> bool {
        let is_blank = |part: &str| part.split_once('>').map_or(part, |(_, text)| text).trim().is_empty();
        self.is_online_text()
            && listing::text_of(&self.path).is_some_and(|page| page.split('<').all(is_blank))
    }

    /// Whether it is what a README, a build or an IDE adds to any hand-in.
    pub fn is_routine(&self) -> bool {
        let name = self.base_name().to_lowercase();
        ["readme", "license", "makefile", "cmakelists"].iter().any(|start| name.starts_with(start))
            || self.has_extension(&["class", "exe", "jar", "o", "pyc"])
            || self.has_extension(&["gradle", "iml", "lock", "md", "properties", "sln", "toml", "xml"])
            || self.is_native()
            || self.is_libraries()
            || self.is_blank_page()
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
        self.kind == Kind::Folder && self.base_name() == LIBRARIES
    }

    pub fn is_native(&self) -> bool {
        self.kind == Kind::File
            && !self.has_extension(&["o", "so"])
            && build::is_native(&build::first_bytes(&self.path))
    }
}

pub fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}
