//! Reads the validators in a problem.toml: the problem's own, and each subtask's.

use toml::Spanned;

use super::Fault;
use super::format::{File, Program};
use super::settings::Reader;
use crate::formats::files::has_match;
use crate::model::{Convention, Problem, Source, Validator, ValidatorKind};

/// The call by which a testlib validator reads its arguments, outside a line comment.
const READS_ARGUMENTS: &str = r"(?m)^(?:[^/\n]|/[^/\n])*\bregisterValidation\s*\(\s*\w";

impl Reader<'_> {
    pub fn add_validators(&self, file: &File, problem: &mut Problem) -> Result<(), Fault> {
        let own = file.validator.iter().map(|program| (None, program));
        let of_subtasks =
            file.subtasks.iter().filter_map(|it| Some((Some(it.name.get_ref()), it.validator.as_ref()?)));
        for (subtask, program) in own.chain(of_subtasks) {
            let source = self.source(program)?;
            let file_name = source.name();
            let name =
                subtask.map_or(file_name.clone(), |subtask| format!("{file_name} of subtask {subtask}"));
            let is_testlib = match (self.declares_testlib(program)?, &source) {
                (Some(declared), _) => declared,
                (None, Source::Files(files))
                    if !file.subtasks.is_empty() && has_match(&files.path, READS_ARGUMENTS) =>
                {
                    problem.add_guess(format!(
                        "the validator {name} gets `--group SUBTASK`, since it calls testlib's registerValidation; \
                         `convention` in its table in problem.toml overrides that"
                    ));
                    true
                }
                (None, _) => false,
            };
            let kind = match source {
                Source::Files(files) if file_name.ends_with(".ctd") => ValidatorKind::Checktestdata(files),
                // testlib's validators pass with 0, and Kattis's with 42.
                source => ValidatorKind::Program { source, passing: &[0, 42] },
            };
            let validator = Validator { name, kind, subtask: subtask.cloned(), takes_group: is_testlib };
            problem.authoring.validators.push(validator);
        }
        Ok(())
    }

    fn declares_testlib(&self, program: &Spanned<Program>) -> Result<Option<bool>, Fault> {
        match program.get_ref() {
            Program {
                convention: None | Some(Convention::Kattis | Convention::Testlib),
                scores: None,
                processes: None,
                io: None,
                ..
            } => Ok(program.get_ref().convention.map(|convention| convention == Convention::Testlib)),
            _ => {
                let message = r#"a validator has no `scores`, `processes` or `io`, and its `convention` is "testlib" or "kattis""#;
                Err(self.fault(program.span(), message))
            }
        }
    }
}
