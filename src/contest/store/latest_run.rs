//! The part of the database that describes the latest run, from which the reports are written.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, params_from_iter};

use super::{Cause, Error, Store, encoding};
use crate::contest::manifest::Manifest;
use crate::contest::standings::{Cell, Judged};
use crate::model::Verdict;

/// By contestant and problem. `None` is an incomplete score.
pub type Scores = BTreeMap<(String, String), Option<f64>>;

/// An upsert that skips unchanged rows, so that an unchanged rerun writes nothing.
const PUT: &str = "INSERT INTO submissions VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET verdict = excluded.verdict, score = excluded.score, outcome = excluded.outcome, files = excluded.files
    WHERE outcome != excluded.outcome OR files != excluded.files";

impl Store {
    /// Marks the submissions as unfinished, until [`Store::finish_run`].
    pub fn begin_run(&self) -> Result<(), Error> {
        self.with(|db| Ok(db.execute_batch("DELETE FROM contest")?))
    }

    pub fn put(&self, contestant: &str, Judged { outcome, files }: &Judged) -> Result<(), Error> {
        let is_complete = !matches!(outcome.verdict, Verdict::JudgeError | Verdict::Skipped);
        let score = is_complete.then_some(outcome.score.earned);
        let (stored, files) = (encoding::write_outcome(outcome), serde_json::to_string(files));
        self.with(|db| {
            let row = (contestant, &outcome.problem, outcome.verdict.code(), score, stored?, files?);
            db.prepare_cached(PUT)?.execute(row)?;
            Ok(())
        })
    }

    /// Drops every submission but the `current` contestants and problems, and records the manifest.
    pub fn finish_run(&self, manifest: &Manifest, current: &HashSet<(&str, &str)>) -> Result<(), Error> {
        self.with(|db| {
            let change = db.transaction()?;
            for (contestant, problem) in scores(&change, "submissions")?.keys() {
                if !current.contains(&(contestant.as_str(), problem.as_str())) {
                    let delete = "DELETE FROM submissions WHERE contestant = ? AND problem = ?";
                    change.prepare_cached(delete)?.execute((contestant, problem))?;
                }
            }
            change.execute("INSERT INTO contest VALUES (?)", [serde_json::to_string(manifest)?])?;
            Ok(change.commit()?)
        })
    }

    /// `None` unless the latest run finished.
    pub fn manifest(&self) -> Result<Option<Manifest>, Error> {
        self.with(|db| {
            let text: Option<String> =
                db.query_row("SELECT manifest FROM contest", [], |row| row.get(0)).optional()?;
            Ok(text.as_deref().map(serde_json::from_str).transpose()?)
        })
    }

    pub fn finished_manifest(&self) -> Result<Manifest, Error> {
        self.manifest()?.ok_or_else(|| self.error(Cause::Damaged("it describes no contest".to_owned())))
    }

    /// Each submission's contestant, problem and result.
    pub fn cells(&self) -> Result<Vec<(String, String, Cell)>, Error> {
        self.with(|db| {
            let mut select = db.prepare("SELECT contestant, problem, verdict, score FROM submissions")?;
            let cells = select.query_and_then([], |row| {
                let verdict = serde_json::from_value(row.get::<_, String>(2)?.into())?;
                Ok((row.get(0)?, row.get(1)?, Cell { verdict, score: row.get(3)? }))
            })?;
            cells.collect()
        })
    }

    pub fn judged(&self, contestant: &str, problem: &str) -> Result<Judged, Error> {
        let (outcome, files): (String, String) = self.with(|db| {
            let select = "SELECT outcome, files FROM submissions WHERE contestant = ? AND problem = ?";
            Ok(db.prepare_cached(select)?.query_row((contestant, problem), |row| row.try_into())?)
        })?;
        let read = || {
            Ok(Judged { outcome: encoding::read_outcome(&outcome)?, files: serde_json::from_str(&files)? })
        };
        read().map_err(|cause: Cause| self.error(cause))
    }

    /// The scores as they were last reported, with the teacher's changes.
    pub fn reported(&self) -> Result<Scores, Error> {
        self.with(|db| Ok(scores(db, "reported")?))
    }

    pub fn set_reported(&self, scores: &Scores) -> Result<(), Error> {
        self.with(|db| {
            let change = db.transaction()?;
            change.execute_batch("DELETE FROM reported")?;
            for ((contestant, problem), score) in scores {
                change
                    .prepare_cached("INSERT INTO reported VALUES (?, ?, ?)")?
                    .execute((contestant, problem, score))?;
            }
            Ok(change.commit()?)
        })
    }

    pub fn feedback_pages(&self) -> Result<BTreeSet<String>, Error> {
        self.with(|db| {
            let mut select = db.prepare("SELECT page FROM feedback")?;
            Ok(select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    pub fn set_feedback_pages(&self, pages: &BTreeSet<String>) -> Result<(), Error> {
        self.with(|db| {
            let change = db.transaction()?;
            change.execute_batch("DELETE FROM feedback")?;
            change.execute(
                "INSERT INTO feedback SELECT value FROM json_each(?)",
                [serde_json::to_string(pages)?],
            )?;
            Ok(change.commit()?)
        })
    }

    /// Copies in all of a shard's results and submissions.
    pub fn import_shard(&self, shard: &Store) -> Result<(), Error> {
        let results = "REPLACE INTO results (key, result) VALUES (?, ?)";
        self.copy(shard, "SELECT key, result FROM results ORDER BY id", results)?;
        self.copy(shard, "SELECT * FROM submissions", PUT)
    }

    fn copy(&self, from: &Store, select: &str, insert: &str) -> Result<(), Error> {
        let (source, mut target) = (from.connection.lock(), self.connection.lock());
        let (unread, unwritten) = (|cause| from.error(cause), |cause| self.error(cause));
        let change = target.transaction().map_err(unwritten)?;
        let mut select = source.prepare(select).map_err(unread)?;
        let columns = 0..select.column_count();
        let values = |row: &rusqlite::Row| columns.clone().map(|column| row.get(column)).collect();
        for row in select.query_map([], values).map_err(unread)? {
            let row: Vec<Value> = row.map_err(unread)?;
            let mut insert = change.prepare_cached(insert).map_err(unwritten)?;
            insert.execute(params_from_iter(row)).map_err(unwritten)?;
        }
        change.commit().map_err(unwritten)
    }
}

fn scores(db: &Connection, table: &'static str) -> rusqlite::Result<Scores> {
    let mut select = db.prepare(&format!("SELECT contestant, problem, score FROM {table}"))?;
    select.query_map([], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?.collect()
}
