//! Reads a checker's verdict. Each function gives `None` for an exit code that its convention lacks.

use super::dirs::CheckerDirs;
use super::testlib;
use crate::base::text;
use crate::engine::{JudgeError, Spool};
use crate::model::Points;
use crate::sandbox::{Exit, Termination};

pub const KATTIS_ACCEPTED: i32 = 42;
pub const KATTIS_REJECTED: i32 = 43;
pub const TESTLIB_POINTS: i32 = 7;
/// A score this close to the full one, relatively, differs from it only by rounding.
const ROUNDING: f64 = 1e-9;

#[derive(Default)]
pub struct CheckerResult {
    pub accepted: bool,
    pub message: String,
    pub points: Option<Points>,
    /// The input of another pass.
    pub next_input: Option<Spool>,
}

impl CheckerResult {
    fn of_share(share: f64, message: String) -> Result<Self, JudgeError> {
        if !(0.0..=1.0).contains(&share) {
            return Err(JudgeError::new(format!("it gave {share}, which is not between 0 and 1")));
        }
        let points = (share > 0.0 && share < 1.0).then_some(Points::Fraction(share));
        Ok(Self { accepted: share == 1.0, message, points, next_input: None })
    }

    pub fn with_points_as_share(self) -> Result<Self, JudgeError> {
        let Some(Points::Absolute(share)) = self.points else { return Ok(self) };
        Self::of_share(share, self.message)
            .map_err(|error| error.during("its points are a share of the case's worth"))
    }

    /// What a Kattis validator that accepts wrote in `score.txt`.
    pub fn score(&self) -> Option<f64> {
        if let (true, Some(Points::Absolute(score))) = (self.accepted, self.points) {
            Some(score)
        } else {
            None
        }
    }

    /// Makes a Kattis validator's figure a share. Outside a package, nothing says what its score is out
    /// of, so that is `of_answer`, the score of the case's own answer, or else 1. A score off that scale
    /// is left as it is.
    pub fn with_score_as_share(self, of_answer: Option<f64>) -> Result<Self, JudgeError> {
        let (score, full) = match self.points {
            Some(Points::Absolute(score)) if self.accepted => (score, of_answer.unwrap_or(1.0)),
            Some(Points::Fraction(share)) if self.accepted => (share, 1.0),
            _ => return Ok(Self { points: None, ..self }),
        };
        if (score - full).abs() <= ROUNDING * full.abs() {
            return Ok(Self { points: None, ..self });
        }
        let message =
            format!("{}\nthe output scores {score} of {full}", self.message).trim_start().to_owned();
        if self.score().is_some() && !(0.0..full).contains(&score) {
            return Ok(Self { message, ..self });
        }
        Self::of_share(score / full, message)
    }
}

pub fn kattis(
    exit: &Exit,
    dirs: &CheckerDirs,
    expected_messages: &[String],
) -> Result<Option<CheckerResult>, JudgeError> {
    let accepted = match exit.termination {
        Termination::Exited(KATTIS_ACCEPTED) => true,
        Termination::Exited(KATTIS_REJECTED) => false,
        Termination::Exited(0) => {
            return Err(JudgeError::new(
                "it exited with code 0; a Kattis validator accepts with 42 and rejects with 43. If it accepts with 0 \
                 and rejects with 1, say so with --checker-convention testlib, or `convention` in problem.toml",
            ));
        }
        _ => return Ok(None),
    };
    let said =
        |name| Ok::<_, JudgeError>(dirs.read(name)?.map(|content| content.excerpt().trim().to_owned()));
    let figure = |name| said(name)?.map(|text| number(&text, name)).transpose();
    let points = match (figure("score.txt")?, figure("score_multiplier.txt")?) {
        (Some(_), Some(_)) => {
            return Err(JudgeError::new("it wrote both score.txt and score_multiplier.txt"));
        }
        (score, multiplier) => score.map(Points::Absolute).or(multiplier.map(Points::Fraction)),
    };
    let next_input = dirs.take("nextpass.in")?;
    if next_input.is_some() && !accepted {
        return Err(JudgeError::new("it rejected the output, yet asked for another pass"));
    }
    let mut messages: Vec<String> =
        [said("judgemessage.txt")?, said("teammessage.txt")?].into_iter().flatten().collect();
    messages.retain(|message| !message.is_empty());
    messages.dedup();
    for text in expected_messages {
        if !messages.iter().any(|message| message.contains(text))
            && dirs.read("judgemessage.txt")?.is_some_and(|whole| whole.has_in_a_line(text))
        {
            messages.push(text.clone());
        }
    }
    let message = if messages.is_empty() && !accepted { stderr(exit) } else { messages.join("\n") };
    Ok(Some(CheckerResult { accepted, message, points, next_input }))
}

pub fn testlib(exit: &Exit) -> Result<Option<CheckerResult>, JudgeError> {
    let said = String::from_utf8_lossy(&exit.stderr);
    let message = testlib::message(&said);
    let (accepted, points) = match exit.termination {
        // It exits with its figure, which may be 0 or any other verdict's code.
        _ if testlib::is_partially_correct(&said) => {
            return Err(JudgeError::new(format!(
                "testlib's `_pc` is not supported, since each judge has its own scale; use `quitp`\n{message}"
            )));
        }
        Termination::Exited(0 | KATTIS_ACCEPTED) => (true, None),
        // 2, 4 and 8 are a bad format, extra output and an early end.
        Termination::Exited(1 | 2 | 4 | 8 | KATTIS_REJECTED) => (false, None),
        Termination::Exited(TESTLIB_POINTS) => {
            // Only the scoring knows whether these are full points, and then makes it `AC`.
            (false, Some(Points::Absolute(number(testlib::points(&said), "its points")?)))
        }
        _ => return Ok(None),
    };
    Ok(Some(CheckerResult { accepted, message, points, next_input: None }))
}

/// An outcome that `is_measure` may be above 1, and the scoring holds it to a threshold.
pub fn cms(exit: &Exit, stdout: &str, is_measure: bool) -> Result<Option<CheckerResult>, JudgeError> {
    if exit.termination != Termination::Exited(0) {
        return Ok(None);
    }
    let fraction = number(stdout.lines().next().unwrap_or(""), "the first line of its output")?;
    let message = match stderr(exit).as_str() {
        "translate:success" => "the output is correct".to_owned(),
        "translate:wrong" => "the output is not correct".to_owned(),
        "translate:partial" => "the output is partly correct".to_owned(),
        other => other.to_owned(),
    };
    // TPS's testlib reports its own failure so, with an outcome of 0.
    if message.to_ascii_lowercase().starts_with("judge failure") {
        return Err(JudgeError::new(format!("it reported a failure: {message}")));
    }
    if is_measure && fraction > 1.0 {
        return Ok(Some(CheckerResult {
            message,
            points: Some(Points::Fraction(fraction)),
            ..CheckerResult::default()
        }));
    }
    CheckerResult::of_share(fraction, message).map(Some)
}

pub fn number(text: &str, place: &str) -> Result<f64, JudgeError> {
    let value = text.trim().parse::<f64>().ok().filter(|value| value.is_finite());
    value.ok_or_else(|| JudgeError::new(format!("{place} should be a number, but is `{}`", text.trim())))
}

fn stderr(exit: &Exit) -> String {
    text::excerpt(&exit.stderr[..]).unwrap_or_default().trim().to_owned()
}
