//! `server.sqlite`: the records of a live contest. Each is on the disk before it takes effect.

use std::fs::File;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rusqlite::Connection;

use super::record::Record;

pub const FILE_NAME: &str = "server.sqlite";
const VERSION: i32 = 1;
const APPLICATION: i32 = i32::from_be_bytes(*b"doms");
/// Set before the first read, it needs no file of shared memory, for which a full disk has no room.
const LOCKING: &str = "PRAGMA locking_mode = EXCLUSIVE";
/// With `FULL`, a commit survives a power cut.
const SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
const SCHEMA: &str =
    "CREATE TABLE IF NOT EXISTS journal (id INTEGER PRIMARY KEY, record TEXT NOT NULL) STRICT";

pub struct Journal {
    path: PathBuf,
    db: Connection,
}

impl Journal {
    /// Opens or starts the journal in a canonical folder, and gives its records.
    pub fn open(folder: &Path) -> anyhow::Result<(Self, Vec<Record>)> {
        let path = folder.join(FILE_NAME);
        let open = || {
            // SQLite gives its own files the database's permissions.
            File::options().append(true).create(true).mode(0o600).open(&path)?;
            let mut db = Connection::open(&path)?;
            db.execute_batch(LOCKING)?;
            let number = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
            let (application, version) = (number("application_id")?, number("user_version")?);
            ensure!([0, APPLICATION].contains(&application), "it is not this judge's; choose another --out");
            ensure!(
                version <= VERSION,
                "it has version {version}, and this judge knows only {VERSION}; upgrade the judge"
            );
            db.execute_batch(SETTINGS)?;
            if version == 0 {
                let change = db.transaction()?;
                change.execute_batch(SCHEMA)?;
                change.pragma_update(None, "application_id", APPLICATION)?;
                change.pragma_update(None, "user_version", VERSION)?;
                change.commit()?;
            }
            let records = db
                .prepare("SELECT record FROM journal ORDER BY id")?
                .query_and_then([], |row| anyhow::Ok(serde_json::from_str(&row.get::<_, String>(0)?)?))?
                .collect::<Result<_, _>>()?;
            Ok((Self { path: path.clone(), db }, records))
        };
        open().with_context(|| format!("cannot use {}", path.display()))
    }

    /// Adds all of the records, or none.
    pub fn append(&mut self, records: &[Record]) -> anyhow::Result<()> {
        let mut append = || {
            let change = self.db.transaction()?;
            for record in records {
                change
                    .prepare_cached("INSERT INTO journal (record) VALUES (?)")?
                    .execute([serde_json::to_string(record)?])?;
            }
            anyhow::Ok(change.commit()?)
        };
        append().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
