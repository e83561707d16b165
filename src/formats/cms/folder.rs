//! Finds a task's files and programs.

use std::path::{Path, PathBuf};

use crate::formats::Error;
use crate::formats::files::{has_extension, has_match, has_source_extension, is_header, is_non_source};
use crate::formats::package::Contents;
use crate::model::{Files, Source};

/// All three of CMS, task-maker and TPS define it, and sources use it to choose between files and streams.
pub const MACRO: &str = "EVAL";
/// Old tasks link to these in place of a generator or a validator.
const SYSTEM_PROGRAMS: [&str; 4] = ["/bin/echo", "/usr/bin/echo", "/bin/true", "/usr/bin/true"];
/// Generators and validators find these in their working folder.
const CONSTRAINTS: [&str; 2] = ["gen/limiti.yaml", "gen/constraints.yaml"];

pub struct Folder<'a>(pub &'a Contents);

impl Folder<'_> {
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.root.join(name)
    }

    /// The real path of a file, if it is there.
    pub fn find(&self, path: impl AsRef<Path>) -> Result<Option<PathBuf>, Error> {
        self.0.find_unbroken(path)
    }

    /// The files in a folder, by name.
    pub fn files(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        Ok(self
            .0
            .list(folder)?
            .into_iter()
            .filter(|entry| !entry.is_folder)
            .map(|entry| entry.path)
            .collect())
    }

    /// The sources with one of these stems in these folders or, with no source, whatever else may be that program.
    pub fn all_named(&self, folders: &[&str], stems: &[&str]) -> Result<Vec<PathBuf>, Error> {
        let mut found = Vec::new();
        for folder in folders {
            found.extend(
                self.files(folder)?.into_iter().filter(|file| has_stem(file, stems) && !is_non_source(file)),
            );
        }
        if found.iter().any(|file| has_source_extension(file)) {
            found.retain(|file| has_source_extension(file));
        }
        Ok(found)
    }

    /// Like [`Self::all_named`], for a program of which a task has at most one.
    pub fn named(&self, folders: &[&str], stems: &[&str]) -> Result<Option<PathBuf>, Error> {
        self.at_most_one(self.all_named(folders, stems)?, stems[0])
    }

    pub fn at_most_one(&self, mut found: Vec<PathBuf>, role: &str) -> Result<Option<PathBuf>, Error> {
        if let [first, second, ..] = &found[..] {
            let fault = format!("both this and {} could be the {role}; remove one", self.0.relative(second));
            return Err(Error::invalid(first, fault));
        }
        Ok(found.pop())
    }

    /// A source or an executable, once the links among the modules and headers beside it are checked.
    pub fn program(&self, path: &Path) -> Result<Files, Error> {
        if self.find(path)?.is_none() {
            return Err(Error::invalid(path, "this program is missing from the task"));
        }
        let mut files = Files { defines: vec![MACRO.to_owned()], ..self.0.program(path)? };
        let is_python = has_extension(path, &["py"]);
        for other in self.files(path.parent().unwrap_or(path))? {
            let may_be_needed = if is_python { has_extension(&other, &["py"]) } else { is_header(&other) };
            if may_be_needed && system_program(&other).is_none() {
                self.0.find(&other)?;
            }
        }
        if is_python {
            // To an old task, a plain `python` is Python 2.
            files.prefer = vec!["python3".to_owned(), "python2".to_owned()];
        }
        // A jury asks for PyPy only for its speed.
        for (line, language, preferred) in
            [(r"pypy2?\s", "python2", "pypy2"), (r"pypy3\s", "python3", "pypy3")]
        {
            if is_python && has_match(path, &format!(r"^#!.*\b{line}")) {
                (files.language, files.prefer) = (Some(language.to_owned()), vec![preferred.to_owned()]);
            }
        }
        Ok(files)
    }

    /// A generator or a validator.
    pub fn input_tool(&self, path: &Path) -> Result<Source, Error> {
        if let Some(program) = system_program(path) {
            return Ok(Source::Command(vec![program.into()]));
        }
        let mut files = self.program(path)?;
        for name in CONSTRAINTS {
            if self.find(name)?.is_some() {
                files.resources.push(self.path(name));
                files.starts_with_own_files = true;
            }
        }
        Ok(files.into())
    }
}

fn system_program(link: &Path) -> Option<PathBuf> {
    link.read_link().ok().filter(|target| SYSTEM_PROGRAMS.iter().any(|known| target == Path::new(known)))
}

pub fn has_stem(file: &Path, stems: &[&str]) -> bool {
    file.file_stem().is_some_and(|stem| stems.iter().any(|wanted| stem == *wanted))
}
