//! Sorts the jury submissions into Kattis's folders. For Kattis, one that passes any group is accepted.

use std::collections::{HashMap, HashSet};

use super::program::Program;
use super::{Error, Package, file_name, new_file_name};
use crate::base::units::{GIB, show_size};
use crate::engine::{Job, Judge, Prepared, SkipPolicy};
use crate::model::{Category, Expectation, JurySubmission, Outcome, Scoring, Source, Verdict};

/// problemtools limits address space and not memory, and Go and Node reserve much that they never touch.
const ROOM_TO_RESERVE: u64 = 2 * GIB;

/// Returns how many it wrote.
pub fn write(
    package: &mut Package,
    judge: &Judge,
    prepared: &Prepared,
    step: impl Fn(),
) -> Result<usize, Error> {
    let problem = &prepared.problem;
    let mut filed = Vec::new();
    for submission in &problem.authoring.jury_submissions {
        match category(judge, prepared, submission)? {
            Ok(category) => filed.push((category, &submission.source)),
            Err(reason) => package.notices.push(format!("{} is left out: {reason}", submission.name)),
        }
        step();
    }
    let is_another_source = |reference: &&Source| {
        let Source::Files(files) = reference else { return false };
        let is_reference =
            |jury: &JurySubmission| matches!(&jury.source, Source::Files(own) if own.path == files.path);
        files.args.is_empty()
            && (files.path.is_dir() || judge.builder().languages().is_source(&files.path))
            && !problem.authoring.jury_submissions.iter().any(is_reference)
    };
    filed.extend(
        problem
            .authoring
            .reference
            .iter()
            .filter(is_another_source)
            .map(|source| (Category::Accepted, source)),
    );

    let mut taken = HashMap::<_, HashSet<_>>::new();
    for (category, source) in &filed {
        let (Source::Files(files), folder) = (source, category.folder()) else { continue };
        let program = Program::gather(package, files)?;
        if let Err(reason) = program.check_entry_point() {
            package.notices.push(format!("{} is left out: {reason}", source.name()));
            continue;
        }
        let name = new_file_name(&source.name(), taken.entry(folder).or_default());
        let path = format!("submissions/{folder}/{name}");
        // Made unique, its name may no longer be that of its class.
        if program.is_one_file() && name == file_name(&source.name()) {
            package.copy(&files.path, &path)?;
        } else {
            program.copy(package, &path)?;
        }
    }
    if !taken.contains_key(Category::Accepted.folder()) {
        let notice = "Kattis demands an accepted submission; put one in submissions/accepted";
        package.notices.push(notice.to_owned());
    }
    Ok(taken.values().map(HashSet::len).sum())
}

/// The inner error says why it belongs in no folder.
fn category(
    judge: &Judge,
    prepared: &Prepared,
    example: &JurySubmission,
) -> Result<Result<Category, String>, Error> {
    if prepared.problem.limits.memory < ROOM_TO_RESERVE && reserves_memory(&example.source) {
        let room = show_size(ROOM_TO_RESERVE);
        return Ok(Err(format!(
            "verifyproblem may fail to start Go or Node under a memory limit below {room}"
        )));
    }
    if example.is_meant_to_be_accepted() {
        return Ok(Ok(Category::Accepted));
    }
    let own = match example.expectation {
        Expectation::Category(category) | Expectation::PackageVerdict(category) => Some(category),
        Expectation::Rules(_) => None,
    };
    let has_groups = matches!(prepared.problem.scoring, Scoring::Subtasks(_));
    let mut entry = Job { skip_policy: SkipPolicy::Lazy, ..Job::new(prepared, example.source.clone()) };
    if !has_groups {
        // The first failure decides, and Kattis starts with the samples.
        let mut order = Vec::from_iter(0..prepared.problem.cases.len());
        order.sort_by_key(|&case| !prepared.problem.cases[case].is_sample);
        (entry.skip_policy, entry.cases) = (SkipPolicy::FailFast, Some(order));
    }
    let outcome = judge.judge_one(entry, |_| {})?;
    Ok(match (outcome.judge_error(), own) {
        (Some(_), Some(own)) if !has_groups || own == Category::PartiallyAccepted => Ok(own),
        (Some(cause), _) => Err(format!("its folder depends on its score, but {cause}")),
        (None, _) => earned(&outcome),
    })
}

/// Whether it has Go or JavaScript sources.
fn reserves_memory(source: &Source) -> bool {
    let Source::Files(files) = source else { return false };
    let mut entries = walkdir::WalkDir::new(&files.path).into_iter().flatten();
    entries
        .any(|entry| entry.path().extension().is_some_and(|extension| extension == "go" || extension == "js"))
}

fn earned(outcome: &Outcome) -> Result<Category, String> {
    let (score, groups) = (&outcome.score, &outcome.score.groups);
    let verdict = match groups.first() {
        _ if outcome.verdict == Verdict::CompileError => return Err("it does not compile".to_owned()),
        _ if score.earned > 0.0 || groups.iter().any(|group| group.verdict == Verdict::Accepted) => {
            Verdict::Accepted
        }
        Some(first) => first.verdict,
        None => outcome.verdict,
    };
    match verdict {
        Verdict::Accepted if score.earned < score.max => Ok(Category::PartiallyAccepted),
        Verdict::Accepted => Err("it earns the full score, though it is not marked as accepted".to_owned()),
        Verdict::WrongAnswer => Ok(Category::WrongAnswer),
        Verdict::TimeLimit => Ok(Category::TimeLimitExceeded),
        Verdict::RunTimeError | Verdict::MemoryLimit => Ok(Category::RunTimeError),
        other => Err(format!("Kattis has no folder for {other}")),
    }
}
