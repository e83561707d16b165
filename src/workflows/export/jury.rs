//! Finds the solutions that go along with a problem.

use super::Package;
use crate::model::{Files, JurySubmission, Problem, Source};

/// The reference, if it is a source that could be submitted and is no jury submission.
pub fn separate_reference<'a>(package: &Package, problem: &'a Problem) -> Option<&'a Files> {
    let Some(Source::Files(files)) = &problem.authoring.reference else { return None };
    let is_reference =
        |jury: &JurySubmission| matches!(&jury.source, Source::Files(own) if own.path == files.path);
    let is_source = files.path.is_dir() || package.builder.languages().is_source(&files.path);
    (files.args.is_empty() && is_source && !problem.authoring.jury_submissions.iter().any(is_reference))
        .then_some(files)
}
