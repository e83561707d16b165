//! Scores COCI's groups, in which `task.in.1a` and `task.in.1b` must both pass.

use super::{classify, notice};
use crate::formats::files::file_name;
use crate::model::{Case, FULL_MARKS, Scoring, Subtask};

/// The files say nothing of points, so the groups share them equally. With no lettered case, the problem
/// is pass-fail. A case that is named otherwise is in no group, and gets a notice.
pub fn scoring(cases: &[Case], notices: &mut Vec<String>) -> Scoring {
    let (mut groups, mut has_letters, mut ungrouped) = (Vec::<Subtask>::new(), false, Vec::new());
    for (index, case) in cases.iter().enumerate().filter(|(_, case)| !case.is_sample) {
        if classify::read_coci(&file_name(&case.input)).is_none() {
            ungrouped.push(case.name.clone());
            continue;
        }
        let name = case.name.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        has_letters |= name != case.name;
        match groups.last_mut().filter(|group| group.name == name) {
            Some(group) => group.cases.push(index),
            None => groups.push(Subtask {
                name: name.to_owned(),
                points: 0.0,
                cases: vec![index],
                ..Subtask::default()
            }),
        }
    }
    if !has_letters {
        return Scoring::PassFail;
    }
    let what = "a case that is not named like TASK.in.1a is in no group, so it counts for the verdict but not for the score";
    notices.extend(notice(what, ungrouped));
    // Uses differences of running totals, which sum to exactly full marks despite rounding.
    let count = groups.len() as f64;
    let total_before = |index: usize| FULL_MARKS * index as f64 / count;
    for (index, group) in groups.iter_mut().enumerate() {
        group.points = total_before(index + 1) - total_before(index);
    }
    Scoring::Subtasks(groups)
}
