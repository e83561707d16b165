//! `judge verify`.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};

use super::options::{Format, HostArgs, ProblemArgs};
use super::progress;
use super::{Exit, console};
use crate::engine::Redo;
use crate::sandbox;
use crate::workflows::verify::{self, Check, Severity, Verification, report};

/// Check a problem itself: its inputs, answers, jury submissions, time limit and tolerance
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge verify football\n  judge verify contest/*/ --submission '*.cpp' --format junit"
)]
pub struct Args {
    /// Folders, zips or bare names
    #[arg(required = true, value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Judge only the jury submissions that match, such as accepted or '*.cpp'; may be repeated
    #[arg(long, value_name = "GLOB")]
    submission: Vec<Glob>,
    /// Leave out these checks
    #[arg(long, value_name = "CHECK", value_enum, value_delimiter = ',')]
    skip: Vec<Check>,
    /// Run everything again, and not only what has changed
    #[arg(long)]
    rejudge: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// What goes to stdout
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    // A mistake in the flags is told once, and not for each problem.
    args.problem.overrides(&args.host)?;
    let globs = GlobSet::new(&args.submission)?;
    let mut verifications = Vec::new();
    for path in &args.problems {
        let mut verification = match verify_one(&args, path, &globs) {
            Ok(verification) => verification,
            Err(error) if sandbox::is_interrupted() => return Err(error),
            Err(error) => Verification::broken(path.display().to_string(), format!("{error:#}")),
        };
        if args.strict {
            verification.make_warnings_errors();
        }
        if args.format == Format::Text {
            let gap = if args.problems.len() > 1 { "\n" } else { "" };
            console::show(&(report::text::render(&verification) + gap))?;
        }
        verifications.push(verification);
    }
    match args.format {
        Format::Text if verifications.len() > 1 => console::show(&report::text::summary(&verifications))?,
        Format::Text => {}
        Format::Json => console::emit(|out| report::json::write(&verifications, out))?,
        Format::Junit => console::emit(|out| report::junit::write(&verifications, out))?,
    }
    Ok(match verifications.iter().map(Verification::worst).max() {
        Some(Severity::JudgeError) => Exit::Fault,
        Some(Severity::Error) => Exit::Failed,
        _ => Exit::Passed,
    })
}

fn verify_one(args: &Args, path: &Path, globs: &GlobSet) -> anyhow::Result<Verification> {
    let mut problem = args.problem.load(path, &args.host)?;
    if !globs.is_empty() {
        verify::choose_submissions(&mut problem, globs)?;
    }
    let judge = args.host.judge([&problem])?.reporting(progress::of_stages(&problem.name));
    let judge =
        judge.remembering("verify", &problem, if args.rejudge { Redo::Everything } else { Redo::Nothing });
    Ok(verify::verify(&judge, problem, &args.skip)?)
}
