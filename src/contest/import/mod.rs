//! Finds each contestant's submission to each problem: in a folder or zip, or from a CSV list.

mod contestants;
mod entry_point;
mod item;
pub mod list;
mod matching;
mod platform;
mod reader;

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use self::item::{Item, Kind};
use self::matching::{MAX_UNPACKED_BYTES, Matcher};
use self::platform::Label;
pub use self::platform::Origin;
use self::reader::UploadReader;
use super::{Error, Warning};
use crate::formats::archive;
use crate::toolchain::language::Languages;

/// How many folders and zips may enclose the contestants' own.
const MAX_WRAPPERS: usize = 8;
/// Ends a message about a guess, to say how it is overridden.
pub const OR_LIST: &str = "or name the files in a list, with `--submissions LIST.csv`";

#[derive(Debug, Default)]
pub struct Imported {
    /// In natural order, also those with nothing to judge.
    pub contestants: Vec<String>,
    /// For each contestant who comes from Moodle or Canvas.
    pub origins: BTreeMap<String, Origin>,
    pub submissions: Vec<Submission>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone)]
pub struct Submission {
    pub contestant: String,
    /// An index into [`Importer::problems`].
    pub problem: usize,
    /// The path to display, relative to the submissions.
    pub shown: String,
    /// What to judge, or why it cannot be judged.
    pub path: Result<PathBuf, String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Takes {
    pub outputs: bool,
    /// A lone header, which its grader includes.
    pub headers: bool,
}

pub struct Importer<'a> {
    /// The folder, zip or list, as the user gave it.
    pub submissions: &'a Path,
    pub problems: &'a [String],
    /// What each problem takes besides sources.
    pub takes: &'a [Takes],
    pub languages: &'a Languages,
    /// With one problem: whether a file in a contestant's folder counts whatever it is called.
    pub any_name: bool,
    /// Canonical paths to skip, such as the problems and `--out`, which may lie among the submissions.
    pub ignored: &'a [PathBuf],
    /// A canonical path for unpacked and renamed files.
    pub work: &'a Path,
}

impl Importer<'_> {
    /// Takes each row's file as it is declared, guessing neither its contestant nor its problem.
    pub fn import_list(&self, rows: Vec<list::Row>) -> Imported {
        let reader = UploadReader::new(self.work, self.ignored).always_copying();
        let mut by_contestant: HashMap<String, Vec<_>> = HashMap::new();
        for row in rows {
            by_contestant.entry(row.contestant).or_default().push((row.problem, row.item));
        }
        let mut by_contestant = Vec::from_iter(by_contestant);
        by_contestant.sort_by(|(a, _), (b, _)| by_name_order(a, b));
        let mut imported = Imported::default();
        for (contestant, files) in by_contestant {
            let mut matcher = Matcher::new(self, &reader, &contestant);
            files.into_iter().for_each(|(problem, item)| matcher.assign(problem, item, "the list says so"));
            matcher.finish(&mut imported);
        }
        imported
    }

    /// Guesses contestants and problems from the names in a folder or zip.
    pub fn import_folder(&self) -> Result<Imported, Error> {
        let submissions = self.submissions;
        let unreadable = |cause: String| Error::Submissions { path: submissions.to_owned(), cause };
        let reader = UploadReader::new(self.work, self.ignored);
        let mut imported = Imported::default();
        let items = self.top_items(&reader, submissions, &mut imported.warnings).map_err(unreadable)?;

        let mut unmatched = None;
        for (contestant, files) in self.by_contestant(items, &mut imported.warnings) {
            imported.origins.extend(files.origin.map(|origin| (contestant.clone(), origin)));
            let mut matcher = Matcher::new(self, &reader, &contestant);
            for (container, any_name) in &files.containers {
                matcher.add_container(container, *any_name && self.has_one_problem());
            }
            files.other_archives.iter().for_each(|archive| matcher.add_other_archive(archive));
            matcher.add_uploads(self.as_uploaded(&files.uploads));
            files.sole_files.into_iter().for_each(|file| matcher.assign(0, file, "it is CONTESTANT.EXT"));
            unmatched = unmatched.or_else(|| matcher.first_unmatched());
            matcher.finish(&mut imported);
        }
        if imported.contestants.is_empty() {
            return Err(Error::NoContestants(submissions.to_owned()));
        }
        match unmatched.filter(|_| imported.submissions.is_empty()) {
            Some(file) => Err(Error::NoSubmissions {
                path: submissions.to_owned(),
                file,
                problems: self.problems.to_vec(),
            }),
            None => Ok(imported),
        }
    }

    /// The contestants' top-level items, inside any folders and zips that only wrap them.
    fn top_items(
        &self,
        reader: &UploadReader,
        path: &Path,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Item>, String> {
        let path = path.canonicalize().map_err(|cause| cause.to_string())?;
        if !path.is_dir() && !path.is_file() {
            return Err("it is not a folder, a zip or a CSV list".to_owned());
        }
        if path.is_file() && self.languages.is_source(&path) {
            return Err("it is one program; give the folder of everyone's, or use `judge run`".to_owned());
        }
        let kind = if path.is_dir() { Kind::Folder } else { Kind::Zip };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let open = |item: Item| {
            let mut items = reader.open(&item, &mut { archive::MAX_UNPACKED_BYTES })?;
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
            let Some(inside) = inside.ok().filter(|inside| self.are_contestants(reader, inside)) else {
                break;
            };
            warnings
                .extend(items.iter().filter(|item| self.is_loose(item)).map(|item| self.loose_warning(item)));
            tracing::debug!("{} is taken for a wrapper around the contestants' files", only.shown);
            items = inside;
        }
        Ok(items)
    }

    /// Guesses whether these items are contestants in a wrapper folder, or the only contestant's own files.
    fn are_contestants(&self, reader: &UploadReader, items: &[Item]) -> bool {
        let is_work = |item: &Item| {
            let is_named = self.problem_of(item).is_some()
                || matches!(&*normalized(item.stem()), "main" | "solution" | "src");
            is_named && (item.is_container() || self.is_program(item))
        };
        let holds_work = |item: &&Item| {
            self.label(item).is_some()
                || (item.is_container()
                    && reader
                        .open(item, &mut { MAX_UNPACKED_BYTES })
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
        let is_document = item.has_extension(&["doc", "docx", "odt", "pages", "pdf", "rtf"]);
        let is_teachers = self.problem_of(item).is_some()
            || matches!(&*normalized(item.stem()), "instructions" | "problem" | "readme" | "statement");
        (item.is_other_archive() || (is_document && self.has_one_problem())) && !is_teachers
    }

    fn loose_warning(&self, item: &Item) -> Warning {
        let message = if self.has_one_problem() {
            "is not a program in a known language and is not judged".to_owned()
        } else {
            format!(
                "is in no contestant's folder and is not judged; move it to CONTESTANT/PROBLEM.EXT, {OR_LIST}"
            )
        };
        tracing::debug!("passed over {}: it belongs to no contestant", item.shown);
        Warning { contestant: None, path: item.shown.clone(), message }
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
        let name = normalized(name);
        self.problems.iter().position(|problem| normalized(problem) == name)
    }

    fn has_one_problem(&self) -> bool {
        self.problems.len() == 1
    }
}

/// A name trimmed, lower-cased and in NFC, for comparing.
pub fn normalized(name: &str) -> String {
    if name.is_ascii() {
        name.trim().to_ascii_lowercase()
    } else {
        name.trim().to_lowercase().nfc().collect()
    }
}

/// Natural order, in which only equal names tie.
pub fn by_name_order(a: &str, b: &str) -> Ordering {
    natord::compare_ignore_case(a, b).then_with(|| a.cmp(b))
}
