//! Notices a class's folder, which would be graded as one contestant.

use std::path::Path;

use super::Matcher;
use crate::base::text::shell_word;
use crate::contest::roster::item::Item;

impl Matcher<'_> {
    /// A class looks like a contestant whose submissions lie in folders side by side, or like a download.
    pub(super) fn warn_of_class(&mut self, container: &Item, inside: &[Item]) {
        let Some([one, other]) = self.two_owners(inside).or_else(|| self.two_folders(container)) else {
            return;
        };
        let remedy = format!(
            "if {} is a class, grade it alone, with {} and an --out of its own",
            container.shown,
            self.as_submissions(container)
        );
        let message = format!("is graded as one contestant, with work from both {one} and {other}; {remedy}");
        self.warn(&container.shown, message);
        self.class_remedy = Some(remedy);
    }

    /// Two people whom a platform's labels name.
    fn two_owners(&self, items: &[Item]) -> Option<[String; 2]> {
        let mut owners = items.iter().filter_map(|item| Some(self.search.label(item)?.contestant));
        let first = owners.next()?;
        owners.find(|other| *other != first).map(|other| [first, other])
    }

    /// Two folders with submissions, of which neither is within the other.
    fn two_folders(&self, container: &Item) -> Option<[String; 2]> {
        let is_own = |it: &&Item| Path::new(&it.shown).starts_with(&container.shown) && self.could_run(it);
        let named = self.named.iter().flatten().filter(is_own).map(|item| &item.shown);
        // Under --any-name, all that a class holds has become one program.
        let gathered = self.gathered.iter().filter(|shown| Path::new(shown).starts_with(&container.shown));
        let mut folders = Vec::from_iter(named.chain(gathered).filter_map(|shown| Path::new(shown).parent()));
        folders.sort();
        let pair = folders.windows(2).find(|pair| !pair[1].starts_with(pair[0]))?;
        Some([pair[0], pair[1]].map(|folder| folder.display().to_string()))
    }

    /// The flag that names the container, which within a zip has no path yet.
    fn as_submissions(&self, container: &Item) -> String {
        let given = self.search.submissions;
        let below = given.canonicalize().ok().and_then(|real| container.path.strip_prefix(real).ok());
        match below.filter(|_| !container.path.starts_with(self.search.work)) {
            Some(below) => format!("`--submissions {}`", shell_word(&given.join(below).to_string_lossy())),
            None => format!("its path as --submissions once you have unpacked {},", given.display()),
        }
    }
}
