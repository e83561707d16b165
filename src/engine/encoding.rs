//! Decides whether a source in a legacy code page is built as it is, or decoded to UTF-8.
//!
//! It is decoded where it could not otherwise match: for test data that holds UTF-8 beyond ASCII, or for another
//! program's text. For any other data it behaves as it does when built by hand.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Judge, Spool, stamp};
use crate::base::key;
use crate::model::{Files, Problem, Source};

impl Judge {
    pub(super) fn in_encoding_of(&self, problem: &Problem, source: Source) -> Source {
        match source {
            Source::Files(files) if self.builder.has_legacy_text(&files) => {
                let recodes = self.recodes_for(problem);
                tracing::debug!("{} is not UTF-8; it is recoded: {recodes}", files.path.display());
                Files { recodes, ..*files }.into()
            }
            source => source,
        }
    }

    /// Decides again once the missing answers have been computed, or the problem has been edited.
    fn recodes_for(&self, problem: &Problem) -> bool {
        let stamps = Vec::from_iter(problem.cases.iter().map(stamp::of_case));
        let stamp = key::of("test data", (stamps, problem.policy.cleaning, has_text_from_programs(problem)));
        let mut known = self.utf8_data.lock();
        let same = known.get(&problem.data).filter(|(then, _)| *then == stamp);
        let recodes = same.map_or_else(|| needs_utf8(problem), |&(_, recodes)| recodes);
        known.insert(problem.data.clone(), (stamp, recodes));
        recodes
    }
}

/// The answers decide, or the inputs if every answer is ASCII. If those are ASCII too, any other text comes from the
/// jury's programs, and is UTF-8.
fn needs_utf8(problem: &Problem) -> bool {
    let read = |path: &Path| {
        let mut bytes = Vec::new();
        Spool::of_case_file(path, problem.policy.cleaning)
            .map_err(io::Error::other)?
            .reader()?
            .read_to_end(&mut bytes)?;
        io::Result::Ok(bytes)
    };
    let are_utf8 = |files: Vec<&PathBuf>| {
        let mut beyond_ascii =
            files.into_iter().filter_map(|path| read(path).ok()).filter(|bytes| !bytes.is_ascii()).peekable();
        beyond_ascii.peek()?;
        Some(beyond_ascii.all(|bytes| std::str::from_utf8(&bytes).is_ok()))
    };
    let cases = &problem.cases;
    are_utf8(cases.iter().flat_map(|case| &case.answer).collect())
        .or_else(|| are_utf8(cases.iter().map(|case| &case.input).collect()))
        .unwrap_or_else(|| has_text_from_programs(problem))
}

fn has_text_from_programs(Problem { cases, task, .. }: &Problem) -> bool {
    task.interactor().is_some()
        || !task.checkers().is_empty()
        || cases.iter().any(|case| case.answer.is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Case;

    #[test]
    fn an_edited_answer_changes_the_decision() {
        let (folder, judge) = (tempfile::tempdir().unwrap(), Judge::new(Default::default()).unwrap());
        let file = folder.path().join("1.ans");
        let case = Case { input: file.clone(), answer: Some(file.clone()), ..Case::default() };
        let problem = Problem { cases: vec![case], ..Problem::default() };
        for (answer, recodes) in [("a\n", false), ("å\n", true)] {
            std::fs::write(&file, answer).unwrap();
            assert_eq!(judge.recodes_for(&problem), recodes);
        }
    }
}
