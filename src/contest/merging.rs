//! Joins the databases of shards into that of an unsharded run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::grading::Counts;
use super::manifest::{Manifest, Share};
use super::out::Out;
use super::store::{self, Cause, FILE_NAME, Store};
use super::{Error, Warning};
use crate::base::units::show_size;
use crate::model::Verdict;

/// More missing shards than this are counted, not named.
const MAX_NAMED: usize = 20;

/// Every shard of one contest, once each.
pub struct Shards {
    /// That of the whole contest.
    manifest: Manifest,
    folders: Vec<(PathBuf, Share)>,
}

impl Shards {
    /// Writes nothing. The error names every fault that it finds.
    pub fn check(folders: &[PathBuf], out: &Path) -> Result<Self, Error> {
        let real_out = out.canonicalize().ok();
        if real_out.is_some() && folders.iter().any(|folder| folder.canonicalize().ok() == real_out) {
            return Err(Error::OutIsTaken { path: out.to_owned(), role: "among the shards" });
        }
        let (mut whole, mut faults): (Option<Self>, _) = (None, Vec::new());
        for folder in folders {
            match (open(folder), &mut whole) {
                (Err(fault), _) => faults.push(fault),
                (Ok((_, manifest, share)), None) => {
                    whole = Some(Self { manifest, folders: vec![(folder.clone(), share)] });
                }
                (Ok((_, manifest, share)), Some(whole)) => {
                    let (name, first) = (folder.display(), whole.folders[0].0.display());
                    let mismatch = whole.mismatch(&manifest, &share);
                    faults.extend(mismatch.map(|how| format!("{name} does not match {first}: {how}")));
                    whole.manifest.late_warnings.extend(manifest.late_warnings);
                    whole.folders.push((folder.clone(), share));
                }
            }
        }
        faults.extend(whole.iter().flat_map(Self::gaps_and_repeats));
        whole.filter(|_| faults.is_empty()).ok_or(Error::Shards(faults))
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.manifest.warnings
    }

    /// How another shard differs from the first, and the remedy.
    fn mismatch(&self, other: &Manifest, share: &Share) -> Option<String> {
        let (first, first_share) = (&self.manifest, &self.folders[0].1);
        let names =
            |it: &Manifest| Vec::from_iter(it.problems.iter().map(|problem| &*problem.name)).join(", ");
        let changed = share.problems.iter().zip(&first_share.problems).position(|(a, b)| a != b);
        let changed =
            changed.and_then(|index| Some((other.problems.get(index)?, first.problems.get(index)?)));
        let difference = match changed {
            _ if share.shard.count != first_share.shard.count => {
                format!("it is shard {}, and not one of {}", share.shard, first_share.shard.count)
            }
            _ if share.rules_version != first_share.rules_version => {
                "it was graded by another version of domare, whose verdict rules differ".to_owned()
            }
            _ if names(other) != names(first) => {
                format!("its problems are {}, not {}", names(other), names(first))
            }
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
            None if share.submissions != first_share.submissions => {
                "it had other submissions, or other versions of their compilers".to_owned()
            }
            None if share.fail_fast != first_share.fail_fast => "only one had --fail-fast".to_owned(),
            None => return None,
        };
        Some(difference + "; run the same `judge grade` for every shard")
    }

    fn gaps_and_repeats(&self) -> Vec<String> {
        let count = self.folders[0].1.shard.count;
        let mut by_number: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (folder, share) in self.folders.iter().filter(|(_, share)| share.shard.count == count) {
            by_number.entry(share.shard.number).or_default().push(folder.display().to_string());
        }
        let repeats = by_number.iter().filter(|(_, folders)| folders.len() > 1).map(|(number, folders)| {
            format!("shard {number}/{count} is repeated, in {}; name it once", folders.join(" and "))
        });
        let missing = (1..=count).filter(|number| !by_number.contains_key(number));
        let gaps = missing.take(MAX_NAMED).map(|number| {
            format!("shard {number}/{count} is missing; finish `judge grade --shard {number}/{count}` and name its --out")
        });
        let unnamed = count.saturating_sub(by_number.len() + MAX_NAMED);
        repeats.chain(gaps).chain((unnamed > 0).then(|| format!("{unnamed} more are missing"))).collect()
    }

    /// Shards are opened one at a time, since there may be more of them than a process can hold open.
    pub fn merge(self, out: &Out, on_shard: impl Fn()) -> Result<Counts, Error> {
        out.store.begin_run()?;
        let mut current = Vec::new();
        for (folder, checked) in &self.folders {
            let (shard, _, share) = open(folder).map_err(|fault| Error::Shards(vec![fault]))?;
            if share != *checked {
                return Err(Error::Shards(vec![format!("{} changed during the merge", folder.display())]));
            }
            out.store.absorb(&shard)?;
            current.extend(shard.cells()?);
            on_shard();
        }
        let names = current.iter().map(|(contestant, problem, _)| (&**contestant, &**problem));
        out.store.finish_run(&self.manifest, &names.collect())?;
        let mut counts = Counts::default();
        for (contestant, problem, _) in &current {
            let cases = out.store.judged(contestant, problem)?.outcome.cases;
            counts.reused += cases.iter().filter(|case| case.verdict != Verdict::Skipped).count();
        }
        Ok(counts)
    }
}

/// A finished shard's database, with its share taken out of its manifest.
fn open(folder: &Path) -> Result<(Store, Manifest, Share), String> {
    let name = folder.display();
    if !folder.join(FILE_NAME).exists() {
        return Err(format!("{name} has no {FILE_NAME}; name the --out folder of each shard"));
    }
    let explain = |error: store::Error| match error.cause {
        Cause::Busy => format!("{name} is still being graded"),
        _ => error.to_string(),
    };
    let store = Store::open_to_read(folder).map_err(explain)?;
    let unfinished = || format!("{name} was stopped before it finished; run its `judge grade` again");
    let mut manifest = store.manifest().map_err(explain)?.ok_or_else(unfinished)?;
    let share =
        manifest.share.take().ok_or_else(|| format!("{name} is no shard: it was made without --shard"))?;
    Ok((store, manifest, share))
}
