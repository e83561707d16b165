//! `judge export`: the package's files, and that judging the package gives the problem's own results.

// CMS takes executables for Linux.
#[cfg(target_os = "linux")]
mod cms;
mod contents;
mod domjudge;
mod programs;
mod starts;
mod validators;

use predicates::str::contains;
use serde_json::Value;

use crate::support::{TestDir, has};

const DOUBLE: &str = "read n; echo $((2 * n))\n";

/// A problem `p` that asks for twice a number, with these settings added.
fn double_problem(settings: &str) -> TestDir {
    TestDir::with(&[
        ("problems/p/problem.toml", &format!("version = 1\ninput = 'int n in 1..99'\n{settings}")),
        ("problems/p/statement.md", "# P\n\nDouble it.\n"),
        ("problems/p/submissions/accepted/double.sh", DOUBLE),
        ("testdata/p/sample/1.in", "3\n"),
        ("testdata/p/sample/1.ans", "6\n"),
        ("testdata/p/2.in", "5\n"),
        ("testdata/p/2.ans", "10\n"),
        ("testdata/p/10.in", "50\n"),
        ("testdata/p/10.ans", "100\n"),
    ])
}

/// The same problem as a function, with graders and accepted submissions in C and Python.
fn graded_problem(settings: &str) -> TestDir {
    let dir = double_problem(&format!("grader = 'grader'\nsubmission_name = 'twice'\n{settings}"));
    std::fs::remove_file(dir.path("problems/p/submissions/accepted/double.sh")).unwrap();
    let main = r#"int main() { int n; scanf("%d", &n); printf("%d\n", twice(n)); }"#;
    for (name, text) in [
        ("grader/c/main.c", &*format!("#include <stdio.h>\n#include \"twice.h\"\n{main}")),
        ("grader/c/twice.h", "int twice(int n);\n"),
        ("grader/grader.py", "import twice\nprint(twice.twice(int(input())))\n"),
        ("submissions/accepted/fast.c", "#include \"twice.h\"\nint twice(int n) { return 2 * n; }\n"),
        ("submissions/accepted/short.py", "def twice(n):\n    return 2 * n\n"),
    ] {
        dir.write(&format!("problems/p/{name}"), text);
    }
    dir
}

const SUBTASKS: &str = "[[subtasks]]\nname = 'små tal'\npoints = 30\nwhere = 'n <= 9'\n\
                        [[subtasks]]\nname = 'all'\npoints = 70\n";

fn export(dir: &TestDir) -> assert_cmd::assert::Assert {
    dir.judge(&["export", "p", "--out", "out"]).assert()
}

fn listing(dir: &TestDir, folder: &str) -> Vec<String> {
    let entries = walkdir::WalkDir::new(dir.path(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
    let line = |entry: walkdir::DirEntry| {
        let target = std::fs::read_link(entry.path()).map(|target| format!(" -> {}", target.display()));
        format!(
            "{}{}",
            entry.path().strip_prefix(dir.path(folder)).unwrap().display(),
            target.unwrap_or_default()
        )
    };
    entries.filter(|entry| !entry.file_type().is_dir()).map(line).collect()
}

/// The verdict and score of a script, which must be the same on the problem and on its package.
fn result_on_both(dir: &TestDir, script: &str) -> (String, f64) {
    dir.script("try.sh", script);
    let [own, exported] = ["p", "out/p"].map(|problem| {
        let report: Value = dir.json(&["run", problem, "try.sh"]).1;
        (report["verdict"].as_str().unwrap().to_owned(), report["score"].as_f64().unwrap())
    });
    assert_eq!(own, exported, "{script}");
    own
}

#[test]
fn subtasks_become_groups_and_examples_are_filed_by_kattis_rules() {
    let dir =
        double_problem(&format!("title = 'Twice: \"2n\"'\ntime_limit = 1.5\nmemory_limit = 64\n{SUBTASKS}"));
    dir.write("problems/p/submissions/wrong_answer/one digit å.sh", "read n; echo $((2 * (n % 10)))\n");
    dir.write("problems/p/submissions/wrong_answer/same.sh", "\u{feff}cat\r\n");
    dir.write("problems/p/submissions/run_time_error/crash.sh", "exit 3\n");
    export(&dir).success().stdout("out/p: a Kattis package with 3 cases and 4 submissions\n").stderr("");

    let settings =
        ["problem.yaml", ".timelimit", "data/testdata.yaml", "data/secret/1-sma_tal/testdata.yaml"];
    let settings = settings.map(|file| format!("--- {file}\n{}", dir.read(&format!("out/p/{file}"))));
    insta::assert_snapshot!(format!("{}\n{}", listing(&dir, "out").join("\n"), settings.concat()));
    assert_eq!(dir.read("out/p/submissions/wrong_answer/same.sh"), "cat\n");
    if has(&["python3"]) {
        assert_eq!(result_on_both(&dir, "read n; echo $((2 * (n % 10)))"), ("WA".into(), 30.0));
        dir.judge(&["verify", "out/p"]).assert().success();
    }
}

#[test]
fn a_case_in_no_subtask_still_decides_the_verdict() {
    let dir = double_problem("[[subtasks]]\nname = 'small'\npoints = 12.5\nwhere = 'n <= 9'\n");
    export(&dir).success();
    if has(&["python3"]) {
        assert_eq!(result_on_both(&dir, "read n; echo $((2 * (n % 10)))"), ("WA".into(), 12.5));
    }
}

#[test]
fn an_example_is_filed_by_its_first_failure_with_the_samples_first() {
    let dir = double_problem("");
    dir.write("problems/p/submissions/wrong_answer/mixed.sh", "read n; [ $n != 3 ] && echo 0\n");
    export(&dir).success();
    assert_eq!(listing(&dir, "out/p/submissions"), ["accepted/double.sh", "run_time_error/mixed.sh"]);
}

#[test]
fn an_example_that_problemtools_could_not_start_is_left_out_aloud() {
    for (memory, is_kept) in [(256, false), (2048, true)] {
        let dir = double_problem(&format!("memory_limit = {memory}"));
        dir.write("problems/p/submissions/accepted/twice.js", "");
        let said = export(&dir).success().get_output().stderr.clone();
        assert_eq!(String::from_utf8_lossy(&said).contains("accepted/twice.js is left out"), !is_kept);
        assert_eq!(dir.path("out/p/submissions/accepted/twice.js").exists(), is_kept);
    }
}

#[test]
fn cases_are_written_clean_and_with_their_answers() {
    let dir = double_problem("reference = 'twice.sh'\n");
    dir.write("problems/p/twice.sh", DOUBLE);
    dir.write("testdata/p/my cases/-é.in", "\u{feff}7\r\n");
    export(&dir).success().stderr("");
    assert_eq!(dir.read("out/p/data/secret/3-my_cases--e.in"), "7\n");
    assert_eq!(dir.read("out/p/data/secret/3-my_cases--e.ans"), "14\n");
    assert_eq!(listing(&dir, "out/p/submissions"), ["accepted/double.sh", "accepted/twice.sh"]);
}

#[test]
fn the_statement_becomes_latex() {
    let dir = double_problem("title = '50% & more'\n");
    let statement = "# Title\n\nPay $5 & 100% of a_b, for $1 \\le n$ ≤ 10<sup>9</sup>, in a vector<int>.\n\n\
                     ## Input\n\n- **one** `a--b\\n`\n- [x] *two*\n\n| a | b |\n|:-:|--:|\n| $x$ | [1] |\n\n\
                     ```\n{ 50% }\n```\n\n![A map](my%20map.png) ![A tree](pictures/tree.png)\n\n\
                     $$n^2$$ [Rules](https://example.org/a#b)\n";
    dir.write("problems/p/statement.md", statement);
    dir.write("problems/p/pictures/tree.png", b"\x89PNG\r\n\0");
    export(&dir).success().stderr(contains("the picture my map.png is left out"));
    insta::assert_snapshot!(dir.read("out/p/problem_statement/problem.en.tex"));
    assert_eq!(
        std::fs::read(dir.path("out/p/problem_statement/pictures-tree.png")).unwrap(),
        b"\x89PNG\r\n\0"
    );
}

#[test]
fn no_text_or_picture_of_a_statement_is_lost() {
    let dir = double_problem("");
    let statement = "![A map](my%20map.png)\n\n<p align='center'>\nn &lt; 9 <b>holds</b>\n\
                     <img width=9 src='my map.png'>\n</p>\n\n<!-- a\nsecret -->\n\n3. a<b and c>d\n\n```math\nx^2\n```\n";
    dir.write("problems/p/statement.md", statement);
    dir.write("problems/p/my map.png", b"\x89PNG\r\n\0");
    export(&dir).success().stderr("");
    assert!(dir.path("out/p/problem_statement/my_map.png").exists());
    let latex = dir.read("out/p/problem_statement/problem.en.tex");
    for part in [r"n \textless{} 9 \textbf{holds}", r"\setcounter{enumi}{2}", r"\[x^2\]", "b and c"] {
        assert!(latex.contains(part), "{part} is not in {latex}");
    }
    assert_eq!((latex.matches("my_map.png").count(), latex.contains("secret")), (2, false));
}

#[test]
fn a_bare_folder_is_exported_with_word_of_what_it_lacks() {
    let dir = TestDir::with(&[("Växel-2/sample/1.in", "1\n"), ("Växel-2/sample/1.ans", "1\n")]);
    let mut said = dir.judge(&["export", "Växel-2", "--out", "out"]).assert().success();
    for lack in ["no statement.md", "an input validator", "an accepted submission", "every case is a sample"]
    {
        said = said.stderr(contains(lack));
    }
    assert_eq!(dir.read("out/vaxel2/data/secret/1-sample-1.in"), "1\n");
}

#[test]
fn only_a_package_is_replaced_and_only_when_asked() {
    let dir = double_problem("");
    let forced = |out| dir.judge(&["export", "p", "--out", out, "--force"]).assert();
    export(&dir).success();
    let first = listing(&dir, "out");
    dir.write("out/p/notes.txt", "mine");
    export(&dir).code(2).stderr(contains("--force"));
    assert_eq!(dir.read("out/p/notes.txt"), "mine");
    forced("out").success();
    assert_eq!(listing(&dir, "out"), first);

    dir.write("other/p/notes.txt", "mine");
    forced("other").code(2).stderr(contains("is not a package"));
    for own in ["problems", "testdata", "testdata/p/new/deeper"] {
        forced(own).code(2).stderr(contains("overlaps the problem's own files"));
    }
    dir.judge(&["export", "out/p", "--out", "again"])
        .assert()
        .code(2)
        .stderr(contains("Kattis package already"));
}

#[test]
fn a_broken_problem_leaves_no_package() {
    let broken = [
        ("testdata/p/big.in", "100\n", "big.in"),
        ("testdata/p/lone.in", "9\n", "lone.in"),
        (
            "problems/p/problem.toml",
            "input = 'int n in 1..99'\n[[subtasks]]\nname = 'x'\npoints = 1\nwhere = 'n > 70'",
            "`x` has no case",
        ),
    ];
    for (file, content, named) in broken {
        let dir = double_problem("");
        dir.write(file, content);
        export(&dir).code(2).stderr(contains(named));
        assert_eq!(std::fs::read_dir(dir.path("out")).into_iter().flatten().count(), 0);
    }
}

/// A Polygon package `p` whose cases have CRLF, with these assets besides two solutions.
fn polygon(assets: &str) -> TestDir {
    let settings = format!(
        r#"<problem short-name="p"><judging input-file="" output-file=""><testset name="tests">
        <time-limit>5000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual"/></tests></testset></judging><assets>{assets}<solutions>
        <solution tag="wrong-answer"><source path="zero.sh"/></solution>
        <solution tag="accepted"><source path="double.sh"/></solution></solutions></assets></problem>"#
    );
    TestDir::with(&[
        ("p/problem.xml", &settings),
        ("p/tests/01", "3\r\n"),
        ("p/tests/01.a", "6\r\n"),
        ("p/zero.sh", "echo 0\n"),
        ("p/double.sh", DOUBLE),
    ])
}

#[test]
fn a_polygon_package_keeps_its_correct_solutions_and_loses_its_crlf() {
    let dir = polygon("");
    export(&dir).success();
    assert_eq!(listing(&dir, "out/p/submissions"), ["accepted/double.sh", "wrong_answer/zero.sh"]);
    assert_eq!(
        ["in", "ans"].map(|ending| dir.read(&format!("out/p/data/secret/1.{ending}"))),
        ["3\n", "6\n"]
    );
}

#[test]
fn a_polygon_solution_that_export_would_file_as_accepted_is_the_reference_of_stress() {
    let dir = polygon(
        r#"<interactor><source path="ask.sh"/></interactor><checker><source path="check.sh"/></checker>"#,
    );
    dir.script("p/ask.sh", r#"cat "$1"; read reply; echo "$reply" > "$2""#);
    dir.script("p/check.sh", r#"[ "$(cat "$2")" = "$(cat "$3")" ]"#);
    dir.write("p/problem.xml", dir.read("p/problem.xml").replace("\"accepted\"", "\"main\""));
    let (code, report) = dir.json(&["stress", "p", "p/zero.sh", "--input", "int n in 1..9", "--tries=5"]);
    assert_eq!((code, &report["failure"]["expected"]), (1, &"2\n".into()), "{report}");
}
