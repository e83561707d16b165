//! Small packages, written out and loaded.

mod kattis;
mod polygon;
mod refusals;
mod strays;
mod submissions;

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

    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join("sum").join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.place(name), content).unwrap();
        self
    }

    fn with_cases(self, cases: &str) -> Self {
        let files =
            cases.split_whitespace().flat_map(|case| ["in", "ans"].map(|end| format!("data/{case}.{end}")));
        files.fold(self, |package, file| package.with(&file, "1\n"))
    }

    fn with_link(self, name: &str, target: &str) -> Self {
        std::os::unix::fs::symlink(target, self.place(name)).unwrap();
        self
    }

    fn without(self, name: &str) -> Self {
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

    pub fn load(&self) -> Problem {
        crate::formats::load::from_folder(&self.path("")).unwrap()
    }

    #[track_caller]
    fn is_refused(&self, words: &str) {
        let refusal = crate::formats::load::from_folder(&self.path(""))
            .map(|problem| problem.notices)
            .unwrap_err()
            .to_string();
        assert!(refusal.contains(words), "`{words}` is not in: {refusal}");
    }
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

const SCRAPS: [&str; 20] = [
    "", "\n", ": ", "- ", "[", "}", "{{", "&a ", "*a", "'", "\"", "~", "-", "1e999", "å", "\0", "<", "/>",
    "%", "../",
];

/// Each is a place in a text, how much to cut there, and what to put in.
pub fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    prop::collection::vec((any::<Index>(), 0..4_usize, select(&SCRAPS[..])), 1..3)
}

pub fn damaged(text: &str, edits: &[(Index, usize, &str)]) -> String {
    let mut text: Vec<char> = text.chars().collect();
    for (place, length, scrap) in edits {
        let start = place.index(text.len() + 1);
        text.splice(start..(start + length).min(text.len()), scrap.chars());
    }
    text.into_iter().collect()
}

pub fn case_names(problem: &Problem) -> String {
    problem.cases.iter().map(|case| case.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_notice(problem: &Problem, words: &str) {
    assert!(problem.notices.iter().any(|notice| notice.contains(words)), "{:?}", problem.notices);
}
