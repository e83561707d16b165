//! What earlier runs of `verify` or `run --watch` found, so that only what has changed is run again.
//!
//! Each value is kept under a hash of all that decides it. An error is never kept.

use std::convert::Infallible;
use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Judge, RULES_VERSION, ResultCache, stamp, verdict};
use crate::base::cache::Records;
use crate::base::key::{self, Key};
use crate::model::{CaseResult, JurySubmission, Problem};
use crate::sandbox;
use crate::toolchain::build::Identity;

/// How messages tell of a program that may have been killed from outside.
const KILL_SIGNS: [&str; 4] = ["SIGKILL", "SIGTERM", "exited with code 137", "exited with code 143"];

/// The default one remembers nothing.
#[derive(Default)]
pub struct Memo {
    records: Option<Records>,
    redo: Redo,
}

/// How much of what earlier runs found is replaced, and not used.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Redo {
    #[default]
    Nothing,
    Results,
    /// Also every generated input, computed answer and measured limit.
    Everything,
}

impl Judge {
    /// Has it keep what it finds on this problem. Each `command` has values of its own.
    pub fn remembering(self, command: &str, problem: &Problem, redo: Redo) -> Self {
        // A zip is unpacked to another folder after each change.
        let place = if problem.cached_copy.is_some() { Path::new(&problem.name) } else { &problem.root };
        // They decide where a checker's message is cut.
        let messages = problem.authoring.jury_submissions.iter().flat_map(JurySubmission::messages);
        let name = key::of("memo", (RULES_VERSION, command, place, Vec::from_iter(messages)));
        let records = if self.builder.knows_all_inputs() {
            Records::open(self.builder.cache(), self.builder.with_exposed_times(name)).ok()
        } else {
            tracing::debug!("no result is reused, since a program may read files that are not tracked");
            None
        };
        Self { memo: Arc::new(Memo { records, redo }), ..self }
    }

    pub fn memo(&self) -> &Memo {
        &self.memo
    }
}

impl Memo {
    pub(super) fn is_on(&self) -> bool {
        self.records.is_some()
    }

    pub(super) fn redoes_everything(&self) -> bool {
        self.redo == Redo::Everything
    }

    /// What a program's results are stored under. Those of `grade` must hold on another host, so only a memo
    /// notices a compiler that was replaced by one of the same version.
    pub(super) fn program_key(&self, program: &Identity) -> Key {
        let Identity { fingerprint, installed, .. } = *program;
        if self.is_on() { key::of("installed program", (fingerprint, installed)) } else { fingerprint }
    }

    pub(super) fn results(&self) -> Option<&dyn ResultCache> {
        self.is_on().then_some(self)
    }

    /// What `make` gives, now or in an earlier run. `key` is asked again afterwards, since a file may have been saved
    /// meanwhile. Without a key, nothing is kept.
    pub fn get_or_try<T: Serialize + DeserializeOwned, E>(
        &self,
        key: impl Fn() -> Option<Key>,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(before) = self.is_on().then(&key).flatten() else { return make() };
        if let Some(value) = self.recall(&before) {
            return Ok(value);
        }
        let value = make()?;
        if key() == Some(before) {
            self.keep(&before, &value);
        }
        Ok(value)
    }

    /// Like [`Self::get_or_try`], for work that cannot fail.
    pub fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: impl Fn() -> Option<Key>,
        make: impl FnOnce() -> T,
    ) -> T {
        let Ok(value) = self.get_or_try(key, || Ok::<_, Infallible>(make()));
        value
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        Some(self.find(key)?.0)
    }

    /// The hash of a file's content. A large file is read again only if its inode or any of its times has changed.
    pub fn hash(&self, path: &Path) -> io::Result<Key> {
        self.get_or_try(|| stamp::of_large_file(path), || key::of_file(path).map(<[u8; 32]>::from))
            .map(Key::from)
    }

    /// Also tells whether it is from an earlier run.
    fn find<T: DeserializeOwned>(&self, key: &Key) -> Option<(T, bool)> {
        let records = self.records.as_ref()?;
        if self.redo != Redo::Nothing {
            records.remove_earlier(key);
        }
        let record = records.get(key)?;
        Some((serde_json::from_str(&record.json).ok()?, record.is_earlier))
    }

    /// A value that tells of a missing file or a kill lasts for this run only: no key covers what is installed, or
    /// what else ran on the host.
    fn keep(&self, key: &Key, value: &impl Serialize) {
        if let (Some(records), Ok(json)) = (&self.records, serde_json::to_string(value))
            && !sandbox::is_interrupted()
        {
            let depends_on_host =
                verdict::suggests_hidden_file(&json) || KILL_SIGNS.iter().any(|sign| json.contains(sign));
            records.put(key, json, !depends_on_host);
        }
    }
}

impl ResultCache for Memo {
    fn get(&self, key: &Key) -> Option<CaseResult> {
        self.find(key).map(|(result, is_reused)| CaseResult { is_reused, ..result })
    }

    fn put(&self, key: &Key, result: &CaseResult) {
        self.keep(key, result);
    }
}

impl Drop for Memo {
    fn drop(&mut self) {
        self.records.iter().filter(|_| !sandbox::is_interrupted()).for_each(Records::finish);
    }
}
