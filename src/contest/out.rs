//! The `--out` folder, held by one run at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use super::Error;
use super::store::{self, Cause, Store};
use crate::{engine, sandbox};

const UNPACKED: &str = ".unpacked";
const POLL: Duration = Duration::from_millis(100);

pub struct Out {
    /// As the user gave it.
    pub folder: PathBuf,
    pub real_folder: PathBuf,
    pub store: Arc<Store>,
}

impl Out {
    /// Waits for any other run in the folder to end, after calling `on_wait`.
    pub fn open(folder: &Path, on_wait: impl FnOnce()) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(|cause| match cause.kind() {
            io::ErrorKind::AlreadyExists => Error::OutIsTaken { path: folder.to_owned(), role: "a file" },
            _ => Error::unwritable(folder)(cause),
        })?;
        let real_folder = folder.canonicalize().map_err(Error::unwritable(folder))?;
        let mut on_wait = Some(on_wait);
        let store = loop {
            match Store::open(folder) {
                Err(store::Error { cause: Cause::Busy, .. }) => {
                    on_wait.take().into_iter().for_each(|tell| tell())
                }
                opened => break opened?,
            }
            if sandbox::is_interrupted() {
                return Err(engine::Error::Interrupted.into());
            }
            // Add jitter: two processes that retry in step could lock each other out for ever.
            std::thread::sleep(POLL + Duration::from_millis((std::process::id() % 50).into()));
        };
        let out = Self { folder: folder.to_owned(), real_folder, store: Arc::new(store) };
        out.remove_temporary_files();
        Ok(out)
    }

    /// Where submissions are unpacked. Unlike a temporary folder, it is found again after a kill.
    pub fn unpacked(&self) -> PathBuf {
        self.real_folder.join(UNPACKED)
    }

    fn remove_temporary_files(&self) {
        _ = fs::remove_dir_all(self.unpacked());
        crate::base::folders::remove_temp_files(&self.real_folder);
    }
}

impl Drop for Out {
    fn drop(&mut self) {
        self.remove_temporary_files();
    }
}
