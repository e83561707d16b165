//! Generator scripts and stale answers, from `gen` to `verify`.

use std::collections::BTreeMap;
use std::fs;

use predicates::str::contains;

use super::{own, submit, verify};
use crate::support::TestDir;

/// `say` prints its arguments, and the answer is the input.
fn scripted(settings: &str) -> TestDir {
    let dir = own("", &[]);
    dir.script("p/programs/say", r#"echo "$@""#);
    dir.script("p/reference", "cat");
    fs::create_dir(dir.path("p/testdata")).unwrap();
    set(&dir, settings);
    dir
}

fn set(dir: &TestDir, settings: &str) {
    dir.write("p/problem.toml", format!("reference = 'reference'\n{settings}"));
}

/// Runs `gen`, and gives each input by its name.
fn generated(dir: &TestDir) -> BTreeMap<String, String> {
    dir.judge(&["gen", "p"]).assert().success();
    let paths = fs::read_dir(dir.path("p/testdata/generated")).unwrap().map(|entry| entry.unwrap().path());
    let inputs = paths.filter(|path| path.extension() == Some("in".as_ref()));
    inputs
        .map(|path| (path.file_stem().unwrap().display().to_string(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn adding_a_line_changes_no_other_case() {
    let script =
        |lines| format!("input = 'int n in 0..2^31'\n[generate]\nrandom = 1\nscript = '''\n{lines}'''");
    let dir =
        scripted(&script("programs/say {seed}\r\n\n# twice\nprograms/say {seed}\nprograms/say '5' # five\n"));
    let before = generated(&dir);
    let kinds = Vec::from_iter(before.keys().map(|name| name.split('-').next().unwrap()));
    assert_eq!(kinds, ["edge", "edge", "random", "script", "script", "script"]);
    verify(&dir, &["--strict"]).assert_clean();

    set(
        &dir,
        &script(
            "programs/say 6\nprograms/say 5\nprograms/say {seed}\nprograms/say  {seed}\nprograms/say {seed}",
        ),
    );
    verify(&dir, &[]).assert(1, &["`programs/say 6` is not written yet", "{seed}` is not written yet"]);
    let after = generated(&dir);
    assert_eq!(after.len(), before.len() + 2);
    assert!(before.iter().all(|(name, input)| after[name] == *input));
}

#[test]
fn a_scripts_names_and_seeds_are_the_same_in_every_release() {
    let dir = scripted("[generate]\nscript = 'programs/say {seed} -x'");
    let released = ("script-say-1393383476-_x-3ca7c3a1".to_owned(), "1393383476 -x\n".to_owned());
    assert_eq!(generated(&dir), BTreeMap::from([released]));
}

#[test]
fn a_subtask_takes_its_scripts_cases_which_must_meet_its_where() {
    let settings = |small| {
        format!(
            "input = 'int n in 1..99'\n[generate]\nrandom = 0\n\
             [[subtasks]]\nname = 'small'\npoints = 30\nwhere = 'n <= 9'\nscript = 'programs/say {small}'\n\
             [[subtasks]]\nname = 'own'\npoints = 20\nscript = \"programs/say 5\\nprograms/say 50\"\n\
             [[subtasks]]\nname = 'all'\npoints = 50\n\
             [expect.a]\nscore = 20\n[expect.b]\nscore = 30"
        )
    };
    let dir = scripted(&settings(5));
    submit(&dir, "a", "grep 5");
    submit(&dir, "b", "cut -c 1");
    assert_eq!(generated(&dir).values().filter(|input| *input == "5\n").count(), 1);
    verify(&dir, &[]).assert_clean();

    set(&dir, &settings(10));
    dir.judge(&["gen", "p"]).assert().stderr(contains("breaks its `where`"));
    verify(&dir, &[])
        .assert(1, &["`programs/say 10` in the script of subtask small prints an input that breaks"]);
}

#[test]
fn a_faulty_line_is_named_and_nothing_is_written() {
    for (line, cause) in [
        ("programs/sya 1", "line 6: cannot find `programs/sya`"),
        ("programs/say 1 > $", "line 6: in the script's `programs/say 1 > $`, no shell reads it"),
        ("programs/say {SEED}", "write `{seed}`"),
        ("programs/say \"1", "a quotation is not closed"),
        ("programs/say 10", "the input from `programs/say 10` is invalid: line 1"),
        ("programs/fail 1", "`fail 1`"),
    ] {
        let dir = scripted(&format!(
            "input = 'int n in 1..9'\n[generate]\nscript = '''\nprograms/say 1\n{line}\n'''"
        ));
        dir.script("p/programs/fail", "exit 3");
        dir.judge(&["gen", "p"]).assert().code(2).stderr(contains(cause));
        assert!(!dir.path("p/testdata/generated").exists());
    }
}

#[test]
fn a_generator_that_ignores_its_seed_or_was_edited_is_a_warning() {
    for settings in
        ["generator = 'programs/say'\n[generate]\nrandom = 1", "[generate]\nscript = 'programs/say {seed}'"]
    {
        for (body, flaw) in
            [("echo 4", "the same input"), ("od -An -N16 -tu8 /dev/urandom", "different inputs")]
        {
            let dir = scripted(settings);
            dir.script("p/programs/say", body);
            generated(&dir);
            verify(&dir, &[])
                .assert(0, &[&format!("generators warning: say *ignores its seed: it prints {flaw}")]);
        }
    }
    let dir = scripted("[generate]\nscript = 'programs/say 1'");
    generated(&dir);
    dir.script("p/programs/say", "echo 2");
    verify(&dir, &[]).assert(0, &["is not what `programs/say 1` prints now"]);
    let stress = ["stress", "p", "p/reference", "--generator", "p/programs/say", "--tries", "3"];
    dir.judge(&stress).assert().success().stderr(contains("ignores its seed"));
}

#[test]
fn a_stale_answer_is_reported_and_replaced_only_on_request() {
    let dir = scripted("");
    super::add_cases(&dir, "p/testdata", &["1", "2", "3"]);
    dir.write("p/testdata/1.ans", "1.0000001\n");
    dir.write("p/testdata/2.ans", "7\n");
    let stale = || contains("stale   2.ans\np: 0 generated cases, 1 stale answer");
    dir.judge(&["gen", "p", "--check"]).assert().code(1).stdout(stale());
    dir.judge(&["gen", "p"]).assert().code(0).stdout(stale());
    dir.judge(&["export", "p", "--out", "out"]).assert().stderr(contains("a stale answer"));
    assert_eq!(dir.read("p/testdata/2.ans"), "7\n");

    dir.judge(&["gen", "p", "--recompute"]).assert().code(0).stdout(contains("replace 2.ans"));
    let answers = ["1.ans", "2.ans", "2.ans~"].map(|name| dir.read(&format!("p/testdata/{name}")));
    assert_eq!(answers, ["1.0000001\n", "2\n", "7\n"]);
    dir.judge(&["gen", "p", "--check"]).assert().code(0);
}

#[test]
fn with_a_checker_only_an_answer_that_it_rejects_is_stale() {
    let dir = scripted("checker = 'even'");
    dir.script("p/even", "read n; [ $((n % 2)) = 0 ] && exit 42; exit 43");
    super::add_cases(&dir, "p/testdata", &["2", "4"]);
    dir.write("p/testdata/1.ans", "7\n");
    dir.write("p/testdata/2.ans", "8\n");
    dir.judge(&["gen", "p", "--recompute"]).assert().code(0);
    assert_eq!(["1.ans", "2.ans"].map(|name| dir.read(&format!("p/testdata/{name}"))), ["2\n", "8\n"]);
}

#[test]
fn the_case_of_a_removed_line_is_found() {
    let dir = scripted("[generate]\nscript = \"programs/say 1\\nprograms/say 2\"");
    generated(&dir);
    set(&dir, "[generate]\nscript = 'programs/say 1'");
    verify(&dir, &[]).assert(0, &["generators warning: generated/script-say-2-* comes from no line"]);
    generated(&dir);
    verify(&dir, &["--strict"]).assert_clean();
}

#[test]
fn only_a_sample_may_repeat_an_edge_case() {
    let dir = scripted("input = 'int n in 1..9'\n[generate]\nrandom = 0");
    dir.write("p/testdata/sample/1.in", "1\n");
    generated(&dir);
    verify(&dir, &["--strict"]).assert_clean();
    dir.write("p/testdata/mine.in", "9\n");
    verify(&dir, &[]).assert(0, &["strength warning: mine is a duplicate of generated/edge-n_max"]);
}

#[test]
fn an_output_only_problem_may_have_only_its_own_inputs() {
    let plan = "input = 'int n in 1..99'\n[generate]\nedges = false\nrandom = 0\ninputs = { one = '5' }";
    let dir = scripted(plan);
    assert_eq!(Vec::from_iter(generated(&dir).into_values()), ["5\n"]);
    assert_eq!(verify(&dir, &["--strict"]).exit, 1);
    set(&dir, &format!("output_only = true\n{plan}"));
    verify(&dir, &["--strict"]).assert_clean();
}
