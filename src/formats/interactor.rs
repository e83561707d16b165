//! Guesses an interactor's convention where none is declared. Unlike a checker, it cannot be tried alone.

use std::convert::Infallible;
use std::path::Path;

use regex_lite::Regex;

use super::accessory::ends_in;
use crate::base::text;
use crate::model::{Checker, Convention, Problem, Source};

/// From testlib's usage message, which is in every executable built with it.
const TESTLIB_USAGE: &[u8] = b"<input-file> <output-file>";
/// Comments and strings are matched too, so that nothing inside one passes for the `#include`.
const INCLUDE: &str = r#"(?m)(^[ \t\x{feff}]*#[ \t]*include[ \t]*["<](?:[^">\n]*/)?testlib\.h[">])|//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*""#;

pub fn guess_convention(problem: &mut Problem) {
    let Ok(task) = problem.task.try_map(|role, checker| {
        if role != "interactor" || checker.convention.is_some() {
            return Ok::<_, Infallible>(checker.clone());
        }
        let (convention, reason) = match &checker.program {
            Source::Files(files) if uses_testlib(&files.path) => {
                (Convention::Testlib, "it is built with testlib")
            }
            _ => (Convention::Kattis, "it is not a file built with testlib"),
        };
        problem.guesses.push(format!(
            "the interactor {} is called in the {} convention, since {reason}; `convention` in \
             problem.toml or --checker-convention overrides that",
            checker.program.name(),
            convention.name()
        ));
        Ok(Checker { convention: Some(convention), ..checker.clone() })
    });
    problem.task = task;
}

fn uses_testlib(program: &Path) -> bool {
    std::fs::read(program).is_ok_and(|bytes| {
        memchr::memmem::find(&bytes, TESTLIB_USAGE).is_some()
            || ends_in(program, &["c", "cc", "cpp", "cxx", "c++"]) && includes_testlib(&text::decode(&bytes))
    })
}

fn includes_testlib(source: &str) -> bool {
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
