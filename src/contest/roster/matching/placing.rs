//! Turns the item that matches a problem into a file or folder that the builder can be given.

use std::path::{Path, PathBuf};

use super::{MAX_NAMED, Matcher};
use crate::contest::roster::item::{Item, Kind};
use crate::contest::roster::shelf::{self, NOT_FOLLOWED};
use crate::contest::roster::start::{Start, start};
use crate::toolchain::build;

const KNOWN: &str = "a language that `judge doctor` lists";

impl Matcher<'_> {
    /// The name and path of what is to be judged, past any folders and zips that only enclose it.
    pub(super) fn place(
        &mut self,
        mut item: Item,
        problem: &str,
    ) -> Result<Option<(String, PathBuf)>, String> {
        while item.kind != Kind::File {
            let mut inside = self.try_open(&item)?;
            if inside.iter().all(Item::is_libraries) {
                return Ok(None);
            }
            if inside.len() > 1
                && !inside.iter().any(|it| it.kind == Kind::Folder || self.search.is_program(it))
            {
                let (zips, others): (Vec<_>, _) = inside.into_iter().partition(|it| it.kind == Kind::Zip);
                if zips.len() != 1 {
                    return Err(format!("it holds no program in {KNOWN}; replace or remove it"));
                }
                self.outranked.extend(others);
                inside = zips;
            }
            if inside.len() > 1 {
                self.check_start(&item, problem, &inside)?;
                return Ok(Some((item.shown.clone(), self.gather(&item.shown, problem, inside)?.path)));
            }
            item = inside.swap_remove(0);
        }
        self.require_sound(&item.path)?;
        if !self.search.is_program(&item) {
            return Err(format!("{} is not a program in {KNOWN}; replace or remove it", item.name));
        }
        let is_among_others = self.among_others.iter().any(|other| other.path == item.path);
        let path = if is_among_others {
            self.place_apart(&item, self.among_others.clone())?
        } else if item.path.file_name() == Some(item.name.as_ref()) {
            self.note_loaded(&item)?;
            item.path
        } else {
            let is_beside = |it: &&Item| Path::new(&it.shown).parent() == Path::new(&item.shown).parent();
            let beside = self.unmatched.iter().chain(&self.outranked).filter(is_beside).cloned().collect();
            self.place_apart(&item, beside)?
        };
        Ok(Some((item.shown, path)))
    }

    fn require_sound(&self, path: &Path) -> Result<(), String> {
        self.shelf.flaw(path).map_or(Ok(()), Err)
    }

    /// Finds the headers and modules of a source that is judged where it lies.
    fn note_loaded(&mut self, source: &Item) -> Result<(), String> {
        let has_flaws = source.path.parent().is_some_and(|folder| !self.shelf.flaws_at(folder).is_empty());
        // Most have nothing beside them, and need not be read.
        if has_flaws || !self.unmatched.is_empty() || !self.outranked.is_empty() {
            let mut sought = build::sought_by(self.search.languages, &source.path);
            sought.retain(|path| self.search.languages.is_text(path));
            self.loaded.extend(sought.iter().cloned());
            sought.iter().try_for_each(|path| self.require_sound(path))?;
        }
        Ok(())
    }

    /// Puts a source in a folder of its own, with those of its neighbours that it loads.
    fn place_apart(&mut self, source: &Item, mut neighbours: Vec<Item>) -> Result<PathBuf, String> {
        let path = self.shelf.place_apart(source).map_err(|cause| cause.to_string())?;
        neighbours.retain(|it| it.path != source.path && self.search.languages.is_text(it.name.as_ref()));
        while !neighbours.is_empty() {
            let sought = build::sought_by(self.search.languages, &path);
            let is_sought = |it: &mut Item| sought.contains(&path.with_file_name(&it.name));
            let wanted = Vec::from_iter(neighbours.extract_if(.., is_sought));
            if wanted.is_empty() {
                break;
            }
            for file in wanted.into_iter().filter(|it| it.kind == Kind::File) {
                self.require_sound(&file.path)?;
                shelf::copy(&file.path, &path.with_file_name(&file.name)).map_err(|it| it.to_string())?;
                self.loaded.insert(file.path);
            }
        }
        Ok(path)
    }

    /// The builder tells which of a folder's sources starts the program, but must not guess in silence.
    fn check_start(&mut self, folder: &Item, problem: &str, inside: &[Item]) -> Result<(), String> {
        let mut sources = self.shelf.files(inside);
        sources.retain(|it| it.kind == Kind::File && self.search.languages.is_source(it.name.as_ref()));
        let message =
            "has several sources and none named `main` at its top, so the one that looks most like it is run";
        match start(&sources, problem) {
            Start::Plain => {}
            Start::Guessed => self.warn(&folder.shown, message.to_owned()),
            Start::Rivals(rivals) => return Err(self.rivalry(&rivals, problem)),
        }
        Ok(())
    }

    pub(super) fn gather(&mut self, shown: &str, problem: &str, items: Vec<Item>) -> Result<Item, String> {
        if items.iter().any(|item| !self.shelf.flaws_at(&item.path).is_empty()) {
            self.shelf.files(&items).iter().try_for_each(|file| self.require_sound(&file.path))?;
        }
        let (path, left_out) = self.shelf.place_together(problem, &items).map_err(|it| it.to_string())?;
        for link in left_out.iter().take(MAX_NAMED) {
            self.warn(link, format!("is left out: {NOT_FOLLOWED}"));
        }
        Ok(Item { name: shown.to_owned(), shown: shown.to_owned(), path, kind: Kind::Folder })
    }
}
