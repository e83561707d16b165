//! The schema of `languages.toml`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The newest version of the format.
pub const VERSION: i64 = 1;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Table {
    pub version: i64,
    /// Languages to try first where a file's extension allows several.
    pub prefer: Vec<String>,
    /// Extensions of programs in languages that the table lacks. A command line may name them.
    pub scripts: Vec<String>,
    /// Names of languages that the table lacks, which a package may still mention.
    pub other_languages: Vec<String>,
    /// Patterns for the lines on stderr that show that a checker crashed.
    pub crash_reports: Vec<String>,
    pub builds: Builds,
    pub languages: BTreeMap<String, Language>,
    pub tools: BTreeMap<String, Tool>,
}

/// The limits of one build, and the size of the cache.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Builds {
    pub seconds: u32,
    pub memory_mib: u32,
    pub size_mib: u32,
    pub cache_mib: u32,
}

/// An empty value means unset, so that an override can remove a value.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Language {
    #[serde(skip)]
    pub key: String,
    /// The length of its `like` chain. Among languages with the same extension, the lowest is the default.
    #[serde(skip)]
    pub rank: usize,
    /// The language to inherit unset keys from, except `name` and `aliases`.
    pub like: String,
    /// Replaces the first word of `build` and `run`.
    pub tool: String,
    /// The compiler's flag for one standard of the language that it is `like`, whose names then cover it too.
    pub standard: String,
    pub name: String,
    pub aliases: Vec<String>,
    #[serde(rename = "endings")]
    pub extensions: Vec<String>,
    /// Extensions of files that sources `#include`.
    pub headers: Vec<String>,
    /// Extensions of built files that the runtime loads.
    pub loads: Vec<String>,
    /// Patterns that identify the main file among several, the most reliable first.
    pub main: Vec<String>,
    /// A pattern whose first group names modules that a source loads.
    pub imports: String,
    pub named_after_class: bool,
    /// Whether `{sources}` is only those in the main file's folder, from which the compiler finds the rest.
    pub sources_beside_main: bool,
    /// Whether its compiler passes on bytes that are not UTF-8. If not, they are always decoded for it.
    pub takes_any_bytes: bool,
    /// Whether a source counts as ASCII unless it starts with a BOM or declares its encoding.
    pub needs_bom: bool,
    pub build: Vec<String>,
    /// A shell script to run in place of `build`, whose words become `$0`, `$1` and so on.
    pub build_script: String,
    pub build_env: BTreeMap<String, String>,
    pub build_seconds: u32,
    #[serde(rename = "prepared")]
    pub precompiled: Precompilation,
    pub debug: Debugging,
    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// The runtime's options, which `{options}` stands for in `run`, `command_args` and `env`.
    pub options: Vec<String>,
    /// The memory that the runtime takes for itself, which a run gets on top of its limit.
    pub overhead_mib: u32,
    /// The part of the limit that is kept out of the heap.
    pub reserve_mib: u32,
    /// Programs that mean this language in a command line or a `#!` line.
    pub commands: Vec<String>,
    /// Arguments that go before the user's own in such a command line.
    pub command_args: Vec<String>,
    /// Whether its programs mostly start others.
    pub shell: bool,
    /// The dialect to suggest when a source does not build in this one.
    #[serde(rename = "older")]
    pub older_dialect: String,
    /// The errors that a build or a run prints for a source in that dialect.
    pub older_errors: Vec<String>,
    /// Functions that only this dialect has.
    #[serde(rename = "signs")]
    pub dialect_markers: Vec<String>,
    /// A pattern for the runtime's report on stderr.
    pub out_of_memory: String,
    /// A program that prints `ok`. If it does not build, the fault is the host's.
    pub sample: String,
}

/// What `--debug` changes, besides defining `LOCAL` in place of `ONLINE_JUDGE`.
#[derive(Debug, Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Debugging {
    /// For the compiler. They go before the sources.
    pub flags: Vec<String>,
    /// For the runtime. They go first.
    pub run_flags: Vec<String>,
    /// Words to leave out of `build` and `run`.
    pub without: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub time_factor: u32,
    pub memory_factor: u32,
    /// The memory that the checks take for themselves.
    pub overhead_mib: u32,
    /// Patterns for an error on stderr, the most telling first. The first group, if any, describes it.
    pub errors: Vec<String>,
    /// Patterns for the lines on stderr that show that the checks cannot run on this host.
    pub host_errors: Vec<String>,
    /// How to get what `flags` need.
    pub install: String,
}

/// Files that are compiled once, from `text`, and that every later build may read.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Precompilation {
    /// A pattern that every source must match.
    pub when: String,
    /// Skip it for compilers with this word in their version, which gain nothing.
    pub unless_version: String,
    /// How many builds must ask for it before it is made.
    pub after: u32,
    pub file: String,
    pub text: String,
    pub build: Vec<String>,
    /// What `{prepared}` stands for once it is made.
    pub args: Vec<String>,
    /// Whether later builds start with the temporary files that it left.
    pub keeps_temporary: bool,
}

#[derive(Debug, Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Tool {
    /// SourceNames or paths to look for, in order. Otherwise the tool's key.
    pub programs: Vec<String>,
    /// Arguments that print its version. Otherwise `--version`.
    pub version: Vec<String>,
    /// Arguments that print the real program or its folders, one a line.
    pub locate: Vec<String>,
    /// What those lines start with.
    pub locate_prefix: String,
    /// Other tools that it starts.
    pub uses: Vec<String>,
    /// Paths that it reads outside its own folders. They may end in `*`.
    pub reads: Vec<String>,
    /// Groups of flags. `{flags}` is the first in each group with which running `trial` succeeds.
    pub flags: Vec<Vec<String>>,
    pub trial: Vec<String>,
    pub trial_input: String,
    pub install: String,
}
