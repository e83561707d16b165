//! Accounts for the files of a hand-in that are not judged.

use super::Warning;
use super::file::File;
use super::hand_in::HandIn;
use super::item::Kind;
use crate::contest::listing;
use crate::contest::readings::Reading;

/// More files than this are counted, not named.
const MAX_NAMED_FILES: usize = 20;
const KNOWN: &str = "in a known language; replace or remove it";

impl HandIn<'_> {
    /// For a problem with no program: what may be the work, but cannot be judged.
    pub fn unreadable_work(&self, problem: usize) -> Option<Reading> {
        let is_all_there_is = self.any_name && !self.files.iter().any(|file| file.is_program);
        let may_be_work = |file: &File| {
            let (item, languages) = (&file.item, self.importer.languages);
            let is_code = languages.is_code(item.name.as_ref()) && !languages.is_text(item.name.as_ref());
            let is_closed = file.flaw.is_some() && item.kind != Kind::File || item.is_other_archive();
            let is_named = item.is_online_text() || self.is_nearly_named(file, problem);
            file.matched.is_none() && (is_closed || is_code || is_named || is_all_there_is)
        };
        let files = self.select(|it| !(it.is_program || it.item.is_libraries() || it.item.is_blank_page()));
        let named = files.iter().find(|file| file.matched.is_some() && file.may_be_for(problem));
        let file = named.or_else(|| files.iter().find(|file| may_be_work(file)))?;
        let shown = file.matched.as_ref().map_or(&file.item.shown, |matched| &matched.shown);
        let what = match &file.flaw {
            Some(flaw) => format!("cannot read {}: {flaw}", file.item.shown),
            None if *shown != file.item.shown => format!("{shown} holds no program {KNOWN}"),
            None if file.item.is_online_text() => format!("{shown} is typed text, not a file {KNOWN}"),
            None => format!("{shown} is not a program {KNOWN}"),
        };
        Some(Reading::fault(shown, what))
    }

    /// Beside a program that fails: a file that may hold a better one, but cannot be tried.
    pub fn untried_work(&self, problem: usize) -> Option<Reading> {
        let may_be_work = |file: &&File| {
            let item = &file.item;
            let is_closed = item.is_other_archive() || item.kind == Kind::Zip && file.flaw.is_some();
            let is_for_it = self.is_nearly_named(file, problem)
                || file.matched.is_none() && self.importer.has_one_problem();
            let lacks_extension = item.kind == Kind::File
                && !file.is_program
                && self.importer.find(item.base_name()) == Some(problem);
            let is_pasted = item.is_online_text() && !item.is_blank_page()
                || item.has_extension(&["txt", "docx", "odt", "rtf"])
                    && !file.is_program
                    && self.is_nearly_named(file, problem);
            (is_closed || is_pasted || item.has_extension(&["ipynb"])) && is_for_it
                || lacks_extension && listing::text_of(&item.path).is_some()
        };
        let file = self.files.iter().find(may_be_work)?;
        Some(Reading::undecided(&format!("{} may hold the program, but cannot be judged", file.item.shown)))
    }

    pub fn warnings(&self, is_judged: impl Fn(&File) -> bool) -> Vec<Warning> {
        // A source in which no program starts, or a header, is built with any program that needs it.
        let is_part = |file: &File| file.is_program && !file.is_start || self.importer.is_header(&file.item);
        let left = self.select(|file| {
            file.flaw.is_some() || !(is_judged(file) || is_part(file) || file.item.is_routine())
        });
        let problems = self.importer.problems.join(", ");
        let warnings = left.iter().take(MAX_NAMED_FILES + 1).enumerate().map(|(index, file)| {
            let message = match &file.flaw {
                _ if index == MAX_NAMED_FILES => format!("and {} more do not count", left.len() - index - 1),
                Some(flaw) => format!("cannot be read: {flaw}"),
                None if file.matched.is_some() && file.is_program => "is not judged".to_owned(),
                None if file.matched.is_some() => "is not a program in a known language".to_owned(),
                None => format!("matches no problem ({problems}) and does not count"),
            };
            self.warning(&file.item.shown, message)
        });
        self.faulty_zips.iter().cloned().chain(warnings).collect()
    }
}
