//! Finished builds on disk, shared by threads and processes, within a size limit.
//!
//! An entry is a folder that is built in place, since build scripts remember their paths. It counts once
//! `done` exists. Whoever uses or builds it holds a shared lock on `use`, and eviction needs that lock alone.
//! The kernel frees the locks of a killed judge, and the next one starts the entry again.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::Error;
use crate::base::folders;
use crate::sandbox;

/// What killed builds leave is in no tally, so it is looked for this often.
const SWEEP_EVERY: Duration = Duration::from_secs(24 * 60 * 60);
const MIN_FILE: u64 = 4096;

pub struct Cache {
    folder: PathBuf,
    limit: u64,
}

/// An entry that cannot be evicted while this lives.
#[derive(Debug)]
pub struct Entry {
    folder: PathBuf,
    _lease: Lock,
}

/// Unlocks when dropped, even if a forked child still has the file open.
#[derive(Debug)]
pub struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

impl Cache {
    pub fn new(folder: PathBuf, limit: u64) -> Self {
        Self { folder, limit }
    }

    pub fn entry(&self, key: &blake3::Hash) -> io::Result<Entry> {
        let folder = self.folder.join(&key.to_hex()[..32]);
        let path = folder.join("use");
        loop {
            let file = match open_lock(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    fs::create_dir_all(&folder)?;
                    continue;
                }
                opened => opened?,
            };
            file.lock_shared()?;
            if is_at(&file, &path) {
                file.set_modified(SystemTime::now())?;
                return Ok(Entry { folder, _lease: Lock(file) });
            }
        }
    }

    /// Makes an entry count, and then room for it.
    pub fn finish(&self, entry: &Entry, record: &impl Serialize) -> io::Result<()> {
        // After a power cut, a short executable would pass for a crashing one.
        for file in WalkDir::new(entry.work()).into_iter().flatten().filter(|it| it.file_type().is_file()) {
            File::open(file.path())?.sync_data()?;
        }
        let done = (size_of(&entry.work()), record);
        folders::write_whole(&entry.folder.join("done"), |file| Ok(serde_json::to_writer(file, &done)?))?;

        let mut tally = Lock(open_lock(&self.folder.join("tally"))?);
        tally.0.lock()?;
        let mut text = String::new();
        tally.0.read_to_string(&mut text)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let (total, swept) = match serde_json::from_str::<(u64, u64)>(&text) {
            Ok((total, swept)) if now.abs_diff(swept) < SWEEP_EVERY.as_secs() => {
                Some((total + size_of(&entry.folder), swept)).filter(|(total, _)| *total <= self.limit)
            }
            _ => None,
        }
        .map_or_else(|| self.sweep().map(|total| (total, now)), Ok)?;
        tally.0.rewind()?;
        tally.0.write_all(format!("{:<48}", format!("[{total}, {swept}]")).as_bytes())
    }

    /// Removes an entry that will not be finished, unless another is trying it too.
    pub fn abandon(&self, entry: Entry) {
        let folder = entry.folder.clone();
        drop(entry);
        evict(&folder);
    }

    /// Evicts what was used longest ago, to well under the limit so that sweeps are rare. Returns the size left.
    fn sweep(&self) -> io::Result<u64> {
        let mut entries = Vec::new();
        for folder in fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path()).filter(|it| it.is_dir())
        {
            let is_only_wanted = || folder.join("wanted").exists() && !folder.join("work").exists();
            if folder.join("done").exists() || is_only_wanted() || !evict(&folder) {
                let used = folder.join("use").metadata().and_then(|file| file.modified()).ok();
                entries.push((used, size_of(&folder), folder));
            }
        }
        entries.sort();
        let mut total = entries.iter().map(|(_, size, _)| size).sum();
        let goal = if total > self.limit { self.limit / 4 * 3 } else { total };
        for (_, size, folder) in entries {
            if total > goal && evict(&folder) {
                total -= size;
            }
        }
        Ok(total)
    }
}

impl Entry {
    /// The part that a compiler may write.
    pub fn work(&self) -> PathBuf {
        self.folder.join("work")
    }

    /// `None` unless it is finished and whole. A cleaner of old files may have taken some of it.
    pub fn record<T: DeserializeOwned>(&self) -> Option<T> {
        let (size, record): (u64, T) =
            serde_json::from_slice(&fs::read(self.folder.join("done")).ok()?).ok()?;
        (size_of(&self.work()) >= size).then_some(record)
    }

    /// Keeps an entry that is no longer whole from counting while it is built again.
    pub fn reopen(&self) -> io::Result<()> {
        remove(&self.folder.join("done"))
    }

    /// The sole right to build it, unless another has that now.
    pub fn try_claim(&self) -> io::Result<Option<Lock>> {
        let file = open_lock(&self.folder.join("build"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub fn claim(&self) -> Result<Lock, Error> {
        while !sandbox::is_interrupted() {
            if let Some(lock) = self.try_claim()? {
                return Ok(lock);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Err(Error::Interrupted)
    }

    /// How often it was wanted before.
    pub fn count_demand(&self) -> io::Result<u64> {
        let mut marks = File::options().append(true).create(true).open(self.folder.join("wanted"))?;
        marks.write_all(b".")?;
        Ok(marks.stream_position()? - 1)
    }
}

/// Open for writing, which locks on NFS need.
fn open_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

fn evict(folder: &Path) -> bool {
    let path = folder.join("use");
    let Some(_lock) =
        open_lock(&path).ok().filter(|file| file.try_lock().is_ok() && is_at(file, &path)).map(Lock)
    else {
        return false;
    };
    // `done` goes first and `use` last, so that nobody finds half an entry.
    let is_gone =
        ["done", "work", "build", "wanted", "use"].iter().all(|part| remove(&folder.join(part)).is_ok());
    _ = fs::remove_dir(folder);
    is_gone
}

/// Removes a file or folder if it is there, whatever modes a build left in it.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path).or_else(|_| {
            open_up(path)?;
            fs::remove_dir_all(path)
        }),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Lets all of a folder be read and run, since a confined compiler may not be able to set modes.
pub fn open_up(folder: &Path) -> io::Result<()> {
    let mut unread = vec![folder.to_owned()];
    while let Some(path) = unread.pop() {
        let found = path.symlink_metadata()?;
        if !found.is_symlink() && found.mode() & 0o7777 != 0o755 {
            fs::set_permissions(&path, Permissions::from_mode(0o755))?;
        }
        if found.is_dir() {
            unread.extend(fs::read_dir(&path)?.flatten().map(|entry| entry.path()));
        }
    }
    Ok(())
}

/// Every file counts as at least a block, so that a swarm of empty ones is large too.
pub fn size_of(folder: &Path) -> u64 {
    let files =
        WalkDir::new(folder).into_iter().flatten().filter_map(|entry| entry.path().symlink_metadata().ok());
    files.fold(0, |total, file| total.saturating_add(file.len().max(MIN_FILE)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::units::MIB;

    fn add(cache: &Cache, name: &str, used: u64) -> Entry {
        let entry = cache.entry(&blake3::hash(name.as_bytes())).unwrap();
        fs::create_dir_all(entry.work()).unwrap();
        File::create(entry.work().join("main")).unwrap().set_len(MIB).unwrap();
        entry._lease.0.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(used)).unwrap();
        cache.finish(&entry, &name).unwrap();
        entry
    }

    fn has(cache: &Cache, name: &str) -> bool {
        cache.entry(&blake3::hash(name.as_bytes())).unwrap().record::<String>().is_some()
    }

    #[test]
    fn the_longest_unused_goes_first_but_never_one_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().join("builds"), 4 * MIB + MIB / 2);
        let _in_use = add(&cache, "oldest", 1);
        for (used, name) in [(3, "b"), (2, "a"), (4, "c"), (5, "d")] {
            add(&cache, name, used);
        }
        assert_eq!(
            ["oldest", "a", "b", "c", "d"].map(|name| has(&cache, name)),
            [true, false, false, true, true]
        );
    }

    #[test]
    fn what_a_killed_build_left_does_not_count_and_is_swept() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().join("builds"), 100 * MIB);
        let killed = cache.entry(&blake3::hash(b"killed")).unwrap();
        let work = killed.work();
        fs::create_dir_all(work.join("locked/inner")).unwrap();
        fs::set_permissions(work.join("locked"), Permissions::from_mode(0o000)).unwrap();
        assert!(killed.record::<String>().is_none());
        drop(killed);
        add(&cache, "next", 1);
        assert!(!work.exists());
    }

    #[test]
    fn only_one_may_build_an_entry() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().join("builds"), MIB);
        let [first, second] = [(); 2].map(|()| cache.entry(&blake3::hash(b"same")).unwrap());
        let claim = first.claim().unwrap();
        assert!(second.try_claim().unwrap().is_none());
        drop(claim);
        assert!(second.try_claim().unwrap().is_some());
    }
}
