//! Gives a case whose failure may be the machine's doing a second run, with nothing else running.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use parking_lot::RwLock;

use super::Judge;
use crate::engine::{CaseRun, WallLimit};
use crate::model::{CaseResult, Rerun, Verdict};
use crate::sandbox::OomWatcher;

const TOO_BUSY: &str = "the machine is too busy to time this case; judge again when it is quieter";

/// Runs and builds share the machine. A second run has it alone.
#[derive(Default)]
pub struct ExclusiveGate(RwLock<()>);

impl ExclusiveGate {
    pub fn shared<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.0.read();
        work()
    }

    fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.0.write();
        work()
    }
}

/// What one submission's earlier cases have shown.
#[derive(Default)]
pub struct RerunHistory {
    too_slow: AtomicBool,
    /// Whether it has run out of CPU time, and not merely idled.
    computes_too_long: AtomicBool,
    kills_itself: AtomicBool,
}

impl Judge {
    /// Calls `run` once, and again if it fails in a way that is in doubt and that the submission is not known for.
    pub fn run_with_reruns(&self, record: &RerunHistory, run: impl FnMut(WallLimit) -> CaseRun) -> CaseRun {
        self.gate.run_with_reruns(record, run)
    }
}

impl ExclusiveGate {
    fn run_with_reruns(&self, record: &RerunHistory, mut run: impl FnMut(WallLimit) -> CaseRun) -> CaseRun {
        // Most likely it is too slow again, and waiting longer shows that without a second run.
        let wall_limit =
            if record.computes_too_long.load(SeqCst) { WallLimit::Extended } else { WallLimit::Normal };
        let first = self.shared(|| run(wall_limit));
        let Some(mut doubt) = first.doubt.filter(|&doubt| !record.settles(doubt)) else {
            return record.note(first);
        };
        self.alone(|| {
            if record.settles(doubt) {
                return first;
            }
            let mut last = run(WallLimit::Extended);
            // A run that was meant to time the program, and met with another mishap, has shown nothing.
            let is_mishap = |&new: &Rerun| doubt.is_about_time() && new != doubt && new != Rerun::NearMiss;
            if let Some(new) = last.doubt.filter(is_mishap) {
                (doubt, last) = (new, run(WallLimit::Extended));
            }
            let fault = match last.doubt {
                Some(Rerun::Starved) => Some(TOO_BUSY),
                Some(Rerun::ShortOfMemory) => Some(OomWatcher::MESSAGE),
                _ => None,
            };
            if let Some(message) = fault {
                last.result = CaseResult::new(&last.result.name, Verdict::JudgeError, message);
            }
            last.result.rerun = Some(doubt);
            record.note(last)
        })
    }
}

impl RerunHistory {
    /// Whether the submission has already shown that such a failure is its own.
    fn settles(&self, doubt: Rerun) -> bool {
        match doubt {
            Rerun::NearMiss => self.too_slow.load(SeqCst),
            Rerun::Killed => self.kills_itself.load(SeqCst),
            Rerun::Starved | Rerun::ShortOfMemory => false,
        }
    }

    fn note(&self, trial: CaseRun) -> CaseRun {
        if trial.result.verdict == Verdict::TimeLimit {
            self.too_slow.store(true, SeqCst);
            self.computes_too_long.fetch_or(trial.over_cpu_limit, SeqCst);
        }
        self.kills_itself.fetch_or(trial.doubt == Some(Rerun::Killed), SeqCst);
        trial
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rerun::*;
    use crate::model::Verdict::*;

    const MISHAPS: [(Verdict, Rerun); 3] =
        [(TimeLimit, Starved), (RunTimeError, Killed), (RunTimeError, ShortOfMemory)];

    /// Judges one case whose runs end as `script` says. Every run in it must take place.
    fn judge(record: &RerunHistory, script: &[(Verdict, Option<Rerun>)]) -> (Verdict, Option<Rerun>) {
        let (gate, mut runs) = (ExclusiveGate::default(), script.iter().enumerate());
        let trial = gate.run_with_reruns(record, |_| {
            let (run, &(verdict, doubt)) = runs.next().expect("one run too many");
            assert_eq!(gate.0.try_read().is_none(), run > 0, "all but the first run are alone");
            CaseRun {
                result: CaseResult::new("1", verdict, ""),
                doubt,
                over_cpu_limit: false,
                stalled: false,
                output: Default::default(),
            }
        });
        assert_eq!(runs.next(), None);
        (trial.result.verdict, trial.result.rerun)
    }

    #[test]
    fn the_second_run_is_the_one_that_counts() {
        let record = RerunHistory::default();
        for doubt in [NearMiss, Starved] {
            assert_eq!(
                judge(&record, &[(TimeLimit, Some(doubt)), (Accepted, None)]),
                (Accepted, Some(doubt))
            );
        }
    }

    #[test]
    fn a_clear_failure_is_run_once() {
        for verdict in [WrongAnswer, RunTimeError, TimeLimit] {
            assert_eq!(judge(&RerunHistory::default(), &[(verdict, None)]), (verdict, None));
        }
    }

    #[test]
    fn a_near_miss_is_not_run_again_after_a_confirmed_time_limit() {
        let record = RerunHistory::default();
        assert_eq!(judge(&record, &[(TimeLimit, Some(NearMiss)); 2]), (TimeLimit, Some(NearMiss)));
        assert_eq!(judge(&record, &[(TimeLimit, Some(NearMiss))]), (TimeLimit, None));
    }

    #[test]
    fn a_mishap_is_doubted_even_after_a_confirmed_time_limit() {
        let record = RerunHistory::default();
        judge(&record, &[(TimeLimit, None)]);
        for (verdict, doubt) in MISHAPS {
            let script = [(verdict, Some(doubt)), (Accepted, None)];
            assert_eq!(judge(&record, &script), (Accepted, Some(doubt)));
        }
    }

    #[test]
    fn a_kill_is_doubted_until_one_is_confirmed() {
        let (record, killed) = (RerunHistory::default(), (RunTimeError, Some(Killed)));
        assert_eq!(judge(&record, &[killed; 2]), killed);
        assert_eq!(judge(&record, &[killed]), (RunTimeError, None));
    }

    #[test]
    fn a_mishap_does_not_settle_a_near_miss() {
        for (verdict, doubt) in MISHAPS {
            let script = [(TimeLimit, Some(NearMiss)), (verdict, Some(doubt)), (Accepted, None)];
            assert_eq!(judge(&RerunHistory::default(), &script), (Accepted, Some(doubt)));
        }
    }

    #[test]
    fn being_starved_or_short_of_memory_twice_is_the_machines_fault() {
        for (verdict, doubt) in [(TimeLimit, Starved), (RunTimeError, ShortOfMemory)] {
            assert_eq!(
                judge(&RerunHistory::default(), &[(verdict, Some(doubt)); 2]),
                (JudgeError, Some(doubt))
            );
        }
    }
}
