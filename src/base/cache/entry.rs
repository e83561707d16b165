//! One entry of the cache. All that it hands out is first checked against its hash.
//!
//! An entry holds either a record, with a `work` folder that is made in place since build scripts remember their
//! paths, or any number of single files, such as the answers that one reference has computed, or `Records`.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::{Cache, Lock, clear_for_file, evict, make_folder, open_lock, remove, size_of};
use crate::base::folders;
use crate::base::key::{self, Key};

pub struct Entry {
    pub(super) cache: Cache,
    pub(super) folder: PathBuf,
    pub(super) _lease: Lock,
}

/// The name and digest of each file and link in `work`. Files that appear later, such as `.pyc`s, do no harm.
type Manifest = Vec<(OsString, String)>;

impl Entry {
    /// The folder for what is made.
    pub fn work(&self) -> PathBuf {
        self.folder.join("work")
    }

    pub fn holds(&self, file: &Path) -> bool {
        file.starts_with(&self.folder)
    }

    /// What it was finished with. `None` if it is unfinished or damaged.
    pub fn record<T: DeserializeOwned>(&self) -> Option<T> {
        let done = fs::read(self.folder.join("done")).ok()?;
        let read = || {
            let (_, json) =
                done.split_first_chunk::<32>().filter(|(hash, json)| blake3::hash(json) == **hash)?;
            let (manifest, record): (Manifest, T) = serde_json::from_slice(json).ok()?;
            let is_intact = |(name, was): &(OsString, String)| {
                digest(&self.work().join(name)).is_ok_and(|digest| digest == *was)
            };
            manifest.iter().all(is_intact).then_some(record)
        };
        let record = read();
        if record.is_none() {
            tracing::debug!("the cache entry {} is damaged, so it is made again", self.folder.display());
        }
        record
    }

    /// Stores the record, and the digests of the files in `work` as they are now.
    pub fn finish(&self, record: &impl Serialize) -> io::Result<()> {
        let (work, mut manifest) = (self.work(), Manifest::new());
        for file in WalkDir::new(&work).into_iter().flatten().filter(|entry| !entry.file_type().is_dir()) {
            let name = file.path().strip_prefix(&work).map_err(io::Error::other)?;
            manifest.push((name.into(), digest(file.path())?));
        }
        let json = serde_json::to_vec(&(manifest, record))?;
        let done = [blake3::hash(&json).as_bytes(), &json[..]].concat();
        clear_for_file(&self.folder.join("done"))?;
        folders::write_atomic(&self.folder.join("done"), |file| file.write_all(&done))?;
        self.cache.count(size_of(&self.folder));
        Ok(())
    }

    /// The record, or else what `make` returns, which is stored. One maker runs at a time, on an empty `work`.
    pub fn get_or_make<T: Serialize + DeserializeOwned, E: From<io::Error>>(
        &self,
        is_cancelled: impl Fn() -> bool,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some(record) = self.record() {
            return Ok(record);
        }
        let _claim = self.claim(is_cancelled)?;
        if let Some(record) = self.record() {
            return Ok(record);
        }
        self.clear()?;
        let record = make().inspect_err(|_| _ = self.clear())?;
        self.finish(&record)?;
        Ok(record)
    }

    /// Removes the record and `work`. The caller must hold the claim.
    pub fn clear(&self) -> io::Result<()> {
        remove(&self.folder.join("done")).and_then(|()| remove(&self.work()))
    }

    /// Removes an entry that will not be finished, unless someone else is using it.
    pub fn abandon(self) {
        drop(self._lease);
        evict(&self.folder);
    }

    /// The sole right to make it, unless someone else has that now.
    pub fn try_claim(&self) -> io::Result<Option<Lock>> {
        let file = open_lock(&self.folder.join("build"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Waits for the sole right to make it.
    pub fn claim(&self, is_cancelled: impl Fn() -> bool) -> io::Result<Lock> {
        while !is_cancelled() {
            if let Some(lock) = self.try_claim()? {
                return Ok(lock);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Err(io::ErrorKind::Interrupted.into())
    }

    /// Counts one more request for it, and returns how many there were before.
    pub fn count_request(&self) -> io::Result<u64> {
        clear_for_file(&self.folder.join("wanted"))?;
        let mut marks = File::options().append(true).create(true).open(self.folder.join("wanted"))?;
        marks.write_all(b".")?;
        Ok(marks.stream_position()? - 1)
    }

    /// The single file that was added under this key, if it is intact.
    pub fn file(&self, key: &Key, hash_of: impl Fn(&Path) -> io::Result<Key>) -> Option<PathBuf> {
        let hash = Key::from_hex(fs::read(self.files().join(format!("{key}.key"))).ok()?).ok()?;
        Some(self.files().join(hash.to_string()))
            .filter(|path| hash_of(path).is_ok_and(|found| found == hash))
    }

    /// Adds a single file. It is named by its content, so it never changes while someone reads it.
    pub fn add_file(&self, key: &Key, mut content: impl Read) -> io::Result<PathBuf> {
        make_folder(&self.files())?;
        let mut draft = tempfile::NamedTempFile::new_in(self.files())?;
        let bytes = io::copy(&mut content, &mut draft)?;
        let hash = key::of_file(draft.path())?.to_string();
        let (path, pointer) = (self.files().join(&hash), self.files().join(format!("{key}.key")));
        clear_for_file(&path).and_then(|()| clear_for_file(&pointer))?;
        draft.persist(&path)?;
        fs::write(pointer, &hash)?;
        self.cache.count(bytes + 2 * super::BLOCK_BYTES);
        Ok(path)
    }

    pub(super) fn files(&self) -> PathBuf {
        self.folder.join("files")
    }
}

impl std::fmt::Debug for Entry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.folder.fmt(formatter)
    }
}

/// Covers a file's content and its owner's permissions, or a link's target.
fn digest(path: &Path) -> io::Result<String> {
    let metadata = path.symlink_metadata()?;
    Ok(match metadata.file_type() {
        kind if kind.is_file() => format!("{:o} {}", metadata.mode() & 0o700, key::of_file(path)?),
        kind if kind.is_symlink() => format!("-> {}", path.read_link()?.display()),
        _ => String::new(),
    })
}
