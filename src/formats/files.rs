//! Tells source files from headers, notes, pictures, data and backups, by name or by first bytes.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use walkdir::WalkDir;

use crate::base::text;
use crate::base::units::MIB;

const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];
/// Any other extension is tried as a program, so that a language which the judge lacks is reported.
const OTHER_EXTENSIONS: [&str; 23] = [
    "ans", "bak", "desc", "disabled", "gif", "in", "jpeg", "jpg", "json", "log", "md", "old", "orig", "pdf",
    "png", "rst", "svg", "template", "tex", "toml", "txt", "yaml", "yml",
];
const SOURCES: [&str; 24] = [
    "c", "c++", "cc", "cpp", "cs", "cxx", "dpr", "pp", "py2", "py3", "go", "hs", "java", "js", "kt", "ml",
    "pas", "php", "pl", "py", "rb", "rs", "scala", "sh",
];
/// Notes and pictures about a case, builds, and the outputs that `--keep` saves.
const COMPANIONS: [&str; 18] = [
    "class",
    "desc",
    "exe",
    "gif",
    "hint",
    "html",
    "interaction",
    "jpeg",
    "jpg",
    "md",
    "o",
    "pdf",
    "png",
    "stderr",
    "stdout",
    "svg",
    "tex",
    "transcript",
];
const NAMES: [&str; 4] = ["readme", "license", "licence", "makefile"];

pub fn is_header(path: &Path) -> bool {
    has_extension(path, &HEADERS)
}

pub fn has_source_extension(path: &Path) -> bool {
    has_extension(path, &SOURCES)
}

/// Whether a file that is named after a case is plainly neither its input nor its answer.
pub fn is_companion(path: &Path) -> bool {
    has_source_extension(path) || is_header(path) || has_extension(path, &COMPANIONS)
}

/// Whether it is a header, or a folder with one at any depth.
pub fn contains_header(path: &Path) -> bool {
    WalkDir::new(path).into_iter().flatten().any(|entry| is_header(entry.path()))
}

/// Whether a file is not a program, or a folder holds no file that could be one.
pub fn is_non_source(path: &Path) -> bool {
    if !path.is_dir() {
        return has_non_source_name(path);
    }
    let entries = WalkDir::new(path).min_depth(1).into_iter();
    let mut entries = entries.filter_entry(|entry| !text::is_junk(&entry.file_name().to_string_lossy()));
    entries
        .all(|entry| entry.is_ok_and(|entry| entry.file_type().is_dir() || has_non_source_name(entry.path())))
}

pub fn has_non_source_name(path: &Path) -> bool {
    is_header(path)
        || has_extension(path, &OTHER_EXTENSIONS)
        || NAMES.contains(&&*file_name(path).to_ascii_lowercase())
}

pub fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Whether it is a regular file that starts with these bytes.
pub fn has_magic<const N: usize>(path: &Path, magic: &[u8; N]) -> bool {
    let mut start = [0; N];
    text::open_regular(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *magic
}

/// Whether the start of a text file matches a regular expression.
pub fn has_match(path: &Path, pattern: &str) -> bool {
    let start = text::open_regular(path).and_then(|file| text::read_clean(file.take(MIB)));
    start.is_ok_and(|start| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&start)))
}

/// In any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The `testlib.h` of a program that a user named: beside it, where a Polygon package keeps it, or in the problem's root.
pub fn testlib_of(program: &Path, root: Option<&Path>) -> Vec<PathBuf> {
    let folders = program.parent().into_iter().chain(root);
    let mut places =
        folders.flat_map(|folder| ["testlib.h", "files/testlib.h"].map(|name| folder.join(name)));
    Vec::from_iter(places.find(|header| header.is_file()))
}

#[cfg(test)]
mod tests {
    use super::testlib_of;

    #[test]
    fn the_nearest_testlib_is_taken() {
        let folder = tempfile::tempdir().unwrap();
        let checker = folder.path().join("check.cpp");
        assert!(testlib_of(&checker, None).is_empty());
        std::fs::create_dir(folder.path().join("files")).unwrap();
        for header in ["files/testlib.h", "testlib.h"].map(|name| folder.path().join(name)) {
            std::fs::write(&header, "").unwrap();
            assert_eq!(testlib_of(&checker, None), [header]);
        }
    }
}
