//! A verification for people. It always holds colours; the stream that it is written to may strip them.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use anstyle::Style;

use crate::base::text::{printable, printable_line};
use crate::base::units::{show_count, show_score};
use crate::model::{CaseResult, Outcome, Verdict};
use crate::report::table::{self, Cell};
use crate::report::text::{BOLD, DIM, style};
use crate::workflows::verify::precision::show_share;
use crate::workflows::verify::{Check, ExpectationStatus, Finding, Judged, Severity, Verification};

/// Of each check. JSON and JUnit have them all.
const FINDINGS_SHOWN: usize = 20;
/// More would not fit on a screen.
const MAX_GROUPS: usize = 20;
/// Follows a time that was not measured now.
const REUSED: &str = "*";

pub fn render(verification: &Verification) -> String {
    let name = printable_line(&verification.problem);
    let mut text = format!("{BOLD}{name}{BOLD:#}\n");
    if !verification.submissions.is_empty() {
        text += &(table(&verification.submissions) + &reuse_note(verification) + "\n");
    }
    for check in Check::ALL {
        let mut findings: Vec<_> = verification.of(check).collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let covered = verification.coverage(check);
        if covered.is_some() || !findings.is_empty() {
            let (mark, style) = match findings.first().map(|finding| finding.severity) {
                Some(Severity::JudgeError) => ("?", style(Verdict::JudgeError)),
                Some(Severity::Error) => ("FAIL", style(Verdict::WrongAnswer)),
                Some(Severity::Warning) => ("warn", style(Verdict::TimeLimit)),
                _ if covered.is_some()
                    && verification.wants(check)
                    && !is_incomplete(verification, check) =>
                {
                    ("ok", style(Verdict::Accepted))
                }
                _ => ("-", DIM),
            };
            let covered = printable_line(covered.unwrap_or_default());
            let line = format!("  {style}{mark:4}{style:#}  {:12} {covered}", check.name());
            _ = writeln!(text, "{}", line.trim_end());
        }
        text.extend(findings.iter().take(FINDINGS_SHOWN).map(|finding| paragraph(finding)));
        if findings.len() > FINDINGS_SHOWN {
            _ = writeln!(
                text,
                "          and {} more, which --format json lists",
                findings.len() - FINDINGS_SHOWN
            );
        }
    }
    let (word, style) = conclusion(verification.worst());
    let tally = |severity: Severity| {
        let number = verification.findings.iter().filter(|finding| finding.severity == severity).count();
        (number > 0).then(|| format!(", {}", show_count(number, severity.name())))
    };
    let tallies: String =
        [Severity::JudgeError, Severity::Error, Severity::Warning].into_iter().filter_map(tally).collect();
    let caveat = match (verification.ran_a_solution(), verification.ran_the_reference) {
        (true, _) => "",
        (false, true) => "; no solution was run but the reference",
        (false, false) => "; no solution was run",
    };
    format!("{text}{style}{name} {word}{style:#}{tallies}{caveat}\n")
}

fn reuse_note(&Verification { cases_run, cases_reused, .. }: &Verification) -> String {
    if cases_reused == 0 {
        return String::new();
    }
    let reused = show_count(cases_reused, "case");
    format!(
        "  {DIM}{REUSED} from an earlier run: {reused} reused, {cases_run} run; --rejudge runs them all{DIM:#}\n"
    )
}

/// Whether some submission had no verdict, for a cause that another check reports.
fn is_incomplete(verification: &Verification, check: Check) -> bool {
    check == Check::Submissions
        && verification.submissions.iter().any(|judged| judged.status != ExpectationStatus::Met)
}

/// A last line for a run over several problems.
pub fn summary(verifications: &[Verification]) -> String {
    let faulty = verifications.iter().filter(|verification| verification.worst() >= Severity::Error);
    let faulty: Vec<_> = faulty.map(|verification| printable_line(&verification.problem)).collect();
    let (passed, all) = (verifications.len() - faulty.len(), show_count(verifications.len(), "problem"));
    let others = if faulty.is_empty() { String::new() } else { format!("; not {}", faulty.join(", ")) };
    let unrun = verifications
        .iter()
        .filter(|verification| !verification.ran_a_solution() && !verification.ran_the_reference);
    let unrun = Vec::from_iter(unrun.map(|verification| printable_line(&verification.problem))).join(", ");
    let caveat = if unrun.is_empty() { unrun } else { format!("; no solution was run for {unrun}") };
    format!("{BOLD}{passed} of {all} passed{BOLD:#}{others}{caveat}\n")
}

fn conclusion(worst: Severity) -> (&'static str, Style) {
    match worst {
        Severity::Note | Severity::Warning => ("passed", style(Verdict::Accepted)),
        Severity::Error => ("failed", style(Verdict::WrongAnswer)),
        Severity::JudgeError => ("could not be verified", style(Verdict::JudgeError)),
    }
}

/// Every line is indented, so that a program's text cannot pass for the judge's.
fn paragraph(finding: &Finding) -> String {
    let style = match finding.severity {
        Severity::Note => DIM,
        Severity::Warning => style(Verdict::TimeLimit),
        severity => conclusion(severity).1,
    };
    let message = printable(finding.message.trim_end()).replace('\n', "\n            ");
    format!("          {style}{}:{style:#} {message}\n", finding.severity.name())
}

fn table(submissions: &[Judged]) -> String {
    let groups =
        submissions.iter().map(|judged| groups(&judged.outcome)).max_by_key(Vec::len).unwrap_or_default();
    let is_cut = groups.len() > MAX_GROUPS;
    let groups: Vec<_> = groups.iter().map(|(name, _)| *name).take(MAX_GROUPS).collect();
    let has_errors = submissions.iter().any(|judged| judged.tolerance_share.is_some_and(|share| share > 0.0));
    let titles = groups.iter().map(|name| name.strip_prefix("secret/").unwrap_or(name));
    let titles = ["", "submission", "verdict"]
        .into_iter()
        .chain(titles)
        .chain(["score", "time"])
        .chain(has_errors.then_some("tolerance"));
    let mut rows = vec![titles.map(|title| (title.to_owned(), DIM)).collect::<Vec<_>>()];
    rows.extend(submissions.iter().map(|judged| row(judged, &groups, has_errors)));
    let remark = if is_cut { "  --format json has the other groups\n" } else { "" };
    table::render("  ", usize::MAX, rows) + remark
}

fn row(judged: &Judged, columns: &[&str], shows_error: bool) -> Vec<Cell> {
    let (outcome, plain) = (&judged.outcome, Style::new());
    let (mark, like) = match judged.status {
        ExpectationStatus::Met => ("ok", Verdict::Accepted),
        ExpectationStatus::Missed => ("FAIL", Verdict::WrongAnswer),
        ExpectationStatus::MissingLanguage | ExpectationStatus::NotJudged => ("?", Verdict::JudgeError),
    };
    let mut row = vec![(mark.to_owned(), style(like)), (outcome.submission.clone(), plain)];
    row.push((judged.verdict().to_string(), style(judged.verdict())));
    if outcome.cases.iter().all(|case| case.verdict == Verdict::Skipped) {
        return row;
    }
    let groups = groups(outcome);
    row.extend(columns.iter().map(|column| match groups.iter().find(|(name, _)| name == column) {
        None | Some((_, Verdict::Skipped)) => ("-".to_owned(), DIM),
        Some(&(name, verdict)) => (format!("{verdict}{}", points_and_time(outcome, name)), style(verdict)),
    }));
    row.push((show_score(outcome.score.earned), plain));
    row.push((slowest(outcome.cases.iter(), " s"), plain));
    row.extend(judged.tolerance_share.filter(|_| shows_error).map(|share| (show_share(share), plain)));
    row
}

/// Such as ` 30 0.04s`. It is empty for a group that is only a folder.
fn points_and_time(outcome: &Outcome, name: &str) -> String {
    let Some(group) = outcome.score.groups.iter().find(|group| group.name == name) else {
        return String::new();
    };
    let time = slowest(group.cases.iter().map(|&case| &outcome.cases[case]), "s");
    let gap = if group.verdict.code().len() < 3 { "  " } else { " " };
    format!("{gap}{:>2} {time}", show_score(group.score))
}

fn slowest<'a>(cases: impl Iterator<Item = &'a CaseResult>, unit: &str) -> String {
    let (time, is_reused) = cases.map(|case| (case.usage.cpu, case.is_reused)).max().unwrap_or_default();
    format!("{:.2}{unit}{}", time.as_secs_f64(), if is_reused { REUSED } else { "" })
}

/// The scoring's groups, or without any the top folders of the test data.
fn groups(outcome: &Outcome) -> Vec<(&str, Verdict)> {
    if !outcome.score.groups.is_empty() {
        return outcome.score.groups.iter().map(|group| (group.name.as_str(), group.verdict)).collect();
    }
    let mut folders = BTreeMap::new();
    for case in &outcome.cases {
        let folder = case.name.split_once('/').map_or("cases", |(folder, _)| folder);
        let so_far = folders.entry(folder).or_insert(Verdict::Accepted);
        if case.verdict != Verdict::Accepted {
            *so_far =
                if so_far.is_failure() { Verdict::of_all([*so_far, case.verdict]) } else { case.verdict };
        }
    }
    folders.into_iter().collect()
}
