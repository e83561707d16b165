//! Joins the databases of shards into that of an unsharded run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::grading::Counts;
use super::manifest::{Manifest, ShardInfo};
use super::out::Out;
use super::store::{self, Cause, FILE_NAME, Store};
use super::{Error, Warning};
use crate::base::units::show_size;
use crate::model::Verdict;

/// More missing shards than this are counted, not named.
const MAX_NAMED_SHARDS: usize = 20;

/// Every shard of one contest, once each.
pub struct Shards {
    /// The manifest of the whole contest.
    manifest: Manifest,
    folders: Vec<(PathBuf, ShardInfo)>,
}

impl Shards {
    /// Checks that the shards are complete and match, writing nothing. The error lists all that is wrong.
    pub fn check(folders: &[PathBuf], out: &Path) -> Result<Self, Error> {
        let real_out = out.canonicalize().ok();
        if real_out.is_some() && folders.iter().any(|folder| folder.canonicalize().ok() == real_out) {
            return Err(Error::OutIsTaken { path: out.to_owned(), role: "among the shards" });
        }
        let (mut whole, mut errors): (Option<Self>, _) = (None, Vec::new());
        for folder in folders {
            match (open(folder), &mut whole) {
                (Err(error), _) => errors.push(error),
                (Ok((_, manifest, shard_info)), None) => {
                    whole = Some(Self { manifest, folders: vec![(folder.clone(), shard_info)] });
                }
                (Ok((_, manifest, shard_info)), Some(whole)) => {
                    let (name, first) = (folder.display(), whole.folders[0].0.display());
                    let mismatch = whole.mismatch(&manifest, &shard_info);
                    errors.extend(mismatch.map(|how| format!("{name} does not match {first}: {how}")));
                    whole.manifest.late_warnings.extend(manifest.late_warnings);
                    whole.folders.push((folder.clone(), shard_info));
                }
            }
        }
        errors.extend(whole.iter().flat_map(Self::gaps_and_repeats));
        whole.filter(|_| errors.is_empty()).ok_or(Error::Shards(errors))
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.manifest.warnings
    }

    /// How another shard differs from the first, and the remedy.
    fn mismatch(&self, other: &Manifest, shard_info: &ShardInfo) -> Option<String> {
        let (first, first_info) = (&self.manifest, &self.folders[0].1);
        let names = |manifest: &Manifest| {
            Vec::from_iter(manifest.problems.iter().map(|problem| &*problem.name)).join(", ")
        };
        let rules = |manifest: &Manifest| manifest.timed.as_ref().map(|timed| timed.rules.clone());
        let changed = shard_info.problems.iter().zip(&first_info.problems).position(|(a, b)| a != b);
        let changed =
            changed.and_then(|index| Some((other.problems.get(index)?, first.problems.get(index)?)));
        let difference = match changed {
            _ if shard_info.shard.count != first_info.shard.count => {
                format!("it is shard {}, and not one of {}", shard_info.shard, first_info.shard.count)
            }
            _ if shard_info.rules_version != first_info.rules_version => {
                "it was graded by another version of domare, whose verdict rules differ".to_owned()
            }
            _ if names(other) != names(first) => {
                format!("its problems are {}, not {}", names(other), names(first))
            }
            _ if rules(other) != rules(first) => "its contest.toml differs".to_owned(),
            _ if other.sandbox != first.sandbox => {
                format!("its sandbox is {}, not {}", other.sandbox, first.sandbox)
            }
            Some((its, ours)) if its.time_limit_s != ours.time_limit_s => format!(
                "its time limit for {} is {} s, not {} s (--time-limit sets it)",
                its.name, its.time_limit_s, ours.time_limit_s
            ),
            Some((its, ours)) if its.memory_limit != ours.memory_limit => {
                let [limit, usual] = [its.memory_limit, ours.memory_limit].map(show_size);
                format!("its memory limit for {} is {limit}, not {usual}", its.name)
            }
            Some((its, _)) => format!("its cases, limits, checker or scoring for {} differ", its.name),
            None if shard_info.submissions != first_info.submissions => {
                "it had other submissions, or other versions of their compilers".to_owned()
            }
            None if shard_info.fail_fast != first_info.fail_fast => "only one had --fail-fast".to_owned(),
            None => return None,
        };
        Some(difference + "; run the same `judge grade` for every shard")
    }

    fn gaps_and_repeats(&self) -> Vec<String> {
        let count = self.folders[0].1.shard.count;
        let mut by_number: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (folder, shard_info) in
            self.folders.iter().filter(|(_, shard_info)| shard_info.shard.count == count)
        {
            by_number.entry(shard_info.shard.number).or_default().push(folder.display().to_string());
        }
        let repeats = by_number.iter().filter(|(_, folders)| folders.len() > 1).map(|(number, folders)| {
            format!("shard {number}/{count} is repeated, in {}; name it once", folders.join(" and "))
        });
        let missing = (1..=count).filter(|number| !by_number.contains_key(number));
        let gaps = missing.take(MAX_NAMED_SHARDS).map(|number| {
            format!("shard {number}/{count} is missing; finish `judge grade --shard {number}/{count}` and name its --out")
        });
        let unnamed = count.saturating_sub(by_number.len() + MAX_NAMED_SHARDS);
        repeats.chain(gaps).chain((unnamed > 0).then(|| format!("{unnamed} more are missing"))).collect()
    }

    /// Shards are opened one at a time, since there may be more of them than a process can hold open.
    pub fn merge(self, out: &Out, on_shard: impl Fn()) -> Result<Counts, Error> {
        out.store.begin_run()?;
        let mut current = HashSet::new();
        for (folder, checked) in &self.folders {
            let (shard, _, shard_info) = open(folder).map_err(|error| Error::Shards(vec![error]))?;
            if shard_info != *checked {
                return Err(Error::Shards(vec![format!("{} changed during the merge", folder.display())]));
            }
            current.extend(out.store.import_shard(&shard)?);
            on_shard();
        }
        out.store.finish_run(&self.manifest, &current)?;
        let mut counts = Counts::default();
        for id in current {
            let cases = out.store.judged(id)?.outcome.cases;
            counts.reused += cases.iter().filter(|case| case.verdict != Verdict::Skipped).count();
        }
        Ok(counts)
    }
}

/// Opens a finished shard's database, and takes the `ShardInfo` out of its manifest.
fn open(folder: &Path) -> Result<(Store, Manifest, ShardInfo), String> {
    let name = folder.display();
    if !folder.join(FILE_NAME).exists() {
        return Err(format!("{name} has no {FILE_NAME}; name the --out folder of each shard"));
    }
    let busy = || format!("{name} is still being graded");
    let explain = |error: store::Error| match error.cause {
        Cause::Busy => busy(),
        _ => error.to_string(),
    };
    if store::is_being_written(folder) {
        return Err(busy());
    }
    let store = Store::open_to_read(folder).map_err(explain)?;
    let unfinished = || format!("{name} was stopped before it finished; run its `judge grade` again");
    let mut manifest = store.manifest().map_err(explain)?.ok_or_else(unfinished)?;
    let shard_info = manifest
        .shard_info
        .take()
        .ok_or_else(|| format!("{name} is not a shard: it was made without --shard"))?;
    Ok((store, manifest, shard_info))
}
