//! `results.sqlite`: every result as it arrives, and the log of submissions.

mod database;
mod encoding;
mod latest_run;
mod lock;
mod log;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use blake3::Hash;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension};

pub use database::{Cause, Error, FILE_NAME};
pub use latest_run::Scores;
pub use lock::is_being_written;
pub use log::{Entry, Id, Key, Stamp};

use crate::engine::ResultCache;
use crate::model::CaseResult;

pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
    /// Released after the connection is closed.
    _lock: Option<lock::Lock>,
}

type Opened = Result<(Connection, Option<lock::Lock>), Cause>;

impl Store {
    /// Opens or starts the database in a folder, and keeps other writers out until dropped.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::connect(folder, database::open_to_write)
    }

    pub fn open_to_read(folder: &Path) -> Result<Self, Error> {
        Self::connect(folder, database::open_to_read)
    }

    fn connect(folder: &Path, open: fn(&Path) -> Opened) -> Result<Self, Error> {
        let path = folder.join(FILE_NAME);
        match open(&path) {
            Ok((connection, _lock)) => Ok(Self { path, connection: Mutex::new(connection), _lock }),
            Err(cause) => Err(Error { path, cause }),
        }
    }

    /// The stored results as the engine's result cache.
    pub fn results(self: &Arc<Self>) -> Results {
        Results { store: self.clone(), newer_than: 0, failure: Mutex::default() }
    }

    /// A result cache that ignores the results stored so far, and overwrites them.
    pub fn fresh_results(self: &Arc<Self>) -> Result<Results, Error> {
        let latest = "SELECT ifnull(max(id), 0) FROM results";
        let newer_than = self.with(|db| Ok(db.query_row(latest, [], |row| row.get(0))?))?;
        Ok(Results { newer_than, ..self.results() })
    }

    pub fn clear_results(&self) -> Result<(), Error> {
        self.with(|db| Ok(db.execute_batch("DELETE FROM results")?))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T, Cause>) -> Result<T, Error> {
        work(&mut self.connection.lock()).map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: impl Into<Cause>) -> Error {
        Error { path: self.path.clone(), cause: cause.into() }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        database::checkpoint(&self.connection.lock());
    }
}

pub struct Results {
    store: Arc<Store>,
    newer_than: i64,
    failure: Mutex<Option<Error>>,
}

impl Results {
    /// Returns the first database error, since the methods of [`ResultCache`] cannot.
    pub fn check(&self) -> Result<(), Error> {
        self.failure.lock().take().map_or(Ok(()), Err)
    }

    fn attempt<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T, Cause>) -> Option<T> {
        self.store.with(work).map_err(|error| _ = self.failure.lock().get_or_insert(error)).ok()
    }
}

impl ResultCache for Results {
    fn get(&self, key: &Hash) -> Option<CaseResult> {
        let stored: Option<String> = self.attempt(|db| {
            let mut select = db.prepare_cached("SELECT result FROM results WHERE key = ? AND id > ?")?;
            Ok(select.query_row((key.as_bytes(), self.newer_than), |row| row.get(0)).optional()?)
        })?;
        // A result that cannot be understood is judged again.
        encoding::read_case(&stored?).ok()
    }

    fn put(&self, key: &Hash, result: &CaseResult) {
        let stored = encoding::write_case(result);
        self.attempt(|db| {
            let mut insert = db.prepare_cached("REPLACE INTO results (key, result) VALUES (?, ?)")?;
            Ok(insert.execute((key.as_bytes(), stored?))?)
        });
    }
}
