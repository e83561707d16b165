//! Judges submissions on problems: prepares a problem once, then builds, runs and scores on every worker.

mod case_files;
mod case_queue;
pub mod checker;
mod compile;
mod doubt;
mod error;
mod finalize;
mod interaction;
mod keys;
mod overrides;
mod prepare;
mod rerun;
mod result_cache;
mod rules;
mod runner;
mod running_job;
mod schedule;
mod screening;
mod spool;
mod time_limit;
mod tool;
mod transcript;
mod validators;
mod verdict;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

pub use checker::{BuiltChecker, detect_convention};
pub use error::JudgeError;
pub use keys::RULES_VERSION;
pub use overrides::{CheckerChoice, Overrides, given_checker};
pub use prepare::Prepared;
pub use rerun::RerunHistory;
pub use rules::{OutputChecker, Rules};
pub use runner::{CaseRun, Runner, WallLimit};
pub use spool::Spool;
pub use time_limit::{MEASURING_LIMIT, infer_time_limit, slowest_in_time};
pub use tool::Tool;
pub use validators::{Validating, Validators};
pub use verdict::describe;

use crate::base::Level;
use crate::base::units::Limits;
use crate::model::{CaseResult, Outcome, Problem, Source};
use crate::sandbox;
use crate::toolchain::build::{self, Builder, Program};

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
        self.hidden.dedup();
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sandbox(#[from] sandbox::Error),
    #[error(transparent)]
    Build(#[from] build::Error),
    #[error("there is a time factor for `{0}`, which is no language; `judge doctor` lists them")]
    UnknownLanguage(String),
    #[error("interrupted")]
    Interrupted,
}

/// One submission to one problem.
pub struct Job<'a> {
    pub problem: &'a Prepared,
    pub source: Source,
    /// What reports call it.
    pub name: String,
    pub skip_policy: SkipPolicy,
    /// The cases to run, in this order. `None` is all of them, in the problem's.
    pub cases: Option<Vec<usize>>,
    /// Replaces the problem's CPU limit, before any factor for the language.
    pub time_limit: Option<Duration>,
    /// Where each case's whole stdout and stderr are saved.
    pub keep: Option<PathBuf>,
    /// Whether the first failure of an interactive problem is replayed for a transcript.
    pub transcript: bool,
}

impl<'a> Job<'a> {
    /// Every case, under the problem's own limits, built as the problem has its submissions built.
    pub fn new(problem: &'a Prepared, source: Source) -> Self {
        let (name, skip_policy) = (source.name(), SkipPolicy::Never);
        let source = problem.submitted(source);
        Self {
            problem,
            source,
            name,
            skip_policy,
            cases: None,
            time_limit: None,
            keep: None,
            transcript: false,
        }
    }
}

/// Which cases are run after a failure. The choice is the same however many workers there are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkipPolicy {
    Never,
    /// None.
    FailFast,
    /// Those that can still change the score.
    Lazy,
}

/// Events come one at a time, from any worker. Those of one entry come in order.
pub enum Event<'a> {
    /// Once for each case that the entry names, skipped or not.
    Case {
        result: &'a CaseResult,
        reused: bool,
    },
    Done {
        job: usize,
        outcome: Box<Outcome>,
    },
}

/// Results from earlier runs, under a hash of all that decides them. `JE` is never offered to it.
pub trait ResultCache: Sync {
    fn get(&self, key: &blake3::Hash) -> Option<CaseResult>;
    fn put(&self, key: &blake3::Hash, result: &CaseResult);
}

pub struct Judge {
    level: Level,
    jobs: usize,
    builder: Builder,
    gate: rerun::ExclusiveGate,
}

impl Judge {
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let jobs = settings.jobs.unwrap_or_else(physical_cores).max(1);
        let builder = Builder::new(settings.hidden, settings.exposed)?;
        let level = settings.sandbox.map_or_else(|| Ok(Level::best()), Level::require)?;
        Ok(Self { level, jobs, builder: builder.at(level), gate: rerun::ExclusiveGate::default() })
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

    /// Builds one of a problem's own programs, for which even a compile error is a fault.
    ///
    /// `title` is what messages call it, such as `the generator`.
    pub fn build_tool(
        &self,
        title: &str,
        source: &Source,
        problem: &Problem,
    ) -> Result<Arc<Program>, JudgeError> {
        self.builder.build(source, problem.build_limits).map(Arc::new).map_err(|error| match error {
            build::Error::Compile(words) => JudgeError::new(format!("{title} does not compile:\n{words}")),
            other => JudgeError::from(other).during(title),
        })
    }

    /// Builds one of a problem's own programs and starts its sandbox.
    pub fn tool(&self, title: &str, source: &Source, problem: &Problem) -> Result<Tool, JudgeError> {
        let limits = problem.tool_limits.unwrap_or(Limits::GENEROUS);
        Tool::start(title, self.build_tool(title, source, problem)?, self.level, limits)
    }

    /// Does `work` on each item, on every worker, and gives the results in order. Each worker has a
    /// state of its own, such as a sandbox that it starts when first needed.
    pub fn each<Item: Sync, State: Default, T: Send>(
        &self,
        items: &[Item],
        work: impl Fn(&mut State, &Item) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let next = AtomicUsize::new(0);
        let shares = on_workers(self.jobs.min(items.len()), || {
            let mut state = State::default();
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let indices = indices.take_while(|&index| index < items.len() && !sandbox::is_interrupted());
            indices.map(|index| (index, work(&mut state, &items[index]))).collect::<Vec<_>>()
        });
        check_interrupt()?;
        let mut done: Vec<_> = shares.into_iter().flatten().collect();
        done.sort_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, done)| done).collect())
    }
}

/// Two threads of one core slow each other down, which would show as CPU time.
fn physical_cores() -> usize {
    let available = std::thread::available_parallelism().map_or(1, usize::from);
    let siblings = std::fs::read_to_string("/sys/devices/system/cpu/cpu0/topology/thread_siblings_list");
    let shares_cores = siblings.map_or(true, |list| list.contains([',', '-']));
    // Counting cores means reading /proc/cpuinfo, which is slow on a large machine.
    if shares_cores { available.min(num_cpus::get_physical()) } else { available }
}

/// Runs `work` on this many threads, of which the caller's is one.
fn on_workers<T: Send>(count: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        // A thread that cannot be had leaves its share to the others.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..count).filter_map(spawn).collect();
        let mut done = vec![work()];
        done.extend(
            others
                .into_iter()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        done
    })
}

fn check_interrupt() -> Result<(), Error> {
    if sandbox::is_interrupted() { Err(Error::Interrupted) } else { Ok(()) }
}
