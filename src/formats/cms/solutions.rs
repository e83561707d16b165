//! Finds the official solution, and the others that say in `@check-` comments what they should earn.

use std::path::{Path, PathBuf};

use globset::Glob;

use super::Task;
use super::folder::has_stem;
use super::listing::Listing;
use super::programs::GRADERS;
use crate::base::text;
use crate::formats::Error;
use crate::formats::files::{file_name, has_match, is_non_source};
use crate::model::Verdict::*;
use crate::model::{Credit, Expectation, Files, Grader, JurySubmission, Problem, Rule, Scope, Subtask};

const CHECK: &str = "@check-";

fn official(task: &Task) -> Result<Vec<PathBuf>, Error> {
    task.folder.all_named(&["sol"], &["solution", "soluzione"])
}

/// The problem's task must be set.
pub fn set_reference(task: &Task, listing: &Listing, problem: &mut Problem) -> Result<(), Error> {
    let found = official(task)?;
    let is_answered = |test| task.folder.path(format!("output/output{test}.txt")).exists();
    // A task that is built may keep its solution in several languages.
    if problem.task.interactor().is_some() || (found.len() > 1 && (0..listing.tests.len()).all(is_answered)) {
        return Ok(());
    }
    if let Some(path) = task.folder.at_most_one(found, "solution that writes the answers")? {
        problem.authoring.reference = Some(task.folder.program(&path)?.into());
    }
    Ok(())
}

pub fn load(task: &Task, subtasks: &[Subtask], problem: &mut Problem) -> Result<(), Error> {
    let official = official(task)?;
    for path in task.folder.files("sol")? {
        let is_candidate = !is_non_source(&path) && !has_stem(&path, &GRADERS);
        if !(official.contains(&path) || (is_candidate && has_match(&path, CHECK))) {
            continue;
        }
        let (name, files) = (format!("sol/{}", file_name(&path)), task.folder.program(&path)?);
        let mut rules = checks(&path, subtasks, |fault| problem.notices.push(format!("{name}: {fault}")));
        if official.contains(&path) && rules.is_empty() {
            let origin = "being the official solution".to_owned();
            rules.push(Rule { origin, permitted: Some(vec![Accepted]), is_in_time: true, ..Rule::default() });
        }
        if rules.is_empty() {
            continue;
        }
        // task-maker builds a solution alone if its language has no grader.
        let grader = problem.submissions.grader.clone().map(|grader| Grader { is_optional: true, ..grader });
        problem.authoring.jury_submissions.push(JurySubmission {
            name,
            source: Files { grader, ..files }.into(),
            sets_time_limit: rules.iter().any(|rule| rule.is_in_time),
            expectation: Expectation::Rules(rules),
        });
    }
    Ok(())
}

/// A rule for each subtask that a check names. `ignore` is told of each check that gives none.
fn checks(path: &Path, subtasks: &[Subtask], mut ignore: impl FnMut(String)) -> Vec<Rule> {
    let source = text::read_settings(path).unwrap_or_default();
    let mut rules = Vec::new();
    for (_, check) in source.lines().filter_map(|line| line.split_once(CHECK)) {
        let Some((rule, patterns)) = check.split_once(':').and_then(|(kind, rest)| Some((rule(kind)?, rest)))
        else {
            ignore(format!("`{CHECK}{check}` is ignored: it is not a known check"));
            continue;
        };
        for pattern in patterns.split_whitespace().filter(|&word| word != "*/") {
            let glob = Glob::new(pattern).map(|glob| glob.compile_matcher());
            let named = Vec::from_iter(
                subtasks
                    .iter()
                    .filter(|subtask| glob.as_ref().is_ok_and(|glob| glob.is_match(&subtask.name))),
            );
            if named.is_empty() {
                ignore(format!("the check of `{pattern}` is ignored: no subtask is called that"));
            }
            rules.extend(named.into_iter().map(|Subtask { name, cases, .. }| {
                let scope =
                    Scope { name: format!("subtask {name}"), cases: cases.clone(), groups: Vec::new() };
                Rule { scope: Some(scope), ..rule.clone() }
            }));
        }
    }
    rules
}

/// A check holds if some test with the subtask's worst result is of its kind. All failures are equally bad.
fn rule(kind: &str) -> Option<Rule> {
    let rule = Rule { origin: format!("{CHECK}{kind}"), ..Rule::default() };
    let (required, credit) = match kind {
        "accepted" => return Some(Rule { permitted: Some(vec![Accepted]), is_in_time: true, ..rule }),
        "partial-score" => (vec![WrongAnswer], Credit::OnEveryCase),
        "wrong-answer" => (vec![WrongAnswer], Credit::NoneWhereRequired),
        "time-limit-exceeded" => (vec![TimeLimit], Credit::Any),
        "memory-limit-exceeded" => (vec![MemoryLimit], Credit::Any),
        "runtime-error" => (vec![RunTimeError, OutputLimit], Credit::Any),
        "zero" => {
            (vec![WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RunTimeError], Credit::NoneWhereRequired)
        }
        _ => return None,
    };
    Some(Rule { required: Some(required), credit, ..rule })
}
