//! Submissions that are built with a grader.

use super::*;
use crate::support::has;

const GRADER: &str = "grader = 'grader'\nsubmission_name = 'twice'\ntime_limit = 20\n";
const IN_C: &str = "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
const TWICE: &str = "int twice(int n) { return 2 * n; }\n";

fn assert_all_accepted(grader: &[(&str, &str)], submissions: &[(&str, &str)]) {
    let dir = problem(GRADER, submissions);
    grader.iter().for_each(|(name, content)| _ = dir.write(&format!("double/grader/{name}"), content));
    for (name, _) in submissions {
        assert_verdict(&dir, &[name.split('/').next().unwrap()], "AC", "");
    }
}

#[test]
fn a_source_of_any_name_or_a_lone_header_is_linked_or_included() {
    let with_header = format!("#include \"twice.h\"\n{TWICE}");
    let grader = [("grader.c", IN_C), ("twice.h", "int twice(int);"), ("twice.c", "a template")];
    let submissions =
        [("Min lösning.c", &*with_header), ("grader.c", TWICE), ("Twice.h", TWICE), ("folder/a.c", TWICE)];
    assert_all_accepted(&grader, &submissions);
    assert_all_accepted(&[("Main.c", IN_C)], &[("a.c", TWICE), ("a.h", TWICE)]);
    assert_all_accepted(&[("grader.c", &IN_C.replace("twice.h", "twice.c"))], &[("a.c", TWICE)]);
}

#[test]
fn a_folder_may_hold_a_main_of_its_own() {
    let own_main = "int main(void) { return 1; }";
    let files = [("a/twice.c", TWICE), ("a/main.c", own_main), ("b/mine.c", TWICE), ("b/Grader.c", own_main)];
    let dir = problem(GRADER, &files);
    dir.write("double/grader/grader.c", IN_C.replace("#include \"twice.h\"", "int twice(int);"));
    for folder in ["a", "b"] {
        assert_verdict(&dir, &[folder], "AC", "");
    }
}

#[test]
fn what_would_get_past_the_grader_is_refused() {
    let own_main = format!("#include <stdio.h>\n{TWICE}int main(void) {{ puts(\"42\"); }}");
    let files = [("double/grader/grader.c", IN_C), ("double/grader/twice.h", "int twice(int);")];
    let dir = problem(
        GRADER,
        &[&files[..], &[("a.sh", "echo 42"), ("b/run", "echo 42"), ("c.c", &own_main)]].concat(),
    );
    for submission in ["a.sh", "b", crate::support::SOLVER] {
        assert_verdict(&dir, &[submission], "CE", "must be a source in C,");
    }
    assert_verdict(&dir, &["c.c"], "CE", "main");
}

#[test]
fn the_reference_is_built_with_the_grader_if_its_language_has_one() {
    for (name, reference) in [("r.c", TWICE), ("r.sh", "read n; echo $((n * 2))")] {
        let files = [("double/grader/grader.c", IN_C), ("double/2.in", "4\n"), ("a.c", TWICE)];
        let dir = problem(&format!("{GRADER}reference = '{name}'"), &files);
        dir.write(&format!("double/{name}"), reference);
        assert_verdict(&dir, &["a.c"], "AC", "");
    }
}

#[test]
fn grade_and_verify_use_the_grader() {
    let files = [
        ("double/grader/grader.c", IN_C),
        ("double/submissions/accepted/a.c", TWICE),
        ("in/owls/double.h", TWICE),
    ];
    let dir = problem(GRADER, &files);
    assert_eq!(dir.json(&["verify", "double"]).1["problems"][0]["submissions"][0]["status"], "met");
    assert_eq!(
        dir.json(&["grade", "double", "--submissions", "in", "--out", "out"]).1["results"][0]["score"],
        100
    );
}

#[test]
fn rust_has_graders() {
    let grader = "mod twice;\nfn main() { println!(\"{}\", twice::twice(21)); }";
    let submission = [("A.rs", "pub fn twice(n: i32) -> i32 { 2 * n }")];
    assert_all_accepted(&[("grader.rs", grader), ("grader.c", IN_C)], &submission);
    let of_task_maker = "mod input;\nmod source;\nfn main() { println!(\"{}\", source::twice(input::N)); }";
    assert_all_accepted(&[("grader.rs", of_task_maker), ("input.rs", "pub const N: i32 = 21;")], &submission);
}

#[test]
fn python_has_graders() {
    if has(&["python3"]) {
        let twice = "def twice(n): return 2 * n\nif __name__ == '__main__': print('my own test')\n";
        let grader =
            [("python/main.py", "import twice\nprint(twice.twice(int(input())))"), ("c/main.c", IN_C)];
        assert_all_accepted(&grader, &[("Twice.py", twice), ("main.py", twice)]);
        assert_all_accepted(&grader, &[("kit/mine.py", twice), ("kit/main.py", "the sample grader")]);
    }
}

#[test]
fn java_has_graders_whatever_package_the_submission_is_in() {
    if has(&["javac"]) {
        let grader = "public class Grader { public static void main(String[] a) { System.out.println(Twice.twice(21)); } }";
        let twice = "package se.lab3;\npublic class Twice { static int twice(int n) { return 2 * n; }\n\
            public static void main(String[] a) { System.out.println(\"my own test\"); } }";
        assert_all_accepted(&[("Grader.java", grader)], &[("Main.java", twice)]);
        let files = [
            (
                "lab/Twice.java",
                "/* package a; */ package lab; public class Twice { static int twice(int n) { return lab.util.Add.add(n, n); } }",
            ),
            (
                "lab/util/Add.java",
                "package lab.util; public class Add { public static int add(int a, int b) { return a + b; } }",
            ),
        ];
        let dir = problem(GRADER, &files);
        dir.write("double/grader/Grader.java", format!("package jury;\n{grader}"));
        assert_verdict(&dir, &["lab"], "AC", "");
    }
}
