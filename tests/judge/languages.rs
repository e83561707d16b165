//! Sources as people write, name and save them. `.ci/steps/languages.sh` takes every language through every setting.

use crate::double_problem::{IN_C, assert_contains, assert_verdict, run, run_as, test_dir};
use crate::matrix::{every_setting, settings};
use crate::support::has;

/// As UTF-8, as Notepad's UTF-8 with a BOM, as Windows-1252 and as UTF-16.
fn as_people_save(text: &str) -> [Vec<u8>; 4] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    [
        text.into(),
        marked.clone().into(),
        windows.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]
}

/// Under a Swedish user's variables, with little memory, and however the source was saved.
fn accepts_in_swedish(tool: &str, name: &str, source: &str) {
    if !has(&[tool]) {
        return;
    }
    // Against data that is UTF-8 beyond ASCII, a source means the same in every encoding.
    let dir = test_dir(&[("double/1.ans", "Två gånger: 42\n")]);
    for bytes in as_people_save(source) {
        dir.write(name, bytes);
        let mut command = run(&dir, &[name, "--memory-limit", "256", "--checker", "last-number"]);
        command.env("LC_ALL", "sv_SE.UTF-8").env("LANG", "sv_SE.UTF-8");
        assert_verdict("AC", command.env("JAVA_TOOL_OPTIONS", "-Duser.language=sv"));
    }
}

#[test]
fn c_in_swedish() {
    let source = "#include <stdio.h>\nint main(void) { printf(\"%zu\", 35 + sizeof \"åäö\"); }\n";
    accepts_in_swedish("gcc", "min lösning.c", source);
}

#[test]
fn cpp_in_swedish() {
    let source = "#include <cstdio>\nint main() { std::printf(\"%zu\", 38 + sizeof U\"åäö\" / 4); }\n";
    accepts_in_swedish("g++", "./-min lösning.CPP", source);
}

#[test]
fn rust_in_swedish() {
    let source = "fn main() { println!(\"{}\", 39 + \"åäö\".chars().count()); }\n";
    accepts_in_swedish("rustc", "1 lösning (2).rs", source);
}

#[test]
fn java_in_swedish_in_a_package_and_not_named_as_its_file() {
    let source = "// Lösning\npackage se.skola;\nclass Hjälp {}\npublic class Dubbel {\n\
        public static void main(String[] a) { System.out.printf(\"%.1f\", 39.0 + \"åäö\".length()); } }\n";
    accepts_in_swedish("javac", "min lösning.java", source);
}

#[test]
fn python_in_swedish_and_named_as_a_module_that_it_imports() {
    let source = "# coding: utf-8\nimport heapq, locale\nlocale.setlocale(locale.LC_ALL, '')\n\
        print(locale.format_string('%.1f', heapq.nlargest(1, [39])[0] + len('åäö')))\n";
    accepts_in_swedish("python3", "heapq.py", source);
}

#[test]
fn javascript_in_swedish() {
    let source =
        "console.log((39 + 'åäö'.length).toLocaleString(undefined, { minimumFractionDigits: 1 }));\n";
    accepts_in_swedish("node", "min lösning.js", source);
}

#[test]
fn bash_in_swedish() {
    let source = "#!/bin/bash\nord=åäö\nprintf %.1f $((39 + ${#ord}))\n";
    accepts_in_swedish("bash", "min lösning.sh", source);
}

#[test]
fn node_opens_the_standard_streams_by_name_in_every_setting() {
    let source = "const fs = require('fs'); fs.writeFileSync('/dev/null', 'x');\n\
        fs.writeFileSync('/dev/stdout', `${2 * fs.readFileSync('/dev/stdin', 'utf8')}`);";
    let dir = test_dir(&[("sol.js", source)]);
    for setting in every_setting().into_iter().filter(|setting| setting.reaches("node")) {
        assert_verdict("AC", &mut run_as(setting, &dir, &["sol.js", "--memory-limit", "256"]));
    }
}

#[test]
fn node_loses_no_output_when_it_exits_abruptly_in_every_setting() {
    // One write of many times a pipe's capacity.
    let source =
        "console.log(' '.repeat(4e6)); require('fs').writeSync(1, ' '.repeat(4e6) + 42); process.exit(0);";
    let dir = test_dir(&[("sol.js", source)]);
    for setting in every_setting().into_iter().filter(|setting| setting.reaches("node")) {
        assert_verdict("AC", &mut run_as(setting, &dir, &["sol.js", "--memory-limit", "3G"]));
    }
}

#[test]
fn node_loses_no_output_to_a_slow_interactor() {
    let dir = test_dir(&[("sol.js", "console.log('x'.repeat(999999)); process.exit(0);")]);
    dir.script("talk.sh", "sleep 0.3; [ $(head -n 1 | wc -c) = 1000000 ] && exit 42; exit 43");
    if has(&["node", "bash"]) {
        assert_verdict(
            "AC",
            &mut run(&dir, &["sol.js", "--interactor", "talk.sh", "--checker-convention", "kattis"]),
        );
    }
}

#[test]
fn stdout_stays_blocking_and_a_template_sees_an_online_judge_in_every_setting() {
    let source = "#include <fcntl.h>\n#include <stdlib.h>\n#include <unistd.h>\nchar all[1 << 20] = \"42\";\n\
        int main(void) { for (int i = 2; i < sizeof all; i++) all[i] = ' ';\n\
        return !ONLINE_JUDGE || !getenv(\"ONLINE_JUDGE\") || fcntl(1, F_SETFL, O_NONBLOCK)\n\
        || write(1, all, sizeof all) != sizeof all || fsync(1); }";
    let dir = test_dir(&[("sol.c", source)]);
    for setting in settings().into_iter().filter(|setting| setting.reaches("gcc")) {
        assert_verdict("AC", &mut run_as(setting, &dir, &["sol.c"]));
    }
}

#[test]
fn python_reads_and_prints_long_integers() {
    let source = format!("print(len(str(int('9' * 5000) + {})) - 4959)", "1".repeat(4999));
    if has(&["python3"]) {
        assert_verdict("AC", &mut run(&test_dir(&[("sol.py", &source)]), &["sol.py"]));
    }
}

#[test]
fn an_array_too_large_to_store_is_ce_naming_the_size_limit() {
    let source = "int all[3000000] = {1}; int main(int count, char **words) { return all[count]; }";
    let dir = test_dir(&[("sol.c", source), ("domare/languages.toml", "builds.size_mib = 8")]);
    if has(&["gcc"]) {
        let message = &assert_verdict("CE", &mut run(&dir, &["sol.c"]))["compile_message"];
        assert_contains(message, "size limit of 8 MiB");
        assert!(!message.to_string().contains("internal compiler error"), "{message}");
    }
}

#[test]
fn a_jvm_out_of_heap_is_mle_even_in_a_thread_that_nobody_waits_for() {
    let source = "class Hoard { static int[] all; public static void main(String[] a) {\n\
        new Thread() { public void run() { all = new int[100000000]; } }.start(); } }";
    if has(&["javac"]) {
        assert_verdict(
            "MLE",
            &mut run(&test_dir(&[("Hoard.java", source)]), &["Hoard.java", "--memory-limit", "256"]),
        );
    }
}

#[test]
fn a_java_class_that_the_class_parser_rejects_still_starts_unless_another_is_named() {
    // The parser cannot decode an unpaired surrogate in an annotation.
    let source = r#"@Note("\ud800") public class Right {
        public static void main(String[] a) { System.out.println(42); } }
        class Other { public static void main(String[] a) {} } @interface Note { String value(); }"#;
    let dir = test_dir(&[("Right.java", source)]);
    if has(&["javac"]) {
        assert_verdict("AC", &mut run(&dir, &["Right.java"]));
        assert_verdict("WA", &mut run(&dir, &["Right.java", "--entry", "Other"]));
    }
}

#[test]
fn a_compile_error_shows_the_guess_that_may_have_caused_it() {
    let dir = test_dir(&[("sol/a.sh", "fi"), ("sol/b.sh", "echo 42")]);
    if has(&["bash"]) {
        assert_contains(
            &assert_verdict("CE", &mut run(&dir, &["sol"]))["compile_message"],
            "not b.sh; choose with --entry",
        );
        assert_verdict("AC", &mut run(&dir, &["sol", "--entry", "b.sh"]));
    }
}

#[test]
fn a_python_syntax_error_is_ce_under_the_files_own_name() {
    let dir = test_dir(&[("min lösning.py", "n = 21\nprint(2 * n))\n")]);
    if has(&["python3"]) {
        let report = assert_verdict("CE", &mut run(&dir, &["min lösning.py"]));
        assert_contains(&report["compile_message"], "\"min lösning.py\", line 2");
        assert_contains(&report["compile_message"], "SyntaxError");
    }
}

#[test]
fn a_folder_is_built_whole_without_what_an_editor_left() {
    let dir = test_dir(&[
        (
            "min mapp/start.c",
            "#include <stdio.h>\n#include \"lib/två.h\"\nint main(void) { printf(\"%d\", two()); }",
        ),
        ("min mapp/lib/två.h", "int two(void);"),
        ("min mapp/lib/två.c", "int two(void) { return 42; }"),
        ("min mapp/._start.c", "\0\u{5}"),
        ("min mapp/start.c~", "old"),
        ("min mapp/test.sh", "exit 1"),
    ]);
    if has(&["gcc"]) {
        assert_verdict("AC", &mut run(&dir, &["min mapp"]));
    }
}

#[test]
fn a_folder_starts_at_the_file_that_no_other_imports_unless_told() {
    let dir = test_dir(&[
        ("sol/a.py", "def read():\n    return int(input())\n"),
        ("sol/b.py", "from a import read\nprint(2 * read())\n"),
    ]);
    if has(&["python3"]) {
        assert_verdict("AC", &mut run(&dir, &["sol"]));
        assert_verdict("WA", &mut run(&dir, &["sol", "--entry", "a.py"]));
    }
}

#[test]
fn a_standard_can_be_asked_for_and_counts_as_its_language() {
    let source = "#include <cstdio>\nint main() { std::printf(\"%d\", __cplusplus == 201402 ? 42 : 0); }";
    let dir = test_dir(&[("sol.cpp", source)]);
    if has(&["g++"]) {
        let flags = ["sol.cpp", "--language", "cpp14", "--time-factor", "cpp=3"];
        assert_eq!(assert_verdict("AC", &mut run(&dir, &flags))["time_limit_s"], 90.0);
        assert_verdict("WA", &mut run(&dir, &["sol.cpp"]));
    }
}

#[test]
fn a_missing_compiler_is_je_with_the_remedy() {
    let dir = test_dir(&[("sol.c", IN_C)]);
    let mut command = run(&dir, &["sol.c"]);
    let report = assert_verdict("JE", command.env("PATH", dir.path("nothing")));
    assert_contains(&report["message"], "gcc is not installed");
    assert_contains(&report["message"], "apt install gcc");
    assert_eq!(command.output().unwrap().status.code(), Some(2));
}

#[test]
fn a_compiler_that_builds_nothing_is_je() {
    let table = "[languages.c]\nbuild = ['gcc', '-lno-such-library', '-o', '{out}/main', '{sources}']";
    let dir = test_dir(&[("sol.c", IN_C), ("domare/languages.toml", table)]);
    if has(&["gcc"]) {
        assert_contains(&assert_verdict("JE", &mut run(&dir, &["sol.c"]))["message"], "no-such-library");
    }
}

#[test]
fn a_users_table_adds_a_language_whose_tool_has_no_version() {
    let table =
        "\u{feff}[languages.posix]\r\nendings = ['posix']\r\nrun = ['sh', '{main}']\r\nenv.FACTOR = '2'";
    let dir = test_dir(&[("sol.posix", "read n; echo $((FACTOR * n))"), ("domare/languages.toml", table)]);
    assert_eq!(assert_verdict("AC", &mut run(&dir, &["sol.posix"]))["language"], "posix");
}

#[test]
fn a_users_table_overrides_ours_and_what_was_built_by_it() {
    let source = "#include <stdio.h>\n#ifndef N\n#define N 1\n#endif\nint main(void) { printf(\"%d\", N); }";
    let dir = test_dir(&[("sol.c", source)]);
    if has(&["gcc"]) {
        assert_verdict("WA", &mut run(&dir, &["sol.c"]));
        dir.write("domare/languages.toml", "[tools.gcc]\nflags = [['-fno-such-flag', '-DN=42']]");
        assert_verdict("AC", &mut run(&dir, &["sol.c"]));
    }
}

#[test]
fn a_mistake_in_a_users_table_names_the_file_and_the_key() {
    let dir = test_dir(&[("sol.c", IN_C), ("domare/languages.toml", "[languages.c]\nbiuld = []")]);
    let output = run(&dir, &["sol.c"]).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr.contains("domare/languages.toml") && stderr.contains("did you mean `build`"), "{stderr}");
}

#[test]
fn a_tool_from_conda_is_told_its_environment() {
    let table = "[languages.snake]\nendings = ['snake']\nrun = ['snake']";
    let dir =
        test_dir(&[("sol.snake", ""), ("env/conda-meta/history", ""), ("domare/languages.toml", table)]);
    dir.script("env/bin/snake", "exec $CONDA_PREFIX/libexec/snake");
    dir.script("env/libexec/snake", "echo 42");
    assert_verdict("AC", run(&dir, &["sol.snake"]).env("PATH", dir.path("env/bin")));
}

#[test]
fn a_toolchain_at_home_is_found_behind_its_shim_once_and_shown_alone() {
    for setting in settings() {
        let dir = test_dir(&[
            ("sol.py", ""),
            ("home/diary", "private"),
            ("home/.pyenv/version", "right"),
            ("home/.pyenv/versions/right/lib/factor", "2"),
            ("home/.pyenv/versions/wrong/lib/factor", "3"),
        ]);
        let (home, log) = (dir.path("home"), dir.write("log", ""));
        let python = format!(
            "case $1 in -c) echo \"$0\" ;; --version) echo Python 3 ;; -S) ;;\n\
             *) cat {}/diary 2> /dev/null; read n; echo $((n * $(cat \"${{0%/*}}/../lib/factor\"))) ;; esac",
            home.display()
        );
        for version in ["right", "wrong"] {
            dir.script(&format!("home/.pyenv/versions/{version}/bin/python3"), &python);
        }
        let shim = "exec ~/.pyenv/versions/$(cat ~/.pyenv/version)/bin/python3 \"$@\"";
        dir.script("home/.pyenv/shims/python3", &format!("echo asked >> {}\n{shim}", log.display()));
        let path = format!("{}/.pyenv/shims:/usr/bin:/bin", home.display());
        let mut judge = run_as(setting, &dir, &["sol.py"]);
        judge.env("HOME", &home).env("PATH", path).env_remove("XDG_CACHE_HOME");
        assert_verdict("AC", &mut judge);
        assert_verdict("AC", &mut judge);
        assert_eq!(dir.read("log"), "asked\n", "{setting}");
        dir.write("home/.pyenv/version", "wrong\n");
        assert_verdict("WA", &mut judge);
    }
}

#[test]
fn a_users_own_build_replaces_all_of_the_built_in_one() {
    let table =
        "[languages.ocaml]\nbuild = ['cp', '{main}', '{out}/main']\nrun = ['sh', '{out}/main']\nsample = ''";
    let dir = test_dir(&[("domare/languages.toml", table), ("sol.ml", "echo 42")]);
    assert_verdict("AC", &mut run(&dir, &["sol.ml"]));
}
