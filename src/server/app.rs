//! What every request and worker shares, and the one way to change it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use parking_lot::{Mutex, MutexGuard, RwLock, RwLockReadGuard};
use tokio::sync::watch;

use super::api::Feeds;
use super::http::Slots;
use super::journal::Journal;
use super::limits::RateLimit;
use super::logins::Logins;
use super::pages::scoreboard::Boards;
use super::record::Record;
use super::refusal::{Refusal, Result};
use super::startup::{Load, Warn};
use super::state::{State, Viewer};
use crate::contest::Out;
use crate::contest::manifest::LanguageInfo;
use crate::engine::{Judge, Pool};

pub struct App {
    /// First, so that its workers end before anything that they use.
    pub pool: Pool,
    pub judge: Arc<Judge>,
    pub out: Out,
    /// What each problem is loaded from.
    pub sources: Vec<PathBuf>,
    pub load: Load,
    pub warn: Warn,
    /// Those that are installed. Of several for one extension, the default is first.
    pub languages: Vec<LanguageInfo>,
    pub shows_grader_output: bool,
    pub logins: Logins,
    pub submission_limit: RateLimit<usize>,
    pub uploads: Slots<Viewer>,
    pub question_limit: RateLimit<usize>,
    pub feeds: Feeds,
    pub boards: Boards,
    pub jobs_started: AtomicU64,
    /// Held while a problem is loaded again, or the reports are written.
    pub slow_work: Mutex<()>,
    /// Tells the event feeds that there is more.
    pub changed: watch::Sender<()>,
    /// Taken before `state`, and held from deciding on a change until it has taken effect.
    pub(super) disk: Mutex<Disk>,
    pub(super) state: RwLock<State>,
}

pub struct Disk {
    pub journal: Journal,
    /// Whether `contest.toml` or `submissions.csv` could not be written, and so lacks something.
    pub has_stale_files: bool,
}

/// The sole right to change the contest. Readers wait only while a change takes effect, and never for the disk.
pub struct Writer<'a> {
    pub app: &'a App,
    pub disk: MutexGuard<'a, Disk>,
}

impl App {
    /// Never take it twice on one thread, or keep it across a change.
    pub fn state(&self) -> RwLockReadGuard<'_, State> {
        self.state.read()
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { app: self, disk: self.disk.lock() }
    }

    /// Changes what is in memory, and tells the event feeds.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.write();
        let done = change(&mut state);
        state.version += 1;
        drop(state);
        self.changed.send_replace(());
        done
    }

    /// Tells the jury why something could not be written, and gives what others are told.
    pub fn unsaved(&self, cause: impl Into<anyhow::Error>) -> Refusal {
        let cause = format!("{:#}", cause.into());
        let last = self.update(|state| state.trouble.replace((state.now(), cause.clone())));
        if last.is_none_or(|(_, last)| last != cause) {
            (self.warn)(&cause);
        }
        Refusal::unsaved()
    }
}

impl Writer<'_> {
    /// Writes the records to the disk, and then lets them take effect.
    pub fn commit(&mut self, records: Vec<Record>) -> Result<()> {
        self.disk.journal.append(&records).map_err(|cause| self.app.unsaved(cause))?;
        self.apply(records)
    }

    pub fn apply(&mut self, records: Vec<Record>) -> Result<()> {
        let applied = self.app.update(|state| records.into_iter().try_for_each(|record| state.apply(record)));
        applied.map_err(|_| Refusal::internal())
    }
}
