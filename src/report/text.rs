//! An outcome for people. It always holds colours; the stream that it is written to may strip them.

use std::fmt::Write as _;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::base::text::{printable, printable_line};
use crate::base::units::{MIB, show_score, show_size, show_time};
use crate::model::{CaseResult, Mark, Outcome, Verdict};

/// How many failures are shown in full, unless all are asked for.
pub const FAILURES_SHOWN: usize = 3;
/// The widest column of names. A longer name shifts only its own line.
pub const MAX_COLUMN_WIDTH: usize = 48;
const LABEL_WIDTH: usize = 10;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => AnsiColor::Green.on_default().bold(),
        Verdict::WrongAnswer => AnsiColor::Red.on_default().bold(),
        Verdict::JudgeError => AnsiColor::Magenta.on_default().bold(),
        Verdict::Skipped => DIM,
        _ => AnsiColor::Yellow.on_default().bold(),
    }
}

/// A verdict in its colour, padded to the width of the longest.
pub fn badge(verdict: Verdict) -> String {
    let style = style(verdict);
    format!("{style}{verdict:4}{style:#}")
}

/// The width of a column that holds these names.
pub fn column_width<'a>(names: impl IntoIterator<Item = &'a str>) -> usize {
    names.into_iter().map(UnicodeWidthStr::width).max().unwrap_or(0).min(MAX_COLUMN_WIDTH)
}

/// A name made safe, and padded to `width` cells of a terminal.
pub(super) fn padded(name: &str, width: usize) -> String {
    let name = printable_line(name);
    let padding = width.saturating_sub(name.width());
    name + &" ".repeat(padding)
}

/// One line, with its newline. A case that was skipped gets none.
pub fn case_line(case: &CaseResult, name_width: usize) -> String {
    if case.verdict == Verdict::Skipped {
        return String::new();
    }
    let (cpu, memory) = (case.usage.cpu.as_secs_f64(), case.usage.memory as f64 / MIB as f64);
    let mut line = format!("{} {}", badge(case.verdict), padded(&case.name, name_width));
    if case.verdict != Verdict::JudgeError {
        _ = write!(line, " {DIM}{cpu:6.3} s {memory:6.1} MiB{DIM:#}");
    }
    if case.is_reused {
        _ = write!(line, "  {DIM}(reused){DIM:#}");
    }
    if let Some(message) =
        case.message.lines().next().filter(|_| case.verdict.is_failure() || case.points.is_some())
    {
        _ = write!(line, "  {}", printable_line(message));
    }
    if let Some(remark) = super::run_remark(case) {
        _ = write!(line, "  ({remark})");
    }
    line + "\n"
}

/// What follows the lines of the cases: the first failures in full, the groups and the verdict.
pub fn summary(outcome: &Outcome, failures_shown: usize) -> String {
    let mut parts = Vec::new();
    let worth_showing = (outcome.cases.iter())
        .filter(|case| case.evidence.is_some() || (case.verdict.is_failure() && case.message.contains('\n')));
    let mut shown = Vec::from_iter(worth_showing.take(failures_shown));
    // Failures go last, where a terminal still shows them.
    shown.sort_by_key(|case| case.verdict != Verdict::Accepted);
    for case in shown {
        parts.push(format!(
            "{} {BOLD}{}{BOLD:#}\n{}",
            badge(case.verdict),
            printable_line(&case.name),
            details(case)
        ));
    }
    if let Some(fault) = &outcome.fault {
        parts.push(format!("{}\n", printable(fault.trim_end())));
    } else if outcome.verdict == Verdict::CompileError {
        parts.push(format!("{}\n", printable(outcome.compile_message.trim_end())));
    }
    let was_run = outcome.cases.iter().any(|case| case.verdict != Verdict::Skipped);
    if was_run && !outcome.score.groups.is_empty() {
        parts.push(groups(outcome));
    }
    parts.push(conclusion(outcome));
    let gap = if was_run { "\n" } else { "" };
    format!("{gap}{}", parts.join("\n"))
}

/// A failure's message and evidence, as indented lines with no colour.
pub fn details(case: &CaseResult) -> String {
    let Some(evidence) = &case.evidence else { return labelled("why", &case.message) };
    let message = case.message.strip_suffix(&evidence.stderr).unwrap_or(&case.message);
    let mut lines = labelled("why", message) + &labelled("input", &evidence.input);
    if let Some(transcript) = &evidence.transcript {
        let transcript = if transcript.is_empty() { "(nothing was sent)" } else { transcript };
        lines += &labelled(
            "transcript",
            &format!("(from a relayed replay, which may differ from the run)\n{transcript}"),
        );
    } else if case.verdict != Verdict::Accepted {
        lines += &labelled("expected", &marked(&evidence.expected, evidence.expected_mark));
        lines += &match &evidence.output[..] {
            "" => labelled("output", "(nothing)"),
            output => labelled("output", &marked(output, evidence.output_mark)),
        };
    } else {
        lines += &labelled("output", &evidence.output);
    }
    lines + &labelled("stderr", &evidence.stderr)
}

/// Puts a line of carets below the mark. Of a line that would wrap, the part around the mark is repeated for that.
fn marked(text: &str, mark: Option<Mark>) -> String {
    const SIDE: usize = 40;
    // A text of one word needs no pointer.
    let Some(mark) = mark.filter(|mark| mark.split(text)[1] != text.trim()) else { return text.to_owned() };
    let [before, inside, after] = mark.split(text);
    let (above, start) = before.split_at(before.rfind('\n').map_or(0, |at| at + 1));
    let (end, below) = after.split_once('\n').unwrap_or((after, ""));
    let [mut start, mut inside, end] = [start, inside, end].map(|part| printable(part).replace('\t', " "));
    let mut line = format!("{start}{inside}{end}");
    if line.width() > 3 * SIDE + 2 {
        let hidden = start.chars().count().saturating_sub(SIDE);
        start = String::from_iter((hidden > 0).then_some('…').into_iter().chain(start.chars().skip(hidden)));
        inside = inside.chars().take(SIDE).collect();
        line += &format!("\n{start}{}…", String::from_iter(inside.chars().chain(end.chars()).take(SIDE)));
    }
    format!("{above}{line}\n{}{}\n{below}", " ".repeat(start.width()), "^".repeat(inside.width().max(1)))
}

/// Every line is indented, so that a program's text cannot pass for the judge's.
pub fn labelled(label: &str, text: &str) -> String {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    let line = |(label, line)| format!("  {label:LABEL_WIDTH$} {line}").trim_end().to_owned() + "\n";
    labels.zip(printable(text.trim_end()).lines()).map(line).collect()
}

fn groups(outcome: &Outcome) -> String {
    let groups = &outcome.score.groups;
    let width = column_width(groups.iter().map(|group| &*group.name));
    let lines = groups.iter().map(|group| {
        format!(
            "{} {}  {}\n",
            badge(group.verdict),
            padded(&group.name, width),
            out_of(group.score, group.max_score)
        )
    });
    lines.collect()
}

fn conclusion(outcome: &Outcome) -> String {
    let count = |verdict| outcome.cases.iter().filter(|case| case.verdict == verdict).count();
    let (passed, skipped) = (count(Verdict::Accepted), count(Verdict::Skipped));
    let run = outcome.cases.len() - skipped;
    let mut result = match outcome.verdict {
        Verdict::CompileError => "it does not compile".to_owned(),
        Verdict::JudgeError if run == 0 => "nothing was judged".to_owned(),
        _ if skipped > 0 => format!("{passed} of {run} cases passed, {skipped} not run"),
        _ => format!("{passed} of {run} cases passed"),
    };
    match outcome.verdict {
        Verdict::JudgeError => result += "; the fault is not the submission's",
        Verdict::Accepted if skipped > 0 => {}
        _ => _ = write!(result, ", score {}", out_of(outcome.score.earned, outcome.score.max)),
    }

    let (limits, badge) = (outcome.limits, badge(outcome.verdict));
    let usage = outcome
        .cases
        .iter()
        .map(|case| case.usage)
        .reduce(crate::base::units::Usage::max)
        .unwrap_or_default();
    let (submission, problem) = (printable_line(&outcome.submission), printable_line(&outcome.problem));
    let (time, memory) = (show_time(limits.cpu), show_size(limits.memory));
    let peaks = match run {
        0 => String::new(),
        _ => format!(
            "at most {} of {time} and {} of {memory}, ",
            show_time(usage.cpu),
            show_size(usage.memory)
        ),
    };
    format!(
        "{badge} {BOLD}{submission} on {problem}: {result}{BOLD:#}\n     {DIM}{peaks}sandbox {}{DIM:#}\n",
        outcome.sandbox
    )
}

/// `40/100`, or just `40` where there is no maximum.
pub fn out_of(score: f64, max: f64) -> String {
    if max.is_finite() { format!("{}/{}", show_score(score), show_score(max)) } else { show_score(score) }
}

/// The lines of the cases and the summary.
pub fn whole(outcome: &Outcome) -> String {
    let width = column_width(outcome.cases.iter().map(|case| &*case.name));
    outcome.cases.iter().map(|case| case_line(case, width)).collect::<String>()
        + &summary(outcome, FAILURES_SHOWN)
}
