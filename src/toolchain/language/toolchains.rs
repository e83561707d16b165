//! Finds tools on this host, and remembers them on disk so that finding one again starts no process.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::format::Tool;
use super::{Error, Installation, Languages, probe};
use crate::base::{folders, key};

/// What version managers choose by: variables, files under the home folder, and files in or above a project.
const CHOOSING_VARIABLES: [&str; 10] = [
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
const CHOOSING_IN_HOME: [&str; 6] = [
    ".rustup/settings.toml",
    ".pyenv/version",
    ".rbenv/version",
    ".nodenv/version",
    ".tool-versions",
    ".config/mise/config.toml",
];
const CHOOSING_IN_PROJECT: [&str; 5] =
    [".python-version", ".ruby-version", ".node-version", ".tool-versions", "mise.toml"];
/// A shim may choose by something that is not listed above.
const TRUST_IN_SHIMS: Duration = Duration::from_secs(24 * 60 * 60);
/// These stand in for a compiler and keep a cache of their own.
const WRAPPERS: [&str; 3] = ["ccache", "sccache", "distcc"];
const MAX_USE: usize = 4;

/// A tool as it is installed here.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Toolchain {
    pub installation: Installation,
    pub version: String,
    pub flags: Vec<String>,
    /// The `LD_LIBRARY_PATH` that it does not start without.
    pub libraries: Option<String>,
}

impl Toolchain {
    pub fn program(&self) -> &Path {
        &self.installation.program
    }

    /// A program that is never asked anything, because it could be a submission.
    pub fn unasked(installation: Installation) -> Self {
        Self { installation, version: String::new(), flags: Vec::new(), libraries: None }
    }

    /// Changes when the program is replaced.
    pub fn stamp(&self) -> String {
        stamp(self.program())
    }
}

/// The variables by which these tools find each other and their own files.
pub fn environment<'a>(
    toolchains: impl IntoIterator<Item = &'a Toolchain> + Clone,
) -> Vec<(OsString, OsString)> {
    let all = || toolchains.clone().into_iter();
    let path = super::search_path(all().map(Toolchain::program));
    let libraries = all().find_map(|toolchain| toolchain.libraries.as_ref());
    let conda =
        all().map(|toolchain| &toolchain.installation.home).find(|home| home.join("conda-meta").is_dir());
    [
        ("PATH", Some(path)),
        ("LD_LIBRARY_PATH", libraries.map(Into::into)),
        ("CONDA_PREFIX", conda.map(Into::into)),
    ]
    .into_iter()
    .filter_map(|(name, value)| Some((name.into(), value?)))
    .collect()
}

/// A tool, and how it was asked for.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Asked {
    pub tool: String,
    /// The name that a command line gave. It is then looked up as a shell in this folder would.
    pub typed: Option<String>,
}

impl Asked {
    pub fn tool(key: &str) -> Self {
        Self { tool: key.to_owned(), typed: None }
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    toolchain: Toolchain,
    stamp: String,
    behind_shim: bool,
}

type Search = OnceLock<Result<Vec<Toolchain>, Error>>;

pub struct Toolchains {
    folder: PathBuf,
    trusts_records: bool,
    searches: Mutex<HashMap<Asked, Arc<Search>>>,
}

impl Toolchains {
    pub fn new(cache: &Path) -> Self {
        Self { folder: cache.join("toolchains"), trusts_records: true, searches: Mutex::default() }
    }

    /// Asks every tool again, whatever is remembered on disk.
    pub fn distrust_records(&mut self) {
        self.trusts_records = false;
    }

    /// The tool, followed by those that it uses.
    pub fn find(&self, languages: &Languages, asked: &Asked) -> Result<Vec<Toolchain>, Error> {
        let mut searches = self.searches.lock();
        let search = Arc::clone(searches.entry(asked.clone()).or_default());
        drop(searches);
        search.get_or_init(|| self.search(languages, asked, 0)).clone()
    }

    fn search(&self, languages: &Languages, asked: &Asked, depth: usize) -> Result<Vec<Toolchain>, Error> {
        let mut tool = languages.tool(&asked.tool);
        // A folder of submissions must not choose which compiler runs unconfined.
        let mut folder = PathBuf::from("/");
        if let Some(typed) = &asked.typed {
            tool.programs = vec![typed.clone()];
            folder = std::env::current_dir().unwrap_or(folder);
        }
        let candidates = on_path(&tool.programs);
        let remedy = |verb: &str| {
            let how = if tool.install.is_empty() {
                String::new()
            } else {
                format!(" (such as with {})", tool.install)
            };
            let settings = Languages::settings_path();
            format!(
                "{verb} it{how}, or give its path as `tools.\"{}\".programs` in {}",
                asked.tool,
                settings.display()
            )
        };
        if candidates.is_empty() {
            return Err(Error::Missing { program: tool.programs[0].clone(), remedy: remedy("install") });
        }
        let mut uses = Vec::new();
        for used in tool.uses.iter().filter(|_| depth < MAX_USE) {
            uses.extend(self.search(languages, &Asked::tool(used), depth + 1)?);
        }
        let record = self.folder.join(record_name(&tool, &candidates, &folder));
        let toolchain = match self.recall(&record) {
            Some(toolchain) => toolchain,
            None => probe_and_record(&tool, &candidates, &uses, &folder, &record).map_err(|cause| {
                Error::Unusable { program: candidates[0].clone(), cause, remedy: remedy("repair") }
            })?,
        };
        uses.insert(0, toolchain);
        Ok(uses)
    }

    fn recall(&self, path: &Path) -> Option<Toolchain> {
        let record: Record = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_fresh = !record.behind_shim || age().is_some_and(|age| age < TRUST_IN_SHIMS);
        let is_whole = record.toolchain.installation.readable.iter().all(|path| path.exists());
        let is_same = record.stamp == record.toolchain.stamp();
        (self.trusts_records && is_fresh && is_whole && is_same).then_some(record.toolchain)
    }
}

/// Takes the first candidate that works, since a shim may stand for a version that is not chosen.
fn probe_and_record(
    tool: &Tool,
    candidates: &[PathBuf],
    uses: &[Toolchain],
    folder: &Path,
    path: &Path,
) -> Result<Toolchain, String> {
    let mut causes = Vec::new();
    for found in candidates {
        match probe::probe(tool, found, uses, folder) {
            Ok(toolchain) => {
                let behind_shim = stamp(found) != toolchain.stamp() || !causes.is_empty();
                let record = Record { stamp: toolchain.stamp(), toolchain, behind_shim };
                // Without the record the next run is slower, and nothing worse.
                _ = folders::write_whole(path, |file| Ok(serde_json::to_writer(file, &record)?));
                return Ok(record.toolchain);
            }
            Err(cause) => causes.push(cause),
        }
    }
    Err(causes.swap_remove(0))
}

/// The folders of the user's `PATH`, but for relative ones, which could be a submission's.
pub fn user_path() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| super::search_path([]));
    std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect()
}

/// Every program with one of these names, in order.
pub fn on_path(names: &[String]) -> Vec<PathBuf> {
    let is_wrapper =
        |path: &PathBuf| fs::read_link(path).is_ok_and(|to| WRAPPERS.iter().any(|it| to.ends_with(it)));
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

/// A hash of everything that decides what a probe would find.
fn record_name(tool: &Tool, candidates: &[PathBuf], folder: &Path) -> String {
    let mut variables: Vec<_> = std::env::vars_os().collect();
    variables
        .retain(|(name, _)| CHOOSING_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start)));
    variables.sort();
    let in_home =
        std::env::home_dir().into_iter().flat_map(|home| CHOOSING_IN_HOME.map(|name| home.join(name)));
    let in_project = folder.ancestors().flat_map(|folder| CHOOSING_IN_PROJECT.map(|name| folder.join(name)));
    let stamps: String =
        candidates.iter().cloned().chain(in_home).chain(in_project).map(|it| stamp(&it)).collect();
    let tool = serde_json::to_string(tool).unwrap_or_default();
    let key = key::of("toolchain", (env!("CARGO_PKG_VERSION"), tool, candidates, variables, stamps));
    format!("{:.32}.json", key.to_hex())
}

fn stamp(path: &Path) -> String {
    let show =
        |file: fs::Metadata| format!("{}:{}:{}.{};", file.ino(), file.len(), file.ctime(), file.ctime_nsec());
    path.metadata().map(show).unwrap_or_default()
}
