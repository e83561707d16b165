//! Subtasks that include others.

use std::collections::BTreeSet;

use crate::model::Subtask;

/// Adds to each subtask the cases of those that it includes, directly or through others. Cycles do no harm.
pub fn include_cases(subtasks: &mut [Subtask], included_by: impl Fn(usize) -> Vec<usize>) {
    let own = Vec::from_iter(subtasks.iter().map(|subtask| subtask.cases.clone()));
    for (index, subtask) in subtasks.iter_mut().enumerate() {
        let (mut reached, mut unread) = (BTreeSet::from([index]), vec![index]);
        while let Some(next) = unread.pop() {
            unread.extend(included_by(next).into_iter().filter(|&other| reached.insert(other)));
        }
        subtask.cases =
            BTreeSet::from_iter(reached.iter().flat_map(|&other| own[other].clone())).into_iter().collect();
    }
}
