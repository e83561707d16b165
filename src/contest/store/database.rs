//! Opens the database file: its version, its lock and its journal.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::base::text;

pub const FILE_NAME: &str = "results.sqlite";
const VERSION: i32 = 1;
const APPLICATION: i32 = i32::from_be_bytes(*b"doma");
const SCHEMA: &str = include_str!("schema.sql");

/// With exclusive locking the WAL needs no shared memory, and so works on a network file system.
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

pub fn open_to_write(path: &Path) -> Result<Connection, Cause> {
    let db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    // In this mode the lock of the first transaction is kept until the connection closes.
    db.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")?;
    if !has_schema(&db)? {
        db.execute_batch(SCHEMA)?;
        db.pragma_update(None, "application_id", APPLICATION)?;
        db.pragma_update(None, "user_version", VERSION)?;
    }
    db.execute_batch("COMMIT")?;
    db.execute_batch(JOURNAL)?;
    Ok(db)
}

/// The connection sees one state of the database for as long as it lives.
pub fn open_to_read(path: &Path) -> Result<Connection, Cause> {
    let db = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    db.execute_batch("BEGIN")?;
    if has_schema(&db)? { Ok(db) } else { Err(Cause::Foreign) }
}

/// Checkpoints and removes the WAL, so that the file can be copied alone or read in a read-only folder.
/// If that fails, the WAL stays and the next run reads it.
pub fn checkpoint(db: &Connection) {
    if db.is_readonly(rusqlite::MAIN_DB).is_ok_and(|is_readonly| !is_readonly) {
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

/// `false` for an empty database. One that is neither empty nor of this version is an error.
fn has_schema(db: &Connection) -> Result<bool, Cause> {
    let number = |query: &str| db.query_row(query, [], |row| row.get::<_, i32>(0));
    match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
        (APPLICATION, VERSION) => Ok(true),
        (_, version) if version > VERSION => Err(Cause::Newer(version)),
        (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(false),
        _ => Err(Cause::Foreign),
    }
}
