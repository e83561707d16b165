//! Chooses a program's language and entry file, and describes each choice that was a guess.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Error;
use super::content::{self, Shebang};
use super::gather::{Gathered, Tree};
use crate::base::text;
use crate::model::Files;
use crate::toolchain::language::{self, Language, Languages};

pub struct Choice<'a> {
    /// The languages to try in turn, each with what was guessed in putting it there.
    pub order: Vec<(&'a Language, Vec<String>)>,
    /// The last resort, which must be installed if no other is.
    pub default: &'a Language,
}

/// `None` if the table has no language for these files.
pub fn choose<'a>(
    languages: &'a Languages,
    files: &Files,
    own: &Gathered,
) -> Result<Option<Choice<'a>>, Error> {
    let mut others = BTreeSet::new();
    let (default, requested, main) = if let Some(name) = &files.language {
        let unknown = || {
            let known = Vec::from_iter(languages.all().map(|language| language.key.as_str())).join(", ");
            let file = Languages::settings_path().display().to_string();
            Error::Unsupported(format!("the language `{name}` is not one of {known}; add it to {file}"))
        };
        (languages.named(name).ok_or_else(unknown)?, Some(name.as_str()), None)
    } else {
        let Some(main) = primary_source(languages, files, own)? else { return Ok(None) };
        let by_extension = languages.of_file(&main);
        if declared_source(files, own).is_none() {
            let sources = own.tree.keys().filter(|name| is_alternative(name, &main));
            others.extend(sources.filter_map(|name| Some(languages.of_file(name)?.name.clone())));
            others.retain(|name| by_extension.is_none_or(|language| language.name != *name));
        }
        // Ignore `#!/usr/bin/python`, which may mean Python 2 or 3.
        let overrides_extension = |shebang: &Shebang| {
            by_extension.is_none_or(|language| !language.commands.is_empty() && shebang.name() != "python")
        };
        let shebang = Shebang::of(&own.tree[&main]).filter(overrides_extension);
        match (shebang.map(|shebang| languages.of_command(shebang.name())), by_extension) {
            (Some(Some(language)), _) => (language, Some(language.key.as_str()), None),
            (None, Some(language)) => (language, None, Some(main)),
            (Some(None), Some(language)) if own.single_file.is_none() => (language, None, Some(main)),
            _ => return Ok(None),
        }
    };
    let extension = main.as_deref().and_then(|main| languages.extension(main));
    let is_allowed = |language: &&Language| match requested {
        Some(name) => language.is_called(name),
        None => extension.as_ref().is_some_and(|extension| language.extensions.contains(extension)),
    };
    let preferred = files.prefer.iter().chain(languages.preferred()).filter_map(|key| languages.get(key));
    let mut order: Vec<&Language> = Vec::new();
    for language in preferred.filter(is_allowed).chain([default]) {
        if !order.iter().any(|known| known.key == language.key) {
            order.push(language);
        }
    }
    let others = Vec::from_iter(others);
    let marker = |language| dialect_marker(language, &own.tree);
    let is_first_marked = marker(order[0]).is_some();
    order.sort_by_key(|language| marker(language).is_none());
    let with_guesses = |language: &'a Language| {
        let reason = marker(language).filter(|_| !is_first_marked).map(|name| format!("it calls {name}()"));
        let dialect = reason.map(|reason| dialect_guess(language, &reason));
        let among_others = guess("language", &language.name, others.clone(), "--language or --entry");
        (language, among_others.into_iter().chain(dialect).collect())
    };
    Ok(Some(Choice { order: order.into_iter().map(with_guesses).collect(), default }))
}

/// Tells the user what was chosen and how to override it. `None` if there were no `others` to choose from.
pub fn guess(what: &str, chosen: &str, mut others: Vec<String>, flag: &str) -> Option<String> {
    if others.len() > 3 {
        others.splice(2.., [format!("{} others", others.len() - 2)]);
    }
    let others = others.join(" or ");
    let note = format!("guessed that the {what} is {chosen}, not {others}; choose with {flag}");
    (!others.is_empty()).then(|| text::printable_line(&note).to_string())
}

pub fn dialect_guess(language: &Language, reason: &str) -> String {
    format!("run as {}, since {reason}; choose with --language", language.name)
}

/// The only file, or the one that `entry` names.
fn declared_source(files: &Files, own: &Gathered) -> Option<PathBuf> {
    own.single_file.clone().or(files
        .entry
        .as_ref()
        .map(PathBuf::from)
        .filter(|entry| own.tree.contains_key(entry)))
}

/// The file whose extension and `#!` line decide the language.
pub fn primary_source(
    languages: &Languages,
    files: &Files,
    own: &Gathered,
) -> Result<Option<PathBuf>, Error> {
    if let Some(file) = declared_source(files, own) {
        return Ok(Some(file));
    }
    let mut by_language = BTreeMap::new();
    for name in own.tree.keys() {
        if let Some(language) = languages.of_file(name) {
            by_language.entry(&language.key).or_insert((language, Vec::new())).1.push(name.clone());
        }
    }
    let folder = files.path.file_name().unwrap_or_default();
    // Rank the languages. A top-level source outranks shell scripts and the files in subfolders.
    let weight = |language: &Language, sources: &[PathBuf]| {
        let at_top = sources.iter().filter(|name| name.components().count() == 1);
        Reverse((
            at_top.clone().any(|name| is_named_main(name)),
            at_top.clone().any(|name| name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(folder))),
            sources.iter().any(|name| is_prominent(name)),
            sources.iter().any(|name| is_named_main(name)),
            !language.shell,
            at_top.count(),
            sources.len(),
        ))
    };
    let weigh = |(language, sources): (_, Vec<_>)| (weight(language, &sources), language, sources);
    let mut ranked = Vec::from_iter(by_language.into_values().map(weigh));
    ranked.sort_by_key(|(weight, ..)| *weight);
    match &ranked[..] {
        [] => Ok(None),
        [(first, one, _), (second, other, _), ..] if first == second => Err(Error::Compile(format!(
            "the folder holds as much {} as {}; name its entry file `main`, remove the rest, or choose with --language",
            one.name, other.name
        ))),
        [(_, language, sources), ..] => Ok(main_file(language, sources, &own.tree).map(|(main, _)| main)),
    }
}

/// A function that only this dialect has, if the source calls it without defining it.
fn dialect_marker<'a>(language: &'a Language, tree: &Tree) -> Option<&'a String> {
    let has =
        |text: String| tree.values().any(|source| memchr::memmem::find(source, text.as_bytes()).is_some());
    let is_defined =
        |marker| [format!("def {marker}"), format!("{marker} ="), format!("{marker}=")].into_iter().any(has);
    language.dialect_markers.iter().find(|&marker| has(format!("{marker}(")) && !is_defined(marker))
}

/// Whether a source is at the top level, and is not named like a build or test script.
fn is_prominent(name: &Path) -> bool {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_helper = ["build", "compile", "conftest", "make", "run", "setup"].contains(&&*stem);
    name.components().count() == 1 && !is_helper && !stem.starts_with("test")
}

/// Whether the user might have meant `other`. If `chosen` is prominent, `other` must be too.
fn is_alternative(other: &Path, chosen: &Path) -> bool {
    other != chosen && (is_prominent(other) || !is_prominent(chosen))
}

pub fn is_named_main(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}

/// The problem's driver: the `included` source that is named `main` or imports the submission.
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
    let named_main = included.iter().find(|name| is_named_main(name));
    named_main.or_else(|| included.iter().find(imports_submission)).cloned()
}

/// The source that is named `main` or looks most like an entry point, and the others that could be one.
pub fn main_file(language: &Language, sources: &[PathBuf], tree: &Tree) -> Option<(PathBuf, Vec<PathBuf>)> {
    if let [only] = sources {
        return Some((only.clone(), Vec::new()));
    }
    let patterns: Vec<_> = language.main.iter().filter_map(|main| language::pattern(main)).collect();
    let imports = language::pattern(&language.imports);
    let texts: Vec<_> = sources.iter().map(|name| text::decode(&tree[name])).collect();
    let imported: Vec<_> =
        texts.iter().flat_map(|text| imports.iter().flat_map(|pattern| modules(pattern, text))).collect();
    let (mut ranked, mut entry_points) = (Vec::new(), Vec::new());
    for (name, text) in sources.iter().zip(&texts) {
        let stem = name.file_stem().unwrap_or_default();
        let is_imported = imported.iter().any(|module| Path::new(module).file_stem() == Some(stem));
        let pattern = patterns.iter().position(|pattern| pattern.is_match(text)).unwrap_or(usize::MAX);
        if !is_imported && (pattern != usize::MAX || language.run.iter().any(|word| word == "{main}")) {
            entry_points.push(name.clone());
        }
        let depth = name.components().count();
        ranked.push(((stem != "__main__", !is_named_main(name), depth, is_imported, pattern), name));
    }
    if entry_points.iter().any(|name| is_prominent(name)) {
        ranked.retain(|(_, name)| name.components().count() == 1);
    }
    let (_, main) = ranked.into_iter().min_by_key(|(rank, _)| *rank)?;
    entry_points.retain(|name| is_alternative(name, main));
    Some((main.clone(), entry_points))
}

/// The words in a source's import statements.
pub fn modules<'a>(imports: &regex_lite::Regex, source: &'a str) -> Vec<&'a str> {
    let found = imports.captures_iter(source).filter_map(|captures| captures.get(1));
    found.flat_map(|names| content::words(names.as_str())).collect()
}
