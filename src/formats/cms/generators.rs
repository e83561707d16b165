//! Gives a generator the task's files that it reads. Older tools ran it in the task's folder.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::Task;
use super::listing::{Listing, Test};
use crate::formats::Error;
use crate::formats::files::{has_extension, has_match};
use crate::model::Source;

/// The format has no limit, and many generators were written for PyPy.
pub const TIME: Duration = Duration::from_secs(120);
/// Generators copy the examples out of the statement.
const STATEMENT_FOLDERS: [&str; 2] = ["testo", "statement"];

pub fn load(task: &Task, listing: &Listing, program: &Path) -> Result<Source, Error> {
    let mut source = task.folder.input_tool(program)?;
    if let Source::Files(files) = &mut source {
        let mut wanted = statement_files(task, program)?;
        wanted.extend(arguments(listing, program));
        files.data_files = wanted.into_iter().filter(|name| is_readable(task, name)).collect();
        files.data_folder.clone_from(&task.folder.0.root);
    }
    Ok(source)
}

/// The text files of a folder that the generator, or a module beside it, names at the start of a string.
fn statement_files(task: &Task, program: &Path) -> Result<BTreeSet<PathBuf>, Error> {
    let mut sources = task.folder.files(program.parent().unwrap_or(program))?;
    sources.retain(|file| file == program || has_extension(file, &["py"]) && is_readable(task, file));
    let mut found = BTreeSet::new();
    for folder in STATEMENT_FOLDERS {
        if sources.iter().any(|source| has_match(source, &format!(r#"["']{folder}["'/]"#))) {
            let texts =
                task.folder.files(folder)?.into_iter().filter(|file| has_extension(file, &["tex", "txt"]));
            found.extend(texts.filter_map(|file| Some(Path::new(folder).join(file.file_name()?))));
        }
    }
    Ok(found)
}

/// Those that could be paths within the task.
fn arguments(listing: &Listing, program: &Path) -> impl Iterator<Item = PathBuf> {
    let calls = listing.tests.iter().filter_map(move |test| match test {
        Test::Generated(call) if call.program == program => Some(&call.args),
        _ => None,
    });
    let paths = calls.flatten().map(|arg| PathBuf::from(arg.trim_start_matches("./")));
    paths.filter(|path| path.components().all(|part| matches!(part, Component::Normal(_))))
}

fn is_readable(task: &Task, name: &Path) -> bool {
    task.folder.find(name).is_ok_and(|found| found.is_some_and(|file| file.is_file()))
}
