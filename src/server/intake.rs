//! Takes a submission. It is on the disk before anyone is told that it was taken.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use axum::http::StatusCode;

use super::app::App;
use super::files::{SOURCES, sync_folder};
use super::limits;
use super::record::{Record, Submission};
use super::refusal::{Refusal, Result};
use super::state::{State, Viewer};
use super::tasks::Task;
use super::upload::{Checked, Upload};
use crate::base::units::show_size;
use crate::contest::clock::Time;
use crate::contest::standings::label;
use crate::model::{Files, Source};
use crate::toolchain::build;

/// The least room that a file takes.
const BLOCK_BYTES: u64 = 4096;

impl State {
    pub fn check_is_open(&self, time: Time) -> Result<()> {
        match time {
            _ if self.rules.is_running_at(time) => Ok(()),
            _ if time < Time::START => Err(Refusal::forbidden("The contest has not started.")),
            _ => Err(Refusal::forbidden("The contest is over, so the submission was not taken.")),
        }
    }

    fn check_has_room(&self, contestant: usize, bytes: u64) -> Result<()> {
        let own =
            self.submissions.iter().map(|it| &it.record).filter(|record| record.contestant == contestant);
        if own.map(|record| record.bytes).sum::<u64>() + bytes <= limits::KEPT_BYTES {
            return Ok(());
        }
        let limit = show_size(limits::KEPT_BYTES);
        let message = format!("Your submissions together would be larger than the limit of {limit}.");
        Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message))
    }

    /// A problem by its name, its id in the API, or its label.
    fn find_problem(&self, given: &str) -> Result<usize> {
        let mut indices = 0..self.problems.len();
        let by_id = indices.clone().find(|&index| self.objects().problem_id(index) == given);
        let found =
            self.problem_named(given).or(by_id).or_else(|| indices.find(|&index| label(index) == given));
        found.ok_or_else(|| Refusal::invalid("The contest has no such problem."))
    }
}

impl App {
    /// The highest of any problem.
    pub fn upload_limit(&self) -> u64 {
        self.state().tasks.iter().map(|task| task.upload_limit()).max().unwrap_or_default()
    }

    /// An empty upload, to read a request into. Each is held in memory, so only a few at once are let in.
    pub fn start_upload(&self, viewer: Viewer) -> Result<Upload> {
        let slot = self.uploads.take(viewer, limits::BURST as usize).ok_or_else(|| {
            let message = format!("Too many submissions: the limit is {} at once.", limits::BURST);
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, message)
        })?;
        Ok(Upload { _slot: Some(slot), ..Upload::default() })
    }

    /// `received` is when the last of it arrived, so that waiting for the disk makes nobody late. Returns its index.
    pub fn submit(self: &Arc<Self>, contestant: usize, mut upload: Upload, received: Time) -> Result<usize> {
        let task = {
            let state = self.state();
            state.check_is_open(received)?;
            state.tasks[state.find_problem(&upload.problem)?].clone()
        };
        let checked = upload.check(&task, self.judge.builder().languages(), &self.languages)?;
        let bytes = checked.files.values().map(|content| (content.len() as u64).max(BLOCK_BYTES)).sum();
        self.state().check_has_room(contestant, bytes)?;
        self.submission_limit.check(&contestant, Instant::now())?;

        let unwritten = |cause: io::Error| {
            self.unsaved(
                anyhow::Error::from(cause)
                    .context(format!("cannot write a submission in {}", self.out.folder.display())),
            )
        };
        fs::create_dir_all(self.out.unpacked()).map_err(unwritten)?;
        let draft = tempfile::tempdir_in(self.out.unpacked()).map_err(unwritten)?;
        let name = write(draft.path(), &task.info.name, &checked).map_err(unwritten)?;
        // Only now, so that a full disk uses up nobody's tries.
        self.submission_limit.take(contestant, Instant::now())?;
        let Checked { language, entry, .. } = checked;
        let files =
            Files { language: language.clone(), entry: entry.clone(), ..Files::at(draft.path().join(&name)) };
        let detected = self.identify(&task, files, draft.path())?;

        let mut writer = self.writer();
        // The feed tells of the start, and so of the problems, before the first submission.
        self.follow_clock();
        let (index, time) = {
            let state = self.state();
            // The jury may have ended the contest meanwhile.
            state.check_is_open(received)?;
            (state.attempts.len(), state.attempts.last().map_or(received, |last| last.time.max(received)))
        };
        let folder = format!("{SOURCES}/{}", index + 1);
        let kept = keep(draft.path(), &self.out.real_folder.join(&folder));
        kept.with_context(|| format!("cannot write {folder}")).map_err(|cause| self.unsaved(cause))?;
        let (problem, file) = (task.info.name.clone(), format!("{folder}/{name}"));
        let submission = Submission { contestant, problem, time, file, language, entry, detected, bytes };
        writer.commit(vec![Record::Submission(submission.clone())])?;
        self.queue(&writer, index, None);
        writer.append_to_log(&submission);
        Ok(index)
    }

    /// Its language. What could only get `JE` is refused now, while the contestant can mend it.
    fn identify(&self, task: &Task, files: Files, draft: &Path) -> Result<Option<String>> {
        match self.judge.identify(&task.prepared.problem, &Source::from(files)) {
            Ok(identity) => Ok(identity.language),
            Err(build::Error::Language(cause)) => {
                (self.warn)(&format!("a submission was refused: {cause}"));
                Err(Refusal::invalid("The server cannot run that language. Use another, or ask the jury."))
            }
            Err(build::Error::Unsupported(why)) => {
                let why = why.replace(&format!("{}/", draft.display()), "");
                Err(Refusal::invalid(format!(
                    "This cannot be judged: {}.",
                    why.split("; ").next().unwrap_or_default()
                )))
            }
            Err(_) => Ok(None),
        }
    }
}

/// Returns the name of what is to be judged: the only file, or a folder that is named after the problem.
fn write(draft: &Path, problem: &str, Checked { files, .. }: &Checked) -> io::Result<String> {
    let only = files.keys().next().filter(|name| files.len() == 1 && !name.contains('/'));
    let folder = if only.is_some() { draft.to_owned() } else { draft.join(problem) };
    for (name, content) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(draft))?;
        let mut file = File::create_new(&path)?;
        file.write_all(content)?;
        file.sync_all()?;
    }
    for entry in walkdir::WalkDir::new(draft).into_iter().filter_entry(|entry| entry.file_type().is_dir()) {
        sync_folder(entry?.path())?;
    }
    Ok(only.map_or(problem, String::as_str).to_owned())
}

fn keep(draft: &Path, folder: &Path) -> io::Result<()> {
    let parent = folder.parent().unwrap_or(folder);
    if !parent.exists() {
        fs::create_dir(parent)?;
        sync_folder(parent.parent().unwrap_or(parent))?;
    }
    // One that is there was never recorded, and so never acknowledged.
    _ = fs::remove_dir_all(folder);
    fs::rename(draft, folder)?;
    sync_folder(parent)
}
