//! What `problem.yaml` says about the kind of problem.

use std::collections::BTreeMap;

use super::yaml::Value;
use crate::formats::Error;
use crate::formats::package::Contents;
use crate::model::Problem;

const KEYS: [&str; 25] = [
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "embargo-until",
    "limits",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
    "keywords",
    "languages",
    "allow_file_writing",
    "constants",
    // BAPCtools adds these.
    "ans_is_output",
    "comment",
    "verified",
];

const TYPES: [&str; 5] = ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"];
const GRADING_KEYS: [&str; 6] =
    ["objective", "show_test_data_groups", "accept_score", "reject_score", "range", "on_reject"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// 2025-09 and its drafts.
    New,
}

/// A package's files, and what its `problem.yaml` says.
pub struct Package<'a> {
    pub contents: &'a Contents,
    pub file: Value<'a>,
    pub version: Version,
    pub is_scored: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    pub is_output_only: bool,
    /// Whether what a solution prints can serve as an answer.
    pub answers_are_outputs: bool,
    /// `None` means that the output validator is used if the package has one.
    pub has_checker: Option<bool>,
    pub checker_gives_score: bool,
    pub validator_flags: Vec<String>,
    /// The legacy `grading` map, whose keys override every group's.
    pub grading: Value<'a>,
    /// By `name`, and by `name.variant`.
    pub constants: BTreeMap<String, String>,
}

impl<'a> Package<'a> {
    pub fn read(contents: &'a Contents, file: Value<'a>) -> Result<Self, Error> {
        let version = file.read("problem_format_version", version)?.unwrap_or(Version::Legacy);
        tracing::debug!("{} is read as the {version:?} version of the Kattis format", file.path.display());
        file.refuse_unknown_keys(&KEYS)?;
        let kinds = words_among(file, "type", &TYPES)?;
        let validation =
            words_among(file, "validation", &["default", "custom", "score", "interactive", "multi-pass"])?;
        let says = |word: &str| kinds.iter().chain(&validation).any(|said| said == word);
        if says("submit-answer") && (says("interactive") || says("multi-pass")) {
            return Err(Error::invalid(
                file.path,
                "`type` cannot be submit-answer and also interactive or multi-pass",
            ));
        }
        if says("pass-fail") && says("scoring") {
            return Err(Error::invalid(file.path, "`type` cannot be both pass-fail and scoring"));
        }
        let needs_checker = ["custom", "score", "interactive", "multi-pass"].into_iter().any(says);
        let grading = file.get("grading").unwrap_or(file.section("scoring"));
        grading.refuse_unknown_keys(&GRADING_KEYS)?;
        let is_batch = !says("interactive") && !says("multi-pass");
        Ok(Self {
            contents,
            file,
            version,
            is_scored: says("scoring"),
            is_interactive: says("interactive"),
            is_multi_pass: says("multi-pass"),
            is_output_only: says("submit-answer"),
            answers_are_outputs: file.read("ans_is_output", flag)?.unwrap_or(true) && is_batch,
            has_checker: (needs_checker || says("default") || version == Version::Legacy)
                .then_some(needs_checker),
            checker_gives_score: says("score"),
            validator_flags: file.read("validator_flags", Value::words)?.unwrap_or_default(),
            grading,
            constants: file.read("constants", constants)?.unwrap_or_default(),
        })
    }

    /// Fills in what needs no other file.
    pub fn describe(&self, problem: &mut Problem) -> Result<(), Error> {
        let text = |key, inner| {
            let value = *self.file.get(key)?.items().first()?;
            let first = || value.entries().ok()?.first().copied();
            value.get(inner).or_else(first).unwrap_or(value).text().ok().map(str::to_owned)
        };
        problem.title = text("name", "en");
        problem.credit = text("source", "name").or_else(|| text("author", "name"));
        problem.submissions.languages = self.file.read("languages", Value::words)?.unwrap_or_default();
        if problem.submissions.languages == ["all"] {
            problem.submissions.languages.clear();
        }
        Ok(())
    }
}

fn version(value: Value) -> Result<Version, Error> {
    match value.text()? {
        "legacy" | "legacy-icpc" => Ok(Version::Legacy),
        "2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft" => Ok(Version::New),
        other => Err(Error::unsupported(
            value.path,
            format!("`problem_format_version: {other}`"),
            "the known versions are legacy, legacy-icpc, 2023-07-draft and 2025-09",
        )),
    }
}

fn words_among(file: Value, key: &str, known: &[&str]) -> Result<Vec<String>, Error> {
    let Some(value) = file.get(key) else { return Ok(Vec::new()) };
    let words = if value.is_map() { switched_on(value)? } else { value.words()? };
    match words.iter().find(|word| !known.contains(&word.as_str())) {
        Some(word) => Err(value.invalid(format!("has `{word}`, which is not one of {}", known.join(", ")))),
        None => Ok(words),
    }
}

/// One draft wrote `validation: {interactive: true, scoring: true}`.
fn switched_on(map: Value) -> Result<Vec<String>, Error> {
    let mut words = Vec::new();
    for switch in map.entries()? {
        if flag(switch)? {
            words.push(if switch.key == "scoring" { "score" } else { switch.key }.to_owned());
        }
    }
    Ok(words)
}

fn flag(value: Value) -> Result<bool, Error> {
    value.choice(&[("true", true), ("false", false)])
}

fn constants(map: Value) -> Result<BTreeMap<String, String>, Error> {
    let mut constants = BTreeMap::new();
    for constant in map.entries()? {
        let value = if constant.is_map() { constant.get("value") } else { Some(constant) };
        let value = value.ok_or_else(|| constant.invalid("needs a `value` beside its variants"))?.text()?;
        constants.insert(constant.key.to_owned(), value.to_owned());
        constants.insert(format!("{}.value", constant.key), value.to_owned());
        for variant in constant.entries().unwrap_or_default() {
            constants.insert(format!("{}.{}", constant.key, variant.key), variant.text()?.to_owned());
        }
    }
    Ok(constants)
}
