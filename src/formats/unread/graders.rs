//! Finds code that a problem's own system would build with each submission.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::text;
use crate::formats::files::{file_name, has_match, has_source_extension, is_header};

/// Where Kattis and TPS keep such code, often with a folder for each language.
const FOLDERS: [&str; 7] = ["include", "grader", "graders", "Grader", "Graders", "stub", "stubs"];
/// Where CMS, Sinol and Polygon keep it, among other programs.
const MIXED_FOLDERS: [&str; 6] = ["sol", "check", "cor", "prog", "att", "files"];
const LANGUAGE_FOLDERS: [&str; 20] = [
    "c",
    "cpp",
    "csharp",
    "default",
    "go",
    "haskell",
    "java",
    "javascript",
    "kotlin",
    "ocaml",
    "pas",
    "pascal",
    "php",
    "py",
    "python",
    "python2",
    "python3",
    "ruby",
    "rust",
    "scala",
];
/// A checker or a marking script, which people also call a grader, takes arguments or starts programs.
const STANDS_ALONE: &str =
    r"argv\s*\[|sys\.argv|argparse|subprocess|os\.system|registerTestlibCmd|\A#!.*sh\b";
const MAX_FILES: usize = 1000;

pub struct Grader {
    pub path: PathBuf,
    /// Otherwise it may be a library or a script of the user's own.
    pub is_certain: bool,
}

/// The folder whose problem a file would be a grader of.
pub fn owner(file: &Path) -> Option<&Path> {
    if !has_source_extension(file) && !is_header(file) {
        return None;
    }
    let is_home = |folder: &&Path| FOLDERS.iter().chain(&MIXED_FOLDERS).any(|name| folder.ends_with(name));
    file.ancestors().skip(1).find(is_home).unwrap_or(file).parent()
}

/// The likeliest one in the problem's folder itself, and in each of the usual folders in that.
pub fn find(problem: &Path) -> Vec<Grader> {
    let in_folder = |name: &&str| {
        let (folder, is_own) = (problem.join(name), FOLDERS.contains(name));
        let walk = WalkDir::new(&folder).min_depth(1).max_depth(if is_own { 4 } else { 1 });
        let entries = walk.into_iter().filter_entry(|entry| !text::is_junk(&file_name(entry.path())));
        let graders = entries.flatten().take(MAX_FILES).filter_map(|entry| {
            let is_certain = classify(entry.path().strip_prefix(&folder).ok()?, entry.path(), name)?;
            Some(Grader { path: entry.into_path(), is_certain })
        });
        graders.min_by_key(|grader| (!grader.is_certain, is_header(&grader.path), grader.path.clone()))
    };
    FOLDERS.iter().chain(&MIXED_FOLDERS).chain([&""]).filter_map(in_folder).collect()
}

/// `None` if the file, which is `name` below `folder`, is no grader. Otherwise whether it surely is one.
fn classify(name: &Path, file: &Path, folder: &str) -> Option<bool> {
    let (is_source, is_own) = (has_source_extension(file), FOLDERS.contains(&folder));
    if is_own && LANGUAGE_FOLDERS.iter().any(|language| name.starts_with(language)) {
        let is_needed = is_source || is_header(file) || (folder == "include" && name.starts_with("default"));
        return (is_needed && file.is_file()).then_some(true);
    }
    match file.file_stem()?.to_ascii_lowercase().to_str()? {
        _ if !is_source => None,
        // At the top, it is more often a file for students to start from.
        "stub" => Some(!folder.is_empty()),
        "manager" if !matches!(folder, "" | "include" | "files") => Some(true),
        "grader" => Some(!has_match(file, STANDS_ALONE)),
        "main" | "driver" if is_own => Some(!has_match(file, STANDS_ALONE)),
        _ => is_own.then_some(false),
    }
}
