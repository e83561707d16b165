//! Test helpers that write small problems and load them.

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use crate::model::Problem;

pub const NEW: &str = "problem_format_version: 2025-09\n";

/// A package in a folder of its own, beside which things can lie outside it.
pub struct Package(TempDir);

impl Package {
    /// `cases` are names below `data`, with spaces between.
    pub fn kattis(metadata: &str, cases: &str) -> Self {
        Self::empty().with("problem.yaml", metadata).with_cases(cases)
    }

    /// Each of `tests` is the attributes of one. `groups` and `assets` are the insides of those elements.
    pub fn polygon(tests: &[&str], groups: &str, assets: &str) -> Self {
        let listed: String = tests.iter().map(|attributes| format!("<test {attributes}/>\n")).collect();
        let descriptor = format!(
            r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="sum">
<names><name language="swedish" value="Summa"/><name language="english" value="Sum"/></names>
<judging input-file="" output-file=""><testset name="tests">
<time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>{}</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{listed}</tests><groups>{groups}</groups>
</testset></judging>
<assets>{assets}</assets>
</problem>"#,
            tests.len()
        );
        (1..=tests.len()).fold(Self::empty().with("problem.xml", descriptor), |package, test| {
            package.with(&format!("tests/{test:02}"), "1\n").with(&format!("tests/{test:02}.a"), "1\n")
        })
    }

    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join("sum").join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.place(name), content).unwrap();
        self
    }

    /// Adds empty files, whose names have spaces between.
    pub fn with_files(self, folder: &str, names: &str) -> Self {
        names.split_whitespace().fold(self, |package, name| package.with(&format!("{folder}{name}"), ""))
    }

    pub fn with_cases(self, cases: &str) -> Self {
        let files =
            cases.split_whitespace().flat_map(|case| ["in", "ans"].map(|end| format!("data/{case}.{end}")));
        files.fold(self, |package, file| package.with(&file, "1\n"))
    }

    pub fn with_link(self, name: &str, target: &str) -> Self {
        std::os::unix::fs::symlink(target, self.place(name)).unwrap();
        self
    }

    pub fn without(self, name: &str) -> Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    pub fn edited(self, name: &str, old: &str, new: &str) -> Self {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        self.with(name, text.replace(old, new))
    }

    fn place(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn try_load(&self) -> Result<Problem, super::Error> {
        super::load::from_folder(&self.path(""), super::package::Reach::default(), None)
    }

    pub fn load(&self) -> Problem {
        self.try_load().unwrap()
    }

    #[track_caller]
    pub fn is_refused(&self, words: &str) {
        assert_error(self.try_load(), &[words]);
    }
}

#[track_caller]
pub fn assert_error<T>(result: Result<T, impl ToString>, phrases: &[&str]) {
    let error = result.err().expect("it was not refused").to_string();
    assert!(phrases.iter().all(|words| error.contains(words)), "{phrases:?} is not in: {error}");
}

/// A text in each encoding and with each line ending that editors save.
pub fn encodings(text: &str) -> [Vec<u8>; 7] {
    let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect();
    let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
    let latin = encoding_rs::WINDOWS_1252.encode(text).0.into();
    [text.into(), text.trim_end().into(), text.replace('\n', "\r").into(), windows.into(), little, big, latin]
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

const FRAGMENTS: [&str; 20] = [
    "", "\n", ": ", "- ", "[", "}", "{{", "&a ", "*a", "'", "\"", "~", "-", "1e999", "å", "\0", "<", "/>",
    "%", "../",
];

/// Each is a place in a text, how much to cut there, and what to put in.
pub fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    prop::collection::vec((any::<Index>(), 0..4_usize, select(&FRAGMENTS[..])), 1..3)
}

pub fn damaged(text: &str, edits: &[(Index, usize, &str)]) -> String {
    let mut text: Vec<char> = text.chars().collect();
    for (place, length, fragment) in edits {
        let start = place.index(text.len() + 1);
        text.splice(start..(start + length).min(text.len()), fragment.chars());
    }
    text.into_iter().collect()
}

pub fn jury_names(problem: &Problem) -> Vec<&str> {
    problem.authoring.jury_submissions.iter().map(|jury| jury.name.as_str()).collect()
}

pub fn case_names(problem: &Problem) -> String {
    problem.cases.iter().map(|case| case.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_notice(problem: &Problem, words: &str) {
    assert!(problem.notices.iter().any(|notice| notice.contains(words)), "{:?}", problem.notices);
}
