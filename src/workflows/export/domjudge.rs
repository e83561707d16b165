//! Writes the zip that DOMjudge imports: a Kattis package with its statement as a page.

use std::io;
use std::path::Path;

use super::handouts::{self, Attachments};
use super::{Error, Package, archive, kattis};
use crate::engine::{Judge, Prepared};
use crate::formats::native;
use crate::model::Scoring;

/// Returns how many submissions it wrote.
pub fn write(
    package: &mut Package,
    judge: &Judge,
    prepared: &mut Prepared,
    step: impl Fn(),
) -> Result<usize, Error> {
    let problem = &prepared.problem;
    let mut attachments = Attachments::write(package, problem, kattis::ATTACHMENTS)?;
    // DOMjudge shows one statement, and reads no interactions.
    let mut pages = handouts::pages(package, problem)?.into_iter();
    match pages.next() {
        Some(page) => package.write("problem.html", page.html)?,
        None => package
            .notices
            .push(format!("there is no {}, so the package has no statement", native::STATEMENT)),
    }
    for page in pages {
        package.write(&attachments.path(&page.name), page.html)?;
    }
    for (name, text) in handouts::interactions(problem)? {
        package.write(&attachments.path(&name), text)?;
    }
    if matches!(problem.scoring, Scoring::Subtasks(_)) {
        let notice = "DOMjudge 9.0 and older score no subtasks, and judge the problem as pass-fail";
        package.notices.push(notice.to_owned());
    }
    kattis::write_judging(package, judge, prepared, &mut attachments, step)
}

/// DOMjudge would take a link's text for a case, and finds a submission of several files by its folder's entry.
pub fn zip(folder: &Path, to: &Path) -> io::Result<()> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let named = |entry: Result<walkdir::DirEntry, walkdir::Error>| {
        let path = entry?.into_path();
        Ok((path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned(), path))
    };
    archive::write(entries.into_iter().map(named), to)
}
