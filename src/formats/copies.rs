//! Keeps unpacked problems in the cache, each named by its content.
//!
//! A copy is made under another name and renamed into place, so a run never sees half of one. Its
//! `stamp` file holds its size, is as old as its last use, and is locked by every run that uses it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::Error;
use crate::base::units::GIB;
use crate::base::{folders, text};

const MAX_COPIES: usize = 64;
const MAX_TOTAL: u64 = 4 * GIB;
/// A draft this old was left by a run that was killed.
const ABANDONED: Duration = Duration::from_secs(6 * 60 * 60);
const ATTEMPTS: usize = 4;

/// The locks on the copies in use. Paths into a copy travel far, so they are held until exit.
static IN_USE: Mutex<Vec<(PathBuf, File)>> = Mutex::new(Vec::new());

/// The folder that `fill` makes for this key, now or in an earlier run.
pub fn get(key: &str, fill: impl Fn(&Path) -> Result<(), Error>) -> Result<PathBuf, Error> {
    get_in(&folders::cache().map_err(Error::Cache)?.join("problems"), key, fill)
}

fn get_in(shelf: &Path, key: &str, fill: impl Fn(&Path) -> Result<(), Error>) -> Result<PathBuf, Error> {
    let copy = shelf.join(key);
    for attempt in 0..ATTEMPTS {
        if let Some(stamp) = claim(&copy) {
            let mut in_use = IN_USE.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            in_use.retain(|(path, _)| *path != copy);
            in_use.push((copy.clone(), stamp));
            if attempt > 0 {
                evict(shelf);
            }
            return Ok(copy.join("files"));
        }
        make(shelf, &copy, &fill)?;
    }
    Err(Error::Cache(io::Error::other(format!("{} keeps changing; remove it", copy.display()))))
}

/// Locks the copy, if it is there and whole. Cleaners of old files take a part and leave the rest.
fn claim(copy: &Path) -> Option<File> {
    let mut stamp = File::open(copy.join("stamp")).ok()?;
    // Where the file system has no locks, `evict` gets none either, and removes nothing.
    _ = stamp.lock_shared();
    let mut recorded = String::new();
    stamp.read_to_string(&mut recorded).ok()?;
    _ = stamp.set_modified(SystemTime::now());
    (recorded == measure(&copy.join("files"))).then_some(stamp)
}

fn make(shelf: &Path, copy: &Path, fill: impl Fn(&Path) -> Result<(), Error>) -> Result<(), Error> {
    let draft = fs::create_dir_all(shelf).and_then(|()| tempfile::tempdir_in(shelf)).map_err(Error::Cache)?;
    let files = draft.path().join("files");
    fs::create_dir(&files).map_err(Error::Cache)?;
    fill(&files)?;
    fs::write(draft.path().join("stamp"), measure(&files)).map_err(Error::Cache)?;
    // The name is taken if another run was quicker, or by a damaged copy.
    if fs::rename(draft.path(), copy).is_err() && claim(copy).is_none() {
        discard(shelf, copy);
        _ = fs::rename(draft.path(), copy);
    }
    Ok(())
}

/// `BYTES FILES`.
fn measure(folder: &Path) -> String {
    let entries = WalkDir::new(folder).min_depth(1).into_iter();
    let entries = entries.filter_entry(|entry| !text::is_junk(&entry.file_name().to_string_lossy()));
    let files = entries.flatten().filter(|entry| !entry.file_type().is_dir());
    let sizes = files.map(|file| file.metadata().map_or(0, |found| found.len()));
    let (bytes, count) = sizes.fold((0, 0), |(bytes, count), size| (bytes + size, count + 1));
    format!("{bytes} {count}")
}

/// Removes the copies past the limits that were used longest ago. What fails is left for next time.
fn evict(shelf: &Path) {
    let mut copies = Vec::new();
    for entry in fs::read_dir(shelf).into_iter().flatten().flatten() {
        let changed = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
        let (path, is_draft) = (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
        match changed(&path.join("stamp")).filter(|_| !is_draft) {
            Some(used) => copies.push((used, path)),
            None if changed(&path).is_some_and(|time| time + ABANDONED < SystemTime::now()) => {
                _ = fs::remove_dir_all(path);
            }
            None => {}
        }
    }
    copies.sort();
    let mut total = 0_u64;
    for (rank, (_, copy)) in copies.iter().rev().enumerate() {
        let Ok(stamp) = File::options().read(true).write(true).open(copy.join("stamp")) else { continue };
        let recorded = io::read_to_string(&stamp).unwrap_or_default();
        let bytes = recorded.split(' ').next().and_then(|bytes| bytes.parse().ok());
        total = total.saturating_add(bytes.unwrap_or(0));
        if (rank >= MAX_COPIES || total > MAX_TOTAL) && stamp.try_lock().is_ok() {
            discard(shelf, copy);
        }
    }
}

/// Frees the copy's name in one step, then removes its files.
fn discard(shelf: &Path, copy: &Path) {
    if let Ok(bin) = tempfile::tempdir_in(shelf) {
        _ = fs::rename(copy, bin.path().join("discarded"));
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    fn fill(folder: &Path) -> Result<(), Error> {
        ["1.in", "2.in"].iter().try_for_each(|name| fs::write(folder.join(name), "7")).map_err(Error::Cache)
    }

    #[test]
    fn a_copy_is_made_once_and_again_when_damaged() {
        let (shelf, made) = (tempfile::tempdir().unwrap(), Cell::new(0));
        let get =
            || get_in(shelf.path(), "key", |folder| fill(folder).inspect(|()| made.set(made.get() + 1)));
        let copy = get().unwrap();
        assert_eq!((get().unwrap(), made.get()), (copy.clone(), 1));
        fs::remove_file(copy.join("2.in")).unwrap();
        assert!(get().unwrap().join("2.in").exists());
    }

    #[test]
    fn a_failure_leaves_nothing() {
        let shelf = tempfile::tempdir().unwrap();
        let failing = |folder: &Path| fill(folder).and(Err(Error::NoSuchPath(folder.to_owned())));
        assert!(get_in(shelf.path(), "key", failing).is_err());
        assert_eq!(fs::read_dir(shelf.path()).unwrap().count(), 0);
    }

    #[test]
    fn runs_at_once_all_get_the_whole_copy() {
        let shelf = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| assert_eq!(measure(&get_in(shelf.path(), "key", fill).unwrap()), "2 2"));
            }
        });
        assert_eq!(fs::read_dir(shelf.path()).unwrap().count(), 1);
    }

    #[test]
    fn old_copies_go_unless_they_are_in_use() {
        let shelf = tempfile::tempdir().unwrap();
        let age = |key: &str, seconds| {
            let stamp = File::open(shelf.path().join(key).join("stamp")).unwrap();
            stamp.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
        };
        let in_use = get_in(shelf.path(), "in-use", fill).unwrap();
        age("in-use", 0);
        for number in 1..=MAX_COPIES as u64 {
            make(shelf.path(), &shelf.path().join(number.to_string()), fill).unwrap();
            age(&number.to_string(), number);
        }
        get_in(shelf.path(), "new", fill).unwrap();
        assert!(in_use.exists() && shelf.path().join("2").exists());
        assert!(!shelf.path().join("1").exists());
    }
}
