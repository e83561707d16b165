//! Tells whether a case's files have changed, without reading them.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use crate::base::key::{self, Key};
use crate::model::Case;

/// Reading a smaller file costs little more than asking for its times.
const MIN_LARGE_BYTES: u64 = 32 << 10;
/// File times are coarse, so a file that changed more recently than this could change again and keep them.
const MIN_AGE: Duration = Duration::from_secs(2);

/// It differs once the input or the answer has been edited or replaced.
pub fn of_case(case: &Case) -> Key {
    key::of("stamp", (of_file(&case.input), case.answer.as_deref().and_then(of_file)))
}

/// Stands for a file's content in later runs too, since nobody can set a change time. `None` for a small or new file.
pub fn of_large_file(path: &Path) -> Option<Key> {
    let file = path.metadata().ok().filter(|file| file.len() >= MIN_LARGE_BYTES)?;
    let changed = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    let modified = (file.mtime().cast_unsigned(), file.mtime_nsec().cast_unsigned());
    let age = UNIX_EPOCH.checked_add(changed)?.elapsed().ok()?;
    (age >= MIN_AGE).then(|| key::of("file", (file.dev(), file.ino(), file.len(), modified, changed)))
}

fn of_file(path: &Path) -> Option<(u64, u64, u64, u64)> {
    let file = path.metadata().ok()?;
    Some((file.ino(), file.len(), file.ctime().cast_unsigned(), file.ctime_nsec().cast_unsigned()))
}
