//! One problem's view: its scores, run times, verdicts, subtasks and most failed cases.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::address;
use super::chart::{self, Bar};
use super::statistics::{CaseFailures, Statistics, TIME_BANDS};
use super::widgets::{self, badge, name};
use crate::base::text::printable;
use crate::base::units::{show_count, show_score, show_size};
use crate::contest::standings::{CaseInfo, ProblemInfo, Standings};
use crate::model::Verdict;

/// The cases after these are folded.
const CASES_SHOWN: usize = 10;

pub fn view(problem: &ProblemInfo, stats: &Statistics, standings: &Standings) -> Markup {
    let contestants = standings.rows.len();
    let submissions = stats.submissions();
    let accepted = stats.verdicts.get(&Verdict::Accepted).copied().unwrap_or(0);
    let best = stats.scores.iter().copied().reduce(if problem.lowest_is_best { f64::min } else { f64::max });
    let tile = |term: &str, figure: Markup| html! { div .card { dt { (term) } dd .figure { (figure) } } };
    html! {
        section .view id=(address::problem(&problem.name)) {
            div {
                h1 tabindex="-1" { (widgets::title(problem)) }
                p .quiet {
                    (show_count(problem.cases.len(), "case")) " · "
                    "limits " (show_score(problem.time_limit_s)) " s and "
                    (show_size(problem.memory_limit))
                }
            }
            @for notice in &problem.notices { p .callout.part { (printable(notice)) } }
            @if standings.timeline.is_some() {
                p .quiet { "This counts one submission of each contestant's: the one that the scoreboard opens." }
            }
            @if stats.cut_short > 0 && !standings.is_icpc() {
                p .callout.part {
                    b { "Cases were skipped in " (show_count(stats.cut_short, "submission")) "." }
                    " The scores are the same, but run times and failures count only the cases that ran."
                    " To see which cases catch the most, grade again without "
                    span .unbroken { "--fail-fast" } "."
                }
            }
            dl .tiles {
                (tile("Handed in", html! { (submissions) small { " of " (contestants) } }))
                (tile("Passed every case", html! { (accepted) small { " of " (submissions) } }))
                @if best.is_some() {
                    (tile("Median score", widgets::score(stats.median(), problem.max_score)))
                    (tile("Best score", widgets::score(best, problem.max_score)))
                }
            }
            @if submissions > 0 {
                div .charts {
                    (scores(stats)) (times(stats))
                    (verdicts(stats)) (subtasks(stats))
                    (failures(problem, stats))
                }
            }
        }
    }
}

fn card(heading: &str, remark: &str, content: Markup) -> Markup {
    html! { section .card { div { h2 { (heading) } small { (remark) } } (content) } }
}

fn scores(stats: &Statistics) -> Markup {
    let bars = stats.score_counts().into_iter().map(|(label, count)| Bar { label, count, tone: None });
    let remark = match stats.submissions() - stats.scores.len() {
        0 => "Submissions by score".to_owned(),
        incomplete => format!("Submissions by score, leaving out {incomplete} incomplete"),
    };
    card("Scores", &remark, chart::columns(&bars.collect::<Vec<_>>()))
}

fn times(stats: &Statistics) -> Markup {
    let bar = |(band, &count): (usize, &usize)| match TIME_BANDS.get(band) {
        Some(end) => {
            let start = TIME_BANDS[..band].last().unwrap_or(&0);
            Bar { label: format!("{start}–{end}"), count, tone: None }
        }
        None => Bar { label: "over".to_owned(), count, tone: Some("bad") },
    };
    let bars: Vec<_> = stats.times.iter().enumerate().map(bar).collect();
    card(
        "Run times",
        "Submissions by their slowest case, in percent of the time limit",
        chart::columns(&bars),
    )
}

fn verdicts(stats: &Statistics) -> Markup {
    let rows = html! {
        @for (&verdict, &count) in &stats.verdicts {
            tr {
                th scope="row" { (badge(verdict)) " " (widgets::meaning(verdict)) }
                (chart::bar(count, stats.submissions()))
            }
        }
    };
    card("Verdicts", "Submissions by their first failure", html! { table .bars { tbody { (rows) } } })
}

fn subtasks(stats: &Statistics) -> Markup {
    if stats.subtasks.is_empty() {
        return html! {};
    }
    let rows = html! {
        @for (subtask, passed) in &stats.subtasks {
            tr { th scope="row" { (name(subtask)) } (chart::bar(*passed, stats.submissions())) }
        }
    };
    card("Subtasks", "Submissions that passed each", html! { table .bars { tbody { (rows) } } })
}

/// Where cases were skipped, the counts favour the early ones, so the cases are not ranked.
fn failures(problem: &ProblemInfo, stats: &Statistics) -> Markup {
    let is_ranked = stats.cut_short == 0;
    let mut listed = Vec::from_iter(problem.cases.iter().zip(&stats.failures));
    listed.retain(|(_, failures)| failures.count + failures.skipped > 0);
    if is_ranked {
        listed.sort_by_key(|(_, failures)| Reverse((failures.count, failures.alone)));
    }
    let table = |cases: &[(&CaseInfo, &CaseFailures)]| {
        html! {
            table .bars {
                thead {
                    tr {
                        th scope="col" { "Case" }
                        th .number scope="col" colspan="2" { "Failed" }
                        th .number scope="col" { @if is_ranked { "Only this" } @else { "Skipped" } }
                    }
                }
                tbody {
                    @for (case, failures) in cases {
                        @let address = address::case(failures.contestant, &problem.name, &case.name);
                        tr {
                            th scope="row" {
                                @if failures.count > 0 {
                                    a href={ "#" (address) } { (name(&case.name)) }
                                } @else {
                                    (name(&case.name))
                                }
                            }
                            (chart::bar(failures.count, stats.submissions()))
                            td .number { @if is_ranked { (failures.alone) } @else { (failures.skipped) } }
                        }
                    }
                }
            }
        }
    };
    let (first, rest) = listed.split_at(listed.len().min(CASES_SHOWN));
    let tables = html! {
        @if !first.is_empty() { (table(first)) }
        @if !rest.is_empty() {
            details { summary { (show_count(rest.len(), "more case")) } (table(rest)) }
        }
    };
    if !is_ranked {
        let remark = "Not ranked, since a skipped case might have failed too. A link opens the case in a submission that it caught.";
        return card("Failed and skipped cases", remark, tables);
    }
    let remark = match listed.len() {
        0 => "No submission failed a case".to_owned(),
        count => format!(
            "{count} of {} caught a submission. A link opens the case in one that it caught.",
            show_count(problem.cases.len(), "case")
        ),
    };
    card("Cases that caught the most", &remark, tables)
}
