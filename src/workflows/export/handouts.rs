//! What contestants get besides the samples: attachments, sample interactions and statement pages.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::names::new_file_name;
use super::package::files_below;
use super::{Error, Package, archive};
use crate::formats;
use crate::model::Problem;
use crate::statement;

const ARCHIVE: &str = "attachments.zip";

/// A package's folder of attachments. No target allows subfolders in it.
pub struct Attachments {
    folder: &'static str,
    taken: HashSet<String>,
}

impl Attachments {
    /// Starts with the problem's own, byte for byte.
    pub fn write(package: &mut Package, problem: &Problem, folder: &'static str) -> Result<Self, Error> {
        let (mut attachments, own) =
            (Self { folder, taken: HashSet::new() }, formats::attachments_folder(problem));
        let mut files = files_below(&own)?;
        // Those at the top keep their names.
        files.sort_by_key(|file| file.components().count());
        let mut copied = Vec::new();
        for file in files {
            if let Err(cause) = statement::check_is_own(problem, &file) {
                package.notices.push(format!("an attachment is left out: {cause}"));
                continue;
            }
            let name = file.strip_prefix(&own).unwrap_or(&file).to_string_lossy();
            let path = attachments.path(&name);
            if path != format!("{folder}/{name}") {
                let system = package.target.system();
                package.notices.push(format!(
                    "{system} allows only plain names, so the attachment {name} becomes {path}"
                ));
            }
            package.create(&path, |to| fs::copy(&file, to).map(drop))?;
            copied.push((name.into_owned(), file));
        }
        // A renamed header no longer fits the `#include` of the sample grader beside it.
        if copied.iter().any(|(name, _)| name.contains('/')) {
            let path = attachments.path(ARCHIVE);
            package.create(&path, |to| archive::write(copied.iter().cloned().map(Ok), to))?;
            package.notices.push(format!("{path} has the attachments in their own folders"));
        }
        Ok(attachments)
    }

    /// Where to write another.
    pub fn path(&mut self, name: &str) -> String {
        format!("{}/{}", self.folder, new_file_name(name, &mut self.taken))
    }
}

/// The name and text of each `.interaction` file of an interactive problem.
pub fn interactions(problem: &Problem) -> Result<Vec<(String, String)>, Error> {
    let files =
        statement::interaction_files(problem).into_iter().filter(|_| problem.task.interactor().is_some());
    files.map(|file| Ok((base_name(&file), statement::read_own(problem, &file)?))).collect()
}

pub fn base_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A statement as a self-contained page.
pub struct Page {
    /// Such as `statement.sv.html`.
    pub name: String,
    pub html: String,
}

/// One for each language, with the main one first.
pub fn pages(package: &mut Package, problem: &Problem) -> Result<Vec<Page>, Error> {
    let mut sources = statement::sources(problem);
    sources.sort_by_key(|source| source.language.as_ref().map(|language| language != "en"));
    let mut pages = Vec::new();
    for source in sources {
        let page = statement::render(problem, &source)?;
        package.notices.extend(page.notices);
        pages.push(Page { name: base_name(&source.path.with_extension("html")), html: page.html });
    }
    Ok(pages)
}
