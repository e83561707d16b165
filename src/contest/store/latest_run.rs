//! The part of the database that describes the latest run, from which the reports are written.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rusqlite::OptionalExtension;

use super::{Cause, Error, Id, Store, log};
use crate::contest::manifest::Manifest;

/// By contestant and problem. `None` is an incomplete score.
pub type Scores = BTreeMap<(String, String), Option<f64>>;

impl Store {
    /// Marks the submissions as unfinished, until [`Store::finish_run`].
    pub fn begin_run(&self) -> Result<(), Error> {
        self.with(|db| Ok(db.execute_batch("DELETE FROM contest")?))
    }

    /// Withdraws every submission but the `current` ones, and records the manifest.
    pub fn finish_run(&self, manifest: &Manifest, current: &HashSet<Id>) -> Result<(), Error> {
        self.with(|db| {
            let change = db.transaction()?;
            log::withdraw_others(&change, current)?;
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

    /// The scores as they were last reported, with the teacher's changes.
    pub fn reported(&self) -> Result<Scores, Error> {
        self.with(|db| {
            let mut select = db.prepare("SELECT contestant, problem, score FROM reported")?;
            let rows = select.query_map([], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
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
}
