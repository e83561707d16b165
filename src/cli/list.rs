//! `judge list`.

use unicode_width::UnicodeWidthStr;

use super::options::ListFormat;
use super::{Exit, console};
use crate::base::text::printable_line;
use crate::formats::{self, Listed};
use crate::report::text::padded;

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
        ListFormat::Text => table(&problems),
        ListFormat::Json => json(&problems),
    };
    console::emit(|out| out.write_all(report.as_bytes()))?;
    Ok(Exit::Passed)
}

fn table(problems: &[Listed]) -> String {
    let cells = |problem: &Listed| {
        let place = problem.folder.as_ref().map_or("(bundled)".into(), |folder| folder.to_string_lossy());
        [&problem.name, problem.title.as_deref().unwrap_or_default(), &place].map(printable_line)
    };
    let rows: Vec<_> = problems.iter().map(cells).collect();
    let widths = [0, 1].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; 3]| {
        format!("{}  {}  {}\n", padded(&row[0], widths[0]), padded(&row[1], widths[1]), row[2])
    };
    rows.iter().map(line).collect()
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
