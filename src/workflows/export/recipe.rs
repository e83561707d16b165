//! The shell commands by which another host builds and runs a program as the judge does.

use std::path::{Path, PathBuf};

use super::Package;
use super::package::Tree;
use super::program::Program;
use crate::base::text::shell_word;
use crate::toolchain::language::Language;

/// Languages by key. Those that are `like` one of them count too.
const LANGUAGES: [(&str, &str); 6] =
    [("cpp", ".cpp"), ("c", ".c"), ("python3", ".py"), ("rust", ".rs"), ("java", ".java"), ("bash", ".sh")];
/// For a host whose compiler is too old for the judge's standard.
const OLDER_STANDARD: &str = "-std=gnu++17";

pub struct Recipe {
    /// Runs in the program's folder. It may be empty.
    pub build: String,
    /// What starts `file`, if that is no executable.
    pub interpreter: &'static str,
    /// From the program's folder.
    pub file: PathBuf,
    /// Follows `file`.
    pub word: String,
}

pub fn extensions() -> String {
    LANGUAGES.map(|(_, extension)| extension).join(" ")
}

/// The key of the language that this one is a variant of, such as `cpp` for `cpp17`.
pub fn family<'a>(package: &'a Package, language: &'a Language) -> &'a str {
    package.builder.languages().get(&language.like).map_or(&language.key, |parent| family(package, parent))
}

pub fn is_python2(language: &Language) -> bool {
    language.is_called("python2")
}

impl Recipe {
    pub fn running(file: impl Into<PathBuf>) -> Self {
        Self { build: String::new(), interpreter: "", file: file.into(), word: String::new() }
    }

    /// `None` for a language that has none.
    pub fn of(package: &Package, program: &Program, tree: &Tree) -> Option<Self> {
        let (Some(main), Some(language)) = (program.main(), program.language) else {
            let has_build = tree.contains_key(Path::new("build"));
            let build = if has_build { "chmod +x build && ./build && chmod +x run" } else { "chmod +x run" };
            return program.is_scripted().then(|| Self { build: build.to_owned(), ..Self::running("run") });
        };
        let word = |path: &Path| shell_word(&format!("./{}", path.display())).into_owned();
        let languages = package.builder.languages();
        let is_source = |name: &&PathBuf| languages.extension_among(name, &language.extensions).is_some();
        let sources = tree.keys().filter(|name| *name == main || (!program.is_lone() && is_source(name)));
        let sources = Vec::from_iter(sources.map(|name| word(name))).join(" ");
        let c = |compiler: &str, standard: &str| {
            let macros = String::from_iter(program.files.defines.iter().map(|name| format!(" -D{name}")));
            let home = word(main.parent().unwrap_or(main));
            format!(
                "{compiler} -O2 {standard} -DONLINE_JUDGE{macros} -pthread -I . -I {home} -o program {sources} -lm"
            )
        };
        let compiled = |build| Self { build, ..Self::running("program") };
        let interpreted = |interpreter| Self { interpreter, ..Self::running(main) };
        let standard = standard(package, language);
        Some(match family(package, language) {
            "c" => compiled(c("gcc", &standard)),
            "cpp" => compiled(format!(
                "std={standard} && {{ g++ $std -E -x c++ /dev/null > /dev/null 2>&1 || std={OLDER_STANDARD}; }} && {}",
                c("g++", "$std")
            )),
            "rust" => compiled(format!(
                "rustc -O --edition=2021 --cfg=ONLINE_JUDGE --crate-name=main --crate-type=bin -o program {}",
                word(main)
            )),
            "java" => Self {
                build: format!("javac -encoding UTF-8 -d classes {sources}"),
                interpreter: "java -cp",
                file: "classes".into(),
                word: shell_word(main.file_stem()?.to_str()?).into_owned(),
            },
            "python3" => interpreted(if is_python2(language) { "python2" } else { "python3" }),
            "bash" => interpreted("bash"),
            _ => return None,
        })
    }
}

/// The `-std=` flag that the judge gives this language's compiler.
fn standard(package: &Package, language: &Language) -> String {
    let flags = package.builder.toolchain(language).ok().flatten().map(|toolchain| toolchain.flags);
    let flags = flags.into_iter().flatten().chain([language.standard.clone()]);
    Vec::from_iter(flags.filter(|flag| flag.starts_with("-std="))).pop().unwrap_or_default()
}
