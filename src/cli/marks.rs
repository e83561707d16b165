//! The flags of `grade` and `merge` that turn scores into a class's marks.

use std::path::PathBuf;

use crate::contest::{Deadline, LatePenalty, Marking};

#[derive(clap::Args)]
#[command(next_help_heading = "Marks (they apply only to the run that names them)")]
pub struct MarkArgs {
    /// A list of names, Moodle's grading worksheet or Canvas's gradebook, to write back as grades.csv with the marks
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The heading of the roster's column for the marks [default: Grade, or Canvas's only assignment]
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
    /// A CSV of contestant,problem,score,comment that replaces scores
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    /// Take this share off work that Canvas calls LATE, or that Moodle got after --deadline
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    late_penalty: Option<f64>,
    /// The last moment that is in time, in the time zone of Moodle's worksheet, as in 2027-03-01T23:59
    #[arg(long, value_name = "TIME", requires = "late_penalty")]
    deadline: Option<Deadline>,
}

impl MarkArgs {
    pub fn is_empty(&self) -> bool {
        self.roster.is_none() && self.adjust.is_none() && self.late_penalty.is_none()
    }

    pub fn read(&self) -> anyhow::Result<Marking> {
        let late_penalty = self.late_penalty.map(|percent| LatePenalty { percent, deadline: self.deadline });
        Ok(Marking::read(
            self.roster.as_deref(),
            self.column.as_deref(),
            self.adjust.as_deref(),
            late_penalty,
        )?)
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').trim().replace(',', ".").parse().ok();
    number
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or("write a percentage from 0 to 100, such as 20")
}
