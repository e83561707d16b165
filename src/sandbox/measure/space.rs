//! Scratch space and writable folders: how full they are, and putting them in order after a run.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{self, Mode, Stat, Timespec, Timestamps};

use super::folder::{Content, Folder};
use super::tree::Process;
use crate::base::units::MIB;
use crate::sandbox::command::{MAX_COPIED, SCRATCH_FILES, SCRATCH_SPACE};
use crate::sandbox::error::Step;

/// The kernel refuses a write only this far past a limit, so that a sample sees the limit passed and can name it.
pub const SLACK: u64 = 32 * MIB;
pub const SCRATCH_CEILING: u64 = MAX_COPIED + SCRATCH_SPACE + SLACK;
pub const SCRATCH_FILES_CEILING: u64 = 2 * SCRATCH_FILES;
const MAX_EXEMPT_FILES: u64 = 1_000_000;

pub struct Space {
    scratch: Vec<Scratch>,
    /// Scratch space is a file system of its own, which knows how full it is.
    mounted: bool,
    writable: Vec<Folder>,
    /// What scratch space and the writable folders held before this run, if the program does not answer for it.
    exempt: [Content; 2],
}

impl Space {
    pub fn open<'a>(
        scratch: &[&Path],
        mounted: bool,
        writable: impl Iterator<Item = &'a Path>,
    ) -> io::Result<Self> {
        let open = |path: &Path| Folder::open(path).step(format_args!("open {}", path.display()));
        Ok(Self {
            scratch: scratch.iter().map(|path| Scratch::new(path, open(path)?)).collect::<io::Result<_>>()?,
            mounted,
            writable: writable.map(open).collect::<io::Result<_>>()?,
            exempt: Default::default(),
        })
    }

    /// Leaves it out of the count until the next run has been tidied up.
    pub fn exempt_what_is_there(&mut self) {
        self.exempt = [self.in_scratch(MAX_EXEMPT_FILES), measure(&self.writable, MAX_EXEMPT_FILES)];
    }

    /// The size that no single file may pass.
    pub fn largest_file(&self, writable_space: u64) -> u64 {
        let writable_space = if self.writable.is_empty() { 0 } else { writable_space };
        SCRATCH_SPACE.max(writable_space).saturating_add(SLACK)
    }

    pub fn overflows(&self, writable_space: u64, processes: &[Process]) -> bool {
        let [in_scratch, in_writable] = &self.exempt;
        let most = |exempt: &Content| SCRATCH_FILES + exempt.files.min(MAX_EXEMPT_FILES);
        let scratch = self.in_scratch(most(in_scratch)).beyond(in_scratch);
        let writable = measure(&self.writable, most(in_writable)).beyond(in_writable);
        // Nothing says which of the two a deleted file was in. One in mounted scratch space is already counted.
        let counted = self.scratch.first().filter(|_| self.mounted).map(|scratch| scratch.pristine.st_dev);
        let deleted =
            if self.mounted && self.writable.is_empty() { 0 } else { deleted_bytes(processes, counted) };
        let room = [SCRATCH_SPACE.checked_sub(scratch.bytes), writable_space.checked_sub(writable.bytes)];
        let places = if self.writable.is_empty() { 1 } else { 2 };
        room.contains(&None)
            || room[..places].iter().all(|room| *room < Some(deleted))
            || scratch.files.max(writable.files) > SCRATCH_FILES
    }

    /// Empties scratch space and makes the writable folders safe. Returns whether they had overflowed.
    pub fn tidy(&mut self, writable_space: u64) -> io::Result<bool> {
        let untouched = self.scratch.iter().all(Scratch::is_untouched);
        if untouched && self.writable.is_empty() {
            return Ok(false);
        }
        let overflowed = self.overflows(writable_space, &[]);
        self.exempt = Default::default();
        if !untouched {
            self.scratch.iter_mut().try_for_each(Scratch::reset).step("empty the scratch folder")?;
        }
        self.writable.iter().try_for_each(Folder::make_safe).step("check what the program wrote")?;
        Ok(overflowed)
    }

    fn in_scratch(&self, most_files: u64) -> Content {
        match self.scratch.first().filter(|_| self.mounted).and_then(|it| fs::fstatvfs(&it.folder).ok()) {
            Some(all) => Content {
                bytes: (all.f_blocks - all.f_bfree) * all.f_frsize,
                files: all.f_files - all.f_ffree,
            },
            None => measure(self.scratch.iter().map(|scratch| &scratch.folder), most_files),
        }
    }
}

fn measure<'a>(folders: impl IntoIterator<Item = &'a Folder>, most_files: u64) -> Content {
    let mut content = Content::default();
    folders.into_iter().for_each(|folder| folder.measure(&mut content, most_files));
    content
}

/// The size of the files that are open but have no name any more, except on the device `counted`.
fn deleted_bytes(processes: &[Process], counted: Option<u64>) -> u64 {
    let (mut content, mut seen) = (Content::default(), BTreeSet::new());
    for process in processes {
        let descriptors = std::fs::read_dir(format!("/proc/{}/fd", process.living_thread));
        for link in descriptors.into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Ok(file) = fs::stat(&link) else { continue };
            // The input has no name either.
            let is_input =
                || std::fs::read_link(&link).is_ok_and(|name| name == Path::new("/memfd:input (deleted)"));
            if file.st_nlink == 0
                && Some(file.st_dev) != counted
                && !is_input()
                && seen.insert((file.st_dev, file.st_ino))
            {
                content.add(&file);
            }
        }
    }
    content.bytes
}

/// One folder of scratch space, and how it looks when no program has touched it.
struct Scratch {
    path: PathBuf,
    folder: Folder,
    pristine: Stat,
    /// The mount points of a view that lies in `/tmp`.
    fixtures: Vec<(CString, u64)>,
}

impl Scratch {
    fn new(path: &Path, folder: Folder) -> io::Result<Self> {
        let (pristine, fixtures) = (fs::fstat(&folder)?, folder.entries(u64::MAX)?);
        let mut scratch = Self { path: path.into(), folder, pristine, fixtures };
        scratch.reset()?;
        Ok(scratch)
    }

    fn is_untouched(&self) -> bool {
        let marks = |it: &Stat| {
            (it.st_mode, it.st_nlink, it.st_mtime, it.st_mtime_nsec, it.st_atime, it.st_atime_nsec)
        };
        fs::fstat(&self.folder).is_ok_and(|now| marks(&now) == marks(&self.pristine))
            && self.folder.entries(self.fixtures.len() as u64 + 1).is_ok_and(|now| now == self.fixtures)
    }

    fn reset(&mut self) -> io::Result<()> {
        // At `off` a program can remove the folder itself.
        if fs::fstat(&self.folder)?.st_nlink == 0 {
            std::fs::create_dir_all(&self.path)?;
            self.folder = Folder::open(&self.path)?;
        }
        fs::fchmod(&self.folder, Mode::RWXU)?;
        for entry in self.folder.entries(u64::MAX)?.iter().filter(|entry| !self.fixtures.contains(entry)) {
            self.folder.remove(&entry.0)?;
        }
        // Even a time could carry a message to the next run. Listing leaves a time of access in the future alone.
        let time = |tv_sec| Timespec { tv_sec, tv_nsec: 0 };
        fs::futimens(
            &self.folder,
            &Timestamps { last_access: time(i32::MAX.into()), last_modification: time(0) },
        )?;
        self.pristine = fs::fstat(&self.folder)?;
        Ok(())
    }
}
