//! Finds what a command line needs in the sandbox: the files that it names and the code that they load.
//! Test data is never included.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use tracing::debug;
use walkdir::WalkDir;

use super::content::{self, Shebang, name_of};
use super::{Builder, choose, imports};
use crate::base::text;
use crate::toolchain::language::{self, Language, canonicalize_parent};

/// Bounds the search of a class path, which may be the user's whole home folder.
const MAX_SEARCHED_ENTRIES: usize = 20_000;
const MAX_FILES: usize = 2000;
const IN_COMMAND: &str = "the command names it";

pub struct CommandDependencies<'a> {
    builder: &'a Builder,
    here: &'a Path,
    /// The languages of the programs that it starts.
    pub languages: Vec<&'a Language>,
    /// The words that name a compiler or runtime.
    pub tools: BTreeSet<String>,
    pub files: BTreeSet<PathBuf>,
    /// Folders in which a runtime looks for modules.
    pub searched: BTreeSet<PathBuf>,
    /// Whether it has relative paths that cannot be rewritten, and so must run in the user's folder.
    pub needs_folder: bool,
}

impl<'a> CommandDependencies<'a> {
    pub fn new(builder: &'a Builder, here: &'a Path, language: Option<&'a Language>) -> Self {
        let languages = language.into_iter().collect();
        let (tools, files, searched) = Default::default();
        Self { builder, here, languages, tools, files, searched, needs_folder: false }
    }

    pub fn add_tools(&mut self, script: &str) {
        let languages = &self.builder.languages;
        for word in content::words(script).filter(|word| languages.tool_of(name_of(word.as_ref())).is_some())
        {
            if self.tools.insert(word.to_owned()) {
                self.languages.extend(languages.of_command(name_of(word.as_ref())));
            }
        }
    }

    /// Returns whether the file is new.
    pub fn add_file(&mut self, path: PathBuf, reason: &str) -> bool {
        if !self.files.contains(&path) {
            debug!("the file {path:?} is visible: {reason}");
        }
        self.files.insert(path)
    }

    fn add_searched(&mut self, folder: PathBuf) {
        if self.searched.insert(folder.clone()) {
            debug!("the folder {folder:?} can be listed: the runtime looks for modules or classes in it");
        }
    }

    /// Adds what an argument names, and returns the argument rewritten to work from another folder.
    pub fn add_argument(&mut self, arg: &OsStr) -> OsString {
        let (path, is_relative) = (self.here.join(arg), Path::new(arg).is_relative());
        if let Some(real) = self.add_code(&path, IN_COMMAND) {
            return real.into();
        }
        if let Some(real) = path.canonicalize().ok().filter(|real| self.is_plain_data(real)) {
            self.add_file(real, IN_COMMAND);
            self.add_file(canonicalize_parent(&path), IN_COMMAND);
            self.needs_folder |= is_relative;
            return arg.to_owned();
        }
        let text = arg.to_string_lossy();
        let mut folders = vec![self.here.to_owned()];
        for word in content::words(&text).chain([&*text]) {
            for folder in folders.clone() {
                self.add_word(&folder, word, IN_COMMAND);
            }
            // Also resolve later words in this folder, as after `cd`.
            if word.chars().any(char::is_alphanumeric) && self.here.join(word).is_dir() {
                folders.push(self.here.join(word));
            }
        }
        arg.to_owned()
    }

    /// Adds the code that a word names, as a path in `folder` or as a class or module there.
    fn add_word(&mut self, folder: &Path, word: &str, reason: &str) {
        let is_found = self.add_code(&folder.join(word), reason).is_some() | self.add_loaded(folder, word);
        self.needs_folder |= is_found && !word.starts_with('/');
    }

    fn is_plain_data(&self, real: &Path) -> bool {
        let is_hidden = self.builder.hidden.iter().any(|folder| real.starts_with(folder))
            || ["/proc", "/sys", "/dev"].iter().any(|folder| real.starts_with(folder));
        real.is_file() && !content::is_named_as_case(real) && !is_hidden
    }

    /// Adds a source, script or executable with all that it loads, and returns its real path.
    fn add_code(&mut self, path: &Path, reason: &str) -> Option<PathBuf> {
        let real = path.canonicalize().ok().filter(|real| real.is_file() && !path.starts_with("/proc"))?;
        let start = content::first_bytes(&real);
        let shebang = Shebang::of(&start);
        if !(self.builder.languages.is_code(&real) || content::is_native(&start) || shebang.is_some()) {
            return None;
        }
        if self.files.len() < MAX_FILES && self.add_file(real.clone(), reason) {
            let by_shebang =
                shebang.as_ref().and_then(|shebang| self.builder.languages.of_command(shebang.name()));
            shebang.inspect(|shebang| self.add_tools(&shebang.program.to_string_lossy()));
            if let Some(language) = by_shebang.or_else(|| self.builder.languages.of_file(&real)) {
                self.add_imports(&real, language);
            }
        }
        self.add_file(canonicalize_parent(path), reason);
        Some(real)
    }

    /// Adds what a source loads. The source is untrusted, so imports are followed only inside its folder.
    fn add_imports(&mut self, file: &Path, language: &Language) {
        let (Some(folder), Ok(source)) = (file.parent(), text::read_settings(file)) else { return };
        let root =
            self.searched.iter().find(|root| folder.starts_with(root)).map_or(folder, |root| root).to_owned();
        let reason = &format!("{file:?} loads it");
        let is_inside = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real.starts_with(&root));
        if language.shell {
            self.add_tools(&source);
            for word in content::words(&source) {
                if is_inside(&self.here.join(word)) {
                    self.add_word(self.here, word, reason);
                }
                // Also try it without its first component, which may be `$(dirname "$0")` or `$HERE`.
                let beside = folder.join(word.split_once('/').map_or(word, |(_, rest)| rest));
                for path in [beside, folder.join(word)].into_iter().filter(is_inside) {
                    self.add_code(&path, reason);
                }
            }
        } else if let Some(imports) = language::pattern(&language.imports) {
            let mut bases = BTreeSet::from([root.clone(), folder.to_owned()]);
            for name in choose::modules(&imports, &source) {
                for base in bases.clone() {
                    for module in module_files(language, &base, name).filter(is_inside) {
                        self.add_searched(root.clone());
                        self.add_code(&module, reason);
                    }
                    // Also resolve later names in this package, as in `from package import module`.
                    let package = base.join(name.trim_start_matches('.').replace('.', "/"));
                    bases.extend(package.is_dir().then_some(package));
                }
            }
        }
    }

    /// Adds the class path, class or module that a word names, and returns whether there is one.
    fn add_loaded(&mut self, folder: &Path, word: &str) -> bool {
        let mut is_found = false;
        for language in self.languages.clone() {
            let class = folder.join(word.replace('.', "/"));
            let is_class = !word.starts_with('.')
                && language.loads.iter().any(|loaded| class.with_extension(loaded).is_file());
            let class_path =
                if is_class { folder.to_owned() } else { folder.join(word.trim_end_matches('*')) };
            if !language.loads.is_empty() && class_path.is_dir() {
                let entries = WalkDir::new(&class_path).into_iter().filter_entry(|entry| {
                    entry.depth() == 0 || !text::is_junk(&entry.file_name().to_string_lossy())
                });
                for entry in entries.take(MAX_SEARCHED_ENTRIES).flatten() {
                    let extension = entry.path().extension().unwrap_or_default();
                    is_found |= language.loads.iter().any(|loaded| extension == loaded.as_str())
                        && self.add_code(entry.path(), "it is on the class path").is_some();
                }
                if let (true, Ok(real)) = (is_found, class_path.canonicalize()) {
                    self.add_searched(real);
                }
            } else if !language.imports.is_empty() && !language.shell && !word.starts_with(['.', '/']) {
                for module in module_files(language, folder, word) {
                    self.add_searched(canonicalize_parent(folder));
                    is_found |= self.add_code(&module, "it is named as a module").is_some();
                }
            }
        }
        is_found
    }
}

fn module_files(language: &Language, base: &Path, name: &str) -> impl Iterator<Item = PathBuf> {
    imports::module_paths(language, base, name).into_iter().filter(|path| path.is_file())
}
