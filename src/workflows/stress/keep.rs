//! Puts a failing input on disk, named by its content, so that finding it twice leaves one file.

use std::io;
use std::path::{Path, PathBuf};

use super::Failure;
use crate::base::cache::Cache;
use crate::base::{folders, key};
use crate::model::Problem;

/// Where a new case counts. `Err` says why there is no such place.
pub fn folder_for_cases(problem: &Problem) -> Result<PathBuf, &'static str> {
    if problem.cached_copy.is_some() {
        return Err("it is inside a zip or the judge itself");
    }
    if !problem.policy.folders_are_groups {
        return Ok(problem.data.join("stress"));
    }
    let secret = problem.data.join("secret");
    let is_flat = problem.cases.iter().any(|case| case.input.parent() == Some(&secret));
    is_flat
        .then_some(secret)
        .ok_or("the package has groups or lists its tests, so the case's place is yours to choose")
}

/// Gives the input's path. An answer goes first, so that the case is never without it.
///
/// A case that was saved before is left as it is, since its answer may have been corrected by hand.
pub fn save_case(failure: &Failure, has_answer: bool, folder: &Path) -> io::Result<PathBuf> {
    let input = folder.join(file_name(failure));
    if input.exists() {
        return Ok(input);
    }
    if has_answer {
        folders::write_atomic(&input.with_extension("ans"), |file| {
            io::copy(&mut failure.expected.reader()?, file).map(drop)
        })?;
    }
    folders::write_atomic(&input, |file| file.write_all(failure.input.as_bytes()))?;
    Ok(input)
}

/// Keeps the input in the cache, and gives its path.
pub fn save_for_replay(failure: &Failure) -> io::Result<PathBuf> {
    let entry = Cache::open()?.entry(&key::of("stress input", &failure.input))?;
    let path = entry.work().join(file_name(failure));
    entry.get_or_make(
        || false,
        || folders::write_atomic(&path, |file| file.write_all(failure.input.as_bytes())),
    )?;
    Ok(path)
}

fn file_name(failure: &Failure) -> String {
    format!("found-{}.in", &blake3::hash(failure.input.as_bytes()).to_hex()[..10])
}
