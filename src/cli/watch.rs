//! `judge run --watch`.
//!
//! Editors save by renaming a new file over the old one, so it is folders that are watched. An event
//! only prompts a look at the files that matter; it takes a change in those to start a run.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::Context;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::run::{Args, judge};
use super::{Exit, console};
use crate::base::text;
use crate::engine::Judge;
use crate::model::{Problem, Source, Verdict};
use crate::sandbox;
use crate::toolchain::build;

/// A save is over once there has been no event for this long.
const QUIET: Duration = Duration::from_millis(100);
/// Something else may be writing in the folder all the time.
const MAX_SAVE: Duration = Duration::from_secs(1);

pub fn run(args: &Args, source: &Source, problem: Problem) -> anyhow::Result<Exit> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            _ = sender.send(());
        }
    })
    .context("cannot watch for changes")?;
    let mut watched = vec![args.problem.clone()];
    watched.extend(files_of(source));
    if problem.cached_copy.is_none() {
        watched.extend([problem.root.clone(), problem.data.clone()]);
    }

    let (mut loaded, mut failures, mut last_seen) = (Ok(problem), None::<Vec<String>>, None);
    loop {
        // Only for finding a program's files. If it cannot be made, judging says why.
        let finder = loaded.as_ref().ok().and_then(|problem| Judge::new(args.host.settings([problem])).ok());
        if let (Ok(problem), Some(finder)) = (&loaded, &finder) {
            for path in problem.tools().chain([source]).flat_map(files_of) {
                watched.extend(build::import_paths(finder.builder().languages(), &path));
                watched.push(path);
            }
            let rules = &problem.submissions;
            watched
                .extend(rules.grader.iter().flat_map(|grader| &grader.files).chain(&rules.include).cloned());
            watched.sort();
            watched.dedup();
        }
        watched.iter().try_for_each(|path| watch(&mut watcher, path))?;
        let seen = Some(state(finder, source, &loaded));
        if seen != last_seen {
            last_seen = seen;
            match loaded.and_then(|problem| judge(args, source.clone(), problem, failures.as_deref())) {
                Ok(outcome) if outcome.cases.iter().all(|case| case.verdict == Verdict::Skipped) => {}
                Ok(outcome) => {
                    let failed = outcome.cases.into_iter().filter(|case| case.verdict.is_failure());
                    failures = Some(failed.map(|case| case.name).collect());
                }
                Err(_) if sandbox::is_interrupted() => return Ok(Exit::Fault),
                Err(error) => console::error(&error),
            }
            if console::has_reader_left() {
                return Ok(Exit::Fault);
            }
            console::note("watching for changes; Ctrl-C stops\n");
        }
        if !wait_for_save(&events) {
            return Ok(Exit::Fault);
        }
        loaded = args.overrides.load(&args.problem, &args.host);
    }
}

/// False if interrupted.
fn wait_for_save(events: &Receiver<()>) -> bool {
    while events.recv_timeout(QUIET).is_err() {
        if sandbox::is_interrupted() {
            return false;
        }
    }
    let started = Instant::now();
    while events.recv_timeout(QUIET).is_ok() && started.elapsed() < MAX_SAVE {}
    !sandbox::is_interrupted()
}

/// Watches a folder and all in it, and the folder around a path, in which it may be replaced.
fn watch(watcher: &mut RecommendedWatcher, path: &Path) -> anyhow::Result<()> {
    let around = [std::path::absolute(path).ok(), path.canonicalize().ok()];
    let around =
        around.iter().flatten().filter_map(|path| Some((path.parent()?, RecursiveMode::NonRecursive)));
    for (folder, mode) in around.chain(path.is_dir().then_some((path, RecursiveMode::Recursive))) {
        // A folder may be gone for a moment, or closed to us; only running out of watches is final.
        if let Err(error @ notify::Error { kind: notify::ErrorKind::MaxFilesWatch, .. }) =
            watcher.watch(folder, mode)
        {
            return Err(error).with_context(|| format!("cannot watch {}", folder.display()));
        }
    }
    Ok(())
}

fn files_of(source: &Source) -> Vec<PathBuf> {
    match source {
        Source::Files(files) => vec![files.path.clone()],
        Source::Command(words) => words.iter().map(PathBuf::from).filter(|path| path.is_file()).collect(),
    }
}

/// Changes whenever anything that decides the verdict does.
fn state(finder: Option<Judge>, source: &Source, loaded: &anyhow::Result<Problem>) -> blake3::Hash {
    let mut paths = files_of(source);
    let mut state = blake3::Hasher::new();
    match loaded {
        Ok(problem) => {
            state.update(format!("{problem:?}").as_bytes());
            // A fingerprint also covers headers, modules and the grader.
            if let Some(finder) = &finder {
                let tools = problem.tools().map(|tool| finder.builder().identify(tool));
                for identity in tools.chain([finder.identify(problem, source)]).flatten() {
                    state.update(identity.fingerprint.as_bytes());
                }
            }
            paths.extend(problem.tools().flat_map(files_of));
            paths.extend(
                problem
                    .cases
                    .iter()
                    .flat_map(|case| [Some(&case.input), case.answer.as_ref()])
                    .flatten()
                    .cloned(),
            );
        }
        Err(error) => _ = state.update(format!("{error:#}").as_bytes()),
    }
    let is_work = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !text::is_junk(&entry.file_name().to_string_lossy())
    };
    for entry in paths
        .iter()
        .flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_work))
        .flatten()
    {
        if let Some(file) = entry.path().metadata().ok().filter(|found| found.is_file()) {
            state.update(
                format!("{:?}", (entry.path(), file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
                    .as_bytes(),
            );
        }
    }
    state.finalize()
}
