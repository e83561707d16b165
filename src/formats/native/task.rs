//! Reads the keys of a problem.toml that choose its task type, and its grader.

use std::path::Path;

use toml::Spanned;
use walkdir::WalkDir;

use super::Fault;
use super::format::File;
use super::settings::Reader;
use crate::base::text;
use crate::formats::files::file_name;
use crate::model::{Checker, Checking, Convention, Grader, ManagerProtocol, NamedFiles, TaskType};

const MAX_PROCESSES: usize = ManagerProtocol::MAX_PROCESSES;

impl Reader<'_> {
    pub(super) fn task(&self, file: &File, checking: Checking) -> Result<TaskType, Fault> {
        let is_set =
            |flag: &Option<Spanned<bool>>| flag.as_ref().filter(|flag| *flag.get_ref()).map(Spanned::span);
        let named = [&file.input_file, &file.output_file].map(|name| name.as_ref().map(Spanned::span));
        let keys = [
            ("interactor", file.interactor.as_ref().map(Spanned::span)),
            ("manager", file.manager.as_ref().map(Spanned::span)),
            ("two_step", is_set(&file.two_step)),
            // A program for an output-only problem may use named files.
            ("output_only", is_set(&file.output_only)),
            ("input_file", named[0].clone().filter(|_| is_set(&file.output_only).is_none())),
            (
                "output_file",
                named[1].clone().filter(|_| named[0].is_none() && is_set(&file.output_only).is_none()),
            ),
        ];
        if let [(first, _), (second, span), ..] =
            &Vec::from_iter(keys.into_iter().filter_map(|(key, span)| Some((key, span?))))[..]
        {
            return Err(
                self.fault(span.clone(), format!("`{second}` cannot be combined with `{first}`; remove one"))
            );
        }
        if let (Some(answers), None) = (&file.answers, &file.interactor) {
            return Err(self.fault(answers.span(), "`answers` is only for a problem with an `interactor`"));
        }

        if let Some(interactor) = &file.interactor {
            return Ok(TaskType::Interactive { interactor: self.checker(interactor)?, checking });
        }
        if let Some(manager) = &file.manager {
            let (processes, channel) =
                (manager.get_ref().processes.unwrap_or(1), manager.get_ref().io.unwrap_or_default());
            if !(1..=MAX_PROCESSES).contains(&processes) {
                return Err(self.fault(
                    manager.span(),
                    format!("`processes` is {processes}; give a number from 1 to {MAX_PROCESSES}"),
                ));
            }
            let protocol = ManagerProtocol { processes, channel, ..ManagerProtocol::default() };
            let manager = Checker::new(self.tool(manager)?, Some(Convention::Cms));
            return Ok(TaskType::Communication { manager, protocol, checking });
        }
        if is_set(&file.two_step).is_some() {
            return Ok(TaskType::TwoStep(checking));
        }
        let files = NamedFiles {
            input: self.plain_name(&file.input_file)?,
            output: self.plain_name(&file.output_file)?,
        };
        let batch = TaskType::Batch(checking, files);
        Ok(if is_set(&file.output_only).is_some() { TaskType::OutputOnly(batch.into()) } else { batch })
    }

    pub(super) fn grader(&self, file: &File) -> Result<Option<Grader>, Fault> {
        let Some(folder) = &file.grader else {
            let stray = file.submission_name.as_ref();
            return stray.map_or(Ok(None), |name| {
                Err(self.fault(name.span(), "`submission_name` is only for a problem with a `grader`"))
            });
        };
        let walk = WalkDir::new(self.folder.join(folder.get_ref()))
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        let entries = walk
            .filter_entry(|entry| entry.depth() == 0 || !text::is_junk(&entry.file_name().to_string_lossy()));
        let entries = entries
            .collect::<Result<Vec<_>, _>>()
            .map_err(|cause| self.fault(folder.span(), format!("cannot read the grader: {cause}")))?;
        let grader = Grader {
            files: entries
                .into_iter()
                .filter(|entry| entry.file_type().is_file())
                .map(|entry| entry.into_path())
                .collect(),
            entry_names: vec!["grader".to_owned(), "main".to_owned()],
            submission_name: self
                .plain_name(&file.submission_name)?
                .unwrap_or_else(|| file_name(self.folder).into_owned()),
            is_optional: false,
        };
        let is_entry = |file: &Path| {
            grader
                .entry_names
                .iter()
                .any(|name| file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)))
        };
        if !grader.files.iter().any(|file| is_entry(file)) {
            return Err(self.fault(
                folder.span(),
                "the grader has no entry point; name it grader.EXT or main.EXT, such as grader.cpp",
            ));
        }
        Ok(Some(grader))
    }

    fn plain_name(&self, name: &Option<Spanned<String>>) -> Result<Option<String>, Fault> {
        match name {
            Some(name) if !NamedFiles::is_plain(name.get_ref()) => Err(self.fault(
                name.span(),
                format!("`{}` is not a plain file name; give one with no folder", name.get_ref()),
            )),
            name => Ok(name.as_ref().map(|name| name.get_ref().clone())),
        }
    }
}
