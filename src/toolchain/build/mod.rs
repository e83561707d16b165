//! Turns a source into a program, cached by content.
//!
//! Files are gathered into a plan of recipes, and a recipe is compiled in a workshop within the cache.
//! A command line is not built: it is resolved to the files and toolchains that it names.

mod choose;
mod command;
mod compile;
mod content;
mod error;
mod gather;
mod imports;
mod jvm;
mod named;
mod plan;
mod prepared;
mod program;
mod recipe;
mod workshop;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use parking_lot::Mutex;
use walkdir::WalkDir;

pub use choose::{is_named_main, telling_file};
pub use content::clean;
pub use error::Error;
pub use gather::{Gathered, is_tool_folder, sought_by};
pub use jvm::{class_with_main, public_class};
use plan::Plan;
pub use program::{Identity, Program};
use recipe::Recipe;

use crate::base::cache::Cache;
use crate::base::units::{Limits, MIB};
use crate::base::{Level, folders, key};
use crate::model::{Files, Source};
use crate::sandbox::{self, View};
use crate::toolchain::language::{self, Asked, Language, Languages, Toolchain, Toolchains};

/// Raised when the same recipe would now leave something else in the cache.
const LAYOUT: u32 = 2;
/// How much of what the user exposes is watched for changes.
const MAX_EXPOSED: usize = 10_000;

pub struct Builder {
    level: Level,
    hidden: Vec<PathBuf>,
    exposed: Vec<PathBuf>,
    languages: Languages,
    toolchains: Toolchains,
    cache: Cache,
    /// The languages whose sample has been seen to build.
    sound_languages: Mutex<HashSet<String>>,
}

impl Builder {
    /// No compiler or program sees `hidden`, and every one may read `exposed`. The level is `full`.
    pub fn new(hidden: Vec<PathBuf>, exposed: Vec<PathBuf>) -> Result<Self, Error> {
        let languages = Languages::load()?;
        let folder = folders::cache().map_err(|error| Error::Host(error.to_string()))?;
        let mut shown = Vec::new();
        for path in &exposed {
            // A program may know it by either name.
            shown.push(path.canonicalize().map_err(Error::unreadable(path))?);
            shown.push(std::path::absolute(path).map_err(Error::unreadable(path))?);
        }
        shown.dedup();
        let hidden = hidden.iter().filter_map(|path| path.canonicalize().ok());
        let builder = Self {
            level: Level::Full,
            hidden: hidden.chain([folder.clone()]).collect(),
            exposed: shown,
            toolchains: Toolchains::new(&folder),
            cache: Cache::open()?,
            languages,
            sound_languages: Mutex::default(),
        };
        builder.trim_cache();
        Ok(builder)
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    fn trim_cache(&self) {
        self.cache.trim(u64::from(self.languages.builds().cache_mib) * MIB);
    }

    pub fn at(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Asks every tool about itself again, whatever is remembered from earlier runs.
    pub fn asking_afresh(mut self) -> Self {
        self.toolchains.distrust_records();
        self
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// A language's compiler, or else its runtime.
    pub fn toolchain(&self, language: &Language) -> Result<Option<Toolchain>, language::Error> {
        let found = language.tools().map(|tool| self.toolchains.find(&self.languages, &Asked::tool(tool)));
        Ok(found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().next())
    }

    /// `limits` replaces the table's time and memory for the compiler.
    pub fn build(&self, source: &Source, limits: Option<Limits>) -> Result<Program, Error> {
        unless_interrupted(match source {
            Source::Files(files) => compile::build(self, files, limits),
            Source::Command(words) => match command::as_files(words) {
                Some(files) => compile::build(self, &files, limits),
                None => command::resolve(self, words),
            },
        })
    }

    /// A program's own files, with the headers that it includes.
    pub fn gather(&self, files: &Files) -> Result<Gathered, Error> {
        gather::Reader::new(files, &self.languages, &self.hidden).own()
    }

    /// Builds nothing, and so succeeds for a source that will not compile.
    pub fn identify(&self, source: &Source) -> Result<Identity, Error> {
        unless_interrupted(match source {
            Source::Files(files) => self.identify_files(files),
            Source::Command(words) => match command::as_files(words) {
                Some(files) => self.identify_files(&files),
                None => command::resolve(self, words).map(|program| program.identity),
            },
        })
    }

    fn identify_files(&self, files: &Files) -> Result<Identity, Error> {
        match Plan::new(self, files) {
            Ok(plan) => {
                Ok(Identity::new(plan.recipes[0].language, self.content_hash(&plan.recipes), &files.args))
            }
            Err(Error::Compile(refusal)) => Ok(Identity::new(None, blake3::hash(refusal.as_bytes()), &[])),
            Err(error) => Err(error),
        }
    }

    /// Covers what is exposed, which any program may have included or may read.
    fn exposed_key(&self) -> blake3::Hash {
        let entries = self.exposed.iter().flat_map(|path| {
            WalkDir::new(path).sort_by(|a, b| a.path().cmp(b.path())).into_iter().take(MAX_EXPOSED)
        });
        let stamp = |entry: walkdir::DirEntry| {
            let file = entry.path().metadata().ok().filter(|file| file.is_file());
            let modified = |file: &std::fs::Metadata| file.modified().ok()?.duration_since(UNIX_EPOCH).ok();
            (entry.into_path(), file.map(|file| (file.len(), modified(&file))))
        };
        key::of("exposed", Vec::from_iter(entries.flatten().map(stamp)))
    }

    fn content_hash(&self, recipes: &[Recipe]) -> blake3::Hash {
        let limits = self.limits(recipes[0].language, None);
        key::of("source", (self.exposed_key(), limits, Vec::from_iter(recipes.iter().map(Recipe::key))))
    }

    /// What the compiler could see is part of it: a build that was not confined may have included anything,
    /// and one for another problem may have included this one's answers from an exposed folder.
    fn key<'a>(
        &self,
        content: blake3::Hash,
        recipes: impl IntoIterator<Item = &'a Recipe<'a>>,
        limits: Limits,
    ) -> blake3::Hash {
        let toolchains = recipes.into_iter().flat_map(|recipe| &recipe.toolchains);
        let installed: Vec<_> =
            toolchains.map(|toolchain| (toolchain.program(), toolchain.stamp())).collect();
        let is_in_sight =
            |path: &&PathBuf| language::is_system(path) || self.exposed.iter().any(|it| path.starts_with(it));
        let covered: Vec<_> = self.hidden.iter().filter(is_in_sight).collect();
        key::of("build", (LAYOUT, content, self.level.to_string(), covered, limits, installed))
    }

    fn limits(&self, language: Option<&Language>, asked: Option<Limits>) -> Limits {
        let builds = self.languages.builds();
        let seconds = language.map_or(0, |language| language.build_seconds).max(builds.seconds);
        Limits {
            cpu: asked.map_or(Duration::from_secs(seconds.into()), |asked| asked.cpu),
            memory: asked.map_or(u64::from(builds.memory_mib) * MIB, |asked| asked.memory),
            output: u64::from(builds.size_mib) * MIB,
        }
    }

    fn view(&self, toolchains: &[Toolchain]) -> View {
        let installed = toolchains.iter().flat_map(|toolchain| &toolchain.installation.readable);
        let mut readable: Vec<_> = installed.chain(&self.exposed).cloned().collect();
        readable.sort();
        readable.dedup();
        View { readable, hidden: self.hidden.clone(), ..View::default() }
    }
}

/// Ctrl-C also reaches a tool that is being asked its version, which then looks broken.
fn unless_interrupted<T>(result: Result<T, Error>) -> Result<T, Error> {
    result.map_err(|error| if sandbox::is_interrupted() { Error::Interrupted } else { error })
}
