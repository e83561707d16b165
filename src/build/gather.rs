//! Reads a program's files into memory, so that what is hashed is what is built.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Error;
use super::content::{self, Shebang};
use crate::language::{Language, Languages};
use crate::source::Files;
use crate::text;
use crate::units::{self, MIB};

const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 256 * MIB;

/// Contents by relative name.
pub type Tree = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Debug, Clone, Default)]
pub struct Gathered {
    pub tree: Tree,
    /// The name of the one file that was given, if it was not a folder.
    pub lone: Option<PathBuf>,
    /// What was left out that its owner may miss.
    pub notes: Vec<String>,
}

pub struct Reader<'a> {
    files: &'a Files,
    languages: &'a Languages,
    hidden: &'a [PathBuf],
    bytes: u64,
    entries: usize,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a Files, languages: &'a Languages, hidden: &'a [PathBuf]) -> Self {
        Self { files, languages, hidden, bytes: 0, entries: 0 }
    }

    /// The program's own files.
    pub fn own(&mut self) -> Result<Gathered, Error> {
        let path = &self.files.path;
        let gathered = if path.is_dir() { self.folder(path)? } else { self.lone(path)? };
        // An executable is no source, and most are far over the usual limit.
        let executables = gathered.tree.values().filter(|content| content::is_native(content));
        let bytes = self.bytes.saturating_sub(executables.map(|content| content.len() as u64).sum());
        match self.files.size_limit {
            Some(limit) if bytes > limit => Err(Error::Compile(format!(
                "the source has {bytes} bytes, which is over the limit of {}",
                units::show_size(limit)
            ))),
            _ => Ok(gathered),
        }
    }

    /// The files that the problem lays over a program in this language.
    pub fn included(&mut self, language: Option<&Language>) -> Result<Tree, Error> {
        let Some(include) = &self.files.include else { return Ok(Tree::new()) };
        let codes = language.into_iter().flat_map(|it| [&it.key].into_iter().chain(&it.aliases));
        let codes = codes.map(String::as_str).chain(["default"]);
        match codes.map(|code| include.join(code)).find(|folder| folder.is_dir()) {
            Some(folder) => Ok(self.folder(&folder)?.tree),
            None => Ok(Tree::new()),
        }
    }

    pub fn resources(&mut self) -> Result<Tree, Error> {
        let mut tree = Tree::new();
        for path in &self.files.resources {
            if path.is_dir() {
                tree.extend(self.folder(path)?.tree);
            } else {
                tree.insert(path.file_name().unwrap_or_default().into(), self.read(path)?);
            }
        }
        Ok(tree)
    }

    fn folder(&mut self, path: &Path) -> Result<Gathered, Error> {
        let folder = path.canonicalize().map_err(Error::unreadable(path))?;
        let root = self.root_or(&folder);
        let mut gathered = Gathered::default();
        let mut walk = WalkDir::new(&folder).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            self.count_entry()?;
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
                Err(error) => return Err(Error::unreadable(path)(error.into())),
            };
            let name = entry.path().strip_prefix(&folder).unwrap_or(entry.path());
            let real = entry.path().canonicalize().map_err(Error::unreadable(entry.path()))?;
            let escapes = !real.starts_with(&folder) && !real.starts_with(&root);
            if escapes && !is_stray(&entry) {
                gathered.notes.push(format!(
                    "{} is left out: it is a link that leads outside the folder",
                    name.display()
                ));
            }
            if escapes || is_stray(&entry) || self.is_secret(&real, &folder) {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            } else if entry.file_type().is_file() {
                gathered.tree.insert(name.to_owned(), self.read(entry.path())?);
            }
        }
        Ok(gathered)
    }

    /// Whether something in a program's folder could be test data, as when it is kept with its cases.
    fn is_secret(&self, path: &Path, folder: &Path) -> bool {
        let is_program = || self.languages.is_code(path) || Shebang::of(&content::start_of(path)).is_some();
        self.hidden.iter().filter(|hidden| path.starts_with(hidden)).any(|hidden| {
            if hidden.starts_with(folder) {
                hidden != folder || !(path.is_dir() || is_program())
            } else {
                path.is_file() && content::is_named_as_case(path)
            }
        })
    }

    /// A file, with the headers that it includes from beside it.
    fn lone(&mut self, path: &Path) -> Result<Gathered, Error> {
        let real = path.canonicalize().map_err(Error::unreadable(path))?;
        // A compiler would quote it in its complaints.
        let is_hidden = self.hidden.iter().any(|hidden| real.starts_with(hidden));
        if is_hidden
            && self.languages.is_source(path)
            && !self.languages.is_code(&real)
            && Shebang::of(&content::start_of(&real)).is_none()
        {
            return Err(Error::Compile("the source is a link to test data".to_owned()));
        }
        let folder = real.parent().unwrap_or(&real);
        let main = folder.join(path.file_name().unwrap_or_default());
        let mut found = Tree::from([(main.clone(), self.read(path)?)]);
        let headers = self.languages.of_file(path).map_or(&[][..], |language| &language.headers);
        let is_header = |path: &Path| self.languages.ending(path).is_some_and(|it| headers.contains(&it));
        let root = self.root_or(folder);
        let mut unread = if headers.is_empty() { Vec::new() } else { vec![main.clone()] };
        while let Some(file) = unread.pop() {
            for header in included_by(&file, &found[&file]) {
                let is_allowed = header.canonicalize().is_ok_and(|real| {
                    (real.starts_with(folder) || real.starts_with(&root))
                        && real.is_file()
                        && is_header(&real)
                });
                if is_allowed && !found.contains_key(&header) {
                    self.count_entry()?;
                    found.insert(header.clone(), self.read(&header)?);
                    unread.push(header);
                }
            }
        }
        let base =
            folder.ancestors().find(|base| found.keys().all(|path| path.starts_with(base))).unwrap_or(folder);
        let name = |path: &Path| path.strip_prefix(base).unwrap_or(path).to_owned();
        let tree = found.into_iter().map(|(path, content)| (name(&path), content)).collect();
        Ok(Gathered { tree, lone: Some(name(&main)), notes: Vec::new() })
    }

    fn root_or(&self, folder: &Path) -> PathBuf {
        self.files
            .root
            .as_ref()
            .and_then(|root| root.canonicalize().ok())
            .unwrap_or_else(|| folder.to_owned())
    }

    fn count_entry(&mut self) -> Result<(), Error> {
        self.entries += 1;
        if self.entries > MOST_FILES {
            return Err(Error::Compile(format!("the program has more than the limit of {MOST_FILES} files")));
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let file = text::open_regular(path).map_err(Error::unreadable(path))?;
        let length = file.metadata().map_err(Error::unreadable(path))?.len();
        self.bytes = self.bytes.saturating_add(length);
        if self.bytes > MOST_BYTES {
            let limit = units::show_size(MOST_BYTES);
            return Err(Error::Compile(format!("the program's files are larger than the limit of {limit}")));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(length).read_to_end(&mut bytes).map_err(Error::unreadable(path))?;
        let is_named_source = self.files.language.is_some() && path == self.files.path;
        let is_text = is_named_source || self.languages.is_text(path) || Shebang::of(&bytes).is_some();
        let mentions = |name| memchr::memmem::find(&bytes, format!("{{{{{name}}}}}").as_bytes()).is_some();
        let is_text = is_text || self.files.constants.keys().any(mentions);
        Ok(if is_text { content::clean(bytes, &self.files.constants) } else { bytes })
    }
}

/// Whether it is what an editor, a system or a build tool left.
fn is_stray(entry: &DirEntry) -> bool {
    let is_cache = || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| entry.path().join(mark).exists());
    text::is_stray(&entry.file_name().to_string_lossy()) || (entry.file_type().is_dir() && is_cache())
}

/// The paths that a file's `#include "..."` lines name.
fn included_by(file: &Path, source: &[u8]) -> Vec<PathBuf> {
    let header = |line: &str| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let (name, _) = rest.trim_start().strip_prefix('"')?.split_once('"')?;
        Path::new(name).components().try_fold(file.parent()?.to_owned(), |path, part| match part {
            Component::Normal(name) => Some(path.join(name)),
            Component::CurDir => Some(path),
            Component::ParentDir => path.parent().map(Path::to_owned),
            _ => None,
        })
    };
    text::decode(source).lines().filter_map(header).collect()
}
