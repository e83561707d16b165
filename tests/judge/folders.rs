//! Loose folders, zips and bare names, through the command.

use std::fs::{self, File};
use std::io::Write;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::TestDir;

/// The shell takes a BOM or a CR for part of the number, and fails on a line that has no newline.
const TWICE: &str = "read n || exit 1; echo $((2 * n))";

fn test_dir(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with(files);
    dir.script("twice.sh", TWICE);
    dir
}

/// The exit code, then `NAME=VERDICT` for each case.
fn judged(dir: &TestDir, problem: &str, flags: &[&str]) -> String {
    let (code, report) = dir.json(&[&["run", problem, "twice.sh"], flags].concat());
    let cases = report["cases"].as_array().unwrap().iter();
    let cases = cases.map(|case| format!(" {}={}", case["name"], case["verdict"]).replace('"', ""));
    code.to_string() + &cases.collect::<String>()
}

fn write_zip(dir: &TestDir, name: &str, files: &[(&str, &str)]) {
    let mut zip = ZipWriter::new(File::create(dir.path(name)).unwrap());
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

/// A line as Windows and a Mac save it.
fn saved_forms(line: &str) -> [Vec<u8>; 6] {
    let windows = format!("\u{feff}{line}\r\n");
    [
        line.into(),
        format!("{line}\r\n").into(),
        format!("{line}\r").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

#[test]
fn cases_come_in_natural_order_with_one_verdict_at_every_number_of_jobs() {
    let dir = test_dir(&[("t/.DS_Store", "x"), ("t/._1.in", "x"), ("t/README.md", "x"), ("t/1.in~", "x")]);
    for (name, input, answer) in [("1", "1", "2"), ("2", "2", "5"), ("10", "1 +", "0")] {
        dir.write(&format!("t/{name}.IN"), input);
        dir.write(&format!("t/{name}.Out"), answer);
    }
    for jobs in ["1", "3"] {
        assert_eq!(judged(&dir, "t", &["-j", jobs]), "1 1=AC 2=WA 10=RTE");
        assert_eq!(dir.json(&["run", "t", "twice.sh", "-j", jobs]).1["verdict"], "WA");
    }
}

#[test]
fn files_saved_by_windows_or_a_mac_are_judged_as_clean_ones_and_left_untouched() {
    let dir = test_dir(&[]);
    for (number, (input, answer)) in saved_forms("21").iter().zip(saved_forms("42")).enumerate() {
        dir.write(&format!("t/{number}.in"), input);
        dir.write(&format!("t/{number}.ans"), answer);
    }
    dir.script("same.sh", r#"cmp -s "$2" - && exit 42; exit 43"#);
    let own_checker = ["--checker", "same.sh", "--checker-convention", "kattis"];
    for flags in [&[][..], &["--checker", "exact"], &["--checker", "last-number"], &own_checker] {
        assert_eq!(judged(&dir, "t", flags), "0 0=AC 1=AC 2=AC 3=AC 4=AC 5=AC", "{flags:?}");
    }
    for (number, input) in saved_forms("21").iter().enumerate() {
        assert_eq!(&fs::read(dir.path(&format!("t/{number}.in"))).unwrap(), input);
    }
    assert_eq!(fs::read_dir(dir.path("t")).unwrap().count(), 12);
}

#[test]
fn a_package_is_fed_byte_for_byte() {
    let dir = test_dir(&[
        ("p/problem.yaml", ""),
        ("p/data/secret/1.in", "\u{feff}1\r\n2"),
        ("p/data/secret/1.ans", "7"),
    ]);
    dir.script("twice.sh", "wc -c");
    assert_eq!(judged(&dir, "p", &[]), "0 secret/1=AC");
}

#[test]
fn an_input_with_no_answer_needs_a_reference() {
    let dir = test_dir(&[("t/1.in", "1"), ("t/1.ans", "2"), ("t/lone.in", "4")]);
    let output = dir.judge(&["run", "t", "twice.sh"]).assert().code(2).get_output().clone();
    assert!(String::from_utf8([output.stdout, output.stderr].concat()).unwrap().contains("lone.in"));
    assert_eq!(judged(&dir, "t", &["--reference", "twice.sh"]), "0 1=AC lone=AC");
    dir.write("t/problem.toml", "reference = 'other.sh'");
    dir.script("t/other.sh", "echo 9");
    assert_eq!(judged(&dir, "t", &[]), "1 1=AC lone=WA");
    assert!(!dir.path("t/lone.ans").exists());
}

#[test]
fn a_lone_answer_and_rival_files_are_named() {
    let dir = test_dir(&[("t/1.in", "1"), ("t/1.out", "2"), ("t/lone.ans", "8")]);
    dir.judge(&["run", "t", "twice.sh"]).assert().code(0).stderr(contains("lone.ans"));
    dir.write("t/1.sol", "3");
    dir.judge(&["run", "t", "twice.sh"]).assert().code(2).stdout(contains("1.out").and(contains("1.sol")));
}

#[test]
fn finding_no_case_says_what_was_looked_for() {
    let dir = test_dir(&[("empty/README.md", "x"), ("t/1.in", "1"), ("t/1.ans", "2")]);
    let refused =
        |args: &[&str]| dir.judge(&[&["run"], args, &["twice.sh"]].concat()).assert().code(2).stdout("");
    refused(&["empty"]).stderr(contains("no cases in").and(contains("input1.txt and output1.txt")));
    refused(&["t", "--case", "big*"]).stderr(contains("big*"));
    refused(&["t/gone"]).stderr(contains("there is no file or folder t/gone"));
    refused(&["t/1.in"]).stderr(contains("name a folder of cases"));
    refused(&["fotball"]).stderr(contains("did you mean `football`?"));
}

#[test]
fn an_input_that_breaks_the_declaration_is_the_judges_fault() {
    for (input, words) in [("101 0.5", ["101", "100"]), ("1 0,5", ["0,5", "comma"])] {
        let settings = "input = 'int n in 1..100; real p in 0..1'";
        let dir = test_dir(&[("t/problem.toml", settings), ("t/bad.in", input), ("t/bad.ans", "2")]);
        let (code, report) = dir.json(&["run", "t", "twice.sh"]);
        assert_eq!((code, &report["verdict"]), (2, &json!("JE")));
        let message = report["cases"][0]["message"].as_str().unwrap();
        assert!(message.contains("bad.in") && words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_git_lfs_pointer_is_never_taken_for_a_case() {
    let pointer = "version https://git-lfs.github.com/spec/v1\nsize 5\n";
    let dir =
        test_dir(&[("p/problem.yaml", ""), ("p/data/secret/1.in", "1\n"), ("p/data/secret/1.ans", pointer)]);
    for problem in ["p", "p/data"] {
        dir.judge(&["run", problem, "twice.sh"]).assert().code(2).stdout(contains("git lfs pull"));
    }
}

#[test]
fn a_last_ctrl_z_is_no_part_of_a_case() {
    let dir = test_dir(&[("t/1.in", "1\x1a"), ("t/1.ans", "2\r\n\x1a")]);
    assert_eq!(judged(&dir, "t", &[]), "0 1=AC");
}

#[test]
fn a_checker_among_the_cases_is_pointed_out_until_one_is_chosen() {
    let dir = test_dir(&[("t/1.in", "1"), ("t/1.ans", "2"), ("t/check/checker.cpp", "")]);
    dir.judge(&["run", "t", "twice.sh"]).assert().success().stderr(contains("check/checker.cpp is not used"));
    let chosen = dir.json(&["run", "t", "twice.sh", "--checker", "tokens"]).1;
    assert!(!chosen["notices"].to_string().contains("checker.cpp"), "{chosen}");
}

#[test]
fn a_zip_is_judged_as_what_it_holds() {
    let dir = test_dir(&[]);
    let settings = ("p/problem.yaml", "validator_flags: float_tolerance 1");
    for (files, expected) in [
        (&[("1.in", "1"), ("1.out", "2")][..], "0 1=AC"),
        (&[("t/1.in", "1"), ("t/1.out", "3"), ("__MACOSX/t/._1.in", "x"), (".DS_Store", "x")], "1 1=WA"),
        (&[("in\\a.txt", "\u{feff}1\r\n"), ("out\\a.txt", "2\r\n")], "0 in/a=AC"),
        (&[("sample/1.in", "1"), ("sample/1.ans", "2")], "0 sample/1=AC"),
        (
            &[settings, ("README.md", ""), ("p/data/secret/1.in", "1\n"), ("p/data/secret/1.ans", "2.5")],
            "0 secret/1=AC",
        ),
        (&[settings, ("p/data/secret/1.in", "1\n"), ("p/data/secret/1.ans", "2.5")], "0 secret/1=AC"),
        (
            &[
                ("problems/p/problem.toml", "abs_tol = 1"),
                ("testdata/p/1.in", "1"),
                ("testdata/p/1.ans", "2.5"),
            ],
            "0 1=AC",
        ),
    ] {
        write_zip(&dir, "Cases.ZIP", files);
        assert_eq!(judged(&dir, "Cases.ZIP", &[]), expected, "{files:?}");
    }
    let old = [("old/problem.toml", ""), ("old/1.in", "1"), ("old/1.ans", "2")];
    write_zip(&dir, "both.zip", &[&old[..], &[("1.in", "1"), ("1.ans", "3")]].concat());
    dir.judge(&["run", "both.zip", "twice.sh"]).assert().code(2).stderr(contains("old"));
    write_zip(&dir, "bad.zip", &[("1.in", "1"), ("../1.ans", "2")]);
    dir.judge(&["run", "bad.zip", "twice.sh"]).assert().code(2).stderr(contains("`../1.ans` leads outside"));
}

#[test]
fn a_zip_of_further_cases_in_a_folder_is_named() {
    let dir = test_dir(&[("t/1.in", "1"), ("t/1.ans", "2"), ("t/more/2.in", "2"), ("t/more/2.ans", "4")]);
    write_zip(&dir, "t/secret.ZIP", &[("secret/1.in", "5"), ("secret/1.ans", "10")]);
    write_zip(&dir, "t/larger.zip", &[("1.in", "50"), ("1.ans", "100")]);
    write_zip(&dir, "t/as-large.zip", &[("1.in", "3"), ("1.ans", "6")]);
    write_zip(&dir, "t/unpacked.zip", &[("1.in", "1"), ("1.ans", "2")]);
    write_zip(&dir, "t/more.zip", &[("2.in", "2"), ("2.ans", "4")]);
    write_zip(&dir, "t/sources.zip", &[("sol.py", ""), ("README.md", "")]);
    dir.write("t/damaged.zip", "PK");
    let notice = "unless it is unpacked, or named as the problem: as-large.zip, larger.zip, secret.ZIP\n";
    dir.judge(&["run", "t", "twice.sh"]).assert().success().stderr(contains(notice));
}

#[test]
fn other_archives_and_unread_settings_are_named() {
    let dir = test_dir(&[("t/more/1.in", "1"), ("t/more/1.ans", "2")]);
    for name in ["more.tar.gz", "secret.tar.xz", "large.7z", "domjudge-problem.ini"] {
        dir.write(&format!("t/{name}"), "");
    }
    let judged = dir.judge(&["run", "t", "twice.sh"]).assert().success();
    judged
        .stderr(contains("cases in it: large.7z, secret.tar.xz\n"))
        .stderr(contains("domjudge-problem.ini"));
}

#[test]
fn documents_are_no_case_and_a_doubtful_one_is_named() {
    let dir = test_dir(&[("t/in/1.txt", "1"), ("t/out/1.txt", "2")]);
    for name in ["notes.txt", "README.txt", "LICENSE"] {
        ["in", "out"].iter().for_each(|side| _ = dir.write(&format!("t/{side}/{name}"), "Some prose."));
    }
    dir.judge(&["run", "t", "twice.sh"])
        .assert()
        .success()
        .stderr(contains("like NAME.in: in/LICENSE, in/notes.txt\n"));
}

#[test]
fn a_bare_name_is_the_nearest_problem_and_list_shows_it() {
    let dir = test_dir(&[
        ("problems/football/problem.toml", "title = \"Mine\\u001b[2J\""),
        ("testdata/football/own.in", "1"),
        ("testdata/football/own.ans", "2"),
        ("deep/er/note.md", ""),
    ]);
    let judge = |args: &[&str]| {
        let mut command = dir.judge(args);
        command.current_dir(dir.path("deep/er")).assert().code(0)
    };
    judge(&["run", "football", "../../twice.sh", "--format", "json"]).stdout(contains(r#""own""#));
    judge(&["list"]).stdout(contains("Mine\\x1b[2J").and(contains("(bundled)")));

    let (_, report) = dir.json(&["list"]);
    let problems = report["problems"].as_array().unwrap();
    let own: Vec<_> = problems.iter().filter(|problem| problem["bundled"] == false).collect();
    assert_eq!((problems.len(), own.len(), &own[0]["name"]), (6, 1, &json!("football")));
}
