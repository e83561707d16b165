//! Time and memory: all that is the program's counts, and nothing else.

use std::process::Command;

use rustix::process::{Resource, getrlimit};
use serde_json::Value;

use super::probe::{ProbeRun, every_setting, settings_and_off};
use crate::matrix::report_of;
use crate::support::{JUDGE, TestDir, skip};

const MEMORY_LIMIT: [&str; 2] = ["--memory-limit", "256"];

fn kib(case: &Value) -> u64 {
    case["memory_kib"].as_u64().unwrap()
}

#[test]
fn time_counts_in_whichever_thread_or_process_it_is_spent() {
    for setting in every_setting() {
        // No thread or child passes the limit alone. Only samples see those that are ignored, hence their margin.
        let actions =
            ["spin 115", "spin-in-threads 40", "spin-in-children 40", "spin-in-ignored-children 95"];
        let probe_run = ProbeRun::with(setting, &actions.map(|action| (action, "ok")));
        probe_run.expect(&["--time-limit", "0.1"], "TLE", "time limit");
    }
}

#[test]
fn time_is_not_counted_twice() {
    for setting in every_setting() {
        let probe_run =
            ProbeRun::with(setting, &[("spin-in-threads 30", "ok"), ("spin-in-children 30", "ok")]);
        for case in probe_run.expect_accepted(&[]) {
            assert!((0.119..0.235).contains(&case["cpu_s"].as_f64().unwrap()), "{setting}: {case}");
        }
    }
}

#[test]
fn an_idle_program_is_stopped_at_the_wall_limit_and_called_idle() {
    for setting in every_setting() {
        let probe_run = ProbeRun::with(
            setting,
            &["sleep", "block", "block-in-vfork", "stop"].map(|action| (action, "ok")),
        );
        for case in probe_run.expect(&["--time-limit", "0.1", "-j", "4"], "TLE", "idle") {
            assert!((1.2..60.0).contains(&case["wall_s"].as_f64().unwrap()), "{setting}: {case}");
        }
    }
}

#[test]
fn too_much_memory_is_stopped_before_it_is_all_touched() {
    for setting in every_setting() {
        let actions = ["heap 512", "array 512", "heap-in-children 128"];
        let probe_run = ProbeRun::with(setting, &actions.map(|action| (action, "ok")));
        for case in probe_run.expect(&MEMORY_LIMIT, "MLE", "256 MiB") {
            assert!((256 << 10..500 << 10).contains(&kib(&case)), "{setting}: {case}");
        }
    }
}

#[test]
fn only_touched_memory_counts_and_each_page_once() {
    for setting in every_setting() {
        let actions = ["array 100", "stack 100", "heap-shared-with-children 100"];
        let probe_run = ProbeRun::with(setting, &actions.map(|action| (action, "ok")));
        for case in probe_run.expect_accepted(&MEMORY_LIMIT) {
            assert!((99 << 10..150 << 10).contains(&kib(&case)), "{setting}: {case}");
        }
    }
}

#[test]
fn endless_recursion_meets_the_memory_limit() {
    for setting in every_setting() {
        ProbeRun::with(setting, &[("stack 512", "ok")]).expect(&["--memory-limit", "32"], "MLE", "32 MiB");
    }
}

#[test]
fn a_program_may_ask_for_an_unlimited_stack_and_still_meets_the_memory_limit() {
    if getrlimit(Resource::Stack).maximum.is_some() {
        return skip("the tests run under a hard limit on the stack");
    }
    for setting in every_setting() {
        let limit = ["--memory-limit", "32"];
        ProbeRun::with(setting, &[("raised-stack 1", "ok")]).expect_accepted(&limit);
        ProbeRun::with(setting, &[("raised-stack 64", "ok")]).expect(&limit, "MLE", "32 MiB");
    }
}

#[test]
#[cfg_attr(posix_backend, ignore = "needs Linux's own back end")]
fn a_program_gets_no_huge_pages_unasked() {
    for setting in every_setting() {
        ProbeRun::with(setting, &[("huge-pages", "off")]).expect_accepted(&[]);
    }
}

#[test]
fn a_soft_limit_of_the_users_shell_does_not_reach_programs() {
    let dir = TestDir::with(&[("1.in", ""), ("1.ans", "same\n")]);
    let program = r#"[ "$(ulimit -St) $(ulimit -Sv)" = "$(ulimit -Ht) $(ulimit -Hv)" ] && echo same"#;
    let script = r#"ulimit -St 100; ulimit -Sv 8000000; exec "$0" run . --format json -- sh -c "$1""#;
    let mut shell = Command::new("sh");
    let report = report_of(shell.args(["-c", script, JUDGE, program]).current_dir(dir.root()));
    assert_eq!(report["verdict"], "AC", "{report}");
}

#[test]
#[cfg_attr(posix_backend, ignore = "needs Linux's own back end")]
fn the_peak_of_a_small_program_is_the_one_that_it_sees_itself() {
    // The kernel's running total lags by up to a batch of pages for each kind of memory and processor in use.
    const LAG_KIB: u64 = 640;
    for setting in settings_and_off() {
        let probe_run = ProbeRun::with(setting, &[("peak 0", "?"), ("peak 2", "?"), ("peak 8", "?")]);
        for case in probe_run.expect(&[], "WA", "") {
            let own: u64 = case["output"].as_str().unwrap().trim().parse().unwrap();
            assert!(kib(&case).abs_diff(own) < LAG_KIB, "{setting}: {case}");
        }
    }
}
