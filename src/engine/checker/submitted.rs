//! A submission's files, for the working folder of a checker that may look at them.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::BuiltChecker;
use crate::engine::JudgeError;
use crate::model::{Checker, TaskType};

pub struct SubmittedFiles {
    /// The content of each, by the name under which it was submitted.
    pub own: BTreeMap<PathBuf, Vec<u8>>,
    /// The folder that it was built in, which also has the included files.
    pub built: Option<PathBuf>,
}

impl SubmittedFiles {
    /// The task, with these files given to its checkers and interactor.
    pub fn give_to(
        self: &Arc<Self>,
        task: &TaskType<BuiltChecker>,
    ) -> Result<TaskType<BuiltChecker>, JudgeError> {
        task.try_map(|_, checker| {
            let program = BuiltChecker { submitted: Some(self.clone()), ..checker.program.clone() };
            Ok(Checker { program, ..*checker })
        })
    }

    /// The checker's own files come first, so that a submission cannot replace one. They are links, so that a script
    /// that is started here imports from its real folder, and never a submitted module.
    pub(super) fn write(&self, into: &Path, of_checker: Option<&Path>) -> io::Result<()> {
        fs::create_dir(into)?;
        if let Some(folder) = of_checker {
            add_folder(folder, into, |from, to| symlink(from, to))?;
        }
        if let Some(folder) = &self.built {
            add_folder(folder, into, |from, to| fs::copy(from, to).map(drop))?;
        }
        self.own.iter().try_for_each(|(name, content)| add(&into.join(name), |path| fs::write(path, content)))
    }
}

fn add_folder(folder: &Path, into: &Path, write: impl Fn(&Path, &Path) -> io::Result<()>) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(folder).follow_links(true) {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder).map_err(io::Error::other)?;
        if entry.file_type().is_file() {
            add(&into.join(name), |path| write(entry.path(), path))?;
        }
    }
    Ok(())
}

/// Writes a file, unless something is in its way.
fn add(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    if path.exists() || path.ancestors().any(Path::is_file) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    write(path)
}
