//! Makes one program in Kattis's convention of whatever checks a problem's outputs.

use super::adapter::{Adapter, body};
use super::program::Program;
use super::{Error, Package};
use crate::engine::Prepared;
use crate::model::{Checker, Convention, Scoring, Source};

pub const COMPARE: &str = include_str!("programs/compare.py");
const FROM_TESTLIB: &str = include_str!("programs/from_testlib.sh");
const FROM_KATTIS: &str = include_str!("programs/from_kattis.sh");
const FROM_CMS: &str = include_str!("programs/from_cms.sh");

/// The problem's own checker or interactor, or one of each.
pub struct OwnChecker<'a> {
    /// With their roles, in the order in which they run.
    pub programs: Vec<(&'static str, &'a Source)>,
    pub convention: Convention,
    /// Whether it reports shares of a case, which a script has to read.
    has_shares: bool,
    /// Whether a case may earn a part of its subtask's points.
    pub gives_scores: bool,
}

impl<'a> OwnChecker<'a> {
    /// `None` if a built-in checker judges.
    pub fn find(package: &mut Package, prepared: &'a Prepared) -> Result<Option<Self>, Error> {
        let (problem, task) = (&prepared.problem, &prepared.task);
        // What was built knows its convention, even where the problem is silent.
        let conventions = task.programs().map(|built| built.convention.unwrap_or(Convention::Kattis));
        let found = Vec::from_iter(problem.task.programs().zip(conventions));
        let is_interactive = task.interactor().is_some();
        let two = |what| Err(Error::TwoValidators(package.target, what));
        let (programs, convention) = match found[..] {
            _ if is_interactive && task.compares() => return two("an interactor and a built-in checker"),
            [] => return Ok(None),
            [(only, convention)] => {
                (vec![(if is_interactive { "interactor" } else { "checker" }, only)], convention)
            }
            [(checker, Convention::Testlib), (interactor, Convention::Testlib)] if is_interactive => {
                (vec![("interactor", interactor), ("checker", checker)], Convention::Testlib)
            }
            _ if is_interactive => return two("an interactor and a checker, unless both are testlib's"),
            _ => return two("several checkers"),
        };
        let has_shares = !problem.policy.absolute_points
            && (convention != Convention::Kattis || writes_a_score(package, programs[0]));
        let is_declared_whole = programs.iter().all(|(_, program)| program.gives_scores == Some(false));
        Ok(Some(Self {
            programs: programs.into_iter().map(|(role, checker)| (role, &checker.program)).collect(),
            convention,
            has_shares,
            gives_scores: has_shares && !is_declared_whole && matches!(problem.scoring, Scoring::Subtasks(_)),
        }))
    }

    pub fn role(&self) -> &'static str {
        self.programs[0].0
    }

    /// Its source, if that follows Kattis's convention as it is.
    pub fn unchanged(&self) -> Option<&'a Source> {
        (self.convention == Convention::Kattis && !self.has_shares).then_some(self.programs[0].1)
    }

    /// The adapter, and shell code that defines `judge_case INPUT ANSWER FEEDBACK/ [POINTS] < OUTPUT`. That exits with
    /// 42 or 43. Given points, it writes their share to `score.txt`, and otherwise a part of a case is rejected.
    pub fn adapted(&self, package: &Package) -> Result<(Adapter, String), Error> {
        let mut adapter = Adapter::default();
        for (role, source) in &self.programs {
            adapter.add(package, role, source)?;
        }
        let (role, has_shares) = (self.role(), self.has_shares);
        let script = match self.convention {
            Convention::Kattis if !has_shares => format!("{role} \"$1\" \"$2\" \"$3\"\n"),
            Convention::Kattis => format!("role={role}\n{}", body(FROM_KATTIS)),
            Convention::Cms => body(FROM_CMS).to_owned(),
            Convention::Testlib => {
                let roles = Vec::from_iter(self.programs.iter().map(|(role, _)| *role)).join(" ");
                format!("roles='{roles}' has_shares={has_shares}\n{}", body(FROM_TESTLIB))
            }
        };
        let start = r#"[ -n "$4" ] && gives_scores=true || gives_scores=false"#;
        Ok((adapter, format!("judge_case() (\n{start}\n{script})\n\n")))
    }
}

/// Only such a program needs an adapter, which would limit its language.
fn writes_a_score(package: &mut Package, (role, checker): (&str, &Checker)) -> bool {
    let Source::Files(files) = &checker.program else { return false };
    checker.gives_scores.unwrap_or_else(|| {
        let mentions = |source: Program| source.mentions("score.txt") || source.mentions("score_multiplier.txt");
        let guess = Program::gather(package, files).is_ok_and(mentions);
        let reason = if guess { "gives scores, since its source names a" } else { "gives no scores, since its source names no" };
        package.guesses.push(format!("the export assumes that the {role} {reason} score file; `scores = {}` in its table in problem.toml overrides that", !guess));
        guess
    })
}

/// What `compare.py` takes.
pub fn flags(prepared: &Prepared) -> Vec<String> {
    let problem = &prepared.problem;
    let comparison =
        problem.cases.first().map_or(&problem.case_settings.comparison, |case| &case.settings.comparison);
    let mut flags = vec![comparison.mode.name().to_owned()];
    if let Some(tolerance) = comparison.tolerance_in_force() {
        flags.extend(tolerance.absolute.iter().map(|bound| format!("absolute {bound}")));
        flags.extend(tolerance.relative.iter().map(|bound| format!("relative {bound}")));
    }
    flags
}
