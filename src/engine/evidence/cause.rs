//! Recognises beginners' usual mistakes. It has no say in a verdict.

use std::io;

use crate::compare::{Comparison, Mode};
use crate::engine::Spool;
use crate::model::{Case, CaseResult, Cause, Verdict};

const PAST_END_SIGNS: [&str; 9] = [
    "EOFError",
    "NoSuchElementException: No line found",
    "java.util.NoSuchElementException\n\tat java.base/java.util.Scanner",
    "java.util.NoSuchElementException\n\tat java.util.Scanner",
    "BufferedReader.readLine()\" is null",
    "Cannot parse null string",
    "ReadAfterEOFException",
    "End_of_file",
    "hGetLine: end of file",
];
const RECURSION_SIGNS: [&str; 8] = [
    "RecursionError",
    "StackOverflow",
    "stack overflow",
    "stack-overflow",
    "Stack_overflow",
    "has overflowed its stack",
    "Maximum call stack size exceeded",
    "stack level too deep",
];
/// Every usual output buffer is a multiple of this.
const BUFFER_BYTES: u64 = 4096;
/// A longer output is not searched for prompts.
const MAX_SEARCHED_BYTES: u64 = 64 << 10;

/// `printed` holds the answer and the output, if the program was to print that on standard output.
pub fn likely_cause(
    case: &Case,
    result: &CaseResult,
    stderr: &str,
    printed: Option<[&Spool; 2]>,
    reports_out_of_memory: bool,
) -> Option<Cause> {
    let says = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
    match result.verdict {
        Verdict::RunTimeError if says(&PAST_END_SIGNS) => Some(Cause::ReadPastEnd),
        Verdict::RunTimeError | Verdict::MemoryLimit if says(&RECURSION_SIGNS) => Some(Cause::Recursion),
        // The stack may grow to the memory limit, and then the program is stopped without a word.
        Verdict::MemoryLimit if !reports_out_of_memory => Some(Cause::MemoryOrRecursion),
        Verdict::WrongAnswer => {
            let [answer, output] = printed?;
            let differs_at_end =
                result.difference.as_ref().is_some_and(|[_, place]| place.end == output.len());
            match output.len() {
                0 => Some(Cause::NoOutput),
                length if length % BUFFER_BYTES == 0 && length < answer.len() && differs_at_end => {
                    Some(Cause::CutShort)
                }
                _ if result.difference.is_some()
                    && has_prompt(&case.settings.comparison, answer, output)? =>
                {
                    Some(Cause::Prompt)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn has_prompt(comparison: &Comparison, answer: &Spool, output: &Spool) -> Option<bool> {
    if matches!(comparison.mode, Mode::LastNumber | Mode::LastNumbers | Mode::LastTokens) {
        return None;
    }
    let read = |text: &Spool| {
        (text.len() <= MAX_SEARCHED_BYTES).then(|| io::read_to_string(text.reader().ok()?).ok())?
    };
    let (answer, output) = (read(answer)?, read(output)?);
    let letters = |text: &str| text.chars().filter(|letter| letter.is_alphabetic()).count();
    let marks = |text: &str| text.matches([':', '?']).count();
    let passes = |mode| {
        let lenient = Comparison { mode, ..comparison.clone() };
        lenient.compare(answer.as_bytes(), output.as_bytes()).is_ok_and(|compared| compared.accepted)
    };
    let has_only_numbers = letters(&answer) == 0;
    Some(
        letters(&output) > letters(&answer)
            && (marks(&output) > marks(&answer)
                || passes(Mode::LastTokens)
                || (has_only_numbers && passes(Mode::LastNumbers))),
    )
}
