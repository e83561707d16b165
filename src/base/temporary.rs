//! Temporary folders that the next run removes if their judge was killed.
//!
//! A folder is locked while it is in use, and the kernel frees the locks of a killed judge. Its name ends in a
//! [`Maker`]'s tag, so that nobody else's folder is taken for one of ours.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::process::geteuid;

use super::{cache, key};

/// A private folder, removed when dropped. Its path has no links in it.
#[derive(Debug)]
pub struct TempFolder {
    path: PathBuf,
    _lock: File,
}

/// This user on this host. The host matters since NFS keeps the locks of folders to each host.
pub struct Maker {
    suffix: String,
}

impl Maker {
    pub fn current() -> Self {
        let tag = key::of("maker", (geteuid().as_raw(), rustix::system::uname().nodename().to_bytes()));
        Self { suffix: format!(".{}.tmp", &tag.to_hex()[..8]) }
    }

    pub fn folder_in(&self, parent: &Path, prefix: &str) -> io::Result<TempFolder> {
        let parent = parent.canonicalize()?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(prefix).suffix(&self.suffix).permissions(Permissions::from_mode(0o700));
        // Another judge may remove the folder before it is locked.
        loop {
            let folder = builder.tempdir_in(&parent)?;
            let lock = match open(folder.path()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            // Where locks do not work, nobody gets the lock to remove it either.
            _ = lock.lock();
            if folder.path().exists() {
                return Ok(TempFolder { path: folder.keep(), _lock: lock });
            }
        }
    }

    /// Removes its folders in `parent` that are no longer in use. What fails is left for next time.
    pub fn remove_abandoned(&self, parent: &Path) {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        for entry in entries.filter(|it| it.file_name().as_encoded_bytes().ends_with(self.suffix.as_bytes()))
        {
            let Ok(folder) = open(&entry.path()) else { continue };
            // Root gives some of its folders to the user that programs run as.
            let is_own =
                geteuid().is_root() || folder.metadata().is_ok_and(|it| it.uid() == geteuid().as_raw());
            if is_own && folder.try_lock().is_ok() {
                tracing::debug!("removing {}, which a killed judge left", entry.path().display());
                remove(&entry.path());
            }
        }
    }
}

impl TempFolder {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl AsRef<Path> for TempFolder {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn open(folder: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_DIRECTORY | libc::O_NOFOLLOW).open(folder)
}

/// Root changes no modes: it has no need to, and a link could lead the change out of the folder.
fn remove(folder: &Path) {
    _ = if geteuid().is_root() { fs::remove_dir_all(folder) } else { cache::remove(folder) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_unused_folders_are_removed() {
        let parent = tempfile::tempdir().unwrap();
        let maker = Maker::current();
        let in_use = maker.folder_in(parent.path(), "domare-case-").unwrap();
        let [abandoned, of_another, of_user, link] =
            [&maker.suffix, ".00000000.tmp", "", &format!("link{}", maker.suffix)]
                .map(|suffix| parent.path().join(format!("domare-case-abcdef{suffix}")));
        for folder in [&abandoned, &of_another, &of_user] {
            fs::create_dir_all(folder.join("inner")).unwrap();
        }
        std::os::unix::fs::symlink(&of_user, &link).unwrap();
        maker.remove_abandoned(parent.path());
        assert!(!abandoned.exists());
        assert!(in_use.path().exists() && of_another.exists() && link.join("inner").exists());
    }
}
