//! The folder of feedback pages: a file for each contestant, and none for those who have left.

use std::collections::{BTreeSet, HashMap};
use std::{fs, io};

use super::FEEDBACK;
use crate::base::folders;
use crate::contest::import::normalized;
use crate::contest::out::Out;
use crate::contest::standings::{Fetch, Row, Standings};
use crate::contest::{Error, html};

/// A file's name has at most 255 bytes.
const MAX_STEM_BYTES: usize = 200;
const REFUSED_BY_WINDOWS: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

pub fn write(out: &Out, standings: &Standings, fetch: &Fetch) -> Result<(), Error> {
    let (folder, names) = (out.folder.join(FEEDBACK), file_names(&standings.rows));
    folders::remove_temp_files(&folder);
    let current = BTreeSet::from_iter(names.iter().cloned());
    // Delete stale pages. The database is untrusted, so a name with `/` is not used as a path.
    for stale in out.store.feedback_pages()?.difference(&current).filter(|name| !name.contains('/')) {
        let path = folder.join(stale);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(Error::Write { path, cause });
            }
            _ => {}
        }
    }
    out.store.set_feedback_pages(&current)?;
    standings.rows.iter().zip(names).try_for_each(|(row, name)| {
        let name = format!("{FEEDBACK}/{name}");
        super::write(out, &name, |file| html::write_feedback(standings, row, fetch, file))
    })
}

/// A file name for each row. Names that would collide on a case-insensitive file system get a hash.
fn file_names(rows: &[Row]) -> Vec<String> {
    let stem = |row: &Row| {
        let name = &row.contestant[..row.contestant.floor_char_boundary(MAX_STEM_BYTES)];
        name.replace(|c: char| c.is_control() || REFUSED_BY_WINDOWS.contains(&c), "_")
    };
    let mut uses: HashMap<String, usize> = HashMap::new();
    rows.iter().for_each(|row| *uses.entry(normalized(&stem(row))).or_default() += 1);
    let name = |row: &Row| match uses[&normalized(&stem(row))] {
        1 => format!("{}.html", stem(row)),
        _ => format!("{}-{}.html", stem(row), &blake3::hash(row.contestant.as_bytes()).to_hex()[..12]),
    };
    rows.iter().map(name).collect()
}
