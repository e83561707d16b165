//! The limits that no flag changes: processes, open files and scratch space.

use super::probe::{ProbeRun, every_setting};

#[test]
fn a_program_may_use_what_the_limits_allow() {
    let cases = [("processes 255", "ok"), ("threads 255", "ok"), ("fill 32", "ok"), ("open 5000", "1024")];
    for setting in every_setting() {
        ProbeRun::with(setting, &cases).expect_accepted(&[]);
    }
}

#[test]
fn too_many_processes_or_threads_are_stopped() {
    for setting in every_setting() {
        let probe_run = ProbeRun::with(setting, &[("processes 600", "ok"), ("threads 600", "ok")]);
        probe_run.expect(&[], "RTE", "limit of 256 processes");
    }
}

#[test]
fn a_full_scratch_folder_is_stopped_and_emptied() {
    for setting in every_setting() {
        let probe_run =
            ProbeRun::with(setting, &[("fill 400", "ok"), ("litter 10100", "ok"), ("scratch", "done")]);
        let report = crate::matrix::report_of(&mut probe_run.command(&[]));
        for (case, verdict, words) in [(0, "RTE", "256 MiB"), (1, "RTE", "10000 files"), (2, "AC", "")] {
            let case = &report["cases"][case];
            let message = case["message"].as_str().unwrap();
            assert!(case["verdict"] == verdict && message.contains(words), "{setting}: {case}");
        }
    }
}
