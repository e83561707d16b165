//! Finds what a path or a bare name stands for.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Error, archive, bundled, native, table};
use crate::base::{spelling, text};

/// The marker that a file was meant to be, as with `Problem.yml` or `problem.toml.txt`.
pub fn intended_settings_file(name: &str) -> Option<table::Detected> {
    let name = name.to_ascii_lowercase().replace(".yml", ".yaml");
    table::all().find(|found| found.is_read() && found.marker == name.strip_suffix(".txt").unwrap_or(&name))
}

pub enum Place {
    Folder(PathBuf),
    Zip(PathBuf),
    Bundled(&'static str),
}

/// A problem that can be given by name alone.
pub struct Listed {
    pub name: String,
    /// From its problem.toml.
    pub title: Option<String>,
    /// `None` for the copy in the binary.
    pub folder: Option<PathBuf>,
}

pub fn locate(given: &Path) -> Result<Place, Error> {
    locate_from(Path::new(""), given)
}

/// What a file in `folder` means by a path or a bare name: an absolute path, or the name of a bundled problem.
pub fn seen_from(folder: &Path, given: &Path) -> Result<PathBuf, Error> {
    match locate_from(folder, given)? {
        Place::Folder(path) => Ok(path),
        Place::Zip(path) => absolute(&path),
        Place::Bundled(name) => Ok(name.into()),
    }
}

fn locate_from(folder: &Path, given: &Path) -> Result<Place, Error> {
    let bare_name = given.to_str().filter(|name| !name.contains('/') && !matches!(*name, "" | "." | ".."));
    let given = &*folder.join(given);
    let cause = match given.metadata() {
        Ok(found) if found.is_dir() => return absolute(given).map(Place::Folder),
        Ok(_) if archive::is_zip(given) => return Ok(Place::Zip(given.to_owned())),
        Ok(_) if table::markers().any(|name| given.ends_with(name)) => {
            return absolute(&Path::new(".").join(given.with_file_name(""))).map(Place::Folder);
        }
        Ok(_) => Error::NotAProblem(given.to_owned()),
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Error::NoSuchPath(given.to_owned()),
        Err(cause) => Error::reading(given)(cause),
    };
    // Looks the name up even if such a file exists, which may be the submission: `judge run football ./football`.
    let Some(name) = bare_name else { return Err(cause) };
    if let Some(folder) =
        problem_folders(folder).iter().map(|parent| parent.join(name)).find(|folder| folder.is_dir())
    {
        return Ok(Place::Folder(folder));
    }
    match (bundled::problems().find(|(known, _)| *known == name), cause) {
        (Some((name, _)), _) => Ok(Place::Bundled(name)),
        (None, Error::NoSuchPath(_)) => Err(unknown(name)),
        (None, cause) => Err(cause),
    }
}

/// Every problem that can be given by name alone, in natural order.
pub fn list() -> Vec<Listed> {
    let mut found = BTreeMap::new();
    for entry in problem_folders(Path::new("")).iter().flat_map(fs::read_dir).flatten().flatten() {
        let (Ok(name), folder) = (entry.file_name().into_string(), entry.path()) else { continue };
        if folder.is_dir() && !text::is_junk(&name) && !found.contains_key(&name) {
            let title = text::read_toml(&folder.join(native::SETTINGS)).ok();
            found.insert(name, (title.and_then(|text| native::title(&text)), Some(folder)));
        }
    }
    for (name, settings) in bundled::problems() {
        found.entry(name.to_owned()).or_insert_with(|| (native::title(&text::decode(settings)), None));
    }
    let mut listed: Vec<_> =
        found.into_iter().map(|(name, (title, folder))| Listed { name, title, folder }).collect();
    listed.sort_by(|a, b| natord::compare(&a.name, &b.name));
    listed
}

/// The candidate `problems/` folders: in this one and in each ancestor, the nearest first.
fn problem_folders(folder: &Path) -> Vec<PathBuf> {
    let here = Path::new(".").join(folder).canonicalize();
    here.iter().flat_map(|here| here.ancestors()).map(|folder| folder.join("problems")).collect()
}

/// Resolves all but the last name, so that a link in `problems/` keeps its name and its test data.
fn absolute(folder: &Path) -> Result<PathBuf, Error> {
    let resolved = match (folder.parent(), folder.file_name()) {
        (Some(parent), Some(name)) => {
            Path::new(".").join(parent).canonicalize().map(|parent| parent.join(name))
        }
        _ => folder.canonicalize(),
    };
    resolved.map_err(Error::reading(folder))
}

fn unknown(name: &str) -> Error {
    let known = list();
    let hint = match spelling::nearest(name, known.iter().map(|problem| problem.name.as_str())) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "`judge list` shows the names".to_owned(),
    };
    Error::UnknownName { name: name.to_owned(), hint }
}
