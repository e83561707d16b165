//! Reads the generator scripts in a problem.toml, and gives each line a seed and the name of its case.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;

use super::Fault;
use super::format::{File, Program};
use super::settings::Reader;
use crate::declaration::Plan;
use crate::model::{GENERATED, ScriptLine};

const MAX_LINES: usize = 10_000;
/// Of the command, in the name of its case.
const MAX_NAME_BYTES: usize = 60;

impl Reader<'_> {
    pub fn script(&self, file: &File) -> Result<Vec<ScriptLine>, Fault> {
        let plan = file.generate.as_ref().map_or_else(Plan::default, |plan| plan.get_ref().clone());
        let own = plan.script.iter().map(|script| (None, script));
        let of_subtasks =
            file.subtasks.iter().filter_map(|it| Some((Some(it.name.get_ref()), it.script.as_ref()?)));
        let mut lines = Vec::new();
        for (subtask, script) in own.chain(of_subtasks) {
            let mut copies = HashMap::<Vec<String>, u64>::new();
            for (text, span) in self.lines_of(script) {
                let fault =
                    |cause: &str| self.fault(span.clone(), format!("in the script's `{text}`, {cause}"));
                let words = split(text).map_err(fault)?;
                let Some((program, args)) = words.split_first() else { continue };
                if lines.len() == MAX_LINES {
                    return Err(fault(&format!("the scripts pass the limit of {MAX_LINES} lines")));
                }
                let copy = copies.entry(words.clone()).and_modify(|copies| *copies += 1).or_default();
                // Only the line itself decides its seed, so adding another changes nothing. It fits an `int`.
                let seed = hash(&(plan.seed, subtask, &words, *copy)) % (1 << 31);
                let path = Program { path: Some(program.clone()), ..Program::default() };
                let mut line = ScriptLine {
                    case: String::new(),
                    text: text.to_owned(),
                    generator: self.source(&Spanned::new(span.clone(), path))?,
                    args: args.to_vec(),
                    seed,
                    subtask: subtask.cloned(),
                };
                line.case = case_name(program, &line.args_with(seed));
                lines.push(line);
            }
        }
        Ok(lines)
    }

    /// Each with its place in the file. With TOML escapes, that is the script's own place.
    fn lines_of<'a>(&self, script: &'a Spanned<String>) -> Vec<(&'a str, Range<usize>)> {
        let (text, span) = (script.get_ref(), script.span());
        let mut start = self.text[span.clone()].find(text.as_str()).map(|offset| span.start + offset);
        let with_place = |line: &'a str| {
            let place = start.map_or(span.clone(), |start| start..span.end);
            start = start.map(|start| start + line.len());
            (line.trim(), place)
        };
        text.split_inclusive('\n').map(with_place).collect()
    }
}

fn split(line: &str) -> Result<Vec<String>, &'static str> {
    let words = shlex::split(line).ok_or("a quotation is not closed")?;
    // A quoted one is an argument, and one in a comment is not among the words.
    let is_operator = |word: &str| word.starts_with(['>', '|']) && words.iter().any(|other| other == word);
    if line.split_whitespace().any(is_operator) {
        return Err(
            "no shell reads it; write only a program and its arguments, and the judge names the file",
        );
    }
    if words.iter().any(|word| word.replace(ScriptLine::SEED, "").to_lowercase().contains("{seed")) {
        return Err("the seed is misspelt; write `{seed}`");
    }
    Ok(words)
}

/// The same command is the same case, whichever scripts it is in. The hash keeps other commands apart.
fn case_name(program: &str, args: &[String]) -> String {
    let stem = Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
    let words = [&*stem].into_iter().chain(args.iter().map(|arg| arg.trim_start_matches("--")));
    let words = words.map(|word| word.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"));
    let command = Vec::from_iter(words).join("-");
    format!(
        "{GENERATED}/{}{command:.MAX_NAME_BYTES$}-{:08x}",
        ScriptLine::CASE_PREFIX,
        hash(&(program, args)) as u32
    )
}

/// Stored cases are named and seeded by this, so it must never change.
fn hash(value: &impl serde::Serialize) -> u64 {
    let digest = blake3::hash(&serde_json::to_vec(value).unwrap_or_default());
    digest.as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes)
}
