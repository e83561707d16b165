//! Finds who handed in what, in a folder or zip as it comes.

mod delivery;
mod item;
mod matching;
mod platform;
mod shelf;
mod start;

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use self::item::{Item, Kind};
use self::matching::{Matcher, ROOM_FOR_ZIPS};
use self::platform::Label;
use self::shelf::Shelf;
use super::{Error, Warning};
use crate::formats::archive;
use crate::toolchain::language::Languages;

/// How many folders and zips may enclose the contestants' own.
const MAX_WRAPPERS: usize = 8;

#[derive(Debug, Default)]
pub struct Roster {
    /// In natural order, also those with nothing to judge.
    pub contestants: Vec<String>,
    pub submissions: Vec<Submission>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone)]
pub struct Submission {
    pub contestant: String,
    /// An index into [`Search::problems`].
    pub problem: usize,
    /// Where a person finds it among the submissions.
    pub shown: String,
    /// What to judge, or why that cannot be told.
    pub path: Result<PathBuf, String>,
}

pub struct Search<'a> {
    /// The folder or zip, as the user gave it.
    pub submissions: &'a Path,
    pub problems: &'a [String],
    pub languages: &'a Languages,
    /// With one problem: whether a file in a contestant's folder counts whatever it is called.
    pub any_name: bool,
    /// Canonical paths that are no contestant's, though they may lie among the submissions.
    pub ignored: &'a [PathBuf],
    /// A canonical path for unpacked and renamed files.
    pub work: &'a Path,
}

impl Search<'_> {
    pub fn roster(&self) -> Result<Roster, Error> {
        let submissions = self.submissions;
        let unreadable = |cause: String| Error::Submissions { path: submissions.to_owned(), cause };
        let shelf = Shelf::new(self.work, self.ignored);
        let mut roster = Roster::default();
        let items = self.top_items(&shelf, submissions, &mut roster.warnings).map_err(unreadable)?;

        let mut unmatched = None;
        for (contestant, delivery) in self.deliveries(items, &mut roster.warnings) {
            let mut matcher = Matcher::new(self, &shelf, &contestant);
            for (container, any_name) in &delivery.containers {
                matcher.add_container(container, *any_name && self.has_one_problem());
            }
            delivery.other_archives.iter().for_each(|archive| matcher.add_other_archive(archive));
            matcher.add_uploads(self.as_uploaded(&delivery.uploads));
            delivery.sole_files.into_iter().for_each(|file| matcher.add_sole(file));
            unmatched = unmatched.or_else(|| matcher.first_unmatched());
            let (found, warnings) = matcher.finish();
            roster.submissions.extend(found);
            roster.warnings.extend(warnings);
            roster.contestants.push(contestant);
        }
        if roster.contestants.is_empty() {
            return Err(Error::NoContestants(submissions.to_owned()));
        }
        match unmatched.filter(|_| roster.submissions.is_empty()) {
            Some(file) => Err(Error::NoSubmissions {
                path: submissions.to_owned(),
                file,
                problems: self.problems.to_vec(),
            }),
            None => Ok(roster),
        }
    }

    /// The items that stand for contestants, inside whatever encloses them.
    fn top_items(
        &self,
        shelf: &Shelf,
        path: &Path,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Item>, String> {
        let path = path.canonicalize().map_err(|cause| cause.to_string())?;
        if !path.is_dir() && !path.is_file() {
            return Err("it is neither a folder nor a zip".to_owned());
        }
        if path.is_file() && self.languages.is_source(&path) {
            return Err("it is one program; give the folder of everyone's, or use `judge run`".to_owned());
        }
        let kind = if path.is_dir() { Kind::Folder } else { Kind::Zip };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let open = |item: Item| {
            let mut items = shelf.open(&item, &mut { archive::MAX_CONTENT })?;
            items.retain(|item| !item.is_libraries());
            Ok::<_, String>(items)
        };
        let mut items = open(Item { name, shown: String::new(), path, kind })?;
        for _ in 0..MAX_WRAPPERS {
            let mut candidates = items.iter().filter(|item| !self.is_loose(item));
            let (Some(only), None) = (candidates.next(), candidates.next()) else { break };
            if !only.is_container() || self.label(only).is_some() {
                break;
            }
            let inside = open(Item { shown: String::new(), ..only.clone() });
            let Some(inside) = inside.ok().filter(|inside| self.are_contestants(shelf, inside)) else {
                break;
            };
            warnings
                .extend(items.iter().filter(|item| self.is_loose(item)).map(|item| self.loose_warning(item)));
            items = inside;
        }
        Ok(items)
    }

    /// Tells the content of an enclosing folder from that of the only contestant's own.
    fn are_contestants(&self, shelf: &Shelf, items: &[Item]) -> bool {
        let is_work = |item: &Item| {
            let is_named = self.problem_of(item).is_some()
                || matches!(&*folded(item.stem()), "main" | "solution" | "src");
            is_named && (item.is_container() || self.is_program(item))
        };
        let holds_work = |item: &&Item| {
            self.label(item).is_some()
                || (item.is_container()
                    && shelf
                        .open(item, &mut { ROOM_FOR_ZIPS })
                        .is_ok_and(|inside| inside.iter().any(is_work)))
        };
        if self.any_name {
            let unlabelled = items.iter().filter(|item| self.label(item).is_none());
            let programs = unlabelled.filter(|item| self.is_program(item)).count();
            let others = items.iter().filter(|item| item.is_container() || self.label(item).is_some());
            if others.count() <= programs {
                return false;
            }
        }
        // A teacher's own solution may lie beside the contestants' folders.
        match items.iter().filter(|item| is_work(item)).count() {
            0 => items.iter().any(|item| !self.is_loose(item)),
            own => items.iter().filter(|item| !is_work(item)).filter(holds_work).nth(own).is_some(),
        }
    }

    /// Whether a top item is a file that belongs to no contestant.
    fn is_loose(&self, item: &Item) -> bool {
        item.kind == Kind::File
            && self.label(item).is_none()
            && !(self.has_one_problem() && self.is_program(item))
    }

    /// Whether a top item looks like a contestant's work in a form that cannot be judged.
    fn is_in_wrong_form(&self, item: &Item) -> bool {
        let is_document = item.has_ending(&["doc", "docx", "odt", "pages", "pdf", "rtf"]);
        let is_teachers = self.problem_of(item).is_some()
            || matches!(&*folded(item.stem()), "instructions" | "problem" | "readme" | "statement");
        (item.is_other_archive() || (is_document && self.has_one_problem())) && !is_teachers
    }

    fn loose_warning(&self, item: &Item) -> Warning {
        let message = if self.has_one_problem() {
            "is not a program in a known language and is not judged"
        } else {
            "is in no contestant's folder and is not judged; move it to CONTESTANT/PROBLEM.EXT"
        };
        Warning { contestant: None, path: item.shown.clone(), message: message.to_owned() }
    }

    fn label(&self, item: &Item) -> Option<Label> {
        platform::label(&item.name, item.kind == Kind::Folder, |file| self.is_named_as_problem(file))
    }

    fn is_named_as_problem(&self, file: &str) -> bool {
        self.find(item::stem(file)).is_some()
    }

    fn is_program(&self, item: &Item) -> bool {
        item.kind == Kind::File
            && (self.languages.is_source(item.name.as_ref()) || item.is_native() || item.is_script())
    }

    fn is_header(&self, item: &Item) -> bool {
        item.kind == Kind::File && self.languages.is_text(item.name.as_ref()) && !self.is_program(item)
    }

    fn problem_of(&self, item: &Item) -> Option<usize> {
        self.find(&item.name).or_else(|| self.find(item.stem()))
    }

    fn find(&self, name: &str) -> Option<usize> {
        let name = folded(name);
        self.problems.iter().position(|problem| folded(problem) == name)
    }

    fn has_one_problem(&self) -> bool {
        self.problems.len() == 1
    }
}

/// A name in the form in which two spellings of it are equal.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        name.trim().to_ascii_lowercase()
    } else {
        name.trim().to_lowercase().nfc().collect()
    }
}

/// Natural order, in which only equal names tie.
fn by_name_order(a: &str, b: &str) -> Ordering {
    natord::compare_ignore_case(a, b).then_with(|| a.cmp(b))
}
