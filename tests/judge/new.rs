//! `judge new`.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{Desk, has};

#[test]
fn a_new_problem_is_sound_as_it_stands() {
    let desk = Desk::new();
    let shown = desk.judge(&["new", "två-torn"]).assert().success().get_output().stdout.clone();
    let shown = String::from_utf8(shown).unwrap();
    let files = Vec::from_iter(shown.split_whitespace().filter(|word| word.contains('/')));
    assert!(files.len() == 6 && files.iter().all(|file| desk.path(file).is_file()), "{shown}");
    assert!(desk.read("problems/två-torn/statement.md").starts_with("# Två torn\n"));
    desk.judge(&["verify", "två-torn"]).assert().success().stdout(contains("warning").not());
    desk.judge(&["gen", "två-torn", "--check"]).assert().success();
}

#[test]
fn each_language_has_a_right_and_a_wrong_example() {
    for (language, tool, ending) in [("c", "cc", "c"), ("C++", "c++", "cpp"), ("rust", "rustc", "rs")] {
        if has(&[tool]) {
            let desk = Desk::new();
            desk.judge(&["new", "p", "--language", language]).assert().success();
            assert!(desk.path(&format!("problems/p/submissions/accepted/solution.{ending}")).is_file());
            desk.judge(&["verify", "p"]).assert().success();
        }
    }
}

#[test]
fn nothing_is_overwritten_or_left_half_made() {
    for (taken, other) in [("problems", "testdata"), ("testdata", "problems")] {
        let desk = Desk::with(&[(&format!("{taken}/p/mine.txt"), "mine")]);
        desk.judge(&["new", "p"]).assert().code(2).stderr(contains(format!("{taken}/p is there already")));
        assert_eq!(std::fs::read_dir(desk.path(&format!("{taken}/p"))).unwrap().count(), 1);
        assert!(!desk.path(other).exists());
    }
    let desk = Desk::with(&[("testdata", "a file")]);
    desk.judge(&["new", "p"]).assert().code(2).stderr(contains("cannot write testdata"));
    assert!(!desk.path("problems/p").exists());
}

#[test]
fn a_name_must_be_one_plain_folder() {
    let desk = Desk::new();
    for name in ["", "..", "../p", "a/b", ".hidden", "two words", "a\"b", &"x".repeat(101)] {
        desk.judge(&["new", name]).assert().code(2).stderr(contains("cannot name a problem"));
    }
    assert_eq!(std::fs::read_dir(desk.root()).unwrap().count(), 0);
}
