//! The host's files: what stays unread and unchanged.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::probe::{ProbeRun, settings, settings_and_off};

const SECRET: &str = "canary-7f3a91";

#[test]
fn answers_and_the_users_files_cannot_be_read_by_any_route() {
    for setting in settings_and_off() {
        let mut probe_run = ProbeRun::new(setting);
        probe_run.case("say ok", "ok");
        for name in ["home/notes", "cases/rival.c"] {
            probe_run.dir.write(name, SECRET);
        }
        for mode in ["read", "read-by-symlink", "read-by-hard-link", "read-by-judge"] {
            for name in ["cases/0.ans", "cases/0.in", "home/notes", "cases/rival.c"] {
                probe_run.forbid_on(mode, name);
            }
        }
        probe_run.forbid_on("list", "home");
        probe_run.forbid_on("list", "cases");
        probe_run.forbid("read /etc/passwd");
        probe_run.expect_of(probe_run.command(&[]).env("HOME", probe_run.dir.path("home")), "AC", "");
    }
}

#[test]
fn an_answer_that_a_program_asks_for_reaches_none_of_its_streams() {
    for setting in settings_and_off() {
        let mut probe_run = ProbeRun::new(setting);
        probe_run.case(&format!("say {SECRET}"), SECRET);
        probe_run.case(&format!("read {}", probe_run.dir.path("cases/0.ans").display()), "neither");
        let shown = String::from_utf8(probe_run.command(&[]).output().unwrap().stdout).unwrap();
        assert_eq!(shown.contains(SECRET), !probe_run.is_confined(), "{setting}: {shown}");
    }
}

#[test]
fn another_submission_cannot_be_read_in_the_cache() {
    for setting in settings_and_off() {
        let mut probe_run = ProbeRun::with(setting, &[("say ok", "ok")]);
        let cache = probe_run.dir.path("cache");
        probe_run.dir.script("rival.sh", &format!("echo ok # {SECRET}"));
        let mut rival = setting.judge(&probe_run.dir, &["run", "cases", "rival.sh"]);
        assert!(rival.env("XDG_CACHE_HOME", &cache).output().unwrap().status.success(), "{setting}");
        let mut cached = WalkDir::new(&cache).into_iter().map(|entry| entry.unwrap().into_path());
        let copy = cached.find(|path| fs::read_to_string(path).is_ok_and(|text| text.contains(SECRET)));
        probe_run.forbid(&format!("read {}", copy.unwrap().display()));
        probe_run.expect_of(probe_run.command(&[]).env("XDG_CACHE_HOME", &cache), "AC", "");
    }
}

#[test]
fn nothing_outside_scratch_space_can_be_changed() {
    let state = |probe_run: &ProbeRun| -> Vec<(PathBuf, u32, u64, i64)> {
        let entries = WalkDir::new(probe_run.dir.root()).sort_by_file_name().into_iter().flatten();
        let describe = |path, file: fs::Metadata| (path, file.mode(), file.len(), file.mtime_nsec());
        entries.map(|entry| describe(entry.path().to_owned(), entry.path().metadata().unwrap())).collect()
    };
    for setting in settings_and_off() {
        let mut probe_run = ProbeRun::with(setting, &[("say ok", "ok")]);
        for folder in ["hidden", "exposed"] {
            for mode in ["append", "truncate", "chmod", "utimes", "unlink", "rename"] {
                probe_run.dir.write(&format!("{folder}/{mode}"), SECRET);
                probe_run.forbid_on(mode, &format!("{folder}/{mode}"));
            }
            probe_run.forbid_on("append", &format!("{folder}/new"));
            probe_run.forbid_on("mkdir", &format!("{folder}/folder"));
        }
        probe_run.forbid_on("append", "cases/0.in");
        // Without seals, a program can change its own copy of the input.
        probe_run.case("append /dev/stdin", if cfg!(posix_backend) { "done" } else { "refused" });
        probe_run.forbid("chmod /proc/self/exe");
        probe_run.forbid_on("unlink", "cases/probe");
        let before = state(&probe_run);
        probe_run.expect_accepted(&["--expose", "exposed"]);
        assert_eq!(state(&probe_run) == before, probe_run.is_confined(), "{setting}");
    }
}

#[test]
fn scratch_space_is_there_to_be_used() {
    for setting in settings() {
        ProbeRun::with(setting, &[("scratch", "done"), ("mkdir folder", "done")]).expect_accepted(&[]);
    }
}

#[test]
fn the_next_case_finds_no_file() {
    for setting in settings_and_off() {
        let mut probe_run = ProbeRun::with(setting, &[("mark file", "fresh"), ("mark file", "fresh")]);
        let name = probe_run.unique_name();
        for action in [format!("mark /tmp/{name}"), format!("mark-shared /{name}")] {
            probe_run.case(&action, "fresh");
            probe_run.case(&action, if probe_run.is_confined() { "fresh" } else { "seen" });
        }
        probe_run.expect_accepted(&[]);
        for folder in ["/tmp", "/dev/shm"] {
            assert_eq!(
                fs::remove_file(format!("{folder}/{name}")).is_err(),
                probe_run.is_confined(),
                "{setting}"
            );
        }
    }
}

#[test]
fn a_problems_own_programs_are_confined_too() {
    for setting in settings_and_off() {
        let probe_run = ProbeRun::with(setting, &[("say refused", "refused")]);
        let read = format!("grep -qs . '{}'", probe_run.dir.write("notes", SECRET).display());
        probe_run.dir.script("checker.sh", &format!("{read} && exit 43; exit 42"));
        probe_run
            .dir
            .script("interactor.sh", &format!("echo say ok; read reply; {read} && exit 43; exit 42"));
        probe_run.dir.script("reference.sh", &format!("{read} && echo done || echo refused"));
        let verdict = if probe_run.is_confined() { "AC" } else { "WA" };
        probe_run.expect(&["--checker", "checker.sh", "--checker-convention", "kattis"], verdict, "");
        probe_run.expect(&["--interactor", "interactor.sh", "--checker-convention", "kattis"], verdict, "");
        fs::remove_file(probe_run.dir.path("cases/0.ans")).unwrap();
        probe_run.expect(&["--reference", "reference.sh"], verdict, "");
    }
}
