//! Judges submissions on problems: prepares a problem once, then builds, runs and scores on every worker.
//!
//! Every command gets its verdicts here. docs/architecture.md follows one submission through these files.

mod case_queue;
pub mod checker;
mod compile;
mod encoding;
mod error;
mod evidence;
mod finalize;
mod host;
mod job;
mod job_start;
mod keys;
mod leases;
mod memo;
mod pool;
mod prebuild;
mod prepare;
mod program_sandbox;
mod rerun;
mod result_cache;
mod runner;
mod running_job;
mod schedule;
mod spool;
mod stamp;
mod task;
mod tool;
mod verdict;
mod workers;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

pub use checker::OutputChecker;
pub use compile::Submission;
pub use error::{Error, JudgeError};
pub use evidence::MAX_SAMPLE_BYTES;
pub use job::{Event, Job, SkipPolicy, Transcripts};
pub use keys::RULES_VERSION;
pub use memo::{Memo, Redo};
pub use pool::{CancelToken, Pool, PoolJob};
pub use prepare::*;
pub use rerun::RerunHistory;
pub use result_cache::ResultCache;
pub use runner::{Runner, WallLimit};
pub use spool::Spool;
pub use task::OUTPUT_EXTENSIONS;
pub use verdict::describe;
pub use workers::{Progress, started};

use crate::base::Level;
use crate::base::key::Key;
use crate::model::Problem;
use crate::toolchain::build::Builder;

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// `None` takes the strongest level that the host has.
    pub sandbox: Option<Level>,
    /// Cases at once. `None` is the number of physical cores available.
    pub jobs: Option<usize>,
    /// What no program may see, even inside something exposed.
    pub hidden: Vec<PathBuf>,
    /// What every program may read.
    pub exposed: Vec<PathBuf>,
}

impl Settings {
    /// Keeps a problem's own files from every program.
    pub fn hide(&mut self, problem: &Problem) {
        self.hidden.extend([problem.root.clone(), problem.data.clone()]);
        let case_files = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        self.hidden.extend(case_files.filter(|file| problem.linked.contains(*file)).cloned());
        self.hidden.dedup();
    }
}

pub struct Judge {
    level: Level,
    jobs: usize,
    builder: Builder,
    gate: rerun::ExclusiveGate,
    leases: Mutex<leases::Leases>,
    /// Whether the test data in a folder is UTF-8 beyond ASCII, and its stamp when that was last asked.
    utf8_data: Mutex<HashMap<PathBuf, (Key, bool)>>,
    memo: Arc<Memo>,
    on_progress: Box<dyn Fn(Progress) + Send + Sync>,
}

impl Judge {
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let jobs = settings.jobs.unwrap_or_else(workers::physical_cores).max(1);
        let builder = Builder::new(settings.hidden, settings.exposed)?;
        let level = settings.sandbox.map_or_else(|| Ok(Level::best()), Level::require)?;
        tracing::debug!("judging with sandbox {level}, and -j {jobs}");
        let (gate, leases, utf8_data) = Default::default();
        Ok(Self {
            level,
            jobs,
            builder: builder.at(level),
            gate,
            leases,
            utf8_data,
            memo: Arc::default(),
            on_progress: Box::new(|_| {}),
        })
    }

    /// Tells `on_progress` how far each stage of the work has come.
    pub fn reporting(self, on_progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Box::new(on_progress), ..self }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn jobs(&self) -> usize {
        self.jobs
    }

    pub fn builder(&self) -> &Builder {
        &self.builder
    }
}
