//! The one rule for a link or a path that leaves a package.
//!
//! It may lead to a file that the package's Git repository tracks, or to what the user has exposed, but never into `.git`.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::Bound;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SUBMODULE_MODE: &[u8] = b"160000";

/// By default nothing is within reach, as for a package from a zip.
#[derive(Default)]
pub struct Reach {
    /// `None` if the package is sealed.
    package: Option<PathBuf>,
    exposed: Vec<PathBuf>,
    tracked: OnceCell<BTreeSet<PathBuf>>,
}

impl Reach {
    pub fn around(package: &Path, exposed: &[PathBuf]) -> Self {
        let exposed = exposed.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Self { package: package.canonicalize().ok(), exposed, tracked: OnceCell::new() }
    }

    /// Takes a real path. A folder is allowed if a file in it is, so each of its entries must be asked about too.
    pub fn allows(&self, target: &Path) -> bool {
        let is_tracked = || {
            let tracked =
                self.tracked.get_or_init(|| self.package.as_deref().and_then(tracked).unwrap_or_default());
            let mut from_here = tracked.range::<Path, _>((Bound::Included(target), Bound::Unbounded));
            from_here.next().is_some_and(|file| file.starts_with(target))
        };
        self.could_allow(target) && (self.exposed.iter().any(|path| target.starts_with(path)) || is_tracked())
    }

    /// Whether it would be allowed if it were tracked or exposed. No folder that holds the package is.
    pub fn could_allow(&self, target: &Path) -> bool {
        self.package.as_ref().is_some_and(|package| !package.starts_with(target))
            && !target.iter().any(|name| name == ".git")
    }
}

/// The files of the nearest repository.
fn tracked(package: &Path) -> Option<BTreeSet<PathBuf>> {
    package.ancestors().find(|folder| is_repository(folder)).map(files_of)
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// With those of its submodules, also of one that was cloned by hand, which `--recurse-submodules` would skip.
fn files_of(repository: &Path) -> BTreeSet<PathBuf> {
    let mut git = Command::new("git");
    // With no file monitor, this runs no program that the repository's settings name.
    git.args(["-c", "core.fsmonitor=false", "ls-files", "-z", "--stage"]);
    git.current_dir(repository).stdin(Stdio::null());
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let listed = match git.output() {
        Ok(ended) if ended.status.success() => ended.stdout,
        failed => {
            tracing::debug!("git lists no files in {}: {failed:?}", repository.display());
            Vec::new()
        }
    };
    let mut files = BTreeSet::new();
    for entry in listed.split(|&byte| byte == 0) {
        let Some(name) = entry.splitn(2, |&byte| byte == b'\t').nth(1) else { continue };
        let path = repository.join(OsStr::from_bytes(name));
        let is_below =
            || path.canonicalize().is_ok_and(|real| real != repository && real.starts_with(repository));
        if !entry.starts_with(SUBMODULE_MODE) {
            files.insert(path);
        } else if is_repository(&path) && is_below() {
            files.extend(files_of(&path));
        }
    }
    files
}
