//! Input, output and the ways to end.

use super::probe::{ProbeRun, every_setting};

#[test]
fn input_and_output_work_at_any_size_and_by_name() {
    let large = "1234567\n".repeat(128 * 1024);
    let (read, unread) = (format!("count\n{large}"), format!("say ok\n{large}"));
    for setting in every_setting() {
        let cases = [(&*read, "1048577"), (&unread, "ok"), ("flood 10", "ok"), ("by-name", "by-name")];
        ProbeRun::with(setting, &cases).expect_accepted(&[]);
    }
}

#[test]
fn input_can_be_mapped_but_not_changed_that_way() {
    for setting in every_setting() {
        ProbeRun::with(setting, &[("map", "map-gap")]).expect_accepted(&[]);
    }
}

#[test]
fn a_bad_ending_is_named_whatever_was_printed() {
    for setting in every_setting() {
        let probe_run = ProbeRun::with(setting, &[("exit 1", "ok"), ("abort", "ok"), ("null", "ok")]);
        let cases = probe_run.expect(&["--memory-limit", "16"], "RTE", "");
        for (case, words) in [(0, "code 1"), (1, "SIGABRT"), (1, "last words"), (2, "SIGSEGV")] {
            assert!(cases[case]["message"].as_str().unwrap().contains(words), "{setting}: {}", cases[case]);
        }
    }
}

#[test]
fn no_more_than_the_limit_is_kept_of_endless_output() {
    for setting in every_setting() {
        let probe_run = ProbeRun::with(setting, &[("flood 4000", "ok")]);
        probe_run.expect(&["--output-limit", "2", "--keep", "kept"], "OLE", "2 MiB");
        assert_eq!(probe_run.dir.read("kept/0.stdout").len(), 2 << 20, "{setting}");
    }
}

#[test]
fn escapes_and_markup_stay_text() {
    for setting in every_setting() {
        let probe_run = ProbeRun::with(setting, &[("say \x1b[2J<script>=1+1", "ok")]);
        for (format, raw) in [("text", "\x1b"), ("json", "\x1b"), ("junit", "<script>")] {
            let shown = String::from_utf8(probe_run.command(&["--format", format]).output().unwrap().stdout);
            let shown = shown.unwrap();
            assert!(shown.contains("=1+1") && !shown.contains(raw), "{setting}: {shown}");
        }
    }
}
