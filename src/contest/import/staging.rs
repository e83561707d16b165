//! Turns a file in which a program starts into the files or folders that the builder is given.

use std::path::Path;

use super::file::File;
use super::hand_in::HandIn;
use crate::contest::readings::Reading;
use crate::model::Files;

impl HandIn<'_> {
    /// The program with the files that it names, then alone, then with all code that is no other program's.
    pub fn readings(&self, problem: usize, start: &File, is_rival: bool) -> Vec<Reading> {
        let parts = start.parts(&self.files);
        let is_spare = |file: &File| {
            let is_module = file.is_in_language_of(start) && !file.is_start && !file.is_test();
            let is_new = !parts.iter().any(|part| part.item.base_name() == file.item.base_name());
            (is_module || start.is_script() && file.item.is_libraries()) && is_new && file.may_be_for(problem)
        };
        let all = [vec![start], self.select(is_spare)].concat();
        let all = Vec::from_iter(all.iter().flat_map(|file| file.parts(&self.files)));
        let all = self.select(|file| file.is_among(&all));
        // With the problem's own code, the program starts in that.
        let takes_functions = self.importer.takes[problem].functions;
        let entry = Some(start).filter(|_| !takes_functions);
        let staged = self.stage(problem, &parts, Some(start));
        let mut sources = vec![staged.map(|it| Files::at(it.path.join(it.entry.unwrap_or_default())))];
        if parts.len() > 1 {
            sources.insert(usize::from(takes_functions), self.stage(problem, &parts, entry));
        }
        sources.extend((all.len() > parts.len()).then(|| self.stage(problem, &all, entry)));
        let reading = |source| Reading { shown: start.item.shown.clone(), source, is_rival };
        sources.into_iter().map(reading).collect()
    }

    /// Copies files, without the folders that enclose them all, to a folder that is named after the problem.
    pub fn stage(&self, problem: usize, files: &[&File], entry: Option<&File>) -> Result<Files, String> {
        if let Some((file, flaw)) = files.iter().find_map(|file| Some((file, file.flaw.as_ref()?))) {
            return Err(format!("cannot read {}: {flaw}", file.item.shown));
        }
        let encloses_all = |folder: &&Path| files.iter().all(|file| file.folder().starts_with(folder));
        let top = files[0].folder().ancestors().find(encloses_all).unwrap_or(Path::new(""));
        let name = |file: &File| Path::new(&file.item.name).strip_prefix(top).unwrap_or(top).to_owned();
        let copies = files.iter().map(|file| (&*file.item.path, name(file)));
        let folder = self.reader.copy_together(&self.importer.problems[problem], copies);
        let folder = folder.map_err(|cause| format!("cannot judge {}: {cause}", files[0].item.shown))?;
        Ok(Files { entry: entry.map(|file| name(file).to_string_lossy().into_owned()), ..Files::at(folder) })
    }
}
