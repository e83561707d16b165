//! `judge new`.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{TestDir, has};

#[test]
fn a_new_problem_is_sound_as_it_stands() {
    let dir = TestDir::new();
    let shown = dir.judge(&["new", "två-torn"]).assert().success().get_output().stdout.clone();
    let shown = String::from_utf8(shown).unwrap();
    let files = Vec::from_iter(shown.split_whitespace().filter(|word| word.contains('/')));
    assert!(files.len() == 6 && files.iter().all(|file| dir.path(file).is_file()), "{shown}");
    assert!(dir.read("problems/två-torn/statement.md").starts_with("# Två torn\n"));
    dir.judge(&["verify", "två-torn"]).assert().success().stdout(contains("warning").not());
    dir.judge(&["gen", "två-torn", "--check"]).assert().success();
}

#[test]
fn each_language_has_a_right_and_a_wrong_example() {
    for (language, tool, ending) in [("c", "cc", "c"), ("C++", "c++", "cpp"), ("rust", "rustc", "rs")] {
        if has(&[tool]) {
            let dir = TestDir::new();
            dir.judge(&["new", "p", "--language", language]).assert().success();
            assert!(dir.path(&format!("problems/p/submissions/accepted/solution.{ending}")).is_file());
            dir.judge(&["verify", "p"]).assert().success();
        }
    }
}

/// Starts a problem in every language that is installed, and gives the last one's folder.
fn start_and_verify(kind: &str) -> TestDir {
    let languages = [("python", "python3"), ("cpp", "c++"), ("rust", "rustc"), ("c", "cc")];
    let started = languages.into_iter().filter(|(_, tool)| has(&[tool])).map(|(language, _)| {
        let dir = TestDir::new();
        dir.judge(&["new", "p", "--type", kind, "--language", language]).assert().success();
        let verified = dir.judge(&["verify", "p", "--strict"]).assert().success();
        verified.stdout(contains("partially_accepted/").and(contains("the checker accepts").not()));
        dir.judge(&["statement", "p", "--out", "."]).assert().success().stderr(contains("warning").not());
        dir
    });
    Vec::from_iter(started).pop().unwrap()
}

#[test]
fn the_grader_starter_takes_a_function() {
    let dir = start_and_verify("grader");
    dir.write("seven.c", "int largest(int n, const int a[]) { return 7; }");
    let (_, report) = dir.json(&["run", "p", "seven.c", "--case", "sample"]);
    assert_eq!(report["verdict"], "AC");
}

#[test]
fn the_interactive_starter_rejects_junk_and_its_sample_is_a_real_exchange() {
    let dir = start_and_verify("interactive");
    for said in ["", "junk", "? 0", "! 4", "! 99999999999999999999", "! 5\n! 5"] {
        dir.script("player", &format!("echo '{said}'"));
        assert_eq!(dir.json(&["run", "p", "player", "--case", "sample"]).1["verdict"], "WA", "{said}");
    }
    let solution = "problems/p/submissions/accepted/solution.c";
    dir.judge(&["run", "p", solution, "--case", "sample", "--keep", "kept"]).assert().success();
    assert_eq!(dir.read("kept/sample/1.transcript"), dir.read("testdata/p/sample/1.interaction"));
}

#[test]
fn the_output_only_starter_scores_a_folder_of_outputs() {
    let dir = start_and_verify("output-only");
    // 12 takes three squares, so four earn three quarters of one of the eight cases.
    dir.write("outputs/sample/1.out", "4\n3 1 1 1\n");
    assert_eq!(dir.json(&["run", "p", "outputs"]).1["score"], 0.75 * 100.0 / 8.0);
}

#[test]
fn nothing_is_overwritten_or_left_half_made() {
    for (taken, other) in [("problems", "testdata"), ("testdata", "problems")] {
        let dir = TestDir::with(&[(&format!("{taken}/p/mine.txt"), "mine")]);
        dir.judge(&["new", "p"]).assert().code(2).stderr(contains(format!("{taken}/p is there already")));
        assert_eq!(std::fs::read_dir(dir.path(&format!("{taken}/p"))).unwrap().count(), 1);
        assert!(!dir.path(other).exists());
    }
    let dir = TestDir::with(&[("testdata", "a file")]);
    dir.judge(&["new", "p"]).assert().code(2).stderr(contains("cannot write testdata"));
    assert!(!dir.path("problems/p").exists());
}

#[test]
fn a_name_must_be_one_plain_folder() {
    let dir = TestDir::new();
    for name in ["", "..", "../p", "a/b", ".hidden", "two words", "a\"b", &"x".repeat(101)] {
        dir.judge(&["new", name]).assert().code(2).stderr(contains("cannot name a problem"));
    }
    assert_eq!(std::fs::read_dir(dir.root()).unwrap().count(), 0);
}
