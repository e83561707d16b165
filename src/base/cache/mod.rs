//! The one cache for all that the judge makes: builds, unpacked problems, inputs, answers and measurements.
//!
//! Threads and processes share it. Each [`Entry`] is a folder named by a key. Whoever uses an entry holds a shared
//! lock on its `use` file, and eviction needs that lock exclusively. The kernel frees the locks of a killed judge.

mod entry;
mod records;
#[cfg(test)]
mod tests;

use std::fs::{self, File, Permissions};
use std::io::{self, Seek, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

pub use entry::Entry;
pub use records::Records;

use super::folders;
use super::key::Key;

/// What a killed judge left is in no tally, so the whole cache is measured this often.
const SWEEP_EVERY: Duration = Duration::from_secs(24 * 60 * 60);
const BLOCK_BYTES: u64 = 4096;

#[derive(Debug, Clone)]
pub struct Cache {
    folder: PathBuf,
}

/// Unlocks when dropped, even if a forked child still has the file open.
pub struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

/// The cache's size in bytes, and the second at which it was last measured in full.
type Tally = (u64, u64);

impl Cache {
    pub fn open() -> io::Result<Self> {
        Ok(Self { folder: folders::cache()?.join("builds") })
    }

    #[cfg(test)]
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The entry for a key, which may be empty. It is not evicted until it is dropped.
    pub fn entry(&self, key: &Key) -> io::Result<Entry> {
        let folder = self.folder.join(&key.to_hex()[..32]);
        let path = folder.join("use");
        loop {
            let file = match open_lock(&path) {
                Err(error)
                    if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
                {
                    make_folder(&self.folder)?;
                    make_folder(&folder)?;
                    continue;
                }
                opened => opened?,
            };
            file.lock_shared()?;
            // It may have been evicted while this waited for the lock.
            if is_at(&file, &path) {
                file.set_modified(SystemTime::now())?;
                return Ok(Entry { cache: self.clone(), folder, _lease: Lock(file) });
            }
        }
    }

    /// Evicts entries if the cache holds more than `limit` bytes. What fails is left for next time.
    pub fn trim(&self, limit: u64) {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let is_fine = |&(total, swept): &Tally| total <= limit && now.abs_diff(swept) < SWEEP_EVERY.as_secs();
        _ = self
            .update_tally(|tally| (!tally.as_ref().is_some_and(is_fine)).then(|| (self.sweep(limit), now)));
    }

    /// A missing or damaged tally is left for the next trim, which measures the cache afresh.
    fn count(&self, bytes: u64) {
        _ = self.update_tally(|tally| tally.map(|(total, swept)| (total.saturating_add(bytes), swept)));
    }

    fn update_tally(&self, update: impl FnOnce(Option<Tally>) -> Option<Tally>) -> io::Result<()> {
        let mut file = Lock(open_lock(&self.folder.join("tally"))?);
        file.0.lock()?;
        let Some(tally) = update(serde_json::from_reader(io::BufReader::new(&file.0)).ok()) else {
            return Ok(());
        };
        // Written over the old text, since truncating a file to nothing makes ext4 flush it.
        let text = format!("{:<48}", serde_json::to_string(&tally)?);
        file.0.rewind()?;
        file.0.write_all(text.as_bytes())?;
        file.0.set_len(text.len() as u64)
    }

    /// Evicts the least recently used, to well under the limit so that sweeps are rare. Returns the size left.
    fn sweep(&self, limit: u64) -> u64 {
        let folders = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut entries = Vec::new();
        for folder in folders.filter(|folder| folder.is_dir()) {
            let is_unfinished = folder.join("work").exists() && !folder.join("done").exists();
            if !(is_unfinished && evict(&folder)) {
                let used = folder.join("use").metadata().and_then(|file| file.modified()).ok();
                entries.push((used, size_of(&folder), folder));
            }
        }
        entries.sort();
        let mut total = entries.iter().map(|(_, size, _)| size).sum();
        let goal = if total > limit { limit / 4 * 3 } else { total };
        for (_, size, folder) in entries {
            if total > goal && evict(&folder) {
                total -= size;
            }
        }
        total
    }
}

/// Makes a folder, in place of any file or broken link that has its name.
fn make_folder(path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        _ = fs::remove_file(path);
    }
    match fs::create_dir_all(path) {
        // It was made and evicted meanwhile, which the caller finds out.
        Err(error)
            if error.kind() == io::ErrorKind::AlreadyExists && !path.is_symlink() && !path.is_file() =>
        {
            Ok(())
        }
        made => made,
    }
}

/// Removes a folder that stands where a file belongs.
fn clear_for_file(path: &Path) -> io::Result<()> {
    if path.is_dir() { remove(path) } else { Ok(()) }
}

/// Opens for writing, which locks on NFS need.
fn open_lock(path: &Path) -> io::Result<File> {
    let open = || File::options().read(true).write(true).create(true).truncate(false).open(path);
    match open() {
        Err(error) if error.kind() == io::ErrorKind::IsADirectory => {
            clear_for_file(path).and_then(|()| open())
        }
        opened => opened,
    }
}

fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

/// Removes an entry unless it is in use, and says whether it did.
fn evict(folder: &Path) -> bool {
    let path = folder.join("use");
    let unused = open_lock(&path).ok().filter(|file| file.try_lock().is_ok() && is_at(file, &path));
    let Some(_lock) = unused.map(Lock) else { return false };
    // `done` goes first and `use` last, so that nobody finds half an entry.
    let parts = ["done", "work", "files", "build", "wanted", "use"];
    let is_gone = parts.iter().all(|part| remove(&folder.join(part)).is_ok());
    _ = fs::remove_dir(folder);
    is_gone
}

/// Removes a file or folder if it is there, whatever modes a build left in it.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path).or_else(|_| {
            make_accessible(path)?;
            fs::remove_dir_all(path)
        }),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Sets mode 755 on all in a folder, since a confined compiler may not be able to set modes.
pub fn make_accessible(folder: &Path) -> io::Result<()> {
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

/// Every file counts as at least a block, so that many empty ones are large too.
pub fn size_of(folder: &Path) -> u64 {
    let files =
        WalkDir::new(folder).into_iter().flatten().filter_map(|entry| entry.path().symlink_metadata().ok());
    files.fold(0, |total, file| total.saturating_add(file.len().max(BLOCK_BYTES)))
}
