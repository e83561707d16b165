//! What `judge stress` found, for people, for scripts and for CI.

use std::io::{self, Read};
use std::path::Path;

use quick_junit::{TestCase, TestSuite};
use serde_json::json;

use crate::base::Level;
use crate::base::text::{self, printable_line};
use crate::base::units::{MIB, show_count};
use crate::cli::console;
use crate::cli::options::Format;
use crate::engine::Spool;
use crate::model::Verdict;
use crate::report::junit;
use crate::report::text::{BOLD, DIM, badge, details, labelled};
use crate::workflows::stress::{Failure, Found, Request};

/// The most of an answer or an output that goes into JSON.
const MAX_TEXT: u64 = 4 * MIB;

pub struct Report<'a> {
    pub problem: &'a str,
    pub request: &'a Request,
    pub sandbox: Level,
    pub found: &'a Found,
    /// The input of the case that was added.
    pub saved: Option<&'a Path>,
    pub replay: Option<String>,
}

impl Report<'_> {
    pub fn write(&self, format: Format) -> io::Result<()> {
        match format {
            Format::Text => console::show(&self.text()),
            Format::Json => console::emit(|out| writeln!(out, "{}", self.json()?)),
            Format::Junit => console::emit(|out| junit::write_suites([self.junit()], out)),
        }
    }

    fn text(&self) -> String {
        let Found { tried, shrink_tries, is_unchecked, .. } = *self.found;
        let (verdict, inputs) = (self.verdict(), show_count(tried, "input"));
        let is_replay = self.request.replay.is_some();
        let conclusion = match verdict {
            Verdict::CompileError => "it does not compile".to_owned(),
            Verdict::JudgeError => "the fault is not the submission's".to_owned(),
            Verdict::Accepted if is_unchecked => {
                format!("no crash or timeout in {inputs}, but it compared nothing")
            }
            Verdict::Accepted if is_replay => "it passes on this input".to_owned(),
            Verdict::Accepted => format!("no failure in {inputs}"),
            _ if is_replay => "it fails on this input".to_owned(),
            _ => format!("it failed after {inputs}, and {shrink_tries} smaller were tried"),
        };
        let seed = if is_replay { String::new() } else { format!("--seed {}, ", self.request.seed) };
        format!(
            "{}{} {BOLD}{} on {}: {conclusion}{BOLD:#}\n     {DIM}{seed}sandbox {}{DIM:#}\n",
            self.found.failure.as_ref().map(|failure| self.evidence(failure) + "\n").unwrap_or_default(),
            badge(verdict),
            printable_line(&self.request.submission.name()),
            printable_line(self.problem),
            self.sandbox
        )
    }

    fn evidence(&self, failure: &Failure) -> String {
        let mut lines = details(&failure.result);
        if failure.result.evidence.is_none() {
            lines += &labelled("input", &text::excerpt(failure.input.as_bytes()).unwrap_or_default());
        }
        if failure.reference_hit_a_limit && self.request.declaration.is_some() {
            lines +=
                &labelled("hint", "if the input is too large for it, narrow the search: --where 'n <= 10'");
        }
        lines += &labelled("saved", &self.saved.map(Path::to_string_lossy).unwrap_or_default());
        // Indenting a command's later lines would change its arguments.
        let replay = self.replay.as_deref().unwrap_or_default();
        let (first, rest) =
            replay.split_once('\n').map_or((replay, None), |(first, rest)| (first, Some(rest)));
        lines
            + &labelled("replay", first)
            + &rest.map(|rest| format!("{}\n", text::printable(rest))).unwrap_or_default()
    }

    fn verdict(&self) -> Verdict {
        self.found.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.result.verdict)
    }

    fn junit(&self) -> TestSuite {
        let failure = self.found.failure.as_ref();
        let (message, evidence) =
            failure.map(|it| (&*it.result.message, self.evidence(it))).unwrap_or_default();
        let mut suite =
            TestSuite::new(printable_line(&format!("{}: {}", self.problem, self.request.submission.name())));
        suite.add_test_case(TestCase::new("stress", junit::status(self.verdict(), message, &evidence)));
        suite
    }

    fn json(&self) -> io::Result<serde_json::Value> {
        let failure = |failure: &Failure| {
            io::Result::Ok(json!({
                "verdict": failure.result.verdict,
                "message": failure.result.message,
                "input": failure.input,
                "expected": beginning(&failure.expected)?,
                "output": beginning(&failure.output)?,
                "stderr": failure.result.evidence.as_ref().map_or("", |evidence| &evidence.stderr),
                "transcript": failure.result.evidence.as_ref().and_then(|evidence| evidence.transcript.as_ref()),
            }))
        };
        Ok(json!({
            "version": 1,
            "problem": self.problem,
            "submission": self.request.submission.name(),
            "sandbox": self.sandbox,
            "seed": self.request.seed,
            "tried": self.found.tried,
            "shrink_tries": self.found.shrink_tries,
            "compared": !self.found.is_unchecked,
            "failure": self.found.failure.as_ref().map(failure).transpose()?,
            "replay": self.replay,
            "saved": self.saved.map(Path::to_string_lossy),
            "notices": self.found.notices,
            "guesses": self.found.guesses,
        }))
    }
}

fn beginning(text: &Spool) -> io::Result<String> {
    let mut bytes = Vec::new();
    text.reader()?.take(MAX_TEXT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
