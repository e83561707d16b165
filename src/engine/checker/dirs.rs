//! The folders through which the judge and a checker hand each other files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use rustix::fs::{Mode, OFlags};

use crate::base::temporary::TempFolder;
use crate::engine::{JudgeError, Spool};

pub struct CheckerDirs {
    root: PathBuf,
    _removed_on_drop: TempFolder,
}

impl CheckerDirs {
    pub fn new() -> io::Result<Self> {
        let folder = crate::base::folders::temporary("checker")?;
        let dirs = Self { root: folder.path().to_owned(), _removed_on_drop: folder };
        fs::create_dir(dirs.files())?;
        fs::create_dir(dirs.feedback())?;
        Ok(dirs)
    }

    /// Where the checker reads.
    pub fn files(&self) -> PathBuf {
        self.root.join("files")
    }

    /// Where the checker writes.
    pub fn feedback(&self) -> PathBuf {
        self.root.join("feedback")
    }

    /// What the checker's working folder is a copy of, if it starts among a submission's files.
    pub fn working(&self) -> PathBuf {
        self.root.join("working")
    }

    pub fn feedback_bytes(&self) -> u64 {
        let entries = walkdir::WalkDir::new(self.feedback()).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.filter_map(|file| Some(file.metadata().ok()?.len())).sum()
    }

    /// Puts a file where the checker can read it, and gives its path.
    pub fn write_file(&self, name: &str, content: &Spool) -> Result<OsString, JudgeError> {
        let path = self.files().join(name);
        // Truncating a file makes ext4 flush it, which costs more than making a new one.
        _ = fs::remove_file(&path);
        content.save(&path).map_err(JudgeError::temporary_file)?;
        Ok(path.into())
    }

    /// A file that the checker wrote, if it did. A link there could lead anywhere, so none is followed.
    pub fn read(&self, name: &str) -> Result<Option<Spool>, JudgeError> {
        let read = || {
            let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK;
            let file = File::from(rustix::fs::open(self.feedback().join(name), flags, Mode::empty())?);
            let length = crate::base::text::regular_length(&file)?;
            Spool::of_file(file, length)
        };
        match read() {
            Ok(content) => Ok(Some(content)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(JudgeError::new(format!("cannot read its {name}: {cause}"))),
        }
    }

    /// Like [`CheckerDirs::read`], and removes the file.
    pub fn take(&self, name: &str) -> Result<Option<Spool>, JudgeError> {
        let content = self.read(name)?;
        if content.is_some() {
            fs::remove_file(self.feedback().join(name)).map_err(JudgeError::temporary_file)?;
        }
        Ok(content)
    }

    pub fn clear_feedback(&self) -> io::Result<()> {
        fs::read_dir(self.feedback())?.try_for_each(|entry| {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())
            } else {
                fs::remove_file(entry.path())
            }
        })
    }
}
