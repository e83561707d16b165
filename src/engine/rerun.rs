//! Gives a case whose failure may be the machine's doing a second run, with nothing else running.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use parking_lot::RwLock;

use super::runner::CaseRun;
use super::verdict::NEAR_MISS;
use super::{Judge, WallLimit};
use crate::base::units::Limits;
use crate::model::{CaseResult, Rerun, Verdict};
use crate::sandbox::{Exit, OomWatcher, Stop, Termination};

const TOO_BUSY: &str = "the machine is too busy to time this case; judge again when it is quieter";

/// Why a failure may be the machine's doing. `was_short_of_memory` reads a kernel counter, so it is asked last.
pub fn rerun_reason(
    verdict: Verdict,
    exit: &Exit,
    limits: Limits,
    mut was_short_of_memory: impl FnMut() -> bool,
) -> Option<Rerun> {
    match verdict {
        Verdict::TimeLimit => of_timing(exit, limits),
        // The victim may have been a child, whose parent then printed something wrong.
        Verdict::RunTimeError | Verdict::WrongAnswer if was_short_of_memory() => Some(Rerun::ShortOfMemory),
        Verdict::RunTimeError => exit.termination.suggests_kill().then_some(Rerun::Killed),
        _ => None,
    }
}

fn of_timing(exit: &Exit, limits: Limits) -> Option<Rerun> {
    match exit.termination {
        Termination::Stopped(Stop::Wall) => {
            (exit.starved && exit.usage.cpu <= limits.cpu).then_some(Rerun::Starved)
        }
        Termination::Stopped(_) => None,
        _ => (limits.cpu < exit.usage.cpu && exit.usage.cpu < limits.cpu.mul_f64(NEAR_MISS))
            .then_some(Rerun::NearMiss),
    }
}

/// The runs and builds behind one gate share the machine, and a second run has it alone. The judge has one gate,
/// but each job of a pool has its own.
#[derive(Default)]
pub struct ExclusiveGate(RwLock<()>);

impl ExclusiveGate {
    pub fn shared<T>(&self, work: impl FnOnce() -> T) -> T {
        let _guard = self.0.read();
        work()
    }

    fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _guard = self.0.write();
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
    /// Calls `run` once, and again if it fails in a way that may be the machine's doing.
    pub fn run_with_reruns(&self, history: &RerunHistory, run: impl FnMut(WallLimit) -> CaseRun) -> CaseRun {
        self.gate.run_with_reruns(history, run)
    }
}

impl ExclusiveGate {
    pub fn run_with_reruns(
        &self,
        history: &RerunHistory,
        mut run: impl FnMut(WallLimit) -> CaseRun,
    ) -> CaseRun {
        // Most likely it is too slow again, and waiting longer shows that without a second run.
        let wall_limit =
            if history.computes_too_long.load(SeqCst) { WallLimit::Extended } else { WallLimit::Normal };
        let first = self.shared(|| run(wall_limit));
        let Some(mut reason) = first.rerun_reason.filter(|&reason| !history.confirms(reason)) else {
            return history.record(first);
        };
        self.alone(|| {
            if history.confirms(reason) {
                return first;
            }
            tracing::debug!("running {} again, since {}", first.result.name, reason.explanation());
            let mut last = run(WallLimit::Extended);
            // A run that was meant to time the program, and was disturbed in another way, has shown nothing.
            let is_disturbed =
                |&new: &Rerun| reason.is_about_time() && new != reason && new != Rerun::NearMiss;
            if let Some(new) = last.rerun_reason.filter(is_disturbed) {
                (reason, last) = (new, run(WallLimit::Extended));
            }
            let fault = match last.rerun_reason {
                Some(Rerun::Starved) => Some(TOO_BUSY),
                Some(Rerun::ShortOfMemory) => Some(OomWatcher::MESSAGE),
                _ => None,
            };
            if let Some(message) = fault {
                last.result = CaseResult::new(&last.result.name, Verdict::JudgeError, message);
            }
            last.result.rerun = Some(reason);
            history.record(last)
        })
    }
}

impl RerunHistory {
    /// Whether the submission has already shown that such a failure is its own.
    fn confirms(&self, reason: Rerun) -> bool {
        match reason {
            Rerun::NearMiss => self.too_slow.load(SeqCst),
            Rerun::Killed => self.kills_itself.load(SeqCst),
            Rerun::Starved | Rerun::ShortOfMemory => false,
        }
    }

    fn record(&self, run: CaseRun) -> CaseRun {
        if run.result.verdict == Verdict::TimeLimit {
            self.too_slow.store(true, SeqCst);
            self.computes_too_long.fetch_or(run.over_cpu_limit, SeqCst);
        }
        self.kills_itself.fetch_or(run.rerun_reason == Some(Rerun::Killed), SeqCst);
        run
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rerun::*;
    use crate::model::Verdict::*;

    const DISTURBANCES: [(Verdict, Rerun); 3] =
        [(TimeLimit, Starved), (RunTimeError, Killed), (RunTimeError, ShortOfMemory)];

    /// Judges one case whose runs end as `script` says. Every run in it must take place.
    fn judge(history: &RerunHistory, script: &[(Verdict, Option<Rerun>)]) -> (Verdict, Option<Rerun>) {
        let (gate, mut runs) = (ExclusiveGate::default(), script.iter().enumerate());
        let judged = gate.run_with_reruns(history, |_| {
            let (run, &(verdict, reason)) = runs.next().expect("one run too many");
            assert_eq!(gate.0.try_read().is_none(), run > 0, "all but the first run are alone");
            CaseRun {
                result: CaseResult::new("1", verdict, ""),
                rerun_reason: reason,
                over_cpu_limit: false,
                checker_timed_out: false,
                output: Default::default(),
            }
        });
        assert_eq!(runs.next(), None);
        (judged.result.verdict, judged.result.rerun)
    }

    #[test]
    fn the_second_run_is_the_one_that_counts() {
        let history = RerunHistory::default();
        for reason in [NearMiss, Starved] {
            assert_eq!(
                judge(&history, &[(TimeLimit, Some(reason)), (Accepted, None)]),
                (Accepted, Some(reason))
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
        let history = RerunHistory::default();
        assert_eq!(judge(&history, &[(TimeLimit, Some(NearMiss)); 2]), (TimeLimit, Some(NearMiss)));
        assert_eq!(judge(&history, &[(TimeLimit, Some(NearMiss))]), (TimeLimit, None));
    }

    #[test]
    fn a_disturbed_run_is_repeated_even_after_a_confirmed_time_limit() {
        let history = RerunHistory::default();
        judge(&history, &[(TimeLimit, None)]);
        for (verdict, reason) in DISTURBANCES {
            let script = [(verdict, Some(reason)), (Accepted, None)];
            assert_eq!(judge(&history, &script), (Accepted, Some(reason)));
        }
    }

    #[test]
    fn a_killed_run_is_repeated_until_one_is_confirmed() {
        let (history, killed) = (RerunHistory::default(), (RunTimeError, Some(Killed)));
        assert_eq!(judge(&history, &[killed; 2]), killed);
        assert_eq!(judge(&history, &[killed]), (RunTimeError, None));
    }

    #[test]
    fn a_disturbed_run_does_not_confirm_a_near_miss() {
        for (verdict, reason) in DISTURBANCES {
            let script = [(TimeLimit, Some(NearMiss)), (verdict, Some(reason)), (Accepted, None)];
            assert_eq!(judge(&RerunHistory::default(), &script), (Accepted, Some(reason)));
        }
    }

    #[test]
    fn being_starved_or_short_of_memory_twice_is_the_machines_fault() {
        for (verdict, reason) in [(TimeLimit, Starved), (RunTimeError, ShortOfMemory)] {
            assert_eq!(
                judge(&RerunHistory::default(), &[(verdict, Some(reason)); 2]),
                (JudgeError, Some(reason))
            );
        }
    }

    #[test]
    fn an_oom_kill_earns_a_rerun_unless_a_limit_explains_the_failure() {
        let table = [
            (RunTimeError, Termination::Signalled(libc::SIGKILL), Some(Rerun::ShortOfMemory)),
            (RunTimeError, Termination::Exited(1), Some(Rerun::ShortOfMemory)),
            (WrongAnswer, Termination::Exited(0), Some(Rerun::ShortOfMemory)),
            (MemoryLimit, Termination::Signalled(libc::SIGKILL), None),
            (TimeLimit, Termination::Stopped(Stop::Cpu), None),
        ];
        for (verdict, termination, expected) in table {
            let exit = Exit {
                termination,
                usage: Default::default(),
                stderr: Vec::new(),
                starved: false,
                waited: Default::default(),
            };
            assert_eq!(rerun_reason(verdict, &exit, Limits::GENEROUS, || true), expected, "{verdict:?}");
        }
    }
}
