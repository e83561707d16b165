//! A program that is ready to run: what it may see, and how it is started.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use super::build_dir::BuildDir;
use super::debug::DebugBuild;
use super::plan::MissingDialect;
use super::recipe::Recipe;
use super::{Builder, Error};
use crate::base::cache::Entry;
use crate::base::key;
use crate::base::units::{Limits, MIB};
use crate::sandbox::{Command, View};
use crate::toolchain::language::{self, Language, Toolchain, Values};

/// Identifies a program by its content, not by its path.
#[derive(Debug, Clone)]
pub struct Identity {
    /// Its key in the language table.
    pub language: Option<String>,
    /// A hash of its content, its arguments, and its toolchain's version and flags.
    pub fingerprint: blake3::Hash,
    /// A hash of its toolchain's files on this host, which changes when they are replaced.
    pub installed: blake3::Hash,
    pub renamed: Renamed,
}

/// The names that a program's files are built under, and those that they were given. No fingerprint covers the latter.
#[derive(Debug, Clone, Default)]
pub struct Renamed(Vec<(String, String)>);

impl Renamed {
    pub fn to_built(&self, text: &str) -> String {
        self.pairs().fold(text.to_owned(), |text, (built, given)| replace_name(&text, given, built))
    }

    pub fn to_given(&self, text: &str) -> String {
        self.pairs().fold(text.to_owned(), |text, (built, given)| replace_name(&text, built, given))
    }

    /// A name without an extension could be any word.
    fn pairs(&self) -> impl Iterator<Item = &(String, String)> {
        self.0.iter().filter(|(built, given)| built.contains('.') && given.contains('.'))
    }
}

impl Identity {
    /// For what is not run, such as submitted outputs.
    pub fn of_content(fingerprint: blake3::Hash) -> Self {
        Self { language: None, fingerprint, installed: installed(&[]), renamed: Renamed::default() }
    }

    pub(super) fn new(
        language: Option<&Language>,
        toolchains: &[Toolchain],
        content: blake3::Hash,
        args: &[OsString],
    ) -> Self {
        Self {
            language: language.map(|language| language.key.clone()),
            installed: installed(toolchains),
            ..Self::of_content(key::of("program", (content, args)))
        }
    }

    pub(super) fn of_recipe(recipe: &Recipe, content: blake3::Hash, args: &[OsString]) -> Self {
        Self {
            renamed: Renamed(recipe.renamed.clone()),
            ..Self::new(recipe.language, &recipe.toolchains, content, args)
        }
    }
}

fn installed(toolchains: &[Toolchain]) -> blake3::Hash {
    key::of("installed", Vec::from_iter(toolchains.iter().map(Toolchain::stamp)))
}

#[derive(Debug)]
pub struct Program {
    pub identity: Identity,
    /// The compiler's output.
    pub message: String,
    /// What was guessed about it, each with the flag that overrides it.
    pub guesses: Vec<String>,
    /// The bytes that its runtime takes for itself, which it gets on top of a memory limit.
    pub overhead: u64,
    /// Set if it was built in the debug profile.
    pub debug: Option<DebugBuild>,
    pub(super) view: View,
    /// The program and its first arguments, with placeholders.
    pub(super) words: Vec<String>,
    pub(super) values: Values,
    pub(super) args: Vec<OsString>,
    pub(super) folder: Option<PathBuf>,
    pub(super) own_files: Option<PathBuf>,
    pub(super) subfolder: Option<OsString>,
    pub(super) names: SourceNames,
    pub(super) missing_dialect: Option<MissingDialect>,
    /// Held so that its files are not evicted from the cache.
    pub(super) entry: Option<Entry>,
    pub(super) toolchain_env: Vec<(OsString, OsString)>,
    pub(super) env: BTreeMap<String, String>,
    reserve_mib: u32,
    out_of_memory: Vec<String>,
}

impl Program {
    /// Without a `language`, or with a shell, the out-of-memory message of any runtime counts.
    pub(super) fn new(
        builder: &Builder,
        identity: Identity,
        toolchains: &[Toolchain],
        language: Option<&Language>,
    ) -> Self {
        let may_run = |runtime: &&Language| language.is_none_or(|own| own.shell || own.key == runtime.key);
        let runtimes = builder.languages.all().filter(may_run);
        Self {
            identity,
            message: String::new(),
            guesses: Vec::new(),
            overhead: language.map_or(0, |language| u64::from(language.overhead_mib) * MIB),
            debug: None,
            view: builder.view(toolchains),
            words: Vec::new(),
            values: Values::default(),
            args: Vec::new(),
            folder: None,
            own_files: None,
            subfolder: None,
            names: SourceNames::default(),
            missing_dialect: None,
            entry: None,
            toolchain_env: language::environment(toolchains),
            env: language.map(|language| language.env.clone()).unwrap_or_default(),
            reserve_mib: language.map_or(0, |language| language.reserve_mib),
            out_of_memory: runtimes.map(|runtime| runtime.out_of_memory.clone()).collect(),
        }
    }

    pub fn view(&self) -> View {
        self.view.clone()
    }

    pub fn command(&self, limits: Limits) -> Command {
        let memory = limits.memory.saturating_add(self.overhead);
        let values = self.values.clone().with_heap(limits.memory, self.reserve_mib).with_stack(memory);
        let mut words = values.fill_all(&self.words).into_iter().chain(self.args.iter().cloned());
        let mut command = Command::new(words.next().unwrap_or_default(), Limits { memory, ..limits });
        command.args = words.collect();
        command.env = [self.toolchain_env.clone(), values.fill_variables(&self.env)].concat();
        command.stack = self.debug.as_ref().and_then(|debug| debug.stack(memory));
        command.folder.clone_from(&self.folder);
        command.own_files.clone_from(&self.own_files);
        command.subfolder.clone_from(&self.subfolder);
        command
    }

    /// Whether stderr has its runtime's out-of-memory message.
    pub fn reports_out_of_memory(&self, stderr: &[u8]) -> bool {
        // Search only the end: megabytes of debug output may precede the message, but only a trace follows.
        const MAX_SEARCHED_BYTES: usize = 64 << 10;
        let end = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(MAX_SEARCHED_BYTES)..]);
        let mut patterns = self.out_of_memory.iter().filter_map(|pattern| language::pattern(pattern));
        !end.is_empty() && patterns.any(|pattern| pattern.is_match(&end))
    }

    /// Fails if its crash message shows that it is in a dialect that the host lacks.
    pub fn check_dialect(&self, stderr: &str) -> Result<(), Error> {
        self.missing_dialect.iter().try_for_each(|dialect| dialect.check(stderr))
    }

    /// Replaces cache paths in its stderr with the original file names.
    pub fn tidy(&self, text: &str) -> String {
        self.names.tidy(text)
    }
}

/// Maps paths in the build directory back to the original file names.
#[derive(Debug, Default)]
pub struct SourceNames {
    folders: Vec<String>,
    renamed: Vec<(String, String)>,
}

impl SourceNames {
    pub fn new(dir: &BuildDir, recipe: &Recipe) -> Self {
        let folders = [dir.folder(), dir.out(), dir.temporary()];
        Self {
            folders: folders.map(|folder| format!("{}/", folder.display())).into(),
            renamed: recipe.renamed.clone(),
        }
    }

    pub fn tidy(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (staged, given) in &self.renamed {
            // Match a name without an extension only as a full path, since alone it could be any word.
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
            replaced.extend([&text[done..at], new]);
            done = at + old.len();
        }
    }
    replaced + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_names_are_replaced() {
        let recipe =
            Recipe { renamed: vec![("main.c".into(), "min lösning.c".into())], ..Recipe::default() };
        let names = SourceNames::new(&BuildDir("/cache/work".into()), &recipe);
        assert_eq!(
            names.tidy("main.c:1: /cache/work/source/main.c, domain.c, main.cc"),
            "min lösning.c:1: min lösning.c, domain.c, main.cc"
        );
    }
}
