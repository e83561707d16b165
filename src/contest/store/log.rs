//! The append-only log of submissions and their results.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, Row};

use super::{Cause, Error, Store, encoding};
use crate::contest::clock::Time;
use crate::contest::standings::Judged;
use crate::contest::summary::Summary;

pub type Id = i64;

/// What a submission is known by from run to run. Keys sort by time.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    /// `None` where a contestant has one submission to a problem, at no known time.
    pub stamp: Option<Stamp>,
    pub contestant: String,
    pub problem: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stamp {
    pub time: Time,
    /// How many of the contestant's submissions to the problem came before it in the same millisecond.
    pub tie: u32,
}

/// A submission that counts, with its last result.
pub struct Entry {
    pub id: Id,
    pub key: Key,
    pub summary: Summary,
}

/// A verdict's code, a score, and the JSON of the details, the outcome and the files.
type Judgement = (String, Option<f64>, String, String, String);

const COLUMNS: &str = "contestant, problem, time_ms, tie, id, verdict, score, details";

impl Store {
    /// Adds a result, unless it is the submission's last already. So an unchanged rerun writes nothing.
    pub fn put(&self, key: &Key, summary: &Summary, Judged { outcome, files }: &Judged) -> Result<Id, Error> {
        let (details, files) = (serde_json::to_string(&summary.details), serde_json::to_string(files));
        let outcome = encoding::write_outcome(outcome);
        self.with(|db| {
            let change = db.transaction()?;
            let judgement = (summary.verdict.code().to_owned(), summary.score, details?, outcome?, files?);
            let id = append(&change, key, &judgement)?;
            change.commit()?;
            Ok(id)
        })
    }

    pub fn entries(&self) -> Result<Vec<Entry>, Error> {
        self.with(|db| {
            let mut select = db.prepare(&format!("SELECT {COLUMNS} FROM submissions"))?;
            let entries = select.query_and_then([], |row| {
                let verdict = serde_json::from_value(row.get::<_, String>(5)?.into())?;
                let details = serde_json::from_str(&row.get::<_, String>(7)?)?;
                Ok(Entry {
                    id: row.get(4)?,
                    key: key(row)?,
                    summary: Summary { verdict, score: row.get(6)?, details },
                })
            })?;
            entries.collect()
        })
    }

    pub fn judged(&self, id: Id) -> Result<Judged, Error> {
        let (outcome, files): (String, String) = self.with(|db| {
            let select = "SELECT outcome, files FROM submissions WHERE id = ?";
            Ok(db.prepare_cached(select)?.query_row([id], |row| row.try_into())?)
        })?;
        let read = || {
            Ok(Judged { outcome: encoding::read_outcome(&outcome)?, files: serde_json::from_str(&files)? })
        };
        read().map_err(|cause: Cause| self.error(cause))
    }

    /// Copies in all of a shard's results and submissions. Returns where the submissions are now.
    pub fn import_shard(&self, shard: &Store) -> Result<Vec<Id>, Error> {
        let (source, mut target) = (shard.connection.lock(), self.connection.lock());
        let (unread, unwritten) = (|cause| shard.error(cause), |cause| self.error(cause));
        let change = target.transaction().map_err(unwritten)?;

        let mut select = source.prepare("SELECT key, result FROM results ORDER BY id").map_err(unread)?;
        for row in select.query_map([], |row| <(Vec<u8>, String)>::try_from(row)).map_err(unread)? {
            let (row, insert) = (row.map_err(unread)?, "REPLACE INTO results (key, result) VALUES (?, ?)");
            change.prepare_cached(insert).and_then(|mut insert| insert.execute(row)).map_err(unwritten)?;
        }

        let mut select =
            source.prepare(&format!("SELECT {COLUMNS}, outcome, files FROM submissions")).map_err(unread)?;
        let read =
            |row: &Row| Ok((key(row)?, (row.get(5)?, row.get(6)?, row.get(7)?, row.get(8)?, row.get(9)?)));
        let mut ids = Vec::new();
        for row in select.query_map([], read).map_err(unread)? {
            let (key, judgement) = row.map_err(unread)?;
            ids.push(append(&change, &key, &judgement).map_err(unwritten)?);
        }
        change.commit().map_err(unwritten)?;
        Ok(ids)
    }
}

/// Notes that every submission but the `current` ones is gone.
pub fn withdraw_others(db: &Connection, current: &HashSet<Id>) -> rusqlite::Result<()> {
    let mut select = db.prepare("SELECT id FROM submissions")?;
    let ids: Vec<Id> = select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for id in ids.into_iter().filter(|id| !current.contains(id)) {
        db.prepare_cached("INSERT INTO judgements (submission) VALUES (?)")?.execute([id])?;
    }
    Ok(())
}

fn key(row: &Row) -> rusqlite::Result<Key> {
    let (time, tie): (Option<i64>, u32) = (row.get(2)?, row.get(3)?);
    let stamp = time.map(|time| Stamp { time: Time(time), tie });
    Ok(Key { contestant: row.get(0)?, problem: row.get(1)?, stamp })
}

fn append(db: &Connection, key: &Key, judgement: &Judgement) -> rusqlite::Result<Id> {
    let (time, tie) = key.stamp.map_or((None, 0), |stamp| (Some(stamp.time.0), stamp.tie));
    let key = (&key.contestant, &key.problem, time, tie);
    let select = "SELECT id FROM log WHERE contestant = ? AND problem = ? AND time_ms IS ? AND tie = ?";
    let id = match db.prepare_cached(select)?.query_row(key, |row| row.get(0)).optional()? {
        Some(id) => id,
        None => db.prepare_cached("INSERT INTO log VALUES (NULL, ?, ?, ?, ?)")?.insert(key)?,
    };
    let (verdict, score, details, outcome, files) = judgement;
    let insert = "INSERT INTO judgements SELECT NULL, ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS (
        SELECT 1 FROM submissions WHERE id = ?1 AND details = ?4 AND outcome = ?5 AND files = ?6)";
    db.prepare_cached(insert)?.execute((id, verdict, score, details, outcome, files))?;
    Ok(id)
}
