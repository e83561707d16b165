//! Tells a crash from a rejection where both exit with 1 or 2, as they do in testlib's convention.

use regex_lite::Regex;

use crate::engine::Spool;
use crate::sandbox::{Exit, Termination};

/// A checker that says this has decided, whatever else it printed.
const REJECTIONS: [&str; 2] = ["wrong answer", "wrong output format"];

/// Whether stderr matches one of the `patterns`. Text that is quoted from the rejected `output` does not count.
pub fn is_reported(patterns: &[String], exit: &Exit, output: &Spool) -> bool {
    // A report comes last. Debug output before it may be megabytes.
    const SEARCHED: usize = 16 << 10;
    // Each costs a reading of the output.
    const MAX_TRIED: usize = 4;
    let text = String::from_utf8_lossy(&exit.stderr);
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(SEARCHED))..];
    let has_decided = text.lines().any(|line| REJECTIONS.iter().any(|opening| line.starts_with(opening)));
    if has_decided || patterns.is_empty() || !matches!(exit.termination, Termination::Exited(1 | 2)) {
        return false;
    }
    let Ok(report) = Regex::new(&Vec::from_iter(patterns.iter().map(|one| format!("(?:{one})"))).join("|"))
    else {
        return false;
    };
    let mut found = end.lines().filter_map(|line| report.find(line)).take(MAX_TRIED);
    found.any(|sign| !output.has_in_a_line(sign.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::language::Languages;

    fn is_reported(stderr: &[u8], output: &Spool) -> bool {
        let (termination, usage) = (Termination::Exited(1), Default::default());
        let exit =
            Exit { termination, usage, stderr: stderr.into(), starved: false, waited: Default::default() };
        super::is_reported(Languages::with_overrides("").crash_reports(), &exit, output)
    }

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
