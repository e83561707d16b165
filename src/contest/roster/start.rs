//! Whether it is plain which of a folder's sources starts the program.

use std::path::Path;

use super::folded;
use super::item::{self, Item};
use crate::toolchain::build::is_named_main;

pub enum Start {
    Plain,
    /// The builder goes by what the sources look like.
    Guessed,
    Rivals(Vec<Item>),
}

/// The sources are named by their paths within the folder.
pub fn start(sources: &[Item], problem: &str) -> Start {
    let is_main = |source: &Item| is_named_main(source.name.as_ref());
    let is_namesake = |source: &Item| {
        folded(item::stem(source.name.rsplit('/').next().unwrap_or_default())) == folded(problem)
    };
    let depth = |source: &Item| source.name.matches('/').count();
    let named = Vec::from_iter(sources.iter().filter(|it| is_main(it) || is_namesake(it)));
    let is_beneath_another = |it: &Item| {
        named.iter().any(|other| depth(other) < depth(it) && folder(it).starts_with(folder(other)))
    };
    let mut starts = Vec::from_iter(named.iter().copied().filter(|it| !is_beneath_another(it)));
    // Side by side, these are the parts of one program.
    if starts.iter().all(|it| folder(it) == folder(starts[0])) {
        let is_package_main = |it: &Item| it.name.ends_with("__main__.py");
        if starts.iter().any(|it| is_package_main(it)) {
            starts.retain(|it| is_package_main(it));
        } else if starts.iter().any(|it| is_main(it)) {
            starts.retain(|it| is_main(it));
        }
    }
    let at_top = sources.iter().filter(|it| depth(it) == 0).count();
    match starts[..] {
        _ if sources.len() < 2 => Start::Plain,
        [_, _, ..] => Start::Rivals(starts.into_iter().cloned().collect()),
        [only] if is_main(only) && sources.iter().all(|it| depth(it) >= depth(only)) => Start::Plain,
        [only] if depth(only) == 0 && at_top == 1 => Start::Plain,
        _ => Start::Guessed,
    }
}

fn folder(source: &Item) -> &Path {
    Path::new(&source.name).parent().unwrap_or(Path::new(""))
}
