//! Maps Polygon's source types, such as `cpp.g++17`, to keys of the language table.

use crate::formats::files::{has_extension, has_source_extension};
use crate::model::Files;

/// Each type by how it starts, with the languages to try in turn. The first row that matches counts.
const TYPES: [(&str, &[&str]); 21] = [
    // Visual C++ is named by its year, and the first of them has none.
    ("cpp.ms20", &["cpp17"]),
    ("cpp.clang", &["cpp17"]),
    ("cpp.", &["cpp11"]),
    ("c.", &["c"]),
    ("csharp", &["csharp"]),
    ("go", &["go"]),
    ("haskell", &["haskell"]),
    ("javascript", &["javascript"]),
    ("java", &["java"]),
    ("kotlin", &["kotlin"]),
    ("ocaml", &["ocaml"]),
    ("pas.dpr", &["delphi"]),
    ("pas.", &["pascal"]),
    ("php", &["php"]),
    ("python.2", &["python2", "pypy2"]),
    ("python.pypy2", &["pypy2", "python2"]),
    ("python.pypy", &["pypy3", "python3"]),
    ("python.3", &["python3"]),
    ("ruby", &["ruby"]),
    ("rust", &["rust"]),
    ("scala", &["scala"]),
];

/// The type picks a standard or a dialect of the extension's language. It names the language itself where the
/// extension tells none, and for C++ in a `.c` file.
pub fn apply(kind: &str, files: Files) -> Files {
    let prefer = languages(kind);
    let is_misnamed = !has_source_extension(&files.path)
        || (kind.starts_with("cpp.") && has_extension(&files.path, &["c"]));
    Files { language: prefer.first().filter(|_| is_misnamed).cloned(), prefer, ..files }
}

fn languages(kind: &str) -> Vec<String> {
    // As in `cpp.gcc13-64-winlibs-g++20`.
    let standard = kind.rsplit_once("++").and_then(|(_, rest)| rest.get(..2)?.parse::<u8>().ok());
    if let Some(year) = standard.filter(|_| kind.starts_with("cpp.")) {
        return vec![format!("cpp{year}")];
    }
    let keys = TYPES.iter().find(|(start, _)| kind.starts_with(start)).map_or(&[][..], |(_, keys)| keys);
    keys.iter().map(|&key| key.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_gives_the_standard_or_the_dialect() {
        for (kind, first) in [
            ("cpp.g++", "cpp11"),
            ("cpp.g++14", "cpp14"),
            ("cpp.msys2-mingw64-9-g++17", "cpp17"),
            ("cpp.gcc11-64-winlibs-g++20", "cpp20"),
            ("cpp.clang++-c++20-diagnose", "cpp20"),
            ("cpp.gcc14-64-msys2-g++23", "cpp23"),
            ("cpp.ms", "cpp11"),
            ("cpp.ms2017", "cpp17"),
            ("pas.dpr", "delphi"),
            ("java21", "java"),
            ("python.3", "python3"),
            ("python.pypy3-64", "pypy3"),
        ] {
            assert_eq!(languages(kind)[0], first, "{kind}");
        }
    }

    #[test]
    fn a_type_names_the_language_of_a_misnamed_file() {
        let language = |name| apply("cpp.g++17", Files::at(name)).language;
        assert_eq!(
            ["a.c", "a.txt", "a.cpp"].map(language),
            [Some("cpp17".into()), Some("cpp17".into()), None]
        );
    }
}
