//! Loads a task of TPS, the IOI's Task Preparation System: its sources, or its export for CMS.

mod cases;
mod gen_data;
mod generator;
mod programs;
mod settings;
mod solutions;
mod subtasks;

use std::path::Path;

use serde::de::DeserializeOwned;

use super::package::Contents;
use super::{Error, native};
use crate::base::text;
use crate::model::{Cleaning, Problem, Scoring};
use settings::Settings;

pub const SETTINGS: &str = "problem.json";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Source,
    Export,
}

pub fn load(contents: &Contents, problem: &mut Problem) -> Result<(), Error> {
    let layout = layout(contents)?;
    let settings = Settings::read(contents, layout)?;
    (problem.title, problem.limits) = (settings.title.clone(), settings.limits);
    problem.policy.absolute_points = false;
    if layout == Layout::Source {
        // TPS passes each input that it makes through dos2unix.
        problem.policy.cleaning = Cleaning::LineEnds;
    }
    problem.data = contents.find(cases::FOLDER)?.unwrap_or_else(|| contents.root.clone());
    problem.case_settings = cases::settings();
    programs::load(contents, &settings, problem)?;
    let subtasks = match layout {
        Layout::Source => subtasks::of_source(contents, problem)?,
        Layout::Export => subtasks::of_export(contents, problem)?,
    };
    solutions::load(contents, layout, &subtasks, problem)?;
    problem.scoring = Scoring::Subtasks(subtasks);
    Ok(())
}

/// Some source tasks have an export's keys too, so the subtasks tell the two apart.
fn layout(contents: &Contents) -> Result<Layout, Error> {
    if contents.find_unbroken(subtasks::LIST)?.is_some() {
        return Ok(Layout::Source);
    }
    if contents.find_unbroken(subtasks::FOLDER)?.is_some() {
        return Ok(Layout::Export);
    }
    Err(Error::Unread {
        path: contents.root.join(SETTINGS),
        fault: format!("this TPS task has neither {} nor a folder `{}`", subtasks::LIST, subtasks::FOLDER),
        remedy: format!(
            "add its subtasks, or state its limits, checker and scoring in a {}",
            native::SETTINGS
        ),
    })
}

/// `None` if the task has no such file.
fn read_text(contents: &Contents, name: impl AsRef<Path>) -> Result<Option<String>, Error> {
    let found = contents.find_settings(name)?;
    found.map(|path| text::read_settings(&path).map_err(Error::reading(&path))).transpose()
}

fn read_json<T: DeserializeOwned>(contents: &Contents, name: impl AsRef<Path>) -> Result<T, Error> {
    let path = contents.root.join(name);
    let text = read_text(contents, &path)?.ok_or_else(|| Error::NoSuchPath(path.clone()))?;
    serde_json::from_str(&text).map_err(|cause| Error::invalid(&path, cause))
}
