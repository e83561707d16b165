//! Warns when one contestant's folder seems to hold a whole class.

use std::collections::BTreeSet;
use std::path::Path;

use super::file::File;
use super::hand_in::HandIn;
use super::item::Item;
use super::{OR_LIST, Warning, platform};
use crate::base::text::shell_word;

impl HandIn<'_> {
    /// For the teacher, if the container holds submissions in sibling folders, or a platform's files of two people.
    pub fn class_warning(&self, container: &Item) -> Option<Warning> {
        let [one, other] = self.two_origins()?;
        let (given, path) = (self.importer.submissions, container.shown.clone());
        let below = given.canonicalize().ok().and_then(|real| container.path.strip_prefix(real).ok());
        let flag = match below.filter(|_| !container.path.starts_with(self.importer.work)) {
            Some(below) => format!("`--submissions {}`", shell_word(&given.join(below).to_string_lossy())),
            None => format!("its path as --submissions once you have unpacked {},", given.display()),
        };
        let message = format!(
            "is graded as one contestant, with work from both {one} and {other}; \
             if {path} is a class, grade it alone, with {flag} and an --out of its own, {OR_LIST}"
        );
        Some(Warning { contestant: None, path, message })
    }

    /// Two contestants in Moodle's or Canvas's labels, or two folders with programs, neither within the other.
    pub fn two_origins(&self) -> Option<[String; 2]> {
        let label = |file: &File| platform::label(file.item.name.split('/').next()?, false, &|_| false);
        let owners = BTreeSet::from_iter(self.files.iter().filter_map(label).map(|label| label.contestant));
        if let [one, other, ..] = &Vec::from_iter(owners)[..] {
            return Some([one.clone(), other.clone()]);
        }
        let programs = self.select(|file| file.is_start && !file.is_test());
        let mut shown =
            Vec::from_iter(programs.iter().filter_map(|file| Some(&file.matched.as_ref()?.shown)));
        if shown.is_empty() {
            shown.extend(programs.iter().map(|file| &file.item.shown));
        }
        let mut folders = Vec::from_iter(shown.into_iter().filter_map(|shown| Path::new(shown).parent()));
        folders.sort();
        let pair = folders.windows(2).find(|pair| !pair[1].starts_with(pair[0]))?;
        Some([pair[0], pair[1]].map(|folder| folder.display().to_string()))
    }
}
