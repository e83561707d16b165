//! No right hand-in scores 0: it is judged where its meaning is plain, and is otherwise incomplete.

use super::*;
use crate::support::has;

const AID_SH: &str = "twice() { echo $(($1 * 2)); }\n";
const MAIN_C: &str = "#include <stdio.h>\nint twice(int);\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }\n";
const TWICE_C: &str = "int twice(int n) { return 2 * n; }\n";

/// Moodle's download, from files named `STUDENT/FILE`.
fn moodle(files: &[(&str, &str)]) -> TestDir {
    let dir = contest(&[]);
    for (name, content) in files {
        dir.write(&format!("in/{}", name.replacen('/', "_7_assignsubmission_file/", 1)), content);
    }
    dir
}

/// Each row as `CONTESTANT SCORE...`, by name.
fn scores(dir: &TestDir) -> Vec<String> {
    let cells = |row: &String| {
        let cells = Vec::from_iter(row.split(','));
        cells[1..cells.len() - 1].join(" ")
    };
    let mut scores = Vec::from_iter(rows(dir, "out").iter().map(cells));
    scores.sort();
    scores
}

#[track_caller]
fn assert_all_right(dir: &TestDir, count: usize) {
    let ended = judge(dir, &format!("{ONE_PROBLEM} --time-limit 30")).exits(0);
    let scores = scores(dir);
    assert!(scores.len() == count && scores.iter().all(|row| row.ends_with(" 100")), "{scores:?} {ended:?}");
    assert!(!ended.stderr.contains("warning"), "{ended:?}");
}

#[test]
fn a_c_program_is_linked_with_its_parts_whichever_is_named_after_the_problem() {
    let including = |header: &str| format!("#include \"{header}\"\n{MAIN_C}");
    let dir = moodle(&[
        ("start/double.c", &including("aid.h")),
        ("start/aid.h", ""),
        ("start/aid.c", TWICE_C),
        ("part/main.c", &including("double.h")),
        ("part/double.h", ""),
        ("part/double.c", TWICE_C),
        ("headerless/Lab 1/src/double.c", MAIN_C),
        ("headerless/Lab 1/src/functions.c", TWICE_C),
        ("headerless/Lab 1/cmake-build-debug/id.c", "int main(void) {}"),
        ("headerless/Lab 1/CMakeLists.txt", ""),
        ("scraps/double.c", &format!("{TWICE_C}{MAIN_C}// See notes.\n")),
        ("scraps/notes.c", "this is not C"),
    ]);
    assert_all_right(&dir, 4);
}

#[test]
fn a_python_program_starts_in_the_file_that_imports_the_rest() {
    if !has(&["python3"]) {
        return;
    }
    let (main, twice) =
        ("from double import twice\nprint(twice(int(input())))\n", "def twice(n): return 2 * n\n");
    let dir = moodle(&[
        ("main/main.py", main),
        ("main/double.py", twice),
        ("app/app.py", main),
        ("app/double.py", twice),
        ("package/main.py", main),
        ("package/double/__init__.py", "from .parts import twice\n"),
        ("package/double/parts.py", twice),
        ("unit/lab.py", "print(2 * int(input()))\n"),
        (
            "unit/test_lab.py",
            "import unittest\nif __name__ == '__main__':\n    import lab as hidden, missing\n",
        ),
    ]);
    let ended = judge(&dir, &format!("{ONE_PROBLEM} --time-limit 30")).exits(0);
    assert_eq!(scores(&dir), ["app 100", "main 100", "package 100", "unit 100"], "{ended:?}");
}

#[test]
fn a_java_project_is_built_without_its_unit_tests() {
    if !has(&["javac"]) {
        return;
    }
    let main = "package se.lab;\nimport se.aid.Aid;\npublic class Main { public static void main(String[] a) {\n\
        System.out.println(Aid.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let aid = "package se.aid;\npublic class Aid { public static int twice(int n) { return 2 * n; } }";
    let dir = contest(&[]);
    let project = zip(&[
        ("Double/src/main/java/se/lab/Main.java", main.as_bytes()),
        ("Double/src/main/java/se/aid/Aid.java", aid.as_bytes()),
        ("Double/src/test/java/AidTest.java", b"import org.junit.Test;\nclass AidTest {}"),
        ("Double/target/classes/se/lab/Main.class", b"\xca\xfe\xba\xbe\0"),
        ("Double/pom.xml", b""),
    ]);
    dir.write("in/owls_7_901_project.zip", project);
    assert_all_right(&dir, 1);
}

#[test]
fn several_problems_share_a_hand_in_and_its_parts() {
    let negate = MAIN_C.replace("twice(n)", "n - twice(n)");
    let dir = moodle(&[
        ("flat/double.c", MAIN_C),
        ("flat/negate.c", &negate),
        ("flat/aid.c", TWICE_C),
        ("project/Double/src/double.sh", DOUBLE),
        ("project/Double/src/negate.sh", NEGATE),
        ("copies/double (1).sh", DOUBLE),
        ("copies/negate_v2.sh", NEGATE),
        ("unnamed/lab.sh", NEGATE),
        ("half/double.sh", DOUBLE),
        ("half/scratch.sh", "echo 0\n"),
    ]);
    grade(&dir, "").exits(2).stderr_has("lab.sh scores on it, but is not named after it");
    let expected =
        ["copies 100 100", "flat 100 100", "half 100 0", "project 100 100", "unnamed 0 incomplete"];
    assert_eq!(scores(&dir), expected);
    assert_eq!(results(&dir, "out")["results"].as_array().unwrap().len(), 8);
}

#[test]
fn an_attempt_is_judged_where_its_meaning_is_plain_and_is_otherwise_incomplete() {
    let dir = moodle(&[
        ("again/double.sh", TWO),
        ("again/double (1).sh", DOUBLE),
        ("final/double.sh", TWO),
        ("final/final.sh", DOUBLE),
        ("notepad/double.sh.txt", DOUBLE),
        ("both/double.sh", TWO),
        ("both/double.sh.txt", DOUBLE),
        ("bare/double", DOUBLE),
        ("text/my code.txt", DOUBLE),
        ("built/Main.class", ""),
        ("wrong/double.sh", TWO),
        ("wrong/double (1).sh", "echo 0\n"),
    ]);
    dir.write("in/typed_8_assignsubmission_onlinetext/onlinetext.html", format!("<pre>{DOUBLE}</pre>"));
    dir.write("in/linked_9_link.html", "<a href=\"https://example.org\">my work</a>");
    dir.write("in/canvas_10_901_double.sh-1.txt", DOUBLE);
    judge(&dir, ONE_PROBLEM)
        .exits(2)
        .stderr_has("double (1).sh scores more than")
        .stderr_has("is typed text");
    let (incomplete, complete): (Vec<_>, Vec<_>) =
        scores(&dir).into_iter().partition(|row| row.ends_with("incomplete"));
    assert_eq!(complete, ["canvas 100", "notepad 100", "wrong 0"]);
    assert_eq!(incomplete.len(), 8);
}

#[test]
fn a_canvas_group_may_end_in_a_number() {
    let dir = contest(&[
        ("team_1_48211_9000001_double.sh", DOUBLE),
        ("team_1_48211_9000002_negate.sh", NEGATE),
        ("team_2_LATE_48377_9000003_double.sh", DOUBLE),
    ]);
    grade(&dir, "").exits(0);
    assert_eq!(scores(&dir), ["team_1 100 100", "team_2 100 0"]);
}

#[test]
fn what_comes_with_any_hand_in_draws_no_warning() {
    let dir = moodle(&[
        ("owls/double.sh", DOUBLE),
        ("owls/README.md", ""),
        ("owls/readme.txt", ""),
        ("owls/Double.class", ""),
        ("owls/out/Aid.class", ""),
    ]);
    let inner = zip(&[
        ("main.sh", b"source \"$(dirname \"$0\")/aid.sh\"\nread n; twice $n"),
        ("aid.sh", AID_SH.as_bytes()),
    ]);
    dir.write("in/larks.zip", zip(&[("README", b""), ("code.zip", &inner)]));
    assert_all_right(&dir, 2);
}

#[test]
fn feedback_names_no_flag() {
    let dir = contest(&[
        ("owls/double.sh", TWO),
        ("owls/draft.sh", TWO),
        ("owls/a/negate.sh", NEGATE),
        ("owls/b/negate.sh", NEGATE),
        ("larks/double/a.sh", "("),
        ("larks/double/b.sh", "("),
    ]);
    grade(&dir, "--feedback").exits(2).stderr_has("--submissions");
    assert!(dir.read("out/feedback/owls.html").contains("does not count"));
    for page in ["owls", "larks"].map(|name| dir.read(&format!("out/feedback/{name}.html"))) {
        for flag in ["--any-name", "--submissions", "--entry", "--language", "--out "] {
            assert!(!page.contains(flag), "{flag}");
        }
    }
}

#[test]
fn the_main_source_is_listed_whatever_comes_with_it() {
    let main = format!("# the main source\n{DOUBLE}");
    let dir =
        contest(&[("owls/double/main.sh", &main), ("owls/double/data.txt", &"1234567\n".repeat(50_000))]);
    dir.write("in/larks/double/main.sh", &main);
    (0..50).for_each(|number| _ = dir.write(&format!("in/larks/double/lib/{number}.sh"), ""));
    judge(&dir, &format!("{ONE_PROBLEM} --feedback")).exits(0);
    for name in ["owls", "larks"] {
        assert!(dir.read(&format!("out/feedback/{name}.html")).contains("# the main source"), "{name}");
    }
}

#[test]
fn a_function_is_taken_in_any_form_by_a_grader_and_by_a_packages_include() {
    let mut files =
        vec![("header/twice.h", TWICE_C), ("own_main/twice.h", TWICE_C), ("own_main/main.c", MAIN_C)];
    let mut drivers = vec![("c/main.c", MAIN_C.replace("int twice(int);", "#include \"twice.h\""))];
    if has(&["python3"]) {
        files.push(("capital/Twice.py", "def twice(n): return 2 * n\n"));
        drivers.push(("python3/main.py", "from twice import twice\nprint(twice(int(input())))\n".into()));
    }
    if has(&["javac"]) {
        files.push((
            "package/Twice.java",
            "package lab3; public class Twice { public static int of(int n) { return 2 * n; } }",
        ));
        let main =
            "public class Main { public static void main(String[] a) { System.out.println(Twice.of(21)); } }";
        drivers.push(("java/Main.java", main.into()));
    }
    for (settings, text, data) in
        [("problem.toml", "grader = 'include'", "testdata"), ("problem.yaml", "name: Twice", "data")]
    {
        let dir = moodle(&files);
        dir.write(&format!("twice/{settings}"), text);
        dir.write(&format!("twice/{data}/secret/1.in"), "21\n");
        dir.write(&format!("twice/{data}/secret/1.ans"), "42\n");
        drivers.iter().for_each(|(name, text)| _ = dir.write(&format!("twice/include/{name}"), text));
        let ended = judge(&dir, "grade twice --submissions in --out out --time-limit 30").exits(0);
        let scores = scores(&dir);
        assert!(
            scores.len() == files.len() - 1 && scores.iter().all(|row| row.ends_with(" 100")),
            "{ended:?}"
        );
    }
}

#[test]
fn a_failing_program_is_not_final_beside_work_that_cannot_be_tried() {
    let dir = moodle(&[
        ("archive/main.sh", TWO),
        ("archive/final.rar", "Rar!"),
        ("bare/main.sh", TWO),
        ("bare/double", DOUBLE),
        ("damaged/main.sh", TWO),
        ("damaged/double.zip", "no zip"),
        ("notebook/main.sh", TWO),
        ("notebook/double.ipynb", "{}"),
        ("pasted/main.sh", TWO),
        ("pasted/double_new.txt", DOUBLE),
        ("right/double.sh", DOUBLE),
        ("right/double.rar", "Rar!"),
        ("wrong/main.sh", TWO),
        ("wrong/double.pdf", "%PDF"),
        ("wrong/Makefile", ""),
    ]);
    judge(&dir, ONE_PROBLEM).exits(2).stderr_has("final.rar may hold the program");
    let incomplete =
        ["archive", "bare", "damaged", "notebook", "pasted"].map(|name| format!("{name} incomplete"));
    assert_eq!(scores(&dir)[..5], incomplete);
    assert_eq!(scores(&dir)[5..], ["right 100", "wrong 0"]);
}

#[test]
fn a_script_that_was_saved_in_a_virtual_environment_is_found() {
    if !has(&["python3"]) {
        return;
    }
    let twice = "print(2 * int(input()))\n";
    let dir = moodle(&[
        ("alone/venv/double.py", twice),
        ("alone/venv/bin/activate_this.py", ""),
        ("hidden/project/.venv/lab.py", twice),
        ("hidden/project/.venv/pyvenv.cfg", ""),
        ("whole/double/main.py", twice),
        ("whole/double/pyvenv.cfg", ""),
    ]);
    assert_all_right(&dir, 3);
}
