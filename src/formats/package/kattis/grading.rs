//! Reads the legacy scoring keys into a tree of graded groups.

use std::ops::RangeInclusive;

use super::group::{Group, Item};
use super::metadata::{Metadata, Version};
use super::programs;
use crate::formats::package::Error;
use crate::formats::package::contents::Contents;
use crate::formats::package::yaml::Value;
use crate::model::{
    CheckerScore, GradedGroup, Grading, GroupScorer, Member, Problem, ScoreMode, ScorerFlags, VerdictMode,
};

pub const KEYS: [&str; 6] = ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
/// Those that only a scoring problem has.
pub const POINT_KEYS: [&str; 3] = ["accept_score", "reject_score", "range"];

/// The last two are from `problem.yaml`.
const STOPS: [(&str, bool); 4] =
    [("break", true), ("continue", false), ("first_error", true), ("grade", false)];

pub fn read(
    contents: &Contents,
    metadata: &Metadata,
    data: &Group,
    problem: &mut Problem,
) -> Result<Grading, Error> {
    let has_checker = !problem.task.checkers().is_empty() || problem.task.interactor().is_some();
    let objective = metadata.grading.and_then(|grading| grading.get("objective"));
    let is_minimised = objective.map(|value| value.choice(&[("max", false), ("min", true)])).transpose()?;
    let checker_score = match metadata.version {
        _ if metadata.checker_gives_score => CheckerScore::Always,
        Version::New if metadata.is_scored && has_checker => CheckerScore::Optional,
        _ => CheckerScore::Never,
    };
    Ok(Grading {
        root: Tree { contents, metadata, notices: &mut problem.notices }.group(&[data], data)?,
        is_scored: metadata.is_scored,
        is_minimised: metadata.is_scored && is_minimised == Some(true),
        checker_score,
    })
}

struct Tree<'a> {
    contents: &'a Contents,
    metadata: &'a Metadata<'a>,
    notices: &'a mut Vec<String>,
}

impl Tree<'_> {
    /// `trail` runs from the root to `group`.
    fn group(&mut self, trail: &[&Group], group: &Group) -> Result<GradedGroup, Error> {
        let overrides = self.metadata.grading;
        let setting = |key| {
            let closest = || trail.iter().rev().find_map(|group| group.get(key));
            overrides.and_then(|overrides| overrides.get(key)).or_else(closest)
        };
        let flags = setting("grader_flags").map(Value::words).transpose()?.unwrap_or_default();
        let is_custom = setting("grading").map(|value| value.choice(&[("default", false), ("custom", true)]));
        let grader = match is_custom.transpose()? {
            Some(true) => GroupScorer::Custom {
                program: programs::grader(self.contents, self.metadata)?,
                args: flags.clone(),
            },
            _ => GroupScorer::Default(self.default_flags(&flags, group)),
        };
        // Without secret data, the samples are all there is to go by.
        let ignores_sample = matches!(grader, GroupScorer::Default(_))
            && flags.iter().any(|flag| flag == "ignore_sample")
            && group.subgroup("secret").is_some();
        let mut members = Vec::new();
        for item in &group.members {
            members.push(match item {
                Item::Case(case) => Member::Case(*case),
                Item::Group(child) => Member::Group(Box::new(GradedGroup {
                    is_ignored: ignores_sample && child.name != "secret",
                    ..self.group(&[trail, &[child]].concat(), child)?
                })),
            });
        }
        Ok(GradedGroup {
            name: if group.name.is_empty() { "data".to_owned() } else { group.name.clone() },
            members,
            cases: group.cases.clone(),
            stops_at_failure: setting("on_reject").map_or(Ok(true), |value| value.choice(&STOPS))?,
            is_ignored: false,
            grader,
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
                    format!(
                        "{}: the unknown grader flag `{unknown}` is ignored",
                        self.contents.relative(value.path)
                    )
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
