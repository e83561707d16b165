//! Gives a case whose `TLE` may be the machine's doing a second run, with nothing else running.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{PoisonError, RwLock};

use super::Judge;
use crate::outcome::{CaseResult, Rerun};
use crate::run::{Patience, Trial};
use crate::verdict::Verdict;

/// Runs and builds share the machine. A second run has it alone.
#[derive(Default)]
pub struct Turns(RwLock<()>);

impl Turns {
    pub fn shared<Done>(&self, work: impl FnOnce() -> Done) -> Done {
        let _turn = self.0.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    fn alone<Done>(&self, work: impl FnOnce() -> Done) -> Done {
        let _turn = self.0.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

/// What one submission's earlier cases have shown.
#[derive(Default)]
pub struct Record {
    too_slow: AtomicBool,
    /// Whether it has run out of CPU time, and not merely idled.
    computes_too_long: AtomicBool,
}

impl Judge {
    /// Calls `run` once, or twice if the first `TLE` is in doubt and the submission has no other.
    pub fn run_fairly(&self, record: &Record, mut run: impl FnMut(Patience) -> Trial) -> Trial {
        // With no second run to come, waiting longer is what keeps a starved case from failing.
        let patience = if record.computes_too_long.load(SeqCst) { Patience::Long } else { Patience::Usual };
        let first = self.turns.shared(|| run(patience));
        let Some(doubt) = first.doubt.filter(|_| !record.too_slow.load(SeqCst)) else {
            return record.note(first);
        };
        self.turns.alone(|| {
            if record.too_slow.load(SeqCst) {
                return first;
            }
            let mut second = run(if doubt == Rerun::Starved { Patience::Long } else { Patience::Usual });
            if (doubt, second.doubt) == (Rerun::Starved, Some(Rerun::Starved)) {
                let message = "the machine is too busy to time this case; judge again when it is quieter";
                second.result = CaseResult::new(&second.result.name, Verdict::JudgeError, message);
            }
            second.result.rerun = Some(doubt);
            record.note(second)
        })
    }
}

impl Record {
    fn note(&self, trial: Trial) -> Trial {
        if trial.result.verdict == Verdict::TimeLimit {
            self.too_slow.store(true, SeqCst);
            self.computes_too_long.fetch_or(trial.over_cpu_limit, SeqCst);
        }
        trial
    }
}
