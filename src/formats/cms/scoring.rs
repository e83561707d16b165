//! Chooses a task's score type, and reads the subtasks of one that is stated in full.

use regex_lite::Regex;

use super::Task;
use super::listing::{Listing, stated_count};
use crate::formats::Error;
use crate::formats::kattis::yaml::Value;
use crate::model::{Case, Problem, Rounding, Subtask, SubtaskScoring};

const CMS_TYPES: [&str; 4] = ["Sum", "GroupMin", "GroupMul", "GroupThreshold"];
const PARAMETERS: &str = "score_type_parameters";

/// The subtasks that count, given those that are `listed`. The problem's cases must be loaded.
pub fn apply(
    task: &Task,
    listing: &Listing,
    mut listed: Vec<Subtask>,
    problem: &mut Problem,
) -> Result<Vec<Subtask>, Error> {
    let (stated, count) = (task.settings.read("score_type", Value::text)?, stated_count(task)?);
    let miscount = count.filter(|&count| count != problem.cases.len()).map(|count| {
        format!(
            "`n_input` is {count}, but {} lists {}",
            task.folder.0.relative(&listing.path),
            problem.cases.len()
        )
    });
    let rule = match stated {
        Some("sum") => SubtaskScoring::Sum,
        Some("min") => SubtaskScoring::Min,
        Some(name) if !CMS_TYPES.contains(&name) => {
            let remedy = "use Sum, GroupMin, GroupMul or GroupThreshold";
            return Err(Error::unsupported(task.path(), format!("the score type `{name}`"), remedy));
        }
        Some(name) if let (Some(parameters), Some(_)) = (task.settings.get(PARAMETERS), count) => {
            if let Some(miscount) = miscount {
                return Err(Error::invalid(task.path(), format!("{miscount}; make them agree")));
            }
            return with_cases(task, stated_subtasks(name, parameters, &listed, &problem.cases)?, problem);
        }
        _ => {
            problem.notices.extend(stated.map(|name| {
                format!("`score_type: {name}` is not used, since CMS takes it only with `{PARAMETERS}` and `n_input`")
            }));
            let is_sum = !listing.has_subtasks || (task.is_task_makers && listed.len() == 1);
            if is_sum { SubtaskScoring::Sum } else { SubtaskScoring::Min }
        }
    };
    problem.notices.extend(miscount.map(|miscount| format!("{miscount}, and those are judged")));
    let total = task.settings.read("total_value", points)?.filter(|_| !listing.has_subtasks);
    for subtask in &mut listed {
        (subtask.rule, subtask.points) = (rule, total.unwrap_or(subtask.points));
    }
    with_cases(task, listed, problem)
}

/// task-maker's `score_mode` is `max_subtask` unless it is stated.
pub fn rounding(task: &Task) -> Result<Option<Rounding>, Error> {
    let whole = |value: Value| value.parse("a number of decimals", |text| text.parse().ok());
    let Some(decimals) = task.settings.read("score_precision", whole)? else { return Ok(None) };
    let mode = task.settings.read("score_mode", Value::text)?;
    let is_by_subtask = mode.map_or(task.is_task_makers, |mode| mode == "max_subtask");
    Ok(Some(Rounding { decimals, is_by_subtask }))
}

/// Refuses a subtask whose points nobody could earn.
fn with_cases(task: &Task, subtasks: Vec<Subtask>, problem: &Problem) -> Result<Vec<Subtask>, Error> {
    match subtasks.iter().find(|subtask| subtask.cases.is_empty() && subtask.points > 0.0) {
        Some(Subtask { name, .. }) if !problem.cases.is_empty() => Err(Error::invalid(
            &task.folder.path(""),
            format!("the subtask {name} has points but no test; give it one"),
        )),
        _ => Ok(subtasks),
    }
}

fn stated_subtasks(
    score_type: &str,
    parameters: Value,
    listed: &[Subtask],
    cases: &[Case],
) -> Result<Vec<Subtask>, Error> {
    if score_type == "Sum" {
        let name = if let [only] = listed { only.name.clone() } else { "all".to_owned() };
        let points = points(parameters)? * cases.len() as f64;
        return Ok(vec![Subtask {
            name,
            points,
            cases: (0..cases.len()).collect(),
            rule: SubtaskScoring::Sum,
        }]);
    }
    let (entries, mut subtasks, mut next) = (parameters.items(), Vec::new(), 0);
    for (index, entry) in entries.iter().enumerate() {
        let field = |position: usize, key: &str| {
            let found = if entry.is_map() { entry.get(key) } else { entry.items().get(position).copied() };
            found.ok_or_else(|| parameters.invalid(format!("lacks the {key} of subtask {}", index + 1)))
        };
        let rule = match score_type {
            "GroupMul" => SubtaskScoring::Mul,
            "GroupThreshold" => SubtaskScoring::Threshold(field(2, "threshold")?.number()?),
            _ => SubtaskScoring::Min,
        };
        // task-maker writes an entry for each subtask that it lists.
        let name =
            if listed.len() == entries.len() { listed[index].name.clone() } else { (index + 1).to_string() };
        let (points, cases) =
            (points(field(0, "max_score")?)?, select(field(1, "testcases")?, cases, &mut next)?);
        subtasks.push(Subtask { name, points, cases, rule });
    }
    Ok(subtasks)
}

/// A count takes the tests from `next` on, a pattern those whose names start with it, and a list those that it names.
fn select(tests: Value, cases: &[Case], next: &mut usize) -> Result<Vec<usize>, Error> {
    let Ok(text) = tests.text() else {
        let index = |item: Value| {
            item.parse("the name of a test", |name| cases.iter().position(|case| case.name == name))
        };
        let mut named = tests.items().into_iter().map(index).collect::<Result<Vec<_>, _>>()?;
        named.sort_unstable();
        named.dedup();
        return Ok(named);
    };
    // Quotes are not kept, but a count has no leading zero, and a test's name has.
    if let Some(count) = text.parse::<usize>().ok().filter(|count| count.to_string() == text) {
        let (first, end) = (*next, next.saturating_add(count));
        if end > cases.len() {
            return Err(tests.invalid(format!("counts more tests than the {} that there are", cases.len())));
        }
        *next = end;
        return Ok((first..end).collect());
    }
    let pattern =
        tests.parse("a count or a regular expression", |text| Regex::new(&format!("^(?:{text})")).ok())?;
    Ok((0..cases.len()).filter(|&case| pattern.is_match(&cases[case].name)).collect())
}

fn points(value: Value) -> Result<f64, Error> {
    value.parse("a number of points", |text| {
        text.parse().ok().filter(|points: &f64| points.is_finite() && *points >= 0.0)
    })
}
