//! Hashes of all that decides a result. They hold content and no paths, so they survive a move.

use std::io;
use std::path::Path;

use super::checker::BuiltChecker;
use super::tool::BuiltTool;
use super::{Judge, Memo, Prepared, stamp};
use crate::base::key::{self, Key, encode_as};
use crate::base::units::Limits;
use crate::model::{Case, CaseSettings, Checker, ManagerProtocol, Problem, Rounding, TaskType};
use crate::toolchain::build::Identity;

/// Raise this whenever a verdict rule or a key's encoding changes, so that stored results are judged again.
pub const RULES_VERSION: u32 = 6;

pub struct CaseKeys {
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

    /// The key under which a program's compiler message is kept.
    pub(super) fn compile_key(&self, problem: &Problem, program: &Identity) -> Key {
        key::of(
            "compile result",
            (RULES_VERSION, self.memo.program_key(program), problem.build_limits, self.level.to_string()),
        )
    }
}

impl Prepared {
    /// The key of each case's result for one program. A case that cannot be judged has none.
    pub(super) fn result_keys(&self, program: &Identity, limits: Limits) -> Vec<Option<Key>> {
        let run = key::of("run", (self.memo.program_key(program), limits));
        self.case_keys().iter().map(|case| Some(key::of("result", (run, (*case)?)))).collect()
    }

    /// Covers the task, and the case's files as they are now. A case that cannot be judged has none.
    pub fn case_key(&self, case: &Case) -> Option<Key> {
        let rules = (
            self.level.to_string(),
            (self.problem.policy.cleaning, self.problem.policy.checkers_see_submission),
            self.problem.states_output_limit,
        );
        let task = key::of("task", (RULES_VERSION, rules, &self.task));
        let input = self.memo.hash(&case.input).ok().filter(|_| case.fault.is_none())?;
        let answer = case.answer.as_deref().map(|path| self.memo.hash(path)).transpose().ok()?;
        let files = self.memo.files_key(&case.settings).ok()?;
        // Submitted outputs are told apart by name.
        let name = matches!(self.task, TaskType::OutputOnly(_)).then_some(&case.name);
        Some(key::of("case", (task, input, answer, files, &*case.settings, name)))
    }

    /// Whether a case's files are still those that its key stands for. The jury may edit them during a contest.
    pub(super) fn is_unchanged(&self, index: usize) -> bool {
        let case = &self.problem.cases[index];
        self.case_keys.get().is_some_and(|CaseKeys { keys, stamps }| {
            stamps[index] == stamp::of_case(case) || keys[index] == self.case_key(case)
        })
    }

    pub(super) fn case_keys(&self) -> &[Option<Key>] {
        let known = self.case_keys.get_or_init(|| {
            let stamps = self.problem.cases.iter().map(stamp::of_case).collect();
            let mut keys: Vec<Option<Key>> = Vec::new();
            for (case, first) in self.problem.cases.iter().zip(self.first_with_same_files()) {
                keys.push(keys.get(first).copied().unwrap_or_else(|| self.case_key(case)));
            }
            CaseKeys { keys, stamps }
        });
        &known.keys
    }
}

impl Memo {
    /// Covers a case's input, and the files that come with it.
    pub(super) fn input_key(&self, case: &Case) -> io::Result<Key> {
        Ok(key::of("input", (self.hash(&case.input)?, self.files_key(&case.settings)?)))
    }

    /// Covers the files that come with a case, if there are any.
    pub(super) fn files_key(&self, settings: &CaseSettings) -> io::Result<Option<Key>> {
        let Some(folder) = &settings.files else { return Ok(None) };
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                files.push((
                    entry.path().strip_prefix(folder).ok().map(Path::to_owned),
                    self.hash(entry.path())?,
                ));
            }
        }
        Ok(Some(key::of("folder", files)))
    }
}
