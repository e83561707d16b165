//! `judge gen`.

use std::collections::BTreeMap;
use std::fs;

use predicates::str::{contains, starts_with};

use crate::support::{PROJECT, TestDir};

const DOUBLE: &str = "reference = \"double\"\ninput = \"int n in 1..1000\"\n[generate]\nrandom = 2\n";

/// A problem `p` whose answer is twice its input.
fn test_dir(settings: &str) -> TestDir {
    let dir = TestDir::with(&[("problems/p/problem.toml", settings)]);
    dir.script("problems/p/double", "read n; echo $((2 * n))");
    dir
}

/// Every file of the test data, with its text.
fn files(dir: &TestDir) -> BTreeMap<String, String> {
    let root = dir.path("testdata/p");
    let found =
        walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &std::path::Path| path.strip_prefix(&root).unwrap().display().to_string();
    found.map(|entry| (name(entry.path()), fs::read_to_string(entry.path()).unwrap())).collect()
}

fn inputs(dir: &TestDir) -> Vec<String> {
    let inputs = files(dir).into_iter().filter(|(name, _)| name.ends_with(".in"));
    inputs.map(|(name, text)| format!("{name} {}", text.trim_end())).collect()
}

#[test]
fn it_writes_the_edge_and_random_cases_with_their_answers() {
    let dir = test_dir(DOUBLE);
    dir.judge(&["gen", "p", "--check"]).assert().code(1).stdout(contains("8 files out of date"));
    assert!(!dir.path("testdata").exists());
    dir.judge(&["gen", "p"]).assert().success().stdout(contains("4 generated cases"));
    assert_eq!(inputs(&dir)[..2], ["generated/edge-n_max.in 1000", "generated/edge-n_min.in 1"]);
    assert_eq!(dir.read("testdata/p/generated/edge-n_max.ans"), "2000\n");
    dir.judge(&["gen", "p", "--check"]).assert().success().stdout(contains("up to date"));
    dir.judge(&["run", "p", "problems/p/double"]).assert().success();
}

#[test]
fn footballs_cases_are_the_same_in_every_release() {
    let settings = fs::read_to_string(format!("{PROJECT}/problems/football/problem.toml")).unwrap();
    let declared = settings.split("[generate]").next().unwrap();
    let dir = TestDir::with(&[("problems/p/problem.toml", &format!("{declared}[generate]\nrandom = 2"))]);
    dir.judge(&["gen", "p"]).assert().success();
    assert_eq!(
        inputs(&dir),
        [
            "generated/edge-medium-max.in 9 1 1",
            "generated/edge-n_max-P1_max-P2_max.in 100 1 1",
            "generated/edge-n_max-P1_max-P2_min.in 100 1 0",
            "generated/edge-n_max-P1_min-P2_max.in 100 0 1",
            "generated/edge-n_max-P1_min-P2_min.in 100 0 0",
            "generated/edge-n_min-P1_max-P2_max.in 1 1 1",
            "generated/edge-n_min-P1_max-P2_min.in 1 1 0",
            "generated/edge-n_min-P1_min-P2_max.in 1 0 1",
            "generated/edge-n_min-P1_min-P2_min.in 1 0 0",
            "generated/edge-small-max.in 4 1 1",
            "generated/random-01.in 23 0.794636 0.797031",
            "generated/random-02.in 47 0.133185 0.405798",
            "generated/random-medium-01.in 5 0.440913 0.074014",
            "generated/random-medium-02.in 2 0.634779 0.498478",
            "generated/random-small-01.in 1 0.921169 0.622911",
            "generated/random-small-02.in 4 0.653242 0.737102",
        ]
    );
}

#[test]
fn it_mends_generated_and_touches_nothing_else_but_missing_answers() {
    let dir = test_dir(DOUBLE);
    for (name, text) in [("own/1.in", "5"), ("own/1.ans", "wrong"), ("generated/notes.md", "mine")] {
        dir.write(&format!("testdata/p/{name}"), text);
    }
    dir.judge(&["gen", "p"]).assert().success();
    dir.write("testdata/p/generated/edge-n_min.in", "1\r\n");
    let mut expected = files(&dir);
    assert_eq!((&*expected["own/1.ans"], &*expected["generated/notes.md"]), ("wrong", "mine"));

    for (name, text) in [
        ("generated/mine.in", "3"),
        ("generated/edge-n_max.ans", "1"),
        ("lone.in", "21"),
        ("own/input7.txt", "4"),
    ] {
        dir.write(&format!("testdata/p/{name}"), text);
    }
    let before = files(&dir);
    dir.judge(&["gen", "p", "--check"]).assert().code(1).stdout(contains("add     generated/mine.ans"));
    assert_eq!(files(&dir), before);
    dir.judge(&["gen", "p"]).assert().success();
    let added = [("lone.in", "21"), ("lone.ans", "42\n"), ("own/input7.txt", "4"), ("own/input7.ans", "8\n")];
    let dropped =
        [("generated/mine.in", "3"), ("generated/mine.ans", "6\n"), ("generated/edge-n_max.ans~", "1")];
    expected.extend(added.into_iter().chain(dropped).map(|(name, text)| (name.to_owned(), text.to_owned())));
    assert_eq!(files(&dir), expected);
    dir.judge(&["gen", "p", "--check"]).assert().code(1).stdout(starts_with("stale   own/1.ans\np: "));
}

#[test]
fn only_cases_that_are_as_it_wrote_them_are_removed() {
    let dir = test_dir(DOUBLE);
    dir.judge(&["gen", "p"]).assert().success();
    dir.write("testdata/p/generated/random-02.in", "7\n");
    dir.write("testdata/p/generated/random-03.in", "8\n");
    dir.write("problems/p/problem.toml", DOUBLE.replace("random = 2", "random = 0"));
    dir.judge(&["gen", "p"]).assert().success().stdout(contains("remove  generated/random-01.ans"));
    assert_eq!(inputs(&dir)[2..], ["generated/random-02.in 7", "generated/random-03.in 8"]);

    let before = files(&dir);
    dir.write("problems/p/problem.toml", DOUBLE);
    dir.judge(&["gen", "p"]).assert().code(2).stderr(contains("random-02.in is in the way"));
    assert_eq!(files(&dir), before);
}

#[test]
fn an_edited_input_is_kept_as_a_backup() {
    let dir = test_dir(DOUBLE);
    dir.judge(&["gen", "p"]).assert().success();
    for (edit, backup) in [("5\n", "edge-n_max.in~"), ("6\n", "edge-n_max.in~~")] {
        dir.write("testdata/p/generated/edge-n_max.in", edit);
        dir.judge(&["gen", "p"]).assert().success().stderr(contains(backup));
        assert_eq!(dir.read(&format!("testdata/p/generated/{backup}")), edit);
    }
    let (code, report) = dir.json(&["run", "p", "problems/p/double"]);
    assert_eq!((code, report["cases"].as_array().unwrap().len()), (0, 4));
}

#[test]
fn a_folder_without_a_record_is_up_to_date_and_gets_one() {
    let dir = test_dir(DOUBLE);
    dir.judge(&["gen", "p"]).assert().success();
    let with_record = files(&dir);
    fs::remove_file(dir.path("testdata/p/generated/.written")).unwrap();
    dir.judge(&["gen", "p", "--check"]).assert().success();
    assert_eq!(files(&dir).len(), 8);
    dir.judge(&["gen", "p"]).assert().success().stdout(contains("up to date"));
    assert_eq!(files(&dir), with_record);
}

#[test]
fn a_reference_that_fails_leaves_the_test_data_as_it_was() {
    let dir = test_dir(DOUBLE);
    dir.judge(&["gen", "p"]).assert().success();
    let before = files(&dir);
    dir.script("problems/p/double", "read n; [ $n != 1000 ] && echo changed");
    dir.judge(&["gen", "p"])
        .assert()
        .code(2)
        .stderr(contains("the reference failed on generated/edge-n_max"));
    assert_eq!(files(&dir), before);
}

#[test]
fn a_generator_gets_each_seed_as_its_last_argument() {
    let dir = test_dir(
        "reference = \"double\"\ngenerator = { path = \"make\", args = [\"5\"] }\n[generate]\nseed = 7\nrandom = 2",
    );
    dir.script("problems/p/make", "echo $1$2");
    dir.judge(&["gen", "p"]).assert().success();
    assert_eq!(inputs(&dir), ["generated/seed-07.in 57", "generated/seed-08.in 58"]);
    assert_eq!(dir.read("testdata/p/generated/seed-08.ans"), "116\n");
}

#[test]
fn a_generator_is_held_to_the_declaration() {
    let dir = test_dir(&format!("generator = \"make\"\n{DOUBLE}"));
    dir.script("problems/p/make", "echo $((999 + $1))");
    let complaint =
        "with the seed 2: the generator make printed an invalid input: line 1, column 1: n is 1001";
    dir.judge(&["gen", "p"]).assert().code(2).stderr(contains(complaint));
}

#[test]
fn a_validator_leaves_out_a_drawn_input_and_refuses_a_written_one() {
    let settings = format!("validator = \"even\"\n{DOUBLE}");
    let dir = test_dir(&settings);
    dir.script("problems/p/even", "read n; exit $((n % 2))");
    dir.judge(&["gen", "p"]).assert().success().stderr(contains("edge-n_min is left out"));
    assert!(!dir.path("testdata/p/generated/edge-n_min.in").exists());
    dir.write("problems/p/problem.toml", settings + "[generate.inputs]\nodd = \"3\"");
    dir.judge(&["gen", "p"]).assert().code(2).stderr(contains("the input odd is invalid"));
}

#[test]
fn a_plain_folder_gets_its_answers_from_a_given_reference() {
    let dir = TestDir::with(&[("cases/1.in", "3\n"), ("cases/generated/2.in", "4\n")]);
    dir.judge(&["gen", "cases"]).assert().code(2).stderr(contains("--reference"));
    dir.judge(&["gen", "cases", "--reference", "cat"]).assert().success();
    assert_eq!([dir.read("cases/1.ans"), dir.read("cases/generated/2.ans")], ["3\n", "4\n"]);
}

#[test]
fn it_does_not_write_through_a_link() {
    let dir = test_dir(DOUBLE);
    dir.write("testdata/p/own/1.in", "5");
    std::os::unix::fs::symlink("own", dir.path("testdata/p/generated")).unwrap();
    dir.judge(&["gen", "p"]).assert().code(2).stderr(contains("is a link"));
    assert_eq!(inputs(&dir), ["own/1.in 5"]);
}
