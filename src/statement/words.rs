//! The page's fixed words in each language, and the headings that statements use.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub const DEFAULT: &str = "en";

static LANGUAGES: LazyLock<BTreeMap<String, Words>> =
    LazyLock::new(|| toml::from_str(include_str!("words.toml")).expect("words.toml is valid"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub time_limit: String,
    pub memory_limit: String,
    pub input_file: String,
    pub output_file: String,
    pub scoring: String,
    pub subtask: String,
    pub points: String,
    pub constraints: String,
    pub unconstrained: String,
    pub by_case: String,
    pub and: String,
    pub or: String,
    pub not: String,
    pub samples: String,
    pub sample_input: String,
    pub sample_output: String,
    pub sample_interaction: String,
    pub read: String,
    pub write: String,
    pub next_pass: String,
    headings: BTreeMap<SectionKind, Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SectionKind {
    /// The task, and its input and output.
    Format,
    Scoring,
    Samples,
    /// What follows the samples.
    Notes,
}

impl Words {
    /// `pt-BR` gets those of `pt`, and a language that has none gets English.
    pub fn of(language: &str) -> &'static Self {
        LANGUAGES.get(&primary(language)).unwrap_or(&LANGUAGES[DEFAULT])
    }
}

pub fn is_right_to_left(language: &str) -> bool {
    ["ar", "fa", "he", "ur"].contains(&&*primary(language))
}

fn primary(language: &str) -> String {
    language.split('-').next().unwrap_or_default().to_ascii_lowercase()
}

/// In any language, since `statement.md` does not say which it is in. Numbers and punctuation do not count.
pub fn section_kind(heading: &str) -> Option<SectionKind> {
    let words = heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let heading = Vec::from_iter(words).join(" ").to_lowercase();
    let mut kinds = LANGUAGES.values().flat_map(|words| &words.headings);
    kinds.find(|(_, headings)| headings.contains(&heading)).map(|(kind, _)| *kind)
}
