//! `--to cms`: the task, judged by the judge's own loader, gives the problem's scores.

use predicates::str::contains;

use super::{DOUBLE, SUBTASKS, double_problem, graded_problem, listing};
use crate::support::{TestDir, has};

const ONE_DIGIT: &str = "read n; echo $((2 * (n % 10)))";

fn export(dir: &TestDir) -> assert_cmd::assert::Assert {
    dir.judge(&["export", "p", "--to", "cms", "--out", "out"]).assert().success()
}

/// The verdict and score of a file, which must be the same on the problem and on the task.
fn result_of_file(dir: &TestDir, file: &str) -> (String, f64) {
    let reports = ["p", "out/p"].map(|problem| dir.json(&["run", problem, file]).1);
    let [own, exported] = reports.each_ref().map(|report| {
        (
            report["verdict"].as_str().unwrap().to_owned(),
            (report["score"].as_f64().unwrap() * 1e4).round() / 1e4,
        )
    });
    assert_eq!(own, exported, "{}", reports[1]);
    own
}

fn result(dir: &TestDir, script: &str) -> (String, f64) {
    dir.script("try.sh", script);
    result_of_file(dir, "try.sh")
}

fn wrong(score: f64) -> (String, f64) {
    ("WA".into(), score)
}

fn accepted() -> (String, f64) {
    ("AC".into(), 100.0)
}

#[test]
fn a_task_has_its_subtasks_handouts_and_a_tolerant_checker() {
    let dir = double_problem(&format!("title = 'Twice: 2n'\ntime_limit = 1.5\nlicense = 'cc0'\n{SUBTASKS}"));
    dir.write("problems/p/attachments/tool.txt", "");
    export(&dir)
        .stdout("out/p: a CMS task with 3 cases and 1 submission\n")
        .stderr(contains("only as a PDF"));
    insta::assert_snapshot!(format!(
        "{}\n---\n{}",
        listing(&dir, "out/p").join("\n"),
        dir.read("out/p/task.yaml")
    ));
    assert!(dir.read("out/p/statement/statement.pdf").contains("attachment statement.html"));
    if has(&["python3", "base64"]) {
        assert_eq!(result(&dir, "read n; echo; echo $((2 * n)).000001"), accepted());
        assert_eq!(result(&dir, ONE_DIGIT), wrong(30.0));
        // Contestants see the first line.
        let mut checker = assert_cmd::Command::new(dir.path("out/p/check/checker"));
        checker.current_dir(dir.path("out/p/output")).args(["-", "output0.txt", "output1.txt"]);
        checker.assert().success().stdout("0\n").stderr(predicates::str::starts_with("translate:wrong\n"));
    }
    dir.write("problems/p/statement.pdf", "%PDF mine");
    dir.judge(&["export", "p", "--to", "cms", "--out", "out", "--force"]).assert().success().stderr("");
    assert_eq!(dir.read("out/p/statement/statement.pdf"), "%PDF mine");
}

#[test]
fn partial_points_are_scored_by_each_rule() {
    if !has(&["gcc", "awk", "base64"]) {
        return;
    }
    let check = r#"#include <stdio.h>
        int main(int count, char **args) {
            int got = 0, wanted;
            fscanf(fopen(args[2], "r"), "%d", &got);
            fscanf(fopen(args[3], "r"), "%d", &wanted);
            if (got == wanted) return 0;
            fputs("points 0.5\n", stderr);
            return 7;
        }"#;
    // Of the answers 6, 10 and 100, the first two are small.
    for (settings, score) in [
        (SUBTASKS.to_owned(), 50.0),
        (format!("scoring = 'mul'\n{SUBTASKS}"), 15.0 + 17.5),
        (format!("scoring = 'sum'\n{SUBTASKS}"), 69.1667),
        ("scoring = 'sum'\n".to_owned(), 66.6667),
        (String::new(), 0.0),
    ] {
        let dir =
            double_problem(&format!("checker = {{ path = 'check.c', convention = 'testlib' }}\n{settings}"));
        dir.write("problems/p/check.c", check);
        export(&dir);
        assert_eq!(result(&dir, "echo 10"), wrong(score), "{settings}");
    }
}

#[test]
fn named_files_and_outputs_as_submissions_are_kept() {
    if !has(&["python3", "base64"]) {
        return;
    }
    let dir =
        double_problem("input_file = 'p.in'\noutput_file = 'p.out'\noutput_only = true\nscoring = 'sum'\n");
    export(&dir);
    assert_eq!(result(&dir, "read n < p.in; echo $((2 * n)) > p.out"), accepted());
    dir.write("outputs/output_000.txt", "6\n");
    dir.write("outputs/output_002.txt", "100\n");
    assert_eq!(dir.json(&["run", "out/p", "outputs"]).1["score"].as_f64(), Some(66.666667));
}

#[test]
fn graders_are_built_with_a_submission_of_the_tasks_name() {
    if !has(&["gcc", "python3", "base64"]) {
        return;
    }
    let dir = graded_problem("");
    export(&dir).stderr(contains("the task is called twice"));
    assert_eq!(listing(&dir, "out/p/sol")[..2], ["grader.c", "grader.py"]);
    for submission in ["fast.c", "short.py"] {
        assert_eq!(
            result_of_file(&dir, &format!("problems/p/submissions/accepted/{submission}")),
            accepted()
        );
    }
}

#[test]
fn a_manager_gets_its_stubs() {
    if !has(&["gcc", "python3"]) {
        return;
    }
    let in_c = r#"#include <stdio.h>
        int main(int count, char **args) {
            FILE *down = fopen(args[2], "w"), *up = fopen(args[1], "r");
            int n, got = 0;
            scanf("%d", &n), fprintf(down, "%d\n", n), fclose(down), fscanf(up, "%d", &got);
            printf("%d\n", got == 2 * n);
        }"#;
    let in_python = "import sys\nn = int(input())\nprint(n, file=open(sys.argv[2], 'w'), flush=True)\n\
                     print(int(int(open(sys.argv[1]).read()) == 2 * n))\n";
    for (name, source) in [("manager.c", in_c), ("manager.py", in_python)] {
        let dir = graded_problem(&format!("manager = {{ path = '{name}', io = 'std' }}\n{SUBTASKS}"));
        dir.write(&format!("problems/p/{name}"), source);
        dir.write("digit.c", "int twice(int n) { return n % 10 * 2; }");
        export(&dir);
        assert!(dir.path("out/p/sol/stub.c").exists());
        assert_eq!(result_of_file(&dir, "digit.c"), wrong(30.0), "{name}");
    }
}

#[test]
fn an_interactor_becomes_a_manager() {
    if !has(&["gcc", "python3"]) {
        return;
    }
    // Each takes the answer from its file, gives half for a reply of 1, and fails for one of 2.
    let in_c = |answer, half, verdict| {
        format!(
            r#"#include <stdio.h>
            #include <stdlib.h>
            #include <string.h>
            int main(int count, char **args) {{
                int n, wanted, got = 0;
                char path[4096];
                fscanf(fopen(args[1], "r"), "%d", &n), fscanf(fopen(args[{answer}], "r"), "%d", &wanted);
                printf("%d\n", n), fflush(stdout), scanf("%d", &got);
                if (got == 1) {{ {half} }}
                exit(got == 2 ? 3 : {verdict} + (got != wanted));
            }}"#
        )
    };
    let in_python = |answer, half, verdict| {
        format!(
            "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\ngot = int(input())\n\
             if got == 1:\n    {half}\nsys.exit(3 if got == 2 else {verdict} + (got != int(open(sys.argv[{answer}]).read())))\n"
        )
    };
    let score = r#"fputs("0.5", fopen(strcat(strcpy(path, args[3]), "score.txt"), "w")); return 42;"#;
    for (name, convention, source) in [
        ("ask.c", "testlib", in_c(3, r#"fputs("3 queries\npoints 0.5\n", stderr); return 7;"#, 0)),
        ("ask.c", "kattis", in_c(2, score, 42)),
        (
            "ask.py",
            "testlib",
            in_python(3, "print('3 queries\\npoints 0.5', file=sys.stderr); sys.exit(7)", 0),
        ),
        (
            "ask.py",
            "kattis",
            in_python(2, "f = open(sys.argv[3] + 'score.txt', 'w'); f.write('0.5'); sys.exit(42)", 42),
        ),
    ] {
        let dir = double_problem(&format!(
            "interactor = {{ path = '{name}', convention = '{convention}' }}\n{SUBTASKS}"
        ));
        dir.write(&format!("problems/p/{name}"), source);
        export(&dir);
        assert_eq!(result(&dir, DOUBLE), accepted(), "{name} {convention}");
        assert_eq!(result(&dir, "read n; echo $((n < 9))"), wrong(15.0), "{name} {convention}");
        dir.script("silent.sh", "read n");
        assert_eq!(dir.json(&["run", "out/p", "silent.sh"]).1["verdict"], "WA", "{name} {convention}");
        assert_eq!(result(&dir, "read n; echo 2").0, "JE", "{name} {convention}");
    }
}

#[test]
fn a_task_that_is_not_built_is_exported_with_its_own_comparison_and_handouts() {
    let dir = TestDir::with(&[
        ("p/task.yaml", "name: p\ntitle: P\ntime_limit: 2\nmemory_limit: 256\ninfile: ''\noutfile: ''\n"),
        ("p/gen/GEN", "#ST: 40\n3\n#ST: 60\n50\n"),
        ("p/gen/generator.sh", "echo $1\n"),
        ("p/sol/solution.sh", DOUBLE),
        ("p/att/tool.txt", "mine"),
    ]);
    export(&dir);
    assert_eq!(dir.read("out/p/att/tool.txt"), "mine");
    assert_eq!(result(&dir, ONE_DIGIT), wrong(40.0));
    assert_eq!(result(&dir, "read n; echo $((2 * n)).0"), wrong(0.0));
}

#[test]
fn jury_outputs_follow_their_cases_to_the_new_numbers() {
    let dir = TestDir::with(&[
        ("p/problem.toml", "output_only = true"),
        ("p/testdata/a.in", "1\n"),
        ("p/testdata/a.ans", "1\n"),
        ("p/testdata/b.in", "2\n"),
        ("p/testdata/b.ans", "2\n"),
        ("p/submissions/wrong_answer/half/b.out", "2\n"),
    ]);
    export(&dir).stderr(contains("output_000.txt"));
    assert_eq!(dir.read("out/p/sol/jury-wrong_answer-half/output_001.txt"), "2\n");
}

#[test]
fn attachments_in_folders_keep_their_names_in_a_zip() {
    let dir = double_problem("");
    dir.write("problems/p/attachments/c/twice.h", "int twice(int);");
    export(&dir).stderr(contains("att/attachments.zip"));
    let file = std::fs::File::open(dir.path("out/p/att/attachments.zip")).unwrap();
    let text = std::io::read_to_string(zip::ZipArchive::new(file).unwrap().by_name("c/twice.h").unwrap());
    assert_eq!(text.unwrap(), "int twice(int);");
}
