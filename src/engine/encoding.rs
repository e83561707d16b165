//! Decides whether a source in a legacy code page is built as it is, or decoded to UTF-8.
//!
//! It is decoded only for test data that holds UTF-8 beyond ASCII, which it could not otherwise match. For any other
//! data it behaves as it does when built by hand.

use std::io::{self, Read};
use std::path::Path;

use super::{Judge, Spool};
use crate::model::{Files, Problem, Source};

impl Judge {
    pub(super) fn in_encoding_of(&self, problem: &Problem, source: Source) -> Source {
        match source {
            Source::Files(files) if self.builder.has_legacy_text(&files) => {
                let recodes =
                    *self.utf8_data.lock().entry(problem.data.clone()).or_insert_with(|| needs_utf8(problem));
                tracing::debug!(
                    "{} is not UTF-8; the test data is UTF-8 beyond ASCII: {recodes}",
                    files.path.display()
                );
                Files { recodes, ..*files }.into()
            }
            source => source,
        }
    }
}

/// Whether every file that can be read is UTF-8, and not all are ASCII.
fn needs_utf8(problem: &Problem) -> bool {
    let read = |path: &Path| {
        let mut bytes = Vec::new();
        Spool::of_case_file(path, problem.policy.cleaning)
            .map_err(io::Error::other)?
            .reader()?
            .read_to_end(&mut bytes)?;
        io::Result::Ok(bytes)
    };
    let files = problem.cases.iter().flat_map(|case| [Some(&case.input), case.answer.as_ref()]).flatten();
    let mut beyond_ascii =
        files.filter_map(|path| read(path).ok()).filter(|bytes| !bytes.is_ascii()).peekable();
    beyond_ascii.peek().is_some() && beyond_ascii.all(|bytes| std::str::from_utf8(&bytes).is_ok())
}
