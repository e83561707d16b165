//! `judge stress`. src/declaration tests how small each shape of input gets.

use predicates::str::contains;
use serde_json::Value;

use crate::support::{PROJECT, SOLVER, TestDir, has};

/// Searches by count, so that a busy machine finds what an idle one does.
fn stress(dir: &TestDir, args: &[&str]) -> (i32, Value) {
    dir.json(&[&["stress", "--tries", "400", "--shrink-seconds", "3600"], args].concat())
}

fn failing_input(dir: &TestDir, args: &[&str]) -> String {
    let (code, report) = stress(dir, args);
    assert_eq!((code, &report["failure"]["verdict"]), (1, &"WA".into()), "{report}");
    report["failure"]["input"].as_str().unwrap().to_owned()
}

/// A football program that is wrong just where a shell's condition holds.
fn football_wrong_if(condition: &str) -> String {
    let dir = TestDir::new();
    dir.script(
        "wrong",
        &format!("read n a b; if {condition}; then echo 2; else echo $n $a $b | {SOLVER}; fi"),
    );
    failing_input(&dir, &["football", "wrong", "--expose", SOLVER])
}

/// A problem `p` whose answer is its input, and a program `wrong` that errs from 37.
fn test_dir(settings: &str) -> TestDir {
    let dir = TestDir::with(&[("problems/p/problem.toml", settings)]);
    dir.script("problems/p/same", "read n; echo $n");
    dir.script("wrong", "read n; echo $((n < 37 ? n : 0))");
    dir
}

const SAME: &str = "reference = \"same\"\ninput = \"int n in 1..1000\"\n";

#[test]
fn swapping_on_the_sum_of_goals_shrinks_to_four_goals_and_one_digit_probabilities() {
    if has(&["gcc"]) {
        let program = format!("{PROJECT}/problems/football/submissions/wrong_answer/swap_on_sum.c");
        let input = failing_input(&TestDir::new(), &["football", &program]);
        let values = Vec::from_iter(input.split_whitespace());
        assert!(values[0] == "4" && values.iter().all(|value| value.len() <= "0.1".len()), "{input}");
    }
}

#[test]
fn being_wrong_from_73_goals_shrinks_to_73() {
    assert_eq!(football_wrong_if("[ $n -ge 73 ]"), "73 0 0\n");
}

#[test]
fn being_wrong_only_where_p2_is_exactly_zero_is_found() {
    assert_eq!(football_wrong_if("[ $b = 0 ]"), "1 0 0\n");
}

#[test]
fn a_right_program_passes_and_no_input_is_tried_twice() {
    let (code, report) = stress(&test_dir(SAME), &["p", "problems/p/same", "--where", "n <= 5"]);
    assert_eq!(
        (code, &report["version"], &report["tried"], &report["failure"]),
        (0, &1.into(), &5.into(), &Value::Null)
    );
}

#[test]
fn a_seed_gives_the_same_report_at_every_number_of_jobs() {
    let dir = test_dir("reference = \"same\"\ninput = \"int n in 1..10^6\"");
    // Failures lie far apart, so where shrinking ends depends on where it starts.
    dir.script("wrong", "read n; echo $((n % 17 == 3 && n > 500 ? 0 : n))");
    let reports = ["1", "2", "7"].map(|jobs| stress(&dir, &["p", "wrong", "--seed", "3", "-j", jobs]));
    assert_eq!(reports[0].0, 1);
    assert_eq!([&reports[1], &reports[2]], [&reports[0]; 2]);
}

#[test]
fn shrinking_keeps_the_verdict() {
    let dir = test_dir(SAME);
    dir.script("wrong", "read n; [ $n -lt 900 ] || exit 3; echo $((n == 899 ? 0 : n))");
    let (_, report) = stress(&dir, &["p", "wrong", "--where", "n >= 800"]);
    assert_eq!([&report["failure"]["verdict"], &report["failure"]["input"]], ["RTE", "900\n"]);
}

#[test]
fn the_report_shows_both_outputs_and_a_command_that_replays_it() {
    let dir = test_dir(SAME);
    let shown = dir.judge(&["stress", "p", "wrong", "--tries=400"]).assert().code(1);
    let shown = shown.stdout(contains("  input      37\n  expected   37\n  output     0\n  replay     "));
    let text = String::from_utf8_lossy(&shown.get_output().stdout).into_owned();
    let line = text.lines().find_map(|line| line.strip_prefix("  replay")).unwrap();
    let words = shlex::split(line).unwrap();
    let replay = Vec::from_iter(words[1..].iter().map(String::as_str));
    dir.judge(&replay).assert().code(1).stdout(contains("  input      37\n"));
    dir.script("wrong", "cat");
    dir.judge(&replay).assert().success().stdout(contains("it passes on this input"));
    assert!(!dir.path("testdata").exists());
}

#[test]
fn a_saved_failure_is_a_case() {
    let dir = test_dir(SAME);
    for _ in 0..2 {
        failing_input(&dir, &["p", "wrong", "--save"]);
    }
    let (code, report) = dir.json(&["run", "p", "wrong"]);
    assert_eq!((code, report["cases"].as_array().unwrap().len()), (1, 1));
    assert_eq!(dir.read(&format!("testdata/p/{}.ans", report["cases"][0]["name"].as_str().unwrap())), "37\n");
    dir.judge(&["stress", "football", "wrong", "--save"]).assert().code(2).stderr(contains("--save cannot"));
}

#[test]
fn a_problem_that_is_laid_out_like_a_package_still_takes_a_saved_case() {
    let dir = test_dir(SAME);
    dir.write("problems/p/data/sample/1.in", "1\n");
    dir.write("problems/p/submissions/accepted/same.sh", "cat");
    failing_input(&dir, &["p", "wrong", "--save"]);
    assert!(dir.path("problems/p/stress").is_dir());
}

#[test]
fn a_reference_that_fails_is_the_judges_fault() {
    let dir = test_dir(SAME);
    dir.script("problems/p/same", "read n; [ $n -lt 5 ] && echo $n");
    let (code, report) = stress(&dir, &["p", "wrong", "--save"]);
    assert_eq!((code, &report["failure"]["verdict"]), (2, &"JE".into()));
    assert!(report["failure"]["message"].as_str().unwrap().starts_with("the reference failed"));
    assert!(!dir.path("testdata").exists());
}

#[test]
fn a_problem_with_only_a_generator_is_stressed_through_it() {
    let dir = test_dir("reference = \"same\"\ngenerator = \"make\"");
    dir.script("problems/p/make", "echo $(($1 * 89 % 199))");
    assert_eq!(failing_input(&dir, &["p", "wrong"]), "37\n");
    dir.script("problems/p/make", "exit 1");
    assert_eq!(stress(&dir, &["p", "wrong"]).0, 2);
}

#[test]
fn with_no_reference_it_finds_a_crash_and_says_that_it_compared_nothing() {
    let dir = test_dir("input = 'int n in 0..99'");
    let passed = dir.judge(&["stress", "p", "wrong", "--tries", "50"]).assert().success();
    passed.stdout(contains("compared nothing")).stderr(contains("--reference"));

    dir.script("crashing", "read n; echo $n; [ $n -lt 37 ]");
    let (code, report) = stress(&dir, &["p", "crashing", "--save"]);
    assert_eq!((code, &report["compared"]), (1, &false.into()));
    assert_eq!([&report["failure"]["verdict"], &report["failure"]["input"]], ["RTE", "37\n"]);
    let saved = std::path::Path::new(report["saved"].as_str().unwrap());
    assert!(saved.exists() && !saved.with_extension("ans").exists());
    assert_eq!(stress(&dir, &["p", "wrong", "--reference", "cat"]).1["compared"], true);
}

#[test]
fn shrinking_through_a_generator_stops_when_its_time_is_up() {
    let dir = test_dir("reference = 'same'\ngenerator = 'make'");
    // Its 300 seeds would take half a minute.
    dir.script("problems/p/make", "sleep 0.1; echo $(($1 + 37))");
    let (code, report) = dir.json(&["stress", "p", "wrong", "--shrink-seconds", "1"]);
    assert_eq!(code, 1);
    assert!(report["notices"].to_string().contains("shrinking stopped after 1 s"), "{report}");
}

#[test]
fn any_folder_can_be_given_a_declaration_and_a_brute_force() {
    let dir = TestDir::new();
    dir.script("wrong", "read n; echo $((n < 37 ? n : 0))");
    dir.judge(&["stress", ".", "wrong"]).assert().code(2).stderr(contains("--input"));
    let declared = [".", "wrong", "--input", "int n in 0..99"];
    dir.write(
        "brute.rs",
        "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }",
    );
    assert_eq!(failing_input(&dir, &[&declared[..], &["--reference", "brute.rs"]].concat()), "37\n");
}

#[test]
fn the_problems_own_tolerance_validator_and_checker_apply_though_it_has_no_cases() {
    let dir = test_dir(&format!("{SAME}abs_tol = 50"));
    assert_eq!(failing_input(&dir, &["p", "wrong"]), "51\n");

    dir.write("problems/p/problem.toml", format!("{SAME}validator = \"even\""));
    dir.script("problems/p/even", "read n; exit $((n % 2))");
    assert_eq!(failing_input(&dir, &["p", "wrong"]), "38\n");

    dir.write("problems/p/problem.toml", format!("{SAME}checker = \"testlib\""));
    dir.script(
        "problems/p/testlib",
        "read got <\"$2\"; read n <\"$1\"; [ \"$got\" = $n ] || [ $n -lt 60 ] || exit 1; echo ok >&2",
    );
    assert_eq!(failing_input(&dir, &["p", "wrong"]), "60\n");
}

#[test]
fn a_search_that_can_try_nothing_does_not_pass() {
    let dir = test_dir(&format!("{SAME}validator = \"none\""));
    dir.script("problems/p/none", "exit 1");
    dir.judge(&["stress", "p", "wrong", "--tries", "20"])
        .assert()
        .code(2)
        .stderr(contains("no input could be tried"));
}

#[test]
fn a_declaration_on_the_command_line_can_have_several_lines() {
    let flags =
        [".", "--input", r"int n in 1..9\nint a[n] in 0..9", "--reference", "cat", "--", "head", "-n", "1"];
    assert_eq!(failing_input(&TestDir::new(), &flags), "1\n0\n");
}

#[test]
fn a_submission_that_does_not_compile_fails() {
    let dir = test_dir(SAME);
    dir.write("broken.rs", "fn main( {");
    let (code, report) = stress(&dir, &["p", "broken.rs"]);
    assert_eq!((code, &report["failure"]["verdict"]), (1, &"CE".into()));
}

#[test]
fn tries_count_different_inputs_at_every_number_of_jobs() {
    for jobs in ["1", "5"] {
        let (code, report) =
            test_dir(SAME).json(&["stress", "p", "problems/p/same", "--tries=64", "-j", jobs]);
        assert_eq!((code, &report["tried"]), (0, &64.into()));
    }
}

#[test]
fn an_interactive_failure_counts_only_if_an_accepted_example_passes() {
    let dir = test_dir("interactor = 'ask'\ninput = 'int n in 1..1000'");
    dir.script("problems/p/submissions/accepted/same.sh", "read n; echo $n");
    let ask =
        |file: &str| format!(r#"cat "$1"; read got; [ "$got" = "$(cat "{file}")" ] && exit 42; exit 43"#);

    dir.script("problems/p/ask", &ask("$2"));
    let (code, report) = stress(&dir, &["p", "problems/p/same", "--save"]);
    assert_eq!((code, &report["failure"]["verdict"], &report["saved"]), (2, &"JE".into(), &Value::Null));
    assert!(!dir.path("testdata").exists());

    dir.script("problems/p/ask", &ask("$1"));
    let shown = dir.judge(&["stress", "p", "wrong", "--tries=400"]).assert().code(1);
    shown
        .stdout(contains("the interactor rejected"))
        .stdout(contains("interactor: 37"))
        .stdout(contains("program:    0"));
}

/// The interactor says the input, and wants to hear `is` and the answer. The one case has the input 5.
fn asking_for_the_answer(answer: &str) -> TestDir {
    let dir = test_dir("interactor = 'ask'\ninput = 'int n in 1..1000'");
    dir.script("problems/p/ask", r#"cat "$1"; read got; [ "$got" = "is $(cat "$2")" ] && exit 42; exit 43"#);
    dir.write("testdata/p/1.in", "5\n");
    dir.write("testdata/p/1.ans", answer);
    dir
}

#[test]
fn an_interactor_gets_a_copy_of_the_input_where_the_answers_are_such_copies() {
    let dir = asking_for_the_answer("5\n");
    dir.script("player", "read n; echo is $n");
    dir.script("nearly", "read n; echo is $((n < 37 ? n : 0))");
    assert_eq!(failing_input(&dir, &["p", "nearly", "--reference", "player"]), "37\n");
}

#[test]
fn an_interactor_gets_what_the_reference_prints_where_that_gives_the_answers() {
    let dir = asking_for_the_answer("10\n");
    dir.script("double", "read n; echo $((2 * n))");
    dir.script("player", "read n; echo is $((2 * n))");
    dir.script("nearly", "read n; echo is $((n < 37 ? 2 * n : 0))");
    let (code, report) = stress(&dir, &["p", "nearly", "--reference", "double", "--save"]);
    assert_eq!((code, &report["failure"]["expected"]), (1, &"74\n".into()), "{report}");
    dir.judge(&["run", "p", "player"]).assert().code(0);
    dir.judge(&["run", "p", "nearly"]).assert().code(1);
}

#[test]
fn an_interactor_that_needs_answers_which_nothing_makes_is_refused_by_name() {
    let dir = asking_for_the_answer("10\n");
    dir.script("player", "read n; echo is $((2 * n))");
    let refused = dir.judge(&["stress", "p", "wrong", "--reference", "player"]).assert().code(2);
    refused.stdout("").stderr(contains("the interactor ask needs an answer file"));
}

#[test]
fn an_input_that_the_problem_forbids_is_not_saved_but_can_be_replayed() {
    let dir = test_dir("reference = 'same'\ninput = 'int n in 1..9'");
    let flags = ["p", "wrong", "--input", "int n in 1..99", "--save"];
    let (code, report) = stress(&dir, &flags);
    assert_eq!((code, &report["failure"]["input"], &report["saved"]), (2, &"37\n".into(), &Value::Null));
    assert!(!dir.path("testdata").exists());
    let words = shlex::split(report["replay"].as_str().unwrap()).unwrap();
    dir.judge(&Vec::from_iter(words[1..].iter().map(String::as_str))).assert().code(1);
}

#[test]
fn a_case_saved_among_coci_cases_is_said_to_be_in_no_group() {
    let dir = test_dir("");
    for name in ["in.1a", "out.1a", "in.2a", "out.2a"] {
        dir.write(&format!("coci/t.{name}"), "1\n");
    }
    let (_, report) =
        stress(&dir, &["coci", "wrong", "--input", "int n in 1..99", "--reference", "cat", "--save"]);
    assert!(report["notices"][0].as_str().unwrap().contains("in no group"), "{report}");
    let (code, report) = dir.json(&["run", "coci", "wrong"]);
    assert_eq!((code, report["score"].as_f64()), (1, Some(100.0)));
}
