//! A program or compiler that someone else kills or suspends is not the contestant's fault.
//!
//! Each waits in a `sleep` until the test has dealt with it. Killing only that lets it go on.

use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;

use crate::double_problem::{assert_verdict, run, test_dir};
use crate::processes::{await_sleeper, family_of, send};
use crate::support::{TestDir, judge_in};

const WAITING: &str = "sleep 100; read n; echo $((n * 2))";

fn start(dir: &TestDir, name: &str) -> Child {
    let mut command = run(dir, &[name]);
    command.env("XDG_CACHE_HOME", dir.path("cache")).stdout(Stdio::piped()).spawn().unwrap()
}

/// Kills the shell that waits, lets the second try go on, and gives the report.
fn kill_once(judge: Child, signal: Signal) -> Value {
    let first = await_sleeper(&judge, None);
    send(signal, first.parent);
    send(Signal::KILL, await_sleeper(&judge, Some(&first)).id.0);
    serde_json::from_slice(&judge.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn a_program_that_is_killed_is_run_again() {
    let wrapped = format!("sh -c '{WAITING}'; exit $?");
    for source in [WAITING, &wrapped] {
        for signal in [Signal::KILL, Signal::TERM] {
            let dir = test_dir(&[("sol.sh", source)]);
            let case = &kill_once(start(&dir, "sol.sh"), signal)["cases"][0];
            assert_eq!([&case["verdict"], &case["rerun"]], ["AC", "killed"], "{source}, {signal:?}");
        }
    }
}

#[test]
fn a_program_that_kills_itself_has_crashed() {
    for (source, rerun) in [("kill -KILL $$", Some("killed")), ("kill -SEGV $$", None), ("exit 1", None)] {
        let dir = test_dir(&[("sol.sh", source)]);
        let report = assert_verdict("RTE", &mut run(&dir, &["sol.sh"]));
        assert_eq!(report["cases"][0]["rerun"].as_str(), rerun, "{source}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn a_build_that_loses_a_step_is_made_again() {
    for signal in [Signal::KILL, Signal::TERM] {
        let dir = test_dir(&[]);
        // As gcc does when `cc1` is killed, it says so and exits with 1.
        dir.script("sol/build", "sh -c 'sleep 100; true' || exit 1");
        dir.script("sol/run", "read n; echo $((n * 2))");
        assert_eq!(kill_once(start(&dir, "sol"), signal)["verdict"], "AC", "{signal:?}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn a_job_that_is_suspended_past_the_wall_limit_is_run_again() {
    let dir = test_dir(&[("sol.sh", WAITING)]);
    let line = ["run", "double", "sol.sh", "--time-limit", "2", "--format", "json"];
    let judge = judge_in(dir.root(), &line).stdout(Stdio::piped()).spawn().unwrap();
    let first = await_sleeper(&judge, None);
    let job = family_of(judge.id());
    job.iter().for_each(|process| send(Signal::STOP, process.id.0));
    std::thread::sleep(Duration::from_millis(5500));
    // The sandbox goes on first, and finds the program still stopped.
    job.iter().filter(|it| it.name == "domare-sandbox").for_each(|it| send(Signal::CONT, it.id.0));
    send(Signal::KILL, await_sleeper(&judge, Some(&first)).id.0);
    let report: Value = serde_json::from_slice(&judge.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!([&report["verdict"], &report["cases"][0]["rerun"]], ["AC", "starved"]);
}
