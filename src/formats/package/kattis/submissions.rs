//! Finds a package's example submissions, and how any submission to it is built.

use super::demands::{self, Demand};
use super::group::Group;
use super::metadata::{Metadata, Version};
use super::{limits, programs};
use crate::base::spelling;
use crate::formats::package::Error;
use crate::formats::package::contents::{Contents, Entry};
use crate::formats::package::yaml::Document;
use crate::model::{
    Category, Expectation, Files, JurySubmission, Problem, Rule, Scoring, Source, SubmissionRules,
};

const SETTINGS: &str = "submissions/submissions.yaml";
/// Kattis runs Python with PyPy, and old packages hold Python 2 that is not marked as such.
const PYTHONS: [&str; 4] = ["pypy3", "python3", "pypy2", "python2"];

/// The problem's cases and scoring must be loaded.
pub fn load(
    contents: &Contents,
    metadata: &Metadata,
    data: &Group,
    problem: &mut Problem,
) -> Result<Vec<JurySubmission>, Error> {
    read_rules(contents, metadata, &mut problem.submissions)?;
    let document = match contents.find_settings(SETTINGS)? {
        Some(path) => Document::read(&path, &Default::default())?,
        None => Document::empty(contents.root().join(SETTINGS)),
    };
    let demands = demands::read(document.root(), data, problem)?;
    let mut folders = contents.list("submissions")?;
    folders.retain(|folder| folder.is_folder);
    folders
        .sort_by_key(|folder| known_folders().position(|known| known == folder.name).unwrap_or(usize::MAX));

    let mut examples = Vec::new();
    for folder in folders {
        let mut has_unplaced = false;
        let entries = contents.list_following(&folder.path)?;
        for entry in entries.into_iter().filter(|entry| programs::is_program(contents, entry)) {
            let name = format!("{}/{}", folder.name, entry.name);
            let demands: Vec<&Demand> = demands.iter().filter(|demand| demand.covers(&name)).collect();
            let Some(expectation) = expectation(&folder.name, &demands, problem) else {
                has_unplaced = true;
                continue;
            };
            if contents.resolve(&entry)?.is_none() {
                problem
                    .notices
                    .push(format!("submissions/{name} is ignored: it is a link that leads nowhere"));
                continue;
            }
            let files = Files {
                root: Some(contents.root().to_owned()),
                language: demands.iter().rev().find_map(|demand| demand.language.clone()),
                entry: demands.iter().rev().find_map(|demand| demand.entry.clone()),
                constants: metadata.constants.clone(),
                ..problem.submissions.files_at(entry.path)
            };
            let sets_time_limit = match &expectation {
                Expectation::Rules(rules) => rules.iter().any(|rule| rule.is_in_time),
                _ => folder.name == Category::Accepted.folder(),
            };
            examples.push(JurySubmission { name, source: Source::from(files), expectation, sets_time_limit });
        }
        if has_unplaced {
            let remedy = match spelling::nearest(&folder.name, known_folders()) {
                Some(meant) => format!("did you mean {meant}?"),
                None => "its name tells no verdict".to_owned(),
            };
            problem.notices.push(format!("submissions/{} is ignored: {remedy}", folder.name));
        }
    }
    problem.notices.extend(demands.iter().flat_map(|demand| demand.idle_patterns(&examples)));
    Ok(examples)
}

fn read_rules(contents: &Contents, metadata: &Metadata, rules: &mut SubmissionRules) -> Result<(), Error> {
    let include = contents.find_whole("include")?;
    if let Some(folder) = &include {
        // The builder picks a language's folder by name, and would pass over a file.
        let is_saved_link = |entry: &&Entry| entry.is_link && !folder.join(&entry.name).is_symlink();
        if let Some(entry) = contents.list_following(folder)?.iter().find(is_saved_link) {
            return Err(Error::saved_link(&folder.join(&entry.name)));
        }
    }
    let pythons = if metadata.version == Version::Legacy { &PYTHONS[..] } else { &PYTHONS[..2] };
    rules.prefer = pythons.iter().map(|&key| key.to_owned()).collect();
    // A contestant's own text has no constants, but the included files may.
    rules.constants = if include.is_some() { metadata.constants.clone() } else { Default::default() };
    rules.include = include;
    rules.starts_with_own_files = true;
    rules.size_limit = Some(limits::code_size(metadata)?);
    Ok(())
}

fn known_folders() -> impl Iterator<Item = &'static str> {
    Category::ALL.map(Category::folder).into_iter().chain(demands::FOLDERS.map(|(folder, ..)| folder))
}

/// `None` when neither the folder's name nor `submissions.yaml` says anything of the submission.
fn expectation(folder: &str, demands: &[&Demand], problem: &Problem) -> Option<Expectation> {
    let category = Category::ALL.into_iter().find(|category| category.folder() == folder);
    let is_explicit = demands.iter().any(|demand| demand.is_explicit);
    let is_legacy = matches!(problem.scoring, Scoring::Graded(_));
    match category {
        Some(category) if !is_explicit && (is_legacy || category == Category::PartiallyAccepted) => {
            Some(Expectation::PackageVerdict(category))
        }
        _ if is_explicit || known_folders().any(|known| known == folder) => {
            let rules: Vec<Rule> = demands.iter().flat_map(|demand| demand.rules.clone()).collect();
            Some(Expectation::Rules(rules))
        }
        _ => None,
    }
}
