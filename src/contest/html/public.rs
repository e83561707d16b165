//! `standings.html`: a scoreboard that is safe to publish. It has no source and no case.

use std::io::{self, Write};

use maud::{Markup, html};

use super::board::Board;
use super::document::{self, Kind};
use super::leaders;
use crate::contest::rules::Rules;
use crate::contest::scoring::View;
use crate::contest::standings::ProblemInfo;
use crate::contest::timeline::Timeline;

pub fn write_standings(
    timeline: &Timeline,
    problems: &[ProblemInfo],
    is_thawed: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (contest, Timeline { rules, contestants, .. }) = (timeline.contest(problems), timeline);
    let view = if is_thawed { View::JURY } else { View::FROZEN };
    let rows = &contest.scoreboard(view);
    let page = html! {
        section .view.current {
            h1 { "Standings" }
            @if !is_thawed { (freeze_notice(rules)) }
            (Board { rules, problems, contestants, rows }.table(&|_, _| None))
            (leaders::chart(contest, contestants, rows, view))
        }
    };
    document::write(Kind::Plain, rules.title(), html! {}, out, |out| document::put(page, out))
}

pub fn freeze_notice(rules: &Rules) -> Markup {
    html! {
        @if let Some(start) = rules.freeze_start() {
            p .callout.open {
                b { "The scoreboard is frozen." } " Submissions from " (start.in_seconds()) " on are shown as pending."
            }
        }
    }
}
