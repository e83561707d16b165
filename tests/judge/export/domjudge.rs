//! A package's programs, deployed and called as DOMjudge's source does it, and the zip of `--to domjudge`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use assert_cmd::Command;
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

use super::{SUBTASKS, double_problem, export, graded_problem};
use crate::support::{TestDir, has};

/// Keeps only each file's own name, and the modes of `build` and `run`.
fn deploy(dir: &TestDir) {
    for entry in walkdir::WalkDir::new(dir.path("out/p/output_validators")).into_iter().flatten() {
        let name = entry.file_name().to_str().unwrap();
        if entry.file_type().is_file() {
            let file = dir.write(&format!("deployed/{name}"), fs::read(entry.path()).unwrap());
            let mode = if ["build", "run"].contains(&name) { 0o755 } else { 0o644 };
            fs::set_permissions(file, fs::Permissions::from_mode(mode)).unwrap();
        }
    }
    Command::new("sh").arg("build").current_dir(dir.path("deployed")).assert().success();
}

/// The exit code and the score for an output of the sample, whose answer is 6.
fn compare(dir: &TestDir, output: &str, flags: &[&str]) -> (i32, Option<f64>) {
    let feedback = tempfile::tempdir().unwrap();
    let mut run = Command::new("sh");
    run.current_dir(dir.root()).args(["deployed/run", "testdata/p/sample/1.in", "testdata/p/sample/1.ans"]);
    let status = run.arg(feedback.path().join("")).args(flags).write_stdin(output).output().unwrap().status;
    let score = fs::read_to_string(feedback.path().join("score.txt")).ok();
    (status.code().unwrap(), score.map(|score| score.trim().parse().unwrap()))
}

fn zipped(dir: &TestDir) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(fs::File::open(dir.path("out/p.zip")).unwrap()).unwrap();
    let names = Vec::from_iter(zip.file_names().map(|name| name.unwrap().into_owned()));
    let entry = |name: String| {
        let text = std::io::read_to_string(zip.by_name(&name).unwrap()).unwrap();
        (name, text)
    };
    names.into_iter().map(entry).collect()
}

fn to_domjudge(dir: &TestDir) -> assert_cmd::assert::Assert {
    dir.judge(&["export", "p", "--to", "domjudge", "--out", "out"]).assert()
}

#[test]
fn a_checker_with_subfolders_and_a_shared_testlib_runs_once_it_is_flattened() {
    if !has(&["gcc", "awk"]) {
        return;
    }
    for path in ["check/main.c", "check"] {
        let dir = double_problem(&format!("checker = {{ path = '{path}', convention = 'testlib' }}\n"));
        dir.write("problems/p/testlib.h", "#include <stdio.h>\n");
        dir.write("problems/p/check/a/x.h", "#define OUTPUT 2\n");
        dir.write("problems/p/check/b/x.h", "#ifdef ONLINE_JUDGE\n#define ANSWER 3\n#endif\n");
        let check =
            "#include <testlib.h>\n#include \"a/x.h\"\n#include \"b/x.h\"\nint main(int n, char **args) {
            return getc(fopen(args[OUTPUT], \"r\")) != getc(fopen(args[ANSWER], \"r\")); }";
        dir.write("problems/p/check/main.c", check);
        export(&dir).success();
        deploy(&dir);
        assert_eq!(
            [compare(&dir, "6\n", &[]), compare(&dir, "7\n", &[])],
            [(42, None), (43, None)],
            "{path}"
        );
    }
}

#[test]
fn a_kattis_checker_of_two_python_files_gets_scripts() {
    if !has(&["python3"]) {
        return;
    }
    let dir = double_problem("checker = { path = 'check.py', convention = 'kattis' }\n");
    dir.write("problems/p/aid.py", "SIX = '6'\n");
    dir.write("problems/p/check.py", "import aid, sys\nsys.exit(42 + (input() != aid.SIX))\n");
    export(&dir).success();
    deploy(&dir);
    assert_eq!([compare(&dir, "6\n", &[]).0, compare(&dir, "7\n", &[]).0], [42, 43]);
}

#[test]
fn a_rejected_case_scores_0_in_domjudge_and_has_no_score_in_kattis() {
    if !has(&["awk"]) {
        return;
    }
    let dir = double_problem(&format!("checker = {{ path = 'check.sh', convention = 'cms' }}\n{SUBTASKS}"));
    dir.script("problems/p/check.sh", r#"cat "$3""#);
    export(&dir).success();
    deploy(&dir);
    assert!(dir.read("out/p/problem.yaml").contains("validator_flags: scores\n"));
    assert!(dir.read("out/p/data/secret/2-all/testdata.yaml").contains("output_validator_flags: \"70\"\n"));
    let results = |flags: &[&str]| ["1\n", "0.5\n", "0\n"].map(|share| compare(&dir, share, flags));
    assert_eq!(results(&["70"]), [(42, Some(70.0)), (42, Some(35.0)), (43, Some(0.0))]);
    assert_eq!(results(&["scores", "70"]), [(42, Some(70.0)), (42, Some(35.0)), (43, None)]);
    // A DOMjudge that reads no groups must not take a part for the whole.
    assert_eq!(results(&["scores"]), [(42, Some(0.0)), (43, None), (43, None)]);
}

#[test]
fn an_interactor_with_subtasks_stays_interactive() {
    let settings = "interactor = { path = 'ask.sh', convention = 'testlib' }\n";
    let dir = double_problem(&format!("{settings}{SUBTASKS}"));
    dir.script("problems/p/ask.sh", r#"cat "$1"; read reply; [ "$reply" = "$(cat "$3")" ]"#);
    dir.write("testdata/p/sample/1.interaction", "<3\n>6\n");
    export(&dir).success().stderr(contains("use --to domjudge"));
    to_domjudge(&dir).success().stderr(contains("partial points earns nothing"));
    let files = zipped(&dir);
    assert!(
        files
            .iter()
            .any(|(name, text)| name == "problem.yaml" && text.contains("validation: custom interactive\n"))
    );
    assert!(files.contains(&("attachments/1.interaction".into(), "<3\n>6\n".into())));

    dir.write(
        "problems/p/problem.toml",
        dir.read("problems/p/problem.toml").replace("' }", "', scores = false }"),
    );
    dir.judge(&["export", "p", "--out", "out", "--force"])
        .assert()
        .success()
        .stderr(contains("DOMjudge").not());
    assert!(dir.read("out/p/problem.yaml").contains("validation: custom interactive\n"));
}

#[test]
fn the_zip_has_a_page_and_no_links_and_is_replaced_only_when_asked() {
    let dir = double_problem(SUBTASKS);
    dir.write("problems/p/statement.sv.md", "# P\n\nDubbla det.\n");
    dir.write("problems/p/submissions/partially_accepted/digit.sh", "read n; echo $((2 * (n % 10)))\n");
    dir.write("problems/p/submissions/accepted/folder/main.sh", super::DOUBLE);
    to_domjudge(&dir).success().stdout("out/p.zip: a DOMjudge package with 3 cases and 3 submissions\n");
    let files = zipped(&dir);
    for (name, text) in [
        ("problem.html", "Double it."),
        ("attachments/statement.sv.html", "Dubbla det."),
        ("domjudge-problem.ini", "timelimit = 2\n"),
        ("data/secret/2-all/3-sample-1.ans", "6\n"),
        ("submissions/accepted/folder/", ""),
        ("submissions/wrong_answer/digit.sh", "n % 10"),
    ] {
        assert!(files.iter().any(|file| file.0 == name && file.1.contains(text)), "{name}");
    }
    to_domjudge(&dir).code(2).stderr(contains("--force"));
    let forced = || dir.judge(&["export", "p", "--to", "domjudge", "--out", "out", "--force"]).assert();
    forced().success();
    assert_eq!(super::listing(&dir, "out"), ["p.zip"]);
    dir.write("out/p.zip", "mine");
    forced().code(2).stderr(contains("is not a package"));
}

#[test]
fn a_grader_goes_along_with_a_warning() {
    let dir = graded_problem("");
    to_domjudge(&dir).success().stderr(contains("DOMjudge builds no submission with a grader"));
    assert!(zipped(&dir).iter().any(|(name, _)| name == "include/c/grader.c"));
}
