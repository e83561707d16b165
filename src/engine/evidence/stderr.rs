//! Picks the lines of stderr that tell why a program failed.

use super::window::start_of;
use crate::base::units::show_count;

const HEAD_LINES: usize = 6;
const TAIL_LINES: usize = 6;
/// From the line that names an error, which debug output and a long trace may hide between them.
const ERROR_LINES: usize = 4;
const WIDTH: usize = 200;
/// How the reports start that put the error before the trace: the sanitizers', Java's, Rust's, Go's and .NET's.
const ERROR_SIGNS: [&str; 8] = [
    "==ERROR: ",
    ": runtime error: ",
    "Exception in thread ",
    " panicked at ",
    "panic: ",
    "fatal error: ",
    "Unhandled Exception",
    "Error: ",
];

pub fn stderr_excerpt(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr.trim_ascii_end());
    let count = text.lines().count();
    let error = text.lines().position(|line| ERROR_SIGNS.iter().any(|sign| line.contains(sign))).unwrap_or(0);
    let (mut shown, mut next) = (Vec::new(), 0);
    for (index, line) in text.lines().enumerate() {
        if index < HEAD_LINES || index + TAIL_LINES >= count || (error..error + ERROR_LINES).contains(&index)
        {
            shown.extend((index > next).then(|| format!("… {} left out", show_count(index - next, "line"))));
            shown.push(start_of(line, WIDTH));
            next = index + 1;
        }
    }
    shown.join("\n")
}

#[test]
fn the_error_is_shown_between_debug_output_and_a_long_trace() {
    let stderr =
        format!("{}Exception in thread main: Oops\n{}", "debug\n".repeat(100), "\tat f\n".repeat(100));
    let [debug, trace] = ["debug\n", "\tat f\n"];
    let expected = format!(
        "{}… 94 lines left out\nException in thread main: Oops\n{}… 91 lines left out\n{}",
        debug.repeat(6),
        trace.repeat(3),
        trace.repeat(6)
    );
    assert_eq!(stderr_excerpt(stderr.as_bytes()), expected.trim_end());
}
