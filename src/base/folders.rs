//! The cache, config and temporary folders, and atomic file writes.

use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, FallocateFlags};
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};
use tempfile::NamedTempFile;

use super::temporary::{Maker, TempFolder};

const TEMP_PREFIX: &str = ".domare-draft-";

/// The folder for builds and unpacked problems, made if need be. Anything in it can be made again.
///
/// It is `$XDG_CACHE_HOME/domare` or `~/.cache/domare`. A user without a home gets a private folder
/// among the temporary files.
pub fn cache() -> io::Result<PathBuf> {
    let usable = |folder: &PathBuf| {
        make_private(folder).is_ok() && rustix::fs::access(folder, Access::WRITE_OK).is_ok()
    };
    if let Some(folder) = base_folder("XDG_CACHE_HOME", ".cache").filter(usable) {
        return folder.canonicalize();
    }
    let user = rustix::process::geteuid().as_raw();
    let folder = temp_dir().join(format!("domare-cache-{user}"));
    let remedy = |cause: &dyn std::fmt::Display| {
        io::Error::other(format!(
            "cannot keep a cache in {}: {cause}; set XDG_CACHE_HOME to a folder that you can write",
            folder.display()
        ))
    };
    make_private(&folder).map_err(|cause| remedy(&cause))?;
    // Checks owner and mode: anyone could create this name first, and would then choose what the judge runs.
    let found = fs::symlink_metadata(&folder)?;
    if !found.is_dir() || found.uid() != user || found.mode() & 0o022 != 0 {
        return Err(remedy(&"another user owns it or can write to it, or it is a link"));
    }
    folder.canonicalize()
}

/// `$XDG_CONFIG_HOME/domare` or `~/.config/domare`, which need not exist.
pub fn config() -> Option<PathBuf> {
    base_folder("XDG_CONFIG_HOME", ".config")
}

/// `$TMPDIR`, or `/tmp` if that is unset or empty.
pub fn temp_dir() -> PathBuf {
    Some(std::env::temp_dir()).filter(|path| !path.as_os_str().is_empty()).unwrap_or_else(|| "/tmp".into())
}

/// A private folder among the temporary files.
pub fn temporary(purpose: &str) -> io::Result<TempFolder> {
    Maker::current().folder_in(&temp_dir(), &format!("domare-{purpose}-"))
}

/// What to tell the user when the temporary folder fails.
pub fn explain_temporary(cause: &io::Error) -> String {
    let remedy = match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "make room there, or set TMPDIR",
        _ => "set TMPDIR to a folder that you can write",
    };
    format!("cannot use a temporary file in {}: {cause}; {remedy}", temp_dir().display())
}

/// Whether the disk or the user's quota lacks room for a new file of this size in the folder.
pub fn is_short_of(folder: &Path, bytes: u64) -> bool {
    // Asking for more than the limit on a file's size would raise SIGXFSZ.
    let bytes = bytes.min(getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX));
    let reserve = |file| Ok(rustix::fs::fallocate(file, FallocateFlags::empty(), 0, bytes)?);
    let error = tempfile::tempfile_in(folder).and_then(reserve).err();
    matches!(error.as_ref().and_then(Errno::from_io_error), Some(Errno::NOSPC | Errno::DQUOT))
}

/// An unlinked temporary file, which is gone once it is closed.
pub fn temp_file() -> io::Result<fs::File> {
    tempfile::tempfile_in(temp_dir())
}

fn base_folder(variable: &str, in_home: &str) -> Option<PathBuf> {
    let absolute = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = absolute(variable).or_else(|| Some(absolute("HOME")?.join(in_home)))?;
    Some(base.join("domare"))
}

fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Atomically replaces `path` with what `fill` writes. A reader, or a crash, sees the old file or the new one.
pub fn write_atomic(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    temp_file_beside(path, fill)?.persist(path)?;
    Ok(())
}

/// Atomically creates a file. Fails if it exists.
pub fn create_atomic(path: &Path, content: &[u8]) -> io::Result<()> {
    temp_file_beside(path, |file| file.write_all(content))?.persist_noclobber(path)?;
    Ok(())
}

/// A file that only its owner can read, to be filled and then persisted within the folder.
pub fn private_draft(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(TEMP_PREFIX)
        .permissions(Permissions::from_mode(0o600))
        .tempfile_in(folder)
}

/// Removes the temporary files that a killed writer left in a folder. Nobody may be writing there now.
pub fn remove_temp_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(TEMP_PREFIX) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn temp_file_beside(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut temp = tempfile::Builder::new()
        .prefix(TEMP_PREFIX)
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    let mut writer = BufWriter::new(temp.as_file_mut());
    fill(&mut writer)?;
    writer.into_inner()?;
    Ok(temp)
}

/// Copies all that is in one folder into another, following links.
pub fn copy_tree(from: &Path, into: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let target = into.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
