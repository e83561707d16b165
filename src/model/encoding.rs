//! How the parts of a problem go into cache keys. A change here makes every stored result run again.

use super::scoring::*;
use super::{CaseSettings, Cleaning, Convention, ValidatorCall};
use crate::base::key::{self, encode_as};
use crate::compare::{Bound, Comparison};

encode_as! {
    |bound: &Bound| bound.to_string();
    |comparison: &Comparison| {
        let Comparison { mode, tolerance, kattis } = comparison;
        let kattis = kattis.map(|rules| (rules.case_sensitive, rules.space_change_sensitive));
        (mode.name(), &tolerance.absolute, &tolerance.relative, kattis)
    };
    // Only what can change a verdict. The content of `files` is hashed apart.
    |settings: &CaseSettings| {
        let checker_args = (&settings.checker_args, settings.has_testlib_args);
        (&settings.comparison, checker_args, &settings.args, settings.limits_stderr)
    };
    |call: &ValidatorCall| (&call.validator, &call.args, &call.env);
    |cleaning: &Cleaning| *cleaning as u32;
    |convention: &Convention| convention.name();

    |scoring: &Scoring| match scoring {
        Scoring::PassFail => key::of("pass-fail", 0),
        Scoring::Subtasks(subtasks) => key::of("subtasks", subtasks),
        Scoring::Graded(Grading { root, is_scored, is_minimised, checker_score }) => {
            key::of("graded", (root, is_scored, is_minimised, *checker_score as u32))
        }
        Scoring::Aggregated(GroupScoring { is_scored, samples, secret, groups }) => {
            key::of("aggregated", (is_scored, samples, secret, groups))
        }
        Scoring::TestPoints(TestPoints { worth, groups, checker_gives_percent }) => {
            key::of("test points", (worth, groups, checker_gives_percent))
        }
    };
    |subtask: &Subtask| {
        let threshold = if let SubtaskScoring::Threshold(most) = subtask.rule { Some(most) } else { None };
        (&subtask.name, subtask.points, &subtask.cases, subtask.rule.name(), threshold)
    };
    |group: &GradedGroup| {
        let scores = (group.accept_score, group.reject_score, &group.range);
        (&group.name, &group.members, group.stops_at_failure, group.is_ignored, &group.scorer, scores)
    };
    |member: &Member| match member {
        Member::Case(case) => key::of("case", case),
        Member::Group(group) => key::of("group", &**group),
    };
    |scorer: &GroupScorer| match scorer {
        GroupScorer::Default(ScorerFlags { verdict, score, accepts_if_any_accepted }) => {
            key::of("default", (*verdict as u32, *score as u32, accepts_if_any_accepted))
        }
        // The program is hashed apart, by its content.
        GroupScorer::Custom { args, .. } => key::of("custom", args),
    };
    |group: &ScoreGroup| (&group.name, &group.cases, group.max_score, group.aggregation as u32, &group.requires);
    |group: &TestGroup| (&group.name, &group.cases, group.points, group.is_indivisible, &group.requires);
}
