//! Matches one contestant's files with the problems.

mod class;
mod staging;

use std::collections::HashSet;
use std::path::PathBuf;

use tracing::debug;

use super::item::{Item, Kind};
use super::reader::UploadReader;
use super::{Imported, Importer, OR_LIST, Submission, Warning};
use crate::base::units::{MIB, show_some};

/// How far below a contestant's folder a submission is looked for.
const MAX_DEPTH: usize = 8;
/// Zips unpacked for one contestant. The limit stops a zip that contains itself.
const MAX_ZIPS: usize = 32;
/// The unpacked size of all of one contestant's zips, so that nobody fills the disk.
pub const MAX_UNPACKED_BYTES: u64 = 512 * MIB;
/// More files than this that match no problem are counted, not named.
const MAX_NAMED_FILES: usize = 20;

/// Ranks the items that are named after one problem. The highest is the submission.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    NotAProgram,
    /// Usually compiled from a source beside it.
    Executable,
    Source,
}

pub struct Matcher<'a> {
    importer: &'a Importer<'a>,
    reader: &'a UploadReader<'a>,
    contestant: &'a str,
    /// For each problem, the items that are named after it.
    named: Vec<Vec<Item>>,
    unmatched: Vec<Item>,
    /// Items that are named after a problem, but lost to one of higher priority.
    outranked: Vec<Item>,
    /// The headers and modules that the submissions load.
    loaded: HashSet<PathBuf>,
    /// Why a folder or zip, which may hold any problem's submission, could not be read.
    read_error: Option<String>,
    zips: usize,
    budget: u64,
    /// Files that share a folder with other contestants', and so are copied out before they are judged.
    in_shared_folder: Vec<Item>,
    /// The display paths of the programs that --any-name combined into one submission.
    combined: Vec<String>,
    /// What to do if this contestant is really a class, once there is a sign of that.
    class_remedy: Option<String>,
    warnings: Vec<Warning>,
}

impl<'a> Matcher<'a> {
    pub fn new(importer: &'a Importer, reader: &'a UploadReader, contestant: &'a str) -> Self {
        let named = vec![Vec::new(); importer.problems.len()];
        Self {
            importer,
            reader,
            contestant,
            named,
            unmatched: vec![],
            outranked: vec![],
            loaded: HashSet::new(),
            read_error: None,
            zips: 0,
            budget: MAX_UNPACKED_BYTES,
            in_shared_folder: vec![],
            combined: vec![],
            class_remedy: None,
            warnings: vec![],
        }
    }

    /// Takes an item as the submission to a problem, whatever it is called. `why` is for the log.
    pub fn assign(&mut self, problem: usize, item: Item, why: &str) {
        self.in_shared_folder.push(item.clone());
        self.add_candidate(problem, item, why);
    }

    fn add_candidate(&mut self, problem: usize, item: Item, why: &str) {
        debug!("matched {} to {} on {}: {why}", item.shown, self.contestant, self.importer.problems[problem]);
        self.named[problem].push(item);
    }

    /// Looks through the files that a platform labelled as this contestant's.
    pub fn add_uploads(&mut self, uploads: Vec<Item>) {
        self.in_shared_folder.extend(uploads.iter().cloned());
        self.add_items(self.contestant, uploads, self.importer.has_one_problem());
    }

    /// Looks through the folder or zip that a contestant handed in. With `any_name`, its files may be
    /// the only problem's submission whatever they are called.
    pub fn add_container(&mut self, container: &Item, any_name: bool) {
        let items = self.open(container, 0);
        self.add_items(&container.shown, items.clone(), any_name);
        self.warn_of_class(container, &items);
    }

    /// Notes an archive that is not unpacked, and may hold any problem's submission.
    pub fn add_other_archive(&mut self, archive: &Item) {
        self.note_read_error(archive, "only zips are unpacked; unpack it yourself and remove it");
    }

    /// The first file that matches no problem.
    pub fn first_unmatched(&self) -> Option<String> {
        self.unmatched.first().map(|item| item.shown.clone())
    }

    fn add_items(&mut self, shown: &str, items: Vec<Item>, any_name: bool) {
        let (named_before, unmatched_before) = (self.named[0].len(), self.unmatched.len());
        self.classify(items.clone(), 1);
        let takes_outputs = self.importer.has_one_problem() && self.importer.takes[0].outputs;
        if takes_outputs && self.named[0].len() == named_before && self.has_outputs(&items) {
            self.unmatched.truncate(unmatched_before);
            return match self.combine(shown, &self.importer.problems[0], items) {
                Ok(outputs) => self.add_candidate(0, outputs, "it holds outputs for the only problem"),
                Err(reason) => self.read_error = Some(format!("cannot read {shown}: {reason}")),
            };
        }
        if !any_name || self.named[0][named_before..].iter().any(|item| self.could_run(item)) {
            return;
        }
        let mut programs =
            self.unmatched[unmatched_before..].iter().filter(|item| self.importer.is_program(item));
        let chosen = match (programs.next(), programs.next()) {
            (None, _) => return,
            (Some(only), None) => Ok(only.clone()),
            _ => self.combine(shown, &self.importer.problems[0], items),
        };
        match chosen {
            Ok(chosen) if chosen.kind == Kind::File => {
                self.unmatched.retain(|item| item.path != chosen.path);
                self.add_candidate(0, chosen, "it is the only program, and any name counts");
            }
            Ok(chosen) => {
                let programs =
                    self.unmatched.drain(unmatched_before..).filter(|item| self.importer.is_program(item));
                self.combined.extend(programs.map(|program| program.shown));
                self.warn(
                    shown,
                    format!(
                        "has several programs' files, which are judged together as one; keep one, {OR_LIST}"
                    ),
                );
                self.add_candidate(0, chosen, "its programs are combined, since any name counts");
            }
            Err(reason) => self.read_error = Some(format!("cannot read {shown}: {reason}")),
        }
    }

    /// Adds the contestant, with their submissions and warnings, to `imported`.
    pub fn finish(mut self, imported: &mut Imported) {
        imported.contestants.push(self.contestant.to_owned());
        imported.submissions.extend((0..self.named.len()).filter_map(|problem| self.submission(problem)));
        let expected = self.importer.problems.join(", ");
        let [outranked, unmatched] = [&mut self.outranked, &mut self.unmatched]
            .map(|items| Vec::from_iter(items.drain(..).filter(|item| !self.loaded.contains(&item.path))));
        outranked
            .iter()
            .for_each(|item| debug!("passed over {}: a source or program outranks it", item.shown));
        unmatched.iter().for_each(|item| debug!("passed over {}: its name matches no problem", item.shown));
        outranked.iter().take(MAX_NAMED_FILES).for_each(|item| self.warn_of_outranked(item));
        for item in unmatched.iter().take(MAX_NAMED_FILES) {
            if let Some(reason) = self.reader.flaw(&item.path) {
                self.warn(&item.shown, format!("cannot be read, and is not part of a submission: {reason}"));
                continue;
            }
            let fate = match self.importer.is_program(item) {
                true if self.named.len() == 1 && !self.importer.any_name => {
                    format!("is not judged; rename it, or see --any-name, {OR_LIST}")
                }
                true => format!("is not judged; rename it, {OR_LIST}"),
                false if self.importer.is_header(item) => "counts only where a source includes it".to_owned(),
                false => "is not judged".to_owned(),
            };
            self.warn(&item.shown, format!("matches no problem ({expected}) and {fate}"));
        }
        if let Some(next) = unmatched.get(MAX_NAMED_FILES) {
            let more = unmatched.len() - MAX_NAMED_FILES - 1;
            self.warn(&next.shown, format!("and {more} more files match no problem and are not judged"));
        }
        imported.warnings.extend(self.warnings);
    }

    fn classify(&mut self, items: Vec<Item>, depth: usize) {
        for item in items {
            if let Some(problem) = self.importer.problem_of(&item) {
                self.add_candidate(problem, item, "it is named after the problem");
            } else if item.is_libraries() {
                debug!("passed over {}: it holds third-party libraries", item.shown);
            } else if item.is_other_archive() {
                self.add_other_archive(&item);
            } else if item.is_container() {
                let inside = self.open(&item, depth);
                self.classify(inside, depth + 1);
            } else {
                self.unmatched.push(item);
            }
        }
    }

    fn open(&mut self, container: &Item, depth: usize) -> Vec<Item> {
        if depth > MAX_DEPTH && container.kind == Kind::Folder {
            self.warn(
                &container.shown,
                format!("lies more than {MAX_DEPTH} folders deep and is not searched"),
            );
            return Vec::new();
        }
        self.try_open(container).unwrap_or_else(|reason| {
            self.note_read_error(container, &reason);
            Vec::new()
        })
    }

    fn note_read_error(&mut self, container: &Item, reason: &str) {
        debug!("passed over {}: {reason}", container.shown);
        self.warn(&container.shown, format!("cannot be read: {reason}"));
        self.read_error = Some(format!("cannot read {}: {reason}", container.shown));
    }

    fn try_open(&mut self, container: &Item) -> Result<Vec<Item>, String> {
        self.zips += usize::from(container.kind == Kind::Zip);
        if container.kind == Kind::Zip && self.zips > MAX_ZIPS {
            return Err(format!("at most {MAX_ZIPS} zips are unpacked for one contestant"));
        }
        let (items, unseen_flaws) = self.reader.open_own(container, &mut self.budget)?;
        if let Some(reason) = unseen_flaws.first() {
            self.warn(
                &container.shown,
                format!("has a faulty entry that is not part of a submission: {reason}"),
            );
        }
        Ok(items)
    }

    fn could_run(&self, item: &Item) -> bool {
        self.priority(item) > Priority::NotAProgram
    }

    fn priority(&self, item: &Item) -> Priority {
        let of_file = |file: &Item| match file.kind {
            Kind::File if file.is_native() => Priority::Executable,
            Kind::File if !self.importer.is_program(file) => Priority::NotAProgram,
            _ => Priority::Source,
        };
        self.reader
            .files(std::slice::from_ref(item))
            .iter()
            .map(of_file)
            .max()
            .unwrap_or(Priority::NotAProgram)
    }

    fn submission(&mut self, problem: usize) -> Option<Submission> {
        let name = &self.importer.problems[problem];
        let named = std::mem::take(&mut self.named[problem]);
        // `darts.java` wins over `darts.pdf`, `darts.class` and the executable `darts`.
        let highest = named.iter().filter(|_| named.len() > 1).map(|item| self.priority(item)).max();
        let (candidates, others): (Vec<_>, Vec<_>) = named
            .into_iter()
            .partition(|item| highest.is_none_or(|priority| self.priority(item) == priority));
        self.outranked.extend(others);
        let (shown, path) = match candidates.as_slice() {
            [] => (String::new(), Err(self.read_error.clone()?)),
            [only] => match self.stage(only.clone(), problem) {
                Ok(Some((shown, path))) => (shown, Ok(path)),
                Ok(None) => {
                    self.warn(&only.shown, "is empty".to_owned());
                    return None;
                }
                Err(reason) => (only.shown.clone(), Err(format!("cannot judge {}: {reason}", only.shown))),
            },
            several => (String::new(), Err(self.ambiguity(several, name))),
        };
        match &path {
            Ok(_) => debug!("{shown} is the submission of {} to {name}", self.contestant),
            Err(reason) => debug!("the submission of {} to {name} is not judged: {reason}", self.contestant),
        }
        Some(Submission { contestant: self.contestant.to_owned(), problem, shown, path })
    }

    fn ambiguity(&self, candidates: &[Item], problem: &str) -> String {
        let files = match candidates {
            [one, other] => format!("{} and {}", one.shown, other.shown),
            _ => show_some(&Vec::from_iter(candidates.iter().map(|item| &item.shown))),
        };
        let unless_class = self.class_remedy.as_ref().map(|remedy| format!("{remedy}; otherwise "));
        format!(
            "{files} each match {problem}; {}keep only the one that counts, {OR_LIST}",
            unless_class.unwrap_or_default()
        )
    }

    fn warn_of_outranked(&mut self, item: &Item) {
        let what = match self.reader.flaw(&item.path) {
            Some(reason) => format!("cannot be read ({reason})"),
            None if self.could_run(item) => "is taken for what was built from the source".to_owned(),
            None => "is not a program in a known language".to_owned(),
        };
        self.warn(&item.shown, format!("{what} and is not judged"));
    }

    fn warn(&mut self, path: &str, message: String) {
        let contestant = Some(self.contestant.to_owned());
        self.warnings.push(Warning { contestant, path: path.to_owned(), message });
    }
}
