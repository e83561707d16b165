//! Finds tools on this host, and caches the probe results so that later runs start no process for it.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tracing::debug;

use super::format::Tool;
use super::{Error, Installation, Languages, probe};
use crate::base::cache::{Cache, Entry};
use crate::base::folders;
use crate::base::key::{self, Key};

/// A tool that failed is then looked for again, since it may be installed or repaired while a contest runs.
const MAX_FAILURE_AGE: Duration = Duration::from_secs(5);
/// What version managers read: variables (by prefix), files in the home folder, and project files.
const VERSION_VARIABLES: [&str; 10] = [
    "RUSTUP_",
    "PYENV_V",
    "RBENV_V",
    "NODENV_V",
    "JENV_V",
    "GOENV_V",
    "ASDF_",
    "MISE_",
    "JAVA_HOME",
    "GOROOT",
];
const HOME_VERSION_FILES: [&str; 6] = [
    ".rustup/settings.toml",
    ".pyenv/version",
    ".rbenv/version",
    ".nodenv/version",
    ".tool-versions",
    ".config/mise/config.toml",
];
const PROJECT_VERSION_FILES: [&str; 5] =
    [".python-version", ".ruby-version", ".node-version", ".tool-versions", "mise.toml"];
/// The record of a tool behind a shim expires, since the shim may depend on something not listed above.
const MAX_SHIM_RECORD_AGE: Duration = Duration::from_secs(24 * 60 * 60);
/// Compiler wrappers, which are skipped on `PATH` since they keep a cache of their own.
const WRAPPERS: [&str; 3] = ["ccache", "sccache", "distcc"];
const MAX_USES_DEPTH: usize = 4;
/// The room that trying a tool takes.
const PROBE_BYTES: u64 = 256 << 10;
/// What contestants' templates assume. Every language gets them, since a script may start any runtime.
const CONTEST_VARIABLES: [(&str, &str); 2] = [("ONLINE_JUDGE", "1"), ("PYTHONINTMAXSTRDIGITS", "0")];

/// A tool as it is installed here.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Toolchain {
    pub installation: Installation,
    pub version: String,
    pub flags: Vec<String>,
    /// `LD_LIBRARY_PATH`, if the tool does not start without it.
    pub libraries: Option<String>,
}

impl Toolchain {
    pub fn program(&self) -> &Path {
        &self.installation.program
    }

    /// A program that is not probed, because it could be a submission.
    pub fn unprobed(installation: Installation) -> Self {
        Self { installation, version: String::new(), flags: Vec::new(), libraries: None }
    }

    /// Changes when the program is replaced.
    pub fn stamp(&self) -> String {
        stamp(self.program())
    }
}

/// The variables of every build and run, and those that these tools need to find each other and their own files.
pub fn environment(toolchains: &[Toolchain]) -> Vec<(OsString, OsString)> {
    let mut variables = vec![("PATH".into(), super::search_path(toolchains.iter().map(Toolchain::program)))];
    variables.extend(CONTEST_VARIABLES.map(|(name, value)| (name.into(), value.into())));
    let libraries = toolchains.iter().find_map(|toolchain| toolchain.libraries.as_ref());
    variables.extend(libraries.map(|folders| ("LD_LIBRARY_PATH".into(), folders.into())));
    let mut homes = toolchains.iter().map(|toolchain| &toolchain.installation.home);
    let conda = homes.find(|home| home.join("conda-meta").is_dir());
    variables.extend(conda.map(|home| ("CONDA_PREFIX".into(), home.into())));
    variables
}

/// A cached probe result.
#[derive(Serialize, Deserialize)]
struct Record {
    toolchain: Toolchain,
    stamp: String,
    expires: Option<SystemTime>,
}

impl Record {
    fn is_current(&self) -> bool {
        self.expires.is_none_or(|time| SystemTime::now() < time)
            && self.stamp == self.toolchain.stamp()
            && self.toolchain.installation.readable.iter().all(|path| path.exists())
    }
}

/// A tool's key in the table, and the program name that a command line gave for it, if any.
type Request = (String, Option<String>);
type Found = Result<Vec<Toolchain>, Error>;
/// What a search found, and when. Whoever asks meanwhile waits for it.
type Search = Arc<OnceLock<(Found, Instant)>>;

pub struct Toolchains {
    cache: Cache,
    /// If false, every tool is probed again.
    pub uses_cache: bool,
    searches: Mutex<HashMap<Request, Search>>,
}

impl Toolchains {
    pub fn new(cache: Cache) -> Self {
        Self { cache, uses_cache: true, searches: Mutex::default() }
    }

    /// The tool, followed by those that it uses. A `typed` name is looked up as the user's shell would.
    pub fn find(&self, languages: &Languages, key: &str, typed: Option<&str>) -> Found {
        let request = (key.to_owned(), typed.map(str::to_owned));
        let mut searches = self.searches.lock();
        let search = searches.entry(request).or_default();
        if search.get().is_some_and(|(found, since)| found.is_err() && since.elapsed() > MAX_FAILURE_AGE) {
            *search = Arc::default();
        }
        let search = Arc::clone(search);
        drop(searches);
        search.get_or_init(|| (self.search(languages, key, typed, 0), Instant::now())).0.clone()
    }

    fn search(&self, languages: &Languages, key: &str, typed: Option<&str>, depth: usize) -> Found {
        let mut tool = languages.tool(key);
        // Probe from `/`, so that a submission's `.python-version` cannot choose what runs unconfined.
        let mut folder = PathBuf::from("/");
        if let Some(typed) = typed {
            tool.programs = vec![typed.to_owned()];
            folder = std::env::current_dir().unwrap_or(folder);
        }
        let candidates = on_path(&tool.programs);
        let remedy = |verb: &str| {
            let how = (!tool.install.is_empty()).then(|| format!(" (such as with {})", tool.install));
            let (how, file) = (how.unwrap_or_default(), Languages::settings_path());
            format!("{verb} it{how}, or give its path as `tools.\"{key}\".programs` in {}", file.display())
        };
        if candidates.is_empty() {
            return Err(Error::Missing { program: tool.programs[0].clone(), remedy: remedy("install") });
        }
        let mut uses = Vec::new();
        for used in tool.uses.iter().filter(|_| depth < MAX_USES_DEPTH) {
            uses.extend(self.search(languages, used, None, depth + 1)?);
        }
        // Cache errors are ignored, since they only make the next run probe again.
        let entry = self.cache.entry(&record_key(&tool, &candidates, &folder)).ok();
        let cached =
            entry.as_ref().filter(|_| self.uses_cache).and_then(Entry::record).filter(Record::is_current);
        if let Some(Record { toolchain, .. }) = cached {
            debug!("{key} is {:?}, {} (from the cache)", toolchain.program(), toolchain.version);
            return Ok([vec![toolchain], uses].concat());
        }
        // A trial that fails for lack of room would be recorded as a flag that the tool lacks.
        let no_room = |cause| Error::Host(folders::explain_temporary(&cause));
        let scratch = folders::temporary("probe").map_err(no_room)?;
        if folders::is_short_of(scratch.path(), PROBE_BYTES) {
            return Err(no_room(rustix::io::Errno::NOSPC.into()));
        }
        // Take the first candidate that works, since a shim fails if its version is not selected.
        let mut first_failure = None;
        for found in &candidates {
            match probe::probe(&tool, found, &uses, &folder, scratch.path()) {
                Ok(toolchain) => {
                    debug!("{key} is {:?}, {} (probed now)", toolchain.program(), toolchain.version);
                    let is_behind_shim = stamp(found) != toolchain.stamp() || first_failure.is_some();
                    let expires = is_behind_shim.then(|| SystemTime::now() + MAX_SHIM_RECORD_AGE);
                    let record = Record { stamp: toolchain.stamp(), toolchain, expires };
                    _ = entry.map(|entry| entry.finish(&record));
                    return Ok([vec![record.toolchain], uses].concat());
                }
                Err(cause) => _ = first_failure.get_or_insert(cause),
            }
        }
        let cause = first_failure.unwrap_or_default();
        if let Some(cause) = crate::sandbox::explain_exhaustion(&cause) {
            return Err(Error::Host(format!("cannot start {}: {cause}", candidates[0].display())));
        }
        Err(Error::Unusable { program: candidates[0].clone(), cause, remedy: remedy("repair") })
    }
}

/// The folders on the user's `PATH`, except relative ones, which could be a submission's.
pub fn user_path() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| super::search_path([]));
    std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect()
}

/// Every program with one of these names, in order.
pub fn on_path(names: &[String]) -> Vec<PathBuf> {
    let is_wrapper =
        |path: &PathBuf| fs::read_link(path).is_ok_and(|to| WRAPPERS.iter().any(|name| to.ends_with(name)));
    let folders = user_path();
    let mut found = Vec::new();
    for path in names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))) {
        let runs = path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0);
        if runs && !found.contains(&path) && !is_wrapper(&path) {
            found.push(path);
        }
    }
    found
}

/// The first program on `PATH` with this name.
pub fn which(name: &str) -> Option<PathBuf> {
    on_path(&[name.to_owned()]).into_iter().next()
}

/// A hash of everything that decides what a probe would find.
fn record_key(tool: &Tool, candidates: &[PathBuf], folder: &Path) -> Key {
    let selects_version = |name: &str| VERSION_VARIABLES.iter().any(|prefix| name.starts_with(prefix));
    let variables = std::env::vars_os().filter(|(name, _)| selects_version(&name.to_string_lossy()));
    let mut files = candidates.to_vec();
    files.extend(std::env::home_dir().iter().flat_map(|home| HOME_VERSION_FILES.map(|name| home.join(name))));
    files.extend(folder.ancestors().flat_map(|folder| PROJECT_VERSION_FILES.map(|name| folder.join(name))));
    let stamps: String = files.iter().map(|path| stamp(path)).collect();
    let tool = serde_json::to_string(tool).unwrap_or_default();
    key::of(
        "toolchain",
        (env!("CARGO_PKG_VERSION"), tool, candidates, BTreeMap::from_iter(variables), stamps),
    )
}

fn stamp(path: &Path) -> String {
    let show =
        |file: fs::Metadata| format!("{}:{}:{}.{};", file.ino(), file.len(), file.ctime(), file.ctime_nsec());
    path.metadata().map(show).unwrap_or_default()
}
