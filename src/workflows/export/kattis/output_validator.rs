//! Writes the output validator, such that both Kattis and DOMjudge build and run it.

use crate::engine::Prepared;
use crate::model::{Scoring, Source, SubtaskScoring};
use crate::workflows::export::adapter::body;
use crate::workflows::export::checker::{self, OwnChecker};
use crate::workflows::export::program::Program;
use crate::workflows::export::{Error, Package, Target};

const SCORING: &str = include_str!("../programs/scoring.sh");
/// The problem's own flag, by which `scoring.sh` tells Kattis from DOMjudge.
const SCORES_FLAG: &str = "scores";

/// How the output validator is to be called.
#[derive(Default)]
pub struct Validation {
    pub flags: Vec<String>,
    /// Whether it scores each case, given the group's points as a flag.
    pub gives_scores: bool,
}

pub fn write(package: &mut Package, prepared: &Prepared) -> Result<Validation, Error> {
    let Some(own) = OwnChecker::find(package, prepared)? else {
        package.write("output_validators/compare/compare.py", checker::COMPARE)?;
        return Ok(Validation { flags: checker::flags(prepared), gives_scores: false });
    };
    let folder = format!("output_validators/{}", own.role());
    let unchanged = match own.unchanged() {
        Some(Source::Files(files)) if files.args.is_empty() => Some(Program::gather(package, files)?),
        _ => None,
    };
    if let Some(program) = unchanged.as_ref().filter(|program| is_python_file(program)) {
        package.write_tree(&folder, &program.tree()?)?;
        return Ok(Validation::default());
    }
    let (adapter, script) = match (own.adapted(package), unchanged) {
        // Kattis knows more languages than the adapter does.
        (Err(Error::CannotAdapt(name)), Some(program))
            if package.target == Target::Kattis && program.check_entry_point().is_ok() =>
        {
            package
                .notices
                .push(format!("DOMjudge cannot build {name}, unless you add `build` and `run` scripts"));
            package.write_tree(&folder, &program.tree()?)?;
            return Ok(Validation::default());
        }
        (adapted, _) => adapted?,
    };
    let gives_scores = own.gives_scores && keeps_scores(package, prepared, &own);
    let call = if gives_scores { body(SCORING) } else { "judge_case \"$1\" \"$2\" \"$3\"\n" };
    adapter.flattened().write(package, &folder, &(script + call))?;
    Ok(Validation { flags: Vec::from_iter(gives_scores.then(|| SCORES_FLAG.to_owned())), gives_scores })
}

/// Both systems start that as the judge does, with no scripts.
fn is_python_file(program: &Program) -> bool {
    let is_python3 = program.language.is_some_and(|language| language.key == "python3");
    is_python3 && program.is_one_file() && program.tree().is_ok_and(|tree| tree.len() == 1)
}

/// Whether the target gives a case a part of its points. Warns of what is lost.
fn keeps_scores(package: &mut Package, prepared: &Prepared, own: &OwnChecker) -> bool {
    let (role, is_interactive) = (own.role(), prepared.task.interactor().is_some());
    let remedy = format!("if the {role} gives none, say `scores = false` in its table in problem.toml");
    package.notices.extend(match (package.target, is_interactive) {
        (Target::Domjudge, true) => {
            Some(format!("DOMjudge tells an interactor no points, so a case with partial points earns nothing; {remedy}"))
        }
        (Target::Domjudge, false) => {
            Some(format!("DOMjudge 8 and older ignore a checker that may give partial points; {remedy}"))
        }
        (_, true) => Some(format!(
            "DOMjudge does not see that a package with partial points is interactive; use --to domjudge for it, or {remedy}"
        )),
        (_, false) => None,
    });
    let is_kept = !(package.target == Target::Domjudge && is_interactive);
    if let (true, Scoring::Subtasks(subtasks)) = (is_kept, &prepared.problem.scoring) {
        package.notices.extend(subtasks.iter().filter(|subtask| subtask.rule == SubtaskScoring::Mul).map(
            |subtask| {
                format!(
                    "a package cannot multiply partial points, so the subtask {} is scored by `min`",
                    subtask.name
                )
            },
        ));
    }
    is_kept
}
