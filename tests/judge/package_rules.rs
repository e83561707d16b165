//! Points on which a package is judged as its own system would judge it.

use serde_json::Value;

use crate::support::{TestDir, has};

const NEW: &str = "problem_format_version: 2025-09\n";

fn run(dir: &TestDir, script: &str) -> Value {
    dir.script("mine.sh", script);
    dir.json(&["run", "p", "mine.sh"]).1
}

fn kattis(version: &str, limits: &str) -> TestDir {
    TestDir::with(&[
        ("p/problem.yaml", &format!("{version}limits: {{time_limit: 30, {limits}}}")),
        ("p/data/secret/1.in", "1\n"),
        ("p/data/secret/1.ans", "2\n"),
    ])
}

/// One test, worth 50 points in the group `big`.
fn polygon(checker: &str) -> TestDir {
    let descriptor = format!(
        r#"<problem><judging><testset name="tests"><time-limit>30000</time-limit>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test group="big" points="50"/></tests></testset></judging>
        <assets><checker type="testlib"><source path="files/{checker}"/></checker></assets></problem>"#
    );
    TestDir::with(&[("p/problem.xml", &descriptor), ("p/tests/01", "1\n"), ("p/tests/01.a", "2\n")])
}

#[test]
fn polygon_tests_lose_crlf_and_nothing_else() {
    let dir = polygon("check.sh");
    dir.script("p/files/check.sh", r#"cmp -s "$2" "$3""#);
    dir.write("p/tests/01", "a\r\nb\rc\r\n\r\nd");
    dir.write("p/tests/01.a", "a\nb\rc\r\n\nd");
    assert_eq!(run(&dir, "cat")["verdict"], "AC");
    assert_eq!(run(&dir, r"printf 'a\nb\rc\n\nd'")["verdict"], "AC");
}

#[test]
fn polygon_points_follow_any_amount_of_debug_output() {
    let dir = polygon("check.sh");
    dir.script("p/files/check.sh", "seq 3 900 >&2; echo 'points 20.0 fair' >&2; exit 7");
    assert_eq!(run(&dir, "echo 2")["score"].as_f64(), Some(20.0));
    dir.script("p/files/check.sh", "echo debug >&2; echo 'partially correct (0) poor' >&2");
    assert_eq!(run(&dir, "echo 2")["verdict"], "JE");
}

#[test]
fn a_polygon_checker_is_told_the_group_only_if_its_testlib_takes_it() {
    if !has(&["gcc"]) {
        return;
    }
    let dir = polygon("check.c");
    let main = r#"int main(int count, char **args) {
        while (count > 4) fprintf(stderr, "%s ", args[--count]);
        return fgetc(fopen(args[2], "r")) != '2';
    }"#;
    dir.write("p/files/check.c", format!("#include <stdio.h>\n#include \"testlib.h\"\n{main}"));
    for (function, message) in [
        ("registerTestlibCmd", "big --group tests --testset"),
        ("registerValidation", "the checker rejected the output"),
    ] {
        dir.write("p/files/testlib.h", format!("void {function}(void) {{\n    puts(\"--group\");\n}}\n"));
        assert_eq!(run(&dir, "echo 3")["cases"][0]["message"], message);
    }
}

#[test]
fn stderr_counts_toward_the_output_limit_in_the_new_format_alone() {
    // With the two bytes of the answer, 1 MiB is reached at 1048574.
    let noisy = |bytes: u32| format!("head -c {bytes} /dev/zero >&2; echo 2");
    let (new, legacy) = (kattis(NEW, "output: 1"), kattis("", "output: 1"));
    assert_eq!(run(&new, &noisy(1_048_574))["verdict"], "AC");
    assert_eq!(run(&new, &noisy(1_048_575))["verdict"], "OLE");
    assert_eq!(run(&legacy, &noisy(1_048_575))["verdict"], "AC");
}

#[test]
fn each_limit_binds_only_the_programs_that_it_names() {
    if !has(&["gcc"]) {
        return;
    }
    let dir = kattis(NEW, "compilation_memory: 1");
    dir.write("p/output_validator/check.c", "int main(void) { return 42; }");
    assert_eq!(dir.json(&["run", "p", "--", "echo", "2"]).1["verdict"], "AC");

    let dir = kattis(NEW, "validation_output: 1");
    dir.script("p/input_validators/loud.sh", r#"head -c 2000000 /dev/zero; [ "$(cat)" = 1 ] && exit 42"#);
    dir.script("p/output_validator/check.sh", r#"read n; head -c $n /dev/zero > "$3log"; exit 42"#);
    let (_, report) = dir.json(&["verify", "p"]);
    assert!(!report.to_string().contains("loud.sh"), "{report}");
    assert_eq!(run(&dir, "echo 2")["verdict"], "AC");
    assert_eq!(run(&dir, "echo 2000000")["verdict"], "JE");
}

#[test]
fn an_output_validator_starts_among_the_submitted_files_and_keeps_its_own() {
    let dir = kattis(NEW, "");
    dir.write("p/include/default/given.txt", "given");
    dir.write("p/output_validator/key.txt", "own");
    dir.script(
        "p/output_validator/check.sh",
        r#"cat key.txt given.txt note.txt > "$3judgemessage.txt"; exit 43"#,
    );
    dir.script("mine/main.sh", "echo 2");
    dir.write("mine/key.txt", "replaced");
    dir.write("mine/note.txt", "submitted");
    let (_, report) = dir.json(&["run", "p", "mine"]);
    let message = report["cases"][0]["message"].as_str().unwrap().replace('\n', "");
    assert_eq!(message, "owngivensubmitted");
}

#[test]
fn a_shown_output_must_pass_and_a_tolerance_is_set_once() {
    let dir = kattis(NEW, "");
    dir.write("p/data/secret/1.out", "3\n");
    assert_eq!(dir.json(&["verify", "p"]).0, 1);
    dir.write("p/data/secret/1.out", "2\n");
    assert_eq!(dir.json(&["verify", "p"]).0, 0);
    dir.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [float_tolerance, 1, float_absolute_tolerance, 2]",
    );
    dir.judge(&["run", "p", "--", "true"]).assert().code(2).stderr(predicates::str::contains("set twice"));
}

#[test]
fn an_output_validator_never_imports_a_submitted_module() {
    if !has(&["python3"]) {
        return;
    }
    let dir = kattis(NEW, "");
    dir.script("p/output_validator/run", r#"exec python3 v.py "$@""#);
    dir.write(
        "p/output_validator/v.py",
        "import fractions\nexit(42 if fractions.Fraction(input()) == 2 else 43)",
    );
    for (printed, verdict) in [(2, "AC"), (3, "WA")] {
        dir.write("fractions.py", format!("print({printed})"));
        assert_eq!(dir.json(&["run", "p", "fractions.py"]).1["verdict"], verdict);
    }
}
