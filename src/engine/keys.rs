//! Hashes of all that decides a result. They hold content and no paths, so they survive a move.

use std::io;
use std::path::Path;

use blake3::Hash;

use super::{Judge, Prepared};
use crate::base::key;
use crate::base::units::Limits;
use crate::compare::Comparison;
use crate::model::{Case, CaseSettings};
use crate::toolchain::build::Identity;

/// Raise this whenever a verdict rule or a key's encoding changes, so that stored results are judged again.
pub const RULES_VERSION: u32 = 5;

/// The settings that can change a verdict, but for the case's extra files.
pub(super) fn deciding(settings: &CaseSettings) -> (&Comparison, &[String], &[String]) {
    (&settings.comparison, &settings.checker_args, &settings.args)
}

impl Judge {
    /// The key of each case's result for one program. A case that cannot be read has none.
    pub(super) fn keys(&self, prepared: &Prepared, program: &Identity, limits: Limits) -> Vec<Option<Hash>> {
        let run = key::of("run", (program.fingerprint, limits));
        let key = |case: Hash| key::of("result", (run, case));
        self.digests(prepared).iter().map(|digest| digest.map(key)).collect()
    }

    /// The key under which a program's compile error is kept.
    pub(super) fn build_key(&self, prepared: &Prepared, program: &Identity) -> Hash {
        let (limits, level) = (prepared.problem.build_limits, self.level.to_string());
        key::of("compile result", (RULES_VERSION, program.fingerprint, limits, level))
    }

    /// Covers all that decides a score, apart from the submission.
    pub fn fingerprint(&self, prepared: &Prepared) -> Hash {
        let problem = &prepared.problem;
        let names: Vec<_> = problem.cases.iter().map(|case| &case.name).collect();
        let grader =
            problem.scoring.grader().and_then(|grader| Some(self.builder.identify(grader).ok()?.fingerprint));
        key::of(
            "problem",
            (names, self.digests(prepared), &problem.scoring, grader, problem.limits, &problem.time_factors),
        )
    }

    fn digests<'a>(&self, prepared: &'a Prepared) -> &'a [Option<Hash>] {
        prepared.digests.get_or_init(|| {
            let rules = &prepared.rules;
            let programs = [&rules.checkers[..], rules.interactor.as_slice()].map(|programs| {
                Vec::from_iter(
                    programs
                        .iter()
                        .map(|built| (built.program.identity.fingerprint, built.convention, built.limits)),
                )
            });
            let manner = (rules.level.to_string(), rules.verbatim, rules.compares_written, rules.passes);
            let shared = key::of("task", (RULES_VERSION, manner, &programs[..]));
            let mut digests: Vec<Option<Hash>> = Vec::new();
            for (case, &original) in prepared.problem.cases.iter().zip(&prepared.duplicate_of) {
                let known = digests.get(original).copied();
                digests.push(
                    known.unwrap_or_else(|| digest(case, shared).ok().filter(|_| case.fault.is_none())),
                );
            }
            digests
        })
    }
}

fn digest(case: &Case, shared: Hash) -> io::Result<Hash> {
    let answer = case.answer.as_deref().map(key::of_file).transpose()?;
    let files = case.settings.files.as_deref().map(hash_folder).transpose()?;
    Ok(key::of("case", (shared, key::of_file(&case.input)?, answer, files, &*case.settings)))
}

fn hash_folder(folder: &Path) -> io::Result<Hash> {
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
