//! Scratch space and writable folders: measuring how full they are, and cleaning them after a run.

use std::ffi::CString;
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{self, Mode, Stat, StatVfs, Timespec, Timestamps};

use super::folder::{DiskUsage, Folder};
use super::process::Process;
use crate::base::units::MIB;
use crate::sandbox::backend::files::deleted_bytes;
use crate::sandbox::command::{MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES};
use crate::sandbox::error::Step;

/// The kernel's limits are this far above ours, so that a sample sees the overflow and reports it as one.
pub const SLACK_BYTES: u64 = 32 * MIB;
const MAX_EXEMPT_FILES: u64 = 1_000_000;
/// A disk with less room is full, unless that is a sixteenth of it. Writes fail before the last block is taken.
const MIN_FREE_BYTES: u64 = MIB;
/// A program can fill this much between two samples, and free it again.
const UNSEEN_BYTES: u64 = 32 * MIB;

pub struct Space {
    scratch: Vec<Scratch>,
    /// Scratch space is a file system of its own, which knows how full it is.
    mounted: bool,
    writable: Vec<Folder>,
    /// What scratch space and the writable folders held before this run, where that is not charged to the program.
    exempt: [DiskUsage; 2],
    /// The paths of `writable`.
    writable_paths: Vec<PathBuf>,
    /// A folder whose disk was full at some time in this run.
    full_folder: Option<PathBuf>,
}

impl Space {
    pub fn open<'a>(
        scratch: &[&Path],
        mounted: bool,
        writable: impl Iterator<Item = &'a Path>,
    ) -> io::Result<Self> {
        let open = |path: &Path| Folder::open(path).step(format_args!("open {}", path.display()));
        let writable_paths = Vec::from_iter(writable.map(Path::to_owned));
        Ok(Self {
            scratch: scratch.iter().map(|path| Scratch::new(path, open(path)?)).collect::<io::Result<_>>()?,
            mounted,
            writable: writable_paths.iter().map(|path| open(path)).collect::<io::Result<_>>()?,
            writable_paths,
            full_folder: None,
            exempt: Default::default(),
        })
    }

    /// Excludes the files that are there now from the limits, until the next clean-up.
    pub fn exempt_existing_files(&mut self) {
        self.exempt = [self.in_scratch(MAX_EXEMPT_FILES), measure(&self.writable, MAX_EXEMPT_FILES)];
    }

    /// The size that no single file may pass.
    pub fn max_file_bytes(&self, writable_space: u64) -> u64 {
        let writable_space = if self.writable.is_empty() { 0 } else { writable_space };
        MAX_SCRATCH_BYTES.max(writable_space).saturating_add(SLACK_BYTES)
    }

    pub fn overflows(&self, writable_space: u64, processes: &[Process]) -> bool {
        let [in_scratch, in_writable] = &self.exempt;
        let max_files = |exempt: &DiskUsage| MAX_SCRATCH_FILES + exempt.files.min(MAX_EXEMPT_FILES);
        let scratch = self.in_scratch(max_files(in_scratch)).minus(in_scratch);
        let writable = measure(&self.writable, max_files(in_writable)).minus(in_writable);
        // An open, deleted file may be in either place, so it must fit in one. A tmpfs already counts its own.
        let counted = self.tmpfs().map(|scratch| &scratch.clean_stat);
        let deleted =
            if self.mounted && self.writable.is_empty() { 0 } else { deleted_bytes(processes, counted) };
        let room = [MAX_SCRATCH_BYTES.checked_sub(scratch.bytes), writable_space.checked_sub(writable.bytes)];
        let places = if self.writable.is_empty() { 1 } else { 2 };
        room.contains(&None)
            || room[..places].iter().all(|room| *room < Some(deleted))
            || scratch.files.max(writable.files) > MAX_SCRATCH_FILES
    }

    /// Notes whether one of the host's disks that the program writes to is full now.
    pub fn watch_disks(&mut self) {
        let is_full = |disk: &StatVfs| {
            free_bytes(disk) < MIN_FREE_BYTES.min(disk.f_blocks * disk.f_frsize / 16)
                || disk.f_files > 0 && disk.f_favail == 0
        };
        let scratch = self.scratch_on_disk().map(|scratch| (&scratch.path, &scratch.folder));
        let mut folders = scratch.into_iter().chain(self.writable_paths.iter().zip(&self.writable));
        if let Some((path, _)) = folders.find(|(_, folder)| fs::fstatvfs(folder).is_ok_and(|it| is_full(&it)))
        {
            self.full_folder = Some(path.clone());
        }
    }

    /// A folder whose disk was, or may have been, full during the run that was just cleaned up after.
    pub fn take_full_folder(&mut self) -> Option<PathBuf> {
        self.full_folder.take()
    }

    /// Scratch space, if the program has removed what it wrote there and may have run out of room before that.
    fn filled_unseen(&self) -> Option<PathBuf> {
        let scratch = self.scratch_on_disk()?;
        let disk = fs::fstatvfs(&scratch.folder).ok()?;
        let is_tight = disk.f_blocks > 0 && free_bytes(&disk) < UNSEEN_BYTES;
        (is_tight && self.in_scratch(0).files == 0).then(|| scratch.path.clone())
    }

    fn scratch_on_disk(&self) -> Option<&Scratch> {
        self.scratch.first().filter(|_| !self.mounted)
    }

    /// Empties scratch space and makes the writable folders safe. Returns whether they had overflowed.
    pub fn clean_up(&mut self, writable_space: u64) -> io::Result<bool> {
        self.watch_disks();
        let untouched = self.scratch.iter().all(Scratch::is_untouched);
        if untouched && self.writable.is_empty() {
            return Ok(false);
        }
        let overflowed = self.overflows(writable_space, &[]);
        self.exempt = Default::default();
        if !untouched {
            self.full_folder = self.full_folder.take().or_else(|| self.filled_unseen());
            self.scratch.iter_mut().try_for_each(Scratch::reset).step("empty the scratch folder")?;
        }
        self.writable.iter().try_for_each(Folder::make_safe).step("check what the program wrote")?;
        Ok(overflowed)
    }

    fn tmpfs(&self) -> Option<&Scratch> {
        self.scratch.first().filter(|_| self.mounted)
    }

    fn in_scratch(&self, max_files: u64) -> DiskUsage {
        match self.tmpfs().and_then(|first| fs::fstatvfs(&first.folder).ok()) {
            Some(all) => DiskUsage {
                bytes: (all.f_blocks - all.f_bfree) * all.f_frsize,
                files: all.f_files - all.f_ffree,
            },
            None => measure(self.scratch.iter().map(|scratch| &scratch.folder), max_files),
        }
    }
}

fn free_bytes(disk: &StatVfs) -> u64 {
    disk.f_bavail.saturating_mul(disk.f_frsize)
}

fn measure<'a>(folders: impl IntoIterator<Item = &'a Folder>, max_files: u64) -> DiskUsage {
    let mut usage = DiskUsage::default();
    folders.into_iter().for_each(|folder| folder.measure(&mut usage, max_files));
    usage
}

/// One folder of scratch space, and how it looks when no program has touched it.
struct Scratch {
    path: PathBuf,
    folder: Folder,
    clean_stat: Stat,
    /// The mount points of a view that lies in `/tmp`.
    mounts: Vec<(CString, u64)>,
}

impl Scratch {
    fn new(path: &Path, folder: Folder) -> io::Result<Self> {
        let (clean_stat, mounts) = (fs::fstat(&folder)?, folder.entries(u64::MAX)?);
        let mut scratch = Self { path: path.into(), folder, clean_stat, mounts };
        scratch.reset()?;
        Ok(scratch)
    }

    fn is_untouched(&self) -> bool {
        let times = |stat: &Stat| (stat.st_mtime, stat.st_mtime_nsec, stat.st_atime, stat.st_atime_nsec);
        let fields = |stat: &Stat| (stat.st_mode, stat.st_nlink, times(stat));
        fs::stat(&self.path).is_ok_and(|now| fields(&now) == fields(&self.clean_stat))
            && self.folder.entries(self.mounts.len() as u64 + 1).is_ok_and(|now| now == self.mounts)
    }

    fn reset(&mut self) -> io::Result<()> {
        // At `off` a program can remove the folder itself, and only on Linux is it sure to have no links then.
        let open = fs::fstat(&self.folder)?;
        if open.st_nlink == 0 || !fs::stat(&self.path).is_ok_and(|there| there.st_ino == open.st_ino) {
            std::fs::create_dir_all(&self.path)?;
            self.folder = Folder::open(&self.path)?;
        }
        fs::fchmod(&self.folder, Mode::RWXU)?;
        for entry in self.folder.entries(u64::MAX)?.iter().filter(|entry| !self.mounts.contains(entry)) {
            self.folder.remove(&entry.0)?;
        }
        // Resets the times, which could pass data to the next run. A listing leaves a future atime alone.
        let time = |tv_sec| Timespec { tv_sec, tv_nsec: 0 };
        fs::futimens(
            &self.folder,
            &Timestamps { last_access: time(i32::MAX.into()), last_modification: time(0) },
        )?;
        self.clean_stat = fs::fstat(&self.folder)?;
        Ok(())
    }
}
