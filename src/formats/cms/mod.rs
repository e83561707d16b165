//! Loads a task in the Italian format, which CMS imports and task-maker builds.

mod cases;
mod cases_gen;
mod constraint;
mod folder;
mod gen_file;
mod generators;
mod listing;
mod programs;
mod scoring;
mod solutions;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;

use super::Error;
use super::kattis::yaml::{Document, Value};
use super::package::Contents;
use crate::base::units::{self, Limits, show_size, show_time};
use crate::model::{Problem, Scoring};
use folder::Folder;

/// task-maker writes the second from the first, for CMS.
pub const SETTINGS: [&str; 2] = ["task.yaml.orig", "task.yaml"];

/// Keys that change how a task is judged, in ways that the model cannot express.
const UNSUPPORTED_KEYS: [&str; 2] = ["output_only_testcases", "output_optional_testcases"];

struct Task<'a> {
    folder: Folder<'a>,
    settings: Value<'a>,
    /// Whether its settings are those that only task-maker reads, whose defaults then apply. Otherwise CMS's do.
    is_task_makers: bool,
}

pub fn load(contents: &Contents, problem: &mut Problem) -> Result<(), Error> {
    let original = contents.find_settings(SETTINGS[0])?;
    let is_task_makers = original.is_some();
    let path = match original {
        Some(path) => path,
        None => contents.find_settings(SETTINGS[1])?.unwrap_or_else(|| contents.root.join(SETTINGS[1])),
    };
    let document = Document::read(&path, &BTreeMap::new())?;
    let task = Task { folder: Folder(contents), settings: document.root(), is_task_makers };
    if let Some(key) = UNSUPPORTED_KEYS.iter().find(|key| task.settings.get(key).is_some()) {
        let remedy = "remove it to judge programs on every test, or set `output_only`";
        return Err(Error::unsupported(&path, format!("`{key}`"), remedy));
    }

    problem.data = contents.root.clone();
    problem.policy.absolute_points = false;
    problem.title = task.setting(["title", "nome"]).map(Value::text).transpose()?.map(str::to_owned);
    programs::load(&task, problem)?;
    read_limits(&task, problem)?;
    let listing = listing::read(&task)?;
    problem.notices.extend(listing.notices.iter().cloned());
    solutions::set_reference(&task, &listing, problem)?;
    let subtasks = listing.subtasks()?;
    cases::load(&task, &listing, &subtasks, problem)?;
    let subtasks = scoring::apply(&task, &listing, subtasks, problem)?;
    problem.rounding = scoring::rounding(&task)?;
    solutions::load(&task, &subtasks, problem)?;
    problem.scoring = Scoring::Subtasks(subtasks);
    Ok(())
}

impl<'a> Task<'a> {
    /// A key that has an English and an older name.
    fn setting(&self, names: [&str; 2]) -> Option<Value<'a>> {
        names.into_iter().find_map(|name| self.settings.get(name))
    }

    fn path(&self) -> &Path {
        self.settings.path
    }
}

/// The format has no limit where it states none, and the nearest to that is what the jury's programs get.
fn read_limits(task: &Task, problem: &mut Problem) -> Result<(), Error> {
    let seconds = |value: Value| value.parse("a number of seconds", |text| units::parse_time(text).ok());
    let mib = |value: Value| value.parse("a number of MiB", |text| units::parse_size(text).ok());
    let cpu = task.setting(["time_limit", "timeout"]).map(seconds).transpose()?;
    let memory = task.setting(["memory_limit", "memlimit"]).map(mib).transpose()?;
    problem.limits.cpu = cpu.unwrap_or(Limits::GENEROUS.cpu);
    problem.limits.memory = memory.unwrap_or(Limits::GENEROUS.memory);
    if cpu.is_none() {
        let limit = show_time(problem.limits.cpu);
        problem.add_guess(format!(
            "the task has no time limit, so a program gets {limit}; choose with --time-limit"
        ));
    }
    if memory.is_none() {
        let limit = show_size(problem.limits.memory);
        problem.add_guess(format!(
            "the task has no memory limit, so a program gets {limit}; choose with --memory-limit"
        ));
    }
    Ok(())
}
