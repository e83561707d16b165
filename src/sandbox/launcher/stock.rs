//! Copies a program's own files to where it starts.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use crate::sandbox::command::MAX_COPIED;

/// What even the smallest copy takes.
const PAGE: u64 = 4096;

/// The launcher may read more than the program whose build made `from`, so it follows no link.
pub fn stock(from: &Path, into: &Path) -> io::Result<()> {
    let mut room = MAX_COPIED;
    let mut entries = WalkDir::new(from).follow_root_links(false).min_depth(1).into_iter();
    while let Some(entry) = entries.next().transpose()? {
        let target = into.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        let kind = entry.file_type();
        match target.symlink_metadata() {
            Ok(there) if kind.is_dir() && !there.is_dir() => entries.skip_current_dir(),
            Ok(_) => {}
            Err(_) if kind.is_dir() => fs::create_dir(target)?,
            Err(_) if kind.is_symlink() => symlink(fs::read_link(entry.path())?, target)?,
            Err(_) if kind.is_file() => match room.checked_sub(entry.metadata()?.len().max(PAGE)) {
                Some(left) => {
                    room = left;
                    fs::copy(entry.path(), target)?;
                }
                None => symlink(entry.path(), target)?,
            },
            Err(_) => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_copied_as_a_link() {
        let [from, into, secret] = [(); 3].map(|()| tempfile::tempdir().unwrap());
        fs::write(secret.path().join("answer"), "42").unwrap();
        let link = from.path().join("link");
        symlink(secret.path(), &link).unwrap();
        stock(&link, into.path()).unwrap();
        assert_eq!(fs::read_dir(&into).unwrap().count(), 0);
        stock(from.path(), into.path()).unwrap();
        assert_eq!(fs::read_link(into.path().join("link")).unwrap(), secret.path());
    }
}
