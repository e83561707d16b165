//! `judge check`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use quick_junit::{TestCase, TestSuite};

use super::options::Format;
use super::{Exit, console};
use crate::base::text::{Clean, printable_line};
use crate::compare::{Bound, Comparison, FORGIVEN_NOTICE, IGNORED_NUMBERS_NOTICE, Mode, Tolerance};
use crate::model::Verdict;
use crate::report::junit;
use crate::report::text::style;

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
    /// How to compare: tokens, last-number, last-numbers, last-tokens or exact
    #[arg(long, value_name = "NAME", default_value = "tokens", value_parser = built_in_checker)]
    checker: Mode,
    #[command(flatten)]
    tolerance: ToleranceArgs,
    /// What goes to stdout
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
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
        console::warning(&warning);
    }
    let comparison = Comparison::new(args.checker, given.unwrap_or_default());
    let compared = comparison.compare(open(&args.answer)?, open(&args.output)?).with_context(|| {
        format!("cannot compare {} with {}", args.output.display(), args.answer.display())
    })?;

    let verdict = if compared.accepted { Verdict::Accepted } else { Verdict::WrongAnswer };
    match args.format {
        Format::Text => {
            let (style, message) = (style(verdict), printable_line(&compared.message));
            console::show(&(format!("{style}{verdict}{style:#} {message}").trim_end().to_owned() + "\n"))?
        }
        Format::Json => console::emit(|out| write_json(&args, verdict, &compared.message, out))?,
        Format::Junit => console::emit(|out| write_junit(&args, verdict, &compared.message, out))?,
    }
    if compared.forgiven {
        console::note(FORGIVEN_NOTICE);
    }
    if compared.ignores_numbers {
        console::warning(IGNORED_NUMBERS_NOTICE);
    }
    Ok(verdict.into())
}

/// Opens a file, a pipe such as `<(./a.out)`, or stdin for `-`.
fn open(path: &Path) -> anyhow::Result<Clean<Box<dyn Read>>> {
    Ok(Clean::new(if path == Path::new(STDIN) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| format!("cannot open {}", path.display()))?)
    }))
}

fn write_json(args: &Args, verdict: Verdict, message: &str, out: &mut dyn Write) -> io::Result<()> {
    let report = serde_json::json!({
        "version": 1,
        "answer": args.answer.to_string_lossy(),
        "output": args.output.to_string_lossy(),
        "verdict": verdict,
        "message": message,
    });
    writeln!(out, "{report}")
}

fn write_junit(args: &Args, verdict: Verdict, message: &str, out: &mut dyn Write) -> io::Result<()> {
    let (mut suite, name) = (TestSuite::new("check"), printable_line(&args.output.to_string_lossy()));
    suite.add_test_case(TestCase::new(name, junit::status(verdict, message, message)));
    junit::write_suites([suite], out)
}
