//! Checks where a package is to go, and moves it there in one step.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Error, Target, cms, kattis, names};
use crate::base::temporary::{Maker, TempFolder};
use crate::model::Problem;

pub struct Destination<'a> {
    out: &'a Path,
    /// The problem's name, as the target allows it.
    pub name: String,
    pub path: PathBuf,
}

impl<'a> Destination<'a> {
    pub fn new(problem: &Problem, target: Target, out: &'a Path, replace: bool) -> Result<Self, Error> {
        let name = names::package_name(&problem.name, target);
        let name = name.ok_or_else(|| Error::InvalidName(problem.name.clone()))?;
        let path = out.join(if target == Target::Domjudge { format!("{name}.zip") } else { name.clone() });
        check_overlap(&path, problem)?;
        let is_empty = fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_none());
        match path.symlink_metadata() {
            Ok(_) if !is_empty && !is_package(&path) => Err(Error::NotAPackage(path)),
            Ok(_) if !is_empty && !replace => Err(Error::Exists(path)),
            _ => Ok(Self { out, name, path }),
        }
    }

    /// A folder to write in, on the same file system.
    pub fn staging(&self) -> Result<TempFolder, Error> {
        fs::create_dir_all(self.out).map_err(Error::file("make", self.out))?;
        Maker::current().remove_abandoned(self.out);
        Maker::current().folder_in(self.out, ".domare-export-").map_err(Error::file("write in", self.out))
    }

    /// `staged` is in the staging folder, which takes whatever is replaced.
    pub fn fill(&self, staged: &Path) -> Result<(), Error> {
        let old = staged.with_file_name("old");
        if self.path.symlink_metadata().is_ok() {
            fs::rename(&self.path, &old).map_err(Error::file("replace", &self.path))?;
        }
        let moved = fs::rename(staged, &self.path).inspect_err(|_| _ = fs::rename(&old, &self.path));
        moved.map_err(Error::file("write", &self.path))
    }
}

/// Inside the problem, the package's cases would be taken for more of its own.
fn check_overlap(path: &Path, problem: &Problem) -> Result<(), Error> {
    let absolute = std::path::absolute(path).map_err(Error::file("find", path))?;
    let resolve = |known: &Path| Some(known.canonicalize().ok()?.join(absolute.strip_prefix(known).ok()?));
    let real = absolute.ancestors().find_map(resolve).unwrap_or_else(|| absolute.clone());
    let mut own = [&problem.root, &problem.data].into_iter().filter_map(|own| own.canonicalize().ok());
    if own.any(|own| own.starts_with(&real) || real.starts_with(&own)) {
        return Err(Error::Overlap(path.to_owned()));
    }
    Ok(())
}

fn is_package(path: &Path) -> bool {
    if path.is_file() {
        let zip = fs::File::open(path).ok().and_then(|file| zip::ZipArchive::new(file).ok());
        return zip.is_some_and(|zip| zip.index_for_name(kattis::METADATA).is_some());
    }
    [kattis::METADATA, cms::SETTINGS].iter().any(|settings| path.join(settings).is_file())
}
