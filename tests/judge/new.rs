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
