//! Sorts what lies at the top of the submissions by contestant.

use std::collections::BTreeMap;

use super::item::{self, Item, Kind};
use super::platform::Label;
use super::{Search, Warning, by_name_order, folded};
use crate::contest::listing;

/// What one contestant has at the top of the submissions.
#[derive(Default)]
pub struct Delivery {
    /// With whether any name will do inside.
    pub containers: Vec<(Item, bool)>,
    /// Files that a platform put side by side with everyone else's.
    pub uploads: Vec<(Item, Label)>,
    /// `CONTESTANT.EXT`
    pub sole_files: Vec<Item>,
    /// `CONTESTANT.rar` and the like.
    pub other_archives: Vec<Item>,
}

impl Search<'_> {
    /// Each contestant's name and delivery, in natural order.
    pub(super) fn deliveries(
        &self,
        items: Vec<Item>,
        warnings: &mut Vec<Warning>,
    ) -> Vec<(String, Delivery)> {
        let mut by_name: BTreeMap<String, BTreeMap<String, Delivery>> = BTreeMap::new();
        let folders = Vec::from_iter(items.iter().filter(|it| it.is_container()).map(|it| folded(it.stem())));
        for item in items {
            // With a folder of its name beside it, it has been unpacked or replaced.
            let is_delivery = self.is_in_wrong_form(&item) && !folders.contains(&folded(item.stem()));
            if self.is_loose(&item) && !is_delivery {
                warnings.push(self.loose_warning(&item));
                continue;
            }
            let label = self.label(&item);
            let (name, id) = label.as_ref().map_or((self.owner(&item), ""), |l| (&*l.contestant, &*l.id));
            let delivery = by_name.entry(name.to_owned()).or_default().entry(id.to_owned()).or_default();
            match (label, item.kind) {
                (Some(_), Kind::Folder) | (None, Kind::Zip) => delivery.containers.push((item, true)),
                (Some(label), _) => delivery.uploads.push((item, label)),
                (None, Kind::File) if item.is_other_archive() => delivery.other_archives.push(item),
                (None, Kind::File) => delivery.sole_files.push(item),
                (None, _) => delivery.containers.push((item, self.any_name)),
            }
        }
        let mut deliveries: BTreeMap<String, Delivery> = BTreeMap::new();
        for (name, namesakes) in by_name {
            let is_shared = namesakes.len() > 1;
            for (id, delivery) in namesakes {
                let mut name =
                    if is_shared && !id.is_empty() { format!("{name} ({id})") } else { name.clone() };
                while deliveries.contains_key(&name) {
                    name.push('\'');
                }
                deliveries.insert(name, delivery);
            }
        }
        let mut deliveries: Vec<_> = deliveries.into_iter().collect();
        deliveries.sort_by(|(a, _), (b, _)| by_name_order(a, b));
        deliveries
    }

    /// The contestant that a top item is named after. In `team.one`, `one` is no ending.
    fn owner<'i>(&self, item: &'i Item) -> &'i str {
        let has_ending = item.kind == Kind::Zip
            || self.languages.is_code(item.name.as_ref())
            || self.is_in_wrong_form(item);
        if has_ending { item.stem() } else { &item.name }
    }

    /// One contestant's uploads under their own names.
    ///
    /// Canvas numbers a second upload, but so do people: `part-1.py` beside `part-2.py` keeps its
    /// number, and so does `vec-3.h` if a source asks for it by that name.
    pub(super) fn as_uploaded(&self, uploads: &[(Item, Label)]) -> Vec<Item> {
        let is_asked_for = |file: &str| {
            let sources = uploads.iter().filter(|(it, _)| self.languages.is_text(it.name.as_ref()));
            let mut texts = sources.flat_map(|(it, _)| listing::read(&it.path)).filter_map(|it| it.text);
            let quoted = ['"', '\'', '/'].map(|before| format!("{before}{}", item::stem(file)));
            // A `//` comment that names its own file asks for nothing.
            texts.any(|text| quoted.iter().any(|name| text.replace("//", "").contains(name)))
        };
        let rename = |(upload, label): &(Item, Label)| {
            let is_shared = || uploads.iter().filter(|(_, other)| other.file == label.file).count() > 1;
            let plain = label.file.as_ref().unwrap_or(&upload.name);
            let mut numbered = label.numbered.iter().filter(|_| !self.is_named_as_problem(plain));
            let needed = numbered.clone().find(|name| is_asked_for(name));
            let name = needed.or_else(|| numbered.find(|_| is_shared())).unwrap_or(plain);
            Item { name: name.clone(), ..upload.clone() }
        };
        uploads.iter().map(rename).collect()
    }
}
