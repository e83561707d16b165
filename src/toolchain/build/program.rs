//! A program that is ready to run: what it may see, and how it is started.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use super::plan::MissingDialect;
use super::recipe::Recipe;
use super::workshop::Workshop;
use super::{Builder, Error};
use crate::base::cache::Entry;
use crate::base::units::Limits;
use crate::sandbox::{Command, View};
use crate::toolchain::language::{self, Language, Toolchain, Values};

/// What a program is, wherever its files lie.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    /// Its key in the language table.
    pub language: Option<String>,
    /// Covers its content, its arguments, and its toolchain's version and flags.
    pub fingerprint: blake3::Hash,
}

impl Identity {
    pub(super) fn new(language: Option<&Language>, content: blake3::Hash, args: &[OsString]) -> Self {
        let fingerprint = crate::base::key::of("program", (content, args));
        Self { language: language.map(|language| language.key.clone()), fingerprint }
    }
}

#[derive(Debug)]
pub struct Program {
    pub identity: Identity,
    /// The compiler's words.
    pub message: String,
    /// What was guessed about it, each with the flag that overrides it.
    pub guesses: Vec<String>,
    pub(super) view: View,
    /// The program and its first arguments, with placeholders.
    pub(super) words: Vec<String>,
    pub(super) values: Values,
    pub(super) args: Vec<OsString>,
    pub(super) folder: Option<PathBuf>,
    pub(super) own_files: Option<PathBuf>,
    pub(super) names: Names,
    pub(super) missing_dialect: Option<MissingDialect>,
    /// Keeps its files in the cache.
    pub(super) entry: Option<Entry>,
    toolchain_env: Vec<(OsString, OsString)>,
    env: BTreeMap<String, String>,
    reserve_mib: u32,
    out_of_memory: Vec<String>,
}

impl Program {
    /// Until it adopts a language, any runtime's report of lacking memory counts.
    pub(super) fn new(builder: &Builder, identity: Identity, toolchains: &[Toolchain]) -> Self {
        Self {
            identity,
            message: String::new(),
            guesses: Vec::new(),
            view: builder.view(toolchains),
            words: Vec::new(),
            values: Values::default(),
            args: Vec::new(),
            folder: None,
            own_files: None,
            names: Names::default(),
            missing_dialect: None,
            entry: None,
            toolchain_env: language::environment(toolchains),
            env: BTreeMap::new(),
            reserve_mib: 0,
            out_of_memory: builder.languages.all().map(|language| language.out_of_memory.clone()).collect(),
        }
    }

    pub(super) fn adopt(&mut self, language: Option<&Language>) {
        let Some(language) = language else { return };
        self.env.clone_from(&language.env);
        self.reserve_mib = language.reserve_mib;
        if !language.shell {
            self.out_of_memory = vec![language.out_of_memory.clone()];
        }
    }

    pub fn view(&self) -> View {
        self.view.clone()
    }

    pub fn command(&self, limits: Limits) -> Command {
        let values = self.values.clone().with_memory(limits.memory, self.reserve_mib);
        let mut words = values.fill_all(&self.words).into_iter().chain(self.args.iter().cloned());
        let mut command = Command::new(words.next().unwrap_or_default(), limits);
        command.args = words.collect();
        command.env = [self.toolchain_env.clone(), values.fill_variables(&self.env)].concat();
        command.folder.clone_from(&self.folder);
        command.own_files.clone_from(&self.own_files);
        command
    }

    /// Whether its runtime said that memory ran out.
    pub fn reports_out_of_memory(&self, stderr: &[u8]) -> bool {
        // A report comes last, but for a trace. Debug output before it may be megabytes.
        const SEARCHED: usize = 64 << 10;
        let end = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(SEARCHED)..]);
        !end.is_empty()
            && self.out_of_memory.iter().filter_map(|it| language::pattern(it)).any(|it| it.is_match(&end))
    }

    /// Fails if the words of its crash show that it needs a runtime which the host lacks.
    pub fn check_dialect(&self, said: &str) -> Result<(), Error> {
        self.missing_dialect.iter().try_for_each(|dialect| dialect.check(said))
    }

    /// What it wrote to stderr, with its files called what their owner calls them.
    pub fn tidy(&self, text: &str) -> String {
        self.names.tidy(text)
    }
}

/// Turns paths in the cache back into the names that were given.
#[derive(Debug, Default)]
pub struct Names {
    folders: Vec<String>,
    renamed: Vec<(String, String)>,
}

impl Names {
    pub fn new(workshop: &Workshop, recipe: &Recipe) -> Self {
        let folders = [workshop.folder(), workshop.out(), workshop.temporary()];
        Self {
            folders: folders.map(|folder| format!("{}/", folder.display())).into(),
            renamed: recipe.renamed.clone(),
        }
    }

    pub fn tidy(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (staged, given) in &self.renamed {
            // Without an ending, the name alone could be any word.
            let staged =
                if staged.contains('.') { staged.clone() } else { format!("{}{staged}", self.folders[0]) };
            text = replace_name(&text, &staged, given);
        }
        self.folders.iter().fold(text, |text, folder| text.replace(folder, ""))
    }
}

fn replace_name(text: &str, old: &str, new: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(old) {
        if !text[..at].ends_with(is_in_name) && !text[at + old.len()..].starts_with(is_in_name) {
            replaced += &text[done..at];
            replaced += new;
            done = at + old.len();
        }
    }
    replaced + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_names_are_given_back() {
        let recipe =
            Recipe { renamed: vec![("main.c".into(), "min lösning.c".into())], ..Recipe::default() };
        let names = Names::new(&Workshop("/cache/work".into()), &recipe);
        assert_eq!(
            names.tidy("main.c:1: /cache/work/source/main.c, domain.c, main.cc"),
            "min lösning.c:1: min lösning.c, domain.c, main.cc"
        );
    }
}
