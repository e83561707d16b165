//! One file of a hand-in: whether a program starts in it, and which other files it uses.

use std::path::Path;

use super::item::{self, Item, Kind};
use super::{Importer, normalized};
use crate::contest::listing;
use crate::toolchain::language::{self, Language};

/// The file, folder or zip whose name says which problem a file is for.
#[derive(Clone)]
pub struct Match {
    pub problem: usize,
    pub shown: String,
}

pub struct File<'a> {
    /// Named by its path in the hand-in.
    pub item: Item,
    /// Without folder and extension, and normalized.
    pub stem: String,
    pub matched: Option<Match>,
    /// Why it cannot be read.
    pub flaw: Option<String>,
    pub is_program: bool,
    pub language: Option<&'a Language>,
    /// Whether a program starts in it, and it is not only a part of one.
    pub is_start: bool,
    has_main: bool,
    /// Its code, and the part of that which can name another source, both in lower case.
    text: String,
    imports: Option<String>,
}

impl<'a> File<'a> {
    pub fn new(importer: &Importer<'a>, item: Item, matched: Option<Match>, flaw: Option<String>) -> Self {
        let language = importer.languages.of_file(item.name.as_ref()).filter(|_| !item.is_container());
        let is_code = item.kind == Kind::File && importer.languages.is_text(item.name.as_ref());
        let text = is_code.then(|| listing::text_of(&item.path)).flatten().unwrap_or_default();
        let imports = language.and_then(|language| language::pattern(&language.imports)).map(|pattern| {
            let statements = pattern.captures_iter(&text).filter_map(|found| Some(found.get(1)?.as_str()));
            Vec::from_iter(statements).join("\n").to_lowercase()
        });
        let text = text.to_lowercase();
        let has_main =
            imports.is_none() && after_word(&text, "main").any(|rest| rest.trim_start().starts_with('('));
        let stem = normalized(item::stem(item.base_name()));
        let is_program = language.is_some() || importer.is_program(&item);
        Self { item, stem, matched, flaw, is_program, language, is_start: false, has_main, text, imports }
    }

    pub fn folder(&self) -> &Path {
        Path::new(&self.item.name).parent().unwrap_or(Path::new(""))
    }

    pub fn is_among(&self, files: &[&File]) -> bool {
        files.iter().any(|file| std::ptr::eq(self, *file))
    }

    pub fn may_be_for(&self, problem: usize) -> bool {
        self.matched.as_ref().is_none_or(|matched| matched.problem == problem)
    }

    pub fn is_named_main(&self) -> bool {
        matches!(&*self.stem, "main" | "__main__")
    }

    pub fn is_test(&self) -> bool {
        self.stem.starts_with("test") || self.stem.trim_end_matches('s').ends_with("test")
    }

    pub fn is_in_language_of(&self, other: &File) -> bool {
        self.language.zip(other.language).is_some_and(|(own, other)| own.key == other.key)
    }

    /// Whether its language finds a program's other sources by imports, and not by being given them all.
    pub fn is_script(&self) -> bool {
        self.imports.is_some()
    }

    /// A script starts a program unless another imports it. Any other source must have `main`, if one has.
    pub fn starts_a_program(&self, files: &[File]) -> bool {
        let mut others = files.iter().filter(|it| !it.is_among(&[self]) && it.is_in_language_of(self));
        let is_part = |other: &File| match self.is_script() {
            true => !self.is_named_main() && !other.is_test() && other.uses(self),
            false => other.has_main,
        };
        self.is_program && (self.has_main || !others.any(is_part))
    }

    /// Whether its code names the other file: a source by its stem, a package by its folder, the rest in full.
    fn uses(&self, other: &File) -> bool {
        if other.language.is_none() {
            return after_word(&self.text, &other.item.base_name().to_lowercase()).next().is_some();
        }
        let is_package = ["__init__", "index", "mod"].contains(&&*other.stem);
        let package = other.item.name.rsplit('/').nth(1).filter(|_| is_package).map(normalized);
        let names = self.imports.as_ref().unwrap_or(&self.text);
        (self.language.is_none() || self.is_in_language_of(other))
            && !(other.has_main && other.is_named_main())
            && package.iter().chain([&other.stem]).any(|name| after_word(names, name).next().is_some())
    }

    /// This file, and all that it uses in turn. Of files with the same name, the nearest is taken.
    pub fn parts<'f>(&'f self, files: &'f [File<'a>]) -> Vec<&'f File<'a>> {
        let (mut parts, mut next) = (vec![self], 0);
        while let Some(&user) = parts.get(next) {
            let shared = |file: &File| {
                let beside = user.folder().join(file.item.base_name());
                beside.iter().zip(Path::new(&file.item.name)).take_while(|(a, b)| a == b).count()
            };
            let used = Vec::from_iter(files.iter().filter(|file| user.uses(file)));
            for file in &used {
                let is_nearer = |other: &&File| {
                    other.item.base_name() == file.item.base_name() && shared(other) > shared(file)
                };
                if (file.is_script() || !used.iter().any(is_nearer)) && !file.is_among(&parts) {
                    parts.push(file);
                }
            }
            next += 1;
        }
        parts
    }
}

/// The text after each place where the word stands by itself.
fn after_word<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = &'t str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let starts = text.match_indices(word).filter(move |&(at, _)| !text[..at].ends_with(is_in_word));
    starts.map(|(at, word)| &text[at + word.len()..]).filter(move |rest| !rest.starts_with(is_in_word))
}
