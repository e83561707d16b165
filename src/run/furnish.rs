//! Gives a program the files that come with one case.

use std::path::Path;

use tempfile::TempDir;

use super::Fault;
use crate::folders;
use crate::sandbox::{Command, Level, Sandbox, View};

/// A sandbox for one run of `command`, which then starts in a copy of `files`.
pub fn furnish(
    files: &Path,
    level: Level,
    mut view: View,
    command: &mut Command,
) -> Result<(Sandbox, TempDir), Fault> {
    let folder = folders::temporary("case").map_err(Fault::temporary_file)?;
    folders::copy_tree(files, folder.path())
        .map_err(|cause| Fault::new(format!("cannot copy {}: {cause}", files.display())))?;
    view.writable.push(folder.path().to_owned());
    (command.folder, command.is_furnished) = (Some(folder.path().to_owned()), true);
    Ok((Sandbox::start(level, &view)?, folder))
}
