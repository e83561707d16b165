//! Sorts the jury submissions into Kattis's folders. For Kattis, one that passes any group is accepted.

use std::collections::{HashMap, HashSet};

use super::{cases, include};
use crate::base::units::{GIB, show_size};
use crate::engine::{Job, Judge, Prepared, SkipPolicy};
use crate::model::{Category, Expectation, JurySubmission, Outcome, Problem, Scoring, Source, Verdict};
use crate::workflows::export::handouts::base_name;
use crate::workflows::export::names::{file_name, new_file_name};
use crate::workflows::export::package::Tree;
use crate::workflows::export::program::Program;
use crate::workflows::export::recipe::family;
use crate::workflows::export::{Error, Package, Target, grader, jury};

/// problemtools limits address space and not memory, and Go and Node reserve much that they never touch.
const ROOM_TO_RESERVE: u64 = 2 * GIB;

/// Returns how many it wrote. `graded` are the languages of the grader.
pub fn write(
    package: &mut Package,
    judge: &Judge,
    prepared: &Prepared,
    graded: &[String],
    step: impl Fn(),
) -> Result<usize, Error> {
    let problem = &prepared.problem;
    let mut filed = Vec::new();
    for submission in &problem.authoring.jury_submissions {
        match (category(judge, prepared, submission, package.target)?, &submission.source) {
            (Ok(category), Source::Files(files)) => filed.push((category, &**files)),
            (Ok(_), Source::Command(_)) => {}
            (Err(reason), _) => package.notices.push(format!("{} is left out: {reason}", submission.name)),
        }
        step();
    }
    filed.extend(jury::separate_reference(package, problem).map(|files| (Category::Accepted, files)));

    let mut taken = HashMap::<_, HashSet<_>>::new();
    for (category, files) in filed {
        let (folder, own_name) = (category.folder(), base_name(&files.path));
        let program = Program::gather(package, files)?;
        let mut tree = program.tree()?;
        let is_renamed = rename_for_grader(package, problem, &program, &mut tree);
        if let Err(reason) = check(package, &program, &tree, graded) {
            package.notices.push(format!("{own_name} is left out: {reason}"));
            continue;
        }
        let name = new_file_name(&own_name, taken.entry(folder).or_default());
        let path = format!("submissions/{folder}/{name}");
        // Made unique, its name may no longer be that of its class.
        if program.is_one_file() && !is_renamed && name == file_name(&own_name) {
            package.copy(&files.path, &path)?;
        } else {
            package.write_tree(&path, &tree)?;
        }
    }
    if !taken.contains_key(Category::Accepted.folder()) && package.target == Target::Kattis {
        let notice = "Kattis demands an accepted submission; put one in submissions/accepted";
        package.notices.push(notice.to_owned());
    }
    Ok(taken.values().map(HashSet::len).sum())
}

/// Gives its main file the name that the grader looks for, and returns whether there is such a name.
fn rename_for_grader(package: &Package, problem: &Problem, program: &Program, tree: &mut Tree) -> bool {
    let (Some(grader), Some(language), Some(main)) =
        (&problem.submissions.grader, program.language, program.main())
    else {
        return false;
    };
    let Some(wanted) = include::submission_file(family(package, language), &grader.submission_name) else {
        return false;
    };
    if !tree.contains_key(std::path::Path::new(&wanted))
        && let Some(content) = tree.remove(main)
    {
        tree.insert(wanted.into(), content);
    }
    true
}

/// The error says why the target could not run it.
fn check(package: &Package, program: &Program, tree: &Tree, graded: &[String]) -> Result<(), String> {
    if program.main().is_none() && !program.is_lone() && !program.is_scripted() {
        return Err("it is no program".to_owned());
    }
    if package.target == Target::Domjudge && tree.keys().any(|name| name.components().count() > 1) {
        return Err("DOMjudge imports no submission with subfolders".to_owned());
    }
    if graded.is_empty() {
        program.check_entry_point()
    } else {
        grader::check_language(package, program, graded)
    }
}

/// The inner error says why it belongs in no folder.
fn category(
    judge: &Judge,
    prepared: &Prepared,
    example: &JurySubmission,
    target: Target,
) -> Result<Result<Category, String>, Error> {
    let problem = &prepared.problem;
    if target == Target::Kattis && problem.limits.memory < ROOM_TO_RESERVE && reserves_memory(&example.source)
    {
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
    // DOMjudge has no folder for a partial score.
    let is_by_score = target == Target::Kattis && matches!(problem.scoring, Scoring::Subtasks(_));
    let mut entry = Job { skip_policy: SkipPolicy::Lazy, ..Job::new(prepared, example.source.clone()) };
    if !is_by_score {
        // The first failure decides.
        (entry.skip_policy, entry.cases) = (SkipPolicy::FailFast, Some(cases::order(problem)));
    }
    let outcome = judge.judge_one(entry, |_| {})?;
    let is_partial = own == Some(Category::PartiallyAccepted);
    let earned = match (outcome.judge_error(), own) {
        (Some(_), Some(own)) if is_by_score == is_partial => return Ok(Ok(own)),
        (Some(cause), _) => return Ok(Err(format!("its folder depends on its result, but {cause}"))),
        (None, _) => earned(&outcome, is_by_score),
    };
    // One that only `[expect]` names has no folder to contradict.
    let is_unfiled = own.is_none() && problem.authoring.expected.contains_key(&example.name);
    Ok(match earned {
        Ok(Category::Accepted) if !is_unfiled => {
            Err("it earns the full score, though it is not marked as accepted".to_owned())
        }
        earned => earned,
    })
}

/// Whether it has Go or JavaScript sources.
fn reserves_memory(source: &Source) -> bool {
    let Source::Files(files) = source else { return false };
    let mut entries = walkdir::WalkDir::new(&files.path).into_iter().flatten();
    entries
        .any(|entry| entry.path().extension().is_some_and(|extension| extension == "go" || extension == "js"))
}

fn earned(outcome: &Outcome, is_by_score: bool) -> Result<Category, String> {
    let (score, groups) = (&outcome.score, &outcome.score.groups);
    let verdict = match groups.first() {
        _ if outcome.verdict == Verdict::CompileError => return Err("it does not compile".to_owned()),
        _ if !is_by_score => outcome.verdict,
        _ if score.earned > 0.0 || groups.iter().any(|group| group.verdict == Verdict::Accepted) => {
            Verdict::Accepted
        }
        Some(first) => first.verdict,
        None => outcome.verdict,
    };
    match verdict {
        Verdict::Accepted if score.earned < score.max => Ok(Category::PartiallyAccepted),
        Verdict::Accepted => Ok(Category::Accepted),
        Verdict::WrongAnswer => Ok(Category::WrongAnswer),
        Verdict::TimeLimit => Ok(Category::TimeLimitExceeded),
        Verdict::RunTimeError | Verdict::MemoryLimit => Ok(Category::RunTimeError),
        other => Err(format!("a package has no folder for {other}")),
    }
}
