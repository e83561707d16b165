//! Matches one contestant's files with the problems.

use std::path::PathBuf;

use super::item::{Item, Kind, NOT_FOLLOWED, Shelf};
use super::{Search, Submission, Warning, folded};
use crate::units::MIB;

/// How far below a contestant's folder a submission is looked for.
const DEEPEST: usize = 8;
/// Bounds the work on a zip that holds copies of itself.
const MOST_ZIPS: usize = 32;
/// For all of one contestant's zips, so that nobody fills the disk for the others.
pub const ROOM_FOR_ZIPS: u64 = 512 * MIB;
/// More files than this that match no problem are counted, not named.
const MOST_NAMED: usize = 20;

const KNOWN: &str = "a language that `judge doctor` lists";

pub struct Matcher<'a> {
    search: &'a Search<'a>,
    shelf: &'a Shelf<'a>,
    contestant: &'a str,
    /// For each problem, the items that are named after it.
    named: Vec<Vec<Item>>,
    unmatched: Vec<Item>,
    /// Why a folder or zip, which may hold any problem's submission, could not be read.
    unread: Option<String>,
    zips: usize,
    room: u64,
    /// The files that lie among everyone else's, and so must be judged somewhere else.
    among_others: Vec<Item>,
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
            unread: None,
            zips: 0,
            room: ROOM_FOR_ZIPS,
            among_others: vec![],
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
        self.add_items(&container.shown, items, any_name);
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
            _ => self.gather(shown, items),
        };
        match chosen {
            Ok(chosen) if chosen.kind == Kind::File => {
                self.unmatched.retain(|item| item.path != chosen.path);
                self.named[0].push(chosen);
            }
            Ok(chosen) => {
                self.unmatched.truncate(unmatched_before);
                self.warn(shown, "has several programs' files, which are judged together as one".to_owned());
                self.named[0].push(chosen);
            }
            Err(fault) => self.unread = Some(format!("cannot read {shown}: {fault}")),
        }
    }

    pub fn finish(mut self) -> (Vec<Submission>, Vec<Warning>) {
        let submissions = (0..self.named.len()).filter_map(|problem| self.submission(problem)).collect();
        let expected = self.search.problems.join(", ");
        let unmatched = std::mem::take(&mut self.unmatched);
        for item in unmatched.iter().take(MOST_NAMED) {
            let could_be_taken = self.named.len() == 1 && self.search.is_program(item);
            let fate = match could_be_taken && !self.search.any_name {
                true => "is not judged; rename it, or see --any-name",
                false if self.search.is_header(item) => "counts only where a source includes it",
                false => "is not judged",
            };
            self.warn(&item.shown, format!("matches no problem ({expected}) and {fate}"));
        }
        if let Some(next) = unmatched.get(MOST_NAMED) {
            let more = unmatched.len() - MOST_NAMED - 1;
            self.warn(&next.shown, format!("and {more} more files match no problem and are not judged"));
        }
        (submissions, self.warnings)
    }

    fn sort_out(&mut self, items: Vec<Item>, depth: usize) {
        for item in items {
            if let Some(problem) = self.search.problem_of(&item) {
                self.named[problem].push(item);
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
            self.warn(&container.shown, format!("cannot be read: {fault}"));
            self.unread = Some(format!("cannot read {}: {fault}", container.shown));
            Vec::new()
        })
    }

    fn try_open(&mut self, container: &Item) -> Result<Vec<Item>, String> {
        self.zips += usize::from(container.kind == Kind::Zip);
        if container.kind == Kind::Zip && self.zips > MOST_ZIPS {
            return Err(format!("at most {MOST_ZIPS} zips are unpacked for one contestant"));
        }
        self.shelf.open_own(container, &mut self.room)
    }

    fn could_run(&self, item: &Item) -> bool {
        item.kind != Kind::File || self.search.is_program(item)
    }

    fn submission(&mut self, problem: usize) -> Option<Submission> {
        let name = &self.search.problems[problem];
        let named = std::mem::take(&mut self.named[problem]);
        // `darts.pdf` and `darts.class` are no rivals to `darts.java`.
        let (mut rivals, mut others): (Vec<_>, Vec<_>) = named.into_iter().partition(|i| self.could_run(i));
        if rivals.is_empty() {
            std::mem::swap(&mut rivals, &mut others);
        }
        for other in others {
            self.warn_of_no_program(&other);
        }
        let (shown, path) = match rivals.as_slice() {
            [] => (String::new(), Err(self.unread.clone()?)),
            [only] => match self.place(only.clone()) {
                Ok(Some((shown, path))) => (shown, Ok(path)),
                Ok(None) => {
                    self.warn(&only.shown, "is empty".to_owned());
                    return None;
                }
                Err(fault) => (only.shown.clone(), Err(format!("cannot judge {}: {fault}", only.shown))),
            },
            several => (String::new(), Err(rivalry(several, name))),
        };
        Some(Submission { contestant: self.contestant.to_owned(), problem, shown, path })
    }

    /// The name and path of what is to be judged, past any folders and zips that only enclose it.
    fn place(&mut self, mut item: Item) -> Result<Option<(String, PathBuf)>, String> {
        while item.kind != Kind::File {
            let mut inside = self.try_open(&item)?;
            if inside.len() > 1
                && !inside.iter().any(|it| it.kind == Kind::Folder || self.search.is_program(it))
            {
                let (zips, others): (Vec<_>, _) = inside.into_iter().partition(|it| it.kind == Kind::Zip);
                if zips.len() != 1 {
                    return Err(format!("it holds no program in {KNOWN}; replace or remove it"));
                }
                others.iter().take(MOST_NAMED).for_each(|other| self.warn_of_no_program(other));
                inside = zips;
            }
            if inside.len() > 1 {
                self.check_start(&item, &inside)?;
                return Ok(Some((item.shown.clone(), self.gather(&item.shown, inside)?.path)));
            }
            let Some(only) = inside.pop() else { return Ok(None) };
            item = only;
        }
        if !self.search.is_program(&item) {
            return Err(format!("{} is not a program in {KNOWN}; replace or remove it", item.name));
        }
        let is_among_others = self.among_others.iter().any(|other| other.path == item.path);
        if !is_among_others && item.path.file_name() == Some(item.name.as_ref()) {
            return Ok(Some((item.shown, item.path)));
        }
        let headers = self.among_others.iter().filter(|it| is_among_others && self.search.is_header(it));
        let path = self.shelf.place_apart(&item, headers).map_err(|cause| cause.to_string())?;
        Ok(Some((item.shown, path)))
    }

    /// The builder tells which of a folder's sources starts the program, but must not guess in silence.
    fn check_start(&mut self, folder: &Item, inside: &[Item]) -> Result<(), String> {
        let is_source =
            |it: &&Item| it.kind == Kind::File && self.search.languages.is_source(it.name.as_ref());
        let sources = Vec::from_iter(inside.iter().filter(is_source).cloned());
        let named = |name: &str| {
            Vec::from_iter(sources.iter().filter(|it| folded(it.stem()) == folded(name)).cloned())
        };
        if sources.len() < 2 || !named("main").is_empty() || !named("__main__").is_empty() {
            return Ok(());
        }
        if let namesakes @ [_, _, ..] = &*named(folder.stem()) {
            return Err(rivalry(namesakes, folder.stem()));
        }
        let message = "has several sources and none named `main`, so the one that looks most like it is run";
        self.warn(&folder.shown, message.to_owned());
        Ok(())
    }

    fn gather(&mut self, shown: &str, items: Vec<Item>) -> Result<Item, String> {
        let (path, left_out) = self.shelf.place_together(&items).map_err(|cause| cause.to_string())?;
        for link in left_out.iter().take(MOST_NAMED) {
            self.warn(link, format!("is left out: {NOT_FOLLOWED}"));
        }
        Ok(Item { name: shown.to_owned(), shown: shown.to_owned(), path, kind: Kind::Folder })
    }

    fn warn_of_no_program(&mut self, item: &Item) {
        self.warn(&item.shown, "is not a program in a known language and is not judged".to_owned());
    }

    fn warn(&mut self, path: &str, message: String) {
        let contestant = Some(self.contestant.to_owned());
        self.warnings.push(Warning { contestant, path: path.to_owned(), message });
    }
}

fn rivalry(rivals: &[Item], problem: &str) -> String {
    let files = Vec::from_iter(rivals.iter().map(|item| &*item.shown)).join(" and ");
    format!("{files} each match {problem}; keep only the one that counts")
}
