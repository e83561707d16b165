//! Guesses an interactor's convention where none is declared. Unlike a checker, it cannot be test-run alone.

use std::path::Path;

use regex_lite::Regex;

use super::files::has_extension;
use crate::base::text;
use crate::model::{Checker, Convention, Source};

/// From testlib's usage message, which is in every executable built with it.
const TESTLIB_USAGE: &str = "<input-file> <output-file>";
/// Captures the `#include`, or a string. Comments and `#if 0` are matched too, so that nothing inside them counts.
const TOKENS: &str = r#"(?mx)
    (?<include> ^[\ \t\x{feff}]* \# [\ \t]* include [\ \t]* ["<] (?:[^">\n]*/)? testlib\.h [">] )
    | ^[\ \t]* \# [\ \t]* if [\ \t]+ 0\b [\s\S]*? \# [\ \t]* (?:endif|else)
    | \# .* | // .* | /\* [\s\S]*? \*/
    | (?<string> " (?:\\.|[^"\\\n])* " )"#;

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
    std::fs::read(program).is_ok_and(|bytes| match &bytes[..] {
        [0x7f, b'E', b'L', b'F', ..] => memchr::memmem::find(&bytes, TESTLIB_USAGE.as_bytes()).is_some(),
        source => {
            has_testlib_code(&text::decode(source), has_extension(program, &["c", "cc", "cpp", "cxx", "c++"]))
        }
    })
}

pub fn includes_testlib(source: &str) -> bool {
    has_testlib_code(source, true)
}

/// Whether it includes the header, or has the usage message in a string, as when the header is pasted in.
fn has_testlib_code(source: &str, is_c: bool) -> bool {
    let is_sign = |token: regex_lite::Captures| {
        is_c && token.name("include").is_some()
            || token.name("string").is_some_and(|string| string.as_str().contains(TESTLIB_USAGE))
    };
    Regex::new(TOKENS).is_ok_and(|tokens| tokens.captures_iter(source).any(is_sign))
}

#[cfg(test)]
mod tests {
    use super::has_testlib_code;

    #[test]
    fn only_code_counts() {
        let usage = "fail(\"Program must be run with: <input-file> <output-file>\");";
        for real in [
            "#include \"testlib.h\"",
            "// a /*\n # include <../lib/testlib.h>",
            "\"/*\"\n#include<testlib.h>",
            usage,
        ] {
            assert!(has_testlib_code(real, true), "{real}");
        }
        for mention in [
            "// #include \"testlib.h\"",
            "/*\n#include \"testlib.h\"\n*/",
            "#if 0\n#include \"testlib.h\"\n#endif",
            "#include \"mytestlib.h\"",
            "// usage: <input-file> <output-file>",
            "# not \"<input-file> <output-file>\"",
        ] {
            assert!(!has_testlib_code(mention, true), "{mention}");
        }
        assert!(!has_testlib_code("#include \"testlib.h\"", false));
    }
}
