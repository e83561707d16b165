//! Finds a generator in `gen/`, and the files there that it may read. TPS runs it in that folder.

use std::path::{Component, Path, PathBuf};

use super::gen_data::{self, Test};
use super::programs;
use crate::base::text;
use crate::formats::Error;
use crate::formats::files::{has_extension, has_match, has_source_extension, is_header};
use crate::formats::package::{Contents, Entry};
use crate::model::{Files, Source};

const FOLDER: &str = "gen";
/// Bounds a loop of links.
const MAX_DEPTH: usize = 8;

/// The generator of `test`. It is the same for all its `tests`, so that it is built once.
pub fn find(contents: &Contents, test: &Test, tests: &[Test]) -> Result<Source, Error> {
    let (list, Test { line, command, .. }) = (contents.root.join(gen_data::PATH), test);
    let mut sources =
        ["sh", "py", "cpp"].into_iter().map(|extension| format!("{FOLDER}/{command}.{extension}"));
    let missing =
        || Error::invalid(&list, format!("line {line}: there is no {FOLDER}/{command}.sh, .py or .cpp"));
    let source =
        sources.find(|source| contents.root.join(source).symlink_metadata().is_ok()).ok_or_else(missing)?;
    let generator = programs::tool(contents, &source)?;
    let unsupported =
        |what| Error::unsupported(&list, format!("line {line}: {what}"), "build the tests with `tps gen`");
    if source.ends_with(".sh") && has_match(&generator.path, r"\.(exe|py)\b") {
        return Err(unsupported("a script that calls another program in gen/"));
    }

    let args =
        Vec::from_iter(tests.iter().filter(|test| test.command == *command).flat_map(|test| &test.args));
    if args.iter().any(|arg| arg.starts_with("../") && contents.root.join(FOLDER).join(arg).is_file()) {
        return Err(unsupported("a generator that is given a file outside gen/"));
    }
    let code = text::open_regular(&generator.path).and_then(text::read_clean).unwrap_or_default();
    let is_read = |entry: &Entry| {
        let is_code = is_header(&entry.path)
            || has_source_extension(&entry.path)
            || has_extension(&entry.path, &["exe"]);
        args.iter().any(|arg| starts_at(arg, &entry.name))
            || (!is_code && entry.path != list && mentions(&code, &entry.name))
    };
    let mut data_files = Vec::new();
    for entry in contents.list(FOLDER)?.iter().filter(|entry| is_read(entry)) {
        add(contents, entry, entry.name.as_ref(), &mut data_files)?;
    }
    Ok(Files { data_files, data_folder: contents.root.join(FOLDER), ..generator }.into())
}

/// Whether an argument, such as `./manual/1.in` or `--words=list.txt`, is a path that starts with this name.
fn starts_at(arg: &str, name: &str) -> bool {
    let mut parts = Path::new(arg.rsplit('=').next().unwrap_or(arg)).components();
    parts.find(|part| *part != Component::CurDir).is_some_and(|first| first.as_os_str() == name)
}

fn mentions(code: &str, name: &str) -> bool {
    code.split(|letter: char| !letter.is_alphanumeric() && !"._-".contains(letter)).any(|word| word == name)
}

fn add(contents: &Contents, entry: &Entry, name: &Path, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    if !entry.is_folder {
        files.extend(contents.resolve(entry)?.map(|_| name.to_owned()));
    } else if name.iter().count() < MAX_DEPTH {
        for inner in contents.list(&entry.path)? {
            add(contents, &inner, &name.join(&inner.name), files)?;
        }
    }
    Ok(())
}
