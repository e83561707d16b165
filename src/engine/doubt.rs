//! Tells when a failure may be the machine's doing, and not the program's.

use crate::base::units::Limits;
use crate::model::{Rerun, Verdict};
use crate::sandbox::{Exit, Stop, Termination};

/// A program runs on to this multiple of the CPU limit, so that a near miss can be told from a clear one.
pub const NEAR_MISS: f64 = 1.1;

/// `was_short_of_memory` is asked only where it matters, since that costs a look at the kernel.
pub fn doubt(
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::*;

    #[test]
    fn a_shortage_of_memory_casts_doubt_on_what_no_limit_explains() {
        let table = [
            (RunTimeError, Termination::Signalled(libc::SIGKILL), Some(Rerun::ShortOfMemory)),
            (RunTimeError, Termination::Exited(1), Some(Rerun::ShortOfMemory)),
            (WrongAnswer, Termination::Exited(0), Some(Rerun::ShortOfMemory)),
            (MemoryLimit, Termination::Signalled(libc::SIGKILL), None),
            (TimeLimit, Termination::Stopped(Stop::Cpu), None),
        ];
        for (verdict, ending, expected) in table {
            let exit =
                Exit { termination: ending, usage: Default::default(), stderr: Vec::new(), starved: false };
            assert_eq!(doubt(verdict, &exit, Limits::GENEROUS, || true), expected, "{verdict:?}");
        }
    }
}
