//! Reads the built-in table, merges the user's into it, and validates the result.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use toml::{Table as Keys, Value};

use super::format::{Language, Table, Tool, VERSION};
use super::template::{self, PLACEHOLDERS};
use crate::base::spelling;

const BUILT_IN: &str = include_str!("languages.toml");
const OPTIONS: &str = "{options}";

/// The error says what is wrong with `own`.
pub fn read(own: Option<&str>) -> Result<Table, String> {
    let mut keys = parse(BUILT_IN)?;
    if let Some(text) = own {
        let own = parse(text)?;
        check_version(&own)?;
        check_keys(&own, &keys_of::<Table>(), "")?;
        toml::from_str::<Table>(text).map_err(|error| error.to_string())?;
        merge(&mut keys, own);
    }
    let mut ranks = BTreeMap::new();
    if let Some(Value::Table(languages)) = keys.get_mut("languages") {
        let declared = languages.clone();
        for (key, language) in languages.iter_mut() {
            ranks.insert(key.clone(), inherit(key, language, &declared)?);
        }
    }
    let mut table: Table = keys.try_into().map_err(|error| error.to_string())?;
    table.languages.iter_mut().for_each(|(key, language)| complete(language, key.clone(), ranks[key]));
    add_names_to_standards(&mut table.languages);
    if own.is_some() {
        check_values(&table)?;
    }
    Ok(table)
}

fn parse(text: &str) -> Result<Keys, String> {
    text.parse().map_err(|error: toml::de::Error| error.to_string())
}

fn check_version(own: &Keys) -> Result<(), String> {
    match own.get("version") {
        None | Some(Value::Integer(1..=VERSION)) => Ok(()),
        Some(other) => {
            Err(format!("it has version {other}, but this judge reads version {VERSION}; upgrade the judge"))
        }
    }
}

fn keys_of<T: Default + Serialize>() -> Keys {
    Keys::try_from(T::default()).unwrap_or_default()
}

fn check_keys(own: &Keys, known: &Keys, prefix: &str) -> Result<(), String> {
    for (key, value) in own {
        let Some(reference) = known.get(key) else {
            let remedy = remedy(key, known.keys().map(String::as_str));
            return Err(format!("`{prefix}{key}` is not a key; {remedy}"));
        };
        let (Value::Table(inner), Value::Table(reference)) = (value, reference) else { continue };
        let each = match key.as_str() {
            "languages" => keys_of::<Language>(),
            "tools" => keys_of::<Tool>(),
            _ if reference.is_empty() => continue,
            _ => {
                check_keys(inner, reference, &format!("{prefix}{key}."))?;
                continue;
            }
        };
        for (name, entry) in inner.iter().filter_map(|(name, entry)| Some((name, entry.as_table()?))) {
            check_keys(entry, &each, &format!("{key}.{name}."))?;
        }
    }
    Ok(())
}

/// The remedy for a name that is none of those `known`.
fn remedy<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known = Vec::from_iter(known);
    match spelling::nearest(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("choose from {}", known.join(", ")),
    }
}

fn merge(base: &mut Keys, overrides: Keys) {
    // These belong to the built-in `build`, and would misread another.
    if overrides.get("build").is_some_and(Value::is_array) {
        base.retain(|key, _| !matches!(key, "build_script" | "standard"));
    }
    for (key, value) in overrides {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(overrides)) => merge(base, overrides),
            (_, value) => _ = base.insert(key, value),
        }
    }
}

/// Copies unset keys along the `like` chain, and returns its length.
fn inherit(key: &str, language: &mut Value, declared: &Keys) -> Result<usize, String> {
    let Value::Table(language) = language else { return Ok(0) };
    let like = |keys: &Keys| keys.get("like")?.as_str().filter(|like| !like.is_empty()).map(str::to_owned);
    let (mut next, mut steps) = (like(language), 0);
    while let Some(name) = next {
        let Some(Value::Table(reference)) = declared.get(&name) else {
            let remedy = remedy(&name, declared.keys().map(String::as_str));
            return Err(format!("`languages.{key}` is like `{name}`, which is not a language; {remedy}"));
        };
        for (key, value) in reference.iter().filter(|(key, _)| !matches!(key.as_str(), "name" | "aliases")) {
            language.entry(key).or_insert_with(|| value.clone());
        }
        (next, steps) = (like(reference), steps + 1);
        if steps > declared.len() {
            return Err(format!("the `like` keys from `languages.{key}` form a circle"));
        }
    }
    Ok(steps)
}

fn complete(language: &mut Language, key: String, rank: usize) {
    if language.name.is_empty() {
        language.name.clone_from(&key);
    }
    for extension in &mut language.extensions {
        *extension = extension.trim_start_matches('.').to_owned();
    }
    if !language.tool.is_empty() {
        let commands = [&mut language.build, &mut language.run, &mut language.precompiled.build];
        for command in commands.into_iter().filter(|command| super::tool_in(command).is_some()) {
            command[0].clone_from(&language.tool);
        }
    }
    for words in [&mut language.run, &mut language.command_args] {
        if let Some(at) = words.iter().position(|word| word == OPTIONS) {
            words.splice(at..=at, language.options.clone());
        }
    }
    for value in language.env.values_mut() {
        *value = value.replace(OPTIONS, &language.options.join(" "));
    }
    if !language.standard.is_empty() {
        // It goes last, so that it overrides the standard in `{flags}`.
        for command in [&mut language.build, &mut language.precompiled.build] {
            command.extend((!command.is_empty()).then(|| language.standard.clone()));
        }
    }
    (language.key, language.rank) = (key, rank);
}

/// Lets `cpp17` count as `cpp`, for time factors, allowed languages and include folders.
fn add_names_to_standards(languages: &mut BTreeMap<String, Language>) {
    let names = |language: &Language| [vec![language.key.clone()], language.aliases.clone()].concat();
    let names = BTreeMap::from_iter(languages.iter().map(|(key, language)| (key.clone(), names(language))));
    for language in languages.values_mut().filter(|language| !language.standard.is_empty()) {
        language.aliases.extend(names.get(&language.like).into_iter().flatten().cloned());
    }
}

fn check_values(table: &Table) -> Result<(), String> {
    if let Some(name) = table.prefer.iter().find(|name| !table.languages.contains_key(*name)) {
        let remedy = remedy(name, table.languages.keys().map(String::as_str));
        return Err(format!("`prefer` names `{name}`, which is not a language; {remedy}"));
    }
    for pattern in &table.crash_reports {
        regex_lite::Regex::new(pattern)
            .map_err(|cause| format!("`crash_reports` has `{pattern}`: {cause}"))?;
    }
    let builds = &table.builds;
    if [builds.seconds, builds.memory_mib, builds.size_mib].contains(&0) {
        return Err("the limits base `builds` must be above 0".to_owned());
    }
    for (key, language) in &table.languages {
        if language.run.is_empty() {
            let complete = table.languages.values().filter(|other| !other.run.is_empty());
            let remedy = remedy(key, complete.map(|other| other.key.as_str()));
            return Err(format!("`languages.{key}` is new and has no `run`; add one, or {remedy}"));
        }
        check_language(language).map_err(|cause| format!("`languages.{key}` {cause}"))?;
    }
    let is_used = |name: &str| {
        table.languages.values().any(|language| language.tools().any(|tool| tool == name))
            || table.tools.values().any(|tool| tool.uses.iter().any(|used| used == name))
    };
    let built_in = parse(BUILT_IN)?;
    match table.tools.keys().find(|name| !is_used(name) && built_in["tools"].get(name).is_none()) {
        Some(name) => {
            let remedy = remedy(name, table.tools.keys().map(String::as_str).filter(|name| is_used(name)));
            Err(format!("no language uses `tools.{name}`; {remedy}"))
        }
        None => Ok(()),
    }
}

fn check_language(language: &Language) -> Result<(), String> {
    let (precompiled, debug) = (&language.precompiled, &language.debug);
    let commands =
        [&language.build, &language.run, &language.command_args, &precompiled.build, &precompiled.args];
    let words =
        commands.into_iter().flatten().chain(language.env.values()).chain(language.build_env.values());
    let words = words.chain(&debug.flags).chain(&debug.run_flags).chain(debug.env.values());
    if let Some(name) = words.flat_map(|word| template::names(word)).find(|name| !PLACEHOLDERS.contains(name))
    {
        let (name, known) = (format!("{{{name}}}"), PLACEHOLDERS.map(|known| format!("{{{known}}}")));
        let remedy = remedy(&name, known.iter().map(String::as_str));
        return Err(format!("uses `{name}`, which is not a placeholder; {remedy}"));
    }
    if Path::new(&precompiled.file).is_absolute() {
        return Err("needs a relative path for `prepared.file`".to_owned());
    }
    let lists = language.main.iter().chain(&debug.errors).chain(&debug.host_errors);
    for pattern in lists.chain([&language.imports, &language.out_of_memory, &precompiled.when]) {
        regex_lite::Regex::new(pattern)
            .map_err(|error| format!("has the faulty pattern `{pattern}`: {error}"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_table_passes_the_checks_on_a_users() {
        read(Some(BUILT_IN)).unwrap();
    }

    #[test]
    fn an_override_changes_only_its_keys_and_reaches_variants() {
        let table = read(Some("[languages.python3]\nendings = ['.snake']\nenv.EXTRA = '1'")).unwrap();
        let (python, pypy) = (&table.languages["python3"], &table.languages["pypy3"]);
        assert_eq!(python.run, ["python3", "{main}"]);
        assert!(python.env.contains_key("EXTRA") && python.env.contains_key("PYTHONDONTWRITEBYTECODE"));
        assert_eq!(pypy.run, ["pypy3", "{main}"]);
        assert_eq!(pypy.extensions, ["snake"]);
    }

    #[test]
    fn each_mistake_is_named_with_its_remedy() {
        for (text, expected) in [
            ("[langauges.c]", "`langauges` is not a key; did you mean `languages`?"),
            ("[languages.c]\nbiuld = []", "`languages.c.biuld` is not a key; did you mean `build`?"),
            (
                "[languages.go.prepared]\natfer = 1",
                "`languages.go.prepared.atfer` is not a key; did you mean `after`?",
            ),
            (
                "[languages.c.debug]\nflag = []",
                "`languages.c.debug.flag` is not a key; did you mean `flags`?",
            ),
            ("[languages.c.debug]\nerrors = ['(']", "faulty pattern"),
            ("[builds]\nsecond = 1", "did you mean `seconds`?"),
            ("[builds]\nseconds = 0", "above 0"),
            ("[tools.gcc]\nprogram = []", "did you mean `programs`?"),
            ("[tools.gccc]\nprograms = ['cc']", "no language uses `tools.gccc`; did you mean `gcc`?"),
            ("[languages.jaav]\nreserve_mib = 1", "did you mean `java`?"),
            ("[languages.c]\nrun = ['{otu}/main']", "did you mean `{out}`?"),
            ("[languages.c]\nrun = 'main'", "line 2"),
            ("[languages.c]\nout_of_memory = '('", "faulty pattern"),
            ("[languages.a]\nlike = 'rsut'", "did you mean `rust`?"),
            ("[languages.a]\nlike = 'b'\n[languages.b]\nlike = 'a'", "circle"),
            ("prefer = ['pypy33']", "did you mean `pypy3`?"),
            ("version = 2\nnovelty = 1", "upgrade the judge"),
        ] {
            let error = read(Some(text)).unwrap_err();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
