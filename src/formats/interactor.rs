//! Guesses an interactor's convention where none is declared. Unlike a checker, it cannot be test-run alone.

use std::path::Path;

use regex_lite::Regex;

use super::files::has_extension;
use crate::base::text;
use crate::model::{Checker, Convention, Source};

/// From testlib's usage message, which is in every executable built with it.
const TESTLIB_USAGE: &[u8] = b"<input-file> <output-file>";
/// Comments and strings are matched too, so that nothing inside one passes for the `#include`.
const INCLUDE: &str = r#"(?m)(^[ \t\x{feff}]*#[ \t]*include[ \t]*["<](?:[^">\n]*/)?testlib\.h[">])|//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*""#;

/// Sets the convention if there is none, and describes the guess.
pub fn guess_convention(interactor: &mut Checker) -> Option<String> {
    let (convention, reason) = match &interactor.program {
        _ if interactor.convention.is_some() => return None,
        Source::Files(files) if uses_testlib(&files.path) => {
            (Convention::Testlib, "it is built with testlib")
        }
        _ => (Convention::Kattis, "it is not a file built with testlib"),
    };
    interactor.convention = Some(convention);
    Some(format!(
        "the interactor {} is called in the {} convention, since {reason}; `convention` in \
         problem.toml or --checker-convention overrides that",
        interactor.program.name(),
        convention.name()
    ))
}

fn uses_testlib(program: &Path) -> bool {
    std::fs::read(program).is_ok_and(|bytes| {
        memchr::memmem::find(&bytes, TESTLIB_USAGE).is_some()
            || has_extension(program, &["c", "cc", "cpp", "cxx", "c++"])
                && includes_testlib(&text::decode(&bytes))
    })
}

pub fn includes_testlib(source: &str) -> bool {
    Regex::new(INCLUDE).is_ok_and(|pattern| pattern.captures_iter(source).any(|found| found.get(1).is_some()))
}

#[cfg(test)]
mod tests {
    use super::includes_testlib;

    #[test]
    fn only_a_real_include_counts() {
        for real in [
            "#include \"testlib.h\"",
            "// a /*\n # include <../lib/testlib.h>",
            "\"/*\"\n#include<testlib.h>",
        ] {
            assert!(includes_testlib(real), "{real}");
        }
        for mention in
            ["// #include \"testlib.h\"", "/*\n#include \"testlib.h\"\n*/", "#include \"mytestlib.h\""]
        {
            assert!(!includes_testlib(mention), "{mention}");
        }
    }
}
