//! Starts a new problem: a small one that is complete, for the setter to edit.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::base::folders;
use crate::formats::native;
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
            let known = builder.languages().of_file(format!("solution.{}", language.solution().0).as_ref());
            known.is_some_and(|known| matches!(builder.toolchain(known), Ok(Some(_))))
        };
        <Self as clap::ValueEnum>::value_variants().iter().copied().find(is_installed)
    }

    /// The starter solution's extension and source.
    fn solution(self) -> (&'static str, &'static str) {
        match self {
            Self::Python => ("py", include_str!("starter/solution.py")),
            Self::Cpp => ("cpp", include_str!("starter/solution.cpp")),
            Self::C => ("c", include_str!("starter/solution.c")),
            Self::Rust => ("rs", include_str!("starter/solution.rs")),
        }
    }
}

pub struct Started {
    pub folder: PathBuf,
    /// Each file, and what the setter puts in it.
    pub files: Vec<(PathBuf, &'static str)>,
}

/// Writes `problems/NAME` and `testdata/NAME` in the current folder, both or neither.
pub fn start(name: &str, language: Language) -> Result<Started, Error> {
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

    let (extension, solution) = language.solution();
    let fill = |template: &str| template.replace("{extension}", extension).replace("{title}", &title(name));
    let files = [
        (
            folder.join(native::SETTINGS),
            fill(include_str!("starter/problem.toml")),
            "limits, input and subtasks",
        ),
        (folder.join(native::STATEMENT), fill(include_str!("starter/statement.md")), "the statement"),
        (
            folder.join(format!("submissions/accepted/solution.{extension}")),
            solution.to_owned(),
            "the reference solution",
        ),
        (
            folder.join(format!("submissions/wrong_answer/starts_at_zero.{extension}")),
            solution.replace("largest = a[0]", "largest = 0"),
            "a mistake to be caught",
        ),
        (data.join("sample/1.in"), "4\n3 -1 7 2\n".to_owned(), "a sample"),
        (data.join("sample/1.ans"), "7\n".to_owned(), "its answer"),
    ];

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
