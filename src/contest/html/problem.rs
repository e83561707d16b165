//! One problem's view: its scores, run times, verdicts, subtasks and most telling cases.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::address;
use super::chart::{self, Pillar};
use super::marks::{self, badge, name};
use super::tally::{TIME_BANDS, Tally};
use crate::base::text::printable;
use crate::base::units::{show_count, show_score, show_size};
use crate::contest::standings::Column;
use crate::model::Verdict;

const CASES_SHOWN: usize = 10;

pub fn view(column: &Column, tally: &Tally, contestants: usize) -> Markup {
    let submissions = tally.submissions();
    let accepted = tally.verdicts.get(&Verdict::Accepted).copied().unwrap_or(0);
    let best = tally.scores.iter().copied().reduce(if column.lowest_is_best { f64::min } else { f64::max });
    let tile = |term: &str, figure: Markup| html! { div .card { dt { (term) } dd .figure { (figure) } } };
    html! {
        section .view id=(address::problem(&column.name)) {
            div {
                h1 tabindex="-1" { (marks::title(column)) }
                p .quiet {
                    (show_count(column.cases.len(), "case")) " · "
                    "limits " (show_score(column.time_limit_s)) " s and "
                    (show_size(column.memory_limit))
                }
            }
            @for notice in &column.notices { p .callout.part { (printable(notice)) } }
            dl .tiles {
                (tile("Handed in", html! { (submissions) small { " of " (contestants) } }))
                (tile("Passed every case", html! { (accepted) small { " of " (submissions) } }))
                @if best.is_some() {
                    (tile("Median score", marks::score(tally.median(), column.max_score)))
                    (tile("Best score", marks::score(best, column.max_score)))
                }
            }
            @if submissions > 0 {
                div .charts {
                    (scores(tally)) (times(tally))
                    (verdicts(tally)) (subtasks(tally))
                    (catches(column, tally))
                }
            }
        }
    }
}

fn card(heading: &str, remark: &str, content: Markup) -> Markup {
    html! { section .card { div { h2 { (heading) } small { (remark) } } (content) } }
}

fn scores(tally: &Tally) -> Markup {
    let pillars = tally.score_counts().into_iter().map(|(label, count)| Pillar { label, count, tone: None });
    let remark = match tally.submissions() - tally.scores.len() {
        0 => "Submissions by score".to_owned(),
        incomplete => format!("Submissions by score, leaving out {incomplete} incomplete"),
    };
    card("Scores", &remark, chart::columns(&pillars.collect::<Vec<_>>()))
}

fn times(tally: &Tally) -> Markup {
    let pillar = |(band, &count): (usize, &usize)| match TIME_BANDS.get(band) {
        Some(end) => {
            let start = TIME_BANDS[..band].last().unwrap_or(&0);
            Pillar { label: format!("{start}–{end}"), count, tone: None }
        }
        None => Pillar { label: "over".to_owned(), count, tone: Some("bad") },
    };
    let pillars: Vec<_> = tally.times.iter().enumerate().map(pillar).collect();
    card(
        "Run times",
        "Submissions by their slowest case, in percent of the time limit",
        chart::columns(&pillars),
    )
}

fn verdicts(tally: &Tally) -> Markup {
    let rows = html! {
        @for (&verdict, &count) in &tally.verdicts {
            tr {
                th scope="row" { (badge(verdict)) " " (marks::meaning(verdict)) }
                (chart::bar(count, tally.submissions()))
            }
        }
    };
    card("Verdicts", "Submissions by their first failure", html! { table .bars { tbody { (rows) } } })
}

fn subtasks(tally: &Tally) -> Markup {
    if tally.subtasks.is_empty() {
        return html! {};
    }
    let rows = html! {
        @for (subtask, passed) in &tally.subtasks {
            tr { th scope="row" { (name(subtask)) } (chart::bar(*passed, tally.submissions())) }
        }
    };
    card("Subtasks", "Submissions that passed each", html! { table .bars { tbody { (rows) } } })
}

fn catches(column: &Column, tally: &Tally) -> Markup {
    let mut caught: Vec<_> =
        column.cases.iter().zip(&tally.catches).filter(|(_, catch)| catch.count > 0).collect();
    caught.sort_by_key(|(_, catch)| Reverse((catch.count, catch.alone)));
    let table = html! {
        @if !caught.is_empty() {
            table .bars {
                thead {
                    tr {
                        th scope="col" { "Case" }
                        th .number scope="col" colspan="2" { "Failed" }
                        th .number scope="col" { "Only this" }
                    }
                }
                tbody {
                    @for (case, catch) in caught.iter().take(CASES_SHOWN) {
                        tr {
                            th scope="row" {
                                a href={ "#" (address::submission(catch.contestant, &column.name)) } {
                                    (name(&case.name))
                                }
                            }
                            (chart::bar(catch.count, tally.submissions()))
                            td .number { (catch.alone) }
                        }
                    }
                }
            }
        }
    };
    let remark = match caught.len() {
        0 => "No submission failed a case".to_owned(),
        count => format!(
            "{count} of {} caught a submission. Each links to one that it caught.",
            show_count(column.cases.len(), "case")
        ),
    };
    card("Cases that caught the most", &remark, table)
}
