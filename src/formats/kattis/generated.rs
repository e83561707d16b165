//! Tells whether a package lacks cases that its generators would make. Git often holds only the samples.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::METADATA;
use super::yaml::{Document, Value};
use crate::base::text;
use crate::formats::files::{has_extension, has_match};

/// For BAPCtools' `generators.yaml`, whose tree mirrors `data`.
pub fn lacks_listed_cases(package: &Path, list: &Path) -> bool {
    let data = package.join("data");
    let Ok(document) = Document::read(list, &BTreeMap::new()) else {
        return package.join(METADATA).exists() && !has_inputs(&data.join("secret"));
    };
    let mut judged =
        children(document.root()).into_iter().filter(|node| matches!(node.key, "sample" | "secret"));
    judged.any(|node| !is_complete(node, &data.join(node.key)))
}

/// Whether a stored input has no answer beside it.
pub fn lacks_answers(package: &Path) -> bool {
    let entries = ["data/sample", "data/secret"].map(|folder| walkdir::WalkDir::new(package.join(folder)));
    let mut inputs =
        entries.into_iter().flatten().flatten().filter(|entry| has_extension(entry.path(), &["in"]));
    inputs.any(|input| input.path().with_extension("ans").symlink_metadata().is_err())
}

/// For a script that uses Kodsport's `gen.sh`, in which `group NAME POINTS` starts a folder of `secret`.
pub fn lacks_scripted_cases(package: &Path, script: &Path) -> bool {
    let secret = package.join("data/secret");
    if !has_match(script, r"(?m)^\s*(\.|source) .*\bgen\.sh") {
        return package.join(METADATA).exists() && !has_inputs(&secret);
    }
    let script = text::read_settings(script).unwrap_or_default();
    let groups = script.lines().filter_map(|line| line.strip_prefix("group ")?.split_whitespace().next());
    let mut groups = groups.map(|name| name.trim_matches(['"', '\''])).filter(|name| !name.contains('$'));
    !has_inputs(&secret) || groups.any(|name| !has_inputs(&secret.join(name)))
}

fn has_inputs(folder: &Path) -> bool {
    walkdir::WalkDir::new(folder).into_iter().flatten().any(|entry| has_extension(entry.path(), &["in"]))
}

/// `data` is a map, or a list of maps whose entries get numbers.
fn children(folder: Value<'_>) -> Vec<Value<'_>> {
    folder.section("data").items().into_iter().flat_map(|map| map.entries().unwrap_or_default()).collect()
}

/// Matches names without their numbers, which have changed between versions of BAPCtools.
pub fn is_complete(node: Value, folder: &Path) -> bool {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = Vec::from_iter(entries.filter_map(|entry| entry.file_name().into_string().ok()));
    let case_of = |name| {
        [".in", ".in.statement", ".interaction"].into_iter().find_map(|end| str::strip_suffix(name, end))
    };
    let cases = BTreeSet::from_iter(names.iter().filter_map(|name| case_of(name)));
    let mut wanted = BTreeMap::<&str, usize>::new();
    for child in children(node) {
        if child.text().is_ok()
            || ["generate", "copy", "in", "input"].iter().any(|key| child.get(key).is_some())
        {
            *wanted.entry(child.key.trim_end_matches(".in")).or_default() +=
                child.get("count").map_or(1, count);
        } else if child.get("data").or(child.get("include")).is_some() {
            let mut folders = names.iter().filter(|name| is_named(name, child.key));
            let is_empty = children(child).is_empty() && child.get("include").is_none();
            if !is_empty && !folders.any(|name| is_complete(child, &folder.join(name))) {
                return false;
            }
        }
    }
    // An include brings at least one case.
    let least = wanted.values().sum::<usize>() + usize::from(node.get("include").is_some());
    cases.len() >= least
        && wanted.iter().all(|(key, &count)| cases.iter().filter(|case| is_named(case, key)).count() >= count)
}

/// Whether a name is the key, with any number before it and any value of `count` after it.
pub fn is_named(name: &str, key: &str) -> bool {
    let is_number = |part: &str| part.chars().all(|c| c.is_ascii_digit() || c == '-');
    name.match_indices(key).any(|(at, _)| is_number(&name[..at]) && is_number(&name[at + key.len()..]))
}

/// `count` is a number, a list, or a range such as `3..=7`. BAPCtools makes at most 100 cases of one entry.
fn count(value: Value) -> usize {
    let Ok(text) = value.text() else { return value.items().len() };
    let (first, last) = text.split_once("..=").unwrap_or(("1", text));
    match [first, last].map(|bound| bound.trim().parse::<i32>()) {
        [Ok(first), Ok(last)] => (first..=last).take(100).count(),
        _ => 1,
    }
}
