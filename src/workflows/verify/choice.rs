//! Narrows a problem to the example submissions that the user asked for.

use std::path::Path;

use globset::GlobSet;

use crate::model::{JurySubmission, Problem};

#[derive(Debug, thiserror::Error)]
#[error("--submission matches none of its example submissions, which have names like `accepted/fast.cpp`")]
pub struct NoneChosen;

/// A glob may match an example's whole name, its folder or its file.
pub fn choose_examples(problem: &mut Problem, globs: &GlobSet) -> Result<(), NoneChosen> {
    let is_chosen = |example: &JurySubmission| {
        let name = Path::new(&example.name);
        name.ancestors().chain(name.file_name().map(Path::new)).any(|part| globs.is_match(part))
    };
    if !problem.examples.iter().any(is_chosen) {
        return Err(NoneChosen);
    }
    let timing =
        problem.examples.iter().filter(|example| problem.time_inference.is_some() && example.sets_time_limit);
    let (chosen, left_out): (Vec<_>, Vec<_>) = timing.partition(|example| is_chosen(example));
    // A limit has to be measured from something.
    let needs_timing = chosen.is_empty() && !left_out.is_empty();
    if !chosen.is_empty() && !left_out.is_empty() {
        let notice = "the time limit follows from the chosen submissions alone; --time-limit sets another";
        problem.notices.push(notice.to_owned());
    }
    problem.examples.retain(|example| is_chosen(example) || (needs_timing && example.sets_time_limit));
    Ok(())
}
