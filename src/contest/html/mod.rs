//! `report.html`, and the feedback page of one contestant. Each is one file that works offline.
//!
//! All markup is written here, by `maud`, which escapes. The script only sorts and filters the
//! scoreboard, switches between views and unpacks a contestant's page when it is asked for.

mod address;
mod cases;
mod chart;
mod contestant;
mod document;
mod feedback;
mod marks;
mod pack;
mod problem;
mod scoreboard;
mod tally;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use maud::{Markup, html};

use self::contestant::{Page, Reader};
use self::document::Kind;
pub use self::feedback::write_feedback;
use self::marks::{Line, name};
use self::tally::Tally;
use super::standings::{Fetch, Judged, Row, Standings};

/// The bytes of source and evidence that the submissions share, before they are compressed.
const ALL_TEXT: usize = 256 << 20;
/// The most of that for one submission.
const MAX_TEXT: usize = 256 << 10;

/// Writes the report, holding one contestant's submissions in memory at a time.
pub fn write_report(standings: &Standings, fetch: &Fetch, out: &mut dyn Write) -> io::Result<()> {
    let submissions = standings.rows.iter().flat_map(|row| row.cells.iter().flatten()).count();
    let room = (ALL_TEXT / submissions.max(1)).min(MAX_TEXT);
    let mut tallies: Vec<Tally> = standings.problems.iter().map(Tally::new).collect();

    document::write(Kind::Report, "Contest results", navigation(standings), out, |out| {
        // It comes first, so that a browser shows it while the rest is loading.
        document::put(scoreboard::view(standings), out)?;
        for row in &standings.rows {
            let submissions = fetch_row(row, fetch)?;
            for ((tally, cell), judged) in tallies.iter_mut().zip(&row.cells).zip(&submissions) {
                if let (Some(cell), Some(judged)) = (cell, judged) {
                    tally.add(&row.contestant, *cell, &judged.outcome);
                }
            }
            let page = Page { standings, row, submissions: &submissions, reader: Reader::Jury, room };
            document::put(pack::pack(&row.contestant, &page.markup())?, out)?;
        }
        for (column, tally) in standings.problems.iter().zip(&tallies) {
            document::put(problem::view(column, tally, standings.rows.len()), out)?;
        }
        document::put(other_views(standings), out)
    })
}

fn fetch_row(row: &Row, fetch: &Fetch) -> io::Result<Vec<Option<Judged>>> {
    let cells = row.cells.iter().enumerate();
    cells.map(|(problem, cell)| cell.map(|_| fetch(row, problem)).transpose()).collect()
}

fn navigation(standings: &Standings) -> Markup {
    html! {
        nav aria-label="Views" {
            a href="#scoreboard" { "Scoreboard" }
            @for column in &standings.problems {
                a href={ "#" (address::problem(&column.name)) } { (name(&column.name)) }
            }
            @if !standings.warnings.is_empty() {
                a href="#warnings" { "Warnings (" (standings.warnings.len()) ")" }
            }
        }
    }
}

fn other_views(standings: &Standings) -> Markup {
    html! {
        @if !standings.warnings.is_empty() {
            section #warnings .view {
                h1 tabindex="-1" { "Warnings" }
                ul .card {
                    @for warning in &standings.warnings {
                        li { b { (name(&warning.path)) } " " (Line(&warning.message)) }
                    }
                }
            }
        }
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
