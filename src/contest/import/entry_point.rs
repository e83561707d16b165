//! Decides whether a folder of sources has one clear entry point.

use std::path::Path;

use super::item::{self, Item};
use super::normalized;
use crate::toolchain::build::is_named_main;

pub enum EntryPoint {
    Clear,
    /// The builder will choose by the sources' content.
    Guessed,
    Ambiguous(Vec<Item>),
}

/// The sources are named by their paths within the folder.
pub fn entry_point(sources: &[Item], problem: &str) -> EntryPoint {
    let is_main = |source: &Item| is_named_main(source.name.as_ref());
    let is_named_as_problem = |source: &Item| {
        normalized(item::stem(source.name.rsplit('/').next().unwrap_or_default())) == normalized(problem)
    };
    let depth = |source: &Item| source.name.matches('/').count();
    let named =
        Vec::from_iter(sources.iter().filter(|source| is_main(source) || is_named_as_problem(source)));
    let is_beneath_another = |source: &Item| {
        named.iter().any(|other| depth(other) < depth(source) && folder(source).starts_with(folder(other)))
    };
    let mut candidates = Vec::from_iter(named.iter().copied().filter(|source| !is_beneath_another(source)));
    // Candidates in one folder are parts of one program: prefer `__main__.py`, then `main`.
    if candidates.iter().all(|source| folder(source) == folder(candidates[0])) {
        let is_package_main = |source: &Item| source.name.ends_with("__main__.py");
        if candidates.iter().any(|source| is_package_main(source)) {
            candidates.retain(|source| is_package_main(source));
        } else if candidates.iter().any(|source| is_main(source)) {
            candidates.retain(|source| is_main(source));
        }
    }
    let at_top = sources.iter().filter(|source| depth(source) == 0).count();
    match candidates[..] {
        _ if sources.len() < 2 => EntryPoint::Clear,
        [_, _, ..] => EntryPoint::Ambiguous(candidates.into_iter().cloned().collect()),
        [only] if is_main(only) && sources.iter().all(|source| depth(source) >= depth(only)) => {
            EntryPoint::Clear
        }
        [only] if depth(only) == 0 && at_top == 1 => EntryPoint::Clear,
        _ => EntryPoint::Guessed,
    }
}

fn folder(source: &Item) -> &Path {
    Path::new(&source.name).parent().unwrap_or(Path::new(""))
}
