//! What a compiler may see and use, and the cache of what it built.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use walkdir::WalkDir;

use crate::double_problem::{IN_C, assert_contains, assert_verdict, run, run_as, test_dir};
use crate::matrix::settings;
use crate::support::{TestDir, has};

/// A language whose source is its own build script. Its arguments are the output folder and the precompiled file.
/// Each real compilation prints a new random number.
const SELF_BUILDING: &str = r#"
[languages.self]
endings = ["self"]
build = ["sh", "-c", 'od -N8 -An -tx8 /dev/urandom; echo "echo 42" > $1/run; . ./$0', "{main}", "{out}", "{prepared}"]
run = ["sh", "{out}/run"]
"#;

fn self_building(more_table: &str, files: &[(&str, &str)]) -> TestDir {
    let dir = test_dir(files);
    dir.write("domare/languages.toml", format!("{SELF_BUILDING}\n{more_table}"));
    dir
}

fn with_own_cache(dir: &TestDir, mut command: Command) -> Command {
    command.env("XDG_CACHE_HOME", dir.path("cache"));
    command
}

/// The compiler's output, from an accepted run.
fn built(dir: &TestDir, name: &str) -> String {
    let report = assert_verdict("AC", &mut with_own_cache(dir, run(dir, &[name])));
    report["compile_message"].as_str().unwrap().to_owned()
}

fn cached(dir: &TestDir, name: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(dir.path("cache")).into_iter().flatten();
    entries.filter(|entry| entry.file_name() == name).map(|entry| entry.into_path()).collect()
}

#[test]
fn a_compiler_cannot_include_the_answer_or_quote_it() {
    let dir = test_dir(&[("double/1.ans", "hemligt\n")]);
    let answer = dir.path("double/1.ans");
    dir.write("absolute.c", format!("#include {answer:?}"));
    dir.write("double/beside.c", "#include \"1.ans\"");
    dir.write("sol.rs", format!("fn main() {{ print!(include_str!({answer:?})); }}"));
    dir.write("folder/sol.c", "#include \"answer.h\"");
    symlink(&answer, dir.path("folder/answer.h")).unwrap();
    symlink(&answer, dir.path("link.c")).unwrap();
    let in_c = ["absolute.c", "double/beside.c", "folder", "link.c"].map(|name| ("gcc", name));
    for setting in settings() {
        for (tool, name) in [&in_c[..], &[("rustc", "sol.rs")]].concat() {
            if setting.reaches(tool) {
                let report = assert_verdict("CE", &mut run_as(setting, &dir, &[name]));
                assert!(!report.to_string().contains("hemligt"), "{setting}: {report}");
            }
        }
    }
}

#[test]
fn an_assembler_cannot_embed_the_answer_even_from_an_exposed_folder() {
    let dir = test_dir(&[("open.txt", "open\n")]);
    for setting in settings().into_iter().filter(|setting| setting.reaches("gcc")) {
        for (file, verdict) in [("open.txt", "WA"), ("double/1.ans", "CE")] {
            let embed = format!(".incbin {:?}", dir.path(file));
            dir.write("sol.c", format!("__asm__({embed:?});\nint main(void) {{}}"));
            let args = ["sol.c", "--expose", dir.root().to_str().unwrap()];
            assert_verdict(verdict, &mut run_as(setting, &dir, &args));
        }
    }
}

#[test]
fn what_an_unconfined_build_included_is_not_reused_under_confinement() {
    let dir = self_building("", &[]);
    dir.write("sol.self", format!("echo echo $(cat {:?}) > $1/run", dir.path("double/1.ans")));
    for setting in settings() {
        assert_verdict("AC", &mut run_as(setting.at("off"), &dir, &["sol.self"]));
        assert_verdict("WA", &mut run_as(setting, &dir, &["sol.self"]));
    }
}

#[test]
fn what_a_build_for_another_problem_included_is_not_reused() {
    let dir = self_building("", &[("other/1.in", "21"), ("other/1.ans", "42")]);
    dir.write("sol.self", format!("echo echo $(cat {:?}) > $1/run", dir.path("double/1.ans")));
    for setting in settings().into_iter().take(1) {
        let mut other =
            setting.judge(&dir, &["run", "--format", "json", "other", "sol.self", "--expose", "."]);
        assert_verdict("AC", other.env("XDG_CONFIG_HOME", dir.root()));
        assert_verdict("WA", &mut run_as(setting, &dir, &["sol.self", "--expose", "."]));
    }
}

/// Each source would end by itself, within a minute and a gigabyte.
fn is_stopped(limit: &str, source: &str, words: &str) {
    let dir = test_dir(&[("greedy.c", source), ("domare/languages.toml", &format!("[builds]\n{limit}"))]);
    for setting in settings().into_iter().filter(|_| has(&["gcc"])) {
        assert_contains(
            &assert_verdict("CE", &mut run_as(setting, &dir, &["greedy.c"]))["compile_message"],
            words,
        );
    }
}

#[test]
fn a_compiler_is_stopped_at_its_time_limit() {
    let source = r#"__asm__(".rept 9000\n.rept 9000\n.set x, 1\n.endr\n.endr"); int main(void) {}"#;
    is_stopped("seconds = 1", source, "time limit of 1");
}

#[test]
fn a_compiler_is_stopped_at_its_memory_limit() {
    let source =
        "#define T(x...) x x x x x x x x x x\nint all[] = { T(T(T(T(T(T(1, 2,)))))) }; int main(void) {}";
    is_stopped("memory_mib = 80", source, "memory limit of 80 MiB");
}

#[test]
fn a_compiler_that_fills_the_disk_is_stopped() {
    is_stopped("size_mib = 8", "char all[200 << 20] = {1}; int main(void) {}", "size limit of 8 MiB");
}

#[test]
fn a_build_is_reused_by_content_alone() {
    let dir = self_building("", &[("a.self", "# one"), ("b.self", "# one")]);
    let first = built(&dir, "a.self");
    assert_eq!(built(&dir, "b.self"), first);

    let saved = dir.path("a.self").metadata().unwrap().modified().unwrap();
    fs::File::open(dir.write("a.self", "# two")).unwrap().set_modified(saved).unwrap();
    assert_ne!(built(&dir, "a.self"), first);
}

#[test]
fn a_changed_header_beside_a_source_is_built_again() {
    let source = "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\", N); }";
    let dir = test_dir(&[("sol.c", source), ("n.h", "#define N 42")]);
    if has(&["gcc"]) {
        assert_verdict("AC", &mut run(&dir, &["sol.c"]));
        dir.write("n.h", "#define N 43");
        assert_verdict("WA", &mut run(&dir, &["sol.c"]));
    }
}

#[test]
fn a_build_cannot_change_another_build_or_precompiled_files() {
    let prepared = "[languages.self.prepared]\nfile = 'shared'\ntext = 'echo 42'\nbuild = ['true']\nargs = ['{folder}/shared']";
    for setting in settings() {
        let dir =
            self_building(prepared, &[("first.self", "cp $2 $1/run"), ("later.self", "cat $2 > $1/run")]);
        let judge = |name| assert_verdict("AC", &mut with_own_cache(&dir, run_as(setting, &dir, &[name])));
        judge("first.self");
        let targets = [cached(&dir, "run"), cached(&dir, "shared")].concat();
        assert_eq!(targets.len(), 2);
        let overwrite = |path| format!("chmod 777 {path:?}; echo echo 0 > {path:?}; rm -f {path:?}; true\n");
        dir.write("spoiler.self", targets.iter().map(overwrite).collect::<String>());
        judge("spoiler.self");
        assert!(targets.iter().all(|path| fs::read_to_string(path).unwrap() == "echo 42"), "{setting}");
        judge("later.self");
    }
}

#[test]
fn files_are_precompiled_once_and_only_after_enough_requests() {
    let prepared = "[languages.self.prepared]\nafter = 1\nwhen = 'cat'\nfile = 'none'\n\
        build = ['sh', '-c', 'od -N8 -An -tx8 /dev/urandom > shared']\nargs = ['{folder}/shared']";
    let dir = self_building(prepared, &[]);
    let shared_in = |source: &str| {
        dir.write("sol.self", source);
        built(&dir, "sol.self").lines().nth(1).map(str::to_owned)
    };
    assert_eq!(shared_in("cat $2 # first"), None);
    let shared = shared_in("cat $2 # second");
    assert!(shared.is_some());
    assert_eq!(shared_in("cat $2 # third"), shared);
    assert_eq!(shared_in("head $2"), None);
}

#[test]
fn the_cache_stays_under_its_limit_and_keeps_the_newest_build() {
    let dir = self_building("[builds]\ncache_mib = 4", &[]);
    let mut newest = String::new();
    for number in 0..7 {
        dir.write("sol.self", format!("head -c 1048576 /dev/zero > $1/ballast # {number}"));
        newest = built(&dir, "sol.self");
        assert!(cached(&dir, "ballast").len() < 4);
    }
    assert_eq!(built(&dir, "sol.self"), newest);
}

#[test]
fn a_build_that_was_killed_half_way_is_made_again() {
    let dir =
        self_building("", &[("sol.self", "echo > $1/run; touch $1/begun; sleep 1; echo echo 42 > $1/run")]);
    let mut judge = with_own_cache(&dir, run(&dir, &["sol.self"])).stdout(Stdio::null()).spawn().unwrap();
    while cached(&dir, "begun").is_empty() && judge.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    judge.kill().unwrap();
    judge.wait().unwrap();
    built(&dir, "sol.self");
}

#[test]
fn a_build_that_has_lost_a_file_is_made_again() {
    let dir = self_building("", &[("sol.self", "")]);
    built(&dir, "sol.self");
    fs::remove_file(&cached(&dir, "run")[0]).unwrap();
    built(&dir, "sol.self");
}

#[test]
fn concurrent_runs_share_one_build() {
    let dir = self_building("", &[("sol.self", "sleep 0.3")]);
    let output = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| built(&dir, "sol.self"))).map(|judge| judge.join().unwrap())
    });
    assert!(!output[0].is_empty() && output.iter().all(|words| *words == output[0]), "{output:?}");
}

#[test]
fn without_a_usable_home_builds_go_among_the_temporary_files() {
    if !has(&["gcc"]) {
        return;
    }
    let dir = test_dir(&[("sol.c", IN_C), ("cache/keep", "")]);
    for home in [None, Some("relative".into()), Some(dir.path("sol.c/no folder"))] {
        let mut command = run(&dir, &["sol.c"]);
        command.env_remove("XDG_CACHE_HOME").env_remove("XDG_CONFIG_HOME").env_remove("HOME");
        assert_verdict("AC", command.env("TMPDIR", dir.path("cache")).envs(home.map(|home| ("HOME", home))));
        assert_eq!(cached(&dir, "main").len(), 1);
    }
}

#[test]
fn with_nowhere_to_keep_a_build_the_remedy_is_named() {
    let dir = test_dir(&[("sol.c", IN_C)]);
    let mut command = run(&dir, &["sol.c", "--sandbox", "off"]);
    let output =
        command.env("XDG_CACHE_HOME", dir.path("sol.c")).env("TMPDIR", dir.path("sol.c")).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(stderr.matches("set XDG_CACHE_HOME").count(), 1, "{stderr}");
}
