//! The table of languages, and where their toolchains are on this host.

mod format;
mod installation;
mod probe;
mod settings;
mod template;
mod toolchains;

use std::path::{Path, PathBuf};

use regex_lite::{Regex, RegexBuilder};

pub use format::{Builds, Debugging, Language, Precompilation};
use format::{Table, Tool};
use installation::search_path;
pub use installation::{Installation, canonicalize_parent, is_system};
pub use template::Values;
use toolchains::on_path;
pub use toolchains::{Toolchain, Toolchains, environment, user_path, which};

use crate::base::{folders, text};

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Settings { path: PathBuf, cause: String },
    #[error("{program} is not installed, or not on PATH; {remedy}")]
    Missing { program: String, remedy: String },
    #[error("{} does not work: {cause}; {remedy}", program.display())]
    Unusable { program: PathBuf, cause: String, remedy: String },
    /// The host is at fault, and not the tool.
    #[error("{0}")]
    Host(String),
}

/// The built-in table, merged with the user's `languages.toml`.
#[derive(Debug)]
pub struct Languages(Table);

impl Languages {
    pub fn load() -> Result<Self, Error> {
        let path = Self::settings_path();
        let invalid = |cause| Error::Settings { path: path.clone(), cause };
        let own = match folders::config().map(|_| text::read_toml(&path)) {
            Some(Ok(text)) => Some(text),
            // Ignore an inaccessible folder: under `sudo` or in a batch job, HOME is often another user's.
            Some(Err(error)) if path.symlink_metadata().is_ok() => return Err(invalid(error.to_string())),
            _ => None,
        };
        settings::read(own.as_deref()).map(Self).map_err(invalid)
    }

    #[cfg(test)]
    pub fn with_overrides(text: &str) -> Self {
        Self(settings::read(Some(text)).unwrap())
    }

    pub fn settings_path() -> PathBuf {
        folders::config().unwrap_or_else(|| "~/.config/domare".into()).join("languages.toml")
    }

    pub fn crash_reports(&self) -> &[String] {
        &self.0.crash_reports
    }

    pub fn builds(&self) -> &Builds {
        &self.0.builds
    }

    pub fn preferred(&self) -> &[String] {
        &self.0.prefer
    }

    pub fn all(&self) -> impl Iterator<Item = &Language> {
        self.0.languages.values()
    }

    /// All but those that are only a standard of another, such as `cpp17`.
    pub fn distinct(&self) -> impl Iterator<Item = &Language> {
        self.all().filter(|language| language.standard.is_empty())
    }

    pub fn get(&self, key: &str) -> Option<&Language> {
        self.0.languages.get(key)
    }

    /// The language with this key, or else the first choice among those with this alias.
    pub fn named(&self, name: &str) -> Option<&Language> {
        self.get(name).or_else(|| self.first(|language| language.is_called(name)))
    }

    /// Whether this names a language, even one that the judge cannot run.
    pub fn knows(&self, name: &str) -> bool {
        self.named(name).is_some()
            || self.0.other_languages.iter().any(|other| other.eq_ignore_ascii_case(name))
    }

    /// Whether `name` covers the language with this key, as `python` covers every Python.
    pub fn matches(&self, name: &str, key: &str) -> bool {
        self.get(key).is_some_and(|language| language.is_called(name))
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.of_file(path).is_some()
    }

    /// The first choice for a file's extension. Letter case counts only where it tells languages apart.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let extension = self.extension(path)?;
        self.first(|language| language.extensions.contains(&extension))
    }

    /// A file's extension, as the table would spell it.
    pub fn extension(&self, path: &Path) -> Option<String> {
        let extension = path.extension()?.to_str()?;
        let is_known = self.all().any(|language| language.extensions.iter().any(|known| known == extension));
        Some(if is_known { extension.to_owned() } else { extension.to_lowercase() })
    }

    /// A file's extension, if it is one of these.
    pub fn extension_among(&self, path: &Path, known: &[String]) -> Option<String> {
        self.extension(path).filter(|extension| known.contains(extension))
    }

    /// Whether a file is source text: a source or a header in any language.
    pub fn is_text(&self, path: &Path) -> bool {
        let is_header = |extension| self.all().any(|language| language.headers.contains(&extension));
        self.is_source(path) || self.extension(path).is_some_and(is_header)
    }

    /// Whether a file's name says that it is part of a program, and so not test data.
    pub fn is_code(&self, path: &Path) -> bool {
        let mut others = self.all().flat_map(|language| &language.loads).chain(&self.0.scripts);
        self.is_text(path) || self.extension(path).is_some_and(|own| others.any(|other| *other == own))
    }

    /// The language that a program such as `python3.12` runs.
    pub fn of_command(&self, mut name: &str) -> Option<&Language> {
        loop {
            let found = self.first(|language| language.commands.iter().any(|command| command == name));
            if found.is_some() {
                return found;
            }
            name = name.strip_suffix(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-'))?;
        }
    }

    /// The key of the tool that a program's name stands for.
    pub fn tool_of(&self, name: &str) -> Option<&str> {
        let by_program = || self.0.tools.iter().find(|(_, tool)| tool.programs.iter().any(|own| own == name));
        let by_name = self.0.tools.get_key_value(name).or_else(by_program).map(|(key, _)| key.as_str());
        by_name.or_else(|| self.of_command(name).filter(|language| !language.shell)?.tools().last())
    }

    /// How to install the first of a language's tools that is not on `PATH`, if the table says.
    pub fn how_to_install(&self, language: &Language) -> Option<String> {
        let keys = language.tools().flat_map(|key| [vec![key.to_owned()], self.tool(key).uses].concat());
        let missing = keys.map(|key| self.tool(&key)).find(|tool| on_path(&tool.programs).is_empty())?;
        Some(missing.install).filter(|install| !install.is_empty())
    }

    /// Whether all of a language's tools are on `PATH`. None is probed.
    pub fn is_installed(&self, language: &Language) -> bool {
        language.tools().all(|key| !on_path(&self.tool(key).programs).is_empty())
    }

    /// A tool that the table does not describe is just a program of that name.
    pub fn tool(&self, key: &str) -> Tool {
        let mut tool = self.0.tools.get(key).cloned().unwrap_or_default();
        if tool.programs.is_empty() {
            tool.programs.push(key.to_owned());
        }
        tool
    }

    fn first(&self, wanted: impl Fn(&Language) -> bool) -> Option<&Language> {
        self.all().filter(|language| wanted(language)).min_by_key(|language| language.rank)
    }
}

impl Language {
    pub fn is_called(&self, name: &str) -> bool {
        [&self.key, &self.name].into_iter().chain(&self.aliases).any(|own| own.eq_ignore_ascii_case(name))
    }

    /// The keys of its compiler and then of its runtime, where it has them.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        [&self.build, &self.run].into_iter().filter_map(|command| tool_in(command))
    }
}

/// The key of the tool that a command from the table starts with.
pub fn tool_in(command: &[String]) -> Option<&str> {
    command.first().map(String::as_str).filter(|first| !first.starts_with('{'))
}

/// Compiles a pattern from the table, in which `^` matches at every line. `None` if it is empty.
pub fn pattern(text: &str) -> Option<Regex> {
    RegexBuilder::new(text).multi_line(true).build().ok().filter(|_| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extensions_choose_languages() {
        let languages = Languages::with_overrides("");
        let key = |name| languages.of_file(Path::new(name)).map(|language| language.key.as_str());
        for (name, expected) in [
            ("a.c", "c"),
            ("a.C", "cpp"),
            ("A.CPP", "cpp"),
            ("a.PY", "python3"),
            ("a.py2", "python2"),
            ("a.kt", "kotlin"),
        ] {
            assert_eq!(key(name), Some(expected), "{name}");
        }
        assert_eq!([key("a.h"), key("a.in"), key("c")], [None; 3]);
    }

    #[test]
    fn names_cover_their_dialects() {
        let languages = Languages::with_overrides("");
        let covered = |name| -> Vec<&str> {
            languages
                .all()
                .map(|language| language.key.as_str())
                .filter(|key| languages.matches(name, key))
                .collect()
        };
        assert_eq!(covered("Python"), ["pypy2", "pypy3", "python2", "python3"]);
        assert_eq!(covered("python3"), ["pypy3", "python3"]);
        assert_eq!(covered("java"), ["java"]);
        assert_eq!(languages.named("python").unwrap().key, "python3");
        assert_eq!(languages.named("C++").unwrap().key, "cpp");
        assert_eq!(covered("c++"), ["cpp", "cpp11", "cpp14", "cpp17", "cpp20", "cpp23"]);
        assert_eq!(covered("cpp"), covered("c++"));
        assert_eq!(covered("C++17"), ["cpp17"]);
        assert!(!languages.knows("klingon"));
    }

    #[test]
    fn every_code_of_the_kattis_specification_is_known() {
        let languages = Languages::with_overrides("");
        let codes = "ada algol68 apl bash c cgmp cobol cpp cppgmp crystal csharp d dart elixir erlang forth \
            fortran fsharp gerbil go haskell java javaalgs4 javascript julia kotlin lisp lua modula2 nim \
            objectivec ocaml octave odin pascal perl php prolog python2 python3 python3numpy racket ruby \
            rust scala simula smalltalk snobol swift typescript visualbasic zig";
        codes.split(' ').for_each(|code| assert!(languages.knows(code), "{code}"));
        for (code, key) in
            [("cgmp", "c"), ("cppgmp", "cpp"), ("javaalgs4", "java"), ("python3numpy", "python3")]
        {
            assert!(languages.matches(code, key), "{code}");
        }
    }

    #[test]
    fn commands_may_carry_a_version() {
        let languages = Languages::with_overrides("");
        let key = |name| languages.of_command(name).map(|language| language.key.as_str());
        assert_eq!(
            ["python3.12", "python2.7", "python", "pypy3.9"].map(key),
            ["python3", "python2", "python3", "pypy3"].map(Some)
        );
        assert_eq!([key("pythonic"), key("")], [None; 2]);
    }
}
