//! Picks the folder of a package's `include` that is built with a submission.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Error;
use super::content::name_of;
use crate::toolchain::language::{Language, Languages};

/// The language's own folder, or else `default`.
pub fn folder_for(
    languages: &Languages,
    include: &Path,
    language: Option<&Language>,
) -> Result<Option<PathBuf>, Error> {
    let listing = WalkDir::new(include).min_depth(1).max_depth(1).sort_by_file_name();
    let entries = Vec::from_iter(listing.into_iter().flatten().map(walkdir::DirEntry::into_path));
    let codes =
        language.into_iter().flat_map(|language| [&language.key].into_iter().chain(&language.aliases));
    let called =
        |code: &str| entries.iter().find(|path| path.is_dir() && name_of(path).eq_ignore_ascii_case(code));
    if let Some(folder) = codes.map(String::as_str).chain(["default"]).find_map(called) {
        return Ok(Some(folder.clone()));
    }
    match language.and_then(|language| Some((language, unread_code(languages, &entries, language)?))) {
        None => Ok(None),
        Some((language, file)) => Err(Error::Unsupported(format!(
            "{} would go unread, since it is in no folder named after a language; move it to include/{}",
            file.display(),
            language.key
        ))),
    }
}

/// A file that a submission in this language may need. A loose header is more often the jury's own.
fn unread_code(languages: &Languages, entries: &[PathBuf], language: &Language) -> Option<PathBuf> {
    let misplaced = entries.iter().filter(|path| !languages.knows(name_of(path)));
    let files = misplaced.flat_map(|path| WalkDir::new(path).sort_by_file_name()).flatten();
    let is_needed = |file: &walkdir::DirEntry| {
        let is_among = |extensions| languages.extension_among(file.path(), extensions).is_some();
        is_among(&language.extensions) || (file.depth() > 0 && is_among(&language.headers))
    };
    files.into_iter().find(is_needed).map(walkdir::DirEntry::into_path)
}
