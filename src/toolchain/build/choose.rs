//! Decides which languages a program may be in, and which of its files starts it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Error;
use super::content::{self, Shebang};
use super::gather::{Gathered, Tree};
use crate::base::text;
use crate::model::Files;
use crate::toolchain::language::{self, Language, Languages};

/// The languages to try in turn. The last resort, which must be installed if no other is, comes apart.
pub struct Choice<'a> {
    pub order: Vec<&'a Language>,
    pub usual: &'a Language,
}

/// `None` if the table has no language for these files.
pub fn choose<'a>(
    languages: &'a Languages,
    files: &Files,
    own: &Gathered,
) -> Result<Option<Choice<'a>>, Error> {
    let (usual, asked, main) = if let Some(name) = &files.language {
        let unknown = || {
            let known: Vec<_> = languages.all().map(|language| language.key.as_str()).collect();
            let settings = Languages::settings_path();
            Error::Unsupported(format!(
                "the language `{name}` is not one of {}; add it to {}",
                known.join(", "),
                settings.display()
            ))
        };
        (languages.named(name).ok_or_else(unknown)?, Some(name.as_str()), None)
    } else {
        let Some(main) = telling_file(languages, files, own)? else { return Ok(None) };
        let by_ending = languages.of_file(&main);
        // `#!/usr/bin/python` is as old as Python 2, and says no more than the ending does.
        let by_shebang = Shebang::of(&own.tree[&main])
            .filter(|shebang| {
                by_ending.is_none_or(|it| !it.commands.is_empty() && shebang.name() != "python")
            })
            .map(|shebang| languages.of_command(shebang.name()));
        match (by_shebang, by_ending) {
            (Some(Some(language)), _) => (language, Some(language.key.as_str()), None),
            (None, Some(language)) => (language, None, Some(main)),
            (Some(None), Some(language)) if own.lone.is_none() => (language, None, Some(main)),
            _ => return Ok(None),
        }
    };
    let ending = main.as_deref().and_then(|main| languages.ending(main));
    let is_allowed = |language: &&Language| match asked {
        Some(name) => language.is_called(name),
        None => ending.as_ref().is_some_and(|ending| language.endings.contains(ending)),
    };
    let preferred = files.prefer.iter().chain(languages.preferred()).filter_map(|key| languages.get(key));
    let mut order: Vec<&Language> = Vec::new();
    for language in preferred.filter(is_allowed).chain([usual]) {
        if !order.iter().any(|known| known.key == language.key) {
            order.push(language);
        }
    }
    order.sort_by_key(|language| !shows_signs(language, &own.tree));
    Ok(Some(Choice { order, usual }))
}

/// The file whose ending and first line tell the language.
pub fn telling_file(languages: &Languages, files: &Files, own: &Gathered) -> Result<Option<PathBuf>, Error> {
    let entry = files.entry.as_ref().map(PathBuf::from).filter(|entry| own.tree.contains_key(entry));
    if let Some(file) = own.lone.clone().or(entry) {
        return Ok(Some(file));
    }
    let mut by_language: BTreeMap<&str, Vec<PathBuf>> = BTreeMap::new();
    for name in own.tree.keys() {
        if let Some(language) = languages.of_file(name) {
            by_language.entry(&language.key).or_default().push(name.clone());
        }
    }
    let folder = files.path.file_name().unwrap_or_default();
    // Helpers in a shell, or tools in a subfolder, do not outvote a source at the top.
    let weight = |language: &Language, sources: &[PathBuf]| {
        let at_top = sources.iter().filter(|name| name.components().count() == 1);
        Reverse((
            at_top.clone().any(|name| is_named_main(name)),
            at_top.clone().any(|name| name.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(folder))),
            sources.iter().any(|name| is_prominent(name)),
            sources.iter().any(|name| is_named_main(name)),
            !language.shell,
            at_top.count(),
            sources.len(),
        ))
    };
    let mut ranked: Vec<_> = by_language
        .iter()
        .filter_map(|(key, sources)| {
            languages.get(key).map(|language| (weight(language, sources), language, sources))
        })
        .collect();
    ranked.sort_by_key(|(weight, ..)| *weight);
    match &ranked[..] {
        [] => Ok(None),
        [(first, one, _), (second, other, _), ..] if first == second => Err(Error::Compile(format!(
            "the folder holds as much {} as {}; name the file that starts the program `main`, or remove the rest",
            one.name, other.name
        ))),
        [(_, language, sources), ..] => Ok(main_file(language, sources, &own.tree)),
    }
}

/// Whether the source calls, without defining it, a function that only this dialect has.
fn shows_signs(language: &Language, tree: &Tree) -> bool {
    let has =
        |text: String| tree.values().any(|source| memchr::memmem::find(source, text.as_bytes()).is_some());
    let is_defined =
        |sign| [format!("def {sign}"), format!("{sign} ="), format!("{sign}=")].into_iter().any(has);
    language.signs.iter().any(|sign| has(format!("{sign}(")) && !is_defined(sign))
}

/// Whether a source lies at the top, and is not named as the scripts that build or test a program are.
fn is_prominent(name: &Path) -> bool {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_helper = ["build", "compile", "conftest", "make", "run", "setup"].contains(&&*stem);
    name.components().count() == 1 && !is_helper && !stem.starts_with("test")
}

pub fn is_named_main(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}

/// The source among a problem's `included` ones that calls the submission, and not the other way round.
pub fn driver(
    language: &Language,
    included: &[PathBuf],
    sources: &[PathBuf],
    tree: &Tree,
) -> Option<PathBuf> {
    let is_submitted = |module: &str| {
        let mut submitted = sources.iter().filter(|name| !included.contains(name));
        submitted.any(|name| name.file_stem() == Path::new(module).file_stem())
    };
    let imports_submission = |name: &&PathBuf| {
        let (imports, text) = (language::pattern(&language.imports), text::decode(&tree[*name]));
        imports.is_some_and(|imports| modules(&imports, &text).into_iter().any(is_submitted))
    };
    included
        .iter()
        .find(|name| is_named_main(name))
        .or_else(|| included.iter().find(imports_submission))
        .cloned()
}

/// The source that is named as the main one, or else looks most like it.
pub fn main_file(language: &Language, sources: &[PathBuf], tree: &Tree) -> Option<PathBuf> {
    if let [only] = sources {
        return Some(only.clone());
    }
    let patterns: Vec<_> = language.main.iter().filter_map(|main| language::pattern(main)).collect();
    let imports = language::pattern(&language.imports);
    let texts: Vec<_> = sources.iter().map(|name| text::decode(&tree[name])).collect();
    let imported: Vec<_> =
        texts.iter().flat_map(|text| imports.iter().flat_map(|it| modules(it, text))).collect();
    let rank = |(name, text): &(&PathBuf, &std::borrow::Cow<str>)| {
        let stem = name.file_stem().unwrap_or_default();
        let is_imported = imported.iter().any(|module| Path::new(module).file_stem() == Some(stem));
        let looks = patterns.iter().position(|pattern| pattern.is_match(text)).unwrap_or(usize::MAX);
        let could_start = looks != usize::MAX || language.run.iter().any(|word| word == "{main}");
        let depth = name.components().count();
        let leads = is_prominent(name) && could_start && !is_imported;
        (leads, (stem != "__main__", !is_named_main(name), depth, is_imported, looks))
    };
    let mut ranked: Vec<_> = sources.iter().zip(&texts).map(|source| (rank(&source), source.0)).collect();
    if ranked.iter().any(|((leads, _), _)| *leads) {
        ranked.retain(|(_, name)| name.components().count() == 1);
    }
    ranked.into_iter().min_by_key(|((_, rank), _)| *rank).map(|(_, name)| name.clone())
}

/// The words that a source's imports hold.
pub fn modules<'a>(imports: &regex_lite::Regex, source: &'a str) -> Vec<&'a str> {
    let found = imports.captures_iter(source).filter_map(|captures| captures.get(1));
    found.flat_map(|names| content::words(names.as_str())).collect()
}
