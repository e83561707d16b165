//! What a finished run records of the contest itself, so that its database alone gives every report.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::import::Origin;
use super::rules::Rules;
use super::shard::Shard;
use super::standings::{Identical, ProblemInfo, Warning};
use crate::base::Level;
use crate::toolchain::language::{Language, Languages};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub problems: Vec<ProblemInfo>,
    /// Every contestant in natural order, in a shard too.
    pub contestants: Vec<String>,
    /// For each contestant who comes from Moodle or Canvas, in a shard too.
    #[serde(default)]
    pub origins: BTreeMap<String, Origin>,
    /// Among everyone's submissions, in a shard too.
    #[serde(default)]
    pub identical: Vec<Identical>,
    /// Warnings from the import, which are the same in every shard.
    pub warnings: Vec<Warning>,
    /// Warnings from judging, which only an earlier release wrote. A shard has those of its own submissions.
    #[serde(default)]
    pub late_warnings: BTreeSet<Warning>,
    pub sandbox: Level,
    #[serde(rename = "share")]
    pub shard_info: Option<ShardInfo>,
    /// Set for a contest of timed submissions.
    #[serde(default)]
    pub timed: Option<Timed>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timed {
    pub rules: Rules,
    /// All that the judge knew.
    pub languages: Vec<LanguageInfo>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LanguageInfo {
    pub key: String,
    pub name: String,
    pub extensions: Vec<String>,
}

impl Timed {
    pub fn new(rules: Rules, languages: &Languages) -> Self {
        Self { rules, languages: languages.all().map(LanguageInfo::from).collect() }
    }
}

impl From<&Language> for LanguageInfo {
    fn from(Language { key, name, extensions, .. }: &Language) -> Self {
        Self { key: key.clone(), name: name.clone(), extensions: extensions.clone() }
    }
}

/// Which part of a contest a shard is, and what the other parts must agree on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShardInfo {
    pub shard: Shard,
    /// For each problem, a hash of all that decides its scores.
    pub problems: Vec<String>,
    /// A hash of everyone's submissions and their toolchains, and not only this shard's.
    pub submissions: String,
    pub fail_fast: bool,
    /// Hashes made under different versions cannot be compared. It is 0 where it was not recorded.
    #[serde(default)]
    pub rules_version: u32,
}
