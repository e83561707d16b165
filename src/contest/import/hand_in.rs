//! All that one contestant handed in, as a list of files with the zips unpacked.

use super::contestants::ContestantFiles;
use super::file::{File, Match};
use super::item::{Item, Kind};
use super::reader::{NOT_FOLLOWED, UploadReader};
use super::{Importer, Warning, normalized};
use crate::base::units::MIB;

/// How many folders and zips may enclose a file.
const MAX_DEPTH: usize = 32;
/// Zips unpacked for one contestant. The limit stops a zip that contains itself.
const MAX_ZIPS: usize = 32;
/// The unpacked size of all of one contestant's zips, so that nobody fills the disk.
pub const MAX_UNPACKED_BYTES: u64 = 512 * MIB;

pub struct HandIn<'a> {
    pub importer: &'a Importer<'a>,
    pub reader: &'a UploadReader<'a>,
    pub contestant: &'a str,
    /// What to call all of it.
    pub shown: String,
    /// Whether it was uploaded for this contest, so that a file need not be named after a problem.
    pub any_name: bool,
    pub files: Vec<File<'a>>,
    pub faulty_zips: Vec<Warning>,
    zips: usize,
    budget: u64,
}

impl<'a> HandIn<'a> {
    /// The sole files are for the `listed` problem, or else for the only one.
    pub fn read(
        (importer, reader): (&'a Importer, &'a UploadReader),
        contestant: &'a str,
        given: &ContestantFiles,
        listed: Option<usize>,
    ) -> Self {
        let shown = given.containers.first().map_or(contestant, |first| &first.shown).to_owned();
        let is_zipped = given.containers.iter().any(|item| item.kind == Kind::Zip);
        let any_name = importer.any_name || given.origin.is_some() || is_zipped;
        let (files, faulty_zips, zips, budget) = (vec![], vec![], 0, MAX_UNPACKED_BYTES);
        let mut own =
            Self { importer, reader, contestant, shown, any_name, files, faulty_zips, zips, budget };
        for container in &given.containers {
            match own.open(container, 0) {
                Ok(items) => own.add_all(items, "", None),
                Err(flaw) => own.files.push(File::new(importer, container.clone(), None, Some(flaw))),
            }
        }
        own.add_all(importer.as_uploaded(&given.uploads), "", None);
        for item in &given.sole_files {
            let problem = listed.or((!item.is_other_archive()).then_some(0));
            let matched = problem.map(|problem| Match { problem, shown: item.shown.clone() });
            own.add_all(vec![item.clone()], "", matched.as_ref());
        }
        let are_starts = Vec::from_iter(own.files.iter().map(|file| file.starts_a_program(&own.files)));
        own.files.iter_mut().zip(are_starts).for_each(|(file, is_start)| file.is_start = is_start);
        own
    }

    /// The outermost name that is a problem's decides which problem a file is for.
    fn add_all(&mut self, mut items: Vec<Item>, folder: &str, outer: Option<&Match>) {
        self.importer.drop_text_endings(&mut items);
        let are_zips_data = outer.is_some() && items.iter().any(|item| self.importer.is_program(item));
        for item in items {
            let own = || Some(Match { problem: self.importer.problem_of(&item)?, shown: item.shown.clone() });
            let matched = outer.cloned().or_else(own);
            let item = Item { name: format!("{folder}{}", item.name), ..item };
            let flaw = match item.kind {
                Kind::Zip if are_zips_data => self.reader.flaw(&item.path),
                Kind::Folder if item.is_libraries() => None,
                Kind::Folder | Kind::Zip => match self.open(&item, folder.matches('/').count()) {
                    Ok(inside) => {
                        self.add_all(inside, &format!("{}/", item.name), matched.as_ref());
                        continue;
                    }
                    Err(flaw) => Some(flaw),
                },
                Kind::Special => self.reader.flaw(&item.path).or(Some(NOT_FOLLOWED.to_owned())),
                Kind::File if item.is_other_archive() && matched.is_none() => {
                    Some("only zips are unpacked; unpack it yourself and remove it".to_owned())
                }
                Kind::File => self.reader.flaw(&item.path),
            };
            self.files.push(File::new(self.importer, item, matched, flaw));
        }
    }

    fn open(&mut self, container: &Item, depth: usize) -> Result<Vec<Item>, String> {
        self.zips += usize::from(container.kind == Kind::Zip);
        if container.kind == Kind::Zip && self.zips > MAX_ZIPS {
            return Err(format!("at most {MAX_ZIPS} zips are unpacked for one contestant"));
        }
        if depth >= MAX_DEPTH {
            return Err(format!("it lies more than {MAX_DEPTH} folders deep"));
        }
        let (items, unseen_flaw) = self.reader.open_own(container, &mut self.budget)?;
        if let Some(reason) = unseen_flaw {
            let message = format!("has a faulty entry that is not part of a submission: {reason}");
            self.faulty_zips.push(self.warning(&container.shown, message));
        }
        Ok(items)
    }

    pub fn select(&self, is_wanted: impl Fn(&File) -> bool) -> Vec<&File<'a>> {
        self.files.iter().filter(|file| is_wanted(file)).collect()
    }

    /// Whether its name is the problem's with something added, as in `sum (1).py` and `sum_v2.py`.
    pub fn is_nearly_named(&self, file: &File, problem: usize) -> bool {
        let rest = file.stem.strip_prefix(&normalized(&self.importer.problems[problem]));
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
            && self.importer.find(&file.stem).is_none_or(|named| named == problem)
    }

    /// The contestant sees it in the feedback, so it names no flag.
    pub fn warning(&self, path: &str, message: String) -> Warning {
        Warning { contestant: Some(self.contestant.to_owned()), path: path.to_owned(), message }
    }
}
