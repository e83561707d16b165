//! Turns a source into a program, cached by content.
//!
//! Files are gathered into a [`Plan`] of recipes, and a recipe is compiled in a build directory in the cache.
//! A command line is not built: it is resolved to the files and toolchains that it names.

mod build_dir;
mod choose;
mod command;
mod compile;
mod content;
mod debug;
mod dependencies;
mod error;
mod gather;
mod grader;
mod imports;
mod include;
mod jvm;
mod plan;
mod precompiled;
mod program;
mod recipe;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use parking_lot::Mutex;
use walkdir::WalkDir;

pub use choose::{is_named_main, primary_source};
pub use content::{Shebang, clean, first_bytes, is_native};
pub use debug::Profile;
pub use error::Error;
pub use gather::{Gathered, import_paths, is_tool_folder};
pub use jvm::{class_with_main, public_class};
use plan::Plan;
pub use program::{Identity, Program, Renamed};
use recipe::Recipe;

use crate::base::cache::Cache;
use crate::base::temporary::Maker;
use crate::base::units::{Limits, MIB};
use crate::base::{Level, folders, key};
use crate::model::{Files, Source};
use crate::sandbox::{self, View};
use crate::toolchain::language::{self, Language, Languages, Toolchain, Toolchains};

/// Part of every build's cache key. Increment it when the content of a cache entry changes.
const LAYOUT: u32 = 3;
/// Changes are detected in this many files and folders under each `--expose` path.
const MAX_EXPOSED_ENTRIES: usize = 10_000;

pub struct Builder {
    level: Level,
    hidden: Vec<PathBuf>,
    exposed: Vec<PathBuf>,
    languages: Languages,
    toolchains: Toolchains,
    cache: Cache,
    /// The languages whose sample program has compiled on this host.
    working_languages: Mutex<BTreeSet<(String, Profile)>>,
    demand: precompiled::Demand,
}

impl Builder {
    /// Compilers and programs cannot read `hidden`, and can read `exposed`. The sandbox level starts as `full`.
    pub fn new(hidden: Vec<PathBuf>, exposed: Vec<PathBuf>) -> Result<Self, Error> {
        let languages = Languages::load()?;
        let folder = folders::cache().map_err(|error| Error::Host(error.to_string()))?;
        let mut shown = Vec::new();
        for path in &exposed {
            // A program may open it by its real path or through symlinks.
            shown.push(path.canonicalize().map_err(Error::unreadable(path))?);
            shown.push(std::path::absolute(path).map_err(Error::unreadable(path))?);
        }
        shown.dedup();
        // A path that does not exist yet is hidden once it does.
        let hidden =
            hidden.iter().filter_map(|path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok());
        let builder = Self::with(languages, Cache::open()?, hidden.chain([folder]).collect(), shown);
        builder.trim_cache();
        Maker::current().remove_abandoned(&folders::temp_dir());
        Ok(builder)
    }

    fn with(languages: Languages, cache: Cache, hidden: Vec<PathBuf>, exposed: Vec<PathBuf>) -> Self {
        let (toolchains, working_languages) = (Toolchains::new(cache.clone()), Mutex::default());
        let demand = precompiled::Demand::default();
        Self { level: Level::Full, hidden, exposed, languages, toolchains, cache, working_languages, demand }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn trim_cache(&self) {
        self.cache.trim(u64::from(self.languages.builds().cache_mib) * MIB);
    }

    pub fn at(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Probes every tool again instead of using its cached record.
    pub fn probing_again(mut self) -> Self {
        self.toolchains.uses_cache = false;
        self
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// A language's compiler, or else its runtime.
    pub fn toolchain(&self, language: &Language) -> Result<Option<Toolchain>, language::Error> {
        let found = language.tools().map(|tool| self.find_tool(tool));
        Ok(found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().next())
    }

    fn find_tool(&self, key: &str) -> Result<Vec<Toolchain>, language::Error> {
        self.toolchains.find(&self.languages, key, None)
    }

    /// `limits` replaces the table's time and memory for the compiler.
    pub fn build(&self, source: &Source, limits: Option<Limits>) -> Result<Program, Error> {
        self.build_in(Profile::Normal, source, limits)
    }

    pub fn build_in(
        &self,
        profile: Profile,
        source: &Source,
        limits: Option<Limits>,
    ) -> Result<Program, Error> {
        let of_command = |words: &[OsString]| Ok(command::resolve(self, words)?.in_profile(profile, None));
        dispatch(source, |files| compile::build(self, files, limits, profile), of_command)
    }

    /// Whether any of a program's own files is text that is not UTF-8.
    pub fn has_legacy_text(&self, files: &Files) -> bool {
        let is_legacy = |file: &Vec<u8>| !content::is_binary(file) && std::str::from_utf8(file).is_err();
        !content::is_native(&content::first_bytes(&files.path))
            && self.gather(files).is_ok_and(|own| own.tree.values().any(is_legacy))
    }

    /// A program's own files, with the headers that it includes.
    pub fn gather(&self, files: &Files) -> Result<Gathered, Error> {
        gather::Reader::new(files, &self.languages, &self.hidden).own()
    }

    /// Fingerprints a source without compiling it, so it succeeds even for one that does not compile.
    pub fn identify(&self, source: &Source) -> Result<Identity, Error> {
        let of_files = |files: &Files| match Plan::new(self, files) {
            Ok(Plan { recipes, .. }) => {
                Ok(Identity::of_recipe(&recipes[0], self.content_hash(&recipes), &files.args))
            }
            Err(Error::Compile(message)) => {
                Ok(Identity::new(None, &[], blake3::hash(message.as_bytes()), &[]))
            }
            Err(error) => Err(error),
        };
        dispatch(source, of_files, |words| Ok(command::resolve(self, words)?.identity))
    }

    /// Whether a program's fingerprint covers all that it can read, so that what it printed may be reused.
    pub fn knows_all_inputs(&self) -> bool {
        let is_too_large = |path| WalkDir::new(path).into_iter().nth(MAX_EXPOSED_ENTRIES).is_some();
        self.level != Level::Off && !self.exposed.iter().any(is_too_large)
    }

    /// Adds to a key of this host's cache the change times of the exposed files. They show an edit that keeps the size
    /// and the modification time, but cannot be in a fingerprint, which must hold for a copy on another host.
    pub fn with_exposed_times(&self, key: blake3::Hash) -> blake3::Hash {
        let files = self.exposed_entries().filter_map(|entry| entry.path().metadata().ok());
        let times =
            files.filter(|file| file.is_file()).map(|file| (file.ctime() as u64, file.ctime_nsec() as u64));
        if self.exposed.is_empty() { key } else { key::of("exposed times", (key, Vec::from_iter(times))) }
    }

    fn exposed_entries(&self) -> impl Iterator<Item = walkdir::DirEntry> {
        self.exposed.iter().flat_map(|path| {
            let walk = WalkDir::new(path).sort_by(|a, b| a.path().cmp(b.path()));
            walk.into_iter().take(MAX_EXPOSED_ENTRIES).flatten()
        })
    }

    /// Hashes the names, sizes and modification times of the exposed files, since any program may read them.
    fn exposed_key(&self) -> blake3::Hash {
        let stamp = |entry: walkdir::DirEntry| {
            let file = entry.path().metadata().ok().filter(|file| file.is_file());
            let modified = |file: &std::fs::Metadata| file.modified().ok()?.duration_since(UNIX_EPOCH).ok();
            (entry.into_path(), file.map(|file| (file.len(), modified(&file))))
        };
        key::of("exposed", Vec::from_iter(self.exposed_entries().map(stamp)))
    }

    fn content_hash(&self, recipes: &[Recipe]) -> blake3::Hash {
        let limits = self.limits(recipes[0].language, None);
        key::of("source", (self.exposed_key(), limits, Vec::from_iter(recipes.iter().map(Recipe::key))))
    }

    /// A build's cache key. It includes the sandbox level and the hidden paths: an unconfined build may have
    /// included any file, and a build for another problem may have included this one's answers.
    fn key(&self, content: blake3::Hash, recipes: &[Recipe], limits: Limits) -> blake3::Hash {
        let toolchains = recipes.iter().flat_map(|recipe| &recipe.toolchains);
        let installed = Vec::from_iter(toolchains.map(|toolchain| (toolchain.program(), toolchain.stamp())));
        let is_exposed = |path: &Path| self.exposed.iter().any(|root| path.starts_with(root));
        let hidden = self.hidden.iter().filter(|path| language::is_system(path) || is_exposed(path));
        key::of("build", (LAYOUT, content, self.level.to_string(), Vec::from_iter(hidden), limits, installed))
    }

    fn limits(&self, language: Option<&Language>, requested: Option<Limits>) -> Limits {
        let builds = self.languages.builds();
        let seconds = language.map_or(0, |language| language.build_seconds).max(builds.seconds);
        Limits {
            cpu: requested.map_or(Duration::from_secs(seconds.into()), |requested| requested.cpu),
            memory: requested.map_or(u64::from(builds.memory_mib) * MIB, |requested| requested.memory),
            output: u64::from(builds.size_mib) * MIB,
        }
    }

    fn view(&self, toolchains: &[Toolchain]) -> View {
        let installed = toolchains.iter().flat_map(|toolchain| &toolchain.installation.readable);
        let readable = BTreeSet::from_iter(installed.chain(&self.exposed).cloned()).into_iter().collect();
        View { readable, hidden: self.hidden.clone(), ..View::default() }
    }
}

/// Handles a source as files or as a command line. Any error after Ctrl-C becomes [`Error::Interrupted`],
/// since the signal also kills a tool that is being probed, which then looks broken.
fn dispatch<T>(
    source: &Source,
    of_files: impl Fn(&Files) -> Result<T, Error>,
    of_command: impl Fn(&[OsString]) -> Result<T, Error>,
) -> Result<T, Error> {
    let result = match source {
        Source::Files(files) => of_files(files),
        Source::Command(words) => {
            command::as_files(words).map_or_else(|| of_command(words), |files| of_files(&files))
        }
    };
    result.map_err(|error| if sandbox::is_interrupted() { Error::Interrupted } else { error })
}
