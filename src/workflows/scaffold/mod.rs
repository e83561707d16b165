//! Starts a new problem: a small one that is complete, for the setter to edit.

mod starter;

use std::path::{Path, PathBuf};
use std::{fs, io};

use self::starter::Place;
use crate::base::folders;
use crate::toolchain::build::Builder;

const MAX_NAME_BYTES: usize = 100;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "`{0}` cannot name a problem; use up to {MAX_NAME_BYTES} letters, digits, `-` and `_`, starting with a \
         letter or digit"
    )]
    Name(String),
    #[error("{} is there already, and nothing is overwritten; choose another name", .0.display())]
    Exists(PathBuf),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Type {
    /// A submission reads an input and prints the answer
    Batch,
    /// A submission is a function, which the jury's grader calls
    Grader,
    /// A submission talks to the jury's interactor
    Interactive,
    /// A submission is the outputs, which a checker scores
    OutputOnly,
}

/// In order of preference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    #[value(alias = "py", alias = "python3")]
    Python,
    #[value(alias = "c++")]
    Cpp,
    C,
    #[value(alias = "rs")]
    Rust,
}

impl Language {
    pub fn first_installed(builder: &Builder) -> Option<Self> {
        let is_installed = |language: &Self| {
            let known = builder.languages().of_file(format!("solution.{}", language.extension()).as_ref());
            known.is_some_and(|known| matches!(builder.toolchain(known), Ok(Some(_))))
        };
        <Self as clap::ValueEnum>::value_variants().iter().copied().find(is_installed)
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Python => "py",
            Self::Cpp => "cpp",
            Self::C => "c",
            Self::Rust => "rs",
        }
    }
}

pub struct Started {
    pub folder: PathBuf,
    /// Each file, and what the setter puts in it.
    pub files: Vec<(PathBuf, &'static str)>,
}

/// Writes `problems/NAME` and `testdata/NAME` in the current folder, both or neither.
pub fn start(name: &str, kind: Type, language: Language) -> Result<Started, Error> {
    let is_allowed = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        && name.len() <= MAX_NAME_BYTES;
    if !is_allowed {
        return Err(Error::Name(name.to_owned()));
    }
    let [folder, data] = ["problems", "testdata"].map(|parent| Path::new(parent).join(name));
    if let Some(taken) = [&folder, &data].into_iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::Exists(taken.clone()));
    }

    let files = Vec::from_iter(starter::files(kind, language).into_iter().map(|file| {
        let path = match file.place {
            Place::Problem(path) => folder.join(path),
            Place::TestData(path) => data.join(path),
        };
        let content =
            file.content.replace("{extension}", language.extension()).replace("{title}", &title(name));
        (path, content, file.purpose)
    }));

    let mut made = Vec::new();
    let failed = |path: &Path, cause| Error::Write { path: path.to_owned(), cause };
    let written = (|| {
        for new in [&folder, &data] {
            // `create_dir` fails if another process has just made the folder, so nothing is overwritten.
            let parent = new.parent().unwrap_or(new);
            fs::create_dir_all(parent).map_err(|cause| failed(parent, cause))?;
            fs::create_dir(new).map_err(|cause| failed(new, cause))?;
            made.push(new);
        }
        files.iter().try_for_each(|(path, content, _)| {
            folders::create_atomic(path, content.as_bytes()).map_err(|cause| failed(path, cause))
        })
    })();
    written.inspect_err(|_| made.iter().for_each(|folder| _ = fs::remove_dir_all(folder)))?;
    Ok(Started { files: files.into_iter().map(|(path, _, purpose)| (path, purpose)).collect(), folder })
}

/// `two-towers` gives `Two towers`.
fn title(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c.is_alphanumeric() { c } else { ' ' });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
