//! Kattis and Polygon packages, judged and verified through the command.

use std::os::unix::fs::symlink;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{SOLVER, TestDir, has};

/// Each problem here asks for twice its input.
const RIGHT: &str = "read n; echo $((2 * n))";
const RIGHT_BELOW_TEN: &str = "read n; echo $((2 * (n % 10)))";

fn add_cases(dir: &TestDir, cases: &[(&str, u32)]) {
    for (name, n) in cases {
        dir.write(&format!("twice/data/{name}.in"), format!("{n}\n"));
        dir.write(&format!("twice/data/{name}.ans"), format!("{}\n", 2 * n));
    }
}

/// Judges a script, giving the exit code, both verdicts and the score.
fn judged(dir: &TestDir, script: &str) -> Value {
    dir.script("mine.sh", script);
    let (code, report) = dir.json(&["run", "twice", "mine.sh"]);
    json!([code, report["verdict"], report["package_verdict"], report["score"].as_f64()])
}

/// A small subtask of 30 points, whose case is linked into the large one of 70.
fn subtasks(metadata: &str) -> TestDir {
    let dir = TestDir::with(&[
        ("twice/problem.yaml", &format!("type: scoring\n{metadata}")),
        ("twice/data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("twice/data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted"),
        ("twice/data/secret/g1/testdata.yaml", "on_reject: break\ngrader_flags: min\naccept_score: 30"),
        ("twice/data/secret/g2/testdata.yaml", "on_reject: break\ngrader_flags: min\naccept_score: 70"),
    ]);
    add_cases(&dir, &[("sample/1", 1), ("secret/g1/1", 4), ("secret/g2/2", 50)]);
    for ending in ["in", "ans"] {
        symlink(format!("../g1/1.{ending}"), dir.path(&format!("twice/data/secret/g2/1.{ending}"))).unwrap();
    }
    dir
}

#[test]
fn a_legacy_package_scores_its_subtasks() {
    let dir = subtasks("");
    assert_eq!(judged(&dir, RIGHT_BELOW_TEN), json!([1, "WA", "AC", 30.0]));
    assert_eq!(judged(&dir, "echo 2.0"), json!([1, "WA", "WA", 0.0]));
    assert_eq!(judged(&dir, RIGHT), json!([0, "AC", "AC", 100.0]));
    let (_, report) = dir.json(&["run", "twice", "mine.sh", "--case", "secret/*/1"]);
    assert_eq!(report["score"].as_f64(), Some(30.0));
}

#[test]
fn the_data_folder_alone_is_a_loose_folder() {
    let dir = subtasks("");
    dir.script("mine.sh", RIGHT_BELOW_TEN);
    let (code, report) = dir.json(&["run", "twice/data", "mine.sh"]);
    assert_eq!((code, report["score"].as_f64()), (1, Some(0.0)));
}

#[test]
fn a_built_validator_and_a_custom_grader_give_the_score() {
    let dir = subtasks("validation: custom score\nvalidator_flags: 5");
    dir.script("twice/output_validators/check/build", "cp template run && chmod +x run");
    dir.script(
        "twice/output_validators/check/template",
        r#"read n; echo $((n + $4)) > "$3score.txt"; exit 42"#,
    );
    dir.write("twice/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 2");
    for group in ["g1", "g2"] {
        dir.write(&format!("twice/data/secret/{group}/testdata.yaml"), "grading: default\ngrader_flags: min");
    }
    dir.script("twice/graders/grade.sh", "read _ a; read _ b; echo AC $(($1 * (a + b)))");
    // The weakest case of each group prints 8.
    assert_eq!(judged(&dir, RIGHT), json!([0, "AC", "AC", 52.0]));

    dir.script("twice/graders/grade.sh", "exit 3");
    assert_eq!(judged(&dir, RIGHT)[1], "JE");
}

#[test]
fn a_validator_that_owes_a_score_is_a_judge_error() {
    let dir = subtasks("validation: custom score");
    dir.script("twice/output_validators/check.sh", "exit 42");
    dir.script("mine.sh", RIGHT);
    dir.judge(&["run", "twice", "mine.sh"]).assert().code(2).stdout(contains("without writing score.txt"));
}

#[test]
fn the_new_format_gives_arguments_files_and_included_code() {
    let dir = TestDir::with(&[
        ("twice/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nconstants: {factor: 2}"),
        ("twice/data/secret/g1/test_group.yaml", "max_score: 25\nargs: [{{factor}}]"),
        ("twice/data/secret/g2/test_group.yaml", "max_score: 75\nrequire_pass: secret/g1"),
        ("twice/data/secret/g2/1.files/factor", "2"),
        ("twice/include/default/factor.txt", "{{factor}}"),
    ]);
    add_cases(&dir, &[("secret/g1/1", 4), ("secret/g2/1", 50)]);
    assert_eq!(judged(&dir, "read n; echo $((n * ${1:-$(cat factor)}))"), json!([0, "AC", "AC", 100.0]));
    assert_eq!(judged(&dir, "read n; echo $((n * ${1:-0}))"), json!([1, "WA", "AC", 25.0]));
    assert_eq!(judged(&dir, "echo 100"), json!([1, "WA", "WA", 0.0]));
    assert_eq!(judged(&dir, r#"read n; echo $((n * $(cat "${0%/*}/factor.txt")))"#)[1], "AC");
}

#[test]
fn included_code_starts_the_program_only_if_it_is_a_driver() {
    if !has(&["python3"]) {
        return;
    }
    let dir = TestDir::with(&[
        ("twice/problem.yaml", "limits: {time_limit: 10}"),
        ("twice/include/python3/aid.py", "FACTOR = 2"),
        ("twice.py", "print(2 * int(open(0).read()))"),
    ]);
    add_cases(&dir, &[("secret/1", 4)]);
    dir.judge(&["run", "twice", "twice.py"]).assert().code(0);

    dir.write("twice/include/python3/zoo.py", "import twice\nprint(twice.solve(int(input())))");
    dir.write("twice.py", "import aid\nsolve = lambda n: aid.FACTOR * n\nif __name__ == '__main__':\n    import zoo; print('tried')");
    dir.judge(&["run", "twice", "twice.py"]).assert().code(0);
}

#[test]
fn included_code_that_would_go_unread_is_a_judge_error() {
    let driver = "#include <stdio.h>\nint twice(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    for (file, verdict) in
        [("C/main.c", "AC"), ("ansi/main.c", "JE"), ("main.c", "JE"), ("ansi/twice.h", "JE")]
    {
        let dir = TestDir::with(&[
            ("twice/problem.yaml", "limits: {time_limit: 10}"),
            (&format!("twice/include/{file}"), driver),
            ("twice.c", "int twice(int n) { return 2 * n; }"),
        ]);
        add_cases(&dir, &[("secret/1", 4)]);
        let run = dir.judge(&["run", "twice", "twice.c"]).output().unwrap();
        let shown = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        let expected = if verdict == "AC" { (Some(0), false) } else { (Some(2), true) };
        assert_eq!((run.status.code(), shown.contains("move it to include/c")), expected, "{file}: {shown}");
        assert_eq!(judged(&dir, RIGHT)[1], "AC");
    }
}

#[test]
fn an_interactor_ends_the_input_by_closing_its_output() {
    let dir = TestDir::with(&[("twice/problem.yaml", "validation: custom interactive")]);
    add_cases(&dir, &[("secret/1", 4)]);
    let talk =
        |rest| dir.script("twice/output_validators/talk.sh", &format!(r#"cat "$1"; exec >&-; {rest}"#));
    talk(r#"read n; [ "$n" = 8 ] && exit 42; exit 43"#);
    assert_eq!(judged(&dir, "echo $((2 * $(cat)))")[1], "AC");
    assert_eq!(judged(&dir, "cat; exit 1")[1], "WA");
    assert_eq!(judged(&dir, "cat > /dev/null; exit 1")[1], "RTE");
    talk("sleep 0.2; exit 43");
    assert_eq!(judged(&dir, "cat > /dev/null; exit 1")[1], "WA");
}

#[test]
fn a_checktestdata_script_gets_the_constants() {
    let dir = TestDir::with(&[
        ("twice/problem.yaml", "problem_format_version: 2025-09\nconstants: {most: 9}"),
        ("twice/input_validators/bounds.ctd", "INT(1, {{most}}) NEWLINE"),
    ]);
    add_cases(&dir, &[("secret/1", 4)]);
    // It stands in for the interpreter, and passes an input only if the script is whole.
    dir.script("bin/checktestdata", r#"read n; [ "$n" = 4 ] && grep -q 'INT(1, 9)' "$1""#);
    let path = format!("{}:{}", dir.path("bin").display(), std::env::var("PATH").unwrap());
    dir.judge(&["verify", "twice"]).env("PATH", &path).assert().code(0);
    dir.write("twice/problem.yaml", "problem_format_version: 2025-09\nconstants: {most: 3}");
    dir.judge(&["verify", "twice"]).env("PATH", &path).assert().code(1);
}

#[test]
fn the_limit_on_source_size_spares_an_executable() {
    let dir = TestDir::with(&[("twice/problem.yaml", "limits: {code: 1}")]);
    add_cases(&dir, &[("secret/1", 0)]);
    assert_eq!(judged(&dir, RIGHT)[1], "AC");
    assert_eq!(judged(&dir, &format!("{RIGHT} {}", "#".repeat(1024)))[1], "CE");
    dir.write("twice/data/secret/1.in", "1 0 0\n");
    dir.write("twice/data/secret/1.ans", "0.000000000\n");
    dir.judge(&["run", "twice", SOLVER, "--abs-tol", "1e-6"]).assert().code(0);
}

#[test]
fn unmarked_python_2_is_not_blamed_for_a_missing_interpreter() {
    if !has(&["python3"]) {
        return;
    }
    let dir = subtasks("");
    dir.write(
        "domare/languages.toml",
        "tools.python2.programs = ['absent']\ntools.pypy2.programs = ['absent']",
    );
    for (source, code, words) in [
        ("print 2 * input()", 2, "older dialect"),
        ("print(2 * int(raw_input()))", 2, "older dialect"),
        ("print(2 *", 1, "SyntaxError"),
        ("print(2 * int(row_input()))", 1, "NameError"),
    ] {
        dir.write("mine.py", source);
        let mut judge = dir.judge(&["run", "twice", "mine.py"]);
        judge.env("XDG_CONFIG_HOME", dir.root()).assert().code(code).stdout(contains(words));
    }
}

#[test]
fn verify_holds_submissions_to_their_folders() {
    let dir = subtasks("");
    dir.script("twice/input_validators/any.sh", "exit 42");
    dir.script("twice/submissions/accepted/a.sh", RIGHT);
    dir.script("twice/submissions/partially_accepted/a.sh", RIGHT_BELOW_TEN);
    dir.script("twice/submissions/run_time_error/a.sh", "exit 1");
    dir.judge(&["verify", "twice"]).assert().code(0);

    dir.script("twice/submissions/wrong_answer/a.sh", RIGHT_BELOW_TEN);
    dir.judge(&["verify", "twice"]).assert().code(1).stdout(contains("but wrong_answer means WA"));
}

#[test]
fn a_link_out_of_the_package_is_refused_before_anything_is_shown() {
    let dir = subtasks("");
    symlink(dir.write("private.txt", "canary"), dir.path("twice/data/sample/2.in")).unwrap();
    dir.script("mine.sh", "cat");
    dir.judge(&["run", "twice", "mine.sh"]).assert().code(2).stdout("").stderr(contains("leads outside"));
}

#[test]
fn a_polygon_package_takes_points_from_its_checker_and_answers_from_its_main_solution() {
    let descriptor = r#"<problem><judging><testset name="tests">
        <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test group="1" points="30"/><test group="2" points="70"/></tests>
        <groups><group name="1" points-policy="complete-group"/><group name="2" points-policy="each-test">
          <dependencies><dependency group="1"/></dependencies></group></groups>
      </testset></judging><assets>
        <checker type="testlib"><source path="files/check.sh"/></checker>
        <solutions><solution tag="main"><source path="solutions/main.sh"/></solution></solutions>
      </assets></problem>"#;
    let dir = TestDir::with(&[
        ("twice/problem.xml", descriptor),
        ("twice/tests/01", "4\n"),
        ("twice/tests/02", "50\n"),
    ]);
    dir.script(
        "twice/files/check.sh",
        r#"cmp -s "$2" "$3" && exit 0; echo "points $(cat "$2")" >&2; exit 7"#,
    );
    dir.script("twice/solutions/main.sh", RIGHT);
    assert_eq!(judged(&dir, RIGHT), json!([0, "AC", null, 100.0]));
    assert_eq!(judged(&dir, "echo 8"), json!([1, "WA", null, 38.0]));
    assert_eq!(judged(&dir, "read n; echo $((n == 4 ? 8 : 70))"), json!([0, "AC", null, 100.0]));
    assert_eq!(judged(&dir, "read n; echo $((n == 4 ? 0 : 100))"), json!([1, "WA", null, 0.0]));

    dir.write("twice/tests/01.a", "8\n");
    dir.script(
        "twice/files/check.sh",
        r#"cmp -s "$2" "$3" || exit 1; echo "points $(($(cat "$1") == 4 ? 30 : 70))" >&2; exit 7"#,
    );
    let (code, report) = dir.json(&["verify", "twice", "--skip", "submissions", "--strict"]);
    assert_eq!(code, 0, "{report}");
}

#[test]
fn a_grader_hears_of_a_flood_as_a_crash() {
    let dir = subtasks("limits: {output: 1}");
    dir.write("twice/data/secret/g2/testdata.yaml", "grading: custom");
    dir.script("twice/graders/grade.sh", "if grep -qE 'WA|RTE|TLE'; then echo RTE 0; else echo AC 70; fi");
    let flooding = "read n; [ $n = 50 ] && head -c 3000000 /dev/zero; echo $((2 * n))";
    assert_eq!(judged(&dir, flooding), json!([1, "OLE", "AC", 30.0]));
}

#[test]
fn a_packages_flags_do_not_reach_a_checker_of_another_convention() {
    let dir = subtasks("validator_flags: float_tolerance 1e-3");
    dir.script("mine.sh", RIGHT);
    dir.script("checker", r#"[ $# = 3 ] || exit 3; cmp -s "$2" "$3""#);
    assert_eq!(dir.json(&["run", "twice", "mine.sh", "--checker", "checker"]).1["verdict"], "AC");
}

fn new_package(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with(&[&[("twice/problem.yaml", "problem_format_version: 2025-09")], files].concat());
    add_cases(&dir, &[("secret/1", 4)]);
    dir
}

#[test]
fn a_required_message_is_found_anywhere_in_a_long_one() {
    let dir = new_package(&[("twice/submissions/accepted/right.sh", RIGHT)]);
    let validator = r#"read x; { seq 5000; echo "got $x!"; seq 5000; } > "$3judgemessage.txt"
        [ "$x" = 8 ] && exit 42 || exit 43"#;
    dir.script("twice/output_validator/check.sh", validator);
    for (message, code) in [("got 8!", 0), ("got 9!", 1)] {
        dir.write("twice/submissions/submissions.yaml", format!("accepted: {{message: {message}}}"));
        dir.judge(&["verify", "twice"]).assert().code(code);
    }
}

#[test]
fn a_slow_failure_counts_for_the_inferred_time_limit() {
    let burn = "#include <stdio.h>\n#include <time.h>\n\
        int main(void) { while (clock() < CLOCKS_PER_SEC * 0.55) {} puts(\"0\"); return CODE; }";
    for (folder, code) in [("wrong_answer", "0"), ("run_time_error", "1")] {
        let dir = new_package(&[
            ("twice/submissions/accepted/right.sh", RIGHT),
            (&format!("twice/submissions/{folder}/slow.c"), &burn.replace("CODE", code)),
        ]);
        // Twice 0.55 s, rounded up to whole seconds.
        let run = dir.json(&["run", "twice", "twice/submissions/accepted/right.sh"]).1;
        let verified = dir.json(&["verify", "twice"]).1;
        let limits = [&run, &verified["problems"][0]].map(|report| report["time_limit_s"].as_f64());
        assert_eq!(limits, [Some(2.0); 2], "{folder}");
    }
}

#[test]
fn an_accepted_example_that_cannot_run_here_sets_no_time_limit() {
    for metadata in ["", "problem_format_version: 2025-09"] {
        let dir = new_package(&[
            ("twice/submissions/accepted/lacking.sh", "exec no-such-tool"),
            ("twice/submissions/wrong_answer/quick.sh", "echo 0"),
            ("mine.sh", RIGHT),
        ]);
        dir.write("twice/problem.yaml", metadata);
        let run = dir.json(&["run", "twice", "mine.sh"]).1;
        assert!(run["notices"].to_string().contains("accepted/lacking.sh did not run"), "{run}");
        let verified = dir.json(&["verify", "twice"]).1;
        let limits = [&run, &verified["problems"][0]].map(|report| report["time_limit_s"].as_f64());
        assert_eq!(limits, [Some(2.0); 2], "{metadata}");
    }
}

#[test]
fn an_accepted_example_that_crashes_late_still_counts_for_the_time_limit() {
    let source = "#include <stdio.h>\n#include <time.h>\n\
        int main(void) { if (getchar() == '4') return puts(\"8\") < 0;\n\
        while (clock() < CLOCKS_PER_SEC * 0.55) {} return 1; }";
    let dir = new_package(&[("twice/submissions/accepted/late.c", source), ("mine.sh", RIGHT)]);
    add_cases(&dir, &[("secret/2", 50)]);
    // The second run finds the measurement cached.
    for _ in 0..2 {
        let run = dir.json(&["run", "twice", "mine.sh"]).1;
        assert_eq!(run["time_limit_s"].as_f64(), Some(2.0));
        assert!(run["notices"].to_string().contains("accepted/late.c did not run to the end"), "{run}");
    }
}
