//! Copies a program's own files into its working directory.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use crate::base::units::show_size;
use crate::sandbox::command::MAX_COPIED_BYTES;

/// The least space that a copied file takes.
const PAGE: u64 = 4096;

/// Follows no symlink: an untrusted build made `from`, and the launcher may read more than that build could.
pub fn copy_program_files(from: &Path, into: &Path) -> io::Result<()> {
    fs::create_dir_all(into)?;
    let mut bytes_left = MAX_COPIED_BYTES;
    let mut entries = WalkDir::new(from).follow_root_links(false).min_depth(1).into_iter();
    while let Some(entry) = entries.next().transpose()? {
        let target = into.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        let kind = entry.file_type();
        match target.symlink_metadata() {
            Ok(there) if kind.is_dir() && !there.is_dir() => entries.skip_current_dir(),
            Ok(_) => {}
            Err(_) if kind.is_dir() => fs::create_dir(target)?,
            Err(_) if kind.is_symlink() => symlink(fs::read_link(entry.path())?, target)?,
            Err(_) if kind.is_file() => {
                let too_large = || {
                    io::Error::other(format!("they are past the limit of {}", show_size(MAX_COPIED_BYTES)))
                };
                bytes_left =
                    bytes_left.checked_sub(entry.metadata()?.len().max(PAGE)).ok_or_else(too_large)?;
                fs::copy(entry.path(), target)?;
            }
            Err(_) => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_past_the_limit_are_refused() {
        let [from, into] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        fs::File::create(from.path().join("large")).unwrap().set_len(MAX_COPIED_BYTES + 1).unwrap();
        let error = copy_program_files(from.path(), into.path()).unwrap_err();
        assert_eq!(error.to_string(), "they are past the limit of 256 MiB");
    }

    #[test]
    fn a_link_is_copied_as_a_link() {
        let [from, into, secret] = [(); 3].map(|()| tempfile::tempdir().unwrap());
        fs::write(secret.path().join("answer"), "42").unwrap();
        let link = from.path().join("link");
        symlink(secret.path(), &link).unwrap();
        copy_program_files(&link, into.path()).unwrap();
        assert_eq!(fs::read_dir(&into).unwrap().count(), 0);
        copy_program_files(from.path(), into.path()).unwrap();
        assert_eq!(fs::read_link(into.path().join("link")).unwrap(), secret.path());
    }
}
