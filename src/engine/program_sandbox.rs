//! The sandbox that one program keeps from case to case, and the extra one for a run that starts among files.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{JudgeError, Spool};
use crate::base::Level;
use crate::base::folders;
use crate::base::temporary::TempFolder;
use crate::base::units::Limits;
use crate::sandbox::{Command, Exit, Sandbox, Stop, Termination, View};

pub struct ProgramSandbox {
    level: Level,
    view: View,
    /// Started when it is first needed.
    sandbox: Option<Sandbox>,
}

/// A temporary folder that one run starts in, and may write.
pub struct WorkDir(TempFolder);

impl ProgramSandbox {
    pub fn new(level: Level, view: View) -> Self {
        Self { level, view, sandbox: None }
    }

    /// Calls `run` with the usual sandbox or, given `files`, with a new one that starts in a copy of them.
    pub fn with_case_files<T>(
        &mut self,
        files: Option<&Path>,
        mut command: Command,
        run: impl FnOnce(&mut Sandbox, &Command) -> Result<T, JudgeError>,
    ) -> Result<T, JudgeError> {
        if files.is_none() {
            return run(
                super::started(&mut self.sandbox, || Sandbox::start(self.level, &self.view))?,
                &command,
            );
        }
        let dir = WorkDir::new(files)?;
        let mut sandbox = self.starting_in(&dir, &mut command)?;
        run(&mut sandbox, &command)
    }

    /// A new sandbox, in which `command` starts in `dir`, and has room for an output file there.
    pub fn starting_in(&self, dir: &WorkDir, command: &mut Command) -> Result<Sandbox, JudgeError> {
        let mut view = self.view.clone();
        view.writable.push(dir.path().to_owned());
        (command.folder, command.has_case_files) = (Some(dir.path().to_owned()), true);
        command.writable_space = command.writable_space.saturating_add(command.limits.output);
        Ok(Sandbox::start(self.level, &view)?)
    }
}

impl WorkDir {
    /// With a copy of a case's `files`, if it has any.
    pub fn new(files: Option<&Path>) -> Result<Self, JudgeError> {
        let folder = folders::temporary("case").map_err(JudgeError::temporary_file)?;
        if let Some(files) = files {
            folders::copy_tree(files, folder.path())
                .map_err(|cause| JudgeError::new(format!("cannot copy {}: {cause}", files.display())))?;
        }
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: &Spool) -> Result<(), JudgeError> {
        content.save(&self.path().join(name)).map_err(JudgeError::temporary_file)
    }

    /// A regular file that the program wrote, if it did. One past the output limit makes that the run's termination.
    pub fn take_output(
        &self,
        name: &Path,
        exit: &mut Exit,
        limits: Limits,
    ) -> Result<Option<Spool>, JudgeError> {
        let path = self.path().join(name);
        if !path.symlink_metadata().is_ok_and(|file| file.is_file()) {
            return Ok(None);
        }
        let read = || -> io::Result<_> {
            // The program may have created it with no permissions.
            fs::set_permissions(&path, Permissions::from_mode(0o600))?;
            let (file, length) = crate::base::text::open_sized(&path)?;
            Spool::of_file(file, length)
        };
        let output = read().map_err(JudgeError::temporary_file)?;
        if output.len() > limits.output {
            exit.termination = Termination::Stopped(Stop::Output);
        }
        Ok(Some(output))
    }
}
