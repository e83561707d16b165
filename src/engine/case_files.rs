//! Gives a program the files that come with one case.

use std::path::Path;

use tempfile::TempDir;

use super::JudgeError;
use crate::base::{Level, folders};
use crate::sandbox::{Command, Sandbox, View};

/// A sandbox for one run of `command`, which then starts in a copy of `files`.
pub fn stage_case_files(
    files: &Path,
    level: Level,
    mut view: View,
    command: &mut Command,
) -> Result<(Sandbox, TempDir), JudgeError> {
    let folder = folders::temporary("case").map_err(JudgeError::temporary_file)?;
    folders::copy_tree(files, folder.path())
        .map_err(|cause| JudgeError::new(format!("cannot copy {}: {cause}", files.display())))?;
    view.writable.push(folder.path().to_owned());
    (command.folder, command.has_case_files) = (Some(folder.path().to_owned()), true);
    Ok((Sandbox::start(level, &view)?, folder))
}
