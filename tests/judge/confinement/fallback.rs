//! Hosts that lack a level.

use std::fs::File;
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;

use super::probe::{ProbeRun, compile, install, settings};
use crate::matrix::Setting;
use crate::support::JUDGE;

/// Judges a probe that is accepted only if it cannot read its answer.
fn judge_lacking(lacks: &str, setting: Setting) -> Output {
    let mut probe_run = ProbeRun::new(setting);
    probe_run.case(&format!("read {}", probe_run.dir.path("cases/0.ans").display()), "refused");
    run_lacking(lacks, setting, &probe_run, &probe_run.command(&[]))
}

fn run_lacking(lacks: &str, setting: Setting, probe_run: &ProbeRun, judge: &Command) -> Output {
    static POOR_HOST: LazyLock<Vec<u8>> = LazyLock::new(|| compile(include_str!("poor_host.c")));
    let wrapper = install(&probe_run.dir, "poor_host", &POOR_HOST);
    let mut command = setting.command(wrapper.to_str().unwrap());
    command.arg(lacks).args(judge.get_args()).current_dir(probe_run.dir.root());
    command.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?))));
    // Another thread's child may still hold the new executable open for writing.
    loop {
        match command.stdin(File::open(JUDGE).unwrap()).output() {
            Err(error) if error.kind() == std::io::ErrorKind::ExecutableFileBusy => std::thread::yield_now(),
            output => return output.unwrap(),
        }
    }
}

fn offering(level: &str) -> impl Iterator<Item = Setting> {
    settings().into_iter().filter(move |setting| setting.level == level)
}

#[track_caller]
fn assert_judged(output: &Output, level: &str, verdict: &str) {
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!([&report["sandbox"], &report["verdict"]], [level, verdict], "{output:?}");
    let warned = String::from_utf8_lossy(&output.stderr).contains("no sandbox");
    assert_eq!(warned, level == "off", "{output:?}");
}

#[test]
fn without_user_namespaces_auto_is_basic() {
    for setting in offering("basic") {
        for lacks in ["namespaces", "mounts"] {
            assert_judged(&judge_lacking(lacks, setting.at("auto")), "basic", "AC");
        }
    }
}

#[test]
fn without_landlock_auto_is_still_full() {
    for setting in offering("full") {
        assert_judged(&judge_lacking("landlock", setting.at("auto")), "full", "AC");
    }
}

#[test]
fn with_neither_run_warns_and_goes_on() {
    for setting in offering("basic") {
        assert_judged(&judge_lacking("namespaces landlock", setting.at("auto")), "off", "WA");
    }
}

#[test]
fn with_neither_grade_refuses() {
    for setting in offering("basic").map(|setting| setting.at("auto")) {
        let probe_run = ProbeRun::with(setting, &[("1", "1")]);
        probe_run.dir.write("in/owls.sh", "cat");
        let grade = setting.judge(&probe_run.dir, &["grade", "cases", "--submissions", "in", "--out", "out"]);
        let output = run_lacking("namespaces landlock", setting, &probe_run, &grade);
        assert!(String::from_utf8_lossy(&output.stderr).contains("offers no sandbox"), "{output:?}");
        assert_eq!((output.status.code(), probe_run.dir.path("out").exists()), (Some(2), false));
    }
}

#[test]
fn a_level_that_is_asked_for_and_lacking_is_refused_with_the_remedy() {
    for setting in offering("basic") {
        for (level, lacks, remedy) in [
            ("full", "namespaces", "--sandbox basic"),
            ("full", "mounts", "apparmor_restrict_unprivileged_userns"),
            ("basic", "landlock", "lsm="),
        ] {
            let output = judge_lacking(lacks, setting.at(level));
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(said.contains(&format!("lacks the `{level}`")) && said.contains(remedy), "{output:?}");
            assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
        }
    }
}
