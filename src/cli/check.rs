//! `judge check`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Exit;
use crate::compare::{Bound, Comparison, FORGIVEN_NOTICE, Mode, Tolerance};
use crate::text::{self, Clean};
use crate::verdict::Verdict;

const STDIN: &str = "-";

/// Compare an output with its answer, running nothing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge check 1.ans 1.out\n  ./a.out < 1.in | judge check 1.ans - --rel-tol 1e-9"
)]
pub struct Args {
    /// The right answer, or - for stdin
    answer: PathBuf,
    /// What the program printed, or - for stdin
    output: PathBuf,
    /// How to compare: tokens, last-number or exact
    #[arg(long, value_name = "NAME", default_value = "tokens", value_parser = built_in_checker)]
    checker: Mode,
    #[command(flatten)]
    tolerance: ToleranceArgs,
    /// What goes to stdout
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct ToleranceArgs {
    /// Accept a number at most this far from the answer [default: 1e-6, unless --rel-tol is given]
    #[arg(long, value_name = "E", allow_hyphen_values = true)]
    abs_tol: Option<Bound>,
    /// Accept a number that is off by at most this share of the answer
    #[arg(long, value_name = "E", allow_hyphen_values = true)]
    rel_tol: Option<Bound>,
}

impl ToleranceArgs {
    /// `None` if neither flag was given.
    pub fn tolerance(&self) -> Option<Tolerance> {
        (self.abs_tol.is_some() || self.rel_tol.is_some())
            .then(|| Tolerance::new(self.abs_tol.clone(), self.rel_tol.clone()))
    }
}

fn built_in_checker(name: &str) -> anyhow::Result<Mode> {
    name.parse().map_err(|error| anyhow!("{error}. `judge check` runs no program; give one to `judge run`"))
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    ensure!(
        args.answer != Path::new(STDIN) || args.output != Path::new(STDIN),
        "only one of the two files can be `-`"
    );
    let given = args.tolerance.tolerance();
    let warning = match &given {
        Some(_) if args.checker == Mode::Exact => Some("`--checker exact` uses no tolerance".to_owned()),
        given => given.as_ref().and_then(Tolerance::warning),
    };
    if let Some(warning) = warning {
        eprintln!("warning: {warning}");
    }
    let comparison = Comparison::new(args.checker, given.unwrap_or_default());
    let compared = comparison.compare(open(&args.answer)?, open(&args.output)?).with_context(|| {
        format!("cannot compare {} with {}", args.output.display(), args.answer.display())
    })?;

    let (verdict, exit) = if compared.accepted {
        (Verdict::Accepted, Exit::Passed)
    } else {
        (Verdict::WrongAnswer, Exit::Failed)
    };
    let report = match args.format {
        Format::Text => format!("{verdict} {}", text::printable_line(&compared.message)),
        Format::Json => serde_json::json!({
            "version": 1,
            "answer": args.answer.to_string_lossy(),
            "output": args.output.to_string_lossy(),
            "verdict": verdict,
            "message": compared.message,
        })
        .to_string(),
        Format::Junit => junit(&args.output, verdict, &compared.message)?,
    };
    writeln!(io::stdout(), "{}", report.trim_end())?;
    if compared.forgiven {
        eprintln!("note: {FORGIVEN_NOTICE}");
    }
    Ok(exit)
}

/// A pipe will do, as in `<(./a.out)`.
fn open(path: &Path) -> anyhow::Result<Clean<Box<dyn Read>>> {
    Ok(Clean::new(if path == Path::new(STDIN) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| format!("cannot open {}", path.display()))?)
    }))
}

fn junit(output: &Path, verdict: Verdict, message: &str) -> anyhow::Result<String> {
    let mut status = TestCaseStatus::success();
    if verdict.is_failure() {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(verdict.code()).set_message(text::printable_line(message));
    }
    let mut suite = TestSuite::new("check");
    suite.add_test_case(TestCase::new(text::printable_line(&output.to_string_lossy()), status));
    Ok(Report::new("judge").add_test_suite(suite).to_string()?)
}
