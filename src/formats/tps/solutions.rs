//! Reads the jury's solutions, and what each should earn.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{Layout, read_json};
use crate::formats::Error;
use crate::formats::files::is_non_source;
use crate::formats::package::Contents;
use crate::model::Verdict::*;
use crate::model::{
    Category, Credit, Expectation, JurySubmission, Problem, Rule, Scope, Source, Subtask, Verdict,
};

const LIST: &str = "solutions.json";
const MODEL: &str = "model_solution";
const CORRECT: &str = "correct";
const INCORRECT: &str = "incorrect";
const PARTIAL: &str = "partially_correct";

#[derive(Deserialize)]
struct Filed {
    #[serde(default)]
    verdict: String,
    /// Other verdicts, by subtask.
    #[serde(default)]
    except: BTreeMap<String, String>,
}

/// The problem's grader must be loaded.
pub fn load(
    contents: &Contents,
    layout: Layout,
    subtasks: &[Subtask],
    problem: &mut Problem,
) -> Result<(), Error> {
    for (path, filed) in filed(contents, layout)? {
        if contents.find(&path)?.is_none() {
            problem.notices.push(format!("{path} is ignored: it is missing from the task"));
            continue;
        }
        let source = Source::from(contents.program_like(problem.submissions.files_at((&path).into()))?);
        if filed.verdict == MODEL && problem.authoring.reference.replace(source.clone()).is_some() {
            return Err(Error::invalid(
                &contents.root.join(path),
                format!("it is a second {MODEL}; keep one"),
            ));
        }
        match expectation(&filed, layout, subtasks) {
            Ok(expectation) => problem.authoring.jury_submissions.push(JurySubmission {
                name: format!("{}/{}", filed.verdict, source.name()),
                source,
                expectation,
                sets_time_limit: [MODEL, CORRECT].contains(&&*filed.verdict),
            }),
            Err(fault) => problem.notices.push(format!("{path} is not checked: {fault}")),
        }
    }
    Ok(())
}

/// Each solution with its path.
fn filed(contents: &Contents, layout: Layout) -> Result<Vec<(String, Filed)>, Error> {
    let mut all = Vec::new();
    if layout == Layout::Export {
        for folder in contents.list("solutions")?.into_iter().filter(|entry| entry.is_folder) {
            for file in contents.list(&folder.path)?.into_iter().filter(|file| !is_non_source(&file.path)) {
                let filed = Filed { verdict: folder.name.clone(), except: BTreeMap::new() };
                all.push((format!("solutions/{}/{}", folder.name, file.name), filed));
            }
        }
    } else if contents.find_unbroken(LIST)?.is_some() {
        let listed: BTreeMap<String, Filed> = read_json(contents, LIST)?;
        all.extend(listed.into_iter().map(|(name, filed)| (format!("solution/{name}"), filed)));
    }
    Ok(all)
}

/// Each exception must hold in its subtask. Juries seldom list them all, so a failure need only show in one of the rest.
fn expectation(
    Filed { verdict, except }: &Filed,
    layout: Layout,
    subtasks: &[Subtask],
) -> Result<Expectation, String> {
    let mut whole = rule(verdict)?;
    if layout == Layout::Export && verdict == CORRECT {
        // An export drops the exceptions, so it may be correct in just one subtask.
        let points = subtasks.iter().map(|subtask| subtask.points).filter(|&points| points > 0.0);
        let score = points.clone().reduce(f64::min).map(|least| least..=points.sum());
        return Ok(Expectation::Rules(vec![Rule { origin: whole.origin, score, ..Rule::default() }]));
    }
    if except.is_empty() {
        return Ok(match &**verdict {
            PARTIAL => Expectation::Category(Category::PartiallyAccepted),
            _ => Expectation::Rules(vec![whole]),
        });
    }
    let mut rules = Vec::new();
    for (name, verdict) in except {
        let subtask = subtasks.iter().find(|subtask| subtask.name == *name);
        let subtask = subtask.ok_or_else(|| format!("its exception `{name}` is not a subtask with tests"))?;
        let scope = Scope {
            name: format!("the subtask {name}"),
            cases: subtask.cases.clone(),
            groups: vec![name.clone()],
        };
        let rule = rule(verdict)?;
        let credit = if verdict == PARTIAL { Credit::OnEveryCase } else { rule.credit };
        rules.push(Rule { scope: Some(scope), credit, ..rule });
    }
    let rest = subtasks.iter().filter(|subtask| !except.contains_key(&subtask.name));
    let rest = rest.filter(|subtask| subtask.points > 0.0 || whole.required.is_none());
    let cases = Vec::from_iter(BTreeSet::from_iter(rest.flat_map(|subtask| subtask.cases.iter().copied())));
    if !cases.is_empty() {
        whole.scope = Some(Scope { name: "the other subtasks".to_owned(), cases, groups: Vec::new() });
        rules.push(whole);
    }
    Ok(Expectation::Rules(rules))
}

fn rule(verdict: &str) -> Result<Rule, String> {
    let failures: &[Verdict] = match verdict {
        MODEL | CORRECT => &[],
        INCORRECT | PARTIAL => &[WrongAnswer],
        "time_limit" => &[TimeLimit],
        // TPS does not tell a crash from a lack of memory.
        "runtime_error" | "memory_limit" => &[RunTimeError, MemoryLimit, OutputLimit],
        "time_limit_and_runtime_error" => &[TimeLimit, RunTimeError, MemoryLimit, OutputLimit],
        "failed" => &[WrongAnswer, TimeLimit, RunTimeError, MemoryLimit, OutputLimit],
        _ => return Err(format!("TPS has no verdict `{verdict}`")),
    };
    Ok(Rule {
        origin: format!("the verdict {verdict}"),
        permitted: failures.is_empty().then(|| vec![Accepted]),
        required: (!failures.is_empty()).then(|| failures.to_vec()),
        credit: if verdict == INCORRECT { Credit::NoneWhereRequired } else { Credit::Any },
        is_in_time: failures.is_empty(),
        is_too_slow: failures == [TimeLimit],
        ..Rule::default()
    })
}
