//! Tells programs from what lies among them: headers, notes, pictures, data and backups.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::text;

const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];
/// Any other ending is tried as a program, so that a language which the judge lacks is reported.
const OTHER_ENDINGS: [&str; 23] = [
    "ans", "bak", "desc", "disabled", "gif", "in", "jpeg", "jpg", "json", "log", "md", "old", "orig", "pdf",
    "png", "rst", "svg", "template", "tex", "toml", "txt", "yaml", "yml",
];
const NAMES: [&str; 4] = ["readme", "license", "licence", "makefile"];

pub fn is_header(path: &Path) -> bool {
    ends_in(path, &HEADERS)
}

/// Whether it is a header, or a folder with one at any depth.
pub fn holds_a_header(path: &Path) -> bool {
    WalkDir::new(path).into_iter().flatten().any(|entry| is_header(entry.path()))
}

/// Whether a file is no program, or a folder holds nothing that could be one.
pub fn is_accessory(path: &Path) -> bool {
    if !path.is_dir() {
        return is_named_as_accessory(path);
    }
    let entries = WalkDir::new(path).min_depth(1).into_iter();
    let mut entries = entries.filter_entry(|entry| !text::is_junk(&entry.file_name().to_string_lossy()));
    entries.all(|entry| entry.is_ok_and(|it| it.file_type().is_dir() || is_named_as_accessory(it.path())))
}

pub fn is_named_as_accessory(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    is_header(path) || ends_in(path, &OTHER_ENDINGS) || NAMES.iter().any(|it| name.eq_ignore_ascii_case(it))
}

/// In any letter case.
pub fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

/// The `testlib.h` of a program that a user named: beside it, or where a Polygon package keeps it.
pub fn testlib_of(program: &Path) -> Vec<PathBuf> {
    let mut places = ["testlib.h", "files/testlib.h"].map(|name| program.with_file_name(name)).into_iter();
    Vec::from_iter(places.find(|header| header.is_file()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::testlib_of;

    #[test]
    fn the_nearest_testlib_is_taken() {
        let folder = tempfile::tempdir().unwrap();
        let checker = folder.path().join("check.cpp");
        assert!(testlib_of(&checker).is_empty());
        fs::create_dir(folder.path().join("files")).unwrap();
        for header in ["files/testlib.h", "testlib.h"].map(|name| folder.path().join(name)) {
            fs::write(&header, "").unwrap();
            assert_eq!(testlib_of(&checker), [header]);
        }
    }
}
