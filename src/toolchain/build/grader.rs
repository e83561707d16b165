//! Joins a submission to the problem's grader, which holds the entry point and calls it.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use walkdir::WalkDir;

use super::content::name_of;
use super::gather::{Gathered, Reader, Tree};
use super::recipe::Recipe;
use super::{Builder, Error, imports, include, jvm};
use crate::base::text;
use crate::model::{Files, Grader};
use crate::toolchain::language::{Language, Languages};

/// The grader's entry file in this language.
pub fn entry<'a>(languages: &Languages, grader: &'a Grader, language: &Language) -> Option<&'a PathBuf> {
    let is_entry = |file: &Path, name: &str| {
        has_stem(file, name) && languages.extension_among(file, &language.extensions).is_some()
    };
    grader.entry_names.iter().find_map(|name| grader.files.iter().find(|file| is_entry(file, name)))
}

impl Builder {
    /// The name of the grader's entry file in this language, and all its files. `None` if it has none.
    pub fn grader_in(&self, grader: &Grader, language: &Language) -> Result<Option<(PathBuf, Tree)>, Error> {
        let Some(entry) = entry(&self.languages, grader, language) else { return Ok(None) };
        let files = Files::at(entry);
        let mut reader = Reader::new(&files, &self.languages, &self.hidden);
        let tree = grader_files(&self.languages, &mut reader, grader, entry, language)?;
        Ok(Some((entry.file_name().unwrap_or_default().into(), tree)))
    }
}

/// The language of a submission that is a lone header: that of a grader which could include it, C++ first.
pub fn language_of_header<'a>(
    languages: &'a Languages,
    grader: &Grader,
    own: &Gathered,
) -> Option<&'a Language> {
    let header = own.single_file.as_ref().filter(|file| !languages.is_source(file))?;
    let mut candidates = languages.get("cpp").into_iter().chain(languages.all());
    candidates.find(|language| {
        languages.extension_among(header, &language.headers).is_some()
            && entry(languages, grader, language).is_some()
    })
}

/// A package's `include` as a grader, for a lone file that its `main` calls but could not reach as it is: a
/// header, a module in another letter case, or a class in another package.
pub fn in_include(languages: &Languages, files: &Files, own: &Gathered) -> Option<Grader> {
    let (include, name) = (files.include.as_ref()?, own.single_file.as_ref()?);
    let (stem, source) = (name.file_stem()?.to_str()?, languages.of_file(name));
    let in_language = |language: &Language| {
        let folder = include::folder_for(languages, include, Some(language)).ok()??;
        let listed = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let files = Vec::from_iter(listed.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()));
        let is_replaced = files.iter().any(|file| has_stem(file, stem));
        let entry_names = vec!["grader".to_owned(), "main".to_owned()];
        let grader = Grader { files, entry_names, submission_name: String::new(), is_optional: true };
        let main = text::decode(&std::fs::read(entry(languages, &grader, language)?).ok()?).into_owned();
        let called = if language.named_after_class {
            let package = package_of(&text::decode(&own.tree[name]));
            let is_known = main.contains(package.trim_start_matches("package").trim_end_matches(';').trim());
            (!is_known && main.contains(stem)).then(|| stem.to_owned())
        } else {
            let wanted = match source {
                None => imports::headers(Path::new("main"), &main),
                Some(_) => imports::modules(language, Path::new(""), Path::new("main"), &main),
            };
            let found = wanted.iter().find(|path| path.as_os_str().eq_ignore_ascii_case(name))?;
            (source.is_none() || !wanted.contains(name)).then_some(found.file_stem()?.to_str()?.to_owned())
        };
        let submission_name = called.filter(|_| !is_replaced)?;
        Some(Grader { submission_name, ..grader })
    };
    let includes_it = |language: &&Language| languages.extension_among(name, &language.headers).is_some();
    let of_header = ["cpp", "c"].into_iter().filter_map(|key| languages.get(key)).filter(includes_it);
    source.into_iter().chain(of_header).find_map(in_language)
}

/// Why a submission that cannot be built with the grader is refused.
pub fn refusal(languages: &Languages, grader: &Grader, given: &str) -> Error {
    let entries =
        grader.files.iter().filter(|file| grader.entry_names.iter().any(|name| has_stem(file, name)));
    let mut names = Vec::from_iter(entries.filter_map(|file| Some(&*languages.of_file(file)?.name)));
    names.sort_unstable();
    names.dedup();
    Error::Compile(format!(
        "a submission is built with the problem's grader, so it must be a source in {}, not {given}",
        names.join(" or ")
    ))
}

pub fn recipe<'a>(
    builder: &Builder,
    reader: &mut Reader,
    (grader, entry): (&Grader, &Path),
    language: &'a Language,
    own: &Gathered,
) -> Result<Recipe<'a>, Error> {
    let languages = &builder.languages;
    let mut included = grader_files(languages, reader, grader, entry, language)?;
    let entry = PathBuf::from(entry.file_name().unwrap_or_default());
    let entry_source = text::decode(&included[&entry]).into_owned();
    let is_source = |name: &Path| languages.extension_among(name, &language.extensions).is_some();

    let mut tree = own.tree.clone();
    if own.single_file.is_none() {
        remove_own_graders(&mut tree, grader, &entry, is_source);
    }
    let sources = Vec::from_iter(tree.keys().filter(|name| is_source(name)).cloned());
    let named = sources.iter().find(|name| sources.len() == 1 || has_stem(name, &grader.submission_name));
    let (mut not_compiled, mut renamed) = (None, None);
    if let Some((given, content)) =
        own.single_file.as_ref().or(named).and_then(|name| tree.remove_entry(name))
    {
        // A grader may `#include` the submission, in place of being linked to it.
        let is_header = !is_source(&given) && languages.extension_among(&given, &language.headers).is_some();
        let wants_it = |name: &PathBuf| {
            has_stem(name, &grader.submission_name)
                && (is_header || is_source(name) || !tree.contains_key(name) && !included.contains_key(name))
        };
        let is_wanted_by_itself =
            |name: &PathBuf| imports::headers(&entry, &text::decode(&content)).contains(name);
        let headers =
            if language.headers.is_empty() { Vec::new() } else { imports::headers(&entry, &entry_source) };
        not_compiled = headers.into_iter().find(|name| wants_it(name) && !is_wanted_by_itself(name));
        let extension = language.extensions.first().cloned().unwrap_or_default();
        let module =
            language.is_called("rust").then(|| missing_module(&entry_source, &included, &tree)).flatten();
        let stem = module.unwrap_or(&grader.submission_name);
        let name = not_compiled.clone().unwrap_or_else(|| format!("{stem}.{extension}").into());
        // The grader's folder may hold a template under that name.
        included.retain(|other, _| {
            *other == entry
                || *other != name && !(is_source(other) && has_stem(other, &grader.submission_name))
        });
        // Messages keep the name of a header or a class, since the source must use it too.
        if name != given && is_source(&name) && !language.named_after_class {
            renamed = Some((name_of(&name).to_owned(), name_of(&given).to_owned()));
        }
        tree.insert(name, content);
    }
    if language.named_after_class {
        let main = tree.keys().find(|name| is_source(name) && has_stem(name, &grader.submission_name));
        let own_package = main.map(|main| package_of(&text::decode(&tree[main])));
        for (_, source) in tree.iter_mut().filter(|(name, _)| is_source(name)) {
            let mut text = text::decode(source).into_owned();
            // The submission joins the grader's package, whichever its author's editor chose. Its other packages stay.
            if own_package.as_ref().is_none_or(|own| *own == package_of(&text)) {
                text.replace_range(
                    jvm::package_statement(&text).unwrap_or_default(),
                    &package_of(&entry_source),
                );
                *source = text.into_bytes();
            }
        }
    }
    let own = Gathered { tree, single_file: None, ..own.clone() };
    let mut recipe = Recipe::in_language(builder, language, &own, included, entry.to_str())?;
    recipe.sources.retain(|source| Some(source) != not_compiled.as_ref());
    recipe.renamed_for_grader = renamed;
    Ok(recipe)
}

/// A folder often holds the sample grader, or a `main` with its author's own tests, beside the submission.
fn remove_own_graders(tree: &mut Tree, grader: &Grader, entry: &Path, is_source: impl Fn(&Path) -> bool) {
    let is_named = tree.keys().any(|name| is_source(name) && has_stem(name, &grader.submission_name));
    let is_grader = |name: &Path| {
        let starts_it = |stem: &String| has_stem(name, stem) && (is_named || has_stem(entry, stem));
        is_source(name)
            && !has_stem(name, &grader.submission_name)
            && grader.entry_names.iter().any(starts_it)
    };
    if tree.keys().any(|name| is_source(name) && !is_grader(name)) {
        tree.retain(|name, _| !is_grader(name));
    }
}

/// The one module that a Rust grader declares and no file gives. task-maker's graders call the submission `source`.
fn missing_module<'a>(source: &'a str, included: &Tree, own: &Tree) -> Option<&'a str> {
    let declaration = Regex::new(r"(?m)^\s*(?:pub\s+)?mod\s+(\w+)\s*;").ok()?;
    let is_given =
        |name: &str| included.keys().chain(own.keys()).any(|file| file.with_extension("").starts_with(name));
    let declared = declaration.captures_iter(source).filter_map(|found| Some(found.get(1)?.as_str()));
    if let [only] = Vec::from_iter(declared.filter(|name| !is_given(name)))[..] { Some(only) } else { None }
}

/// A Java source's `package` statement, or nothing.
fn package_of(source: &str) -> String {
    source[jvm::package_statement(source).unwrap_or_default()].to_owned()
}

/// The files in the entry file's folder and below it, and in the folders above it, but for other languages' sources.
fn grader_files(
    languages: &Languages,
    reader: &mut Reader,
    grader: &Grader,
    entry: &Path,
    language: &Language,
) -> Result<Tree, Error> {
    let (folder, mut tree) = (entry.parent().unwrap_or(entry), Tree::new());
    for file in &grader.files {
        let is_other_entry = file != entry && grader.entry_names.iter().any(|name| has_stem(file, name));
        let is_foreign = languages.is_source(file)
            && (is_other_entry || languages.extension_among(file, &language.extensions).is_none());
        let above =
            || file.parent().filter(|parent| folder.starts_with(parent)).and(file.file_name()).map(Path::new);
        if let Some(name) = file.strip_prefix(folder).ok().or_else(above).filter(|_| !is_foreign) {
            tree.insert(name.to_owned(), reader.read(file)?);
        }
    }
    Ok(tree)
}

fn has_stem(file: &Path, stem: &str) -> bool {
    file.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
}
