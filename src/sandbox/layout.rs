//! Which of the host's files a program sees: the caller's view and the system's own, with links resolved.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::error::Error;

/// What every program may read, where it exists.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/sys/devices/system/cpu",
];
/// Where people keep their own files among the system's.
const NOT_SYSTEM: &[&str] = &["/usr/home", "/usr/src"];
/// The devices in `/dev` that every program may use.
#[cfg(not(posix_backend))]
pub(super) const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
/// The kernel's limit on the symlinks followed in one path.
const MAX_LINKS: usize = 40;

static SYSTEM_PATHS: LazyLock<Builder> = LazyLock::new(Builder::of_system);

/// The files and folders that a program sees besides the system's own, each at its path on the host.
///
/// The nearest listed ancestor decides a file's access. A path that is both hidden and readable is hidden. A
/// path that does not exist is ignored, unless it is writable.
#[derive(Debug, Clone, Default)]
pub struct View {
    /// Whatever the judge's user can read here, the program can.
    pub readable: Vec<PathBuf>,
    /// Folders made for the program's results, bounded by [`Command::writable_space`](super::Command).
    ///
    /// When a run has ended they hold only folders and plain files that the judge's user can read and
    /// delete, and symbolic links that lead downwards. All else is removed. So read them only between
    /// runs, and trust no file's content or size. Between runs, empty such a folder rather than replace it.
    pub writable: Vec<PathBuf>,
    /// Unreadable even inside a system or readable folder.
    pub hidden: Vec<PathBuf>,
    /// Folders that can be entered and listed, though that makes none of their files readable.
    pub listable: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Access {
    Hidden,
    Readable,
    Writable,
}

/// A view in the form that both mounts and Landlock rules are made from. No path passes through a link.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Layout {
    /// Where access changes, parents before children.
    places: Vec<(OsString, Access)>,
    listable: Vec<OsString>,
    /// The symbolic links on the way to those, and their targets.
    links: Vec<(OsString, OsString)>,
}

impl Layout {
    /// Resolves the system's paths ahead of the first [`Self::of`].
    #[cfg(not(posix_backend))]
    pub fn preload_system() {
        LazyLock::force(&SYSTEM_PATHS);
    }

    pub fn of(view: &View) -> Result<Self, Error> {
        let mut builder = SYSTEM_PATHS.clone();
        for path in &view.readable {
            match builder.show(path, Access::Readable) {
                Err(Error::CannotShow { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {}
                other => other?,
            }
        }
        for path in &view.writable {
            builder.show(path, Access::Writable)?;
        }
        builder.hide(&view.hidden);
        let listable = view.listable.iter().filter_map(|path| builder.resolve(path).ok());
        let listable = listable.filter(|path| path.is_dir()).map(PathBuf::into_os_string).collect();
        let links = builder.links.into_iter().map(|(link, target)| (link.into(), target.into())).collect();
        let mut layout = Self { places: Vec::new(), listable, links };
        for (path, access) in builder.places {
            if layout.access_to(&path) != access {
                layout.places.push((path.into(), access));
            }
        }
        Ok(layout)
    }

    pub fn access_to(&self, path: &Path) -> Access {
        let nearest = self.places().rfind(|(place, _)| path.starts_with(place));
        nearest.map_or(Access::Hidden, |(_, access)| access)
    }

    pub fn places(&self) -> impl DoubleEndedIterator<Item = (&Path, Access)> {
        self.places.iter().map(|(path, access)| (Path::new(path), *access))
    }

    pub fn writable(&self) -> impl Iterator<Item = &Path> {
        self.places().filter(|(_, access)| *access == Access::Writable).map(|(path, _)| path)
    }

    #[cfg(not(posix_backend))]
    pub fn listable(&self) -> impl Iterator<Item = &Path> {
        self.listable.iter().map(Path::new)
    }

    #[cfg(not(posix_backend))]
    pub fn links(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.links.iter().map(|(link, target)| (Path::new(link), Path::new(target)))
    }
}

#[derive(Clone, Default)]
struct Builder {
    places: BTreeMap<PathBuf, Access>,
    links: BTreeMap<PathBuf, PathBuf>,
}

impl Builder {
    fn of_system() -> Self {
        let mut builder = Self::default();
        for path in SYSTEM {
            // Ignores those that this host does not have.
            let _ = builder.show(Path::new(path), Access::Readable);
        }
        builder.hide(NOT_SYSTEM);
        builder
    }

    fn show(&mut self, path: &Path, access: Access) -> Result<(), Error> {
        // Skips `/proc` and `/dev`: the sandbox has its own, and the judge's /dev/stdin is not the program's.
        if path.starts_with("/proc") || (path.starts_with("/dev") && !path.starts_with("/dev/shm")) {
            return Ok(());
        }
        let refuse = |cause| Error::CannotShow { path: path.to_owned(), cause };
        let real = self.resolve(path).map_err(refuse)?;
        if real.parent().is_none() {
            return Err(refuse(io::Error::other(
                "it is the whole machine; name the folders that are needed",
            )));
        }
        if access == Access::Writable && !real.is_dir() {
            return Err(refuse(io::ErrorKind::NotADirectory.into()));
        }
        self.places.insert(real, access);
        Ok(())
    }

    fn hide(&mut self, paths: &[impl AsRef<Path>]) {
        let real = paths.iter().filter_map(|path| fs::canonicalize(path).ok());
        self.places.extend(real.map(|path| (path, Access::Hidden)));
    }

    /// Like [`fs::canonicalize`], but notes the links that it follows.
    fn resolve(&mut self, path: &Path) -> io::Result<PathBuf> {
        let mut links = Vec::new();
        let real = follow(PathBuf::new(), &std::path::absolute(path)?, &mut links)?;
        self.links.extend(links);
        Ok(real)
    }
}

fn follow(mut real: PathBuf, rest: &Path, links: &mut Vec<(PathBuf, PathBuf)>) -> io::Result<PathBuf> {
    for component in rest.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            Component::RootDir | Component::Prefix(_) => real.push(component),
            Component::Normal(name) => match fs::read_link(real.join(name)) {
                Ok(_) if links.len() == MAX_LINKS => return Err(rustix::io::Errno::LOOP.into()),
                Ok(target) => {
                    links.push((real.join(name), target.clone()));
                    real = follow(real, &target, links)?;
                }
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => real.push(name),
                Err(error) => return Err(error),
            },
        }
    }
    Ok(real)
}
