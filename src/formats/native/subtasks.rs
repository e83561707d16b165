//! Validates each input against the declaration, and assigns it to every subtask that it satisfies.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use globset::{Glob, GlobSet};

use crate::base::cache::{Cache, Records};
use crate::base::units::{self, GIB};
use crate::base::{key, text};
use crate::declaration::{Declaration, Valid};
use crate::formats::include_cases;
use crate::formats::loose::notice;
use crate::model::{Authoring, Case, Problem, Scoring, Subtask, SubtaskScoring};

/// Validation holds a whole input in memory.
const MAX_INPUT_BYTES: u64 = GIB;
/// A smaller input is validated each time, which is about as quick as opening the cache.
const MIN_CACHED_BYTES: usize = 16 << 10;

/// Which cases a subtask takes besides its script's: those that meet its condition, which is in the declaration, and match its globs.
pub struct SubtaskRule {
    pub name: String,
    pub points: f64,
    pub globs: Option<GlobSet>,
    /// Whether every case matches if there are no globs.
    pub selects_all: bool,
    /// The indices of the subtasks whose cases it takes too.
    pub includes: Vec<usize>,
    pub scoring: SubtaskScoring,
}

impl SubtaskRule {
    /// A folder's name stands for all the cases below it.
    pub fn globs(patterns: &[String]) -> Result<GlobSet, globset::Error> {
        let mut set = GlobSet::builder();
        for pattern in patterns {
            set.add(Glob::new(pattern)?).add(Glob::new(&format!("{}/*", pattern.trim_end_matches('/')))?);
        }
        set.build()
    }

    /// Whether its `cases` names the case.
    fn names(&self, case: &Case) -> bool {
        self.globs.as_ref().is_some_and(|globs| globs.is_match(&case.name))
    }

    fn matches(&self, case: &Case) -> bool {
        self.names(case) || (self.globs.is_none() && self.selects_all)
    }
}

pub fn validate_and_assign(problem: &mut Problem, rules: &[SubtaskRule]) {
    let mut subtasks: Vec<_> = rules
        .iter()
        .map(|rule| Subtask {
            name: rule.name.clone(),
            points: rule.points,
            cases: Vec::new(),
            rule: rule.scoring,
        })
        .collect();
    let Authoring { declaration, script, .. } = &problem.authoring;
    let scripted =
        HashMap::<_, _>::from_iter(script.iter().map(|line| ((&*line.case, line.subtask.as_deref()), line)));
    let (mut unassigned, mut excluded) = (Vec::new(), Vec::new());
    // Each subtask's name with the cases that it must not get through `include`.
    let mut misfits = HashSet::new();
    let passed =
        LazyCell::new(|| Records::open(&Cache::open().ok()?, key::of("declared inputs", &problem.data)).ok());
    for (index, case) in problem.cases.iter_mut().enumerate() {
        let valid = declaration.as_ref().filter(|_| case.fault.is_none()).and_then(|declaration| {
            validate(declaration, &case.input, &passed).map_err(|fault| case.fault = Some(fault)).ok()
        });
        let fits = |rule: &SubtaskRule| valid.as_ref().is_none_or(|valid| valid.is_in(&rule.name));
        let (mut is_assigned, mut fault) = (false, None);
        for (rule, subtask) in rules.iter().zip(&mut subtasks) {
            let line = scripted.get(&(&*case.name, Some(&*rule.name)));
            if line.is_some() || (rule.matches(case) && fits(rule)) {
                subtask.cases.push(index);
                is_assigned = true;
            }
            if !rule.includes.is_empty() && line.is_none() && !fits(rule) {
                misfits.insert((&rule.name, index));
            }
            fault = fault.or(line.filter(|_| !fits(rule)).and_then(|line| line.where_fault()));
        }
        case.fault = case.fault.take().or(fault);
        if !is_assigned && !case.is_sample && case.fault.is_none() {
            unassigned.push(case.name.clone());
        }
        // A case that several subtasks name is there for their `where` to sort.
        let naming = Vec::from_iter(rules.iter().filter(|rule| rule.names(case)));
        if let [only] = naming[..]
            && !fits(only)
            && case.fault.is_none()
        {
            excluded.push(format!("{} in {}", case.name, only.name));
        }
    }
    LazyCell::get(&passed).into_iter().flatten().for_each(Records::finish);
    if rules.is_empty() {
        return;
    }
    include_cases(&mut subtasks, |index| rules[index].includes.clone());
    let empty = subtasks.iter().filter(|subtask| subtask.cases.is_empty() && !problem.cases.is_empty());
    let empty = empty.map(|subtask| subtask.name.clone()).collect();
    let notices = &mut problem.notices;
    notices.extend(notice("a subtask with no case gives no points; add one, or run `judge gen`", empty));
    notices.extend(notice("a case in no subtask counts for the verdict, but not for the score", unassigned));
    notices.extend(notice(
        "a case that breaks its subtask's `where` is left out of it; correct or move it",
        excluded,
    ));
    let members = subtasks.iter().flat_map(|subtask| subtask.cases.iter().map(|&case| (&subtask.name, case)));
    let included = members
        .filter(|member| misfits.contains(member))
        .map(|(subtask, case)| format!("{} in {subtask}", problem.cases[case].name));
    notices.extend(notice(
        "`include` gives a subtask a case that breaks its `where`; correct one of them",
        included.collect(),
    ));
    if problem
        .authoring
        .validators
        .iter()
        .any(|validator| validator.subtask.is_some() || validator.takes_group)
    {
        for subtask in &subtasks {
            for &case in &subtask.cases {
                Arc::make_mut(&mut problem.cases[case].settings).subtasks.push(subtask.name.clone());
            }
        }
    }
    problem.scoring = Scoring::Subtasks(subtasks);
}

/// `passed` holds the large inputs that were valid before, by their content.
fn validate(
    declaration: &Declaration,
    input: &Path,
    passed: &impl Deref<Target = Option<Records>>,
) -> Result<Valid, String> {
    let bytes = read_clean(input).map_err(|cause| format!("cannot read {}: {cause}", input.display()))?;
    let parse = || {
        declaration
            .validate(&text::decode(&bytes))
            .map_err(|invalid| format!("{}, {invalid}", input.display()))
    };
    let Some(passed) = (bytes.len() >= MIN_CACHED_BYTES).then(|| passed.as_ref()).flatten() else {
        return parse();
    };
    let key = key::of("declared input", (declaration.key(), &bytes));
    if let Some(valid) = passed.get(&key).and_then(|record| serde_json::from_str(&record.json).ok()) {
        return Ok(valid);
    }
    parse().inspect(|valid| _ = serde_json::to_string(valid).map(|json| passed.put(&key, json, true)))
}

fn read_clean(path: &Path) -> io::Result<Vec<u8>> {
    // The walk has seen that it is a regular file.
    let file = std::fs::File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_INPUT_BYTES {
        let limit = units::show_size(MAX_INPUT_BYTES);
        return Err(io::Error::other(format!("it is larger than the limit of {limit} for a declared input")));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    text::Clean::new(file).read_to_end(&mut bytes)?;
    Ok(bytes)
}
