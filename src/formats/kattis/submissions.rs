//! Finds a package's jury submissions, and how any submission to it is built.

use super::expectations::{self, RuleSet};
use super::group::Group;
use super::metadata::{Package, Version};
use super::yaml::Document;
use super::{limits, programs};
use crate::base::spelling;
use crate::formats::package::Entry;
use crate::formats::{Error, unread};
use crate::model::{Category, Expectation, Files, JurySubmission, Problem, Scoring, Source, SubmissionRules};

/// Kattis runs Python with PyPy, and old packages hold Python 2 that is not marked as such.
const PYTHONS: [&str; 4] = ["pypy3", "python3", "pypy2", "python2"];

/// The problem's cases and scoring must be loaded.
pub fn load(package: &Package, data: &Group, problem: &mut Problem) -> Result<Vec<JurySubmission>, Error> {
    let contents = package.contents;
    read_rules(package, &mut problem.submissions)?;
    if problem.submissions.include.is_none() {
        unread::refuse_grader_in_package(&problem.root)?;
    }
    if let Some(include) = &problem.submissions.include {
        let loose = contents.list_following(include)?.into_iter().filter(|entry| !entry.is_folder);
        problem.notices.extend(loose.map(|entry| {
            format!(
                "include/{} is not built with submissions; move it to include/default or a language's folder",
                entry.name
            )
        }));
    }
    let document = Document::read_or_empty(contents, "submissions/submissions.yaml")?;
    let rule_sets = expectations::read(document.root(), data, problem)?;
    let mut folders = contents.list("submissions")?;
    folders.retain(|folder| folder.is_folder);
    folders
        .sort_by_key(|folder| known_folders().position(|known| known == folder.name).unwrap_or(usize::MAX));

    let mut jury_submissions = Vec::new();
    for folder in folders {
        let mut has_unknown = false;
        let entries = contents.list_following(&folder.path)?;
        let is_submission = |entry: &Entry| {
            (package.is_output_only && entry.is_folder) || programs::is_program(contents, entry)
        };
        for entry in entries.into_iter().filter(is_submission) {
            let name = format!("{}/{}", folder.name, entry.name);
            let rule_sets: Vec<&RuleSet> = rule_sets.iter().filter(|set| set.covers(&name)).collect();
            let Some(expectation) = expectation(&folder.name, &rule_sets, problem) else {
                has_unknown = true;
                continue;
            };
            if contents.resolve(&entry)?.is_none() {
                let notice = format!("submissions/{name} is ignored: it is a link that leads nowhere");
                problem.notices.push(notice);
                continue;
            }
            let files = Files {
                language: rule_sets.iter().rev().find_map(|set| set.language.clone()),
                entry: rule_sets.iter().rev().find_map(|set| set.entry.clone()),
                constants: package.constants.clone(),
                ..problem.submissions.files_at(entry.path)
            };
            let sets_time_limit = match &expectation {
                Expectation::Rules(rules) => rules.iter().any(|rule| rule.is_in_time),
                _ => folder.name == Category::Accepted.folder(),
            };
            jury_submissions.push(JurySubmission {
                name,
                source: Source::from(contents.program_like(files)?),
                expectation,
                sets_time_limit,
            });
        }
        if has_unknown {
            let remedy = match spelling::nearest(&folder.name, known_folders()) {
                Some(meant) => format!("did you mean {meant}?"),
                None => "its name does not state a verdict".to_owned(),
            };
            problem.notices.push(format!("submissions/{} is ignored: {remedy}", folder.name));
        }
    }
    problem.notices.extend(rule_sets.iter().flat_map(|set| set.unmatched_patterns(&jury_submissions)));
    Ok(jury_submissions)
}

fn read_rules(package: &Package, rules: &mut SubmissionRules) -> Result<(), Error> {
    let include = package.contents.find_checked_folder("include")?;
    if let Some(folder) = &include {
        // Refuses a link saved as text, since the builder would skip it when it looks for a language's folder.
        let is_saved_link = |entry: &&Entry| entry.is_link && !folder.join(&entry.name).is_symlink();
        if let Some(entry) = package.contents.list_following(folder)?.iter().find(is_saved_link) {
            return Err(Error::saved_link(&folder.join(&entry.name)));
        }
    }
    let pythons = if package.version == Version::Legacy { &PYTHONS[..] } else { &PYTHONS[..2] };
    rules.prefer = pythons.iter().map(|&key| key.to_owned()).collect();
    // A contestant's own text has no constants, but the included files may.
    rules.constants = if include.is_some() { package.constants.clone() } else { Default::default() };
    rules.include = include;
    rules.starts_with_own_files = true;
    rules.size_limit = Some(limits::code_size(package)?);
    Ok(())
}

fn known_folders() -> impl Iterator<Item = &'static str> {
    Category::ALL.map(Category::folder).into_iter().chain(expectations::FOLDERS.map(|(folder, ..)| folder))
}

/// `None` when neither the folder's name nor `submissions.yaml` says anything of the submission.
fn expectation(folder: &str, rule_sets: &[&RuleSet], problem: &Problem) -> Option<Expectation> {
    let category = Category::from_folder(folder);
    let is_explicit = rule_sets.iter().any(|set| set.is_explicit);
    let is_legacy = matches!(problem.scoring, Scoring::Graded(_));
    match category {
        Some(category) if !is_explicit && (is_legacy || category == Category::PartiallyAccepted) => {
            Some(Expectation::PackageVerdict(category))
        }
        _ if is_explicit || known_folders().any(|known| known == folder) => {
            Some(Expectation::Rules(rule_sets.iter().flat_map(|set| set.rules.clone()).collect()))
        }
        _ => None,
    }
}
