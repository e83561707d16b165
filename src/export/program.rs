//! Copies a program into a folder, with the headers and modules that the judge builds it with.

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

    /// Among modules in its own language, Kattis and the adapter know the program by the name `main`.
    fn name_as_main(&self) -> Option<String> {
        let ending = self.files.path.extension().filter(|ending| *ending != "java")?;
        let name = format!("main.{}", ending.display());
        let others = || self.headers.iter().map(|(path, _)| path).chain(&self.files.resources);
        let is_needed = others().any(|path| path.extension() == Some(ending));
        (is_needed && !others().any(|path| path.ends_with(&name))).then_some(name)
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
            let name = self.name_as_main().filter(|_| *path == files.path).unwrap_or(name);
            package.copy(path, &format!("{folder}{home}/{name}"))?;
        }
        for (name, content) in headers {
            package.write(&format!("{folder}/{}", name.display()), content)?;
        }
        Ok(home)
    }
}
