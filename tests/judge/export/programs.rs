//! A problem's own checker, interactor and validator keep their meaning in its package.

use predicates::str::contains;

use super::{DOUBLE, SUBTASKS, doubling, export, listing, result_on_both};
use crate::support::has;

const TRIPLE: &str = "read n; echo $((3 * n))";

#[test]
fn a_kattis_checker_gets_its_arguments() {
    let with_args = ("{ path = 'check.sh', args = ['it is', '1'] }", "margin=$2; shift 2");
    for (settings, start) in [("'check.sh'", "margin=1"), with_args] {
        let desk = doubling(&format!("checker = {settings}\n"));
        let check = r#"read got; read wanted < "$2"; [ $((got - wanted)) -le $margin ] && exit 42; exit 43"#;
        desk.script("problems/p/check.sh", &format!("{start}\n{check}"));
        export(&desk).success();
        assert_eq!(result_on_both(&desk, "read n; echo $((2 * n + 1))"), ("AC".into(), 100.0));
        assert_eq!(result_on_both(&desk, TRIPLE), ("WA".into(), 0.0));
    }
}

#[test]
fn a_testlib_checker_is_compiled_with_its_header() {
    if !has(&["gcc"]) {
        return;
    }
    let desk = doubling("checker = { path = 'check.c', convention = 'testlib' }\n");
    desk.write("problems/p/margin.h", "#define MARGIN 1\n");
    let check = r#"#include <stdio.h>
        #include "margin.h"
        int main(int count, char **args) {
            int got, wanted;
            if (fscanf(fopen(args[2], "r"), "%d", &got) != 1) return 2;
            if (fscanf(fopen(args[3], "r"), "%d", &wanted) != 1 || got < 0) return 3;
            return got - wanted > MARGIN;
        }"#;
    desk.write("problems/p/check.c", check);
    export(&desk).success();
    for (script, verdict) in
        [("read n; echo $((2 * n + 1))", "AC"), (TRIPLE, "WA"), ("true", "WA"), ("echo -1", "JE")]
    {
        assert_eq!(result_on_both(&desk, script).0, verdict);
    }
}

#[test]
fn a_cms_checker_gives_its_share_of_each_group() {
    if !has(&["awk"]) {
        return;
    }
    let desk = doubling(&format!("checker = {{ path = 'check.sh', convention = 'cms' }}\n{SUBTASKS}"));
    let check = r#"read wanted < "$2"; read got < "$3"
        if [ "$got" = "$wanted" ]; then echo 1.0; elif [ "$got" = close ]; then echo 0.5; else echo 0; fi"#;
    desk.script("problems/p/check.sh", check);
    export(&desk).success();
    assert_eq!(result_on_both(&desk, DOUBLE), ("AC".into(), 100.0));
    assert_eq!(result_on_both(&desk, TRIPLE), ("WA".into(), 0.0));
    desk.script("half.sh", "read n; [ $n -lt 9 ] && echo $((2 * n)) || echo close");
    for problem in ["p", "out/p"] {
        assert_eq!(desk.json(&["run", problem, "half.sh"]).1["score"].as_f64(), Some(65.0));
    }
}

#[test]
fn a_testlib_interactor_hands_on_to_its_checker() {
    let desk = doubling(
        "interactor = { path = 'ask.sh', convention = 'testlib' }\nchecker = { path = 'check.sh', convention = 'testlib' }\n",
    );
    desk.script("problems/p/ask.sh", r#"cat "$1"; read reply || exit 1; echo "$reply" > "$2""#);
    desk.script("problems/p/check.sh", r#"[ "$(cat "$2")" = "$(cat "$3")" ]"#);
    export(&desk).success();
    assert!(desk.read("out/p/problem.yaml").contains("validation: custom interactive\n"));
    assert_eq!(result_on_both(&desk, DOUBLE), ("AC".into(), 100.0));
    assert_eq!(result_on_both(&desk, TRIPLE), ("WA".into(), 0.0));
}

#[test]
fn a_validator_that_passes_with_0_is_made_to_pass_with_42() {
    let desk = doubling("validator = 'not-seven.sh'\n");
    desk.script("problems/p/not-seven.sh", "read n; [ $n != 7 ]");
    export(&desk).success();
    for (input, code) in [("6\n", 42), ("7\n", 43)] {
        let mut run = assert_cmd::Command::new(desk.path("out/p/input_validators/not-seven/run"));
        run.write_stdin(input).assert().code(code);
    }
}

#[test]
fn a_program_that_kattis_could_not_build_is_refused() {
    let desk = doubling("validator = 'validator'\n");
    std::fs::copy(which::which("true").unwrap(), desk.path("problems/p/validator")).unwrap();
    export(&desk).code(2).stderr(contains("the validator validator needs an adapter"));
}

#[test]
fn testlib_points_are_a_share_of_each_group() {
    if !has(&["awk"]) {
        return;
    }
    let desk = doubling(&format!("checker = {{ path = 'check.sh', convention = 'testlib' }}\n{SUBTASKS}"));
    desk.script(
        "problems/p/check.sh",
        r#"cmp -s "$2" "$3" && exit; echo 1 query >&2; echo "points $(cat "$2") given" >&2; exit 7"#,
    );
    export(&desk).success();
    assert_eq!(result_on_both(&desk, DOUBLE), ("AC".into(), 100.0));
    assert_eq!(result_on_both(&desk, "echo 1.0"), ("AC".into(), 100.0));
    assert_eq!(result_on_both(&desk, "echo 0"), ("WA".into(), 0.0));
    for outside in ["echo 1.5", "echo -1", "echo many"] {
        assert_eq!(result_on_both(&desk, outside).0, "JE");
    }
    desk.script("half.sh", "read n; [ $n -lt 9 ] && echo $((2 * n)) || echo 0.5");
    for problem in ["p", "out/p"] {
        assert_eq!(desk.json(&["run", problem, "half.sh"]).1["score"].as_f64(), Some(65.0));
    }
}

#[test]
fn testlibs_partial_verdict_after_debug_output_passes_nothing() {
    if !has(&["awk"]) {
        return;
    }
    let desk = doubling("checker = { path = 'check.sh', convention = 'testlib' }\n");
    desk.script(
        "problems/p/check.sh",
        r#"cmp -s "$2" "$3" || printf 'ok so far\npartially correct (0) x\n' >&2"#,
    );
    export(&desk).success();
    assert_eq!(result_on_both(&desk, "echo 0").0, "JE");
}

#[test]
fn headers_go_with_the_programs_that_include_them_and_are_no_submissions() {
    if !has(&["gcc"]) {
        return;
    }
    let desk = doubling("checker = { path = 'check.c', convention = 'testlib' }\n");
    desk.write("problems/p/lib/x.h", "#include \"deep/y.h\"\n");
    desk.write("problems/p/lib/deep/y.h", "#include <stdio.h>\n");
    let check = r#"#include "lib/x.h"
        int main(int count, char **args) { return getc(fopen(args[2], "r")) != getc(fopen(args[3], "r")); }"#;
    desk.write("problems/p/check.c", check);
    desk.write("problems/p/submissions/accepted/io.h", "#include <stdio.h>\n");
    let twice = r#"#include "io.h"
        int main() { int n; scanf("%d", &n); printf("%d\n", 2 * n); }"#;
    desk.write("problems/p/submissions/accepted/twice.c", twice);
    export(&desk).success();
    assert_eq!(
        listing(&desk, "out/p/submissions/accepted"),
        ["double.sh", "twice.c/io.h", "twice.c/twice.c"]
    );
    desk.judge(&["run", "out/p", "out/p/submissions/accepted/twice.c"]).assert().success();
    assert_eq!(result_on_both(&desk, TRIPLE).0, "WA");
}

#[test]
fn a_kattis_score_is_a_share_of_each_group() {
    if !has(&["awk"]) {
        return;
    }
    for (file, full, half, off_the_scale) in
        [("score.txt", "$wanted", "$((wanted / 2))", "AC"), ("score_multiplier.txt", "1", "0.5", "JE")]
    {
        let desk = doubling(&format!("checker = 'check.sh'\n{SUBTASKS}"));
        let check = format!(
            r#"read got; read wanted < "$2"
            case $got in "$wanted") score={full} ;; close) score={half} ;; =*) score=${{got#=}} ;; *) exit 43 ;; esac
            echo $score > "$3{file}"; exit 42"#
        );
        desk.script("problems/p/check.sh", &check);
        export(&desk).success();
        assert_eq!(result_on_both(&desk, DOUBLE), ("AC".into(), 100.0));
        assert_eq!(result_on_both(&desk, "echo =0"), ("WA".into(), 0.0));
        assert_eq!(result_on_both(&desk, "echo =99999").0, off_the_scale);
        desk.script("half.sh", "read n; [ $n -lt 9 ] && echo $((2 * n)) || echo close");
        for problem in ["p", "out/p"] {
            assert_eq!(desk.json(&["run", problem, "half.sh"]).1["score"].as_f64(), Some(65.0), "{file}");
        }
    }
}
