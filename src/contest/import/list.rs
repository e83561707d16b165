//! Reads `--submissions LIST.csv`, which declares each contestant's file for each problem.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::item::{Item, Kind};
use super::normalized;
use super::reader::kind_of_file;
use crate::contest::table::Sheet;

const NO_HEADER: &str = "it has no header row; name its columns `contestant,problem,file`";

/// One declared submission.
pub struct Row {
    pub(super) contestant: String,
    /// An index into the contest's problems.
    pub(super) problem: usize,
    pub(super) item: Item,
}

impl Row {
    /// The file or folder to hide from judged programs. A link is never read, so its target is not hidden.
    pub fn path_to_hide(&self) -> Option<PathBuf> {
        (self.item.kind != Kind::Special).then(|| self.item.path.clone())
    }
}

/// `reserved` holds the canonical paths of the problems and `--out`, which no listed folder may contain.
pub fn read(path: &Path, problems: &[String], reserved: &[PathBuf]) -> Result<Vec<Row>, String> {
    let table =
        Sheet::read(path)?.table(|row, _| row.has("contestant") && row.has("file"))?.ok_or(NO_HEADER)?;
    let column = |name: &str| match table.column(name)? {
        None if problems.len() > 1 => {
            Err(format!("it has no `{name}` column, which a contest of several problems needs; add one"))
        }
        column => Ok(column),
    };
    let wanted = [column("contestant")?, column("problem")?, column("file")?];

    let (mut rows, mut seen) = (Vec::new(), HashMap::new());
    for record in &table.rows {
        let (number, cells) = (record.number, wanted.map(|column| record.cell(column)));
        let row = row(cells, path, problems, reserved).map_err(|cause| record.error(cause))?;
        if let Some(first) = seen.insert((row.contestant.clone(), row.problem), number) {
            let (contestant, problem) = (&row.contestant, &problems[row.problem]);
            return Err(format!(
                "rows {first} and {number} both give {contestant}'s submission to {problem}; keep one"
            ));
        }
        rows.push(row);
    }
    if rows.is_empty() {
        return Err("it has only a header; add a row for each submission".to_owned());
    }
    Ok(rows)
}

/// The index of the problem that a cell names. With one problem, the cell may be empty.
pub fn problem_named(problem: &str, problems: &[String]) -> Result<usize, String> {
    let index = problems.iter().position(|known| normalized(known) == normalized(problem));
    index.or((problem.is_empty() && problems.len() == 1).then_some(0)).ok_or_else(|| {
        format!("`{problem}` is not a problem of this contest; write one of: {}", problems.join(", "))
    })
}

pub(super) fn row(
    [contestant, problem, file]: [&str; 3],
    list: &Path,
    problems: &[String],
    reserved: &[PathBuf],
) -> Result<Row, String> {
    if contestant.is_empty() || file.is_empty() {
        return Err("it needs both a contestant and a file; fill it in, or remove the row".to_owned());
    }
    let index = problem_named(problem, problems)?;
    // Windows writes `\` for `/`, and macOS may store `å` as two characters.
    let slashed = file.replace('\\', "/");
    let paths = [file.to_owned(), slashed.nfc().collect(), slashed.nfd().collect()]
        .map(|file| list.with_file_name(file));
    let path = paths.iter().find(|path| path.symlink_metadata().is_ok()).unwrap_or(&paths[0]);
    let item = item(path, file).map_err(|cause| {
        format!("cannot open {}: {cause}; give its path from the list's folder", path.display())
    })?;
    if let Some(inside) = reserved.iter().find(|folder| folder.starts_with(&item.path)) {
        return Err(format!("`{file}` holds {}; give only the contestant's own files", inside.display()));
    }
    Ok(Row { contestant: contestant.nfc().collect(), problem: index, item })
}

fn item(path: &Path, shown: &str) -> io::Result<Item> {
    // Rebuilding the path drops a last `/`, which would make the kernel follow a link.
    let path = PathBuf::from_iter(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (kind, path) = match path.symlink_metadata()? {
        found if found.is_dir() => (Kind::Folder, path.canonicalize()?),
        found if found.is_file() => (kind_of_file(&name), path.canonicalize()?),
        _ => (Kind::Special, path),
    };
    Ok(Item { name, shown: shown.to_owned(), path, kind })
}
