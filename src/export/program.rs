//! Copies a program into a folder, with the headers that the judge builds it with.

use std::path::{Path, PathBuf};

use super::{Error, Package, file_name};
use crate::run::Fault;
use crate::source::Files;

pub struct Program<'a> {
    files: &'a Files,
    /// Where a lone source lies among its headers. That is below the top if it includes `../x.h`.
    home: PathBuf,
    headers: Vec<(PathBuf, Vec<u8>)>,
}

impl<'a> Program<'a> {
    pub fn gather(package: &Package, files: &'a Files) -> Result<Self, Error> {
        if files.path.is_dir() {
            return Ok(Self { files, home: PathBuf::new(), headers: Vec::new() });
        }
        let gathered = package.builder.gather(&Files { size_limit: None, ..files.clone() });
        let gathered =
            gathered.map_err(|cause| Fault::new(cause.to_string()).during(files.path.display()))?;
        let main = gathered.lone.unwrap_or_default();
        let headers = gathered.tree.into_iter().filter(|(name, _)| *name != main).collect();
        Ok(Self { files, home: main.parent().map(Path::to_owned).unwrap_or_default(), headers })
    }

    pub fn has_headers(&self) -> bool {
        !self.headers.is_empty()
    }

    /// Gives the way from `folder` to the folder that it is built in: nothing, or such as `/files`.
    pub fn copy(&self, package: &Package, folder: &str) -> Result<String, Error> {
        let Self { files, home, headers } = self;
        let home = String::from_iter(home.iter().map(|part| format!("/{}", part.display())));
        if files.path.is_dir() {
            return package.copy(&files.path, folder).map(|()| home);
        }
        for path in [&files.path].into_iter().chain(&files.resources) {
            let name = file_name(&path.file_name().unwrap_or_default().to_string_lossy());
            package.copy(path, &format!("{folder}{home}/{name}"))?;
        }
        for (name, content) in headers {
            package.write(&format!("{folder}/{}", name.display()), content)?;
        }
        Ok(home)
    }
}
