//! The files that a contestant sends, checked before any of them is written.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};
use std::path::Path;

use axum::http::StatusCode;

use super::http::Slot;
use super::limits;
use super::refusal::{Refusal, Result};
use super::state::Viewer;
use super::tasks::Task;
use crate::base::text::{self, printable_line};
use crate::base::units::show_size;
use crate::contest::manifest::LanguageInfo;
use crate::engine::OUTPUT_EXTENSIONS;
use crate::formats::archive;
use crate::toolchain::build::{self, Shebang};
use crate::toolchain::language::Languages;

const MAX_NAME_BYTES: usize = 200;

/// As it came in a request.
#[derive(Default)]
pub struct Upload {
    pub problem: String,
    /// Empty if the files' names are to decide.
    pub language: String,
    pub entry: String,
    /// Each one's name and content. A zip stands for the files in it.
    pub files: Vec<(String, Vec<u8>)>,
    /// A source with no name.
    pub pasted: String,
    /// Held for as long as the files are in memory.
    pub _slot: Option<Slot<Viewer>>,
}

pub struct Checked {
    /// By relative paths that stay within their folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Set only where the files by themselves might give another.
    pub language: Option<String>,
    pub entry: Option<String>,
}

pub fn too_large(limit: u64) -> Refusal {
    let message = format!("The submission is larger than the limit of {}.", show_size(limit));
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}

impl Upload {
    pub fn check(&mut self, task: &Task, table: &Languages, offered: &[LanguageInfo]) -> Result<Checked> {
        let named =
            table.named(&self.language).and_then(|named| offered.iter().find(|it| it.key == named.key));
        if named.is_none() && !["", "other"].contains(&&*self.language) {
            let names = Vec::from_iter(offered.iter().map(|language| &*language.key)).join(", ");
            return Err(Refusal::invalid(format!("The server has no such language. It has: {names}.")));
        }
        if !self.pasted.trim().is_empty() {
            if !self.files.is_empty() {
                return Err(Refusal::invalid("There is both a file and pasted code. Send only one of them."));
            }
            let language =
                named.ok_or_else(|| Refusal::invalid("Choose the language of the pasted code."))?;
            let name = format!("solution.{}", language.extensions[0]);
            self.files.push((name, self.pasted.replace("\r\n", "\n").into()));
        }

        let mut files = unpack(std::mem::take(&mut self.files), task.upload_limit())?;
        let is_alone = files.len() == 1;
        let is_output =
            |name: &str| task.takes_outputs() && OUTPUT_EXTENSIONS.iter().any(|end| has_extension(name, end));
        // An output's folder tells which case it is for.
        if is_alone && let Some((name, content)) = files.pop_first() {
            files.insert(if is_output(&name) { name } else { base_name(&name).to_owned() }, content);
        }
        let mut has_other_interpreter = false;
        for (name, content) in files.iter().filter(|(name, _)| !is_output(name)) {
            let is_declared = is_alone && named.is_some() && !has_extension(name, "zip");
            // A built program would get past the problem's grader, and its rules on languages.
            if build::is_native(content) || !(table.is_text(name.as_ref()) || is_declared) {
                let outputs = if task.takes_outputs() { "outputs, such as 1.out, or " } else { "" };
                return Err(Refusal::invalid(format!(
                    "{name} is not a source file in a language that the server knows. Send only {outputs}sources, \
                     such as a.cpp or a.py."
                )));
            }
            // So would a script for just any program on this machine.
            has_other_interpreter |=
                is_alone && Shebang::of(content).is_some_and(|line| table.of_command(line.name()).is_none());
        }
        if has_other_interpreter && named.is_none() {
            return Err(Refusal::invalid(
                "Its `#!` line names no language that the server knows. Remove that line, or choose the language.",
            ));
        }
        let by_names =
            BTreeSet::from_iter(files.keys().filter_map(|name| Some(&table.of_file(name.as_ref())?.key)));
        let is_implied = |key: &String| !has_other_interpreter && by_names == BTreeSet::from([key]);
        let language = named.map(|it| it.key.clone()).filter(|key| !is_implied(key));
        let entry = Some(self.entry.trim().to_owned()).filter(|entry| !entry.is_empty() && !is_alone);
        entry.as_deref().map(check_name).transpose()?;
        Ok(Checked { files, language, entry })
    }
}

fn unpack(sent: Vec<(String, Vec<u8>)>, limit: u64) -> Result<BTreeMap<String, Vec<u8>>> {
    let (mut files, mut room) = (BTreeMap::<String, Vec<u8>>::new(), limit);
    let mut add = |name: String, content: &mut dyn Read| {
        check_name(&name)?;
        let clashes =
            |other: &String| Path::new(other).starts_with(&name) || Path::new(&name).starts_with(other);
        if files.keys().any(clashes) {
            return Err(Refusal::invalid(format!("Two files are called {name}.")));
        }
        if files.len() == limits::FILES {
            return Err(Refusal::invalid(format!(
                "There are more files than the limit of {}.",
                limits::FILES
            )));
        }
        let mut bytes = Vec::new();
        content.take(room + 1).read_to_end(&mut bytes).map_err(bad_zip)?;
        room = room.checked_sub(bytes.len() as u64).ok_or_else(|| too_large(limit))?;
        files.insert(name, bytes);
        Ok(())
    };
    for (name, content) in sent {
        if !has_extension(&name, "zip") {
            add(base_name(&archive::normalize_name(name.as_bytes())).to_owned(), &mut &content[..])?;
            continue;
        }
        let mut zip = zip::ZipArchive::new(Cursor::new(content)).map_err(bad_zip)?;
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index).map_err(bad_zip)?;
            let name = archive::normalize_name(entry.name_raw());
            if entry.is_file()
                && !name.split('/').any(|part| text::is_junk(part) && !matches!(part, "." | ".."))
            {
                add(name, &mut entry)?;
            }
        }
    }
    if files.values().all(Vec::is_empty) {
        return Err(Refusal::invalid("The submission is empty. Choose a file, or paste the code."));
    }
    Ok(files)
}

fn bad_zip(cause: impl std::fmt::Display) -> Refusal {
    Refusal::invalid(format!("The zip cannot be read: {cause}."))
}

fn has_extension(name: &str, wanted: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}

fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or_default()
}

/// Each part starts with a letter, a digit or `_`, so none leads out, is hidden, or is an option or a formula.
fn check_name(name: &str) -> Result<()> {
    let is_plain = |part: &str| {
        part.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && part.chars().all(|c| c.is_alphanumeric() || "_-+.() ".contains(c))
            && !part.ends_with(' ')
    };
    if name.len() <= MAX_NAME_BYTES && name.split('/').all(is_plain) {
        return Ok(());
    }
    let shown = printable_line(&name[..name.floor_char_boundary(MAX_NAME_BYTES)]);
    Err(Refusal::invalid(format!(
        "Rename `{shown}`: a name starts with a letter or a digit, and has only those and _-+.() and spaces."
    )))
}
