//! Gives a case whose failure may be the machine's doing a second run, with nothing else running.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{PoisonError, RwLock};

use super::Judge;
use crate::outcome::{CaseResult, Rerun};
use crate::run::{Patience, Trial};
use crate::sandbox::Shortage;
use crate::verdict::Verdict;

const TOO_BUSY: &str = "the machine is too busy to time this case; judge again when it is quieter";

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
    kills_itself: AtomicBool,
}

impl Judge {
    /// Calls `run` once, and again if it fails in a way that is in doubt and that the submission is not known for.
    pub fn run_fairly(&self, record: &Record, run: impl FnMut(Patience) -> Trial) -> Trial {
        self.turns.run_fairly(record, run)
    }
}

impl Turns {
    fn run_fairly(&self, record: &Record, mut run: impl FnMut(Patience) -> Trial) -> Trial {
        // Most likely it is too slow again, and waiting longer shows that without a second run.
        let patience = if record.computes_too_long.load(SeqCst) { Patience::Long } else { Patience::Usual };
        let first = self.shared(|| run(patience));
        let Some(mut doubt) = first.doubt.filter(|&doubt| !record.settles(doubt)) else {
            return record.note(first);
        };
        self.alone(|| {
            if record.settles(doubt) {
                return first;
            }
            let mut last = run(Patience::Long);
            // A run that was meant to time the program, and met with another mishap, has shown nothing.
            let is_mishap = |&new: &Rerun| doubt.is_about_time() && new != doubt && new != Rerun::NearMiss;
            if let Some(new) = last.doubt.filter(is_mishap) {
                (doubt, last) = (new, run(Patience::Long));
            }
            let fault = match last.doubt {
                Some(Rerun::Starved) => Some(TOO_BUSY),
                Some(Rerun::ShortOfMemory) => Some(Shortage::COMPLAINT),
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

impl Record {
    /// Whether the submission has already shown that such a failure is its own.
    fn settles(&self, doubt: Rerun) -> bool {
        match doubt {
            Rerun::NearMiss => self.too_slow.load(SeqCst),
            Rerun::Killed => self.kills_itself.load(SeqCst),
            Rerun::Starved | Rerun::ShortOfMemory => false,
        }
    }

    fn note(&self, trial: Trial) -> Trial {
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
    use crate::outcome::Rerun::*;
    use crate::verdict::Verdict::*;

    const MISHAPS: [(Verdict, Rerun); 3] =
        [(TimeLimit, Starved), (RunTimeError, Killed), (RunTimeError, ShortOfMemory)];

    /// Judges one case whose runs end as `script` says. Every run in it must take place.
    fn judge(record: &Record, script: &[(Verdict, Option<Rerun>)]) -> (Verdict, Option<Rerun>) {
        let (turns, mut runs) = (Turns::default(), script.iter().enumerate());
        let trial = turns.run_fairly(record, |_| {
            let (run, &(verdict, doubt)) = runs.next().expect("one run too many");
            assert_eq!(turns.0.try_read().is_err(), run > 0, "all but the first run are alone");
            Trial {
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
        let record = Record::default();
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
            assert_eq!(judge(&Record::default(), &[(verdict, None)]), (verdict, None));
        }
    }

    #[test]
    fn a_near_miss_is_not_run_again_after_a_confirmed_time_limit() {
        let record = Record::default();
        assert_eq!(judge(&record, &[(TimeLimit, Some(NearMiss)); 2]), (TimeLimit, Some(NearMiss)));
        assert_eq!(judge(&record, &[(TimeLimit, Some(NearMiss))]), (TimeLimit, None));
    }

    #[test]
    fn a_mishap_is_doubted_even_after_a_confirmed_time_limit() {
        let record = Record::default();
        judge(&record, &[(TimeLimit, None)]);
        for (verdict, doubt) in MISHAPS {
            let script = [(verdict, Some(doubt)), (Accepted, None)];
            assert_eq!(judge(&record, &script), (Accepted, Some(doubt)));
        }
    }

    #[test]
    fn a_kill_is_doubted_until_one_is_confirmed() {
        let (record, killed) = (Record::default(), (RunTimeError, Some(Killed)));
        assert_eq!(judge(&record, &[killed; 2]), killed);
        assert_eq!(judge(&record, &[killed]), (RunTimeError, None));
    }

    #[test]
    fn a_mishap_does_not_settle_a_near_miss() {
        for (verdict, doubt) in MISHAPS {
            let script = [(TimeLimit, Some(NearMiss)), (verdict, Some(doubt)), (Accepted, None)];
            assert_eq!(judge(&Record::default(), &script), (Accepted, Some(doubt)));
        }
    }

    #[test]
    fn being_starved_or_short_of_memory_twice_is_the_machines_fault() {
        for (verdict, doubt) in [(TimeLimit, Starved), (RunTimeError, ShortOfMemory)] {
            assert_eq!(judge(&Record::default(), &[(verdict, Some(doubt)); 2]), (JudgeError, Some(doubt)));
        }
    }
}
