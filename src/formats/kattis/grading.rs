//! Reads the legacy scoring keys into a tree of graded groups.

use std::ops::RangeInclusive;

use super::group::{Group, Item};
use super::metadata::{Package, Version};
use super::programs;
use super::yaml::Value;
use crate::formats::Error;
use crate::model::{
    CheckerScore, GradedGroup, Grading, GroupScorer, Member, Problem, ScoreMode, ScorerFlags, VerdictMode,
};

pub const KEYS: [&str; 6] = ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
/// Those that only a scoring problem has.
pub const POINT_KEYS: [&str; 3] = ["accept_score", "reject_score", "range"];

/// Whether each value stops at a failure. The last two are the spellings in `problem.yaml`.
const ON_REJECT: [(&str, bool); 4] =
    [("break", true), ("continue", false), ("first_error", true), ("grade", false)];

pub fn read(package: &Package, data: &Group, problem: &mut Problem) -> Result<Grading, Error> {
    let has_checker = problem.task.programs().next().is_some();
    let is_minimised =
        package.grading.read("objective", |value| value.choice(&[("max", false), ("min", true)]))?;
    let checker_score = match package.version {
        _ if package.checker_gives_score => CheckerScore::Always,
        Version::New if package.is_scored && has_checker => CheckerScore::Optional,
        _ => CheckerScore::Never,
    };
    Ok(Grading {
        root: Tree { package, notices: &mut problem.notices }.group(&[data], data)?,
        is_scored: package.is_scored,
        is_minimised: package.is_scored && is_minimised == Some(true),
        checker_score,
    })
}

struct Tree<'a> {
    package: &'a Package<'a>,
    notices: &'a mut Vec<String>,
}

impl Tree<'_> {
    /// `ancestors` runs from the root to `group`.
    fn group(&mut self, ancestors: &[&Group], group: &Group) -> Result<GradedGroup, Error> {
        let overrides = self.package.grading;
        let setting = |key| {
            let closest = || ancestors.iter().rev().find_map(|group| group.get(key));
            overrides.get(key).or_else(closest)
        };
        let flags = setting("grader_flags").map(Value::words).transpose()?.unwrap_or_default();
        let is_custom = setting("grading").map(|value| value.choice(&[("default", false), ("custom", true)]));
        let scorer = match is_custom.transpose()? {
            Some(true) => {
                GroupScorer::Custom { program: programs::scorer(self.package)?, args: flags.clone() }
            }
            _ => GroupScorer::Default(self.default_flags(&flags, group)),
        };
        // `ignore_sample` is disregarded without secret data, as nothing else would be left to score.
        let ignores_sample = matches!(scorer, GroupScorer::Default(_))
            && flags.iter().any(|flag| flag == "ignore_sample")
            && group.subgroup("secret").is_some();
        let mut members = Vec::new();
        for item in &group.members {
            members.push(match item {
                Item::Case(case) => Member::Case(*case),
                Item::Group(child) => Member::Group(Box::new(GradedGroup {
                    is_ignored: ignores_sample && child.name != "secret",
                    ..self.group(&[ancestors, &[child]].concat(), child)?
                })),
            });
        }
        Ok(GradedGroup {
            name: if group.name.is_empty() { "data".to_owned() } else { group.name.clone() },
            members,
            cases: group.cases.clone(),
            stops_at_failure: setting("on_reject").map_or(Ok(true), |value| value.choice(&ON_REJECT))?,
            is_ignored: false,
            scorer,
            accept_score: setting("accept_score").map_or(Ok(1.0), Value::number)?,
            reject_score: setting("reject_score").map_or(Ok(0.0), Value::number)?,
            range: setting("range").map_or(Ok(f64::NEG_INFINITY..=f64::INFINITY), range)?,
        })
    }

    /// Of flags that conflict, the last wins.
    fn default_flags(&mut self, words: &[String], group: &Group) -> ScorerFlags {
        let mut flags = ScorerFlags::default();
        for word in words {
            match word.as_str() {
                "worst_error" | "no_errors" => flags.verdict = VerdictMode::WorstError,
                "first_error" => flags.verdict = VerdictMode::FirstError,
                "always_accept" => flags.verdict = VerdictMode::AlwaysAccept,
                "sum" => flags.score = ScoreMode::Sum,
                "avg" => flags.score = ScoreMode::Average,
                "min" => flags.score = ScoreMode::Min,
                "max" => flags.score = ScoreMode::Max,
                "accept_if_any_accepted" => flags.accepts_if_any_accepted = true,
                "ignore_sample" => {}
                unknown => self.notices.extend(group.get("grader_flags").map(|value| {
                    let file = self.package.contents.relative(value.path);
                    format!("{file}: the unknown grader flag `{unknown}` is ignored")
                })),
            }
        }
        flags
    }
}

fn range(value: Value) -> Result<RangeInclusive<f64>, Error> {
    match value.words()?.iter().map(|word| word.parse()).collect::<Vec<_>>()[..] {
        [Ok(least), Ok(most)] if least <= most => Ok(least..=most),
        _ => Err(value.must_be("the lowest and the highest score, such as `0 100`")),
    }
}
