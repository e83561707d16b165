//! Folders of cases, written out and loaded.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use proptest::prelude::*;

use super::pairing::pair;
use crate::formats::fixtures::{Package, assert_error, assert_notice, case_names, jury_names, seeded};
use crate::model::{Problem, Scoring};

/// The paths have spaces between. Each file holds its own path, so no two are equal.
fn folder(paths: &str) -> Package {
    paths.split_whitespace().fold(Package::empty(), |folder, name| folder.with(name, name))
}

fn load(folder: &Package) -> Problem {
    super::load(&folder.path("")).unwrap()
}

/// `INPUT>ANSWER` for each case.
fn pairs(problem: &Problem) -> String {
    let short = |path: &Path| path.strip_prefix(&problem.data).unwrap().display().to_string();
    let answer = |path: Option<&Path>| path.map(short).unwrap_or_default();
    let pairs =
        problem.cases.iter().map(|case| format!("{}>{}", short(&case.input), answer(case.answer.as_deref())));
    pairs.collect::<Vec<_>>().join(" ")
}

/// The name, points and number of cases of each subtask.
fn groups(problem: &Problem) -> Vec<(&str, f64, usize)> {
    let Scoring::Subtasks(groups) = &problem.scoring else { panic!("{:?}", problem.scoring) };
    groups.iter().map(|group| (&*group.name, group.points, group.cases.len())).collect()
}

/// An input, its answer and the case's name. `#` is the case's number.
const LAYOUTS: [[&str; 3]; 26] = [
    ["test/sample-#.in", "test/sample-#.out", "test/sample-#"],
    ["in/random_#", "out/random_#", "in/random_#"],
    ["in/random_#.txt", "out/random_#.txt", "in/random_#"],
    ["in/no_answer_#.txt", "out/no_answer_#.txt", "in/no_answer_#"],
    ["in/#.in", "out/#.in", "in/#"],
    ["in/#.in", "out/#.out", "in/#"],
    ["in/#.csv", "out/#.json", "in/#"],
    ["input#.txt", "output#.txt", "input#"],
    ["input/input#.txt", "output/output#.txt", "input/input#"],
    ["#_input.txt", "#_expected_output.txt", "#_input"],
    ["task.in.#", "task.out.#", "task.#"],
    ["task.dummy.in.#", "task.dummy.out.#", "task.dummy.#"],
    ["I.#", "O.#", "I.#"],
    ["#.in", "#.out", "#"],
    ["#.in", "#.ans", "#"],
    ["#.in", "#.sol", "#"],
    ["#.in", "#.ok", "#"],
    ["#.in", "#.a", "#"],
    ["#.dat", "#.ans", "#"],
    ["#.dat", "#.out", "#"],
    ["#", "#.a", "#"],
    ["#", "#.ans", "#"],
    ["#.in.txt", "#.ans.txt", "#"],
    ["#.txt", "#.out", "#"],
    ["test#.in", "test#.OUT", "test#"],
    ["sum.#.in", "sum.#.ans", "sum.#"],
];

#[test]
fn every_layout_is_read_in_natural_order_at_any_depth_and_in_any_letter_case() {
    for layout in LAYOUTS {
        for (prefix, spell) in [("", str::to_owned as fn(&str) -> String), ("a/b/", str::to_uppercase)] {
            let numbered = |pattern: &str| {
                ["1", "2", "10"].map(|number| format!("{prefix}{}", spell(pattern).replace('#', number)))
            };
            let [inputs, answers, names] = layout.map(numbered);
            let problem = load(&folder(&[inputs.join(" "), answers.join(" ")].join(" ")));
            let expected = [0, 1, 2].map(|case| format!("{}>{}", inputs[case], answers[case]));
            assert_eq!(pairs(&problem), expected.join(" "));
            assert_eq!(case_names(&problem), names.join(" "));
            assert!(problem.notices.is_empty() && problem.cases.iter().all(|case| case.fault.is_none()));
        }
    }
}

#[test]
fn a_role_may_be_any_word_of_a_path_where_nothing_else_pairs_it() {
    for [input, answer] in [
        ["inputs/1.txt", "expected_outputs/1.txt"],
        ["a/test-input/1.txt", "a/test-output/1.txt"],
        ["tests/1.in", "answers/1.ans"],
        ["TestInput1.txt", "TestOutput1.txt"],
    ] {
        assert_eq!(pairs(&load(&folder(&format!("{input} {answer}")))), format!("{input}>{answer}"));
    }
    for printed in ["1.out", "out/1.out", "Outputs/1.txt"] {
        assert_eq!(pairs(&load(&folder(&format!("tests/1.in {printed}")))), "tests/1.in>");
    }
    assert_eq!(pairs(&load(&folder("big_input/1.in big_output/1.in"))), "big_input/1.in> big_output/1.in>");
}

#[test]
fn a_jury_submission_holds_no_cases() {
    assert_eq!(pairs(&load(&folder("1.in 1.ans submissions/accepted/a/input.txt"))), "1.in>1.ans");
}

#[test]
fn a_compressed_input_is_named_and_never_fed() {
    let problem = load(&folder("1.in 1.ans 1.in.gz 2.in.xz 2.ans.xz in/3.gz out/3.gz all.zip"));
    assert_eq!(pairs(&problem), "1.in>1.ans");
    assert_eq!(problem.notices.len(), 1);
    assert_notice(&problem, "like NAME.in: 2.in.xz, in/3.gz");
}

#[test]
fn an_answer_belongs_to_the_input_in_its_own_folder() {
    let problem = load(&folder("a/1.in a/1.out b/1.in b/1.ans c/1.in"));
    assert_eq!(pairs(&problem), "a/1.in>a/1.out b/1.in>b/1.ans c/1.in>");
}

#[test]
fn jury_submissions_are_found_where_they_are_filed_by_verdict() {
    let filed = load(&folder("1.in 1.ans submissions/wrong_answer/a.py"));
    assert_eq!(jury_names(&filed), ["wrong_answer/a.py"]);
    let of_a_class = load(&folder("1.in 1.ans submissions/owls/a.py"));
    assert!(of_a_class.authoring.jury_submissions.is_empty() && of_a_class.notices.is_empty());
}

#[test]
fn samples_are_told_by_name() {
    let problem = load(&folder("examples/1.in sample-1.in secret/resample.in t.dummy.in.1 t.in.1"));
    let samples: Vec<_> = problem.cases.iter().map(|case| case.is_sample).collect();
    assert_eq!(samples, [true, true, false, false, true], "{}", case_names(&problem));
    let problem = load(&folder("secret/sample1.in secret/sample/1.in examples/Hidden/1.in"));
    assert_eq!(Vec::from_iter(problem.cases.iter().map(|case| case.is_sample)), [false; 3]);
}

#[test]
fn lettered_coci_cases_share_a_group_and_samples_are_in_none() {
    let problem = load(&folder("t.dummy.in.1 t.in.1a t.in.1b t.in.2 t.in.10a t.in.10b t.in.11"));
    assert_eq!(groups(&problem), [("t.1", 25.0, 2), ("t.2", 25.0, 1), ("t.10", 25.0, 2), ("t.11", 25.0, 1)]);
    assert!(matches!(load(&folder("t.in.1 t.in.2")).scoring, Scoring::PassFail));
    assert!(matches!(load(&folder("1a.in 1b.in")).scoring, Scoring::PassFail));
}

#[test]
fn a_case_dropped_among_coci_cases_leaves_their_groups() {
    let problem = load(&folder("t.in.1a t.in.1b t.in.2a mine.in"));
    assert_eq!(groups(&problem), [("t.1", 50.0, 2), ("t.2", 50.0, 1)]);
    assert_notice(&problem, "not for the score: mine");
    assert!(load(&folder("t.in.1 mine.in")).notices.is_empty());
}

#[test]
fn ans_outranks_out_and_files_of_equal_rank_must_agree() {
    let problem = load(&folder("1.in 1.out 1.ans"));
    assert_eq!((pairs(&problem).as_str(), &problem.cases[0].fault), ("1.in>1.ans", &None));
    assert_notice(&problem, "1.ans is used and 1.out is not");

    for [first, second, other] in [["1.out", "1.sol", "1.in"], ["1.IN", "1.in", "1.ans"]] {
        let folder = folder(&[first, second, other].join(" "));
        let fault = load(&folder).cases[0].fault.clone().unwrap();
        assert!(fault.contains(first) && fault.contains(second), "{fault}");
        fs::write(folder.path(second), format!("\u{feff}{first}\r\n")).unwrap();
        assert_eq!(load(&folder).cases[0].fault, None);
    }
}

#[test]
fn half_a_case_is_a_case_or_a_notice() {
    let problem = load(&folder("1.in 1.ans 2.in 3.ans data.txt"));
    assert_eq!(pairs(&problem), "1.in>1.ans 2.in>");
    assert_notice(&problem, "an answer with no input is not judged: 3.ans");
    assert_notice(&problem, "like NAME.in: data.txt");
    assert_eq!(pairs(&load(&folder("1.txt 1.out 2.txt"))), "1.txt>1.out 2.txt>");
    assert_eq!(pairs(&load(&folder("in/a out/a in/b"))), "in/a>out/a in/b>");
    assert_eq!(
        pairs(&load(&folder("in/a.max out/a.max in/a.min out/a.min"))),
        "in/a.max>out/a.max in/a.min>out/a.min"
    );
}

#[test]
fn what_systems_editors_and_compilers_leave_is_passed_over_in_silence() {
    let folder = folder(
        "1.in 1.ans .DS_Store ._1.in __MACOSX/1.in 1.in~ README.md readme.txt Thumbs.db .git/2.in Makefile \
         1.in:Zone.Identifier 1.in.bak main.cpp target/CACHEDIR.TAG target/3.in \
         $RECYCLE.BIN/4.in env/pyvenv.cfg env/MANIFEST.in node_modules/input.txt",
    );
    for binary in ["a.out", "1", "main", "main.out"] {
        fs::write(folder.path(binary), b"\x7fELF").unwrap();
    }
    for (link, target) in [("self", "self"), ("here", "."), ("up", ".."), ("ping", "pong"), ("pong", "ping")]
    {
        symlink(target, folder.path(link)).unwrap();
    }
    let problem = load(&folder);
    assert_eq!((pairs(&problem).as_str(), problem.notices), ("1.in>1.ans", vec![]));
}

#[test]
fn a_linked_folder_is_read_once() {
    let (here, elsewhere) = (folder("own/1.in own/1.ans"), folder("2.in 2.ans"));
    symlink("own", here.path("again")).unwrap();
    symlink(elsewhere.path(""), here.path("far")).unwrap();
    symlink(elsewhere.path(""), here.path("farther")).unwrap();
    symlink(here.path(""), elsewhere.path("back")).unwrap();
    assert_eq!(case_names(&load(&here)), "far/2 own/1");
}

#[test]
fn a_case_that_cannot_be_read_has_a_fault() {
    let folder = folder("1.ans 2.ans");
    symlink("gone", folder.path("1.in")).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, folder.path("2.in"), 0o600.into()).unwrap();
    let faults: Vec<_> = load(&folder).cases.into_iter().map(|case| case.fault.unwrap()).collect();
    assert!(faults[0].contains("1.in is a link that cannot be followed"), "{faults:?}");
    assert!(faults[1].contains("2.in is not a regular file"), "{faults:?}");
}

#[test]
fn names_pair_however_their_accents_are_composed() {
    assert_eq!(pairs(&load(&folder("l\u{e4}tt.in la\u{308}tt.ans"))), "l\u{e4}tt.in>la\u{308}tt.ans");
}

#[test]
fn settings_that_would_go_unread_are_refused() {
    for (settings, words) in [
        ("Problem.toml", "rename it to problem.toml"),
        ("problem.toml.txt", "rename it to problem.toml"),
        ("problem.yaml.txt", "rename it to problem.yaml"),
        ("problem.yml", "rename it to problem.yaml"),
        ("PROBLEM.XML", "rename it to problem.xml"),
        ("a/problem.yaml", "name the problem's own folder"),
    ] {
        assert_error(super::load(&folder(&format!("1.in 1.ans {settings}")).path("")), &[settings, words]);
    }
}

fn any_paths() -> impl Strategy<Value = Vec<String>> {
    let path =
        "((in|out|IN|a)/){0,2}(1|2|a|å|input|output|I|O|sample)([._ -]?(1|1a|in|out|ans|IN|txt|dat|a)){0,3}";
    prop::collection::btree_set(path, 0..24).prop_map(Vec::from_iter)
}

/// The files of each case, by its name.
fn described(paths: &[String]) -> Vec<(String, Vec<&String>)> {
    let cases = pair(paths).cases.into_iter();
    cases
        .map(|case| {
            (case.name, case.inputs.iter().chain(&case.answers).map(|one| &paths[one.file]).collect())
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_files_pair_alike_in_any_order_and_each_is_in_one_case_at_most(
        (paths, shuffled) in any_paths().prop_flat_map(|paths| (Just(paths.clone()), Just(paths).prop_shuffle()))
    ) {
        let cases = described(&paths);
        prop_assert_eq!(&cases, &described(&shuffled));
        let files: Vec<_> = cases.iter().flat_map(|(_, files)| files).collect();
        prop_assert_eq!(BTreeSet::from_iter(&files).len(), files.len());
        prop_assert_eq!(BTreeSet::from_iter(cases.iter().map(|(name, _)| name)).len(), cases.len());
    }

    #[test]
    fn layouts_in_folders_side_by_side_give_just_their_cases(
        folders in prop::collection::vec((0..LAYOUTS.len(), prop::collection::btree_set(0..2000_u32, 1..6)), 1..5)
    ) {
        let mut expected = Vec::new();
        for (folder, (layout, numbers)) in folders.iter().enumerate() {
            for number in numbers {
                expected.push(LAYOUTS[*layout].map(|part| format!("g{folder}/{part}").replace('#', &number.to_string())));
            }
        }
        let paths: Vec<_> = expected.iter().rev().flat_map(|case| case[..2].to_vec()).collect();
        let expected: Vec<_> = expected.iter().map(|[input, answer, name]| (name.clone(), vec![input, answer])).collect();
        prop_assert_eq!(described(&paths), expected);
    }
}
