//! Finds a package's statements in Markdown.

use std::fs;

use super::metadata::Package;
use crate::model::PackageStatements;

/// The legacy format's name, and the new one's.
const FOLDERS: [&str; 2] = ["problem_statement", "statement"];

/// Judging needs none of them, so a folder that cannot be read is no error.
pub fn find(package: &Package) -> PackageStatements {
    let entries = FOLDERS.iter().flat_map(|folder| fs::read_dir(package.contents.root.join(folder)));
    let files = entries.flatten().flatten().filter_map(|entry| {
        let name = entry.file_name();
        let language = name.to_str()?.strip_prefix("problem.")?.strip_suffix(".md")?;
        Some((language.to_owned(), entry.path()))
    });
    PackageStatements { files: files.collect(), constants: package.constants.clone() }
}
