//! Writes a posted problem as a folder: whole or not at all, and never over anything.

use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::posted::Posted;
use crate::base::temporary::{Maker, TempFolder};
use crate::base::text;
use crate::base::units::MIB;
use crate::formats::native::{ATTACHMENTS, SETTINGS};

const SAMPLES: &str = "sample";
/// At four bytes each, with a number after them, they fit in a file name.
const MAX_NAME_CHARS: usize = 48;

pub struct Saved {
    pub folder: PathBuf,
    /// Otherwise an earlier post wrote it, and it was left as it is.
    pub is_new: bool,
    pub problem: Posted,
}

/// A problem whose name is taken by something else gets a number after it.
pub fn save(mut problem: Posted, out: &Path) -> io::Result<Saved> {
    problem.notices.extend(notice_on_cases(&problem));
    let name = folder_name(&problem.title);
    let (mut folder, mut number) = (out.join(&name), 1);
    while folder.symlink_metadata().is_ok() {
        if holds(&folder, &problem) {
            return Ok(Saved { folder, is_new: false, problem });
        }
        number += 1;
        folder = out.join(format!("{name}-{number}"));
    }
    fs::create_dir_all(out)?;
    let staging = staging(out)?;
    let staged = staging.path().join(name);
    fs::create_dir_all(staged.join(SAMPLES))?;
    fs::write(staged.join(SETTINGS), settings(&problem))?;
    if problem.is_interactive && !problem.samples.is_empty() {
        fs::create_dir(staged.join(ATTACHMENTS))?;
    }
    sample_files(&problem).try_for_each(|(path, content)| fs::write(staged.join(path), content))?;
    // Should the name have been taken meanwhile, this fails unless by an empty folder.
    fs::rename(staged, &folder)?;
    Ok(Saved { folder, is_new: true, problem })
}

/// A hidden folder on the same disk as `out`.
pub fn staging(out: &Path) -> io::Result<TempFolder> {
    Maker::current().folder_in(out, ".listen-")
}

/// The title's words in any script, in lower case, with hyphens between. So it is no path, flag or hidden file.
fn folder_name(title: &str) -> String {
    let title = String::from_iter(title.to_lowercase().nfc());
    let words = title.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let name = String::from_iter(name.chars().take(MAX_NAME_CHARS));
    if name.is_empty() { "problem".to_owned() } else { name.trim_end_matches('-').to_owned() }
}

/// Whether the folder has this problem's title, source and samples. Its other settings are its owner's to change.
fn holds(folder: &Path, problem: &Posted) -> bool {
    let settings =
        text::read_toml(&folder.join(SETTINGS)).ok().and_then(|text| text.parse::<toml::Table>().ok());
    let says =
        |key: &str, value: &str| settings.as_ref().and_then(|keys| keys.get(key)?.as_str()) == Some(value);
    let has = |(path, content): (String, &str)| {
        let found = text::open_regular(&folder.join(path)).and_then(text::digest).ok();
        found.is_some() && found == text::digest(content.as_bytes()).ok()
    };
    says("title", &problem.title) && says("source", &problem.source) && sample_files(problem).all(has)
}

/// An interactive sample is one of many right exchanges, so it is kept where it is no case.
fn sample_files(problem: &Posted) -> impl Iterator<Item = (String, &str)> {
    let folder = if problem.is_interactive { ATTACHMENTS } else { SAMPLES };
    problem.samples.iter().zip(1..).flat_map(move |(sample, number)| {
        [
            (format!("{folder}/{number}.in"), &*sample.input),
            (format!("{folder}/{number}.ans"), &*sample.output),
        ]
    })
}

fn notice_on_cases(problem: &Posted) -> Option<String> {
    if problem.is_interactive {
        let kept = if problem.samples.is_empty() { "" } else { "; its sample exchanges are in attachments" };
        return Some(format!(
            "it is interactive, so it cannot be judged until you name an `interactor` in {SETTINGS} and give \
             that an input, as {SAMPLES}/1.in{kept}"
        ));
    }
    let notice = format!("it came with no samples; write {SAMPLES}/1.in and {SAMPLES}/1.ans yourself");
    problem.samples.is_empty().then_some(notice)
}

fn settings(problem: &Posted) -> String {
    let line = |key: &str, value: &str| format!("{key} = {}\n", toml::Value::from(value));
    let mut lines = vec![
        "version = 1\n".to_owned(),
        line("title", &problem.title),
        line("source", &problem.source),
        format!("time_limit = {}\n", problem.limits.cpu.as_millis() as f64 / 1000.0),
        format!("memory_limit = {}\n", problem.limits.memory / MIB),
    ];
    lines.extend(problem.files.input.iter().map(|name| line("input_file", name)));
    lines.extend(problem.files.output.iter().map(|name| line("output_file", name)));
    let hint = if problem.is_interactive {
        "\n# The problem is interactive. To judge it, write the other side:\n\
         # interactor = \"interactor.cpp\"\n"
    } else {
        "\n# Numbers may be off by 1e-6. If the statement says otherwise, or allows several answers:\n\
         # abs_tol = 1e-9\n# rel_tol = 1e-9\n# checker = \"check.cpp\"\n"
    };
    lines.concat() + hint
}

#[test]
fn a_title_becomes_one_plain_name() {
    for (title, expected) in [
        ("A. String Task", "a-string-task"),
        ("G. Оборона крепости", "g-оборона-крепости"),
        ("Soma Fa\u{301}cil", "soma-fácil"),
        ("A/B", "a-b"),
        ("../../.ssh/x", "ssh-x"),
        ("--help\0\u{1b}[2J\u{202e}", "help-2j"),
        ("..", "problem"),
        ("", "problem"),
    ] {
        assert_eq!(folder_name(title), expected);
    }
    assert_eq!(folder_name(&"𠀀".repeat(500)).len(), 192);
}
