//! A chart of how the leaders' results grew over the contest.

use std::fmt::Write;

use maud::{Markup, html};

use super::widgets::name;
use crate::base::units::show_score;
use crate::contest::clock::Time;
use crate::contest::scoring::{Contest, Row, View};

/// board.css has a colour and a dash for each.
const LEADERS: usize = 5;
/// The lines are drawn in a square of this side, which is stretched to the page.
const SIDE: f64 = 1000.0;
/// Keeps lines with the same figure apart.
const GAP: f64 = 7.0;
const TIME_STEPS: i64 = 5;

/// `rows` is the scoreboard in the same `view`.
pub fn chart(contest: Contest, contestants: &[String], rows: &[Row], view: View) -> Markup {
    let leaders = Vec::from_iter(rows.iter().take(LEADERS).filter(|row| row.last_gain.is_some()));
    let lines = Vec::from_iter(leaders.iter().map(|row| contest.progress(row.contestant, view)));
    let steps = || lines.iter().flatten();
    let top = steps().map(|&(_, figure)| figure).fold(0.0, f64::max);
    if top <= 0.0 {
        return html! {};
    }
    let last = steps().map(|&(time, _)| time).max().unwrap_or_default();
    let end =
        contest.rules.duration.unwrap_or(Time::from_minutes((last.minutes() / TIME_STEPS + 1) * TIME_STEPS));
    let known_until = contest.rules.freeze_start().filter(|_| view.is_frozen).unwrap_or(end);
    let x = |time: Time| time.0 as f64 / end.0 as f64 * SIDE;
    let path = |place: usize| {
        let y = |figure: f64| SIDE - figure.max(0.0) / top * SIDE + place as f64 * GAP;
        let mut path = format!("M0 {:.0}", y(0.0));
        lines[place][1..]
            .iter()
            .for_each(|&(time, figure)| _ = write!(path, "H{:.0}V{:.0}", x(time), y(figure)));
        path + &format!("H{:.0}", x(known_until))
    };
    let what = if contest.rules.is_icpc() { "Problems solved" } else { "Total score" };
    html! {
        section .card.leaders {
            div { h2 { "The leaders over time" } small { (what) ", by the time since the start" } }
            div .plot {
                div .figures aria-hidden="true" { span { (show_score(top)) } span { "0" } }
                svg viewBox={ "0 0 " (SIDE) " " (SIDE) } preserveAspectRatio="none" role="img"
                    aria-label={ (what) " over time, for the leaders that are listed below" } {
                    @for step in 1..TIME_STEPS { path .grid d={ "M" (SIDE / TIME_STEPS as f64 * step as f64) " 0V" (SIDE) } {} }
                    @for place in (0..lines.len()).rev() { path class={ "place-" (place + 1) } d=(path(place)) {} }
                }
                div .times aria-hidden="true" {
                    @for step in 0..=TIME_STEPS { span { (Time(end.0 / TIME_STEPS * step).in_seconds()) } }
                }
            }
            ol .legend {
                @for (place, row) in leaders.iter().enumerate() {
                    li {
                        svg aria-hidden="true" { path class={ "place-" (place + 1) } d="M0 6H32" {} }
                        " " (row.rank) ". " (name(&contestants[row.contestant]))
                    }
                }
            }
        }
    }
}
