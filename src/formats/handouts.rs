//! Where a problem keeps the files that contestants may have.

use std::fs;
use std::path::PathBuf;

use super::native;
use crate::compare::Mode;
use crate::model::Problem;

/// A task of CMS or TPS has a name of its own for it.
pub fn attachments_folder(problem: &Problem) -> PathBuf {
    let is_olympiad = problem.case_settings.comparison.mode == Mode::WhiteDiff;
    let mut others = ["att", "public"].into_iter().map(|name| problem.root.join(name));
    others
        .find(|folder| is_olympiad && folder.is_dir())
        .unwrap_or_else(|| problem.root.join(native::ATTACHMENTS))
}

/// Its statements as PDF, under the names that the formats give them. Any other PDF may be a solution.
pub fn printed_statements(problem: &Problem) -> Vec<PathBuf> {
    let is_statement = |name: &str| {
        let parts = Vec::from_iter(name.split('.'));
        matches!(parts[..], ["statement" | "problem" | "testo", "pdf"])
            || matches!(parts[..], ["statement" | "problem", language, "pdf"] if language.len() <= "pt-BR".len())
    };
    let polygon = fs::read_dir(problem.root.join("statements/.pdf")).into_iter().flatten().flatten();
    let usual = ["", "statement", "problem_statement", "testo"].map(|folder| problem.root.join(folder));
    let folders = usual.into_iter().chain(polygon.map(|language| language.path()));
    let entries = folders.flat_map(fs::read_dir).flatten().flatten();
    let statements = entries.filter(|entry| is_statement(&entry.file_name().to_string_lossy()));
    let mut paths = Vec::from_iter(statements.map(|entry| entry.path()));
    paths.sort();
    paths
}
