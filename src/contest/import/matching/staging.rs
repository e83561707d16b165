//! Turns the item that matches a problem into a file or folder that the builder can be given.

use std::path::{Path, PathBuf};

use super::{MAX_NAMED_FILES, Matcher};
use crate::contest::import::entry_point::{EntryPoint, entry_point};
use crate::contest::import::item::{Item, Kind};
use crate::contest::import::reader::{self, NOT_FOLLOWED};
use crate::engine::OUTPUT_EXTENSIONS;
use crate::toolchain::build;

const KNOWN: &str = "a language that `judge doctor` lists";

impl Matcher<'_> {
    /// The display name and path of what is to be judged, inside any folders and zips that only wrap it.
    pub(super) fn stage(
        &mut self,
        mut item: Item,
        problem: usize,
    ) -> Result<Option<(String, PathBuf)>, String> {
        let (takes, problem) = (self.importer.takes[problem], &self.importer.problems[problem]);
        while item.kind != Kind::File {
            let mut inside = self.try_open(&item)?;
            if inside.iter().all(Item::is_libraries) {
                return Ok(None);
            }
            if takes.outputs && self.has_outputs(&inside) {
                return Ok(Some((item.shown.clone(), self.combine(&item.shown, problem, inside)?.path)));
            }
            if inside.len() > 1
                && !inside.iter().any(|entry| entry.kind == Kind::Folder || self.importer.is_program(entry))
            {
                let (zips, others): (Vec<_>, _) =
                    inside.into_iter().partition(|entry| entry.kind == Kind::Zip);
                if zips.len() != 1 {
                    return Err(format!("it holds no program in {KNOWN}; replace or remove it"));
                }
                self.outranked.extend(others);
                inside = zips;
            }
            if inside.len() > 1 {
                self.check_entry_point(&item, problem, &inside)?;
                return Ok(Some((item.shown.clone(), self.combine(&item.shown, problem, inside)?.path)));
            }
            item = inside.swap_remove(0);
        }
        self.require_readable(&item.path)?;
        if !(self.importer.is_program(&item) || takes.headers && self.importer.is_header(&item)) {
            return Err(format!("{} is not a program in {KNOWN}; replace or remove it", item.name));
        }
        let is_in_shared_folder = self.in_shared_folder.iter().any(|other| other.path == item.path);
        let path = if is_in_shared_folder {
            self.copy_alone(&item, self.in_shared_folder.clone())?
        } else if item.path.file_name() == Some(item.name.as_ref()) {
            self.note_loaded(&item)?;
            item.path
        } else {
            let is_beside =
                |entry: &&Item| Path::new(&entry.shown).parent() == Path::new(&item.shown).parent();
            let beside = self.unmatched.iter().chain(&self.outranked).filter(is_beside).cloned().collect();
            self.copy_alone(&item, beside)?
        };
        Ok(Some((item.shown, path)))
    }

    /// Whether any of these, or of the files in those that are folders, is named as an output is.
    pub(super) fn has_outputs(&self, items: &[Item]) -> bool {
        self.reader.files(items).iter().any(|file| file.has_extension(&OUTPUT_EXTENSIONS))
    }

    fn require_readable(&self, path: &Path) -> Result<(), String> {
        self.reader.flaw(path).map_or(Ok(()), Err)
    }

    /// Records the headers and modules that a source loads, when it is judged in place.
    fn note_loaded(&mut self, source: &Item) -> Result<(), String> {
        let has_flaws = source.path.parent().is_some_and(|folder| !self.reader.flaws_at(folder).is_empty());
        // Most sources have no other files beside them, so their imports need not be scanned.
        if has_flaws || !self.unmatched.is_empty() || !self.outranked.is_empty() {
            let mut imports = build::import_paths(self.importer.languages, &source.path);
            imports.retain(|path| self.importer.languages.is_text(path));
            self.loaded.extend(imports.iter().cloned());
            imports.iter().try_for_each(|path| self.require_readable(path))?;
        }
        Ok(())
    }

    /// Puts a source in a folder of its own, with those of its neighbours that it loads.
    fn copy_alone(&mut self, source: &Item, mut neighbours: Vec<Item>) -> Result<PathBuf, String> {
        let path = self.reader.copy_alone(source).map_err(|cause| cause.to_string())?;
        neighbours.retain(|entry| {
            entry.path != source.path && self.importer.languages.is_text(entry.name.as_ref())
        });
        while !neighbours.is_empty() {
            let imports = build::import_paths(self.importer.languages, &path);
            let is_imported = |entry: &mut Item| imports.contains(&path.with_file_name(&entry.name));
            let wanted = Vec::from_iter(neighbours.extract_if(.., is_imported));
            if wanted.is_empty() {
                break;
            }
            for file in wanted.into_iter().filter(|entry| entry.kind == Kind::File) {
                self.require_readable(&file.path)?;
                reader::copy(&file.path, &path.with_file_name(&file.name))
                    .map_err(|cause| cause.to_string())?;
                self.loaded.insert(file.path);
            }
        }
        Ok(path)
    }

    /// Warns if the builder will have to guess the folder's entry point, and fails if it is ambiguous.
    fn check_entry_point(&mut self, folder: &Item, problem: &str, inside: &[Item]) -> Result<(), String> {
        let mut sources = self.reader.files(inside);
        sources.retain(|entry| {
            entry.kind == Kind::File && self.importer.languages.is_source(entry.name.as_ref())
        });
        let message =
            "has several sources and none named `main` at its top, so the one that looks most like it is run";
        match entry_point(&sources, problem) {
            EntryPoint::Clear => {}
            EntryPoint::Guessed => self.warn(&folder.shown, message.to_owned()),
            EntryPoint::Ambiguous(candidates) => return Err(self.ambiguity(&candidates, problem)),
        }
        Ok(())
    }

    pub(super) fn combine(&mut self, shown: &str, problem: &str, items: Vec<Item>) -> Result<Item, String> {
        if items.iter().any(|item| !self.reader.flaws_at(&item.path).is_empty()) {
            self.reader.files(&items).iter().try_for_each(|file| self.require_readable(&file.path))?;
        }
        let (path, left_out) =
            self.reader.copy_together(problem, &items).map_err(|cause| cause.to_string())?;
        for link in left_out.iter().take(MAX_NAMED_FILES) {
            self.warn(link, format!("is left out: {NOT_FOLLOWED}"));
        }
        Ok(Item { name: shown.to_owned(), shown: shown.to_owned(), path, kind: Kind::Folder })
    }
}
