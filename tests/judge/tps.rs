//! TPS tasks, as sources and as exports, on the problem of doubling a number.

use serde_json::Value;

use crate::support::{TestDir, has};

const SUBTASKS: &str = r#"{
    "global_validators": ["most.sh 1000"],
    "subtask_sensitive_validators": ["named.sh {subtask}"],
    "subtasks": {
        "samples": {"index": 0, "score": 0},
        "small": {"index": 1, "score": 30, "validators": ["most.sh 9"]},
        "large": {"index": 2, "score": 70}
    }
}"#;
const GEN_DATA: &str = "# The tests.\n@subtask samples\nmanual one.in\n@testset tiny\nsay 2\n@testset unused\nabsent\n\
    @subtask small\n@include tiny samples\nsay '3' #\n@subtask large\n@include small\nsay 50\n";
const DOUBLE: &str = "read n; echo $((n * 2))";
const ONLY_SMALL: &str = "read n; echo $((n * 2 % 100))";

fn settings(kind: &str, keys: &str) -> String {
    format!(r#"{{"name": "double", "type": "{kind}", "time_limit": 5, "memory_limit": 300{keys}}}"#)
}

/// A source task with no grader or checker, and then these files.
fn source(files: &[(&str, &str)]) -> TestDir {
    let settings = settings("Batch", r#", "has_grader": false, "has_checker": false"#);
    let own = [
        ("t/problem.json", &*settings),
        ("t/subtasks.json", SUBTASKS),
        ("t/gen/data", GEN_DATA),
        ("t/gen/manual/one.in", "1\r\n"),
        ("t/gen/say.sh", "[ $1 != 3 -o \"$2\" = '#' ] && echo $1"),
        ("t/validator/most.sh", "read n; [ $n -le $1 ]"),
        ("t/validator/named.sh", "read n; [ $1 != samples -o $n = 1 ]"),
        ("t/solutions.json", r#"{"model.sh": {"verdict": "model_solution"}}"#),
        ("t/solution/model.sh", DOUBLE),
        ("t/solution/small.sh", ONLY_SMALL),
    ];
    TestDir::with(&[&own, files].concat())
}

/// An export with one test in each of two subtasks, and then these files.
fn export(kind: &str, parameters: &str, files: &[(&str, &str)]) -> TestDir {
    let settings = format!(
        r#"{{"code": "double", "name": "Double", "task_type": "{kind}", "time_limit": 5,
        "memory_limit": 314572800, "task_type_params": {parameters}}}"#
    );
    let own = [
        ("t/problem.json", &*settings),
        ("t/subtasks/01-small.json", r#"{"score": 30, "testcases": ["1-01"]}"#),
        ("t/subtasks/02-large.json", r#"{"score": 70, "testcases": ["1-01", "2-01"]}"#),
        ("t/tests/1-01.in", "3\n"),
        ("t/tests/1-01.out", "6\n"),
        ("t/tests/2-01.in", "50\n"),
        ("t/tests/2-01.out", "100\n"),
    ];
    TestDir::with(&[&own, files].concat())
}

#[track_caller]
fn assert_run(dir: &TestDir, submission: &str, verdict: &str, score: f64) -> Value {
    let (_, report) = dir.json(&["run", "t", submission]);
    assert!(report["verdict"] == verdict && report["score"].as_f64() == Some(score), "{report}");
    report
}

#[track_caller]
fn assert_says(dir: &TestDir, args: &[&str], code: i32, phrases: &[&str]) {
    let run = dir.judge(args).output().unwrap();
    let said = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    assert!(
        run.status.code() == Some(code) && phrases.iter().all(|words| said.contains(words)),
        "{phrases:?}: {said}"
    );
}

fn case_names(report: &Value) -> Vec<&str> {
    report["cases"].as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap()).collect()
}

#[test]
fn tests_are_generated_named_and_scored_by_subtask() {
    let dir = source(&[]);
    let report = assert_run(&dir, "t/solution/small.sh", "WA", 30.0);
    assert_eq!(case_names(&report), ["0-01", "tiny-01", "1-01", "2-01"]);
    assert!(!dir.path("t/tests").exists());
    // A stored test wins over its generator.
    dir.write("t/tests/2-01.in", "20\n");
    assert_run(&dir, "t/solution/small.sh", "AC", 100.0);
}

#[test]
fn a_built_task_is_judged_by_its_mapping() {
    let dir = source(&[
        ("t/tests/mapping", "small a\nlarge a\nlarge b\n"),
        ("t/tests/a.in", "3\n"),
        ("t/tests/b.in", "4\n"),
        ("t/tests/b.out", "9\n"),
    ]);
    assert_eq!(case_names(&assert_run(&dir, "t/solution/model.sh", "WA", 30.0)), ["a", "b"]);
}

#[test]
fn with_no_checker_lines_matter_and_runs_of_blanks_do_not() {
    let dir = source(&[("t/solution/model.sh", "echo a 1")]);
    for (output, verdict, score) in
        [("a  1 ", "AC", 100.0), (r"a\n1", "WA", 0.0), ("A 1", "WA", 0.0), ("a 1.0", "WA", 0.0)]
    {
        dir.write("a.sh", format!("printf '{output}'"));
        assert_run(&dir, "a.sh", verdict, score);
    }
}

#[test]
fn the_header_and_footer_wrap_every_input_that_is_not_stored() {
    let dir = source(&[
        ("t/gen/input.header", "top\n"),
        ("t/gen/input.footer", "end\n"),
        ("t/tests/2-01.in", "top\n7\nend\n"),
        ("t/solution/model.sh", "cat"),
        ("a.sh", "read first; read n; echo top; echo $((n)); echo end"),
    ]);
    assert_run(&dir, "a.sh", "AC", 100.0);
    dir.write("t/gen/input.footer", "other\n");
    assert_run(&dir, "a.sh", "WA", 0.0);
}

#[test]
fn verify_holds_inputs_and_solutions_to_their_own_subtasks() {
    let filed = |small: &str| {
        format!(
            r#"{{"model.sh": {{"verdict": "model_solution"}}, "small.sh": {small}, "../gen/say.sh": {{"verdict": "odd"}}}}"#
        )
    };
    let dir = source(&[]);
    for (small, code, words) in [
        (r#"{"verdict": "incorrect", "except": {"small": "correct"}}"#, 0, "2 of 2 submissions as expected"),
        (r#"{"verdict": "partially_correct"}"#, 0, "TPS has no verdict `odd`"),
        (r#"{"verdict": "incorrect", "except": {"large": "correct"}}"#, 1, "only AC in the subtask large"),
        (r#"{"verdict": "correct", "except": {"samples": "correct"}}"#, 1, "only AC in the other subtasks"),
        (r#"{"verdict": "time_limit"}"#, 1, "never got TLE"),
    ] {
        dir.write("t/solutions.json", filed(small));
        assert_says(&dir, &["verify", "t"], code, &[words]);
    }
    let too_large = source(&[("t/gen/data", &GEN_DATA.replace("say 2", "say 10"))]);
    assert_says(&too_large, &["verify", "t"], 1, &["tiny-01", "the validator most.sh 9"]);
}

#[test]
fn an_output_only_task_numbers_its_tests() {
    let settings = settings("OutputOnly", r#", "has_checker": false"#);
    // The test in no subtask takes the number 03.
    let outputs = [("o/01.out", "2"), ("o/02.out", "4"), ("o/04.out", "6")];
    assert_run(&source(&[&[("t/problem.json", &*settings)], &outputs[..]].concat()), "o", "WA", 30.0);
}

#[test]
fn an_export_gives_its_files_and_its_solutions() {
    let small = "read n <in.txt; echo $((n * 2 % 100)) >out.txt";
    let dir = export(
        "Batch",
        r#"["alone", ["in.txt", "out.txt"], "diff"]"#,
        &[
            ("t/solutions/model_solution/a.sh", &small.replace(" % 100", "")),
            ("t/solutions/correct/small.sh", small),
        ],
    );
    let report = assert_run(&dir, "t/solutions/correct/small.sh", "WA", 30.0);
    assert!(report.to_string().contains("large"), "{report}");
    assert_says(&dir, &["verify", "t"], 0, &["2 of 2 submissions as expected"]);
    dir.write("t/solutions/correct/idle.sh", ":");
    assert_says(&dir, &["verify", "t"], 1, &["idle.sh", "requires 30 to 100"]);
}

#[test]
fn a_grader_is_built_in_and_a_checkers_failure_is_not_the_contestants() {
    if !has(&["g++"]) {
        return;
    }
    let checker = r#"#include <cstdio>
        int main(int, char **argv) {
            int want, got;
            fscanf(fopen(argv[2], "r"), "%d", &want), fscanf(fopen(argv[3], "r"), "%d", &got);
            puts(got == want ? "1" : got ? "0.5" : "0");
            fputs(got ? "Fine" : "Judge Failure; Contact staff!", stderr);
        }"#;
    let grader = "#include <stdio.h>\n#include \"double.h\"\n\
        int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
    let dir = export(
        "Batch",
        r#""{\"task_type_parameters_Batch_compilation\": \"grader\"}""#,
        &[
            ("t/checker/checker.cpp", checker),
            ("t/graders/grader.c", grader),
            ("t/graders/double.h", "int twice(int n);"),
            ("six.c", "#ifdef EVAL\nint twice(int n) { return 6; }\n#endif"),
            ("zero.c", "int twice(int n) { return 0; }"),
        ],
    );
    assert_run(&dir, "six.c", "WA", 65.0);
    dir.write("t/solutions/incorrect/six.c", dir.read("six.c"));
    assert_says(&dir, &["verify", "t"], 1, &["six.c got only partial scores"]);
    assert_says(&dir, &["run", "t", "zero.c"], 2, &["JE", "Judge Failure"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs inotify")]
fn a_stub_shows_how_it_reaches_the_manager() {
    if !has(&["g++"]) {
        return;
    }
    let manager = r#"#include <cstdio>
        int main(int, char **argv) {
            FILE *down = fopen(argv[2], "w"), *up = fopen(argv[1], "r");
            int n, got = 0;
            scanf("%d", &n), fprintf(down, "%d\n", n), fflush(down), fscanf(up, "%d", &got);
            printf("%d\n", got == 2 * n);
        }"#;
    let with_stub = settings("Communication", r#", "grader_name": "stub""#);
    for (open, words) in [
        ("", "standard streams"),
        (r#"freopen(argv[1], "r", stdin); freopen(argv[2], "w", stdout);"#, "FIFOs"),
    ] {
        let stub = format!(
            "#include <stdio.h>\nint twice(int n);\n\
             int main(int argc, char **argv) {{ int n; {open} scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }}"
        );
        let dir = source(&[
            ("t/problem.json", &with_stub),
            ("t/grader/manager.cpp", manager),
            ("t/grader/c/stub.c", &stub),
            ("a.c", "int twice(int n) { return n * 2 % 100; }"),
        ]);
        let report = assert_run(&dir, "a.c", "WA", 30.0);
        assert!(report.to_string().contains(words), "{report}");
    }

    // Early copies of TPS pass no index.
    let keys = r#", "has_grader": false, "has_checker": false, "user_io": "std_io""#;
    let dir = source(&[
        ("t/problem.json", &settings("Communication", keys)),
        ("t/grader/manager.cpp", manager),
        ("a.sh", "read n; echo $((n * 2 * $#))"),
    ]);
    assert_run(&dir, "a.sh", "AC", 100.0);
    dir.write("t/scripts/internal/problem_data.sh", "HAS_GRADER=true");
    assert_run(&dir, "a.sh", "WA", 0.0);
}

#[test]
fn what_is_not_understood_is_refused_by_name() {
    let with =
        |keys: &str| settings("Batch", &format!(r#", "has_grader": false, "has_checker": false, {keys}"#));
    let with_line = |line: &str| format!("{GEN_DATA}{line}");
    for (file, content, words) in [
        ("problem.json", settings("Quiz", ""), "the task type `Quiz`"),
        ("problem.json", settings("Batch", ""), "no source named `grader`"),
        ("problem.json", settings("Batch", r#", "has_grader": false"#), "checker.cpp"),
        ("problem.json", with(r#""score_type": "GroupMul""#), "GroupMul"),
        ("problem.json", with(r#""has_manager": true"#), "has_manager"),
        ("problem.json", with(r#""user_io": "socket""#), "socket"),
        ("problem.json", with(r#""num_processes": 0"#), "num_processes"),
        ("problem.json", with(r#""type_params": {"task_type_parameters_Batch_odd": 1}"#), "`odd`"),
        ("problem.json", with("]"), "line 1"),
        ("gen/data", with_line("@include later"), "line 14: no earlier set is named `later`"),
        ("gen/data", with_line("@repeat 3"), "@repeat"),
        ("gen/data", with_line("say 'a"), "quote"),
        ("gen/data", with_line("absent"), "gen/absent.sh"),
        ("gen/data", with_line("manual two.in"), "gen/manual/two.in is missing"),
        ("gen/data", with_line("copy ../../outside"), "leads outside"),
        ("gen/data", with_line("say ../problem.json"), "a file outside gen/"),
        ("gen/say.sh", "./other.exe $1".to_owned(), "calls another program"),
        ("gen/data", with_line("@subtask extra\nsay 1"), "`extra` has tests, but is not listed"),
        ("gen/data", "@subtask small\nsay 1".to_owned(), "`large` has a score, but no tests"),
        ("scripts/templates/pre_compile.sh", "sed -i s/a/b/ $1".to_owned(), "build step"),
    ] {
        let dir = source(&[(&format!("t/{file}"), &content), ("outside", "1")]);
        assert_says(&dir, &["run", "t", "--", "cat"], 2, &[words]);
    }
}

#[test]
fn a_program_may_print_the_list_of_tests() {
    if !has(&["python3"]) {
        return;
    }
    let lister = "for name, n in ('small', 3), ('large', 50): print(f'@subtask {name}\\nsay {n + 1}')";
    let dir = source(&[("t/gen/data.py", lister)]);
    assert_eq!(case_names(&assert_run(&dir, "t/solution/small.sh", "WA", 30.0)).len(), 4);
    std::fs::remove_file(dir.path("t/gen/data")).unwrap();
    assert_eq!(case_names(&assert_run(&dir, "t/solution/small.sh", "WA", 30.0)), ["0-01", "1-01"]);
    dir.write("t/gen/data.py", "import absent_module");
    assert_says(&dir, &["run", "t", "--", "cat"], 2, &["data.py: cannot list the tests", "absent_module"]);
}

#[test]
fn a_generator_finds_the_files_that_it_is_given_or_names() {
    let list = "@subtask small\nadd manual/one.in\n@subtask large\nadd ./large.txt\n";
    let dir = source(&[
        ("t/gen/data", list),
        ("t/gen/add.sh", "echo $(($(tr -d '\\r' <$1) + $(cat offset.txt)))"),
        ("t/gen/large.txt", "40"),
        ("t/gen/offset.txt", "2"),
        ("a.sh", "read n; case $n in 3) echo 6;; 42) echo 84;; esac"),
    ]);
    assert_run(&dir, "a.sh", "AC", 100.0);
    dir.write("t/gen/large.txt", "41");
    assert_run(&dir, "a.sh", "WA", 30.0);
}
