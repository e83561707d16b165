//! Reads a program's files into memory, so that what is hashed is what is built.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::content::{self, Shebang};
use super::{Error, imports, include};
use crate::base::text;
use crate::base::units::{self, MIB};
use crate::model::{Files, SCRIPTS};
use crate::toolchain::language::{Language, Languages};

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 256 * MIB;

/// File contents by relative path.
pub type Tree = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Debug, Clone, Default)]
pub struct Gathered {
    pub tree: Tree,
    /// The name of the one file that was given, if it was not a folder.
    pub single_file: Option<PathBuf>,
    /// Notes on skipped files that the author may have meant to include.
    pub notes: Vec<String>,
    /// Where a lone file's headers and modules were looked for.
    pub searched: BTreeSet<PathBuf>,
}

impl Gathered {
    /// Whether it is a folder with a `build` or `run` script. A binary with such a name does not count.
    pub fn is_scripted(&self) -> bool {
        let is_script = |name| self.tree.get(Path::new(name)).is_some_and(|file| !content::is_binary(file));
        self.single_file.is_none() && SCRIPTS.into_iter().any(is_script)
    }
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
        // Executables do not count towards the source size limit, which most would far exceed.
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

    /// The problem's include files for this language, which replace the program's files of the same name.
    pub fn included(&mut self, language: Option<&Language>) -> Result<Tree, Error> {
        let Some(include) = &self.files.include else { return Ok(Tree::new()) };
        let folder = include::folder_for(self.languages, include, language)?;
        folder.map_or(Ok(Tree::new()), |folder| Ok(self.folder(&folder)?.tree))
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
        for name in &self.files.data_files {
            tree.insert(name.clone(), self.read(&self.files.data_folder.join(name))?);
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
            let escapes = !real.starts_with(&root) && !self.files.linked.contains(&real);
            if escapes && !is_junk(&entry) {
                gathered.notes.push(left_out(name));
            }
            if escapes || is_junk(&entry) || self.may_be_test_data(&real, &folder) {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            } else if entry.file_type().is_file() {
                gathered.tree.insert(name.to_owned(), self.read(entry.path())?);
            }
        }
        Ok(gathered)
    }

    /// Whether a path in a program's folder could be test data, as when the program is kept beside the cases.
    fn may_be_test_data(&self, path: &Path, folder: &Path) -> bool {
        let is_program =
            || self.languages.is_code(path) || Shebang::of(&content::first_bytes(path)).is_some();
        self.hidden.iter().filter(|hidden| path.starts_with(hidden)).any(|hidden| {
            if hidden.starts_with(folder) {
                hidden != folder || !(path.is_dir() || is_program())
            } else {
                path.is_file() && content::is_named_as_case(path)
            }
        })
    }

    /// A file, with the headers and modules that it includes or imports from beside it.
    fn lone(&mut self, path: &Path) -> Result<Gathered, Error> {
        let real = path.canonicalize().map_err(Error::unreadable(path))?;
        // Refuse a symlink to test data, since the compiler would quote it in its error messages.
        let is_hidden = self.hidden.iter().any(|hidden| real.starts_with(hidden));
        if is_hidden
            && self.languages.is_source(path)
            && !self.languages.is_code(&real)
            && Shebang::of(&content::first_bytes(&real)).is_none()
        {
            return Err(Error::Compile("the source is a link to test data".to_owned()));
        }
        let folder = real.parent().unwrap_or(&real);
        let main = folder.join(path.file_name().unwrap_or_default());
        let mut found = Tree::from([(main.clone(), self.read(path)?)]);
        let root = self.root_or(folder);
        let linked = self.files.linked.clone();
        let is_in_reach = |real: &Path| real.starts_with(&root) || linked.contains(real);
        let mut notes = Vec::new();
        let (mut unread, mut searched) = (vec![main.clone()], BTreeSet::new());
        while let (Some(file), Some(language)) = (unread.pop(), self.languages.of_file(path)) {
            let source = text::decode(&found[&file]);
            let headers = if language.headers.is_empty() { vec![] } else { imports::headers(&file, &source) };
            let modules = imports::modules(language, folder, &file, &source);
            let headers = headers.into_iter().map(|path| (path, &language.headers));
            for (wanted, extensions) in
                headers.chain(modules.into_iter().map(|path| (path, &language.extensions)))
            {
                let is_allowed = |real: PathBuf| {
                    is_in_reach(&real)
                        && real.is_file()
                        && self.languages.extension_among(&real, extensions).is_some()
                        && !(self.languages.is_source(&real) && self.may_be_test_data(&real, folder))
                };
                let is_new = searched.insert(wanted.clone()) && !found.contains_key(&wanted);
                if let Some(written) = self.files.written_headers.get(&wanted) {
                    found.insert(wanted, written.clone().into_bytes());
                } else if is_new && wanted.canonicalize().is_ok_and(is_allowed) {
                    self.count_entry()?;
                    found.insert(wanted.clone(), self.read(&wanted)?);
                    unread.push(wanted);
                } else if is_new
                    && wanted.is_symlink()
                    && wanted.canonicalize().is_ok_and(|real| !is_in_reach(&real))
                {
                    notes.push(left_out(wanted.strip_prefix(folder).unwrap_or(&wanted)));
                }
            }
        }
        let base =
            folder.ancestors().find(|base| found.keys().all(|path| path.starts_with(base))).unwrap_or(folder);
        let name = |path: &Path| path.strip_prefix(base).unwrap_or(path).to_owned();
        let tree = found.into_iter().map(|(path, content)| (name(&path), content)).collect();
        Ok(Gathered { tree, single_file: Some(name(&main)), notes, searched })
    }

    fn root_or(&self, folder: &Path) -> PathBuf {
        let root = self.files.root.as_ref().and_then(|root| root.canonicalize().ok());
        root.unwrap_or_else(|| folder.to_owned())
    }

    fn count_entry(&mut self) -> Result<(), Error> {
        self.entries += 1;
        if self.entries > MAX_FILES {
            return Err(Error::Compile(format!("the program has more than the limit of {MAX_FILES} files")));
        }
        Ok(())
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let file = text::open_regular(path).map_err(Error::unreadable(path))?;
        let length = file.metadata().map_err(Error::unreadable(path))?.len();
        self.bytes = self.bytes.saturating_add(length);
        if self.bytes > MAX_BYTES {
            let limit = units::show_size(MAX_BYTES);
            return Err(Error::Compile(format!("the program's files are larger than the limit of {limit}")));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(length).read_to_end(&mut bytes).map_err(Error::unreadable(path))?;
        let is_named_source = self.files.language.is_some() && path == self.files.path;
        let is_text = is_named_source || self.languages.is_text(path) || Shebang::of(&bytes).is_some();
        let mentions = |name| memchr::memmem::find(&bytes, format!("{{{{{name}}}}}").as_bytes()).is_some();
        let is_text = is_text || self.files.constants.keys().any(mentions);
        if is_text {
            bytes = content::clean(bytes, &self.files.constants);
            if self.files.recodes {
                content::recode(&mut bytes);
            }
        }
        Ok(bytes)
    }
}

fn left_out(link: &Path) -> String {
    format!("{} is left out: it is a link that leads outside the folder", link.display())
}

/// Whether an editor, an operating system or a build tool created it.
fn is_junk(entry: &DirEntry) -> bool {
    text::is_junk(&entry.file_name().to_string_lossy())
        || (entry.file_type().is_dir() && is_tool_folder(entry.path()))
}

/// Whether a folder is a build tool's output or a virtual environment, and so not part of a submission.
pub fn is_tool_folder(folder: &Path) -> bool {
    let name = content::name_of(folder);
    ["CMakeFiles", "venv", "site-packages"].contains(&name)
        || name.starts_with("cmake-build-")
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| folder.join(mark).exists())
}

/// The paths at which a source's headers and modules are looked for, whether or not they are there.
pub fn import_paths(languages: &Languages, source: &Path) -> BTreeSet<PathBuf> {
    Reader::new(&Files::at(source), languages, &[]).lone(source).map(|own| own.searched).unwrap_or_default()
}
