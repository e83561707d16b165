//! Every format that a problem's folder can be in.

use std::path::Path;

use super::{Error, kattis, native, package, polygon};
use crate::model::Problem;

pub struct Format {
    pub name: &'static str,
    /// The file that makes a folder a problem in this format. A path to it stands for its folder.
    pub marker: &'static str,
    /// Recognises a folder that lacks the marker.
    detect: fn(&Path) -> bool,
    pub load: fn(&Path) -> Result<Problem, Error>,
}

/// Where a folder has several markers, the first of these wins.
static FORMATS: [Format; 3] = [
    Format { name: "a problem.toml", marker: native::SETTINGS, detect: |_| false, load: native::load },
    Format {
        name: "a Kattis package",
        marker: kattis::METADATA,
        detect: kattis::has_layout,
        load: |folder| package::load(folder, kattis::load),
    },
    Format {
        name: "a Polygon package",
        marker: polygon::DESCRIPTOR,
        detect: |_| false,
        load: |folder| package::load(folder, polygon::load),
    },
];

/// `None` is a folder of loose cases.
pub fn detect(folder: &Path) -> Option<&'static Format> {
    let marked = FORMATS.iter().find(|format| folder.join(format.marker).symlink_metadata().is_ok());
    marked.or_else(|| FORMATS.iter().find(|format| (format.detect)(folder)))
}

pub fn markers() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.marker)
}
