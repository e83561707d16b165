//! `judge list`.

use super::options::ListFormat;
use super::{Exit, console};
use crate::formats::{self, Listed};
use crate::report::table::{self, Cell, plain};

/// List the problems that a bare name can reach
///
/// Those are the folders in `problems/`, here and in each folder above, and then the problems bundled
/// in the binary. Of two with one name, the nearer is shown.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list --format json")]
pub struct Args {
    /// What goes to stdout
    #[arg(long, value_enum, default_value = "text")]
    format: ListFormat,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let problems = formats::list();
    let report = match args.format {
        ListFormat::Text => table::render("", usize::MAX, problems.iter().map(row)),
        ListFormat::Json => json(&problems),
    };
    console::emit(|out| out.write_all(report.as_bytes()))?;
    Ok(Exit::Passed)
}

fn row(problem: &Listed) -> Vec<Cell> {
    let place = problem.folder.as_ref().map_or("(bundled)".into(), |folder| folder.to_string_lossy());
    [&problem.name, problem.title.as_deref().unwrap_or_default(), &place].map(plain).into()
}

fn json(problems: &[Listed]) -> String {
    let entry = |problem: &Listed| {
        serde_json::json!({
            "name": problem.name,
            "title": problem.title,
            "bundled": problem.folder.is_none(),
            "path": problem.folder.as_ref().map(|folder| folder.to_string_lossy()),
        })
    };
    let problems: Vec<_> = problems.iter().map(entry).collect();
    format!("{}\n", serde_json::json!({ "version": 1, "problems": problems }))
}
