//! The sandbox that one program keeps from case to case, and the extra one for a case that comes with files.

use std::path::Path;

use super::JudgeError;
use crate::base::{Level, folders};
use crate::sandbox::{Command, Sandbox, View};

pub struct ProgramSandbox {
    level: Level,
    view: View,
    sandbox: Sandbox,
}

impl ProgramSandbox {
    pub fn start(level: Level, view: View) -> Result<Self, JudgeError> {
        Ok(Self { level, sandbox: Sandbox::start(level, &view)?, view })
    }

    /// Calls `run` with the usual sandbox or, given `files`, with a new one that starts in a copy of them.
    pub fn with_case_files<T>(
        &mut self,
        files: Option<&Path>,
        mut command: Command,
        run: impl FnOnce(&mut Sandbox, &Command) -> Result<T, JudgeError>,
    ) -> Result<T, JudgeError> {
        let Some(files) = files else { return run(&mut self.sandbox, &command) };
        let folder = folders::temporary("case").map_err(JudgeError::temporary_file)?;
        folders::copy_tree(files, folder.path())
            .map_err(|cause| JudgeError::new(format!("cannot copy {}: {cause}", files.display())))?;
        let mut view = self.view.clone();
        view.writable.push(folder.path().to_owned());
        (command.folder, command.has_case_files) = (Some(folder.path().to_owned()), true);
        let mut sandbox = Sandbox::start(self.level, &view)?;
        run(&mut sandbox, &command)
    }
}
