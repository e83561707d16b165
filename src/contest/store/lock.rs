//! Keeps a second writer from a database, which SQLite's own locks cannot do without keeping readers out too.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::Cause;

const FILE_NAME: &str = ".lock";

/// Its file is removed when it is dropped. After a kill the file stays, but is not locked.
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub fn take(database: &Path) -> Result<Self, Cause> {
        let unusable = |error: io::Error| Cause::Unusable(error.to_string());
        let path = database.with_file_name(FILE_NAME);
        let file = File::options().write(true).create(true).truncate(false).open(&path).map_err(unusable)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Cause::Busy),
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
        }
        // Its last holder may have removed it between the opening and the locking.
        let inode = file.metadata().map_err(unusable)?.ino();
        let is_current = path.metadata().is_ok_and(|current| current.ino() == inode);
        if is_current { Ok(Self { path, _file: file }) } else { Err(Cause::Busy) }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

/// Whether a process holds the database of this folder open for writing.
pub fn is_being_written(folder: &Path) -> bool {
    let file = File::open(folder.join(FILE_NAME));
    file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
