//! Tells whether a case's files have changed, without reading them.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::base::key::{self, Key};
use crate::model::Case;

/// It differs once the input or the answer has been edited or replaced.
pub fn of_case(case: &Case) -> Key {
    key::of("stamp", (of_file(&case.input), case.answer.as_deref().and_then(of_file)))
}

fn of_file(path: &Path) -> Option<(u64, u64, u64, u64)> {
    let file = path.metadata().ok()?;
    Some((file.ino(), file.len(), file.ctime().cast_unsigned(), file.ctime_nsec().cast_unsigned()))
}
