//! Finds where a program is installed and what it must read, from symlinks and folder names.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
const LIBRARY_FOLDERS: [&str; 4] = ["lib", "lib64", "libexec", "include"];
const MAX_LINKS: usize = 40;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Installation {
    /// The path to start it by.
    pub program: PathBuf,
    /// The folder above its `bin`.
    pub home: PathBuf,
    /// What it reads outside the system's folders.
    pub readable: Vec<PathBuf>,
}

impl Installation {
    /// A compiler or runtime. It may read its whole `home`, unless unrelated files are kept there too.
    pub fn of_tool(program: &Path) -> Self {
        Self::find(program, true)
    }

    /// Any other program, which may read only itself and the libraries beside its `bin`.
    pub fn of_program(program: &Path) -> Self {
        Self::find(program, false)
    }

    fn find(program: &Path, whole_home: bool) -> Self {
        let links = links_from(program);
        let real = links.last().map_or(program, PathBuf::as_path);
        let home = home_of(real);
        // Start it through a symlink in its home or virtual environment: `clang++` and Python act on that name.
        let environment = links.iter().position(|link| is_venv(home_of(link)));
        let inside = links.iter().rposition(|link| home_of(link) != home).map_or(0, |outside| outside + 1);
        let start = environment.unwrap_or(inside);
        let mut found = Self { program: links[start].clone(), home: home.to_owned(), readable: Vec::new() };
        if real.parent() != Some(home) {
            found.add_home(home, whole_home);
        }
        if environment.is_some() {
            let environment = home_of(&links[start]);
            found.add_home(environment, false);
            base_of(environment).inspect(|base| found.add_home(base, whole_home));
        }
        links[start..].iter().for_each(|link| found.add(link));
        found
    }

    pub fn add_home(&mut self, home: &Path, whole: bool) {
        if is_venv(home) {
            ["bin", "pyvenv.cfg"].iter().for_each(|part| self.add(&home.join(part)));
        } else if whole && !is_shared(home) {
            return self.add(home);
        }
        LIBRARY_FOLDERS.iter().for_each(|part| self.add(&home.join(part)));
    }

    /// Adds paths that may end in `*`.
    pub fn add_matching(&mut self, patterns: &[String]) {
        patterns.iter().flat_map(|pattern| matching(pattern)).for_each(|path| self.add(&path));
    }

    pub fn add(&mut self, path: &Path) {
        if !is_system(path) && !self.readable.iter().any(|seen| path.starts_with(seen)) && path.exists() {
            self.readable.push(path.to_owned());
        }
    }
}

/// Whether a path is among those that every confined program sees.
pub fn is_system(path: &Path) -> bool {
    ["/usr", "/bin", "/sbin", "/lib", "/lib64"].iter().any(|folder| path.starts_with(folder))
}

/// A `PATH` on which these programs come before the system's.
pub fn search_path<'a>(programs: impl IntoIterator<Item = &'a Path>) -> OsString {
    let system = SYSTEM_PATH.map(Path::new);
    let own = programs.into_iter().filter_map(Path::parent).filter(|folder| !system.contains(folder));
    let mut seen = HashSet::new();
    let folders = own.chain(system).filter(|folder| seen.insert(*folder));
    std::env::join_paths(folders).unwrap_or_else(|_| SYSTEM_PATH.join(":").into())
}

fn matching(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let entries = Path::new(pattern).parent().and_then(|folder| fs::read_dir(folder).ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.to_string_lossy().starts_with(start)).collect()
}

/// The path, followed by each target in its chain of symlinks.
fn links_from(path: &Path) -> Vec<PathBuf> {
    let next = |link: &PathBuf| Some(canonicalize_parent(&link.parent()?.join(fs::read_link(link).ok()?)));
    std::iter::successors(Some(canonicalize_parent(path)), next).take(MAX_LINKS).collect()
}

/// Resolves symlinks and `..` in a path, except in its last component.
pub fn canonicalize_parent(path: &Path) -> PathBuf {
    let resolved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    resolved().unwrap_or_else(|| path.to_owned())
}

fn home_of(program: &Path) -> &Path {
    let folder = program.parent().unwrap_or(program);
    if folder.ends_with("bin") { folder.parent().unwrap_or(folder) } else { folder }
}

fn is_venv(home: &Path) -> bool {
    home.join("pyvenv.cfg").is_file()
}

/// The Python that a virtual environment was made from. One made with `--copies` has no symlink to it.
fn base_of(environment: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(environment.join("pyvenv.cfg")).ok()?;
    let programs = Path::new(settings.lines().find_map(|line| line.strip_prefix("home = "))?);
    programs.parent().filter(|_| programs.ends_with("bin")).map(Path::to_owned)
}

/// Whether a folder with a `bin` also holds unrelated files, as the user's home does.
fn is_shared(home: &Path) -> bool {
    let holds = |path: Option<PathBuf>| {
        path.and_then(|path| path.canonicalize().ok()).is_some_and(|path| path.starts_with(home))
    };
    home.components().count() <= 2
        || [".local", ".cargo"].iter().any(|name| home.ends_with(name))
        || holds(std::env::home_dir())
        || holds(std::env::current_dir().ok())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn create_tree(files: &[&str], links: &[(&str, &str)]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let place = |name: &str| {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            root.join(name)
        };
        files.iter().for_each(|name| fs::write(place(name), "").unwrap());
        links.iter().for_each(|(name, target)| symlink(target, place(name)).unwrap());
        (folder, root)
    }

    #[test]
    fn links_are_followed_into_the_home_but_not_within_it() {
        let links = [("bin/clang++", "../llvm/bin/clang++"), ("llvm/bin/clang++", "clang")];
        let (_folder, root) = create_tree(&["llvm/bin/clang"], &links);
        let found = Installation::of_tool(&root.join("bin/clang++"));
        assert_eq!(found.program, root.join("llvm/bin/clang++"));
        assert_eq!(found.readable, [root.join("llvm")]);
    }

    #[test]
    fn a_shared_home_shows_only_the_program_and_its_libraries() {
        let (_folder, root) = create_tree(&[".local/bin/node", ".local/lib/x", ".local/share/diary"], &[]);
        let found = Installation::of_tool(&root.join(".local/bin/node"));
        assert_eq!(found.readable, [".local/lib", ".local/bin/node"].map(|name| root.join(name)));
    }

    #[test]
    fn a_virtual_environment_keeps_its_name_and_hides_the_project_around_it() {
        let files = ["base/bin/python3", "project/pyvenv.cfg", "project/lib/x", "project/notes"];
        let (_folder, root) = create_tree(&files, &[("project/bin/python", "../../base/bin/python3")]);
        let found = Installation::of_tool(&root.join("project/bin/python"));
        assert_eq!(found.program, root.join("project/bin/python"));
        let expected = ["base", "project/bin", "project/pyvenv.cfg", "project/lib"];
        assert_eq!(found.readable, expected.map(|name| root.join(name)));
    }
}
