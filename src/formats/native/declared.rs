//! Reads what a problem.toml declares of the input: `input`, each subtask's `where`, and `[generate]`.

use toml::Spanned;

use super::Fault;
use super::format::File;
use crate::declaration::{Declaration, Error, Plan};

pub fn read(text: &str, file: &File) -> Result<(Option<Declaration>, Plan), Fault> {
    let mut declaration = file.input.as_ref().map(|input| parse(text, input)).transpose()?;
    for subtask in &file.subtasks {
        let Some(condition) = &subtask.condition else { continue };
        let Some(declaration) = &mut declaration else {
            let message = "`where` needs variables; declare them in `input`, or list the subtask's `cases`";
            return Err(Fault::at(text, condition.span(), message));
        };
        (declaration.add_subtask(subtask.name.get_ref(), condition.get_ref()))
            .map_err(|error| Fault::at(text, condition.span(), error))?;
    }
    let Some(plan) = &file.generate else { return Ok((declaration, Plan::default())) };
    plan.get_ref().check(declaration.as_ref()).map_err(|error| Fault::at(text, plan.span(), error))?;
    Ok((declaration, plan.get_ref().clone()))
}

/// Maps an error to its line in problem.toml. With TOML escapes, it falls back to the line of `input`.
fn parse(text: &str, input: &Spanned<String>) -> Result<Declaration, Fault> {
    let (notation, span) = (input.get_ref(), input.span());
    let start = text[span.clone()].find(notation.as_str()).map(|offset| span.start + offset);
    Declaration::parse(notation).map_err(|error| match (error, start) {
        (Error::Line { number, cause }, Some(start)) => {
            let before: usize = notation.split_inclusive('\n').take(number - 1).map(str::len).sum();
            Fault::at(text, start + before..span.end, format!("in `input`, {cause}"))
        }
        (error, _) => Fault::at(text, span, error),
    })
}
