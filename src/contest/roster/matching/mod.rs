//! Matches one contestant's files with the problems.

mod class;
mod placing;

use std::collections::HashSet;
use std::path::PathBuf;

use super::item::{Item, Kind};
use super::shelf::Shelf;
use super::{Search, Submission, Warning};
use crate::base::units::{MIB, show_some};

/// How far below a contestant's folder a submission is looked for.
const DEEPEST: usize = 8;
/// Bounds the work on a zip that holds copies of itself.
const MAX_ZIPS: usize = 32;
/// For all of one contestant's zips, so that nobody fills the disk for the others.
pub const ROOM_FOR_ZIPS: u64 = 512 * MIB;
/// More files than this that match no problem are counted, not named.
const MAX_NAMED: usize = 20;

/// How strongly something that is named after a problem claims to be the submission.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    NoProgram,
    /// Most often what was built from a source beside it.
    Executable,
    Source,
}

pub struct Matcher<'a> {
    search: &'a Search<'a>,
    shelf: &'a Shelf<'a>,
    contestant: &'a str,
    /// For each problem, the items that are named after it.
    named: Vec<Vec<Item>>,
    unmatched: Vec<Item>,
    /// What is named after a problem, but gave way to a stronger claim.
    outranked: Vec<Item>,
    /// The headers and modules that the submissions load.
    loaded: HashSet<PathBuf>,
    /// Why a folder or zip, which may hold any problem's submission, could not be read.
    unread: Option<String>,
    zips: usize,
    room: u64,
    /// The files that lie among everyone else's, and so must be judged somewhere else.
    among_others: Vec<Item>,
    /// Where the programs lie that were made into one, since any name would do.
    gathered: Vec<String>,
    /// What to do if this contestant is really a class, once there is a sign of that.
    class_remedy: Option<String>,
    warnings: Vec<Warning>,
}

impl<'a> Matcher<'a> {
    pub fn new(search: &'a Search, shelf: &'a Shelf, contestant: &'a str) -> Self {
        let named = vec![Vec::new(); search.problems.len()];
        Self {
            search,
            shelf,
            contestant,
            named,
            unmatched: vec![],
            outranked: vec![],
            loaded: HashSet::new(),
            unread: None,
            zips: 0,
            room: ROOM_FOR_ZIPS,
            among_others: vec![],
            gathered: vec![],
            class_remedy: None,
            warnings: vec![],
        }
    }

    /// Takes `CONTESTANT.EXT` as the only problem's submission.
    pub fn add_sole(&mut self, file: Item) {
        self.among_others.push(file.clone());
        self.named[0].push(file);
    }

    /// Looks through the files that a platform labelled as this contestant's.
    pub fn add_uploads(&mut self, uploads: Vec<Item>) {
        self.among_others.extend(uploads.iter().cloned());
        self.add_items(self.contestant, uploads, self.search.has_one_problem());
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
        self.note_unread(archive, "only zips are unpacked; unpack it yourself and remove it");
    }

    /// The first file that matches no problem.
    pub fn first_unmatched(&self) -> Option<String> {
        self.unmatched.first().map(|item| item.shown.clone())
    }

    fn add_items(&mut self, shown: &str, items: Vec<Item>, any_name: bool) {
        let (named_before, unmatched_before) = (self.named[0].len(), self.unmatched.len());
        self.sort_out(items.clone(), 1);
        if !any_name || self.named[0][named_before..].iter().any(|item| self.could_run(item)) {
            return;
        }
        let mut programs =
            self.unmatched[unmatched_before..].iter().filter(|item| self.search.is_program(item));
        let chosen = match (programs.next(), programs.next()) {
            (None, _) => return,
            (Some(only), None) => Ok(only.clone()),
            _ => self.gather(shown, &self.search.problems[0], items),
        };
        match chosen {
            Ok(chosen) if chosen.kind == Kind::File => {
                self.unmatched.retain(|item| item.path != chosen.path);
                self.named[0].push(chosen);
            }
            Ok(chosen) => {
                let programs =
                    self.unmatched.drain(unmatched_before..).filter(|it| self.search.is_program(it));
                self.gathered.extend(programs.map(|program| program.shown));
                self.warn(shown, "has several programs' files, which are judged together as one".to_owned());
                self.named[0].push(chosen);
            }
            Err(fault) => self.unread = Some(format!("cannot read {shown}: {fault}")),
        }
    }

    pub fn finish(mut self) -> (Vec<Submission>, Vec<Warning>) {
        let submissions = (0..self.named.len()).filter_map(|problem| self.submission(problem)).collect();
        let expected = self.search.problems.join(", ");
        let [outranked, unmatched] = [&mut self.outranked, &mut self.unmatched]
            .map(|items| Vec::from_iter(items.drain(..).filter(|item| !self.loaded.contains(&item.path))));
        outranked.iter().take(MAX_NAMED).for_each(|item| self.warn_of_outranked(item));
        for item in unmatched.iter().take(MAX_NAMED) {
            if let Some(reason) = self.shelf.flaw(&item.path) {
                self.warn(&item.shown, format!("cannot be read, and is no part of a submission: {reason}"));
                continue;
            }
            let could_be_taken = self.named.len() == 1 && self.search.is_program(item);
            let fate = match could_be_taken && !self.search.any_name {
                true => "is not judged; rename it, or see --any-name",
                false if self.search.is_header(item) => "counts only where a source includes it",
                false => "is not judged",
            };
            self.warn(&item.shown, format!("matches no problem ({expected}) and {fate}"));
        }
        if let Some(next) = unmatched.get(MAX_NAMED) {
            let more = unmatched.len() - MAX_NAMED - 1;
            self.warn(&next.shown, format!("and {more} more files match no problem and are not judged"));
        }
        (submissions, self.warnings)
    }

    fn sort_out(&mut self, items: Vec<Item>, depth: usize) {
        for item in items {
            if let Some(problem) = self.search.problem_of(&item) {
                self.named[problem].push(item);
            } else if item.is_libraries() {
                continue;
            } else if item.is_other_archive() {
                self.add_other_archive(&item);
            } else if item.is_container() {
                let inside = self.open(&item, depth);
                self.sort_out(inside, depth + 1);
            } else {
                self.unmatched.push(item);
            }
        }
    }

    fn open(&mut self, container: &Item, depth: usize) -> Vec<Item> {
        if depth > DEEPEST && container.kind == Kind::Folder {
            self.warn(&container.shown, format!("lies more than {DEEPEST} folders deep and is not searched"));
            return Vec::new();
        }
        self.try_open(container).unwrap_or_else(|fault| {
            self.note_unread(container, &fault);
            Vec::new()
        })
    }

    fn note_unread(&mut self, container: &Item, fault: &str) {
        self.warn(&container.shown, format!("cannot be read: {fault}"));
        self.unread = Some(format!("cannot read {}: {fault}", container.shown));
    }

    fn try_open(&mut self, container: &Item) -> Result<Vec<Item>, String> {
        self.zips += usize::from(container.kind == Kind::Zip);
        if container.kind == Kind::Zip && self.zips > MAX_ZIPS {
            return Err(format!("at most {MAX_ZIPS} zips are unpacked for one contestant"));
        }
        let (items, unseen_flaws) = self.shelf.open_own(container, &mut self.room)?;
        if let Some(reason) = unseen_flaws.first() {
            self.warn(
                &container.shown,
                format!("has a faulty entry that is no part of a submission: {reason}"),
            );
        }
        Ok(items)
    }

    fn could_run(&self, item: &Item) -> bool {
        self.claim(item) > Claim::NoProgram
    }

    fn claim(&self, item: &Item) -> Claim {
        let of_file = |file: &Item| match file.kind {
            Kind::File if file.is_native() => Claim::Executable,
            Kind::File if !self.search.is_program(file) => Claim::NoProgram,
            _ => Claim::Source,
        };
        self.shelf.files(std::slice::from_ref(item)).iter().map(of_file).max().unwrap_or(Claim::NoProgram)
    }

    fn submission(&mut self, problem: usize) -> Option<Submission> {
        let name = &self.search.problems[problem];
        let named = std::mem::take(&mut self.named[problem]);
        // `darts.pdf`, `darts.class` and the executable `darts` are no rivals to `darts.java`.
        let strongest = named.iter().filter(|_| named.len() > 1).map(|item| self.claim(item)).max();
        let (rivals, others): (Vec<_>, Vec<_>) =
            named.into_iter().partition(|item| strongest.is_none_or(|claim| self.claim(item) == claim));
        self.outranked.extend(others);
        let (shown, path) = match rivals.as_slice() {
            [] => (String::new(), Err(self.unread.clone()?)),
            [only] => match self.place(only.clone(), name) {
                Ok(Some((shown, path))) => (shown, Ok(path)),
                Ok(None) => {
                    self.warn(&only.shown, "is empty".to_owned());
                    return None;
                }
                Err(fault) => (only.shown.clone(), Err(format!("cannot judge {}: {fault}", only.shown))),
            },
            several => (String::new(), Err(self.rivalry(several, name))),
        };
        Some(Submission { contestant: self.contestant.to_owned(), problem, shown, path })
    }

    fn rivalry(&self, rivals: &[Item], problem: &str) -> String {
        let files = match rivals {
            [one, other] => format!("{} and {}", one.shown, other.shown),
            _ => show_some(&Vec::from_iter(rivals.iter().map(|item| &item.shown))),
        };
        let unless_class = self.class_remedy.as_ref().map(|remedy| format!("{remedy}; otherwise "));
        format!(
            "{files} each match {problem}; {}keep only the one that counts",
            unless_class.unwrap_or_default()
        )
    }

    fn warn_of_outranked(&mut self, item: &Item) {
        let what = match self.shelf.flaw(&item.path) {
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
