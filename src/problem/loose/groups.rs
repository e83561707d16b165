//! Scores COCI's groups, in which `task.in.1a` and `task.in.1b` must both pass.

use super::claim;
use crate::problem::{Case, Scoring, Subtask};

const FULL_MARKS: f64 = 100.0;

/// The files say nothing of points, so the groups share them equally. With no lettered case, or any
/// that is named otherwise, the problem is pass-fail.
pub fn scoring(cases: &[Case]) -> Scoring {
    let (mut groups, mut has_letters) = (Vec::<Subtask>::new(), false);
    for (index, case) in cases.iter().enumerate().filter(|(_, case)| !case.is_sample) {
        if claim::read_coci(&case.input.file_name().unwrap_or_default().to_string_lossy()).is_none() {
            return Scoring::PassFail;
        }
        let name = case.name.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        has_letters |= name != case.name;
        match groups.last_mut().filter(|group| group.name == name) {
            Some(group) => group.cases.push(index),
            None => groups.push(Subtask { name: name.to_owned(), points: 0.0, cases: vec![index] }),
        }
    }
    if !has_letters {
        return Scoring::PassFail;
    }
    // Steps between running totals add up to exactly full marks, as equal shares would not.
    let count = groups.len() as f64;
    let total_before = |index: usize| FULL_MARKS * index as f64 / count;
    for (index, group) in groups.iter_mut().enumerate() {
        group.points = total_before(index + 1) - total_before(index);
    }
    Scoring::Subtasks(groups)
}
