//! Groups the top-level items of the submissions by contestant.

use std::collections::BTreeMap;

use super::item::{self, Item, Kind};
use super::platform::{Label, Origin};
use super::{Importer, Warning, by_name_order, normalized};
use crate::contest::listing;

/// What one contestant has at the top of the submissions.
#[derive(Default)]
pub struct ContestantFiles {
    /// Folders and zips.
    pub containers: Vec<Item>,
    /// Files that a platform put side by side with everyone else's.
    pub uploads: Vec<(Item, Label)>,
    /// `CONTESTANT.EXT`, or what a list names.
    pub sole_files: Vec<Item>,
    pub origin: Option<Origin>,
}

impl Importer<'_> {
    /// Each contestant's name and files, in natural order.
    pub(super) fn by_contestant(
        &self,
        items: Vec<Item>,
        warnings: &mut Vec<Warning>,
    ) -> Vec<(String, ContestantFiles)> {
        let mut by_name: BTreeMap<String, BTreeMap<String, ContestantFiles>> = BTreeMap::new();
        let folders = Vec::from_iter(
            items.iter().filter(|item| item.is_container()).map(|item| normalized(item.stem())),
        );
        for item in items {
            // An archive or document beside a folder of the same name has been unpacked or replaced.
            let is_submission = self.is_in_wrong_form(&item) && !folders.contains(&normalized(item.stem()));
            if self.is_loose(&item) && !is_submission {
                warnings.push(self.loose_warning(&item));
                continue;
            }
            let label = self.label(&item);
            let (name, id) = label.as_ref().map_or((self.owner(&item), ""), |l| (&*l.contestant, &*l.id));
            let why = if label.is_some() { "its Moodle or Canvas label" } else { "its name" };
            tracing::debug!("{} belongs to the contestant {name}, by {why}", item.shown);
            let files = by_name.entry(name.to_owned()).or_default().entry(id.to_owned()).or_default();
            files.origin = files.origin.take().or_else(|| Some(label.as_ref()?.origin.clone()));
            match (label, item.kind) {
                (Some(label), kind) if kind != Kind::Folder => files.uploads.push((item, label)),
                (_, Kind::File) => files.sole_files.push(item),
                _ => files.containers.push(item),
            }
        }
        let mut by_contestant: BTreeMap<String, ContestantFiles> = BTreeMap::new();
        for (name, by_id) in by_name {
            let is_shared = by_id.len() > 1;
            for (id, files) in by_id {
                let mut name =
                    if is_shared && !id.is_empty() { format!("{name} ({id})") } else { name.clone() };
                while by_contestant.contains_key(&name) {
                    name.push('\'');
                }
                by_contestant.insert(name, files);
            }
        }
        let mut by_contestant: Vec<_> = by_contestant.into_iter().collect();
        by_contestant.sort_by(|(a, _), (b, _)| by_name_order(a, b));
        by_contestant
    }

    /// The contestant that a top-level item is named after. In `team.one`, `one` is not an extension.
    fn owner<'i>(&self, item: &'i Item) -> &'i str {
        let has_extension = item.kind == Kind::Zip
            || self.languages.is_code(item.name.as_ref())
            || self.is_in_wrong_form(item);
        if has_extension { item.stem() } else { &item.name }
    }

    /// One contestant's uploads under their own names.
    ///
    /// The number that Canvas adds to a repeated upload is removed, unless it seems to be the author's:
    /// `part-1.py` beside `part-2.py` keeps it, and so does `vec-3.h` if a source includes that name.
    pub(super) fn as_uploaded(&self, uploads: &[(Item, Label)]) -> Vec<Item> {
        let is_included = |file: &str| {
            let sources = uploads.iter().filter(|(item, _)| self.languages.is_text(item.name.as_ref()));
            let mut texts = sources.filter_map(|(item, _)| listing::text_of(&item.path));
            let quoted = ['"', '\'', '/'].map(|before| format!("{before}{}", item::stem(file)));
            // Drop `//`, so that a comment with the file's name does not count as a path.
            texts.any(|text| quoted.iter().any(|name| text.replace("//", "").contains(name)))
        };
        let rename = |(upload, label): &(Item, Label)| {
            let is_shared = || uploads.iter().filter(|(_, other)| other.file == label.file).count() > 1;
            let plain = label.file.as_ref().unwrap_or(&upload.name);
            let mut numbered = label.numbered.iter().filter(|_| !self.is_named_as_problem(plain));
            let needed = numbered.clone().find(|name| is_included(name));
            let name = needed.or_else(|| numbered.find(|_| is_shared())).unwrap_or(plain);
            Item { name: name.clone(), ..upload.clone() }
        };
        uploads.iter().map(rename).collect()
    }
}
