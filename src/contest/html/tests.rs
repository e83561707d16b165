//! What the report and the feedback pages show, hide and escape.

use std::io::Read;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::statistics::Statistics;
use super::{write_feedback, write_report};
use crate::base::Level;
use crate::base::units::{Limits, MIB, Usage};
use crate::contest::listing::Listing;
use crate::contest::standings::{CaseInfo, Cell, Judged, ProblemInfo, Row, Standings, Warning};
use crate::model::Verdict::*;
use crate::model::{CaseResult, Cause, Evidence, GroupResult, Outcome, Score, Verdict};

/// A problem whose first case is its only sample.
fn problem(cases: &[&str]) -> ProblemInfo {
    let case = |(index, name): (usize, &&str)| CaseInfo { name: name.to_string(), is_sample: index == 0 };
    ProblemInfo {
        name: "sum".into(),
        cases: cases.iter().enumerate().map(case).collect(),
        ..ProblemInfo::default()
    }
}

fn standings(problem: ProblemInfo, contestants: &[&str]) -> Standings {
    let cells = vec![Some(Cell { verdict: WrongAnswer, score: Some(0.0) })];
    let row = |name: &&str| Row { rank: 1, contestant: name.to_string(), cells: cells.clone(), total: 0.0 };
    let rows = contestants.iter().map(row).collect();
    Standings {
        problems: vec![problem],
        rows,
        warnings: Vec::new(),
        sandbox: Level::Full,
        shard: None,
        decisions: [].into(),
        identical: Vec::new(),
        is_revealed: false,
        timeline: None,
    }
}

fn outcome(cases: Vec<CaseResult>) -> Outcome {
    let verdict = Verdict::of_all(cases.iter().map(|case| case.verdict));
    let all = GroupResult {
        name: "all".into(),
        verdict,
        score: 0.0,
        max_score: 1.0,
        cases: (0..cases.len()).collect(),
    };
    Outcome {
        problem: "sum".into(),
        submission: "sum.c".into(),
        language: None,
        sandbox: Level::Full,
        limits: Limits { cpu: Duration::from_secs(1), memory: MIB, output: MIB },
        verdict,
        score: Score { groups: vec![all], ..Score::default() },
        compile_message: String::new(),
        fault: None,
        cases,
        guesses: Vec::new(),
        notices: Vec::new(),
    }
}

/// A wrong answer with `text` in its message and all its evidence.
fn failure(name: &str, text: &str) -> CaseResult {
    let [input, expected, output, stderr, message] =
        ["input", "expected", "output", "stderr", "message"].map(|part| format!("{text} {part}"));
    let evidence = Some(Box::new(Evidence { input, expected, output, stderr, ..Evidence::default() }));
    CaseResult { evidence, ..CaseResult::new(name, WrongAnswer, message) }
}

fn timed(case: CaseResult, millis: u64) -> CaseResult {
    let time = Duration::from_millis(millis);
    CaseResult { usage: Usage { cpu: time, wall: time, memory: millis * MIB }, ..case }
}

fn judged(outcome: Outcome, source: &str) -> Judged {
    Judged { outcome, files: vec![Listing { name: "sum.c".into(), text: Some(source.into()) }] }
}

/// The report, with every contestant's page unpacked in its place.
fn report(standings: &Standings, judged: &Judged) -> String {
    let mut bytes = Vec::new();
    write_report(standings, &|_| Ok(judged.clone()), &mut bytes).unwrap();
    let unpack = |line: &str| {
        let Some(pack) = line.strip_prefix("<script type=\"text/plain\"") else { return line.to_owned() };
        let packed = BASE64_STANDARD.decode(pack.split(['>', '<']).nth(1).unwrap()).unwrap();
        let mut page = String::new();
        flate2::read::ZlibDecoder::new(&*packed).read_to_string(&mut page).unwrap();
        page
    };
    String::from_utf8(bytes).unwrap().lines().map(unpack).collect()
}

fn feedback(standings: &Standings, judged: &Judged) -> String {
    let mut bytes = Vec::new();
    write_feedback(standings, &standings.rows[0], &|_| Ok(judged.clone()), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn feedback_is_the_same_whatever_the_secret_cases_and_the_other_contestants_are() {
    let pages = |secret: &str, millis: u64| {
        let names = ["sample/1", &format!("{secret}/1"), &format!("{secret}/2"), &format!("{secret}/3")];
        let mut standings =
            standings(ProblemInfo { notices: vec![secret.into()], ..problem(&names) }, &["red", secret]);
        standings.rows[0].rank = millis as usize;
        standings.warnings = [Some(secret), None, Some("red")]
            .map(|whose| Warning {
                contestant: whose.map(str::to_owned),
                path: format!("{}/notes.txt", whose.unwrap_or(secret)),
                message: "is not judged".into(),
            })
            .into();
        let mut interactive = failure(names[2], secret);
        interactive.evidence.as_mut().unwrap().transcript = Some(secret.into());
        interactive.evidence.as_mut().unwrap().cause = Some(Cause::ReadPastEnd);
        let broken = CaseResult::new(names[3], JudgeError, secret);
        let cases =
            vec![failure(names[0], "open"), timed(failure(names[1], secret), millis), interactive, broken];
        let notices = vec![format!("about {secret}")];
        let judged = judged(Outcome { fault: Some(secret.into()), notices, ..outcome(cases) }, "own source");
        (feedback(&standings, &judged), report(&standings, &judged))
    };
    let ((page, report), (other_page, other_report)) = (pages("walrus", 1), pages("narwhal", 2));
    assert_eq!(page, other_page);
    assert!(page.contains("past the end of the input"));
    assert!(report.contains("walrus input") && other_report.contains("narwhal stderr"));
    let own = ["open input", "open expected", "open output", "open stderr", "open message", "own source"];
    for shown in own.into_iter().chain(["red/notes.txt", "secret case 3", "The score is incomplete"]) {
        assert!(page.contains(shown), "{shown}");
    }
}

#[test]
fn feedback_hides_why_a_sample_could_not_be_judged() {
    let broken = outcome(vec![CaseResult::new("1", JudgeError, "the checker crashed: walrus")]);
    assert!(!feedback(&standings(problem(&["1"]), &["red"]), &judged(broken, "")).contains("walrus"));
}

#[test]
fn markup_and_control_characters_stay_text() {
    let text = "</script><xmp a=\"\x1b\u{202e}";
    let problem = ProblemInfo {
        name: text.into(),
        title: Some(text.into()),
        notices: vec![text.into()],
        ..problem(&[text])
    };
    let mut standings = standings(problem, &[text]);
    standings.warnings.push(Warning {
        contestant: Some(text.into()),
        path: text.into(),
        message: text.into(),
    });
    let mut outcome = outcome(vec![failure(text, text)]);
    outcome.score.groups[0].name = text.into();
    (outcome.submission, outcome.compile_message, outcome.fault) =
        (text.into(), text.into(), Some(text.into()));
    let judged = Judged { outcome, files: vec![Listing { name: text.into(), text: Some(text.into()) }] };
    for page in [report(&standings, &judged), feedback(&standings, &judged)] {
        assert!(page.contains("&lt;/script&gt;&lt;xmp a=&quot;\\x1b\\u{202e} output"));
        for raw in ["<xmp", "\x1b", "\u{202e}"] {
            assert!(!page.contains(raw), "{raw:?}");
        }
    }
}

#[test]
fn what_is_embedded_of_a_submission_is_bounded() {
    let long = "å".repeat(50_000);
    let cases = (0..40).map(|_| failure("1", &long)).collect();
    let judged = judged(Outcome { compile_message: long.clone(), ..outcome(cases) }, &long.repeat(10));
    let page = report(&standings(problem(&["1"; 40]), &["red"]), &judged);
    assert!(page.len() < 400_000, "{}", page.len());
    assert!(page.contains("leaves out the details of") && page.contains("The rest is left out"));
}

#[test]
fn statistics_count_slowest_cases_and_failures() {
    let mut stats = Statistics::new(&problem(&["1", "2"]));
    let runs = [
        ("a", [(Accepted, 10), (Accepted, 3)]),
        ("b", [(Accepted, 11), (WrongAnswer, 3)]),
        ("c", [(Accepted, 1000), (JudgeError, 0)]),
        ("d", [(TimeLimit, 1), (WrongAnswer, 3)]),
        ("e", [(WrongAnswer, 300), (Skipped, 0)]),
        ("f", [(Skipped, 0), (Skipped, 0)]),
    ];
    for (contestant, cases) in runs {
        let outcome =
            outcome(cases.map(|(verdict, millis)| timed(CaseResult::new("", verdict, ""), millis)).into());
        stats.add(contestant, Cell { verdict: outcome.verdict, score: None }, &outcome);
    }
    assert_eq!(stats.times, [1, 1, 0, 0, 1, 0, 1, 1]);
    let failures: Vec<_> =
        stats.failures.iter().map(|failures| (failures.count, failures.alone, failures.contestant)).collect();
    assert_eq!(failures, [(2, 0, "d"), (2, 1, "b")]);
    assert_eq!((stats.cut_short, stats.failures[0].skipped, stats.failures[1].skipped), (1, 0, 1));
    assert_eq!(stats.subtasks, [("all".to_owned(), 1)]);
}

#[test]
fn a_few_scores_are_counted_one_by_one_and_many_in_ranges() {
    let counts = |scores: Vec<f64>| {
        let stats = Statistics { scores, ..Statistics::default() };
        let counts: Vec<_> =
            stats.score_counts().iter().map(|(label, count)| format!("{label}: {count}")).collect();
        (counts.join(", "), stats.median())
    };
    assert_eq!(counts(vec![]), (String::new(), None));
    assert_eq!(counts(vec![100.0, 0.0, 20.0, 100.0]), ("0: 1, 20: 1, 100: 2".into(), Some(60.0)));
    let ranges = "0: 1, >0 to <20: 19, 20 to <40: 20, 40 to <60: 20, 60 to <80: 20, 80 to <100: 20, 100: 1";
    assert_eq!(counts((0..=100).map(f64::from).collect()), (ranges.into(), Some(50.0)));
}
