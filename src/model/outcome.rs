//! The result of judging a submission, which every report renders.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::Level;
use crate::base::units::{Limits, Usage};
use crate::compare::Precision;
use crate::model::Verdict;

/// May end the first line of a case's message. It is for whoever runs the judge, and not for a contestant.
pub const HIDDEN_FILE_HINT: &str = "; if it needs a file that the sandbox hides, add --expose PATH";

#[derive(Debug, Clone)]
pub struct Outcome {
    pub problem: String,
    pub submission: String,
    /// Its key in the language table, unless it came prebuilt.
    pub language: Option<String>,
    pub sandbox: Level,
    /// As applied: measured if inferred, and scaled for the language.
    pub limits: Limits,
    pub verdict: Verdict,
    pub score: Score,
    /// What the compiler said, also when it succeeded.
    pub compile_message: String,
    /// Why the verdict is `JE`, when no single case is the reason.
    pub fault: Option<String>,
    /// One for each of the problem's cases, in its order.
    pub cases: Vec<CaseResult>,
    pub notices: Vec<String>,
    /// What was guessed about the problem and the submission. They are shown, but not stored.
    pub guesses: Vec<String>,
}

impl Outcome {
    /// The first reason why the verdict is `JE`.
    pub fn judge_error(&self) -> Option<&str> {
        let in_a_case = || self.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
        self.fault.as_deref().or_else(|| Some(&in_a_case()?.message))
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Score {
    pub earned: f64,
    /// Infinite where the problem sets no bound.
    pub max: f64,
    /// The verdict by a package's own rules, under which a partial score can be `AC`.
    pub package_verdict: Option<Verdict>,
    pub groups: Vec<GroupResult>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: f64,
    /// Indices into `Outcome::cases`.
    pub cases: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    /// Why it failed, or what the checker said. It may hold a program's text, unescaped.
    pub message: String,
    pub points: Option<Points>,
    /// Why it was run a second time, alone. The result is that of the second run.
    pub rerun: Option<Rerun>,
    /// Whether it was accepted with little of the time limit to spare.
    pub near_limit: bool,
    /// Whether an earlier `verify` or `run --watch` found it, so that its times are not of this one.
    #[serde(skip)]
    pub is_reused: bool,
    /// Whether only letter case or an integer's spelling kept it from being the answer.
    pub forgiven: bool,
    pub precision: Precision,
    /// The bytes of the answer, and of the output, at which a built-in checker found them to differ.
    #[serde(skip)]
    pub difference: Option<[Range<u64>; 2]>,
    /// Kept for failures only, unless the job asks for whole evidence or every transcript.
    pub evidence: Option<Box<Evidence>>,
}

impl CaseResult {
    /// A result with nothing measured.
    pub fn new(name: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            usage: Usage::default(),
            message: message.into(),
            points: None,
            rerun: None,
            near_limit: false,
            is_reused: false,
            forgiven: false,
            precision: Precision::default(),
            difference: None,
            evidence: None,
        }
    }
}

/// What a checker awarded. Whether that is allowed, or required, is for the scoring to say.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Points {
    /// From `score.txt`, or testlib's `points`.
    Absolute(f64),
    /// A share of the case's worth: from `score_multiplier.txt`, or a CMS checker.
    Fraction(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rerun {
    /// It missed the CPU limit by under 10%.
    NearMiss,
    /// It ran out of wall time while waiting for a processor.
    Starved,
    /// It ended as a program does that someone else kills.
    Killed,
    /// It failed, and the kernel had killed some process for want of memory.
    ShortOfMemory,
}

impl Rerun {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::NearMiss => "it missed the time limit by under 10%",
            Self::Starved => "it ran out of wall time while waiting for a processor",
            Self::Killed => "it may have been killed from outside",
            Self::ShortOfMemory => "the kernel killed some process for lack of memory meanwhile",
        }
    }

    pub fn is_about_time(self) -> bool {
        matches!(self, Self::NearMiss | Self::Starved)
    }
}

/// Excerpts that show a failure. They are a program's text, unescaped.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub input: String,
    pub expected: String,
    pub output: String,
    pub stderr: String,
    /// An interactive exchange, from a replay that had no say in the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// Where `expected` and `output` first differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_mark: Option<Mark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_mark: Option<Mark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
}

/// A place in an excerpt, in characters from its start. An empty one is between two characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub start: usize,
    pub end: usize,
}

impl Mark {
    /// The text before it, in it and after it.
    pub fn split(self, text: &str) -> [&str; 3] {
        let offset = |chars: usize| text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at);
        let (start, end) = (offset(self.start), offset(self.end.max(self.start)));
        [&text[..start], &text[start..end], &text[end..]]
    }
}

/// A beginner's usual mistake that a failure points to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    ReadPastEnd,
    Prompt,
    Recursion,
    MemoryOrRecursion,
    NoOutput,
    CutShort,
}

impl Cause {
    /// It quotes nothing of the case, so a contestant may read it.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::ReadPastEnd => "It tried to read past the end of the input.",
            Self::Prompt => "The output seems to hold a prompt or other extra text; print only the answer.",
            Self::Recursion => "The recursion went too deep and overflowed the stack; it may be endless.",
            Self::MemoryOrRecursion => {
                "If it keeps little data, look for endless recursion, which fills the stack."
            }
            Self::NoOutput => {
                "It printed nothing. If it buffers its output, flush that; if it writes to a file, print to standard output."
            }
            Self::CutShort => "The output stops where a buffer ends; flush it before the program exits.",
        }
    }
}
