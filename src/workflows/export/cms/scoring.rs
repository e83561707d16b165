//! Chooses the score type, which is one for the whole task, and writes its parameters.

use std::collections::HashSet;

use crate::base::units::show_some;
use crate::model::{FULL_MARKS, Problem, Scoring, Subtask, SubtaskScoring};
use crate::workflows::export::Package;

/// As many as the judge itself reports. CMS rounds to whole points unless it is told.
const DECIMALS: u8 = 6;

/// The lines of `task.yaml`. `order` has the case of each test, and `gives_scores` is whether one may earn a part.
pub fn settings(
    package: &mut Package,
    problem: &Problem,
    order: &[usize],
    gives_scores: bool,
) -> Vec<String> {
    let subtasks = subtasks(problem);
    let is_sum = |subtask: &Subtask| subtask.rule == SubtaskScoring::Sum;
    let mut by_subtask = problem.rounding.is_none_or(|rounding| rounding.is_by_subtask);
    let (score_type, parameters) = match &subtasks[..] {
        [only] if is_sum(only) => ("Sum", format!(" {}", number(only.points / order.len() as f64))),
        _ => {
            let split = Vec::from_iter(
                subtasks.iter().filter(|subtask| is_sum(subtask)).map(|subtask| &subtask.name),
            );
            if !split.is_empty() {
                package.notices.push(format!(
                    "CMS has no `sum` within a subtask, so each test of {} is a subtask, and a contestant's best submission counts",
                    show_some(&split)
                ));
                by_subtask = false;
            }
            (group_type(package, &subtasks, gives_scores), groups(&subtasks, order))
        }
    };
    let has_fractions =
        gives_scores || subtasks.iter().any(|subtask| is_sum(subtask) || subtask.points.fract() != 0.0);
    let decimals =
        problem.rounding.map_or(if has_fractions { DECIMALS } else { 0 }, |rounding| rounding.decimals);
    vec![
        format!("score_mode: {}", if by_subtask { "max_subtask" } else { "max" }),
        format!("score_precision: {decimals}"),
        format!("n_input: {}", order.len()),
        format!("score_type: {score_type}"),
        format!("score_type_parameters:{parameters}"),
    ]
}

/// Every case is in one, or CMS would not show its result.
fn subtasks(problem: &Problem) -> Vec<Subtask> {
    let mut subtasks =
        if let Scoring::Subtasks(subtasks) = &problem.scoring { subtasks.clone() } else { Vec::new() };
    let filed = HashSet::<usize>::from_iter(subtasks.iter().flat_map(|subtask| subtask.cases.clone()));
    let cases = Vec::from_iter((0..problem.cases.len()).filter(|case| !filed.contains(case)));
    if !cases.is_empty() {
        let (name, points) = if subtasks.is_empty() { ("all", FULL_MARKS) } else { ("unscored", 0.0) };
        subtasks.push(Subtask { name: name.to_owned(), points, cases, ..Subtask::default() });
    }
    subtasks
}

fn group_type(package: &mut Package, subtasks: &[Subtask], gives_scores: bool) -> &'static str {
    let scored_by = |rule| {
        Vec::from_iter(subtasks.iter().filter(|it| it.rule == rule && it.points > 0.0).map(|it| &it.name))
    };
    let (by_min, by_mul) = (scored_by(SubtaskScoring::Min), scored_by(SubtaskScoring::Mul));
    if subtasks.iter().any(|subtask| matches!(subtask.rule, SubtaskScoring::Threshold(_))) {
        return "GroupThreshold";
    }
    if !by_mul.is_empty() && by_min.is_empty() {
        return "GroupMul";
    }
    // They differ only for partial points.
    if !by_mul.is_empty() && gives_scores {
        let names = show_some(&by_mul);
        package.notices.push(format!(
            "CMS has one score type for a task, so `min` is used in place of `mul` for {names}"
        ));
    }
    "GroupMin"
}

/// A line for each group: its points, a pattern for its tests, and any threshold.
fn groups(subtasks: &[Subtask], order: &[usize]) -> String {
    let mut tests = vec![0; order.len()];
    order.iter().enumerate().for_each(|(test, &case)| tests[case] = test);
    let has_thresholds = subtasks.iter().any(|subtask| matches!(subtask.rule, SubtaskScoring::Threshold(_)));
    let mut lines = String::new();
    for Subtask { name, points, cases, rule } in subtasks {
        let parts = cases.chunks(if *rule == SubtaskScoring::Sum { 1 } else { cases.len() });
        let points = number(points / parts.len() as f64);
        let threshold = match rule {
            SubtaskScoring::Threshold(threshold) => format!(", {}", number(*threshold)),
            _ => if has_thresholds { ", 1" } else { "" }.to_owned(),
        };
        for part in parts {
            let pattern = Vec::from_iter(part.iter().map(|&case| format!("{:03}", tests[case]))).join("|");
            let name = crate::base::text::printable_line(name);
            lines += &format!("\n  - [{points}, \"({pattern})$\"{threshold}]  # {name}");
        }
    }
    lines
}

/// In full and with no exponent, since PyYAML reads `1e-7` as text.
fn number(value: f64) -> String {
    value.to_string()
}
