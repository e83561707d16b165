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
    /// Write nothing, and exit with 1 if anything would have changed or an answer is stale
    #[arg(long)]
    check: bool,
    /// Replace each answer that disagrees with the reference
    #[arg(long)]
    recompute: bool,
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
        "{name} has no cases and no way to make them; give its problem.toml an `input`, a `script` or a `generator`"
    );
    let judge = args.host.judge([&problem])?.reporting(progress::of_stages(&name));
    let mut update = Update::find(&judge, &problem).context(name.clone())?;
    if args.recompute {
        update.recompute();
    }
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
    let changes = update.changes.iter().map(|change| (label(change), &change.path));
    let stale = update.stale_answers.iter().map(|answer| ("stale", &answer.path));
    let lines: String = changes.chain(stale).map(|(label, path)| line(label, path, &problem.data)).collect();
    let of_files = (!update.changes.is_empty()).then(|| match show_count(update.changes.len(), "file") {
        files if args.check => format!("{files} out of date; run `judge gen`"),
        files => format!("{files} changed in {}", problem.data.display()),
    });
    let of_answers = (!update.stale_answers.is_empty()).then(|| {
        let answers = show_count(update.stale_answers.len(), "stale answer");
        format!("{answers} that the reference disagrees with; run `judge gen --recompute`")
    });
    let states = Vec::from_iter(of_files.into_iter().chain(of_answers));
    let state = if states.is_empty() { "up to date".to_owned() } else { states.join(", and ") };
    console::show(&format!("{lines}{name}: {}, {state}\n", show_count(update.generated, "generated case")))?;
    Ok(if args.check && !states.is_empty() { Exit::Failed } else { Exit::Passed })
}

fn label(change: &Change) -> &'static str {
    match change {
        Change { content: None, .. } => "remove",
        Change { is_new: true, .. } => "add",
        Change { .. } => "replace",
    }
}

fn line(label: &str, path: &Path, data: &Path) -> String {
    let path = path.strip_prefix(data).unwrap_or(path);
    format!("{label:7} {}\n", printable_line(&path.to_string_lossy()))
}
