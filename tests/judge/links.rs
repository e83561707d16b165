//! Links that lead out of a package, which have one rule in every format.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::matrix::own_settings;
use crate::support::{TestDir, has};

const DOUBLE: &str = "read n; echo $((2 * n))";
const POLYGON: &str = r#"<problem><judging><testset name="tests"><input-path-pattern>tests/%02d</input-path-pattern>
    <answer-path-pattern>tests/%02d.a</answer-path-pattern><tests><test/></tests></testset></judging></problem>"#;
const TPS: &str =
    r#"{"code": "t", "task_type": "Batch", "time_limit": 5, "memory_limit": 314572800, "has_grader": false}"#;
const KATTIS: [(&str, &str); 3] = [
    ("t/problem.yaml", "limits: {time_limit: 5}"),
    ("t/data/secret/1.in", "3\n"),
    ("t/data/secret/1.ans", "6\n"),
];

fn git(dir: &TestDir, folder: &str, args: &[&str]) {
    let run = Command::new("git").args(args).current_dir(dir.path(folder)).output().unwrap();
    assert!(run.status.success(), "{run:?}");
}

fn repository(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with(files);
    git(&dir, "", &["init"]);
    dir
}

fn link(dir: &TestDir, name: &str, target: &str) {
    std::fs::remove_file(dir.write(name, "")).unwrap();
    symlink(dir.path(target), dir.path(name)).unwrap();
}

#[track_caller]
fn assert_says(dir: &TestDir, line: &str, code: i32, words: &str) -> String {
    let run = dir.judge(&Vec::from_iter(line.split(' '))).output().unwrap();
    let said = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    assert!(run.status.code() == Some(code) && said.contains(words), "{line}: {said}");
    said
}

#[test]
fn in_every_format_a_link_may_lead_to_what_is_tracked_or_exposed() {
    if !has(&["git"]) {
        return;
    }
    let cms = "name: t\ntime_limit: 5\nmemory_limit: 256\ninfile: ''\noutfile: ''\n";
    let subtask = ("t/subtasks/1-all.json", r#"{"score": 100, "testcases": ["1"]}"#);
    for (files, answer) in [
        (&KATTIS[..], "t/data/secret/1.ans"),
        (&[("t/problem.xml", POLYGON), ("t/tests/01", "3\n")], "t/tests/01.a"),
        (&[("t/task.yaml", cms), ("t/input/input0.txt", "3\n")], "t/output/output0.txt"),
        (&[("t/problem.json", TPS), subtask, ("t/tests/1.in", "3\n")], "t/tests/1.out"),
    ] {
        let dir = repository(&[files, &[("common/six", "6\n"), ("a.sh", DOUBLE)]].concat());
        link(&dir, answer, "common/six");
        assert_says(&dir, "run t a.sh", 2, "name it with --expose");
        assert_says(&dir, "run t a.sh --expose common", 0, "AC");
        git(&dir, "", &["add", "common"]);
        assert_says(&dir, "run t a.sh", 0, "AC");

        link(&dir, answer, ".git/HEAD");
        assert!(!assert_says(&dir, "run t a.sh --expose .", 2, "leads outside").contains("--expose"));
    }
}

#[test]
fn a_linked_folder_gives_only_its_tracked_files() {
    if !has(&["git"]) {
        return;
    }
    let dir =
        repository(&[&KATTIS[..], &[("more/2.in", "4\n"), ("more/2.ans", "8\n"), ("a.sh", DOUBLE)]].concat());
    link(&dir, "t/data/secret/more", "more");
    git(&dir, "", &["add", "more/2.in"]);
    assert_says(&dir, "run t a.sh", 2, "2.ans leads outside");
    git(&dir, "", &["add", "more"]);
    assert_says(&dir, "run t a.sh", 0, "more/2");
}

#[test]
fn a_linked_program_is_built_with_what_is_tracked_beside_it() {
    if !has(&["git"]) {
        return;
    }
    let checker = "#include \"verdict.h\"\nint main(void) { return VERDICT; }";
    for (name, target) in
        [("t/output_validators/check.c", "common/check.c"), ("t/output_validators/check", "common")]
    {
        let own =
            [("common/check.c", checker), ("common/verdict.h", "#define VERDICT 42"), ("a.sh", "echo any")];
        let dir = repository(&[&KATTIS[..], &own].concat());
        dir.write("t/problem.yaml", "validation: custom\nlimits: {time_limit: 5}");
        link(&dir, name, target);
        git(&dir, "", &["add", "common/check.c"]);
        assert_says(&dir, "run t a.sh", 2, "verdict.h");
        git(&dir, "", &["add", "common"]);
        assert_says(&dir, "run t a.sh", 0, "AC");
    }
}

#[test]
fn nothing_that_a_submission_gets_may_be_linked_from_outside() {
    if !has(&["git"]) {
        return;
    }
    let dir = repository(&[&KATTIS[..], &[("common/a.h", ""), ("a.sh", DOUBLE)]].concat());
    link(&dir, "t/include/default/a.h", "common/a.h");
    git(&dir, "", &["add", "common"]);
    assert!(!assert_says(&dir, "run t a.sh", 2, "leads outside").contains("--expose"));
}

#[test]
fn a_linked_answer_stays_hidden_inside_what_is_exposed() {
    let dir = TestDir::with(&[&KATTIS[..], &[("common/answer", "6\n"), ("common/open", "6\n")]].concat());
    link(&dir, "t/data/secret/1.ans", "common/answer");
    // Started as root, programs run under another id.
    std::fs::set_permissions(dir.root(), PermissionsExt::from_mode(0o755)).unwrap();
    for level in own_settings().map(|setting| setting.level) {
        for (file, code, verdict) in [("common/open", 0, "AC"), ("common/answer", 1, "RTE")] {
            dir.write("a.sh", format!("cat {}", dir.path(file).display()));
            assert_says(&dir, &format!("run t a.sh --expose common --sandbox {level}"), code, verdict);
        }
    }
}

#[test]
fn a_link_may_not_lead_to_the_submissions() {
    if !has(&["git"]) {
        return;
    }
    let dir = repository(&[&KATTIS[..], &[("subs/ann/t.sh", DOUBLE), ("subs/ann/six.txt", "6\n")]].concat());
    link(&dir, "t/data/secret/1.ans", "subs/ann/six.txt");
    git(&dir, "", &["add", "subs"]);
    assert_says(&dir, "grade t --submissions subs --out out", 2, "six.txt, which is among the submissions");
}

#[test]
fn a_submodules_files_count_and_an_absent_one_is_named() {
    if !has(&["git"]) {
        return;
    }
    let dir = repository(&[&KATTIS[..], &[("a.sh", DOUBLE)]].concat());
    link(&dir, "t/problem.yaml", "tools/problem.yaml");
    std::fs::create_dir(dir.path("tools")).unwrap();
    assert_says(&dir, "run t a.sh", 2, "git submodule update --init");

    dir.write("tools/problem.yaml", KATTIS[0].1);
    git(&dir, "tools", &["init"]);
    git(&dir, "tools", &["add", "."]);
    git(
        &dir,
        "tools",
        &[
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@example.org",
            "-c",
            "commit.gpgsign=false",
            "commit",
            "-m",
            "a",
        ],
    );
    git(&dir, "", &["add", "tools"]);
    assert_says(&dir, "run t a.sh", 0, "AC");
}

#[test]
fn a_zip_never_reaches_outside_itself() {
    use std::io::Write;

    let dir = TestDir::with(&[("tests/01", "3\n"), ("tests/01.a", "6\n"), ("a.sh", DOUBLE)]);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(dir.path("t.zip")).unwrap());
    zip.start_file("problem.xml", zip::write::SimpleFileOptions::default()).unwrap();
    let outside = format!(">{}/", dir.path("tests").display());
    zip.write_all(POLYGON.replace(">tests/", &outside).as_bytes()).unwrap();
    zip.finish().unwrap();
    assert!(!assert_says(&dir, "run t.zip a.sh --expose tests", 2, "leads outside").contains("--expose"));
}
