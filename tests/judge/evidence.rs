//! What a failure shows of its mistake.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::support::{TestDir, has};

fn counting(name: &str, separator: &str) -> TestDir {
    let answer = Vec::from_iter((1..=3000).map(|number| number.to_string())).join(separator) + "\n";
    TestDir::with(&[(&format!("t/{name}.in"), &answer), (&format!("t/{name}.ans"), &answer)])
}

fn first_case(dir: &TestDir, script: &str, flags: &[&str]) -> Value {
    dir.script("mine", script);
    dir.json(&[&["run", "t", "mine"], flags].concat()).1["cases"][0].clone()
}

fn marked(case: &Value, field: &str) -> String {
    let [start, end] =
        ["start", "end"].map(|key| case[&format!("{field}_mark")][key].as_u64().unwrap() as usize);
    case[field].as_str().unwrap().chars().take(end).skip(start).collect()
}

const WRONG_AT_1500: &str = "text=$(cat); echo \"${text%1500*}77${text#*1500}\"";

#[test]
fn the_first_difference_is_shown_and_marked_in_a_tall_or_a_wide_text() {
    for separator in ["\n", " "] {
        let dir = counting("1", separator);
        let case = first_case(&dir, WRONG_AT_1500, &[]);
        assert_eq!([marked(&case, "expected"), marked(&case, "output")], ["1500", "77"]);
        assert!(case["output"].as_str().unwrap().len() < 200, "{case}");
    }
    let dir = counting("1", "\n");
    dir.script("mine", WRONG_AT_1500);
    dir.judge(&["run", "t", "mine"])
        .assert()
        .stdout(contains("1499\n             77\n             ^^\n             1501\n"));
}

#[test]
fn a_sample_and_a_verbose_run_show_everything() {
    for (name, flags) in [("sample", &[][..]), ("1", &["-v"])] {
        let dir = counting(name, "\n");
        let case = first_case(&dir, WRONG_AT_1500, flags);
        assert_eq!(case["expected"], dir.read(&format!("t/{name}.ans")));
        assert_eq!((marked(&case, "output"), &case["input"]), ("77".to_owned(), &case["expected"]));
    }
}

#[test]
fn stderr_is_shown_from_both_ends_and_whole_if_asked_for() {
    let dir = counting("1", "\n");
    let shown = |script, flags| first_case(&dir, script, flags)["stderr"].as_str().map(str::to_owned);
    let excerpt = shown("cat >&2; exit 1", &[]).unwrap();
    assert!(
        excerpt.starts_with("1\n2\n") && excerpt.ends_with("\n3000") && !excerpt.contains("1500"),
        "{excerpt}"
    );
    assert_eq!(shown("cat >&2; exit 1", &["-v"]).unwrap().lines().count(), 3000);
    assert_eq!(
        [&[][..], &["-v"]].map(|flags| shown("cat; echo odd >&2", flags)),
        [None, Some("odd".to_owned())]
    );
}

#[test]
fn a_case_with_no_answer_shows_its_output() {
    let case = first_case(&TestDir::with(&[("t/1.in", "21\n")]), "read n; echo $((2 * n))", &[]);
    assert_eq!([&case["verdict"], &case["output"]], ["JE", "42\n"]);
}

#[test]
fn a_prompt_and_a_missing_or_unflushed_output_are_named() {
    let dir = TestDir::with(&[("t/1.in", "21\n"), ("t/1.ans", "42\n")]);
    for (script, cause) in [
        ("echo 'Give n: 41'", Value::from("prompt")),
        ("echo The result is 42.", "prompt".into()),
        ("echo 42 > out.txt", "no_output".into()),
        ("echo 41", Value::Null),
        ("echo impossible", Value::Null),
    ] {
        assert_eq!(first_case(&dir, script, &[])["cause"], cause, "{script}");
    }
    dir.script("mine", "echo 'n? 42'");
    dir.judge(&["run", "t", "mine"]).assert().stdout(contains("a prompt")).stderr(contains("last-tokens"));
    dir.judge(&["run", "t", "mine", "--checker", "last-tokens"]).assert().success();
    assert_eq!(first_case(&counting("1", "\n"), "head -c 8192", &[])["cause"], "cut_short");
}

#[test]
fn reading_past_the_end_and_endless_recursion_are_named() {
    if !has(&["python3"]) {
        return;
    }
    let dir = TestDir::with(&[("t/1.in", "21\n"), ("t/1.ans", "42\n"), ("reads.py", "input(); input()")]);
    dir.write("deep.c", "int f(volatile int *n) { volatile int m = *n; return f(&m) + m; }\nint main() { int n = 1; return f(&n); }");
    dir.judge(&["run", "t", "reads.py"]).assert().stdout(contains("past the end of the input"));
    dir.judge(&["run", "t", "deep.c", "--memory-limit", "32"])
        .assert()
        .stdout(contains("endless recursion").or(contains("stack overflow")));
}

#[test]
fn last_number_warns_of_an_answer_with_several() {
    let dir = TestDir::with(&[("t/1.in", "3\n"), ("t/1.ans", "Area: 28.27\nLength: 18.85\n")]);
    let run = |checker| dir.judge(&["run", "t", "--checker", checker, "--", "echo", "0 18.85"]).assert();
    run("last-number").code(0).stderr(contains("use `last-numbers`"));
    run("last-numbers").code(1).stderr(contains("several numbers").not());
}

#[test]
#[cfg_attr(posix_backend, ignore = "needs confinement")]
fn a_contestant_is_told_of_no_flag() {
    let dir = TestDir::with(&[("t/sample1.in", "21\n"), ("t/sample1.ans", "42\n")]);
    dir.script("mine", "cat /nowhere/in.txt");
    let run = |format| dir.judge(&["run", "t", "mine", "--format", format]).assert();
    run("json").stdout(contains("--expose"));
    run("gradescope").stdout(contains("in.txt")).stdout(contains("--expose").not());
}
