//! Reads `submissions.yaml`, and the default expectations of each folder of submissions.

use globset::{GlobBuilder, GlobSet};

use super::group::Group;
use super::yaml::Value;
use crate::formats::Error;
use crate::model::Verdict::*;
use crate::model::{JurySubmission, Problem, Rule, Scope, Verdict};

/// The format has four verdicts, and counts MLE and OLE as RTE.
const VERDICTS: [(&str, &[Verdict]); 4] = [
    ("AC", &[Accepted]),
    ("WA", &[WrongAnswer]),
    ("TLE", &[TimeLimit]),
    ("RTE", &[RunTimeError, MemoryLimit, OutputLimit]),
];

/// Each folder with the verdicts that it permits and requires. An empty list sets no condition.
pub const FOLDERS: [(&str, &str, &str); 6] = [
    ("accepted", "AC", ""),
    ("wrong_answer", "AC WA", "WA"),
    ("time_limit_exceeded", "AC TLE", "TLE"),
    ("run_time_error", "AC RTE", "RTE"),
    ("rejected", "", "WA TLE RTE"),
    ("brute_force", "AC TLE RTE", "TLE RTE"),
];

const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// What is expected of the submissions that match a pattern.
#[derive(Default)]
pub struct RuleSet {
    pattern: Pattern,
    /// Whether `submissions.yaml` states the rules, and not just the folder's name.
    pub is_explicit: bool,
    pub rules: Vec<Rule>,
    pub language: Option<String>,
    pub entry: Option<String>,
}

impl RuleSet {
    pub fn covers(&self, submission: &str) -> bool {
        self.pattern.covers(submission)
    }

    /// Notices for patterns that match nothing, since a typo would otherwise skip a check silently.
    pub fn unmatched_patterns(&self, jury_submissions: &[JurySubmission]) -> Vec<String> {
        let origin = origin(&self.pattern.text);
        let is_folder = FOLDERS.iter().any(|(folder, ..)| *folder == self.pattern.text);
        if self.is_explicit && !is_folder && !jury_submissions.iter().any(|jury| self.covers(&jury.name)) {
            return vec![format!("{origin} matches no submission")];
        }
        let unmatched =
            self.rules.iter().filter_map(|rule| rule.scope.as_ref()).filter(|scope| scope.cases.is_empty());
        unmatched.map(|scope| format!("`{}` under {origin} matches no case", scope.name)).collect()
    }
}

pub fn read(file: Value, data: &Group, problem: &Problem) -> Result<Vec<RuleSet>, Error> {
    let mut rule_sets = Vec::new();
    for (folder, ..) in FOLDERS.into_iter().filter(|(folder, ..)| file.get(folder).is_none()) {
        let rules = vec![with_time_bounds(default_rule(folder))];
        rule_sets.push(RuleSet { pattern: Pattern::new(folder, file)?, rules, ..RuleSet::default() });
    }
    for entry in file.entries()?.into_iter().filter_map(|entry| file.get(entry.key)) {
        let mut rules = vec![rule(entry, default_rule(entry.key))?];
        let mut is_explicit = RULE_KEYS.iter().any(|key| entry.get(key).is_some());
        let known = [&RULE_KEYS[..], &OTHER_KEYS].concat();
        for inner in entry.entries()?.into_iter().filter(|inner| !known.contains(&inner.key)) {
            if !inner.is_map() {
                entry.refuse_unknown_keys(&known)?;
            }
            inner.refuse_unknown_keys(&RULE_KEYS)?;
            let scope = Some(scope(inner, data, problem)?);
            rules.push(rule(inner, Rule { origin: origin(entry.key), scope, ..Rule::default() })?);
            is_explicit = true;
        }
        let text = |key| entry.read(key, |value| value.text().map(str::to_owned));
        let (language, pattern) = (text("language")?, Pattern::new(entry.key, file)?);
        rule_sets.push(RuleSet { pattern, is_explicit, rules, language, entry: text("entrypoint")? });
    }
    Ok(rule_sets)
}

fn origin(pattern: &str) -> String {
    format!("`{pattern}` in submissions.yaml")
}

fn default_rule(pattern: &str) -> Rule {
    let Some((folder, permitted, required)) = FOLDERS.into_iter().find(|(folder, ..)| *folder == pattern)
    else {
        return Rule { origin: origin(pattern), ..Rule::default() };
    };
    let verdicts = |codes: &str| {
        let listed = VERDICTS.into_iter().filter(|(code, _)| codes.contains(code));
        (!codes.is_empty()).then(|| listed.flat_map(|(_, verdicts)| verdicts).copied().collect())
    };
    Rule {
        origin: folder.to_owned(),
        permitted: verdicts(permitted),
        required: verdicts(required),
        ..Rule::default()
    }
}

/// Overrides a rule's fields with a map's keys.
fn rule(map: Value, mut rule: Rule) -> Result<Rule, Error> {
    let verdicts = |list: Value| {
        let listed = list.items().into_iter().map(|item| item.choice(&VERDICTS));
        Ok(listed.collect::<Result<Vec<_>, Error>>()?.concat())
    };
    rule.permitted = map.read("permitted", verdicts)?.or(rule.permitted);
    rule.required = map.read("required", verdicts)?.or(rule.required);
    rule.message = map.read("message", Value::text)?.filter(|text| !text.is_empty()).map(str::to_owned);
    rule.score = map.read("score", |value| match value.items()[..] {
        [exact] => Ok(exact.number()?..=exact.number()?),
        [least, most] => Ok(least.number()?..=most.number()?),
        _ => Err(value.must_be("a number or a list of two")),
    })?;
    let Some(value) = map.get("use_for_time_limit") else { return Ok(with_time_bounds(rule)) };
    let choices = ["true", "false", "lower", "upper"].map(|word| (word, word));
    match value.choice(&choices)? {
        "false" => return Ok(rule),
        "lower" => {
            let any = || VERDICTS.map(|(_, verdicts)| verdicts).concat();
            rule.permitted.get_or_insert_with(any).retain(|verdict| *verdict != TimeLimit);
        }
        "upper" => rule.required = Some(vec![TimeLimit]),
        _ => {}
    }
    Ok(with_time_bounds(rule))
}

fn with_time_bounds(rule: Rule) -> Rule {
    Rule {
        is_in_time: rule.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&TimeLimit)),
        is_too_slow: rule.required.as_deref() == Some(&[TimeLimit]),
        ..rule
    }
}

fn scope(entry: Value, data: &Group, problem: &Problem) -> Result<Scope, Error> {
    let pattern = Pattern::new(entry.key, entry)?;
    let cases = (0..problem.cases.len()).filter(|&case| pattern.covers(&problem.cases[case].name)).collect();
    let is_scored = |group: &&Group| {
        matches!(&*group.name, "sample" | "secret")
            || (group.settings.is_some() && group.name.matches('/').count() == 1)
    };
    let groups = data.all().into_iter().filter(is_scored).filter(|group| pattern.glob.is_match(&group.name));
    let groups: Vec<String> = groups.map(|group| group.name.clone()).collect();
    if groups.is_empty() && entry.get("score").is_some() {
        return Err(entry.invalid("has a `score`, but matches no test data group"));
    }
    Ok(Scope { name: entry.key.to_owned(), cases, groups })
}

/// A glob with `*` and `{a,b}`, and no other special characters.
#[derive(Default)]
struct Pattern {
    text: String,
    glob: GlobSet,
}

impl Pattern {
    fn new(text: &str, within: Value) -> Result<Self, Error> {
        if text.contains("**") || text.contains(['[', ']']) {
            let what = format!("the pattern `{text}`");
            return Err(Error::unsupported(within.path, what, "use only * and {a,b}"));
        }
        // People write `{a, b}`.
        let tight = ["{", ",", "}"].into_iter().fold(text.to_owned(), |text, mark| {
            text.split(mark).map(str::trim).collect::<Vec<_>>().join(mark)
        });
        let escaped = tight.trim_end_matches('/').replace('?', "[?]");
        let glob = GlobBuilder::new(&escaped).literal_separator(true).empty_alternates(true).build();
        // Uses a `GlobSet`, since a single glob's matcher would panic on a pattern too large to compile.
        glob.and_then(|glob| GlobSet::new([glob]))
            .map(|glob| Self { text: text.to_owned(), glob })
            .map_err(|fault| Error::invalid(within.path, fault))
    }

    /// Whether it matches the path or a folder above it.
    fn covers(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain([path]).any(|path| self.glob.is_match(path))
    }
}
