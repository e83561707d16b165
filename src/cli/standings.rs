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
use crate::contest::publish::{self, Change, IncompleteScore, Options, Published};
use crate::contest::scoring::Tally;
use crate::contest::{Cell, Counts, Marks, Out, Standings, Warning};
use crate::model::Verdict;
use crate::report::table::{self, plain};
use crate::report::text::{BOLD, DIM, MAX_COLUMN_WIDTH, style};

/// Scoreboard rows shown in the terminal. The files have them all.
const ROWS_SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct OutArgs {
    /// The folder for the database, the scoreboard and the reports
    #[arg(long = "out", value_name = "DIR")]
    pub folder: PathBuf,
    /// Also write a page for each contestant, with no secret case and nobody else's work
    #[arg(long)]
    pub feedback: bool,
    /// Show the secret cases in the feedback too, once the deadline has passed
    #[arg(long, requires = "feedback")]
    reveal: bool,
    /// For a timed contest: show the results of the freeze in standings.html too
    #[arg(long)]
    pub thaw: bool,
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

    pub fn publish(&self, out: &Out, counts: Counts, marks: &Marks) -> anyhow::Result<Exit> {
        let options = Options {
            feedback: self.feedback,
            reveal: self.reveal,
            decimal_comma: self.decimal_comma,
            thaw: self.thaw,
        };
        let published = publish::publish(out, counts, options, marks)?;
        let copy = |name| {
            console::emit(|stdout| io::copy(&mut File::open(self.folder.join(name))?, stdout).map(drop))
        };
        match self.format {
            Format::Text => console::show(&self.summary(&published, counts, marks))?,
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
        if published.has_old_grades {
            console::warning("grades.csv is from an earlier run; give --roster to write it again");
        }
        report_incomplete(&published.incomplete);
        Ok(if published.incomplete.is_empty() { Exit::Passed } else { Exit::Fault })
    }

    fn summary(&self, published: &Published, counts: Counts, marks: &Marks) -> String {
        let Published { standings, changes, .. } = published;
        let mut text = match &standings.shard {
            Some(shard) => format!("{BOLD}Shard {shard}{BOLD:#}; `judge merge` gives the scoreboard.\n"),
            None => scoreboard(standings) + "\n",
        };
        match changes.as_deref() {
            None => {}
            Some([]) => text += "No score changed.\n",
            Some(changes) => {
                _ = writeln!(text, "{BOLD}{} changed:{BOLD:#}", show_count(changes.len(), "score"));
                changes.iter().for_each(|change| text += &change_line(change));
            }
        }
        if !standings.decisions.is_empty() {
            _ = writeln!(
                text,
                "{} adjusted or late; the report lists them.",
                show_count(standings.decisions.len(), "score")
            );
        }
        if !standings.identical.is_empty() {
            _ = writeln!(
                text,
                "{} of identical sources; the report lists them.",
                show_count(standings.identical.len(), "group")
            );
        }
        _ = writeln!(
            text,
            "{} from {}: {} run, {} reused {DIM}(sandbox {}){DIM:#}",
            show_count(standings.count_submissions(), "submission"),
            show_count(standings.rows.len(), "contestant"),
            show_count(counts.run, "case"),
            counts.reused,
            standings.sandbox
        );
        let path = |name| printable_line(&self.folder.join(name).to_string_lossy());
        let mut written = vec![path(publish::REPORT), path(publish::SCOREBOARD)];
        if let Some(timeline) = standings.timeline.as_ref().filter(|_| standings.shard.is_none()) {
            let is_frozen = timeline.rules.freeze.is_some() && !self.thaw;
            let remark = if is_frozen { " (frozen until --thaw)" } else { "" };
            written.extend([path(publish::STANDINGS) + remark, path(publish::EVENT_FEED)]);
        }
        written.extend(marks.has_roster().then(|| path(publish::GRADES)));
        written.extend(self.feedback.then(|| path(publish::FEEDBACK) + "/"));
        written.extend(published.has_moodle_feedback.then(|| path(publish::MOODLE_FEEDBACK)));
        text + &format!("See {}\n", written.join(", "))
    }
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| console::warning(&printable_line(&warning.to_string())));
}

/// Reports incomplete scores grouped by reason, since one broken case gives everyone the same one.
fn report_incomplete(incomplete: &[IncompleteScore]) {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for score in incomplete {
        by_reason.entry((&score.problem, &score.reason)).or_default().push(printable_line(&score.contestant));
    }
    for ((problem, reason), mut contestants) in by_reason {
        contestants.dedup();
        let names = show_some(&contestants);
        console::error(&anyhow::anyhow!(
            "{problem} is incomplete for {names}: {}",
            reason.replace('\n', "\n  ")
        ));
    }
}

fn scoreboard(standings: &Standings) -> String {
    let Standings { problems, rows, .. } = standings;
    let icpc = standings.timeline.as_ref().filter(|_| standings.is_icpc());
    let sums: &[&str] = if icpc.is_some() { &["solved", "penalty"] } else { &["total"] };
    let names = problems.iter().map(|problem| &*problem.name);
    let titles = ["rank", "contestant"].into_iter().chain(names).chain(sums.iter().copied());
    let header = titles.map(|title| (title.to_owned(), BOLD)).collect();
    let lines = rows.iter().take(ROWS_SHOWN).map(|row| {
        let remark = if row.is_incomplete() { " so far" } else { "" };
        let mut line = vec![plain(format!("{:4}", row.rank)), plain(&row.contestant)];
        if let Some(scored) = icpc.map(|timeline| timeline.scored(row)) {
            line.extend(scored.cells.iter().map(icpc_cell));
            line.extend([format!("{:6}", scored.solved), format!("{:7}{remark}", scored.penalty)].map(plain));
        } else {
            line.extend(row.cells.iter().map(score_cell));
            line.push(plain(format!("{:>5}{remark}", show_score(row.total))));
        }
        line
    });
    let mut text = table::render("", MAX_COLUMN_WIDTH, [header].into_iter().chain(lines));
    if rows.len() > ROWS_SHOWN {
        _ = writeln!(text, "{DIM}      and {} more{DIM:#}", rows.len() - ROWS_SHOWN);
    }
    text
}

/// The tries and the minute, as in `2/46`.
fn icpc_cell(tally: &Tally) -> table::Cell {
    match tally.scored_at {
        _ if tally.unjudged.is_some() => ("incomplete".to_owned(), style(Verdict::JudgeError)),
        Some(time) => (format!("{}/{}", tally.tries, time.minutes()), style(Verdict::Accepted)),
        None if tally.tries > 0 => (format!("{}/-", tally.tries), style(Verdict::WrongAnswer)),
        None => ("-".to_owned(), DIM),
    }
}

fn score_cell(cell: &Option<Cell>) -> table::Cell {
    let Some(Cell { score, verdict }) = *cell else { return ("  -".to_owned(), DIM) };
    let text = score.map_or("incomplete".to_owned(), |score| format!("{:>3} {verdict}", show_score(score)));
    (text, style(verdict))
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
