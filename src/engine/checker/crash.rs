//! Tells a crash from a rejection where both exit with 1 or 2, as they do in testlib's convention.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::engine::Spool;

/// A line that a runtime prints as a program dies. A checker may be prebuilt, so its language is no guide.
const REPORTS: [&str; 14] = [
    // Python
    r"^Traceback \(most recent call last\)|^(Syntax|Indentation|Tab)Error: |: can't open file '",
    // The JVM
    r"^Exception in thread |^Error: (Could not find or load main class|Unable to access jarfile) ",
    // Go
    r"^goroutine \d+ .*\]:$|^fatal error: ",
    // Node.js
    r"^Node\.js v\d|^ +at .*:\d+:\d+\)?$",
    // Mono and .NET
    r"^Unhandled [Ee]xception[:.]",
    // Ruby
    r"^\S+:\d+:in [`'].*': ",
    // Haskell
    r"^\S+: (Prelude\.|Uncaught exception )|^(CallStack \(from HasCallStack\)|HasCallStack backtrace):",
    // Pascal
    r"^Runtime error \d+ at |^An unhandled exception occurred at ",
    // OCaml
    r"^Fatal error: exception ",
    // Lua
    r"^stack traceback:",
    // Perl
    r"^(Died|Can't .*|Undefined subroutine .*|Illegal .*|syntax error) at .* line \d+",
    // The sanitizers of C and C++
    r"^==\d+==ERROR: \w+Sanitizer",
    // Shells. A failed `[` is left out, since a script goes on after it.
    r"^\S*(/\S+|\.(ba)?sh): (line )?\d+: (Illegal number|arithmetic expression|.*([Ss]yntax error|[Bb]ad substitution|unbound variable|parameter not set|division by 0|not found$))",
    // Shells, when someone else has killed a child
    r"^(\S+: line \d+: +\d+ )?(Killed|Terminated)($|  )",
];
/// A checker that says this has decided, whatever else it printed.
const REJECTIONS: [&str; 2] = ["wrong answer", "wrong output format"];

/// A checker may quote the `output` that it rejects, so nothing that is in that counts.
pub fn is_reported(stderr: &[u8], output: &Spool) -> bool {
    static REPORT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&REPORTS.join("|")).expect("the patterns are tested"));
    // A report comes last. Debug output before it may be megabytes.
    const SEARCHED: usize = 16 << 10;
    // Each costs a reading of the output.
    const MAX_TRIED: usize = 4;
    let text = String::from_utf8_lossy(stderr);
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(SEARCHED))..];
    !text.lines().any(|line| REJECTIONS.iter().any(|opening| line.starts_with(opening)))
        && end
            .lines()
            .filter_map(|line| REPORT.find(line))
            .take(MAX_TRIED)
            .any(|sign| !output.has_in_a_line(sign.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_runtimes_print_as_they_die_is_a_crash() {
        for stderr in [
            "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nValueError: x\n",
            "  File \"a.py\", line 1\n    def (\n        ^\nSyntaxError: invalid syntax\n",
            "Error: Could not find or load main class Check\n",
            "panic: runtime error: index out of range [1] with length 0\n\ngoroutine 1 [running]:\n",
            "TypeError: Cannot read properties of null\n    at Object.<anonymous> (/a.js:1:6)\n",
            "a.js:1\nthrow \"boo\"\n^\nboo\n\nNode.js v20.20.2\n",
            "\nUnhandled Exception:\nSystem.FormatException: Input string was not in a correct format.\n",
            "a.rb:1:in `<main>': undefined method `foo' for nil:NilClass (NoMethodError)\n",
            "main: Prelude.read: no parse\n",
            "Runtime error 2 at $00000000004010C9\n",
            "Died at a.pl line 1.\n",
            "a.sh: line 1: x: unbound variable\n",
            "Killed\n",
            "a.sh: line 1:  4711 Killed                  sleep 9\n",
            "a.sh: 1: arithmetic expression: division by zero: \"1/0\"\n",
        ] {
            assert!(is_reported(format!("checking\n{stderr}").as_bytes(), &Spool::default()), "{stderr}");
        }
    }

    #[test]
    fn a_rejection_is_none_even_if_it_quotes_one() {
        for stderr in [
            "",
            "line 3: expected 5, got panic: 4\n",
            "wrong answer the output was\nTraceback (most recent call last):\n",
            "a.sh: line 1: [: abc: integer expression expected\n",
            "a.sh: 1: [: Illegal number: abc\n",
            "expected 5 at check.pl line 9.\n",
            "Killed by the dragon in round 3\n",
            "WA: line 1: token 3 not found\n",
            "got 5\nfatal error: 6\n",
        ] {
            let output = Spool::Memory(b"5\nfatal error: 6\n".to_vec());
            assert!(!is_reported(stderr.as_bytes(), &output), "{stderr}");
        }
    }
}
