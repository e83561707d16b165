//! Hashes of all that decides a result. They hold content and no paths, so they survive a move.

use std::io;
use std::path::Path;

use super::checker::BuiltChecker;
use super::tool::BuiltTool;
use super::{Judge, Prepared, stamp};
use crate::base::key::{self, Key, encode_as};
use crate::base::units::Limits;
use crate::model::{Case, Checker, ManagerProtocol, Rounding, TaskType};
use crate::toolchain::build::Identity;

/// Raise this whenever a verdict rule or a key's encoding changes, so that stored results are judged again.
pub const RULES_VERSION: u32 = 6;

pub struct CaseKeys {
    task: Key,
    keys: Vec<Option<Key>>,
    /// Of each case's files, from before they were hashed.
    stamps: Vec<Key>,
}

encode_as! {
    |tool: &BuiltTool| (tool.program.identity.fingerprint, tool.limits, tool.level.to_string());
    |checker: &Checker<BuiltChecker>| {
        let BuiltChecker { tool, points_are_shares, gives_measures, crash_reports, expected_messages: _, submitted: _ } = &checker.program;
        (tool, checker.convention, points_are_shares, gives_measures, crash_reports)
    };
    |task: &TaskType<BuiltChecker>| {
        let shape = match task {
            TaskType::Batch(_, files) => key::of("batch", (&files.input, &files.output)),
            TaskType::Interactive { .. } => key::of("interactive", 0),
            TaskType::MultiPass { each_pass, max_passes } => key::of("multi-pass", (&**each_pass, max_passes)),
            TaskType::Communication { protocol, .. } => {
                let ManagerProtocol { processes, channel, always_passes_index, passes_log_file } = *protocol;
                key::of("communication", (processes, channel as u32, always_passes_index, passes_log_file))
            }
            TaskType::TwoStep(_) => key::of("two-step", 0),
            TaskType::OutputOnly(inner) => key::of("output-only", &**inner),
        };
        (shape, task.checkers(), task.interactor(), task.compares())
    };
}

impl Judge {
    /// Covers all that decides a score, apart from the submission.
    pub fn fingerprint(&self, prepared: &Prepared) -> Key {
        let problem = &prepared.problem;
        let names = Vec::from_iter(problem.cases.iter().map(|case| &case.name));
        let scorer =
            problem.scoring.scorer().and_then(|scorer| Some(self.builder.identify(scorer).ok()?.fingerprint));
        let exact = key::of(
            "problem",
            (names, prepared.case_keys(), &problem.scoring, scorer, problem.limits, &problem.timing.factors),
        );
        problem.rounding.map_or(exact, |Rounding { decimals, is_by_subtask }| {
            key::of("rounded problem", (exact, u32::from(decimals), is_by_subtask))
        })
    }
}

impl Prepared {
    /// The key of each case's result for one program. A case that cannot be judged has none.
    pub(super) fn result_keys(&self, program: &Identity, limits: Limits) -> Vec<Option<Key>> {
        let run = key::of("run", (program.fingerprint, limits));
        self.case_keys().iter().map(|case| Some(key::of("result", (run, (*case)?)))).collect()
    }

    /// The key under which a program's compiler message is kept.
    pub(super) fn compile_key(&self, program: &Identity) -> Key {
        key::of(
            "compile result",
            (RULES_VERSION, program.fingerprint, self.problem.build_limits, self.level.to_string()),
        )
    }

    /// Whether a case's files are still those that its key stands for. The jury may edit them during a contest.
    pub(super) fn is_unchanged(&self, index: usize) -> bool {
        let (case, has_own_output) =
            (&self.problem.cases[index], matches!(self.task, TaskType::OutputOnly(_)));
        self.case_keys.get().is_some_and(|CaseKeys { task, keys, stamps }| {
            stamps[index] == stamp::of_case(case) || keys[index] == case_key(case, *task, has_own_output).ok()
        })
    }

    fn case_keys(&self) -> &[Option<Key>] {
        let known = self.case_keys.get_or_init(|| {
            let stamps = self.problem.cases.iter().map(stamp::of_case).collect();
            let rules = (
                self.level.to_string(),
                (self.problem.policy.cleaning, self.problem.policy.checkers_see_submission),
                self.problem.states_output_limit,
            );
            let task = key::of("task", (RULES_VERSION, rules, &self.task));
            let has_own_output = matches!(self.task, TaskType::OutputOnly(_));
            let mut keys: Vec<Option<Key>> = Vec::new();
            for (case, &first) in self.problem.cases.iter().zip(self.duplicate_of()) {
                let known = keys.get(first).copied();
                keys.push(known.unwrap_or_else(|| {
                    case_key(case, task, has_own_output).ok().filter(|_| case.fault.is_none())
                }));
            }
            CaseKeys { task, keys, stamps }
        });
        &known.keys
    }
}

/// Submitted outputs are told apart by name, so such a case's name is part of its key.
fn case_key(case: &Case, task: Key, has_own_output: bool) -> io::Result<Key> {
    let answer = case.answer.as_deref().map(key::of_file).transpose()?;
    let files = case.settings.files.as_deref().map(hash_folder).transpose()?;
    Ok(key::of(
        "case",
        (
            task,
            key::of_file(&case.input)?,
            answer,
            files,
            &*case.settings,
            has_own_output.then_some(&case.name),
        ),
    ))
}

/// Covers a case's input, and the files that come with it.
pub fn input_key(case: &Case) -> io::Result<Key> {
    let files = case.settings.files.as_deref().map(hash_folder).transpose()?;
    Ok(key::of("input", (key::of_file(&case.input)?, files)))
}

fn hash_folder(folder: &Path) -> io::Result<Key> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push((
                entry.path().strip_prefix(folder).ok().map(Path::to_owned),
                key::of_file(entry.path())?,
            ));
        }
    }
    Ok(key::of("folder", files))
}
