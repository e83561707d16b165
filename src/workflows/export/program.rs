//! Copies a program into a folder, with its headers and modules, so that the same file starts it as here.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Error, Package, file_name};
use crate::base::text;
use crate::engine::JudgeError;
use crate::model::Files;
use crate::toolchain::build::{self, Gathered};
use crate::toolchain::language::{Language, Languages};

pub struct Program<'a> {
    files: &'a Files,
    /// The paths below are among these. A lone source lies below the top if it includes `../x.h`.
    own: Gathered,
    /// `None` for a folder that has scripts, or no source.
    start: Option<Start>,
}

/// The file that starts a program.
struct Start {
    path: PathBuf,
    /// Its path in the package.
    exported: PathBuf,
    /// The other sources that Kattis could take for it. A language that is built whole has none.
    rivals: Vec<PathBuf>,
}

impl<'a> Program<'a> {
    pub fn gather(package: &Package, files: &'a Files) -> Result<Self, Error> {
        let own = package.builder.gather(&Files { size_limit: None, ..files.clone() });
        let own = own.map_err(|cause| JudgeError::new(cause.to_string()).during(files.path.display()))?;
        let start = Start::find(package.builder.languages(), files, &own);
        Ok(Self { files, own, start })
    }

    /// Whether it is one file that keeps its name, and so needs no folder.
    pub fn is_one_file(&self) -> bool {
        let keeps_name = |start: &Start| start.exported == allowed_name(&start.path);
        self.own.lone.is_some() && self.own.tree.len() == 1 && self.start.as_ref().is_some_and(keeps_name)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.own.tree.values().any(|text| memchr::memmem::find(text, word.as_bytes()).is_some())
    }

    /// Where the file that starts it lies, below the folder that it is copied to.
    pub fn main(&self) -> Option<&Path> {
        self.start.as_ref().map(|start| &*start.exported)
    }

    /// Kattis starts the first source that is named `main`, or else the first of all. The error says which.
    pub fn check_start(&self) -> Result<(), String> {
        let Some(Start { path, exported, rivals }) = &self.start else { return Ok(()) };
        let sources = rivals.iter().chain([exported]);
        match sources.min_by_key(|source| (!is_main(source), source.as_os_str())) {
            Some(first) if first != exported => Err(format!(
                "Kattis would start its {}; name {} `main`, and nothing else",
                first.display(),
                path.display()
            )),
            _ => Ok(()),
        }
    }

    pub fn copy(&self, package: &Package, folder: &str) -> Result<(), Error> {
        let place = |name: &Path| format!("{folder}/{}", name.display());
        match &self.start {
            Some(Start { path, exported, .. }) if self.own.lone.is_some() => {
                package.copy(&self.files.path, &place(exported))?;
                for resource in &self.files.resources {
                    package.copy(resource, &place(&beside(path, resource)))?;
                }
                let mut loaded = self.own.tree.iter().filter(|(name, _)| *name != path);
                loaded.try_for_each(|(name, content)| package.write(&place(name), content))
            }
            Some(Start { path, exported, .. }) => {
                package.copy(&self.files.path, folder)?;
                package.create(&place(exported), |to| fs::rename(package.root.join(place(path)), to))
            }
            None => package.copy(&self.files.path, folder),
        }
    }
}

impl Start {
    fn find(languages: &Languages, files: &Files, own: &Gathered) -> Option<Self> {
        if own.is_scripted() {
            return None;
        }
        let mut path = build::primary_source(languages, files, own).ok()??;
        let language = languages.of_file(&path);
        let is_in_language =
            |it: &PathBuf| languages.of_file(it).map(|it| &it.key) == language.map(|it| &it.key);
        let mut rivals = Vec::from_iter(own.tree.keys().filter(|it| is_in_language(it)).cloned());
        let starts_a_class = language.is_some_and(|it| takes(it, "{class}"));
        if starts_a_class && own.lone.is_none() {
            // The builder finds the class in what it has compiled.
            let has_main = |it: &&PathBuf| build::class_with_main(&text::decode(&own.tree[*it])).is_some();
            path = std::iter::once(&path).chain(&rivals).find(has_main).unwrap_or(&path).clone();
        }
        rivals.retain(|source| *source != path);
        rivals.extend(files.resources.iter().map(|it| beside(&path, it)).filter(is_in_language));

        let mut exported = if own.lone.is_some() { allowed_name(&path) } else { path.clone() };
        // Kattis knows `.py`, but not `.PY`.
        let ending = languages.extension(&path).unwrap_or_default();
        if language.is_some() {
            exported.set_extension(&ending);
        }
        let rename = |stem: &str| path.with_file_name(stem).with_added_extension(&ending);
        match language {
            Some(language) if language.named_after_class => {
                // The compiler wants the public class's name, and Kattis starts the class of that name.
                let source = text::decode(&own.tree[&path]);
                exported =
                    build::public_class(&source).or(build::class_with_main(&source)).map_or(exported, rename);
            }
            Some(language) if takes(language, "{main}") => {
                let is_alone = rivals.is_empty();
                // InteractorDrain, `random.py` would import itself. Among others, one of them needs it by its name.
                let is_needed = is_alone == is_imported(languages, files, own, &path);
                if is_needed && !rivals.iter().any(|rival| takes_the_name_main(rival, &path)) {
                    exported = rename("main");
                }
            }
            _ if starts_a_class => {}
            _ => rivals.clear(),
        }
        Some(Self { path, exported, rivals })
    }
}

fn takes(language: &Language, placeholder: &str) -> bool {
    language.build.iter().chain(&language.run).any(|word| word.contains(placeholder))
}

/// Whether the file, or a module that it loads, has an import of the file's own name.
fn is_imported(languages: &Languages, files: &Files, own: &Gathered, path: &Path) -> bool {
    let source = if own.lone.is_some() { files.path.clone() } else { files.path.join(path) };
    source.canonicalize().is_ok_and(|real| build::sought_by(languages, &real).contains(&real))
}

/// Whether it is a module or a package that is imported as `main` from beside `start`.
fn takes_the_name_main(source: &Path, start: &Path) -> bool {
    let below = source.strip_prefix(start.parent().unwrap_or(start));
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
