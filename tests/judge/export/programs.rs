//! A problem's own checker, interactor and validator keep their meaning in its package.

use predicates::str::contains;

use super::{DOUBLE, SUBTASKS, double_problem, export, listing, result_on_both};
use crate::support::has;

const TRIPLE: &str = "read n; echo $((3 * n))";

#[test]
fn a_kattis_checker_gets_its_arguments() {
    let with_args = ("{ path = 'check.sh', args = ['it is', '1'] }", "margin=$2; shift 2");
    for (settings, start) in [("'check.sh'", "margin=1"), with_args] {
        let dir = double_problem(&format!("checker = {settings}\n"));
        let check = r#"read got; read wanted < "$2"; [ $((got - wanted)) -le $margin ] && exit 42; exit 43"#;
        dir.script("problems/p/check.sh", &format!("{start}\n{check}"));
        export(&dir).success();
        assert_eq!(result_on_both(&dir, "read n; echo $((2 * n + 1))"), ("AC".into(), 100.0));
        assert_eq!(result_on_both(&dir, TRIPLE), ("WA".into(), 0.0));
    }
}

#[test]
fn a_testlib_checker_is_compiled_with_its_header() {
    if !has(&["gcc"]) {
        return;
    }
    let dir = double_problem("checker = { path = 'check.c', convention = 'testlib' }\n");
    dir.write("problems/p/margin.h", "#define MARGIN 1\n");
    let check = r#"#include <stdio.h>
        #include "margin.h"
        int main(int count, char **args) {
            int got, wanted;
            if (fscanf(fopen(args[2], "r"), "%d", &got) != 1) return 2;
            if (fscanf(fopen(args[3], "r"), "%d", &wanted) != 1 || got < 0) return 3;
            return got - wanted > MARGIN;
        }"#;
    dir.write("problems/p/check.c", check);
    export(&dir).success();
    for (script, verdict) in
        [("read n; echo $((2 * n + 1))", "AC"), (TRIPLE, "WA"), ("true", "WA"), ("echo -1", "JE")]
    {
        assert_eq!(result_on_both(&dir, script).0, verdict);
    }
}

#[test]
fn a_cms_checker_gives_its_share_of_each_group() {
    if !has(&["awk"]) {
        return;
    }
    let dir = double_problem(&format!("checker = {{ path = 'check.sh', convention = 'cms' }}\n{SUBTASKS}"));
    let check = r#"read wanted < "$2"; read got < "$3"
        if [ "$got" = "$wanted" ]; then echo 1.0; elif [ "$got" = close ]; then echo 0.5; else echo 0; fi"#;
    dir.script("problems/p/check.sh", check);
    export(&dir).success();
    assert_eq!(result_on_both(&dir, DOUBLE), ("AC".into(), 100.0));
    assert_eq!(result_on_both(&dir, TRIPLE), ("WA".into(), 0.0));
    dir.script("half.sh", "read n; [ $n -lt 9 ] && echo $((2 * n)) || echo close");
    for problem in ["p", "out/p"] {
        assert_eq!(dir.json(&["run", problem, "half.sh"]).1["score"].as_f64(), Some(65.0));
    }
}

#[test]
fn a_testlib_interactor_hands_on_to_its_checker() {
    let dir = double_problem(
        "interactor = { path = 'ask.sh', convention = 'testlib' }\nchecker = { path = 'check.sh', convention = 'testlib' }\n",
    );
    dir.script("problems/p/ask.sh", r#"cat "$1"; read reply || exit 1; echo "$reply" > "$2""#);
    dir.script("problems/p/check.sh", r#"[ "$(cat "$2")" = "$(cat "$3")" ]"#);
    export(&dir).success();
    assert!(dir.read("out/p/problem.yaml").contains("validation: custom interactive\n"));
    assert_eq!(result_on_both(&dir, DOUBLE), ("AC".into(), 100.0));
    assert_eq!(result_on_both(&dir, TRIPLE), ("WA".into(), 0.0));
}

#[test]
fn a_validator_that_passes_with_0_is_made_to_pass_with_42() {
    let dir = double_problem("validator = 'not-seven.sh'\n");
    dir.script("problems/p/not-seven.sh", "read n; [ $n != 7 ]");
    export(&dir).success();
    for (input, code) in [("6\n", 42), ("7\n", 43)] {
        let mut run = assert_cmd::Command::new(dir.path("out/p/input_validators/not-seven/run"));
        run.write_stdin(input).assert().code(code);
    }
}

#[test]
fn a_program_that_kattis_could_not_build_is_refused() {
    let dir = double_problem("validator = 'validator'\n");
    std::fs::copy(which::which("true").unwrap(), dir.path("problems/p/validator")).unwrap();
    export(&dir).code(2).stderr(contains("the validator validator needs an adapter"));
}

#[test]
fn testlib_points_are_a_share_of_each_group() {
    if !has(&["awk"]) {
        return;
    }
    let dir =
        double_problem(&format!("checker = {{ path = 'check.sh', convention = 'testlib' }}\n{SUBTASKS}"));
    dir.script(
        "problems/p/check.sh",
        r#"cmp -s "$2" "$3" && exit; echo 1 query >&2; echo "points $(cat "$2") given" >&2; exit 7"#,
    );
    export(&dir).success();
    assert_eq!(result_on_both(&dir, DOUBLE), ("AC".into(), 100.0));
    assert_eq!(result_on_both(&dir, "echo 1.0"), ("AC".into(), 100.0));
    assert_eq!(result_on_both(&dir, "echo 0"), ("WA".into(), 0.0));
    for outside in ["echo 1.5", "echo -1", "echo many"] {
        assert_eq!(result_on_both(&dir, outside).0, "JE");
    }
    dir.script("half.sh", "read n; [ $n -lt 9 ] && echo $((2 * n)) || echo 0.5");
    for problem in ["p", "out/p"] {
        assert_eq!(dir.json(&["run", problem, "half.sh"]).1["score"].as_f64(), Some(65.0));
    }
}

#[test]
fn testlibs_partial_verdict_after_debug_output_passes_nothing() {
    if !has(&["awk"]) {
        return;
    }
    let dir = double_problem("checker = { path = 'check.sh', convention = 'testlib' }\n");
    dir.script(
        "problems/p/check.sh",
        r#"cmp -s "$2" "$3" || printf 'ok so far\npartially correct (0) x\n' >&2"#,
    );
    export(&dir).success();
    assert_eq!(result_on_both(&dir, "echo 0").0, "JE");
}

#[test]
fn headers_go_with_the_programs_that_include_them_and_are_no_submissions() {
    if !has(&["gcc"]) {
        return;
    }
    let dir = double_problem("checker = { path = 'check.c', convention = 'testlib' }\n");
    dir.write("problems/p/lib/x.h", "#include \"deep/y.h\"\n");
    dir.write("problems/p/lib/deep/y.h", "#include <stdio.h>\n");
    let check = r#"#include "lib/x.h"
        int main(int count, char **args) { return getc(fopen(args[2], "r")) != getc(fopen(args[3], "r")); }"#;
    dir.write("problems/p/check.c", check);
    dir.write("problems/p/submissions/accepted/io.h", "#include <stdio.h>\n");
    let twice = r#"#include "io.h"
        int main() { int n; scanf("%d", &n); printf("%d\n", 2 * n); }"#;
    dir.write("problems/p/submissions/accepted/twice.c", twice);
    export(&dir).success();
    assert_eq!(listing(&dir, "out/p/submissions/accepted"), ["double.sh", "twice.c/io.h", "twice.c/twice.c"]);
    dir.judge(&["run", "out/p", "out/p/submissions/accepted/twice.c"]).assert().success();
    assert_eq!(result_on_both(&dir, TRIPLE).0, "WA");
}

#[test]
fn a_kattis_score_is_a_share_of_each_group() {
    if !has(&["awk"]) {
        return;
    }
    for (file, full, half, off_the_scale) in
        [("score.txt", "$wanted", "$((wanted / 2))", "AC"), ("score_multiplier.txt", "1", "0.5", "JE")]
    {
        let dir = double_problem(&format!("checker = 'check.sh'\n{SUBTASKS}"));
        let check = format!(
            r#"read got; read wanted < "$2"
            case $got in "$wanted") score={full} ;; close) score={half} ;; =*) score=${{got#=}} ;; *) exit 43 ;; esac
            echo $score > "$3{file}"; exit 42"#
        );
        dir.script("problems/p/check.sh", &check);
        export(&dir).success();
        assert_eq!(result_on_both(&dir, DOUBLE), ("AC".into(), 100.0));
        assert_eq!(result_on_both(&dir, "echo =0"), ("WA".into(), 0.0));
        assert_eq!(result_on_both(&dir, "echo =99999").0, off_the_scale);
        dir.script("half.sh", "read n; [ $n -lt 9 ] && echo $((2 * n)) || echo close");
        for problem in ["p", "out/p"] {
            assert_eq!(dir.json(&["run", problem, "half.sh"]).1["score"].as_f64(), Some(65.0), "{file}");
        }
    }
}
