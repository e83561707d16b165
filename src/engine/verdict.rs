//! Makes a verdict of how a program ended and what it used. No other code gives `TLE`, `MLE`, `OLE` or `RTE`.

use super::evidence::stderr_excerpt;
use crate::base::units::{Limits, Usage, show_size, show_time};
use crate::model::{CaseResult, Verdict};
use crate::sandbox::{Exit, Stop, Termination};

/// A program runs on to this multiple of the CPU limit, so that a near miss can be told from a clear one.
pub const NEAR_MISS: f64 = 1.1;
/// An accepted case that used this share of the CPU limit is flagged.
const NEAR_LIMIT: f64 = 0.8;

/// What runtimes print when a file that they need is not there.
const MISSING_FILE_SIGNS: [&str; 9] = [
    "No such file or directory",
    "Permission denied",
    "FileNotFound",
    "NoSuchFile",
    "No module named",
    "Cannot find module",
    "Could not find or load main class",
    "ENOENT",
    ": not found",
];

/// A verdict that a run earns whatever it printed, and why.
pub type Failure = (Verdict, String);

/// `None` if it ended well.
///
/// `out_of_memory` is whether its runtime said so on stderr.
pub fn classify(exit: &Exit, limits: Limits, overhead: u64, out_of_memory: bool) -> Option<Failure> {
    let (time, memory) = (|| show_time(limits.cpu), || show_size(limits.memory));
    let too_large = || (Verdict::MemoryLimit, format!("used more than the memory limit of {}", memory()));
    Some(match exit.termination {
        Termination::Stopped(Stop::Memory) => too_large(),
        Termination::Stopped(Stop::Output) => (
            Verdict::OutputLimit,
            format!("printed more than the output limit of {}", show_size(limits.output)),
        ),
        _ if exit.usage.memory.saturating_sub(overhead) > limits.memory => too_large(),
        Termination::Stopped(Stop::Cpu) => {
            (Verdict::TimeLimit, format!("stopped past the time limit of {}", time()))
        }
        _ if exit.usage.cpu > limits.cpu => (Verdict::TimeLimit, took_too_long(exit.usage, limits)),
        Termination::Stopped(Stop::Wall) => out_of_wall_time(exit, limits),
        _ if exit.usage.wall > limits.wall() && !exit.starved => out_of_wall_time(exit, limits),
        Termination::Exited(0) => return None,
        Termination::Exited(_) | Termination::Signalled(_) if out_of_memory => (
            Verdict::MemoryLimit,
            with_stderr(format!("ran out of memory under the limit of {}", memory()), exit),
        ),
        termination => (Verdict::RunTimeError, with_stderr(describe(termination), exit)),
    })
}

/// `OLE` if stderr takes a run that `printed` so many bytes on stdout past the limit.
pub fn of_all_output(exit: &Exit, printed: u64, limits: Limits) -> Option<Failure> {
    (!exit.stderr.is_empty() && printed + exit.stderr.len() as u64 > limits.output).then(|| {
        let limit = show_size(limits.output);
        (Verdict::OutputLimit, format!("printed more than the output limit of {limit}, counting stderr"))
    })
}

/// What a result under the limits `then` says of a run under the limits `now`, which differ only in time.
/// `None` where only a new run can tell.
pub fn carry_over(result: &CaseResult, then: Limits, now: Limits) -> Option<CaseResult> {
    let message = match result.verdict {
        Verdict::Skipped => return None,
        Verdict::TimeLimit if then.cpu == now.cpu => result.message.clone(),
        Verdict::TimeLimit if then.cpu > now.cpu => {
            format!("over the time limit of {}, and over {} too", show_time(now.cpu), show_time(then.cpu))
        }
        Verdict::TimeLimit => return None,
        _ if result.usage.cpu > now.cpu || result.usage.wall > now.wall() => return None,
        _ => result.message.clone(),
    };
    Some(CaseResult { message, near_limit: is_near_limit(result, now), ..result.clone() })
}

/// The message of a `TLE`, if a run that had more time ended by itself after more than a near miss of `limits`.
pub fn clear_miss(result: &CaseResult, limits: Limits) -> Option<String> {
    let has_ended =
        matches!(result.verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::RunTimeError);
    (has_ended && result.usage.cpu >= limits.cpu.mul_f64(NEAR_MISS))
        .then(|| took_too_long(result.usage, limits))
}

fn took_too_long(usage: Usage, limits: Limits) -> String {
    format!("took {}, over the time limit of {}", show_time(usage.cpu), show_time(limits.cpu))
}

pub fn is_near_limit(result: &CaseResult, limits: Limits) -> bool {
    result.verdict == Verdict::Accepted && result.usage.cpu >= limits.cpu.mul_f64(NEAR_LIMIT)
}

fn out_of_wall_time(exit: &Exit, limits: Limits) -> Failure {
    let (wall, cpu) = (show_time(limits.wall()), show_time(exit.usage.cpu));
    let state = if exit.starved { "waiting for a processor" } else { "idle (sleeping, blocked or stopped)" };
    (Verdict::TimeLimit, format!("{state} past the wall limit of {wall}, with {cpu} of CPU used"))
}

/// Such as `exited with code 1`.
pub fn describe(termination: Termination) -> String {
    match termination {
        Termination::Exited(code) => format!("exited with code {code}"),
        Termination::Signalled(signal) => {
            let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
            let meaning = match signal {
                libc::SIGSEGV | libc::SIGBUS => ": a bad memory access, or a stack overflow",
                libc::SIGABRT => ": it aborted",
                libc::SIGFPE => ": an arithmetic error, such as a division by zero",
                libc::SIGILL | libc::SIGTRAP => ": an illegal instruction, as after a missing return",
                libc::SIGXFSZ => ": it wrote too large a file",
                _ => "",
            };
            format!("was killed by {name} ({signal}){meaning}")
        }
        Termination::Stopped(Stop::Cpu | Stop::Wall) => "ran out of time".to_owned(),
        Termination::Stopped(Stop::Memory) => "ran out of memory".to_owned(),
        Termination::Stopped(Stop::Output) => "printed too much".to_owned(),
        Termination::Stopped(Stop::Processes) => {
            format!("went past the limit of {} processes and threads", crate::sandbox::MAX_PROCESSES)
        }
        Termination::Stopped(Stop::Scratch) => format!(
            "went past the limit of {} or {} files in scratch space",
            show_size(crate::sandbox::MAX_SCRATCH_BYTES),
            crate::sandbox::MAX_SCRATCH_FILES
        ),
        Termination::Stopped(Stop::Asked) => "was stopped".to_owned(),
    }
}

/// Adds an excerpt of stderr, if there is any, below a message.
pub fn with_stderr(message: String, exit: &Exit) -> String {
    match stderr_excerpt(&exit.stderr) {
        lines if lines.is_empty() => message,
        lines => format!("{message}\n{lines}"),
    }
}

pub fn suggests_hidden_file(stderr: &str) -> bool {
    MISSING_FILE_SIGNS.iter().any(|sign| stderr.contains(sign))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::base::units::MIB;

    fn verdict(
        termination: Termination,
        [cpu, wall, memory]: [u64; 3],
        out_of_memory: bool,
    ) -> Option<Verdict> {
        let usage = Usage {
            cpu: Duration::from_millis(cpu),
            wall: Duration::from_millis(wall),
            memory: memory * MIB,
        };
        let exit =
            Exit { termination, usage, stderr: Vec::new(), starved: false, waited: Default::default() };
        let limits = Limits { cpu: Duration::from_secs(1), memory: 256 * MIB, output: MIB };
        classify(&exit, limits, 0, out_of_memory).map(|(verdict, _)| verdict)
    }

    #[test]
    fn limits_are_inclusive_and_outrank_a_clean_exit() {
        assert_eq!(verdict(Termination::Exited(0), [1000, 3000, 256], false), None);
        assert_eq!(verdict(Termination::Exited(0), [1001, 1001, 1], false), Some(Verdict::TimeLimit));
        assert_eq!(verdict(Termination::Exited(0), [1, 3001, 1], false), Some(Verdict::TimeLimit));
        assert_eq!(verdict(Termination::Exited(0), [1, 1, 257], false), Some(Verdict::MemoryLimit));
    }

    #[test]
    fn a_crash_is_out_of_memory_only_when_measured_or_reported() {
        let crash = Termination::Signalled(libc::SIGSEGV);
        assert_eq!(verdict(crash, [1, 1, 1], false), Some(Verdict::RunTimeError));
        assert_eq!(
            verdict(Termination::Signalled(libc::SIGKILL), [1, 1, 1], false),
            Some(Verdict::RunTimeError)
        );
        assert_eq!(verdict(crash, [1, 1, 300], false), Some(Verdict::MemoryLimit));
        assert_eq!(verdict(Termination::Exited(1), [1, 1, 1], true), Some(Verdict::MemoryLimit));
        assert_eq!(verdict(Termination::Exited(0), [1, 1, 1], true), None);
    }
}
