//! The folder of feedback pages: a file for each contestant, and none for those who have left.
//! For a class in Moodle, the pages are also zipped as it takes feedback files.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use super::{FEEDBACK, MOODLE_FEEDBACK};
use crate::base::folders;
use crate::contest::import::normalized;
use crate::contest::marks::Participant;
use crate::contest::out::Out;
use crate::contest::standings::{Fetch, Row, Standings};
use crate::contest::{Error, html};

/// A file's name has at most 255 bytes.
const MAX_STEM_BYTES: usize = 200;
const REFUSED_BY_WINDOWS: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

pub fn write(
    out: &Out,
    standings: &Standings,
    participants: &[Participant],
    fetch: &Fetch,
) -> Result<(), Error> {
    let (folder, names) = (out.folder.join(FEEDBACK), file_names(&standings.rows));
    folders::remove_temp_files(&folder);
    let current = BTreeSet::from_iter(names.iter().cloned());
    let earlier = out.store.feedback_pages()?;
    // Delete stale pages. The database is untrusted, so a name with `/` is not used as a path.
    for stale in earlier.difference(&current).filter(|name| !name.contains('/')) {
        remove(&folder.join(stale))?;
    }
    out.store.set_feedback_pages(&current)?;
    for (row, name) in standings.rows.iter().zip(&names) {
        super::write(out, &format!("{FEEDBACK}/{name}"), |file| {
            html::write_feedback(standings, row, fetch, file)
        })?;
    }
    if participants.is_empty() {
        // An earlier run's zip has other scores, and may reveal the secret cases.
        return if earlier.is_empty() { Ok(()) } else { remove(&out.folder.join(MOODLE_FEEDBACK)) };
    }
    let pages = standings.rows.iter().zip(&names).map(|(row, name)| (&*row.contestant, folder.join(name)));
    super::write(out, MOODLE_FEEDBACK, |file| file.write_all(&moodle_zip(participants, &pages.collect())?))
}

fn moodle_zip(participants: &[Participant], pages: &HashMap<&str, PathBuf>) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for Participant { name, id, contestant } in participants {
        // Moodle takes the id from after the first `_`, and before version 4.1 needs the last one.
        let path = format!("{}_{id}_assignsubmission_file_/feedback.html", stem(name).replace('_', " "));
        zip.start_file(path, zip::write::SimpleFileOptions::default())?;
        zip.write_all(&fs::read(&pages[&**contestant])?)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::unwritable(path)(cause)),
        _ => Ok(()),
    }
}

fn stem(name: &str) -> String {
    let name = &name[..name.floor_char_boundary(MAX_STEM_BYTES)];
    name.replace(|c: char| c.is_control() || REFUSED_BY_WINDOWS.contains(&c), "_")
}

/// A file name for each row. Names that would collide on a case-insensitive file system get a hash.
fn file_names(rows: &[Row]) -> Vec<String> {
    let stem = |row: &Row| stem(&row.contestant);
    let mut uses: HashMap<String, usize> = HashMap::new();
    rows.iter().for_each(|row| *uses.entry(normalized(&stem(row))).or_default() += 1);
    let name = |row: &Row| match uses[&normalized(&stem(row))] {
        1 => format!("{}.html", stem(row)),
        _ => format!("{}-{}.html", stem(row), &blake3::hash(row.contestant.as_bytes()).to_hex()[..12]),
    };
    rows.iter().map(name).collect()
}
