//! `judge check`: exit codes, reports, warnings and files as people save them.

use predicates::str::contains;

use crate::support::Desk;

fn desk() -> Desk {
    Desk::with(&[("answer", "0.5819179\n"), ("close", "0.5819189\n"), ("far", "0.61\n")])
}

#[test]
fn the_exit_code_tells_right_from_wrong_from_broken() {
    let desk = desk();
    desk.judge(&["check", "answer", "close"]).assert().code(0).stdout("AC\n").stderr("");
    let wrong = "WA expected 0.5819179, got 0.61 (off by 2.8e-2)\n";
    desk.judge(&["check", "answer", "far"]).assert().code(1).stdout(wrong);
    desk.judge(&["check", "answer", "absent"]).assert().code(2).stdout("").stderr(contains("absent"));
    desk.judge(&["check", ".", "far"]).assert().code(2).stderr(contains("cannot read the answer"));
}

#[test]
fn either_file_but_not_both_may_be_stdin() {
    let desk = desk();
    desk.judge(&["check", "answer", "-"]).write_stdin("0.581918").assert().code(0);
    desk.judge(&["check", "-", "far"]).write_stdin("0.581918").assert().code(1);
    desk.judge(&["check", "-", "-"]).write_stdin("1").assert().code(2);
}

#[test]
fn flags_choose_the_tolerance_and_the_checker() {
    let desk = desk();
    desk.write("chatty", "P1 ? Svar: 0,581918.\n");
    desk.judge(&["check", "answer", "far", "--abs-tol", "0.03"]).assert().code(0);
    desk.judge(&["check", "answer", "close", "--rel-tol", "1e-6"]).assert().code(1);
    desk.judge(&["check", "answer", "close", "--checker", "exact"]).assert().code(1);
    desk.judge(&["check", "answer", "chatty", "--checker", "last-number"]).assert().code(0);
    desk.judge(&["check", "answer", "far", "--checker", "./far"])
        .assert()
        .code(2)
        .stderr(contains("runs no program"));
}

#[test]
fn a_slip_in_the_tolerance_is_warned_of_or_refused() {
    let desk = desk();
    let check = |flag, bound| desk.judge(&["check", "answer", "far", flag, bound]).assert();
    check("--abs-tol", "1e6").code(0).stderr(contains("did you mean 1e-6?"));
    check("--abs-tol", "-1").code(2).stderr(contains("is negative"));
    check("--rel-tol", "-1e-6").code(2).stderr(contains("is negative"));
    check("--rel-tol", "NaN").code(2).stderr(contains("is not a number"));
}

#[test]
fn a_forgiven_spelling_gets_a_notice() {
    let desk = Desk::with(&[("answer", "YES 2"), ("output", "yes\r\n2.0 ")]);
    desk.judge(&["check", "answer", "output"]).assert().code(0).stderr(contains("--checker exact").count(1));
}

#[test]
fn files_saved_on_windows_compare_as_clean_ones() {
    let desk = Desk::with(&[("marked", "\u{feff}år 1\r\n2")]);
    desk.write("wide", "\u{feff}år 1\r\n2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    desk.judge(&["check", "marked", "wide", "--checker", "exact"]).assert().code(0);
    desk.judge(&["check", "wide", "-"]).write_stdin("år 1 2").assert().code(0);
}

#[test]
fn an_output_stays_text_in_every_report() {
    let desk = Desk::with(&[("answer", "a"), ("output", "\x1b[2J<b>")]);
    desk.judge(&["check", "answer", "output"]).assert().stdout("WA expected a, got \\x1b[2J<b>\n");

    let (code, report) = desk.json(&["check", "answer", "output"]);
    assert_eq!((code, &report["version"], &report["verdict"]), (1, &1.into(), &"WA".into()));

    let junit = desk.judge(&["check", "answer", "output", "--format", "junit"]).output().unwrap().stdout;
    let junit = String::from_utf8(junit).unwrap();
    let document = roxmltree::Document::parse(&junit).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.attribute("message"), Some("expected a, got \\x1b[2J<b>"));
}
