//! Where a program comes from, before it is built.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

/// The files by which a source folder builds and starts itself.
pub const SCRIPTS: [&str; 2] = ["build", "run"];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Source {
    Files(Box<Files>),
    /// A command line, as the user would type it in the current folder.
    Command(Vec<OsString>),
}

/// A source file, a source folder or an executable.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Files {
    pub path: PathBuf,
    /// A key or alias in the language table. Otherwise the files decide.
    pub language: Option<String>,
    /// Languages to try in turn where the files allow several, such as PyPy before CPython.
    pub prefer: Vec<String>,
    /// The folder within which links and included headers may lead. Otherwise its own.
    pub root: Option<PathBuf>,
    /// The real paths outside `root` to which they may lead too.
    pub linked: Arc<BTreeSet<PathBuf>>,
    /// The main file or class. Otherwise the files decide.
    pub entry: Option<String>,
    /// The problem's own code that it is built with.
    pub grader: Option<Grader>,
    /// Macros for a C or C++ compiler, such as `EVAL`.
    pub defines: Vec<String>,
    /// Arguments that the program always gets.
    pub args: Vec<OsString>,
    /// A folder with a subfolder for each language, or `default`, whose files are added to these, replacing any of the same name.
    pub include: Option<PathBuf>,
    /// Files that the build may need beside its own, such as `testlib.h`.
    pub resources: Vec<PathBuf>,
    /// Files that it reads as it runs, by their paths from `data_folder`. It starts among copies, in a folder of that name.
    pub data_files: Vec<PathBuf>,
    pub data_folder: PathBuf,
    /// Whether a C or C++ source finds the resources from any subfolder.
    pub has_resources_on_include_path: bool,
    /// The text of headers that the format would write before a build, by real path. They replace any stored there.
    pub written_headers: BTreeMap<PathBuf, String>,
    /// Values for `{{name}}` in the source text.
    pub constants: BTreeMap<String, String>,
    /// Whether it starts in a copy of its own and the included files, as one with scripts always does.
    pub starts_with_own_files: bool,
    /// Whether text that is not UTF-8 is decoded even for a language that could take it as it is.
    pub recodes: bool,
    /// The most bytes of source, before anything is included.
    pub size_limit: Option<u64>,
}

/// Code that holds the entry point and calls the submission, in one or more languages.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Grader {
    /// Its sources in every language, with their headers. Those of one language may have a folder of their own.
    pub files: Vec<PathBuf>,
    /// The stems that an entry file may have, in any letter case. The first that a language has counts.
    pub entry_names: Vec<String>,
    /// The stem that the submission's file is given.
    pub submission_name: String,
    /// Whether a program in a language that has no entry file is built alone. Otherwise it is refused.
    pub is_optional: bool,
}

impl Files {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

impl From<Files> for Source {
    fn from(files: Files) -> Self {
        Self::Files(Box::new(files))
    }
}

impl Source {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Files::at(path).into()
    }

    /// What reports call it: the file's name, or the command line.
    pub fn name(&self) -> String {
        match self {
            Self::Files(files) => {
                files.path.file_name().unwrap_or(files.path.as_os_str()).to_string_lossy().into_owned()
            }
            Self::Command(words) => words.join(" ".as_ref()).to_string_lossy().into_owned(),
        }
    }
}
