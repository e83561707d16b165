//! Opens the database file: its version, its lock and its journal.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::lock::Lock;
use crate::base::text;

pub const FILE_NAME: &str = "results.sqlite";
const VERSION: i32 = 2;
const APPLICATION: i32 = i32::from_be_bytes(*b"doma");
const SCHEMA: &str = include_str!("schema.sql");
const LOG: &str = include_str!("log.sql");
/// How long a write waits for someone's own query that holds a lock.
const PATIENCE: Duration = Duration::from_secs(10);

/// Version 1 had a table `submissions`, with one row for each contestant and problem, in place of the log.
const SET_ASIDE_VERSION_1: &str = "DROP VIEW cases; CREATE TABLE old AS SELECT * FROM submissions;
    DROP TABLE submissions";
const COPY_VERSION_1: &str = "INSERT INTO log SELECT rowid, contestant, problem, NULL, 0 FROM old;
    INSERT INTO judgements SELECT rowid, rowid, verdict, score, '{}', outcome, files FROM old; DROP TABLE old";
const VIEW_VERSION_1: &str = "CREATE TEMP VIEW submissions AS
    SELECT *, rowid AS id, NULL AS time_ms, 0 AS tie, '{}' AS details FROM main.submissions";

/// A commit survives a kill without an fsync. A power cut may lose the last few.
const JOURNAL: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA wal_autocheckpoint = 4000; PRAGMA cache_size = -32768;";

#[derive(Debug, thiserror::Error)]
#[error("{} {cause}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("is in use by another process")]
    Busy,
    #[error(
        "has schema version {0}, and this judge knows only up to {VERSION}; \
         upgrade the judge, or choose another --out"
    )]
    Newer(i32),
    #[error("is not a database of this judge's; move it away, or choose another --out")]
    Foreign,
    #[error("is damaged ({0}); delete it to judge everything again")]
    Damaged(String),
    #[error(
        "cannot be written or read ({0}); see that the disk has room and the folder is yours to write, \
         and the same command resumes"
    )]
    Unusable(String),
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => Self::Damaged(error.to_string()),
            Some(_) => Self::Unusable(error.to_string()),
        }
    }
}

impl From<serde_json::Error> for Cause {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

/// Also gives the lock that keeps other writers out. Readers are let in.
pub fn open_to_write(path: &Path) -> Result<(Connection, Option<Lock>), Cause> {
    let open = || connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE);
    // Look before locking, so that nothing is left beside a database that is refused.
    let shared = open().and_then(|db| Ok((version(&db)?, db)));
    if let Err(cause @ (Cause::Newer(_) | Cause::Foreign | Cause::Busy)) = shared {
        return Err(cause);
    }
    let lock = Lock::take(path)?;
    let db = match shared.and_then(|(_, db)| set_up(db)) {
        // Readers need shared memory, which some network file systems lack. There the writer works alone.
        Err(Cause::Unusable(_)) => {
            let db = open()?;
            db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
            set_up(db)?
        }
        db => db?,
    };
    db.busy_timeout(PATIENCE)?;
    Ok((db, Some(lock)))
}

/// Creates or migrates the tables, in one transaction, and turns on the journal.
fn set_up(db: Connection) -> Result<Connection, Cause> {
    db.execute_batch("BEGIN IMMEDIATE")?;
    let steps: &[&str] = match version(&db)? {
        0 => &[SCHEMA, LOG],
        1 => &[SET_ASIDE_VERSION_1, LOG, COPY_VERSION_1],
        _ => &[],
    };
    steps.iter().try_for_each(|step| db.execute_batch(step))?;
    if !steps.is_empty() {
        db.pragma_update(None, "application_id", APPLICATION)?;
        db.pragma_update(None, "user_version", VERSION)?;
    }
    db.execute_batch("COMMIT")?;
    db.execute_batch(JOURNAL)?;
    // The first read maps the shared memory.
    version(&db)?;
    Ok(db)
}

/// The connection sees one state of the database for as long as it lives, and changes nothing.
pub fn open_to_read(path: &Path) -> Result<(Connection, Option<Lock>), Cause> {
    let db = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    db.execute_batch("PRAGMA temp_store = MEMORY; BEGIN")?;
    match version(&db)? {
        0 => return Err(Cause::Foreign),
        1 => db.execute_batch(VIEW_VERSION_1)?,
        _ => {}
    }
    Ok((db, None))
}

/// Checkpoints and removes the WAL, so that the file can be copied alone or read in a read-only folder.
/// If that fails, the WAL stays and the next run reads it.
pub fn checkpoint(db: &Connection) {
    if db.is_readonly(rusqlite::MAIN_DB).is_ok_and(|is_readonly| !is_readonly) {
        _ = db.busy_timeout(Duration::ZERO);
        _ = db.execute_batch("PRAGMA journal_mode = DELETE");
    }
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, Cause> {
    // Read the version from the header: opening a newer database could checkpoint it, and so change it.
    match version_in_header(path) {
        Ok(Some(version)) if version > VERSION => return Err(Cause::Newer(version)),
        Err(error) if !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::UnexpectedEof) => {
            return Err(Cause::Unusable(error.to_string()));
        }
        _ => {}
    }
    // SQLite would take a relative path that starts with `file:` for a URI.
    let db = Connection::open_with_flags(Path::new(".").join(path), flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(Duration::ZERO)?;
    Ok(db)
}

/// `user_version` is at offset 60 (sqlite.org/fileformat.html, section 1.3).
fn version_in_header(path: &Path) -> io::Result<Option<i32>> {
    let mut header = [0; 64];
    text::open_regular(path)?.read_exact(&mut header)?;
    let [.., a, b, c, d] = header;
    Ok(header.starts_with(b"SQLite format 3\0").then(|| i32::from_be_bytes([a, b, c, d])))
}

/// 0 for an empty database. One that is neither empty nor of a known version is an error.
fn version(db: &Connection) -> Result<i32, Cause> {
    let number = |query: &str| db.query_row(query, [], |row| row.get::<_, i32>(0));
    match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
        (APPLICATION, version @ 1..=VERSION) => Ok(version),
        (_, version) if version > VERSION => Err(Cause::Newer(version)),
        (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(0),
        _ => Err(Cause::Foreign),
    }
}
