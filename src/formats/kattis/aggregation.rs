//! Reads the 2025-09 scoring keys, and the `scoring` map that the drafts had in their place.

use std::ops::Range;

use super::group::Group;
use super::metadata::Package;
use super::yaml::Value;
use crate::formats::Error;
use crate::model::{Aggregation, GroupScoring, ScoreGroup};

pub const KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];

const SECRET_MAX_SCORE: f64 = 100.0;
const AGGREGATIONS: [(&str, Aggregation); 3] =
    [("pass-fail", Aggregation::PassFail), ("sum", Aggregation::Sum), ("min", Aggregation::Min)];

pub fn read(package: &Package, data: &Group) -> Result<GroupScoring, Error> {
    let samples = data.subgroup("sample").map_or(0..0, |sample| sample.cases.clone());
    let plain = |cases| ScoreGroup {
        name: "secret".to_owned(),
        cases,
        max_score: SECRET_MAX_SCORE,
        aggregation: Aggregation::Sum,
        requires: Vec::new(),
    };
    let is_scored = package.is_scored;
    let Some(folder) = data.subgroup("secret").filter(|_| is_scored) else {
        let secret = plain(samples.end..data.cases.end);
        return Ok(GroupScoring { is_scored, samples, secret, groups: Vec::new() });
    };
    let folders = group_folders(data, folder)?;

    let sample = ScoreGroup {
        name: "sample".to_owned(),
        aggregation: Aggregation::PassFail,
        ..plain(samples.clone())
    };
    let mut earlier = vec![sample];
    let mut secret = read_group(folder, plain(folder.cases.clone()), &earlier)?;
    for folder in folders {
        let usual = ScoreGroup {
            name: folder.name.clone(),
            cases: folder.cases.clone(),
            max_score: f64::INFINITY,
            aggregation: Aggregation::PassFail,
            requires: secret.requires.clone(),
        };
        let group = read_group(folder, usual, &earlier)?;
        if group.max_score.is_infinite() && secret.max_score.is_finite() {
            let fault = "the group needs a `max_score`, as that of `secret` is bounded";
            return Err(Error::invalid(&folder.path, fault));
        }
        if secret.aggregation == Aggregation::PassFail && group.aggregation != Aggregation::PassFail {
            return Err(Error::invalid(&folder.path, "the group must be pass-fail, as `secret` is"));
        }
        earlier.push(group);
    }
    let groups = earlier.split_off(1);
    let is_draft =
        data.sets_any(&["scoring"]) && setting(folder, "max_score", &["max_score", "score"]).is_none();
    if (secret.max_score.is_infinite() || is_draft)
        && secret.aggregation == Aggregation::Sum
        && !groups.is_empty()
    {
        secret.max_score = groups.iter().map(|group| group.max_score).sum();
    }
    Ok(GroupScoring { is_scored, samples, secret, groups })
}

/// The folders of `secret` that are groups. Other folders only keep cases in order.
fn group_folders<'a>(data: &'a Group, secret: &'a Group) -> Result<Vec<&'a Group>, Error> {
    let groups: Vec<&Group> = secret.subgroups().filter(|group| group.settings.is_some()).collect();
    if !groups.is_empty() && groups.len() < secret.members.len() {
        let fault = "it holds both groups and other cases; put every case in a folder with a test_group.yaml";
        return Err(Error::invalid(&secret.path, fault));
    }
    let may_score =
        |group: &Group| group.name == "secret" || groups.iter().any(|other| other.name == group.name);
    let mut others = data.all().into_iter().filter(|group| !may_score(group));
    match others.find_map(|group| KEYS.into_iter().find_map(|key| group.get(key))) {
        Some(misplaced) => {
            Err(misplaced.invalid("belongs only in data/secret and the folders directly in it"))
        }
        None => Ok(groups),
    }
}

fn read_group(folder: &Group, mut group: ScoreGroup, earlier: &[ScoreGroup]) -> Result<ScoreGroup, Error> {
    if let Some(draft) = folder.get("scoring") {
        draft.refuse_unknown_keys(&["score", "max_score", "aggregation", "require_pass", "require-pass"])?;
    }
    if let Some(value) = setting(folder, "score_aggregation", &["aggregation"]) {
        group.aggregation = value.choice(&AGGREGATIONS)?;
    }
    if let Some(value) = setting(folder, "max_score", &["max_score", "score"]) {
        // One draft meant the score of each case, and a later one that of all together.
        if value.key == "score"
            && group.aggregation == Aggregation::Sum
            && folder.subgroups().next().is_none()
        {
            let what = "`score` with `aggregation: sum`, on which the format's drafts disagree,";
            return Err(Error::unsupported(value.path, what, "give the group's total as `max_score`"));
        }
        group.max_score = value.parse("a number from 0 up, or `unbounded`", |text| match text {
            "unbounded" => Some(f64::INFINITY),
            _ => text.parse().ok().filter(|score: &f64| score.is_finite() && *score >= 0.0),
        })?;
    }
    if group.aggregation == Aggregation::PassFail && group.max_score.is_infinite() {
        let fault = "a pass-fail group needs a `max_score` in its test_group.yaml";
        return Err(Error::invalid(&folder.path, fault));
    }
    if let Some(value) = setting(folder, "require_pass", &["require_pass", "require-pass"]) {
        for name in value.words()? {
            group.requires.extend(required(value, &name, earlier)?);
        }
        group.requires.sort_by_key(|cases| (cases.start, cases.end));
        group.requires.dedup();
    }
    Ok(group)
}

fn required(value: Value, name: &str, earlier: &[ScoreGroup]) -> Result<Vec<Range<usize>>, Error> {
    let invalid = |what| value.invalid(format!("names {name}, which is {what}"));
    match earlier.iter().find(|group| group.name == name) {
        Some(group) if group.aggregation == Aggregation::PassFail => {
            Ok(group.requires.iter().chain([&group.cases]).cloned().collect())
        }
        Some(_) => Err(invalid("not a pass-fail group")),
        None => Err(invalid("neither `sample` nor an earlier `secret/GROUP`")),
    }
}

fn setting<'a>(folder: &'a Group, key: &str, draft_keys: &[&str]) -> Option<Value<'a>> {
    folder.get(key).or_else(|| draft_keys.iter().find_map(|key| folder.get("scoring")?.get(key)))
}
