//! Writes the reports of `judge grade --contest` for the contest so far.

use std::collections::HashSet;
use std::fs;

use super::app::App;
use super::refusal::{Refusal, Result};
use crate::contest::manifest::{Manifest, Timed};
use crate::contest::publish::{self, Options};
use crate::contest::standings::Judged;
use crate::contest::summary::Summary;
use crate::contest::{Counts, Marking, by_name_order};

/// What the jury can download: each file's name, and what it is.
pub const DOWNLOADS: [(&str, &str); 5] = [
    (publish::REPORT, "everything, with the secret cases and everyone's code"),
    (publish::STANDINGS, "the public scoreboard, safe to publish"),
    (publish::SCOREBOARD, "for a spreadsheet"),
    (publish::JSON, "for scripts"),
    (publish::EVENT_FEED, "for the ICPC resolver, once the contest is over"),
];

impl App {
    /// Writes them all to `--out`, and gives one.
    pub fn report(&self, name: &str) -> Result<Vec<u8>> {
        let (name, _) =
            DOWNLOADS.into_iter().find(|(known, _)| *known == name).ok_or_else(Refusal::not_found)?;
        let _alone = self.slow_work.lock();
        let publish = || {
            let (manifest, thaw) = self.finish_run()?;
            let (marking, options) = (Marking::default(), Options { thaw, ..Options::default() });
            publish::publish(&self.out, Counts::default(), options, &marking.check(&manifest)?)?;
            anyhow::Ok(fs::read(self.out.real_folder.join(name))?)
        };
        publish().map_err(|cause| self.unsaved(cause))
    }

    /// Makes the database describe the contest as it is now. Also returns whether it is thawed.
    fn finish_run(&self) -> anyhow::Result<(Manifest, bool)> {
        let (_writer, mut current, mut pending) = (self.writer(), HashSet::new(), Vec::new());
        let state = self.state();
        for (index, submission) in state.submissions.iter().enumerate() {
            match submission.stored {
                Some(id) => _ = current.insert(id),
                None => pending.push((
                    index,
                    state.key(index),
                    state.tasks[state.attempts[index].problem].clone(),
                )),
            }
        }
        let mut contestants = state.names.clone();
        contestants.sort_by(|a, b| by_name_order(a, b));
        let manifest = Manifest {
            problems: state.problems.clone(),
            contestants,
            origins: [].into(),
            identical: Vec::new(),
            warnings: Vec::new(),
            late_warnings: [].into(),
            sandbox: self.judge.level(),
            shard_info: None,
            timed: Some(Timed::new(state.rules.clone(), self.judge.builder().languages())),
        };
        let is_thawed = state.schedule.thawed.is_some();
        drop(state);

        for (index, key, task) in pending {
            let fault = Some("it was still waiting to be judged".to_owned());
            let outcome = self.judge.unjudged(&task.prepared, &format!("submission {}", index + 1), fault);
            let summary = Summary::of(&outcome, &task.prepared.problem);
            current.insert(self.out.store.put(
                &key,
                &summary,
                &Judged { outcome, files: self.sources_of(index) },
            )?);
        }
        self.out.store.begin_run()?;
        self.out.store.finish_run(&manifest, &current)?;
        Ok((manifest, is_thawed))
    }
}
