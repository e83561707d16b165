//! `judge gen`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::options::{self, HostArgs};
use super::progress;
use super::{Exit, console};
use crate::base::text::printable_line;
use crate::base::units::show_count;
use crate::formats::{self, Overrides};
use crate::workflows::generate::{self, Change, Update};

/// Write a problem's generated cases, and any answers that are missing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen football
  judge gen problems/* --check
  judge gen path/to/cases --reference brute.py")]
pub struct Args {
    /// Names from `judge list`, folders of cases, or problems' folders
    #[arg(required = true, value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Write nothing, and exit with 1 if anything would have changed
    #[arg(long)]
    check: bool,
    /// A source, executable or command line that computes the answers [default: the problem's own]
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<PathBuf>,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.problems.iter().try_fold(Exit::Passed, |worst, problem| Ok(worst.max(generate(&args, problem)?)))
}

fn generate(args: &Args, given: &Path) -> anyhow::Result<Exit> {
    let reference = args.reference.as_deref().map(options::reference).transpose()?;
    let problem = formats::load_draft(given, &Overrides { reference, ..args.host.overrides() })?;
    let name = printable_line(&problem.name);
    ensure!(
        generate::has_inputs(&problem) || !problem.cases.is_empty(),
        "{name} has no cases and no way to make them; give its problem.toml an `input` or a `generator`"
    );
    let judge = args.host.judge([&problem])?.reporting(progress::of_stages(&name));
    let update = Update::find(&judge, &problem).context(name.clone())?;
    problem.guesses.iter().for_each(|guess| console::note(guess));
    update.notices.iter().for_each(|notice| console::warning(notice));

    if !args.check && problem.cached_copy.is_some() {
        ensure!(
            update.changes.is_empty(),
            "{name} is inside a zip or the judge itself, where nothing can be written; give a problem's folder"
        );
    } else if !args.check {
        update.write()?;
        for (path, backup) in &update.backups {
            let (path, backup) = (path.display(), backup.display());
            console::warning(&format!("{path} may have been your work, so it is kept as {backup}"));
        }
    }
    let lines: String = update.changes.iter().map(|change| line(change, &problem.data)).collect();
    let state = match (update.changes.len(), args.check) {
        (0, _) => "up to date".to_owned(),
        (files, true) => format!("{} out of date; run `judge gen`", show_count(files, "file")),
        (files, false) => format!("{} changed in {}", show_count(files, "file"), problem.data.display()),
    };
    console::show(&format!("{lines}{name}: {}, {state}\n", show_count(update.generated, "generated case")))?;
    Ok(if args.check && !update.changes.is_empty() { Exit::Failed } else { Exit::Passed })
}

fn line(change: &Change, data: &Path) -> String {
    let label = match change {
        Change { content: None, .. } => "remove",
        Change { is_new: true, .. } => "add",
        Change { .. } => "replace",
    };
    let path = change.path.strip_prefix(data).unwrap_or(&change.path);
    format!("{label:7} {}\n", printable_line(&path.to_string_lossy()))
}
