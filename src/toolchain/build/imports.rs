//! Lists the paths that a source's includes and imports may refer to, whether or not the files exist.

use std::path::{Component, Path, PathBuf};

use super::content;
use crate::toolchain::language::{self, Language};

/// The paths that a file's `#include "..."` lines name.
pub fn headers(file: &Path, source: &str) -> Vec<PathBuf> {
    let header = |line: &str| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let (name, _) = rest.trim_start().strip_prefix('"')?.split_once('"')?;
        Path::new(name).is_relative().then_some(without_dots(&file.parent()?.join(name)))
    };
    source.lines().filter_map(header).collect()
}

/// The paths below `folder`, where the program starts, at which a file's imports are looked for.
pub fn modules(language: &Language, folder: &Path, file: &Path, source: &str) -> Vec<PathBuf> {
    let Some(pattern) = language::pattern(&language.imports).filter(|_| !language.shell) else {
        return Vec::new();
    };
    let statements = pattern.captures_iter(source).filter_map(|captures| captures.get(1));
    let mut paths = Vec::new();
    for name in statements.flat_map(|statement| module_names(statement.as_str())) {
        for base in file.ancestors().skip(1).take_while(|base| base.starts_with(folder)) {
            paths.extend(module_paths(language, base, &name).iter().map(|path| without_dots(path)));
        }
    }
    paths.retain(|path| path.starts_with(folder));
    paths
}

/// The modules in an import statement. For `from a import b as c` they are `a` and `a.b`, but not `b` or `c`.
fn module_names(statement: &str) -> Vec<String> {
    let mut names = Vec::new();
    for part in statement.split('#').take(1).flat_map(|code| code.split(';')) {
        let words: Vec<_> = content::words(part).collect();
        let (package, listed) = match &words[..] {
            ["from", package, "import", listed @ ..] => (Some(*package), listed),
            ["import", listed @ ..] => (None, listed),
            _ if statement.contains(';') => continue,
            listed => (None, listed),
        };
        names.extend(package.map(str::to_owned));
        let is_alias = |at: usize| listed[at.saturating_sub(1)..=at].contains(&"as");
        for name in (0..listed.len()).filter(|&at| !is_alias(at)).map(|at| listed[at]) {
            names.push(package.map_or(name.to_owned(), |package| format!("{package}.{name}")));
        }
    }
    names
}

/// The paths that `a.b` or `./a/b` may refer to, with the `__init__` file of each package on the way.
pub fn module_paths(language: &Language, base: &Path, name: &str) -> Vec<PathBuf> {
    let dotted = base.join(name.trim_start_matches('.').replace('.', "/"));
    let mut stems =
        vec![base.join(name), dotted.clone(), dotted.join("__main__"), base.join(name).join("index")];
    let packages = dotted.ancestors().take_while(|folder| *folder != base && folder.starts_with(base));
    stems.extend(packages.map(|package| package.join("__init__")));
    let with_extensions = stems
        .iter()
        .flat_map(|stem| language.extensions.iter().map(|suffix| stem.with_added_extension(suffix)));
    with_extensions.chain([base.join(name)]).collect()
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_modules_are_named() {
        assert_eq!(module_names("from a import b as c, d  # e"), ["a", "a.b", "a.d"]);
        assert_eq!(module_names("import a as b, c.d; e = 1; import f"), ["a", "c.d", "f"]);
        assert_eq!(module_names("./lib/a.js"), ["./lib/a.js"]);
    }
}
