//! The sandbox stays out of an honest user's way, wherever their files are.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::{fs, thread};

use domare::{Run, Sandbox};

use super::probe::{ProbeRun, install, probe, settings, settings_and_off};
use crate::matrix::{self, report_of};
use crate::support::{TestDir, skip};

#[test]
fn a_script_beside_the_answers_finds_its_modules_and_not_the_answers() {
    let script = "import helper, os\ntry:\n    open(os.path.dirname(os.path.abspath(__file__)) + '/1.ans')\n\
                  except OSError:\n    print(helper.double(int(input())))\n";
    let helper = "def double(n):\n    return 2 * n\n";
    for setting in settings_and_off().into_iter().filter(|it| it.reaches("python3")) {
        let dir =
            TestDir::with(&[("1.in", "21\n"), ("1.ans", "42\n"), ("sol.py", script), ("helper.py", helper)]);
        let report = setting.json(&dir, &["run", ".", "--", "python3", "sol.py"]);
        assert_eq!(
            report["verdict"],
            if setting.level == "off" { "WA" } else { "AC" },
            "{setting}: {report}"
        );
    }
}

#[test]
fn a_program_built_with_the_address_sanitizer_is_accepted() {
    let dir = TestDir::with(&[("1.in", "1\n"), ("1.ans", "1\n")]);
    dir.write("sol.c", "#include <stdio.h>\nint main(void) { puts(\"1\"); }\n");
    let built = Command::new("cc").args(["-fsanitize=address", "sol.c"]).current_dir(dir.root()).output();
    if !built.is_ok_and(|built| built.status.success()) {
        return skip("cc cannot build with -fsanitize=address");
    }
    for setting in settings() {
        let report = setting.json(&dir, &["run", ".", "--", "./a.out"]);
        assert_eq!(report["verdict"], "AC", "{setting}: {report}");
    }
}

#[test]
fn a_hidden_file_earns_a_hint_and_can_be_exposed() {
    for setting in settings() {
        let mut probe_run = ProbeRun::new(setting);
        probe_run.dir.write("tables/primes", "2 3 5\n");
        symlink("tables", probe_run.dir.path("link")).unwrap();
        probe_run.case(&format!("read {}", probe_run.dir.path("tables/primes").display()), "done");
        probe_run.expect(&[], "WA", "--expose PATH");
        for path in ["tables", "tables/primes", "link"] {
            probe_run.expect_accepted(&["--expose", path]);
        }
        probe_run.case(&format!("read {}", probe_run.dir.path("link/primes").display()), "done");
        probe_run.expect_accepted(&["--expose", "link"]);
    }
}

#[test]
fn exposing_a_folder_does_not_expose_the_test_data_in_it() {
    for setting in settings_and_off() {
        let mut probe_run = ProbeRun::new(setting);
        probe_run.dir.write("table", "2 3 5\n");
        probe_run.case(&format!("read {}", probe_run.dir.path("table").display()), "done");
        probe_run.forbid_on("read", "cases/0.ans");
        probe_run.expect_accepted(&["--expose", "."]);
        probe_run.expect_accepted(&["--expose", "table", "--expose", "cases"]);
    }
}

#[test]
fn odd_and_linked_folders_serve_as_project_cache_and_tmpdir() {
    for setting in settings() {
        let dir = TestDir::new();
        let odd = dir.root().join(OsStr::from_bytes(b"a b,c:d=\\\"'\n\xe5 \xc3\xa5"));
        dir.write("project/1.in", "scratch\n");
        dir.write("project/1.ans", "done\n");
        install(&dir, "project/real", probe());
        symlink("real", dir.path("project/sol")).unwrap();
        fs::create_dir(dir.path("project/.own")).unwrap();
        fs::rename(dir.path("project"), &odd).unwrap();
        symlink(&odd, dir.path("link")).unwrap();
        for (folder, args) in [
            (odd.clone(), &[".", "--", "./sol"][..]),
            (odd.clone(), &[".", "sol"]),
            (dir.root().into(), &["link", "--", "link/sol"]),
        ] {
            let mut command = setting.judge(&dir, &[&["run", "--format", "json"], args].concat());
            let own = dir.path("link/.own");
            let report =
                report_of(command.current_dir(folder).env("TMPDIR", &own).env("XDG_CACHE_HOME", &own));
            assert_eq!(report["verdict"], "AC", "{setting}: {args:?}: {report}");
        }
    }
}

#[test]
fn an_empty_tmpdir_means_the_usual_place() {
    for setting in settings() {
        let probe_run = ProbeRun::with(setting, &[("scratch", "done")]);
        probe_run.expect_of(probe_run.command(&[]).env("TMPDIR", ""), "AC", "");
    }
}

#[test]
fn the_library_confines_from_many_threads_of_a_test_binary() {
    for setting in settings().into_iter().filter(|it| it.at("auto") == matrix::users()[0]) {
        let mut probe_run = ProbeRun::with(setting, &[("say ok", "ok"), ("scratch", "done")]);
        probe_run.forbid_on("read", "cases/0.ans");
        let level = if setting.level == "full" { Sandbox::Full } else { Sandbox::Basic };
        let (run, program) =
            (Run::new(probe_run.dir.path("cases")).sandbox(level), probe_run.dir.path("cases/probe"));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| run.clone().judge(&program).unwrap().assert_accepted());
            }
        });
    }
}
