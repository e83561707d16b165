//! Walks folders that a program has written, and may still be changing.
//!
//! Every step uses descriptors and follows no symlink, so a program cannot lead the walk out of its folder.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use rustix::fs::{self, AtFlags, CWD, FileType, Mode, OFlags, Stat};
use rustix::io::Errno;

use crate::sandbox::backend::files;

/// Each level of a walk holds a descriptor. A deeper tree counts as too large.
const MAX_DEPTH: usize = 64;
/// How `unlink` refuses a folder.
const IS_FOLDER: Errno = if cfg!(target_os = "linux") { Errno::ISDIR } else { Errno::PERM };

/// The total size and number of the files in some folders.
#[derive(Default)]
pub struct DiskUsage {
    pub bytes: u64,
    pub files: u64,
}

impl DiskUsage {
    pub fn minus(&self, other: &Self) -> Self {
        Self { bytes: self.bytes.saturating_sub(other.bytes), files: self.files.saturating_sub(other.files) }
    }

    pub fn add(&mut self, file: &Stat) {
        self.files = self.files.saturating_add(1);
        if FileType::from_raw_mode(file.st_mode) == FileType::RegularFile {
            // Counts the length, not the blocks, since whoever reads a sparse file gets all of it.
            self.bytes = self.bytes.saturating_add(file.st_size as u64);
        }
    }
}

pub struct Folder(OwnedFd);

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self::open_at(CWD, path)?)
    }

    fn open_at(parent: impl AsFd, name: impl rustix::path::Arg + Copy) -> Result<Self, Errno> {
        let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let folder = match fs::openat(&parent, name, flags, Mode::empty()) {
            Err(Errno::ACCESS) => Self(files::open_closed_folder(parent.as_fd(), name, flags)?),
            opened => Self(opened?),
        };
        folder.restore_permissions()?;
        Ok(folder)
    }

    /// Restores the owner's permissions, if a program removed them.
    fn restore_permissions(&self) -> Result<(), Errno> {
        let mode = Mode::from_raw_mode(fs::fstat(self)?.st_mode);
        if mode.contains(Mode::RWXU) { Ok(()) } else { fs::fchmod(self, mode | Mode::RWXU) }
    }

    /// The name and inode of each entry, up to `max_files` of them.
    pub fn entries(&self, max_files: u64) -> io::Result<Vec<(CString, u64)>> {
        let mut entries = Vec::new();
        files::list(self.as_fd(), |name, inode| {
            let has_room = (entries.len() as u64) < max_files;
            if has_room && ![c".", c".."].contains(&name) {
                entries.push((name.to_owned(), inode));
            }
            has_room
        })?;
        Ok(entries)
    }

    /// Adds all that is in it to `usage`, but stops counting once that has more than `max_files` files.
    pub fn measure(&self, usage: &mut DiskUsage, max_files: u64) {
        let _ = self.restore_permissions();
        self.measure_below(usage, max_files, 0);
    }

    fn measure_below(&self, usage: &mut DiskUsage, max_files: u64, depth: usize) {
        if depth == MAX_DEPTH {
            usage.files = u64::MAX;
        }
        // Ignores errors: they mean that the program has just removed or replaced the entry.
        for (name, _) in self.entries((max_files + 1).saturating_sub(usage.files)).unwrap_or_default() {
            let Ok(file) = fs::statat(self, &name, AtFlags::SYMLINK_NOFOLLOW) else { continue };
            usage.add(&file);
            if FileType::from_raw_mode(file.st_mode) == FileType::Directory
                && let Ok(folder) = Self::open_at(self, &*name)
            {
                folder.measure_below(usage, max_files, depth + 1);
            }
        }
    }

    /// Leaves only what is safe to read: see [`View::writable`](crate::sandbox::View). No program may be running.
    pub fn make_safe(&self) -> io::Result<()> {
        self.restore_permissions()?;
        self.make_safe_below(0)
    }

    fn make_safe_below(&self, depth: usize) -> io::Result<()> {
        for (name, _) in self.entries(u64::MAX)? {
            let mode = fs::statat(self, &name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode;
            match FileType::from_raw_mode(mode) {
                FileType::Directory if depth < MAX_DEPTH => {
                    Self::open_at(self, &*name)?.make_safe_below(depth + 1)?
                }
                FileType::RegularFile => {
                    let mode = Mode::from_raw_mode(mode);
                    let safe = (mode | Mode::RUSR) - Mode::SUID - Mode::SGID;
                    if safe != mode {
                        fs::chmodat(self, &name, safe, AtFlags::empty())?;
                    }
                }
                FileType::Symlink if leads_downwards(&fs::readlinkat(self, &name, Vec::new())?) => {}
                _ => self.remove(&name)?,
            }
        }
        Ok(())
    }

    /// Removes an entry with all below it, however deep. No program may be running.
    pub fn remove(&self, name: &CStr) -> io::Result<()> {
        match fs::unlinkat(self, name, AtFlags::empty()) {
            Err(IS_FOLDER) => {}
            unlinked => return Ok(unlinked?),
        }
        // Iterative, with one descriptor and a stack of the entries left at each level, so that depth is no limit.
        let mut folder = Self::open_at(self, name)?;
        let mut levels = vec![(name.to_owned(), folder.entries(u64::MAX)?)];
        while let Some((name, entries)) = levels.last_mut() {
            let Some((entry, _)) = entries.pop() else {
                folder =
                    Self(fs::openat(&folder, c"..", OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?);
                fs::unlinkat(&folder, &*name, AtFlags::REMOVEDIR)?;
                levels.pop();
                continue;
            };
            match fs::unlinkat(&folder, &entry, AtFlags::empty()) {
                Err(IS_FOLDER) => {
                    folder = Self::open_at(&folder, &*entry)?;
                    levels.push((entry, folder.entries(u64::MAX)?));
                }
                unlinked => unlinked?,
            }
        }
        Ok(())
    }

    /// Removes the folder at `path` with all that is in it. No program may be running.
    pub fn destroy(path: &Path) -> io::Result<()> {
        let folder = Self::open(path)?;
        folder.entries(u64::MAX)?.iter().try_for_each(|(name, _)| folder.remove(name))?;
        std::fs::remove_dir(path)
    }
}

impl AsFd for Folder {
    fn as_fd(&self) -> std::os::fd::BorrowedFd<'_> {
        self.0.as_fd()
    }
}

fn leads_downwards(target: &CStr) -> bool {
    let target = target.to_bytes();
    !target.starts_with(b"/") && target.split(|&byte| byte == b'/').all(|name| name != b"..")
}
