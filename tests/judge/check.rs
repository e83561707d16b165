//! `judge check`: exit codes, reports, warnings and files as people save them.

use predicates::str::contains;

use crate::support::TestDir;

fn test_dir() -> TestDir {
    TestDir::with(&[("answer", "0.5819179\n"), ("close", "0.5819189\n"), ("far", "0.61\n")])
}

#[test]
fn the_exit_code_tells_right_from_wrong_from_broken() {
    let dir = test_dir();
    dir.judge(&["check", "answer", "close"]).assert().code(0).stdout("AC\n").stderr("");
    let wrong = "WA expected 0.5819179, got 0.61 (off by 2.8e-2)\n";
    dir.judge(&["check", "answer", "far"]).assert().code(1).stdout(wrong);
    dir.judge(&["check", "answer", "absent"]).assert().code(2).stdout("").stderr(contains("absent"));
    dir.judge(&["check", ".", "far"]).assert().code(2).stderr(contains("cannot read the answer"));
}

#[test]
fn either_file_but_not_both_may_be_stdin() {
    let dir = test_dir();
    dir.judge(&["check", "answer", "-"]).write_stdin("0.581918").assert().code(0);
    dir.judge(&["check", "-", "far"]).write_stdin("0.581918").assert().code(1);
    dir.judge(&["check", "-", "-"]).write_stdin("1").assert().code(2);
}

#[test]
fn flags_choose_the_tolerance_and_the_checker() {
    let dir = test_dir();
    dir.write("chatty", "P1 ? Svar: 0,581918.\n");
    dir.judge(&["check", "answer", "far", "--abs-tol", "0.03"]).assert().code(0);
    dir.judge(&["check", "answer", "close", "--rel-tol", "1e-6"]).assert().code(1);
    dir.judge(&["check", "answer", "close", "--checker", "exact"]).assert().code(1);
    dir.judge(&["check", "answer", "chatty", "--checker", "last-number"]).assert().code(0);
    dir.judge(&["check", "answer", "far", "--checker", "./far"])
        .assert()
        .code(2)
        .stderr(contains("runs no program"));
}

#[test]
fn a_slip_in_the_tolerance_is_warned_of_or_refused() {
    let dir = test_dir();
    let check = |flag, bound| dir.judge(&["check", "answer", "far", flag, bound]).assert();
    check("--abs-tol", "1e6").code(0).stderr(contains("did you mean 1e-6?"));
    check("--abs-tol", "-1").code(2).stderr(contains("is negative"));
    check("--rel-tol", "-1e-6").code(2).stderr(contains("is negative"));
    check("--rel-tol", "NaN").code(2).stderr(contains("is not a number"));
}

#[test]
fn a_forgiven_spelling_gets_a_notice() {
    let dir = TestDir::with(&[("answer", "YES 2"), ("output", "yes\r\n2.0 ")]);
    dir.judge(&["check", "answer", "output"]).assert().code(0).stderr(contains("--checker exact").count(1));
}

#[test]
fn files_saved_on_windows_compare_as_clean_ones() {
    let dir = TestDir::with(&[("marked", "\u{feff}år 1\r\n2")]);
    dir.write("wide", "\u{feff}år 1\r\n2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    dir.judge(&["check", "marked", "wide", "--checker", "exact"]).assert().code(0);
    dir.judge(&["check", "wide", "-"]).write_stdin("år 1 2").assert().code(0);
}

#[test]
fn an_output_stays_text_in_every_report() {
    let dir = TestDir::with(&[("answer", "a"), ("output", "\x1b[2J<b>")]);
    dir.judge(&["check", "answer", "output"]).assert().stdout("WA expected a, got \\x1b[2J<b>\n");

    let (code, report) = dir.json(&["check", "answer", "output"]);
    assert_eq!((code, &report["version"], &report["verdict"]), (1, &1.into(), &"WA".into()));

    let junit = dir.judge(&["check", "answer", "output", "--format", "junit"]).output().unwrap().stdout;
    let junit = String::from_utf8(junit).unwrap();
    let document = roxmltree::Document::parse(&junit).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.attribute("message"), Some("expected a, got \\x1b[2J<b>"));
}
