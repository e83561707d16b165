//! The tree of a package's `data` folder: its groups, each with its settings and its cases.

use std::ops::Range;
use std::path::PathBuf;

use super::yaml::{Document, Value};

/// A folder that has cases in it or below it.
pub struct Group {
    /// Its path below `data`, which is empty for `data` itself.
    pub name: String,
    pub path: PathBuf,
    pub settings: Option<Document>,
    pub members: Vec<Item>,
    pub cases: Range<usize>,
}

pub enum Item {
    Case(usize),
    Group(Group),
}

impl Group {
    pub fn get(&self, key: &str) -> Option<Value<'_>> {
        self.settings.as_ref()?.root().get(key)
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|item| if let Item::Group(group) = item { Some(group) } else { None })
    }

    pub fn subgroup(&self, name: &str) -> Option<&Self> {
        self.subgroups().find(|group| group.name == name)
    }

    /// It and every group below it.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.subgroups().flat_map(Self::all)).collect()
    }

    pub fn sets_any(&self, keys: &[&str]) -> bool {
        self.all().iter().any(|group| keys.iter().any(|key| group.get(key).is_some()))
    }
}
