//! `judge export`.

use std::path::PathBuf;

use super::options::HostArgs;
use super::progress::Progress;
use super::{Exit, console};
use crate::base::text::printable_line;
use crate::base::units::show_count;
use crate::formats;
use crate::workflows::export;

/// Write a problem for Kattis, DOMjudge or CMS
///
/// NAME is the problem's name, reduced to the characters that the target allows. Whatever the target cannot
/// express gets a warning. Jury submissions that should fail are judged, to find their folders in a package.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge export football --out packages\n  verifyproblem packages/football\n  \
                  judge export football --to domjudge --out packages"
)]
pub struct Args {
    /// A name from `judge list`, a folder of cases, or a problem's folder or zip
    problem: PathBuf,
    /// The folder to put the package in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The system to write it for
    #[arg(long, value_enum, value_name = "SYSTEM", default_value_t)]
    to: export::Target,
    /// Replace a package of the same name
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let problem = formats::load(&args.problem, &args.host.overrides())?;
    let judge = args.host.judge([&problem])?;
    let progress = Progress::new(problem.authoring.jury_submissions.len(), &problem.name);
    let exported = export::export(&judge, problem, args.to, &args.out, args.force, || progress.step())?;
    drop(progress);
    exported.guesses.iter().for_each(|guess| console::note(guess));
    exported.notices.iter().for_each(|notice| console::warning(notice));
    console::show(&format!(
        "{}: {} with {} and {}\n",
        printable_line(&exported.path.to_string_lossy()),
        args.to.product(),
        show_count(exported.cases, "case"),
        show_count(exported.submissions, "submission"),
    ))?;
    Ok(Exit::Passed)
}
