//! Finds a package's statements.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::metadata::Package;
use crate::model::PackageStatements;

/// The legacy format's name, and the new one's.
const FOLDERS: [&str; 2] = ["problem_statement", "statement"];

pub fn find(package: &Package) -> PackageStatements {
    let [files, tex, pdf] = [".md", ".tex", ".pdf"].map(|ending| by_language(package, ending));
    let tex =
        tex.into_iter().filter(|(language, _)| !files.contains_key(language) && !pdf.contains_key(language));
    let only_in_tex = tex.map(|(_, path)| path).collect();
    let names = package.file.section("name").entries().unwrap_or_default();
    let titles = names.iter().filter_map(|name| Some((name.key.to_owned(), name.text().ok()?.to_owned())));
    PackageStatements { files, only_in_tex, titles: titles.collect(), constants: package.constants.clone() }
}

/// Judging needs no statement, so a folder that cannot be read is no error.
fn by_language(package: &Package, ending: &str) -> BTreeMap<String, PathBuf> {
    let entries = FOLDERS.iter().flat_map(|folder| fs::read_dir(package.contents.root.join(folder)));
    let files = entries.flatten().flatten().filter_map(|entry| {
        let name = entry.file_name();
        Some((name.to_str()?.strip_prefix("problem.")?.strip_suffix(ending)?.to_owned(), entry.path()))
    });
    files.collect()
}
