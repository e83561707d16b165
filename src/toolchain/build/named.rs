//! Finds the files that a command line names, and the code that those load, but never test data.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::content::{self, Shebang, name_of};
use super::{Builder, choose, imports};
use crate::base::text;
use crate::toolchain::language::{self, Language, settle};

/// A class path may be the user's whole home folder.
const MAX_SEARCHED: usize = 20_000;
const MAX_FILES: usize = 2000;

pub struct Named<'a> {
    pub builder: &'a Builder,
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

impl<'a> Named<'a> {
    pub fn new(builder: &'a Builder, here: &'a Path, language: Option<&'a Language>) -> Self {
        let languages = language.into_iter().collect();
        let (tools, files, searched) = Default::default();
        Self { builder, here, languages, tools, files, searched, needs_folder: false }
    }

    pub fn note_tools(&mut self, script: &str) {
        let languages = &self.builder.languages;
        for word in content::words(script).filter(|word| languages.tool_of(name_of(word.as_ref())).is_some())
        {
            if self.tools.insert(word.to_owned()) {
                self.languages.extend(languages.of_command(name_of(word.as_ref())));
            }
        }
    }

    /// Returns the argument as it should read in another folder.
    pub fn add_argument(&mut self, arg: &OsStr) -> OsString {
        let (path, is_relative) = (self.here.join(arg), Path::new(arg).is_relative());
        if let Some(real) = self.add_code(&path) {
            return real.into();
        }
        if let Some(real) = path.canonicalize().ok().filter(|real| self.is_plain_data(real)) {
            self.files.extend([real, settle(&path)]);
            self.needs_folder |= is_relative;
            return arg.to_owned();
        }
        let text = arg.to_string_lossy();
        let mut folders = vec![self.here.to_owned()];
        for word in content::words(&text).chain([&*text]) {
            for folder in folders.clone() {
                let is_found = self.add_code(&folder.join(word)).is_some() | self.add_loaded(&folder, word);
                self.needs_folder |= is_found && !word.starts_with('/');
            }
            // As after `cd`.
            if word.chars().any(char::is_alphanumeric) && self.here.join(word).is_dir() {
                folders.push(self.here.join(word));
            }
        }
        arg.to_owned()
    }

    fn is_plain_data(&self, real: &Path) -> bool {
        let unseen = ["/proc", "/sys", "/dev"]
            .iter()
            .map(Path::new)
            .chain(self.builder.hidden.iter().map(PathBuf::as_path));
        real.is_file()
            && !content::is_named_as_case(real)
            && !unseen.into_iter().any(|folder| real.starts_with(folder))
    }

    /// Adds a source, script or executable with all that it loads, and returns its real path.
    fn add_code(&mut self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok().filter(|real| real.is_file() && !path.starts_with("/proc"))?;
        let start = content::start_of(&real);
        let shebang = Shebang::of(&start);
        if !(self.builder.languages.is_code(&real) || content::is_native(&start) || shebang.is_some()) {
            return None;
        }
        if self.files.len() < MAX_FILES && self.files.insert(real.clone()) {
            let by_shebang = shebang.as_ref().and_then(|it| self.builder.languages.of_command(it.name()));
            shebang.inspect(|shebang| self.note_tools(&shebang.program.to_string_lossy()));
            if let Some(language) = by_shebang.or_else(|| self.builder.languages.of_file(&real)) {
                self.add_imports(&real, language);
            }
        }
        self.files.insert(settle(path));
        Some(real)
    }

    /// A file is a stranger's word, so it reaches only the code in its own folder and beneath.
    fn add_imports(&mut self, file: &Path, language: &Language) {
        let (Some(folder), Ok(source)) = (file.parent(), text::read_settings(file)) else { return };
        let root = self
            .searched
            .iter()
            .find(|root| folder.starts_with(root))
            .cloned()
            .unwrap_or_else(|| folder.to_owned());
        let is_inside = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real.starts_with(&root));
        if language.shell {
            self.note_tools(&source);
            for word in content::words(&source) {
                // What follows `$(dirname "$0")` or `$HERE`.
                let beside = folder.join(word.split_once('/').map_or(word, |(_, rest)| rest));
                let plain = self.here.join(word);
                let is_found =
                    is_inside(&plain) && (self.add_code(&plain).is_some() | self.add_loaded(self.here, word));
                self.needs_folder |= is_found && !word.starts_with('/');
                [beside, folder.join(word)]
                    .iter()
                    .filter(|it| is_inside(it))
                    .for_each(|it| _ = self.add_code(it));
            }
        } else if let Some(imports) = language::pattern(&language.imports) {
            let names = choose::modules(&imports, &source);
            let mut bases = BTreeSet::from([root.clone(), folder.to_owned()]);
            for name in names {
                for base in bases.clone() {
                    for module in module_files(language, &base, name).iter().filter(|it| is_inside(it)) {
                        self.searched.insert(root.clone());
                        self.add_code(module);
                    }
                    // As in `from package import module`.
                    bases.extend(
                        Some(base.join(name.trim_start_matches('.').replace('.', "/")))
                            .filter(|it| it.is_dir()),
                    );
                }
            }
        }
    }

    /// Adds what a word means to a runtime: a folder of classes, a class, or a module.
    fn add_loaded(&mut self, folder: &Path, word: &str) -> bool {
        let mut is_found = false;
        for language in self.languages.clone() {
            let class = folder.join(word.replace('.', "/"));
            let is_class =
                !word.starts_with('.') && language.loads.iter().any(|it| class.with_extension(it).is_file());
            let place = if is_class { folder.to_owned() } else { folder.join(word.trim_end_matches('*')) };
            if !language.loads.is_empty() && place.is_dir() {
                let entries = WalkDir::new(&place).into_iter().filter_entry(|entry| {
                    entry.depth() == 0 || !text::is_junk(&entry.file_name().to_string_lossy())
                });
                for entry in entries.take(MAX_SEARCHED).flatten() {
                    let is_loaded = entry
                        .path()
                        .extension()
                        .is_some_and(|it| language.loads.iter().any(|own| it == own.as_str()));
                    is_found |= is_loaded && self.add_code(entry.path()).is_some();
                }
                self.searched.extend(place.canonicalize().ok().filter(|_| is_found));
            } else if !language.imports.is_empty() && !language.shell && !word.starts_with(['.', '/']) {
                for module in module_files(language, folder, word) {
                    self.searched.insert(settle(folder));
                    is_found |= self.add_code(&module).is_some();
                }
            }
        }
        is_found
    }
}

fn module_files(language: &Language, base: &Path, name: &str) -> Vec<PathBuf> {
    imports::module_paths(language, base, name).into_iter().filter(|path| path.is_file()).collect()
}
