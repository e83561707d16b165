//! Starts a contest in a folder, or resumes the one that is there.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use parking_lot::{Mutex, RwLock};
use tokio::sync::watch;

use super::app::{App, Disk};
use super::journal::{self, Journal};
use super::judging::basis;
use super::limits::RateLimit;
use super::logins::Logins;
use super::record::Record;
use super::state::{Event, State, wall_clock};
use super::tasks::Task;
use super::{accounts, files, schedule};
use crate::base::Level;
use crate::contest::config::Config;
use crate::contest::manifest::LanguageInfo;
use crate::contest::{Out, check_setup, clics};
use crate::engine::{Judge, Pool, Settings};
use crate::model::{Problem, Verdict};

/// Where a `contest.toml` that was given from within `--out` is kept as it was.
const ORIGINAL_CONFIG: &str = "contest.original.toml";

/// Loads a problem with the command's flags applied.
pub type Load = Box<dyn Fn(&Path) -> anyhow::Result<Problem> + Send + Sync>;
/// Tells whoever runs the server.
pub type Warn = Box<dyn Fn(&str) + Send + Sync>;

pub struct Request {
    /// Its contestants get accounts.
    pub config: Config,
    pub config_file: Option<PathBuf>,
    /// One for each of the config's.
    pub problems: Vec<Problem>,
    pub load: Load,
    pub settings: Settings,
    pub shows_grader_output: bool,
    pub warn: Warn,
}

impl Request {
    /// Checks the request before anything is written to `out`.
    pub fn check(&self, out: &Path) -> anyhow::Result<()> {
        ensure!(
            self.settings.sandbox.unwrap_or_else(Level::best) != Level::Off,
            "a server runs other people's programs, and so never runs without a sandbox; `judge doctor` tells what this \
             host offers"
        );
        check_setup(&self.problems, &self.settings)?;
        self.config.contestants.iter().try_for_each(|name| accounts::clean_name(name).map(drop))?;
        let is_resumed = out.join(journal::FILE_NAME).exists();
        for path in files::ALL.map(|name| out.join(name)) {
            if !is_resumed && path.symlink_metadata().is_ok() && !self.is_config(&path) {
                bail!("the server would replace {}; move it away, or choose another --out", path.display());
            }
        }
        Ok(())
    }

    fn is_config(&self, path: &Path) -> bool {
        let given = self.config_file.as_ref().and_then(|given| given.canonicalize().ok());
        given.is_some() && given == path.canonicalize().ok()
    }
}

/// Waits for any other process in it, after calling `on_wait`. A new one is private, since it will hold everyone's
/// code, and parts of secret cases.
pub fn open_folder(folder: &Path, on_wait: impl FnOnce()) -> anyhow::Result<Out> {
    let is_new = !folder.exists();
    let out = Out::open(folder, on_wait)?;
    if is_new {
        // Some file systems have no modes.
        _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
    }
    Ok(out)
}

pub fn start(request: Request, out: Out) -> anyhow::Result<Arc<App>> {
    let own_config = out.folder.join(files::CONFIG);
    if request.is_config(&own_config) && !out.folder.join(journal::FILE_NAME).exists() {
        let copy = out.folder.join(ORIGINAL_CONFIG);
        fs::copy(&own_config, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
    }
    let Request { config, problems, load, mut settings, shows_grader_output, warn, .. } = request;
    let (mut journal, mut records) = Journal::open(&out.real_folder)?;
    settings.hidden.push(out.real_folder.clone());
    let judge = Arc::new(Judge::new(settings)?);
    let tasks = problems.into_iter().map(|problem| prepare(&judge, problem, &mut journal, &records));
    let tasks = tasks.collect::<Result<Vec<_>, _>>()?;
    tasks.iter().flat_map(|task| task.fault.iter().chain(&task.notices)).for_each(|notice| warn(notice));

    let (schedule, is_new) = schedule::at_start(&config.rules, &records, wall_clock())?;
    let bases = tasks.iter().map(|task| basis(&judge, task, &config.rules)).collect();
    let mut state = State::new(config.rules, schedule, tasks, bases);
    let languages = installed_languages(&judge);
    state.events.push(Event::Contest);
    state.events.extend((0..clics::judgement_types().len()).map(Event::JudgementType));
    // One more stands for whatever is in none of them.
    state.events.extend((0..=languages.len()).map(Event::Language));
    state.events.extend((0..state.problems.len()).map(Event::Problem));
    state.announced.started = clics::State::at(state.now(), &state.rules).started;
    state.events.push(Event::State(state.announced));
    records.push(Record::Schedule(schedule));
    let path = out.folder.join(journal::FILE_NAME);
    let replayed = records.into_iter().try_for_each(|record| state.apply(record));
    replayed.with_context(|| format!("cannot resume the contest in {}", path.display()))?;
    if is_new {
        journal.append(&[Record::Schedule(schedule)])?;
    }
    take_results(&mut state, &out)?;

    let app = Arc::new(App {
        pool: Pool::start(judge.clone())?,
        judge,
        out,
        sources: config.problems,
        load,
        warn,
        languages,
        shows_grader_output,
        logins: Logins::start()?,
        submission_limit: RateLimit::new("submissions"),
        uploads: Default::default(),
        question_limit: RateLimit::new("questions"),
        feeds: Default::default(),
        boards: Default::default(),
        jobs_started: 0.into(),
        slow_work: Mutex::default(),
        changed: watch::Sender::new(()),
        disk: Mutex::new(Disk { journal, has_stale_files: false }),
        state: RwLock::new(state),
    });
    app.enrol(&config.contestants)?;
    app.writer().write_files();
    app.resume_judging();
    app.follow_clock();
    let state = app.state();
    (0..state.problems.len())
        .filter_map(|problem| state.outdated(problem))
        .for_each(|notice| (app.warn)(&notice));
    drop(state);
    Ok(app)
}

/// Records a time limit that is measured now, and uses one that was measured before.
fn prepare(
    judge: &Judge,
    problem: Problem,
    journal: &mut Journal,
    records: &[Record],
) -> anyhow::Result<Arc<Task>> {
    let measured = records.iter().find_map(|record| match record {
        Record::TimeLimit { problem: name, limit } if *name == problem.name => Some(*limit),
        _ => None,
    });
    let is_measured_now = problem.timing.inference.is_some() && measured.is_none();
    let task = Task::prepare(judge, problem, measured)?;
    let Problem { name, limits, timing, .. } = &task.prepared.problem;
    if is_measured_now && task.fault.is_none() && timing.flaw.is_none() {
        journal.append(&[Record::TimeLimit { problem: name.clone(), limit: limits.cpu }])?;
    }
    Ok(Arc::new(task))
}

fn installed_languages(judge: &Judge) -> Vec<LanguageInfo> {
    let table = judge.builder().languages();
    let mut languages =
        Vec::from_iter(table.distinct().filter(|it| !it.extensions.is_empty() && table.is_installed(it)));
    languages.sort_by_key(|language| (language.rank, &language.name));
    languages.into_iter().map(LanguageInfo::from).collect()
}

/// Takes the results that `results.sqlite` has. A `JE` may have been the machine's doing, so it is judged again.
fn take_results(state: &mut State, out: &Out) -> anyhow::Result<()> {
    let mut stored = HashMap::new();
    for entry in out.store.entries()? {
        stored.insert(entry.key, (entry.id, entry.summary));
    }
    for index in 0..state.attempts.len() {
        let found = stored.remove(&state.key(index));
        if let Some((id, result)) =
            found.filter(|(_, it)| !matches!(it.verdict, Verdict::JudgeError | Verdict::Skipped))
        {
            state.set_result(index, id, result, state.attempts[index].time);
        }
    }
    Ok(())
}
