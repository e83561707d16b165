//! Compares an output with an answer, in linear time and bounded memory.

mod flags;
mod tolerance;

use std::io::{self, Read};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use tolerance::{Bound, Tolerance};

/// What to say, once a run, when an output was [`Compared::forgiven`].
pub const FORGIVEN_NOTICE: &str = "an accepted output differs from its answer in letter case or in how an \
    integer is spelled; use `--checker exact` to reject that";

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
    /// Byte by byte, but for line endings and trailing whitespace.
    Exact,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct KattisRules {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Compared {
    pub accepted: bool,
    /// Why not. It holds excerpts of both texts, unescaped.
    pub message: String,
    /// Whether it was accepted although letter case or an integer's spelling differed.
    pub forgiven: bool,
    pub precision: Precision,
}

/// How close the numbers of an accepted output came to the bound.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Precision {
    /// The largest error as a share of what was allowed, from 0 to 1.
    pub share: f64,
    /// The first answer and output that are unequal integers, yet passed by the relative bound.
    pub unequal_integers: Option<Box<(String, String)>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is no built-in checker; those are `tokens`, `last-number` and `exact`")]
    Mode(String),
    #[error("the tolerance `{text}` {fault}; write it like 1e-6 or 0.001")]
    Bound { text: String, fault: &'static str },
    #[error(
        "the default validator has no flag `{0}`; it knows case_sensitive, space_change_sensitive, \
         float_tolerance, float_absolute_tolerance and float_relative_tolerance"
    )]
    UnknownFlag(String),
    #[error("the flag `{0}` needs a number after it, as in `{0} 1e-6`")]
    FlagWithoutValue(String),
    #[error("{0}, so `last-number` has nothing to compare with; correct it, or use another checker")]
    AnswerWithoutNumber(String),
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
    pub fn compare(&self, _answer: impl Read, _output: impl Read) -> Result<Compared, Error> {
        Err(Error::Mode(self.mode.name().to_owned()))
    }
}

impl Mode {
    /// As `--checker` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tokens => "tokens",
            Self::LastNumber => "last-number",
            Self::Exact => "exact",
        }
    }
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let modes = [Self::Tokens, Self::LastNumber, Self::Exact];
        modes.into_iter().find(|mode| mode.name() == name).ok_or_else(|| Error::Mode(name.to_owned()))
    }
}
