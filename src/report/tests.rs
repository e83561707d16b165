//! Every format, from one fixed outcome that has each kind of case in it.

use std::time::Duration;

use super::{json, junit, table, text};
use crate::base::Level;
use crate::base::units::{Limits, MIB, Usage};
use crate::model::Verdict::*;
use crate::model::{CaseResult, Evidence, GroupResult, Outcome, Rerun, Score, Verdict};

const HOSTILE: &str = "\x1b[2J<b>&=1+1\r\0\nAC   forged";

fn case(name: &str, verdict: Verdict, message: &str, milliseconds: u64) -> CaseResult {
    let cpu = Duration::from_millis(milliseconds);
    CaseResult {
        usage: Usage { cpu, wall: cpu * 2, memory: 3 * MIB / 2 },
        ..CaseResult::new(name, verdict, message)
    }
}

fn shown(case: CaseResult, output: &str, stderr: &str) -> CaseResult {
    let [input, expected, output, stderr] =
        ["17 0.75 0.3\n", "0.5819179\n", output, stderr].map(str::to_owned);
    CaseResult {
        evidence: Some(Box::new(Evidence { input, expected, output, stderr, ..Evidence::default() })),
        ..case
    }
}

fn outcome() -> Outcome {
    let group = |name: &str, verdict, score, max_score| GroupResult {
        name: name.into(),
        verdict,
        score,
        max_score,
        cases: vec![],
    };
    Outcome {
        problem: "football".into(),
        submission: "dp.cpp".into(),
        language: Some("cpp".into()),
        sandbox: Level::Full,
        limits: Limits::default(),
        verdict: WrongAnswer,
        score: Score {
            earned: 20.0,
            max: 100.0,
            package_verdict: None,
            groups: vec![group("small", Accepted, 20.0, 20.0), group("large", WrongAnswer, 0.0, 80.0)],
        },
        compile_message: String::new(),
        fault: None,
        cases: vec![
            case("sample/1", Accepted, "", 1),
            CaseResult {
                rerun: Some(Rerun::NearMiss),
                near_limit: true,
                ..case("sample/2", Accepted, "", 1990)
            },
            shown(
                case("sample/3", WrongAnswer, "expected 0.5819179, got 0.61 (off by 2.8e-2)", 1),
                "0.61\n",
                "",
            ),
            shown(case("åäö", RunTimeError, &format!("exited with code 1\n{HOSTILE}"), 2), HOSTILE, HOSTILE),
            CaseResult::new("last", Skipped, ""),
        ],
        guesses: Vec::new(),
        notices: vec![],
    }
}

fn rendered(
    write: fn(&Outcome, &mut dyn std::io::Write) -> std::io::Result<()>,
    outcome: &Outcome,
) -> String {
    let mut bytes = Vec::new();
    write(outcome, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn as_text() {
    insta::assert_snapshot!(anstream::adapter::strip_str(&text::whole(&outcome())));
}

#[test]
fn table_columns_line_up_by_display_width() {
    let rows = [&["日本", "a"][..], &["\n", "b", "c"], &["too wide", "d"]];
    let rows = rows.map(|row| row.iter().copied().map(table::plain).collect());
    assert_eq!(table::render(" ", 5, rows), " 日本   a\n \\n     b  c\n too wide  d\n");
}

#[test]
fn as_json() {
    insta::assert_snapshot!(rendered(json::write, &outcome()).replace("},{", "},\n{"));
}

#[test]
fn as_junit() {
    let xml = rendered(junit::write, &outcome());
    roxmltree::Document::parse(&xml).unwrap();
    insta::assert_snapshot!(xml);
}

#[test]
fn a_submission_that_never_ran_still_fails_in_junit() {
    let cases = vec![CaseResult::new("1", Skipped, "")];
    let uncompiled = Outcome { verdict: CompileError, compile_message: "no".into(), cases, ..outcome() };
    assert!(rendered(junit::write, &uncompiled).contains(r#"failures="1" errors="0""#));
    let unjudged = Outcome { verdict: JudgeError, fault: Some("no compiler".into()), ..uncompiled };
    assert!(rendered(junit::write, &unjudged).contains(r#"failures="0" errors="1""#));
}
