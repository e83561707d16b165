//! Loads Kattis and Polygon packages.

use std::path::{Path, PathBuf};

use super::Problem;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {what} is not supported; {remedy}", path.display())]
    Unsupported { path: PathBuf, what: String, remedy: String },
}

/// What only a Kattis package has beside its `data` folder.
const KATTIS_PARTS: [&str; 9] = [
    "problem_statement",
    "input_validators",
    "input_format_validators",
    "output_validators",
    "output_validator",
    "submissions/accepted",
    "domjudge-problem.ini",
    "data/testdata.yaml",
    "data/secret/testdata.yaml",
];

/// Whether a folder is a Kattis or Polygon package. Cases in a `data` folder do not make it one.
pub fn is_package(folder: &Path) -> bool {
    let has = |part: &str| folder.join(part).exists();
    has("problem.yaml")
        || has("problem.xml")
        || ((has("data/secret") || has("data/sample")) && KATTIS_PARTS.into_iter().any(has))
}

/// Loads a folder that [`is_package`].
pub fn load(folder: &Path) -> Result<Problem, Error> {
    let (what, remedy) = ("this package".into(), "judge its data folder".into());
    Err(Error::Unsupported { path: folder.into(), what, remedy })
}
