//! Gathers a program for a package, with its headers and modules, so that Kattis finds the same entry point.

use std::path::{Path, PathBuf};

use super::names::file_name;
use super::package::{self, Tree};
use super::{Error, Package};
use crate::base::text;
use crate::base::units::Limits;
use crate::engine::JudgeError;
use crate::model::Files;
use crate::toolchain::build::{self, Gathered};
use crate::toolchain::language::{Language, Languages};

pub struct Program<'a> {
    pub files: &'a Files,
    /// Its files. A lone source is in a subfolder of this tree if it includes `../x.h`.
    own: Gathered,
    /// `None` for a folder that has scripts, or no source.
    entry: Option<EntryPoint>,
    /// That of its entry point.
    pub language: Option<&'a Language>,
}

/// The file that starts a program.
struct EntryPoint {
    path: PathBuf,
    /// Its path in the package.
    exported: PathBuf,
    /// Other sources that Kattis could take for the entry point. Empty if all sources are compiled together.
    other_sources: Vec<PathBuf>,
}

impl<'a> Program<'a> {
    pub fn gather(package: &Package<'a>, files: &'a Files) -> Result<Self, Error> {
        let own = package.builder.gather(&Files { size_limit: None, ..files.clone() });
        let own = own.map_err(|cause| JudgeError::new(cause.to_string()).during(files.path.display()))?;
        let languages = package.builder.languages();
        let entry = EntryPoint::find(languages, files, &own);
        let declared = files.language.as_ref().and_then(|name| languages.named(name));
        let language = entry.as_ref().and_then(|entry| declared.or(languages.of_file(&entry.path)));
        Ok(Self { files, own, entry, language })
    }

    /// Whether it is one file that keeps its name, and so needs no folder.
    pub fn is_one_file(&self) -> bool {
        let keeps_name = |entry: &EntryPoint| entry.exported == allowed_name(&entry.path);
        self.own.single_file.is_some()
            && self.own.tree.len() == 1
            && self.entry.as_ref().is_some_and(keeps_name)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.own.tree.values().any(|text| memchr::memmem::find(text, word.as_bytes()).is_some())
    }

    /// Where the file that starts it lies, below the folder that it is copied to.
    pub fn main(&self) -> Option<&Path> {
        self.entry.as_ref().map(|entry| &*entry.exported)
    }

    /// Kattis starts the first source that is named `main`, or else the first of all. The error says which.
    pub fn check_entry_point(&self) -> Result<(), String> {
        let Some(EntryPoint { path, exported, other_sources }) = &self.entry else { return Ok(()) };
        let sources = other_sources.iter().chain([exported]);
        match sources.min_by_key(|source| (!is_main(source), source.as_os_str())) {
            Some(first) if first != exported => Err(format!(
                "Kattis would start its {}; name {} `main`, and nothing else",
                first.display(),
                path.display()
            )),
            _ => Ok(()),
        }
    }

    /// Whether it was given as a file, so that only that file is compiled.
    pub fn is_lone(&self) -> bool {
        self.own.single_file.is_some()
    }

    pub fn is_scripted(&self) -> bool {
        self.own.is_scripted()
    }

    /// Its files, by their paths in the package. Resources such as `testlib.h` lie beside the entry point.
    pub fn tree(&self) -> Result<Tree, Error> {
        let mut tree = Tree::new();
        for (name, content) in &self.own.tree {
            let renamed =
                self.entry.as_ref().filter(|entry| entry.path == *name).map(|entry| &entry.exported);
            let content =
                package::portable(content.clone()).map_err(Error::file("read", &self.files.path))?;
            tree.insert(renamed.unwrap_or(name).clone(), content);
        }
        let home = self.main().and_then(Path::parent).unwrap_or("".as_ref());
        let takes_headers = self.language.is_none_or(|language| !language.headers.is_empty());
        for resource in &self.files.resources {
            let folder = if resource.is_dir() { resource } else { resource.parent().unwrap_or(resource) };
            for file in package::files_below(resource)? {
                let name = home.join(file.strip_prefix(folder).unwrap_or(&file));
                if !tree.contains_key(&name) && (takes_headers || name.extension() != Some("h".as_ref())) {
                    tree.insert(name, package::read(&file)?);
                }
            }
        }
        Ok(tree)
    }

    /// The executable that the judge builds of it. `None` if its language makes none.
    pub fn executable(&self, package: &Package) -> Result<Option<Vec<u8>>, Error> {
        if let Some(given) = self.own.single_file.as_ref().and_then(|name| self.own.tree.get(name))
            && given.starts_with(package::ELF)
        {
            return Ok(Some(given.clone()));
        }
        if self.language.is_none_or(|language| language.run != ["{out}/main"]) {
            return Ok(None);
        }
        if cfg!(not(target_os = "linux")) {
            return Err(Error::NeedsLinux(self.files.path.clone()));
        }
        let built = package.builder.build(&self.files.clone().into(), None);
        let built =
            built.map_err(|cause| JudgeError::new(cause.to_string()).during(self.files.path.display()))?;
        let path = built.command(Limits::GENEROUS).program;
        std::fs::read(&path).map(Some).map_err(Error::file("read", &path))
    }
}

impl EntryPoint {
    fn find(languages: &Languages, files: &Files, own: &Gathered) -> Option<Self> {
        if own.is_scripted() {
            return None;
        }
        let mut path = build::primary_source(languages, files, own).ok()??;
        let language = languages.of_file(&path);
        let is_in_language =
            |file: &PathBuf| languages.of_file(file).map(|other| &other.key) == language.map(|own| &own.key);
        let mut other_sources = Vec::from_iter(own.tree.keys().filter(|file| is_in_language(file)).cloned());
        let starts_a_class = language.is_some_and(|language| takes(language, "{class}"));
        if starts_a_class && own.single_file.is_none() {
            // The builder finds the class in what it has compiled.
            let has_main =
                |file: &&PathBuf| build::class_with_main(&text::decode(&own.tree[*file])).is_some();
            path = std::iter::once(&path).chain(&other_sources).find(has_main).unwrap_or(&path).clone();
        }
        other_sources.retain(|source| *source != path);
        other_sources.extend(files.resources.iter().map(|file| beside(&path, file)).filter(is_in_language));

        let mut exported = if own.single_file.is_some() { allowed_name(&path) } else { path.clone() };
        // Kattis knows `.py`, but not `.PY`.
        let extension = languages.extension(&path).unwrap_or_default();
        if language.is_some() {
            exported.set_extension(&extension);
        }
        let rename = |stem: &str| path.with_file_name(stem).with_added_extension(&extension);
        match language {
            Some(language) if language.named_after_class => {
                // The compiler wants the public class's name, and Kattis starts the class of that name.
                let source = text::decode(&own.tree[&path]);
                exported =
                    build::public_class(&source).or(build::class_with_main(&source)).map_or(exported, rename);
            }
            Some(language) if takes(language, "{main}") => {
                let is_alone = other_sources.is_empty();
                // Rename it `main` if it is alone and imports its own name (`random.py`), or if it has other
                // sources beside it and none of them imports it.
                let is_needed = is_alone == is_imported(languages, files, own, &path);
                if is_needed && !other_sources.iter().any(|other| takes_the_name_main(other, &path)) {
                    exported = rename("main");
                }
            }
            _ if starts_a_class => {}
            _ => other_sources.clear(),
        }
        Some(Self { path, exported, other_sources })
    }
}

fn takes(language: &Language, placeholder: &str) -> bool {
    language.build.iter().chain(&language.run).any(|word| word.contains(placeholder))
}

/// Whether the file, or a module that it loads, has an import of the file's own name.
fn is_imported(languages: &Languages, files: &Files, own: &Gathered, path: &Path) -> bool {
    let source = if own.single_file.is_some() { files.path.clone() } else { files.path.join(path) };
    source.canonicalize().is_ok_and(|real| build::import_paths(languages, &real).contains(&real))
}

/// Whether it is a module or a package that is imported as `main` from beside `entry`.
fn takes_the_name_main(source: &Path, entry: &Path) -> bool {
    let below = source.strip_prefix(entry.parent().unwrap_or(entry));
    below.is_ok_and(|below| below.iter().next().is_some_and(|first| is_main(first.as_ref())))
}

fn is_main(path: &Path) -> bool {
    path.file_prefix().is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
}

/// Where a file goes that lies beside `source`.
fn beside(source: &Path, file: &Path) -> PathBuf {
    source.with_file_name(file_name(&file.file_name().unwrap_or_default().to_string_lossy()))
}

fn allowed_name(source: &Path) -> PathBuf {
    beside(source, source)
}
