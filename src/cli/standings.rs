//! What `grade` and `merge` share: the `--out` folder, and the summary of what was written there.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::options::Format;
use super::{Exit, console};
use crate::base::text::printable_line;
use crate::base::units::{show_count, show_score, show_some};
use crate::contest::publish::{self, Change, Fault, Options, Published};
use crate::contest::{Cell, Counts, Out, Standings, Warning};
use crate::report::text::{BOLD, DIM, column_width, padded, style};

/// The rest are in the files.
const ROWS_SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct OutArgs {
    /// The folder for the database, the scoreboard and the reports
    #[arg(long = "out", value_name = "DIR")]
    pub folder: PathBuf,
    /// Also write a page for each contestant, with no secret case and nobody else's work
    #[arg(long)]
    pub feedback: bool,
    /// Write scoreboard.csv with `;` and `1,5`, as Excel expects in most of Europe
    #[arg(long)]
    decimal_comma: bool,
    /// What goes to stdout
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl OutArgs {
    pub fn open(&self) -> anyhow::Result<Out> {
        let waiting =
            format!("another process is using the results in {}; waiting for it", self.folder.display());
        Ok(Out::open(&self.folder, || console::note(&waiting))?)
    }

    pub fn publish(&self, out: &Out, counts: Counts) -> anyhow::Result<Exit> {
        let options = Options { feedback: self.feedback, decimal_comma: self.decimal_comma };
        let published = publish::publish(out, counts, options)?;
        let copy = |name| {
            console::emit(|stdout| io::copy(&mut File::open(self.folder.join(name))?, stdout).map(drop))
        };
        match self.format {
            Format::Text => console::show(&self.summary(&published, counts))?,
            Format::Json => copy(publish::JSON)?,
            Format::Junit => copy(publish::JUNIT)?,
        }
        warn(&published.late_warnings);
        published
            .notices
            .iter()
            .for_each(|(problem, notice)| console::warning(&format!("{problem}: {notice}")));
        if published.has_old_feedback {
            console::warning(
                "the feedback pages are from an earlier run; give --feedback to write them again",
            );
        }
        explain(&published.faults);
        Ok(if published.faults.is_empty() { Exit::Passed } else { Exit::Fault })
    }

    fn summary(&self, Published { standings, changes, .. }: &Published, counts: Counts) -> String {
        let mut text = match &standings.shard {
            Some(shard) => format!("{BOLD}Shard {shard}{BOLD:#}; `judge merge` gives the scoreboard.\n"),
            None => table(standings) + "\n",
        };
        match changes.as_deref() {
            None => {}
            Some([]) => text += "No score changed.\n",
            Some(changes) => {
                _ = writeln!(text, "{BOLD}{} changed:{BOLD:#}", show_count(changes.len(), "score"));
                changes.iter().for_each(|change| text += &change_line(change));
            }
        }
        let submissions = standings.rows.iter().flat_map(|row| row.cells.iter().flatten()).count();
        _ = writeln!(
            text,
            "{} from {}: {} run, {} reused {DIM}(sandbox {}){DIM:#}",
            show_count(submissions, "submission"),
            show_count(standings.rows.len(), "contestant"),
            show_count(counts.run, "case"),
            counts.reused,
            standings.sandbox
        );
        let path = |name| printable_line(&self.folder.join(name).to_string_lossy());
        let feedback = if self.feedback { format!(", {}/", path(publish::FEEDBACK)) } else { String::new() };
        text + &format!("See {}, {}{feedback}\n", path(publish::REPORT), path(publish::SCOREBOARD))
    }
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| console::warning(&printable_line(&warning.to_string())));
}

/// One message for each reason, since a broken case is the same reason for everyone.
fn explain(faults: &[Fault]) {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for fault in faults {
        by_reason.entry((&fault.problem, &fault.reason)).or_default().push(printable_line(&fault.contestant));
    }
    for ((problem, reason), contestants) in by_reason {
        let names = show_some(&contestants);
        console::error(&anyhow::anyhow!(
            "{problem} is incomplete for {names}: {}",
            reason.replace('\n', "\n  ")
        ));
    }
}

fn table(standings: &Standings) -> String {
    let rows = &standings.rows[..standings.rows.len().min(ROWS_SHOWN)];
    let name_width = column_width(rows.iter().map(|row| &*row.contestant).chain(["contestant"]));
    let mut header = format!("rank  {}", padded("contestant", name_width));
    let mut lines = Vec::from_iter(
        rows.iter().map(|row| format!("{:4}  {}", row.rank, padded(&row.contestant, name_width))),
    );
    for (index, problem) in standings.problems.iter().enumerate() {
        let cells = Vec::from_iter(rows.iter().map(|row| cell_text(row.cells[index])));
        let width = column_width(cells.iter().chain([&problem.name]).map(String::as_str));
        header += &format!("  {}", padded(&problem.name, width));
        for ((line, row), cell) in lines.iter_mut().zip(rows).zip(cells) {
            let style = row.cells[index].map_or(DIM, |cell| style(cell.verdict));
            _ = write!(line, "  {style}{cell:width$}{style:#}");
        }
    }
    let mut text = format!("{BOLD}{header}  total{BOLD:#}\n");
    for (line, row) in lines.iter().zip(rows) {
        _ = writeln!(
            text,
            "{line}  {:>5}{}",
            show_score(row.total),
            if row.is_incomplete() { " so far" } else { "" }
        );
    }
    if standings.rows.len() > rows.len() {
        _ = writeln!(text, "{DIM}      and {} more{DIM:#}", standings.rows.len() - rows.len());
    }
    text
}

fn cell_text(cell: Option<Cell>) -> String {
    match cell {
        None => "  -".to_owned(),
        Some(Cell { score: None, .. }) => "incomplete".to_owned(),
        Some(Cell { score: Some(score), verdict }) => format!("{:>3} {verdict}", show_score(score)),
    }
}

fn change_line(change: &Change) -> String {
    let [before, now] = change.scores.map(|score| match score {
        None => "no submission".to_owned(),
        Some(None) => "incomplete".to_owned(),
        Some(Some(score)) => show_score(score),
    });
    format!(
        "  {}, {}: {before} -> {now}\n",
        printable_line(&change.contestant),
        printable_line(&change.problem)
    )
}
