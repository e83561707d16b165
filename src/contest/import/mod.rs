//! Finds each contestant's submission to each problem: in a folder or zip, or from a CSV list.

mod class;
mod contestants;
mod file;
mod hand_in;
mod item;
mod leftovers;
pub mod list;
pub mod log;
mod matching;
mod platform;
mod reader;
mod staging;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use self::contestants::ContestantFiles;
use self::hand_in::{HandIn, MAX_UNPACKED_BYTES};
use self::item::{Item, Kind};
use self::platform::Label;
pub use self::platform::Origin;
use self::reader::UploadReader;
use super::readings::Reading;
use super::store::Stamp;
use super::{Error, Warning};
use crate::formats::archive;
use crate::toolchain::build::{Shebang, first_bytes};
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
    /// Set in a timed contest.
    pub stamp: Option<Stamp>,
    /// Never empty, and the likeliest first.
    pub readings: Vec<Reading>,
}

impl Submission {
    /// The file or folder that the names point to, if it can be judged.
    pub fn path(&self) -> Option<&Path> {
        Some(&self.readings.first().filter(|first| !first.is_rival)?.source.as_ref().ok()?.path)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Takes {
    pub outputs: bool,
    /// Functions that the problem's own code calls, which may be in a lone header.
    pub functions: bool,
}

pub struct Importer<'a> {
    /// The folder, zip or list, as the user gave it.
    pub submissions: &'a Path,
    pub problems: &'a [String],
    /// What each problem takes besides sources.
    pub takes: &'a [Takes],
    pub languages: &'a Languages,
    /// With one problem: whether a contestant's folder is a hand-in for it, whatever the files are called.
    pub any_name: bool,
    /// Canonical paths to skip, such as the problems and `--out`, which may lie among the submissions.
    pub ignored: &'a [PathBuf],
    /// A canonical path for unpacked and renamed files.
    pub work: &'a Path,
}

impl Importer<'_> {
    /// Takes each row's file as it is declared, guessing neither its contestant nor its problem.
    pub fn import_list(&self, mut rows: Vec<list::Row>) -> Imported {
        let (reader, mut imported) = (UploadReader::new(self.work, self.ignored), Imported::default());
        rows.sort_by(|a, b| by_name_order(&a.contestant, &b.contestant).then(a.problem.cmp(&b.problem)));
        for list::Row { contestant, problem, item } in rows {
            let files = ContestantFiles { sole_files: vec![item], ..ContestantFiles::default() };
            let hand_in = HandIn::read((self, &reader), &contestant, &files, Some(problem));
            hand_in.finish(&[problem], &mut imported);
            imported.contestants.push(contestant);
        }
        imported.contestants.dedup();
        imported
    }

    /// Guesses contestants and problems from the names in a folder or zip.
    pub fn import_folder(&self) -> Result<Imported, Error> {
        let submissions = self.submissions;
        let unreadable = |cause: String| Error::Submissions { path: submissions.to_owned(), cause };
        let reader = UploadReader::new(self.work, self.ignored);
        let mut imported = Imported::default();
        let items = self.top_items(&reader, submissions, &mut imported.warnings).map_err(unreadable)?;

        let (problems, mut is_found, mut unmatched) = (Vec::from_iter(0..self.problems.len()), false, None);
        for (contestant, files) in self.by_contestant(items, &mut imported.warnings) {
            let hand_in = HandIn::read((self, &reader), &contestant, &files, None);
            is_found |= hand_in.finish(&problems, &mut imported);
            unmatched = unmatched.or_else(|| Some(hand_in.files.first()?.item.shown.clone()));
            let container = files.containers.first().filter(|_| files.origin.is_none());
            imported.warnings.extend(container.and_then(|container| hand_in.class_warning(container)));
            imported.origins.extend(files.origin.map(|origin| (contestant.clone(), origin)));
            imported.contestants.push(contestant);
        }
        if imported.contestants.is_empty() {
            return Err(Error::NoContestants(submissions.to_owned()));
        }
        let (path, problems) = (submissions.to_owned(), self.problems.to_vec());
        let unmatched = unmatched.filter(|_| !is_found);
        unmatched.map_or(Ok(imported), |file| Err(Error::NoSubmissions { path, file, problems }))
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
            self.drop_text_endings(&mut items);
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

    /// Reads `sum.py.txt`, as Notepad saves it, as `sum.py`, unless that name is taken.
    fn drop_text_endings(&self, items: &mut [Item]) {
        for index in 0..items.len() {
            let name = items[index].stem().to_owned();
            if items[index].has_extension(&["txt"]) && self.languages.is_text(name.as_ref()) {
                let is_taken = items.iter().any(|item| item.name == name);
                items[index].name = if is_taken { name.replacen('.', " (txt).", 1) } else { name };
            }
        }
    }

    fn label(&self, item: &Item) -> Option<Label> {
        platform::label(&item.name, item.kind == Kind::Folder, &|file| self.is_named_as_problem(file))
    }

    fn is_named_as_problem(&self, file: &str) -> bool {
        self.find(item::stem(file)).is_some()
    }

    fn is_program(&self, item: &Item) -> bool {
        let is_script = || Shebang::of(&first_bytes(&item.path)).is_some();
        item.kind == Kind::File
            && (self.languages.is_source(item.name.as_ref()) || item.is_native() || is_script())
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
