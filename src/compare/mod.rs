//! Compares an output with an answer, in linear time and bounded memory.

mod distance;
mod double;
mod flags;
mod last_number;
mod last_tokens;
mod matcher;
mod message;
mod number;
mod spool;
mod stream;
mod survey;
#[cfg(test)]
mod tests;
mod tokens;
mod tolerance;

use std::io::{self, Read};
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use spool::BufferSizes;
use stream::Stream;
pub use survey::AnswerScan;
pub use tolerance::{Bound, Tolerance};

/// The notice shown, once a run, when an output was [`Compared::forgiven`].
pub const FORGIVEN_NOTICE: &str = "an accepted output differs from its answer in letter case or in how an \
    integer is spelled; use `--checker exact` to reject that";

/// The notice for [`Compared::ignores_numbers`].
pub const IGNORED_NUMBERS_NOTICE: &str = "an answer has several numbers, and `last-number` compares only the last; use `last-numbers` to compare them all";

/// The rules of one comparison. The default is `tokens` within an absolute 1e-6.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Comparison {
    pub mode: Mode,
    pub tolerance: Tolerance,
    /// Set when `tokens` follows the Kattis default validator, and not our own rules.
    pub kattis: Option<KattisRules>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Word by word, numbers within the tolerance.
    #[default]
    Tokens,
    /// Only the last number of each text.
    LastNumber,
    /// The answer's numbers, and as many from the end of the output.
    LastNumbers,
    /// The answer's tokens, and as many from the end of the output.
    LastTokens,
    /// Byte by byte, except for line endings and trailing whitespace.
    Exact,
    /// Line by line, where all runs of blanks are equal. It is CMS's, and only its tasks get it.
    #[serde(skip)]
    WhiteDiff,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct KattisRules {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Compared {
    pub accepted: bool,
    /// Why it was rejected. It holds excerpts of both texts, unescaped.
    pub message: String,
    /// Whether it was accepted although letter case or an integer's spelling differed.
    pub forgiven: bool,
    pub precision: Precision,
    /// The bytes of the answer, and of the output, at which they first differ.
    pub difference: Option<[Range<u64>; 2]>,
    /// Whether the answer has numbers before the only one that was compared.
    pub ignores_numbers: bool,
}

/// How close the numbers of an output came to the bound.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Precision {
    /// The largest error as a share of what was allowed. It is over 1 only for a real number that was rejected.
    pub share: f64,
    /// Whether some number was written at greater length than its answer.
    pub has_more_digits: bool,
    /// The first answer and output that are unequal integers, yet passed by the relative bound.
    pub unequal_integers: Option<Box<(String, String)>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "`{0}` is not a built-in checker; those are `tokens`, `last-number`, `last-numbers`, `last-tokens` and `exact`"
    )]
    Mode(String),
    #[error("the tolerance `{text}` {cause}; write it like 1e-6 or 0.001")]
    Bound { text: String, cause: &'static str },
    #[error(
        "the default validator has no flag `{0}`; it knows case_sensitive, space_change_sensitive, \
         float_tolerance, float_absolute_tolerance and float_relative_tolerance"
    )]
    UnknownFlag(String),
    #[error("the flag `{0}` needs a number after it, as in `{0} 1e-6`")]
    FlagWithoutValue(String),
    #[error("the answer has {found}, so `{}` has nothing to compare with; correct it, or use another checker", mode.name())]
    UnusableAnswer { found: String, mode: Mode },
    #[error("cannot read the {side}: {cause}")]
    Read { side: &'static str, cause: io::Error },
    #[error("cannot keep a long text in a temporary file: {0}; make room there, or set TMPDIR")]
    Spill(io::Error),
}

impl Comparison {
    pub fn new(mode: Mode, tolerance: Tolerance) -> Self {
        Self { mode, tolerance, kattis: None }
    }

    /// An error is never the output's fault.
    pub fn compare(&self, mut answer: impl Read, mut output: impl Read) -> Result<Compared, Error> {
        self.compare_with_sizes(&mut answer, &mut output, BufferSizes::DEFAULT)
    }

    fn compare_with_sizes(
        &self,
        answer: &mut dyn Read,
        output: &mut dyn Read,
        sizes: BufferSizes,
    ) -> Result<Compared, Error> {
        let (mut answer, mut output) =
            (Stream::new(answer, "answer", sizes), Stream::new(output, "output", sizes));
        let compared = match self.mode {
            Mode::Tokens | Mode::Exact | Mode::WhiteDiff => tokens::compare(self, &mut answer, &mut output),
            Mode::LastNumber | Mode::LastNumbers => {
                last_number::compare(self, &mut answer, &mut output, sizes)
            }
            Mode::LastTokens => last_tokens::compare(self, &mut answer, &mut output, sizes),
        };
        answer.finish().and(output.finish()).and(compared)
    }

    /// `None` where numbers are compared as text.
    pub fn tolerance_in_force(&self) -> Option<&Tolerance> {
        let given =
            Some(&self.tolerance).filter(|given| given.absolute.is_some() || given.relative.is_some());
        match self.mode {
            Mode::Tokens | Mode::LastTokens => given,
            Mode::LastNumber | Mode::LastNumbers => given.or(Some(&Tolerance::DEFAULT)),
            Mode::Exact | Mode::WhiteDiff => None,
        }
    }
}

impl Compared {
    fn rejected(message: String, difference: [Range<u64>; 2]) -> Self {
        Self { message, difference: Some(difference), ..Self::default() }
    }
}

impl Mode {
    pub const ALL: [Self; 5] =
        [Self::Tokens, Self::LastNumber, Self::LastNumbers, Self::LastTokens, Self::Exact];

    /// As `--checker` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tokens => "tokens",
            Self::LastNumber => "last-number",
            Self::LastNumbers => "last-numbers",
            Self::LastTokens => "last-tokens",
            Self::Exact => "exact",
            Self::WhiteDiff => "white-diff",
        }
    }
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|mode| mode.name() == name).ok_or_else(|| Error::Mode(name.to_owned()))
    }
}
