//! The sandbox stays out of an honest user's way, wherever their files are.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::{fs, thread};

use domare::{Run, Sandbox};

use super::trial::{Trial, install, probe, settings, settings_and_off};
use crate::matrix::{self, report_of};
use crate::support::{Desk, skip};

#[test]
fn a_script_beside_the_answers_finds_its_modules_and_not_the_answers() {
    let script = "import helper, os\ntry:\n    open(os.path.dirname(os.path.abspath(__file__)) + '/1.ans')\n\
                  except OSError:\n    print(helper.double(int(input())))\n";
    let helper = "def double(n):\n    return 2 * n\n";
    for setting in settings_and_off().into_iter().filter(|it| it.reaches("python3")) {
        let desk =
            Desk::with(&[("1.in", "21\n"), ("1.ans", "42\n"), ("sol.py", script), ("helper.py", helper)]);
        let report = setting.json(&desk, &["run", ".", "--", "python3", "sol.py"]);
        assert_eq!(
            report["verdict"],
            if setting.level == "off" { "WA" } else { "AC" },
            "{setting}: {report}"
        );
    }
}

#[test]
fn a_program_built_with_the_address_sanitizer_is_accepted() {
    let desk = Desk::with(&[("1.in", "1\n"), ("1.ans", "1\n")]);
    desk.write("sol.c", "#include <stdio.h>\nint main(void) { puts(\"1\"); }\n");
    let built = Command::new("cc").args(["-fsanitize=address", "sol.c"]).current_dir(desk.root()).output();
    if !built.is_ok_and(|built| built.status.success()) {
        return skip("cc cannot build with -fsanitize=address");
    }
    for setting in settings() {
        let report = setting.json(&desk, &["run", ".", "--", "./a.out"]);
        assert_eq!(report["verdict"], "AC", "{setting}: {report}");
    }
}

#[test]
fn a_hidden_file_earns_a_hint_and_can_be_exposed() {
    for setting in settings() {
        let mut trial = Trial::new(setting);
        trial.desk.write("tables/primes", "2 3 5\n");
        symlink("tables", trial.desk.path("link")).unwrap();
        trial.case(&format!("read {}", trial.desk.path("tables/primes").display()), "done");
        trial.expect(&[], "WA", "--expose PATH");
        for path in ["tables", "tables/primes", "link"] {
            trial.expect_accepted(&["--expose", path]);
        }
        trial.case(&format!("read {}", trial.desk.path("link/primes").display()), "done");
        trial.expect_accepted(&["--expose", "link"]);
    }
}

#[test]
fn exposing_a_folder_does_not_expose_the_test_data_in_it() {
    for setting in settings_and_off() {
        let mut trial = Trial::new(setting);
        trial.desk.write("table", "2 3 5\n");
        trial.case(&format!("read {}", trial.desk.path("table").display()), "done");
        trial.forbid_on("read", "cases/0.ans");
        trial.expect_accepted(&["--expose", "."]);
        trial.expect_accepted(&["--expose", "table", "--expose", "cases"]);
    }
}

#[test]
fn odd_and_linked_folders_serve_as_project_cache_and_tmpdir() {
    for setting in settings() {
        let desk = Desk::new();
        let odd = desk.root().join(OsStr::from_bytes(b"a b,c:d=\\\"'\n\xe5 \xc3\xa5"));
        desk.write("project/1.in", "scratch\n");
        desk.write("project/1.ans", "done\n");
        install(&desk, "project/real", probe());
        symlink("real", desk.path("project/sol")).unwrap();
        fs::create_dir(desk.path("project/.own")).unwrap();
        fs::rename(desk.path("project"), &odd).unwrap();
        symlink(&odd, desk.path("link")).unwrap();
        for (folder, args) in [
            (odd.clone(), &[".", "--", "./sol"][..]),
            (odd.clone(), &[".", "sol"]),
            (desk.root().into(), &["link", "--", "link/sol"]),
        ] {
            let mut command = setting.judge(&desk, &[&["run", "--format", "json"], args].concat());
            let own = desk.path("link/.own");
            let report =
                report_of(command.current_dir(folder).env("TMPDIR", &own).env("XDG_CACHE_HOME", &own));
            assert_eq!(report["verdict"], "AC", "{setting}: {args:?}: {report}");
        }
    }
}

#[test]
fn an_empty_tmpdir_means_the_usual_place() {
    for setting in settings() {
        let trial = Trial::with(setting, &[("scratch", "done")]);
        trial.expect_of(trial.command(&[]).env("TMPDIR", ""), "AC", "");
    }
}

#[test]
fn the_library_confines_from_many_threads_of_a_test_binary() {
    for setting in settings().into_iter().filter(|it| it.at("auto") == matrix::users()[0]) {
        let mut trial = Trial::with(setting, &[("say ok", "ok"), ("scratch", "done")]);
        trial.forbid_on("read", "cases/0.ans");
        let level = if setting.level == "full" { Sandbox::Full } else { Sandbox::Basic };
        let (run, program) =
            (Run::new(trial.desk.path("cases")).sandbox(level), trial.desk.path("cases/probe"));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| run.clone().judge(&program).unwrap().assert_accepted());
            }
        });
    }
}
