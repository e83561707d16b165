//! Warns when one contestant's folder seems to hold a whole class.

use std::path::Path;

use super::Matcher;
use crate::base::text::shell_word;
use crate::contest::import::OR_LIST;
use crate::contest::import::item::Item;

impl Matcher<'_> {
    /// Warns if the container holds submissions in sibling folders, or a platform's files of two people.
    pub(super) fn warn_of_class(&mut self, container: &Item, inside: &[Item]) {
        let Some([one, other]) = self.two_owners(inside).or_else(|| self.two_folders(container)) else {
            return;
        };
        let remedy = format!(
            "if {} is a class, grade it alone, with {} and an --out of its own",
            container.shown,
            self.as_submissions(container)
        );
        let message = format!(
            "is graded as one contestant, with work from both {one} and {other}; {remedy}, {OR_LIST}"
        );
        self.warn(&container.shown, message);
        self.class_remedy = Some(remedy);
    }

    /// Two different contestants named in the items' Moodle or Canvas labels.
    fn two_owners(&self, items: &[Item]) -> Option<[String; 2]> {
        let mut owners = items.iter().filter_map(|item| Some(self.importer.label(item)?.contestant));
        let first = owners.next()?;
        owners.find(|other| *other != first).map(|other| [first, other])
    }

    /// Two folders with submissions, of which neither is within the other.
    fn two_folders(&self, container: &Item) -> Option<[String; 2]> {
        let is_own =
            |item: &&Item| Path::new(&item.shown).starts_with(&container.shown) && self.could_run(item);
        let named = self.named.iter().flatten().filter(is_own).map(|item| &item.shown);
        // With --any-name, all of a class's files have been combined into one program.
        let combined = self.combined.iter().filter(|shown| Path::new(shown).starts_with(&container.shown));
        let mut folders = Vec::from_iter(named.chain(combined).filter_map(|shown| Path::new(shown).parent()));
        folders.sort();
        let pair = folders.windows(2).find(|pair| !pair[1].starts_with(pair[0]))?;
        Some([pair[0], pair[1]].map(|folder| folder.display().to_string()))
    }

    /// The `--submissions` flag for this container, or advice to unpack it if it is inside a zip.
    fn as_submissions(&self, container: &Item) -> String {
        let given = self.importer.submissions;
        let below = given.canonicalize().ok().and_then(|real| container.path.strip_prefix(real).ok());
        match below.filter(|_| !container.path.starts_with(self.importer.work)) {
            Some(below) => format!("`--submissions {}`", shell_word(&given.join(below).to_string_lossy())),
            None => format!("its path as --submissions once you have unpacked {},", given.display()),
        }
    }
}
