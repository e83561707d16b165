//! Loads a package in the Kattis format: legacy, 2025-09, or one of the drafts between.
//!
//! Packages from the years of the drafts mix the two, so both spellings of each key and folder are always read.
//! The declared version decides only where the two conflict.

mod aggregation;
mod arguments;
mod data;
mod expectations;
mod generated;
mod grading;
mod group;
mod limits;
mod listed;
mod metadata;
mod programs;
mod statements;
mod submissions;
#[cfg(test)]
mod tests;
pub(super) mod yaml;

use std::path::Path;

use super::Error;
use super::package::{Contents, Entry};
use crate::formats::locate::intended_settings_file;
use crate::model::{Problem, Scoring};
use data::Reader;
pub use generated::{lacks_listed_cases, lacks_scripted_cases};
use group::Group;
use listed::Listing;
use metadata::{Package, Version};
use yaml::Document;

pub const METADATA: &str = "problem.yaml";
/// The legacy format's name, and the new one's.
pub const GROUP_SETTINGS: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// What marks a Kattis package that has lost its `problem.yaml`.
const PARTS: [&str; 9] = [
    "problem_statement",
    "input_validators",
    "input_format_validators",
    "output_validators",
    "output_validator",
    "graders",
    "submissions/accepted",
    ".timelimit",
    "domjudge-problem.ini",
];

/// Whether a folder is a package though it has no `problem.yaml`. Cases in a `data` folder do not make it one.
pub fn has_layout(folder: &Path) -> bool {
    let has = |part: &str| folder.join(part).symlink_metadata().is_ok();
    (has("data/secret") || has("data/sample"))
        && (PARTS.into_iter().any(has) || has_group_settings(&folder.join("data")))
}

/// In `data`, `data/secret` or a group in that.
fn has_group_settings(data: &Path) -> bool {
    let entries = walkdir::WalkDir::new(data).max_depth(3).into_iter();
    let mut entries =
        entries.filter_entry(|entry| entry.depth() != 1 || entry.file_name() != "sample").flatten();
    entries.any(|entry| GROUP_SETTINGS.iter().any(|name| entry.file_name() == *name))
}

pub fn load(contents: &Contents, problem: &mut Problem) -> Result<(), Error> {
    let has_metadata = contents.find_settings(METADATA)?.is_some();
    let document = Document::read_or_empty(contents, METADATA)?;
    let mut package = Package::read(contents, document.root())?;
    if !has_metadata {
        let is_misnamed =
            |entry: &Entry| intended_settings_file(&entry.name).is_some_and(|meant| meant.marker == METADATA);
        if let Some(Entry { path, .. }) = contents.list("")?.into_iter().find(is_misnamed) {
            return Err(Error::MisnamedSettings { path, meant: METADATA });
        }
        package.has_checker = None;
    }
    package.describe(problem)?;
    problem.authoring.statements = Some(statements::find(&package));
    programs::load(&package, problem)?;
    let listing = Listing::read(&package, problem)?;
    let data = Reader::new(&package, &listing, problem).read()?;
    if !has_metadata {
        package.is_scored = data.sets_any(&grading::POINT_KEYS) || data.sets_any(&aggregation::KEYS);
        let kind = if package.is_scored { "scoring" } else { "pass-fail" };
        let checker = if problem.task.checkers().is_empty() { "the default" } else { "its own" };
        problem.notices.push(format!(
            "the package has no {METADATA}, so it is judged as a {kind} problem with {checker} output validator"
        ));
    }
    problem.scoring = scoring(&package, &data, problem)?;
    problem.authoring.jury_submissions = submissions::load(&package, &data, problem)?;
    listing.set_references(&package, problem)?;
    limits::load(&package, problem)
}

fn scoring(package: &Package, data: &Group, problem: &mut Problem) -> Result<Scoring, Error> {
    let (has_legacy_keys, has_new_keys) = (data.sets_any(&grading::KEYS), data.sets_any(&aggregation::KEYS));
    let is_graded = match (has_legacy_keys, has_new_keys) {
        (true, false) => true,
        (false, true) => false,
        _ => package.version == Version::Legacy,
    };
    if has_legacy_keys && has_new_keys {
        let ignored = if is_graded { aggregation::KEYS.join(", ") } else { grading::KEYS.join(", ") };
        problem.notices.push(format!(
            "the test data is scored with both legacy and 2025-09 keys, so these keys are ignored: {ignored}"
        ));
    }
    if !package.is_scored && (has_new_keys || data.sets_any(&grading::POINT_KEYS)) {
        let notice = format!("the test data's points are ignored, as {METADATA} lacks `type: scoring`");
        problem.notices.push(notice);
    }
    Ok(match is_graded {
        _ if data.members.is_empty() => Scoring::PassFail,
        true => Scoring::Graded(grading::read(package, data, problem)?),
        false => Scoring::Aggregated(aggregation::read(package, data)?),
    })
}
