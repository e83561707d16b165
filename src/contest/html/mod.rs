//! `report.html`, `standings.html`, and the feedback page of one contestant. Each is one file that works offline.
//!
//! All markup is written here, by `maud`, which escapes. The script only sorts and filters the
//! scoreboard, switches between views and unpacks a contestant's page when it is asked for.

mod address;
pub mod board;
mod cases;
mod chart;
mod contestant;
mod decisions;
mod document;
mod evidence;
mod feedback;
mod history;
mod leaders;
mod pack;
mod problem;
mod public;
mod review;
mod scoreboard;
mod statistics;
pub mod submission;
#[cfg(test)]
mod tests;
pub mod widgets;

use std::io::{self, Write};

use maud::{Markup, html};

use self::contestant::{Audience, Page};
use self::document::Kind;
pub use self::document::style;
pub use self::feedback::write_feedback;
pub use self::public::{freeze_notice, write_standings};
use self::statistics::Statistics;
use self::widgets::name;
use super::standings::{Fetch, Judged, ProblemInfo, Row, Standings, Wanted};

/// The bytes of source and evidence that the submissions share, before they are compressed.
const MAX_TOTAL_TEXT_BYTES: usize = 256 << 20;
/// The most of that for one submission.
pub const MAX_SUBMISSION_TEXT_BYTES: usize = 256 << 10;

/// Writes the report, holding one contestant's submissions in memory at a time.
pub fn write_report(standings: &Standings, fetch: &Fetch, out: &mut dyn Write) -> io::Result<()> {
    let submissions = standings.count_submissions();
    let budget = (MAX_TOTAL_TEXT_BYTES / submissions.max(1)).min(MAX_SUBMISSION_TEXT_BYTES);
    let mut statistics: Vec<Statistics> = standings.problems.iter().map(Statistics::new).collect();
    let mut incomplete = Vec::new();

    let title = standings.timeline.as_ref().and_then(|timeline| timeline.rules.title.as_deref());
    document::write(Kind::Report, title.unwrap_or("Contest results"), navigation(standings), out, |out| {
        // The scoreboard comes first, so that a browser shows it while the rest is loading.
        document::put(scoreboard::view(standings), out)?;
        for row in &standings.rows {
            let submissions = fetch_row(row, fetch)?;
            for (index, problem) in standings.problems.iter().enumerate() {
                if let (Some(cell), Some(Judged { outcome, .. })) = (row.cells[index], &submissions[index]) {
                    statistics[index].add(&row.contestant, cell, outcome);
                    if cell.score.is_none() {
                        incomplete.push(review::incomplete(&row.contestant, &problem.name, outcome));
                    }
                }
            }
            let attempts =
                &Vec::from_iter(fetch_attempts(standings, row, fetch)?.into_iter().map(|(_, it)| it));
            let page = Page {
                standings,
                row,
                submissions: &submissions,
                attempts,
                audience: Audience::Jury,
                budget,
            };
            document::put(pack::pack(&row.contestant, &page.markup())?, out)?;
        }
        for (problem, stats) in standings.problems.iter().zip(&statistics) {
            document::put(problem::view(problem, stats, standings), out)?;
        }
        document::put(review::view(standings, &incomplete), out)?;
        document::put(other_views(), out)
    })
}

fn fetch_row(row: &Row, fetch: &Fetch) -> io::Result<Vec<Option<Judged>>> {
    let cells = row.cells.iter().enumerate();
    cells.map(|(problem, cell)| cell.map(|_| fetch(Wanted::Cell(row, problem))).transpose()).collect()
}

/// A row's timed submissions, each with its problem.
fn fetch_attempts<'a>(
    standings: &'a Standings,
    row: &Row,
    fetch: &Fetch,
) -> io::Result<Vec<(&'a ProblemInfo, Judged)>> {
    let Some(timeline) = &standings.timeline else { return Ok(Vec::new()) };
    let problem = |index: usize| &standings.problems[timeline.attempts[index].problem];
    timeline
        .attempts_of(row)
        .iter()
        .map(|&index| Ok((problem(index), fetch(Wanted::Attempt(index))?)))
        .collect()
}

fn navigation(standings: &Standings) -> Markup {
    html! {
        p .confidential {
            b { "Do not share this file:" }
            " it holds the secret cases and everyone's code. Hand out "
            @if standings.timeline.is_some() { "standings.html and " } "the pages of "
            span .unbroken { "--feedback" } " instead."
        }
        nav aria-label="Views" {
            a href="#scoreboard" { "Scoreboard" }
            (review::link(standings))
            @for problem in &standings.problems {
                a href={ "#" (address::problem(&problem.name)) } { (name(&problem.name)) }
            }
        }
    }
}

fn other_views() -> Markup {
    html! {
        section #contestant .view.scripted {}
        section #unknown .view.scripted {
            h1 tabindex="-1" { "Not in this report" }
            p { "The link names nothing that is here. " a href="#scoreboard" { "Go to the scoreboard." } }
        }
        section #unreadable .view.scripted {
            h1 tabindex="-1" { "Cannot show this contestant" }
            p {
                "The file is damaged, or the browser is older than 2023. Grade again, or try a newer browser."
            }
        }
    }
}
