//! Narrows a problem to the jury submissions that the user asked for.

use std::path::Path;

use globset::GlobSet;

use crate::model::{Authoring, JurySubmission, Problem};

#[derive(Debug, thiserror::Error)]
#[error("--submission matches none of its jury submissions, which have names like `accepted/fast.cpp`")]
pub struct NoneChosen;

/// A glob may match a submission's whole name, its folder or its file.
pub fn choose_submissions(problem: &mut Problem, globs: &GlobSet) -> Result<(), NoneChosen> {
    let is_chosen = |jury: &JurySubmission| {
        let name = Path::new(&jury.name);
        name.ancestors().chain(name.file_name().map(Path::new)).any(|part| globs.is_match(part))
    };
    if !problem.authoring.jury_submissions.iter().any(is_chosen) {
        return Err(NoneChosen);
    }
    let timing = problem
        .authoring
        .jury_submissions
        .iter()
        .filter(|jury| problem.timing.inference.is_some() && jury.sets_time_limit);
    let (chosen, left_out): (Vec<_>, Vec<_>) = timing.partition(|jury| is_chosen(jury));
    // A limit has to be measured from something.
    let needs_timing = chosen.is_empty() && !left_out.is_empty();
    if !chosen.is_empty() && !left_out.is_empty() {
        let notice = "the time limit follows from the chosen submissions alone; --time-limit sets another";
        problem.notices.push(notice.to_owned());
    }
    problem
        .authoring
        .jury_submissions
        .retain(|jury| is_chosen(jury) || (needs_timing && jury.sets_time_limit));
    let Authoring { expected, jury_submissions, .. } = &mut problem.authoring;
    expected.retain(|name, _| jury_submissions.iter().any(|jury| jury.name == *name));
    Ok(())
}
