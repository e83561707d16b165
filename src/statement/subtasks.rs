//! The table of subtasks.

use maud::{Markup, html};

use super::outline::Outline;
use super::words::Words;
use super::{Notices, condition};
use crate::base::units::{show_score, show_some};
use crate::model::{Aggregation, Problem, Scoring, SubtaskScoring};

struct Row<'a> {
    name: &'a str,
    points: f64,
    cases: Vec<usize>,
    /// Whether each case earns a share of its own.
    is_by_case: bool,
}

/// `None` if there are no subtasks, or the statement gives their points itself.
pub fn table(problem: &Problem, outline: &Outline, words: &Words, notices: &mut Notices) -> Option<Markup> {
    let rows = rows(problem);
    let condition = |row: &Row| problem.authoring.declaration.as_ref()?.condition_of(row.name);
    if rows.len() < 2 && rows.iter().all(|row| condition(row).is_none()) {
        return None;
    }
    let mut stated = outline.scoring_numbers();
    let mut is_stated = |row: &Row| {
        let at = stated.iter().position(|&number| show_score(number) == show_score(row.points));
        at.map(|at| stated.swap_remove(at)).is_some()
    };
    let unstated = rows.iter().find(|row| row.points > 0.0 && !is_stated(row))?;
    if outline.has_scoring_table() {
        notices.of_file(&format!(
            "its scoring table lacks the {} points of subtask {}, so the problem's own table is added; correct or \
             remove it",
            show_score(unstated.points),
            unstated.name
        ));
    }

    let has_validator =
        |row: &Row| problem.authoring.validators.iter().any(|it| it.subtask.as_deref() == Some(row.name));
    let is_secret = |case: &&usize| !problem.cases[**case].is_sample;
    let secret_cases = problem.cases.iter().filter(|case| !case.is_sample).count();
    let is_unconstrained = |row: &Row| {
        condition(row).is_none()
            && !has_validator(row)
            && row.cases.iter().filter(is_secret).count() == secret_cases
    };
    let is_undescribed = |row: &&Row| {
        row.points > 0.0 && !is_unconstrained(row) && (condition(row).is_none() || has_validator(row))
    };
    let undescribed = Vec::from_iter(rows.iter().filter(is_undescribed).map(|row| row.name));
    if !undescribed.is_empty() {
        notices.of_file(&format!(
            "the subtask table shows only each `where`, which is not all that sets {} apart; write your own table \
             under a heading `{}`",
            show_some(&undescribed),
            words.scoring
        ));
    }
    Some(html! {
        table.subtasks {
            thead { tr { th { (words.subtask) } th { (words.points) } th { (words.constraints) } } }
            @for row in &rows {
                tr {
                    td { (row.name) }
                    td { (show_score(row.points)) @if row.is_by_case { " (" (words.by_case) ")" } }
                    td {
                        @if let Some(text) = condition(row) { (condition::to_html(text, words)) }
                        @else if is_unconstrained(row) { (words.unconstrained) }
                        @else { "–" }
                    }
                }
            }
        }
    })
}

fn rows(problem: &Problem) -> Vec<Row<'_>> {
    let shares: Vec<(f64, bool)> = match &problem.scoring {
        Scoring::Subtasks(subtasks) => {
            subtasks.iter().map(|it| (it.points, it.rule == SubtaskScoring::Sum)).collect()
        }
        Scoring::Aggregated(scoring) if scoring.is_scored => {
            scoring.groups.iter().map(|it| (it.max_score, it.aggregation == Aggregation::Sum)).collect()
        }
        Scoring::TestPoints(points) => {
            points.groups.iter().map(|it| (it.points, !it.is_indivisible)).collect()
        }
        // A legacy Kattis group does not say what it is worth.
        _ => Vec::new(),
    };
    let subtasks = problem.scoring.subtasks().into_iter().zip(shares);
    let rows = subtasks.map(|((name, cases), (points, is_by_case))| Row { name, points, cases, is_by_case });
    rows.filter(|row| row.points.is_finite()).collect()
}
