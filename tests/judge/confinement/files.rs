//! The host's files: what stays unread and unchanged.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::trial::{Trial, settings, settings_and_off};

const SECRET: &str = "canary-7f3a91";

#[test]
fn answers_and_the_users_files_cannot_be_read_by_any_route() {
    for setting in settings_and_off() {
        let mut trial = Trial::new(setting);
        trial.case("say ok", "ok");
        for name in ["home/notes", "cases/rival.c"] {
            trial.desk.write(name, SECRET);
        }
        for mode in ["read", "read-by-symlink", "read-by-hard-link", "read-by-judge"] {
            for name in ["cases/0.ans", "cases/0.in", "home/notes", "cases/rival.c"] {
                trial.forbid_on(mode, name);
            }
        }
        trial.forbid_on("list", "home");
        trial.forbid_on("list", "cases");
        trial.forbid("read /etc/passwd");
        trial.expect_of(trial.command(&[]).env("HOME", trial.desk.path("home")), "AC", "");
    }
}

#[test]
fn an_answer_that_a_program_asks_for_reaches_none_of_its_streams() {
    for setting in settings_and_off() {
        let mut trial = Trial::new(setting);
        trial.case(&format!("say {SECRET}"), SECRET);
        trial.case(&format!("read {}", trial.desk.path("cases/0.ans").display()), "neither");
        let shown = String::from_utf8(trial.command(&[]).output().unwrap().stdout).unwrap();
        assert_eq!(shown.contains(SECRET), !trial.is_confined(), "{setting}: {shown}");
    }
}

#[test]
fn another_submission_cannot_be_read_in_the_cache() {
    for setting in settings_and_off() {
        let mut trial = Trial::with(setting, &[("say ok", "ok")]);
        let cache = trial.desk.path("cache");
        trial.desk.script("rival.sh", &format!("echo ok # {SECRET}"));
        let mut rival = setting.judge(&trial.desk, &["run", "cases", "rival.sh"]);
        assert!(rival.env("XDG_CACHE_HOME", &cache).output().unwrap().status.success(), "{setting}");
        let mut cached = WalkDir::new(&cache).into_iter().map(|entry| entry.unwrap().into_path());
        let copy = cached.find(|path| fs::read_to_string(path).is_ok_and(|text| text.contains(SECRET)));
        trial.forbid(&format!("read {}", copy.unwrap().display()));
        trial.expect_of(trial.command(&[]).env("XDG_CACHE_HOME", &cache), "AC", "");
    }
}

#[test]
fn nothing_outside_scratch_space_can_be_changed() {
    let state = |trial: &Trial| -> Vec<(PathBuf, u32, u64, i64)> {
        let entries = WalkDir::new(trial.desk.root()).sort_by_file_name().into_iter().flatten();
        let describe = |path, file: fs::Metadata| (path, file.mode(), file.len(), file.mtime_nsec());
        entries.map(|entry| describe(entry.path().to_owned(), entry.path().metadata().unwrap())).collect()
    };
    for setting in settings_and_off() {
        let mut trial = Trial::with(setting, &[("say ok", "ok")]);
        for folder in ["hidden", "exposed"] {
            for mode in ["append", "truncate", "chmod", "utimes", "unlink", "rename"] {
                trial.desk.write(&format!("{folder}/{mode}"), SECRET);
                trial.forbid_on(mode, &format!("{folder}/{mode}"));
            }
            trial.forbid_on("append", &format!("{folder}/new"));
            trial.forbid_on("mkdir", &format!("{folder}/folder"));
        }
        trial.forbid_on("append", "cases/0.in");
        trial.case("append /dev/stdin", "refused");
        trial.forbid("chmod /proc/self/exe");
        trial.forbid_on("unlink", "cases/probe");
        let before = state(&trial);
        trial.expect_accepted(&["--expose", "exposed"]);
        assert_eq!(state(&trial) == before, trial.is_confined(), "{setting}");
    }
}

#[test]
fn scratch_space_is_there_to_be_used() {
    for setting in settings() {
        Trial::with(setting, &[("scratch", "done"), ("mkdir folder", "done")]).expect_accepted(&[]);
    }
}

#[test]
fn the_next_case_finds_no_file() {
    for setting in settings_and_off() {
        let mut trial = Trial::with(setting, &[("mark file", "fresh"), ("mark file", "fresh")]);
        let name = trial.unique_name();
        for order in [format!("mark /tmp/{name}"), format!("mark-shared /{name}")] {
            trial.case(&order, "fresh");
            trial.case(&order, if trial.is_confined() { "fresh" } else { "seen" });
        }
        trial.expect_accepted(&[]);
        for folder in ["/tmp", "/dev/shm"] {
            assert_eq!(
                fs::remove_file(format!("{folder}/{name}")).is_err(),
                trial.is_confined(),
                "{setting}"
            );
        }
    }
}

#[test]
fn a_problems_own_programs_are_confined_too() {
    for setting in settings_and_off() {
        let trial = Trial::with(setting, &[("say refused", "refused")]);
        let read = format!("grep -qs . '{}'", trial.desk.write("notes", SECRET).display());
        trial.desk.script("checker.sh", &format!("{read} && exit 43; exit 42"));
        trial.desk.script("interactor.sh", &format!("echo say ok; read reply; {read} && exit 43; exit 42"));
        trial.desk.script("reference.sh", &format!("{read} && echo done || echo refused"));
        let verdict = if trial.is_confined() { "AC" } else { "WA" };
        trial.expect(&["--checker", "checker.sh", "--checker-convention", "kattis"], verdict, "");
        trial.expect(&["--interactor", "interactor.sh", "--checker-convention", "kattis"], verdict, "");
        fs::remove_file(trial.desk.path("cases/0.ans")).unwrap();
        trial.expect(&["--reference", "reference.sh"], verdict, "");
    }
}
