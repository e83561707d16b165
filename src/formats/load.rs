//! Picks the loader for a problem, unpacking it first if needed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::is_non_source;
use super::locate::{Place, locate};
use super::package::Reach;
use super::{Error, Overrides, archive, bundled, loose, table, unread};
use crate::base::cache::{Cache, Entry};
use crate::base::key::{self, Key};
use crate::base::text;
use crate::base::units::show_count;
use crate::model::{Host, Problem};

/// Loads the problem at a path or of a bare name. It has at least one case, and its paths are absolute.
pub fn load(name_or_path: &Path, overrides: &Overrides) -> Result<Problem, Error> {
    let problem = load_draft(name_or_path, overrides)?;
    if problem.cases.is_empty() {
        let folder = if problem.cached_copy.is_some() { name_or_path } else { &problem.data };
        return Err(no_cases(folder, &problem));
    }
    Ok(problem)
}

/// Like [`load`], but the problem may have no cases yet, and then its `data` folder need not exist.
pub fn load_draft(name_or_path: &Path, overrides: &Overrides) -> Result<Problem, Error> {
    let mut problem = from_anywhere(name_or_path, overrides.host.clone())?;
    overrides.apply(&mut problem);
    tracing::debug!(
        "{} has {} in {}",
        problem.name,
        show_count(problem.cases.len(), "case"),
        problem.data.display()
    );
    Ok(problem)
}

fn from_anywhere(name_or_path: &Path, host: Option<Arc<dyn Host>>) -> Result<Problem, Error> {
    match locate(name_or_path)? {
        Place::Folder(folder) => {
            let reach = Reach::around(&folder, host.as_ref().map_or(&[], |host| host.exposed()));
            let mut problem = from_folder(&folder, reach, host)?;
            if table::detect(&folder).is_none() {
                problem.notices.extend(unread::above(&folder));
            }
            Ok(problem)
        }
        Place::Bundled(name) => {
            let copy = unpacked(&bundled::key(name), |folder| bundled::unpack(name, folder))?;
            let problem = from_folder(&copy.work().join("problems").join(name), Reach::default(), host)?;
            Ok(Problem { cached_copy: Some(copy), ..problem })
        }
        Place::Zip(zip) => {
            let key = key::of("zipped problem", key::of_file(&zip).map_err(Error::reading(&zip))?);
            let copy = unpacked(&key, |folder| Ok(archive::unpack(&zip, folder)?))?;
            let problem = from_zip(&zip, copy.work(), host)?;
            Ok(Problem { cached_copy: Some(copy), ..problem })
        }
    }
}

/// The cache entry that `unpack` fills, now or in an earlier run.
fn unpacked(key: &Key, unpack: impl Fn(&Path) -> Result<(), Error>) -> Result<Arc<Entry>, Error> {
    let entry = Cache::open()?.entry(key)?;
    let count = || walkdir::WalkDir::new(entry.work()).into_iter().count();
    let make = || {
        tracing::debug!("unpacking the problem into {}", entry.work().display());
        fs::create_dir(entry.work())?;
        unpack(&entry.work()).map(|()| count())
    };
    // The cache ignores files that appear later, but here one could become a case.
    if entry.get_or_make(|| false, make)? != count() {
        entry.claim(|| false).and_then(|_claim| entry.clear())?;
        entry.get_or_make(|| false, make)?;
    }
    Ok(Arc::new(entry))
}

pub(super) fn from_folder(
    folder: &Path,
    reach: Reach,
    host: Option<Arc<dyn Host>>,
) -> Result<Problem, Error> {
    let format = table::detect(folder);
    tracing::debug!(
        "reading {} as {}",
        folder.display(),
        format.map_or("loose cases", |found| found.format.name)
    );
    format.map_or_else(|| loose::load(folder), |found| found.load(folder, reach, host))
}

/// Finds the problem in the unpacked `copy` of a zip.
fn from_zip(zip: &Path, copy: PathBuf, host: Option<Arc<dyn Host>>) -> Result<Problem, Error> {
    let is_problem = |folder: &&PathBuf| table::detect(folder).is_some();
    // A README or a statement often lies beside the problem's folder.
    let is_note = |path: &Path| path.is_file() && is_non_source(path) && !loose::may_be_case_file(path);
    let inner = |folder: &PathBuf| only_folder_in(folder, is_note);
    let nested: Vec<_> = std::iter::successors(Some(copy.clone()), inner).collect();
    let with_test_data = nested.last().and_then(|last| inner(&last.join("problems")));
    let named = nested.iter().chain(&with_test_data).find(is_problem);
    let enclosing = only_folder_in(&copy, |_| false).filter(|folder| !loose::names_a_role(folder));

    let mut problem = from_folder(named.or(enclosing.as_ref()).unwrap_or(&copy), Reach::default(), host)
        .map_err(|cause| Error::InZip { zip: zip.to_owned(), cause: Box::new(in_zip(cause, &copy)) })?;
    if named.is_none_or(|folder| *folder == copy) {
        problem.name = zip.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(problem)
}

/// Keeps a remedy from pointing at the copy in the cache.
fn in_zip(cause: Error, copy: &Path) -> Error {
    let Error::Unread { path, fault, remedy } = cause else { return cause };
    let path = path.strip_prefix(copy).unwrap_or(&path).to_owned();
    Error::Unread { path, fault, remedy: format!("unpack the zip, then {remedy}") }
}

fn only_folder_in(folder: &Path, is_ignored: fn(&Path) -> bool) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let mut entries = entries
        .filter(|entry| !text::is_junk(&entry.file_name().to_string_lossy()) && !is_ignored(&entry.path()));
    let only = entries.next().filter(|_| entries.next().is_none())?;
    only.file_type().ok()?.is_dir().then(|| only.path())
}

fn no_cases(folder: &Path, problem: &Problem) -> Error {
    const LOOSE: &str = "looked at any depth for X.in or X.dat (with X.ans, X.out, X.sol, X.ok or X.a), \
        in/X and out/X, input1.txt and output1.txt, task.in.1 and task.out.1, I.1 and O.1, and 01 and 01.a";
    let sought = if problem.policy.folders_are_groups { "the package has no test data" } else { LOOSE };
    let mut hint: String = problem.notices.iter().flat_map(|notice| ["\n  ", notice]).collect();
    if problem.authoring.declaration.is_some() || problem.authoring.generator.is_some() {
        hint += "\n  `judge gen` writes cases for this problem";
    }
    Error::NoCases { folder: folder.to_owned(), sought, hint }
}
