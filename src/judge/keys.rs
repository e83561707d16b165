//! Hashes of all that decides a result. They hold content and no paths, so they survive a move.

use std::fmt::Debug;
use std::io;
use std::path::Path;

use blake3::{Hash, Hasher};

use super::{Judge, Prepared};
use crate::build::Identity;
use crate::compare::Comparison;
use crate::problem::{Case, CaseSettings};
use crate::text;
use crate::units::Limits;

/// Raise this whenever a verdict rule changes, so that stored results are judged again.
const RULES_VERSION: u32 = 4;

/// The settings that can change a verdict, but for the case's extra files.
pub(super) fn deciding(settings: &CaseSettings) -> (&Comparison, &[String], &[String]) {
    (&settings.comparison, &settings.checker_args, &settings.args)
}

impl Judge {
    /// The key of each case's result for one program. A case that cannot be read has none.
    pub(super) fn keys(&self, prepared: &Prepared, program: &Identity, limits: Limits) -> Vec<Option<Hash>> {
        let run = hash_of(&(program.fingerprint, limits));
        let key = |case: Hash| blake3::keyed_hash(run.as_bytes(), case.as_bytes());
        self.digests(prepared).iter().map(|digest| digest.map(key)).collect()
    }

    /// The key under which a program's compile error is kept.
    pub(super) fn build_key(&self, prepared: &Prepared, program: &Identity) -> Hash {
        hash_of(&(RULES_VERSION, program.fingerprint, prepared.problem.build_limits, self.level))
    }

    /// Covers all that decides a score, apart from the submission.
    pub fn fingerprint(&self, prepared: &Prepared) -> Hash {
        let problem = &prepared.problem;
        let names: Vec<_> = problem.cases.iter().map(|case| &case.name).collect();
        let scoring = format!("{:?}", problem.scoring).replace(&*problem.root.to_string_lossy(), "");
        let grader =
            problem.scoring.grader().and_then(|grader| Some(self.builder.identify(grader).ok()?.fingerprint));
        hash_of(&(names, self.digests(prepared), scoring, grader, problem.limits, &problem.time_factors))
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
            let manner = (rules.level, rules.verbatim, rules.compares_written, rules.passes);
            let shared = hash_of(&(RULES_VERSION, manner, programs));
            let mut digests: Vec<Option<Hash>> = Vec::new();
            for (case, &original) in prepared.problem.cases.iter().zip(&prepared.originals) {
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
    let answer = case.answer.as_deref().map(hash_file).transpose()?;
    let files = case.settings.files.as_deref().map(hash_folder).transpose()?;
    Ok(hash_of(&(shared, hash_file(&case.input)?, answer, files, deciding(&case.settings))))
}

pub(super) fn hash_file(path: &Path) -> io::Result<Hash> {
    Ok(Hasher::new().update_reader(text::open_regular(path)?)?.finalize())
}

fn hash_folder(folder: &Path) -> io::Result<Hash> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files
                .push((entry.path().strip_prefix(folder).ok().map(Path::to_owned), hash_file(entry.path())?));
        }
    }
    Ok(hash_of(&files))
}

/// `Debug` quotes and delimits every part. Should its text ever change, results are merely judged again.
pub(super) fn hash_of(parts: &dyn Debug) -> Hash {
    blake3::hash(format!("{parts:?}").as_bytes())
}
